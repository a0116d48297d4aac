import random
import subprocess
import unicodedata
from html.entities import codepoint2name
from xml.etree import ElementTree

import pytest

DECLARATION = b'<?xml version="1.0" encoding="ISO-8859-1"?>'
MAPPED = {"“": '"', "”": '"', "’": "'", "‑": "-", "‹": "<", "›": ">", "］": "]", "＆": "&", "\u200b": "", "ř": "r"}
MAPPED["ǘ"] = "ü"
ALPHABET = [*MAPPED, *"abe <>&\"']]%éü\u00a0•中🎉\u0301"]


def spell(character, chance):
    number = ord(character)
    ways = [f"&#{number};", f"&#x{number:x};"] + [character] * 3 * (character not in "<>&\"'%")
    if number in codepoint2name:
        ways.append(f"&{codepoint2name[number]};")
    if byte := character.encode("cp1252", "ignore"):
        ways.append(f"&#{byte[0]};")
    if number > 0xFFFF:
        ways.append("&#55356;&#57225;")
    return chance.choice(ways)


def test_an_archive_goes_through_census_map_and_feed(run, tmp_path):
    chance = random.Random(1)
    texts = {}
    for number in range(600):
        encoding = chance.choice(["utf-8", "utf-16", "windows-1252", "iso-8859-2", "gb18030"])
        value, text, section = ("".join(chance.choices(ALPHABET, k=40)) for _ in range(3))
        section = section.encode(encoding, "ignore").decode(encoding).replace(">", "›" if "utf" in encoding else "")
        markup = '<?xml version="1.0" encoding="{}"?><a b={q}{}{q}><c>{}</c><d><![CDATA[{}]]></d></a>'.format(
            encoding,
            *("".join(spell(character, chance) for character in each) for each in (value, text)),
            section,
            q=chance.choice("'\""),
        )
        name = f"{number % 7}/{number}.xml"
        (tmp_path / "archive" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "archive" / name).write_bytes(markup.encode(encoding, "xmlcharrefreplace"))
        texts[name] = [value, text, section]

    run("census", "archive", "--write-map", "map.csv")
    run("feed", "archive", "--map", "map.csv", "--unmapped", "escape", "-o", "out")
    subprocess.run(["xmllint", "--noout", *texts], cwd=tmp_path / "out", check=True)
    table = str.maketrans(MAPPED)
    for name, originals in texts.items():
        data = (tmp_path / "out" / name).read_bytes()
        root = ElementTree.fromstring(data)
        assert data.isascii() and data.startswith(DECLARATION)
        expected = [unicodedata.normalize("NFC", text).translate(table) for text in originals]
        assert [root.get("b"), root[0].text, root[1].text] == expected, name


FEED = '<?xml version="1.0" encoding="{}"?>\n<rss>\n<title>“Café” à 5 €, déjà goûté</title>\n</rss>\n'
TITLE = '"Café" à 5 EUR, déjà goûté'


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("declared", "saved", "before"),
    [
        ("UTF-8", "utf-8-sig", ""),
        ("UTF-8", "utf-8-sig", "\ufeff"),
        ("utf-8", "utf-8", "\n  "),
        ("UTF-8", "utf-16", ""),
        ("UTF-8", "utf-16-be", "\ufeff"),
        ("UTF-16", "utf-16-le", ""),
        ("UTF-16", "utf-8", ""),
        ("ISO-8859-1", "utf-8-sig", ""),
        ("ISO-8859-1", "cp1252", ""),
    ],
)
def test_a_feed_reads_the_same_however_it_was_saved(run, declared, saved, before, line_end):
    data = (before + FEED.format(declared)).replace("\n", line_end).encode(saved)
    assert ElementTree.fromstring(run("feed", stdin=data).stdout)[0].text == TITLE


@pytest.mark.parametrize("before", ["", "\n"])
@pytest.mark.parametrize(("declared", "saved"), [("UTF-8", "cp1252"), ("ISO-8859-1", "utf-8")])
def test_a_stale_declaration_never_garbles_a_feed(run, declared, saved, before):
    data = (before + FEED.format(declared)).encode(saved)
    # A declaration that is not at the very start counts for nothing, so the feed is UTF-8.
    if not (before and saved == "utf-8"):
        refused = run("feed", stdin=data, exit=1)
        assert refused.stdout == b"" and "--trust bytes" in refused.messages
    assert ElementTree.fromstring(run("feed", "--trust", "bytes", stdin=data).stdout)[0].text == TITLE


def test_mojibake_is_not_sent_in_silence(run):
    assert "input:1:6: warning: this looks like mojibake" in run("feed", stdin="<a>Itâ€™s</a>".encode()).messages
    assert run("feed", "--content-type", "text/xml; charset=latin1", stdin="<a>café</a>".encode(), exit=1).stdout == b""


def test_problems_are_listed_and_no_file_is_half_written(run, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/bad.xml").write_text("<a>\n" + "<b>café</b>\n" * 200_000 + "中\x01<!--é-->\n</a>")
    (tmp_path / "in/good.xml").write_text("<a>’</a>")
    (tmp_path / "old.xml").write_text("old")
    messages = run("feed", "in/bad.xml", "-o", "old.xml", exit=1).messages
    for place in ("200002:1: U+4E2D", "200002:2: U+0001", "200002:7: U+00E9"):
        assert f"in/bad.xml:{place}" in messages
    assert (tmp_path / "old.xml").read_text() == "old"

    assert "1 of 2 files not written" in run("feed", "in", "-o", "out", exit=1).messages
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["good.xml"]
    messages = run("feed", "in", "-o", "out", "--unmapped", "escape", exit=1).messages
    assert "U+4E2D" not in messages and "U+0001" in messages


def test_every_change_is_counted(run):
    result = run("feed", "--unmapped", "escape", stdin="<a>\n“中”</a>".encode())
    assert result.stdout == DECLARATION + b'<a>\n"&#20013;"</a>'
    assert result.messages.splitlines() == [
        "charsift: 2 characters mapped; the first is U+201C (“) at standard input:2:1",
        "charsift: 1 character not mapped, and written as references; the first is U+4E2D (中) at standard input:2:2",
    ]


@pytest.mark.parametrize(
    ("repertoire", "label", "text"),
    [("ascii", "US-ASCII", "e EUR r"), ("latin-9", "ISO-8859-15", "é € r"), ("cp1250", "windows-1250", "é € ř")],
)
def test_other_repertoires(run, repertoire, label, text):
    output = run("feed", "--repertoire", repertoire, stdin="<a>é € ř</a>".encode()).stdout
    assert output == f'<?xml version="1.0" encoding="{label}"?><a>{text}</a>'.encode("ascii", "xmlcharrefreplace")
    run("feed", "--repertoire", "utf-16", exit=2)


def test_folders(run, tmp_path):
    for name, data in {
        "in/a.xml": "<a>é</a>",
        "in/sub/a.nitf": "<b/>",
        "in/notes.txt": "x",
        "in/a.png": "\x89PNG\0",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(data)

    def written(folder):
        return sorted(str(path.relative_to(tmp_path / folder)) for path in (tmp_path / folder).rglob("*.*"))

    for _ in range(2):
        assert run("feed", "in/", "-o", "in/out").messages.count("skipped: it is not XML") == 2
        assert written("in/out") == ["a.xml", "sub/a.nitf"]
    run("feed", "in/a.xml", "in/sub/a.nitf", "-o", "flat")
    assert written("flat") == ["a.nitf", "a.xml"]
    assert "same name" in run("feed", "in/a.xml", "flat/a.xml", "-o", "clash", exit=2).messages
    assert "cannot make the folder" in run("feed", "flat", "-o", "in/a.xml", exit=2).messages
    run("feed", "in", "-o", "in")
    assert (tmp_path / "in/a.xml").read_bytes() == DECLARATION + b"<a>&#233;</a>"
