import csv
import io
from pathlib import Path
from xml.etree import ElementTree

import pytest

# A table as version 1 writes it, with edits. It must stay readable, so never write it again.
VERSION_1 = (Path(__file__).parent / "data/map-version-1.csv").read_bytes()
ARTICLE = "<a>“It’s” 5‑star • ⅓ ≠ 中 ő\u200b ☃ ‚</a>"
MAPPED = '"It\'s" 5-star •  1/3 != Zhong, «é»; ö &#9731 ,'


def parse(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def save(rows, encoding="utf-8-sig", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding, "replace")


ROWS = parse(VERSION_1)
REPLACEMENT = ROWS[0].index("replacement")


@pytest.fixture
def feed(run, tmp_path):
    def feed(table, article=ARTICLE, exit=0):
        (tmp_path / "map.csv").write_bytes(table)
        result = run("feed", "--map", "map.csv", stdin=article.encode(), exit=exit)
        return result.messages if exit else ElementTree.fromstring(result.stdout).text

    return feed


def test_version_1_stays_readable(feed):
    assert feed(VERSION_1) == MAPPED


SAVED = {
    "semicolons": save(ROWS, delimiter=";"),
    "no mark, LF": save(ROWS, "utf-8", lineterminator="\n"),
    "all quoted": save(ROWS, quoting=csv.QUOTE_ALL),
    "Unicode text": save(ROWS, "utf-16", delimiter="\t"),
    "ANSI": save(ROWS, "cp1252", delimiter=";"),
    "Latin-1": save(ROWS, "latin-1"),
    "Latin-9": save(ROWS, "iso8859-15"),
    "Macintosh": save(ROWS, "mac-roman", lineterminator="\r"),
    "MS-DOS": save(ROWS, "cp850") + b"\x1a",
    "ANSI, then UTF-8": save(ROWS, "cp1252").decode("cp1252").encode(),
    "title rows": save([["Our map; 2026", "", ""], [], ["", ""], *ROWS]),
    "a smiley above, ANSI": save([["Our map (: é :)"], *ROWS], "cp1252"),
    "an open bracket above": save([["Draft 2 (: à revoir"], *ROWS]),
    "separator line": b"sep=;\r\n" + save(ROWS, "utf-8", delimiter=";"),
    "empty rows and comments": save([*ROWS[:3], [""] * 7, ["# Arts desk"], ROWS[0], *ROWS[3:], [], [""] * 7]),
    "columns moved": save([["", *reversed(row), "x"] for row in ROWS]),
    "columns removed": save([[row[0], row[REPLACEMENT]] for row in ROWS]),
    "case and spaces": save(
        [[f" {cell.upper()} " for cell in ROWS[0]], *([f"{r[0].lower()}\xa0", *r[1:]] for r in ROWS[1:])]
    ),
    "rows repeated": save([*ROWS, *ROWS[1:]]),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(run, feed, tmp_path, way):
    assert feed(SAVED[way]) == MAPPED
    run("census", "--write-map", "map.csv", stdin="<a>€</a>".encode())
    assert feed((tmp_path / "map.csv").read_bytes(), ARTICLE.replace("<a>", "<a>€")) == "EUR" + MAPPED


@pytest.mark.parametrize("encoding", ["ascii", "cp1250", "cp1251", "cp437", "cp932", "gbk"])
def test_a_written_table_survives_any_encoding(run, feed, tmp_path, encoding):
    article = "<a>“‧⁇\u202fǘ•”</a>"
    run("census", "--write-map", "new.csv", stdin=article.encode())
    assert feed(save(parse((tmp_path / "new.csv").read_bytes()), encoding), article) == '"·??\xa0ü•"'


@pytest.mark.parametrize(
    "table",
    [
        save(ROWS, "cp1251"),
        save([[row[0], row[REPLACEMENT]] for row in ROWS], "cp1252"),
        save(ROWS, "utf-8").decode("cp1252", "replace").encode(),
    ],
    ids=["letters lost", "encoding unknown", "opened in the wrong encoding"],
)
def test_an_edit_that_saving_left_in_doubt_is_named(feed, table):
    row = next(number for number, cells in enumerate(ROWS, 1) if cells[0] == "U+4E2D")
    assert f"map.csv: row {row}: " in feed(table, exit=1)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("2022,,,,,x,", "not a code point"),
        ("U+D800,,,,,x,", "not a code point"),
        (",,,,,x,", "no code point"),
        ("U+2026,€,,,,x,", "the character is U+20AC"),
        ("U+2019,,,,,x,", "another replacement"),
        ("U+003C,,,,,x,", "never mapped"),
        ("U+212B,,,,,x,", "NFC"),
        ("U+2026,,,,,{”},", "ISO-8859-1 lacks"),
        ("U+2026,,,,,{&dots;},", "no reference"),
        ("U+2026,,,,,{&#1;},", "does not allow"),
        ("U+2026,,,,,{a,b},", "more cells"),
        ("U+2026,,,,,{a", "braces"),
        ('U+2026,,,,,",', "quotes"),
        *((f"U+2026,,,,,{cell},", "spreadsheet") for cell in ("02-Jan", "1/2/2026", "#NAME?", "Err:510", "-1", "'-")),
    ],
)
def test_a_faulty_row_is_named_and_the_table_is_left_alone(run, feed, tmp_path, line, cause):
    table = VERSION_1 + line.encode() + b"\r\n"
    [message] = feed(table, exit=1).splitlines()
    assert f"map.csv: row {len(ROWS) + 1}: " in message and cause in message
    assert message in run("census", "--write-map", "map.csv", stdin=b"a", exit=1).messages
    assert (tmp_path / "map.csv").read_bytes() == table


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (VERSION_1.replace(b"version 1", b"version 2"), "version 2"),
        (b"PK\3\4", "workbook"),
        (b"", "no row has the titles"),
    ],
)
def test_what_is_no_table_of_this_version_is_refused(feed, table, cause):
    assert cause in feed(table, exit=1)


def test_a_new_table_suggests_marks_and_holds_no_formula(run, tmp_path):
    run("census", "--write-map", "map.csv", stdin="<a>é&rsquo;&#146;“‐•＝中\x0br\u030c\u212b</a>".encode())
    rows = parse((tmp_path / "map.csv").read_bytes())
    assert rows[:2] == [ROWS[0], ["U+2019", "’", "RIGHT SINGLE QUOTATION MARK", "2", "suggested", "{'}", ""]]
    assert {row[0]: row[REPLACEMENT] or row[4] for row in rows[2:]} == {
        "U+000B": "UNMAPPED",
        "U+0159": "{r}",
        "U+030C": "UNMAPPED",
        "U+2010": "{-}",
        "U+201C": '{"}',
        "U+2022": "{&#8226;}",
        "U+4E2D": "UNMAPPED",
        "U+FF1D": "{&#61;}",
    }


def test_writing_again_keeps_the_edits_and_adds_new_characters(run, tmp_path):
    edited = [
        ["Our map"],
        [*ROWS[0], "desk"],
        ["U+2019", "", "", "9", "", "", "ask Legal", "arts"],
        ["", "€", "", "", "", "euro"],
    ]
    (tmp_path / "map.csv").write_bytes(save(edited))
    assert "3 characters, 1 new, 1 UNMAPPED" in run("census", "--write-map", "map.csv", stdin="’…".encode()).messages
    assert parse((tmp_path / "map.csv").read_bytes()) == [
        *edited[:2],
        ["U+2019", "’", "RIGHT SINGLE QUOTATION MARK", "1", "UNMAPPED", "", "ask Legal", "arts"],
        ["U+20AC", "€", "EURO SIGN", "0", "edited", "euro", "", ""],
        ["U+2026", "…", "HORIZONTAL ELLIPSIS", "1", "suggested", "{...}", "", ""],
    ]
