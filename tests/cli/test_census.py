import csv
import html
import io
import json
import re
import unicodedata
from collections import Counter, defaultdict
from html.parser import HTMLParser

import pytest


def census(run, *arguments, **options):
    lines = run("census", "--json", *arguments, **options).stdout.splitlines()
    return {row["character"]: row for row in map(json.loads, lines)}


def spellings(row):
    return row["raw"], row["numeric"], row["named"]


class References(HTMLParser):
    """Collects the references that a parser reads: in text and tags, and not in comments, scripts or styles."""

    def __init__(self):
        super().__init__(convert_charrefs=False)
        self.found = []

    def handle_starttag(self, tag, attributes):
        self.found += re.findall(r"&#?\w+;", self.get_starttag_text())

    def handle_entityref(self, name):
        self.found.append(f"&{name};")

    def handle_charref(self, name):
        self.found.append(f"&#{name};")


def test_agrees_with_an_independent_count(run, shared):
    folder = shared("corpus/speed/html")
    expected = defaultdict(Counter)
    for path in folder.iterdir():
        text = path.read_bytes().decode()
        parser = References()
        parser.feed(text)
        counts = {"raw": Counter(text), "numeric": Counter(), "named": Counter()}
        for reference in parser.found:
            if html.unescape(reference) != reference:
                counts["raw"].subtract(reference)
                counts["numeric" if reference[1] == "#" else "named"].update(html.unescape(reference))
        total = sum(counts.values(), Counter())
        for key, counter in (counts | {"count": total, "files": Counter(total.keys())}).items():
            expected[key].update(counter)

    rows = census(run, folder)
    assert rows.keys() == expected["count"].keys()
    for character, row in rows.items():
        assert {key: row[key] for key in expected} == {key: expected[key][character] for key in expected}, row
        assert row["code_point"] == ord(character)
        assert row["name"] == unicodedata.name(character, row["name"])
        assert row["in_target"] == (ord(character) < 0x80 or 0xA0 <= ord(character) <= 0xFF)


def test_reads_each_file_in_its_own_encoding(run, tmp_path):
    (tmp_path / "tree/b").mkdir(parents=True)
    (tmp_path / "tree/a.html").write_bytes(b"<meta charset=cp1252>\r\n<p title=&rsquo;>caf\xe9 &#146;&eacute")
    (tmp_path / "tree/b/c.xml").write_bytes("<a>é’ж&#x2019;&#55356;&#57225;</a>".encode("utf-16"))
    (tmp_path / "tree/b/d.xml").write_bytes("<?xml version='1.0' encoding='koi8-r'?><a>ж</a>".encode("koi8-r"))
    (tmp_path / "tree/b/e.txt").write_bytes(b"caf&eacute; ?a&copy=1")
    (tmp_path / "tree/logo.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)))
    rows = census(run, "tree")
    assert {key: (*spellings(row), row["files"]) for key, row in rows.items() if not key.isascii()} == {
        "é": (2, 0, 2, 3),
        "’": (1, 2, 1, 2),
        "ж": (2, 0, 0, 2),
        "🎉": (0, 1, 0, 1),
    }
    assert rows["é"]["first"] == {"path": "tree/a.html", "line": 2, "column": 21}
    assert "tree/logo.png: skipped" in run("census", "tree").messages
    assert [key for key, row in census(run, "--target", "koi8-r", "tree").items() if not row["in_target"]] == [*"é’🎉"]


def test_references_count_only_where_they_are_read(run):
    page = b"<title>&eacute;</title><!--&eacute;--><script>&eacute;</script><a href='?a&eacute=1'>"
    assert spellings(census(run, stdin=page)["é"]) == (0, 0, 1)
    feed = b"<?xml version='1.0'?><!DOCTYPE a [<!ENTITY copy '&#233;'>]><a>&copy;<![CDATA[&#233;]]>&amp;#233;</a>"
    rows = census(run, stdin=feed)
    assert spellings(rows["é"]) == (0, 2, 0)
    assert "©" not in rows and rows["&"]["suspect"] == []


SUSPECT = (
    "<p>a\x81 \ufffd b\u200b \u202e \ue000 \x0b\n&uuml; re&#769;sume\u0301 &zzz; &zzz;\nThe caf&Atilde;&copy; is open"
)


def test_points_out_what_is_suspect(run):
    rows = census(run, stdin=SUSPECT.encode())
    assert {key: row["suspect"] for key, row in rows.items() if row["suspect"]} == {
        "\x0b": ["control"],
        "&": ["unknown-entity"],
        "\x81": ["c1-control"],
        "Ã": ["mojibake"],
        "\u0301": ["not-nfc"],
        "\u200b": ["invisible"],
        "\u202e": ["bidi-control"],
        "\ue000": ["private-use"],
        "\ufffd": ["replacement-character"],
    }
    passages = [passage for row in rows.values() for passage in row["passages"]]
    assert [(p["text"], p["repair"], p["count"], p["first"]["line"], p["first"]["column"]) for p in passages] == [
        ("&zzz;", None, 2, 2, 22),
        ("Ã©", "é", 1, 3, 8),
        ("e\u0301", "é", 2, 2, 9),
    ]
    text = run("census", stdin=SUSPECT.encode()).stdout.decode()
    assert "-:2:9: not-nfc: e<U+0301> for é, 2 times\n" in text
    assert not set(text) & set("\x0b\x81\u202e")


def test_malformed_bytes_and_missing_files_do_not_stop_it(run, tmp_path):
    (tmp_path / "a.xml").write_bytes(b"<a>\xc3\xa9\xc3\xa9\xc3\xa9 \xff</a>")
    result = run("census", "--json", "missing.xml", "a.xml", exit=2)
    assert "missing.xml: cannot open" in result.messages and "1 malformed sequence" in result.messages
    assert json.loads(result.stdout.splitlines()[-1])["code_point"] == 0xFFFD


def test_its_own_output_is_not_counted(run, tmp_path):
    (tmp_path / "a.xml").write_text("<a>’</a>")
    reports = []
    for _ in range(2):
        run("census", ".", "-o", "census.txt", "--write-map", "map.csv")
        reports.append((tmp_path / "census.txt").read_text() + (tmp_path / "map.csv").read_text())
    assert reports[0] == reports[1]
    with (tmp_path / "census.txt").open("w") as redirected:
        run("census", ".", "--write-map", "map.csv", stdout=redirected)
    assert (tmp_path / "census.txt").read_text() + (tmp_path / "map.csv").read_text() == reports[0]


def test_it_replaces_neither_an_input_nor_the_table(run, tmp_path):
    (tmp_path / "a.xml").write_text("<a>’</a>")
    run("census", "./a.xml", "-o", "a.xml", exit=2)
    run("census", "a.xml", "--write-map", "map.csv", "-o", "./map.csv", exit=2)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.xml", "<a>’</a>")]


def test_no_cell_of_the_csv_is_a_formula(run, tmp_path):
    (tmp_path / "=1+1.txt").write_text('=+-@\t\r\n",;<é')
    text = run("census", "--format", "csv", "=1+1.txt").stdout.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text, newline="")))
    assert [row["character"] for row in rows] == ["", "", "", '"', "'+", ",", "'-", ";", "<", "'=", "'@", "é"]
    assert rows[0]["first"] == "'=1+1.txt:1:5"


@pytest.fixture
def page(run, tmp_path, browser):
    (tmp_path / "<i>.html").write_text(SUSPECT + "<b>=" + "ж" * 40 + "ü" * 7)
    run("census", "--format", "html", "-o", "census.html", "<i>.html")
    browser.get((tmp_path / "census.html").as_uri())
    return browser


def test_the_page_shows_sorts_and_charts_the_census(run, page):
    def table():
        script = (
            "return [...document.querySelectorAll('#characters tbody tr')].map(r => [...r.cells].map(c => c.innerText))"
        )
        return page.execute_script(script)

    def click(title):
        page.find_element("xpath", f"//table[@id='characters']//button[normalize-space()='{title}']").click()

    rows = census(run, "<i>.html")
    assert [(int(cells[0][2:], 16), int(cells[4])) for cells in table()] == [
        (ord(c), r["count"]) for c, r in rows.items()
    ]
    shown = {cells[0]: cells for cells in table()}
    assert (shown["U+003C"][1], shown["U+003D"][1], shown["U+003C"][-1]) == ("<", "=", "<i>.html:1:1")
    assert shown["U+202E"][10] == "bidi-control"
    suspects = page.find_element("id", "passages").get_attribute("textContent")
    assert "&zzz;" in suspects and "U+202E RIGHT-TO-LEFT OVERRIDE" in suspects
    assert page.execute_script("return document.documentElement.scrollWidth <= innerWidth")

    click("Count")
    click("Count")
    assert [int(cells[4]) for cells in table()] == sorted((row["count"] for row in rows.values()), reverse=True)
    click("Code point")
    assert [int(cells[0][2:], 16) for cells in table()] == [ord(character) for character in rows]

    cyrillic, latin = page.find_elements("css selector", "#scripts .bar")[:2]
    assert cyrillic.accessible_name == "Cyrillic: 0 in ISO-8859-1, 40 not"
    widths = [bar.find_element("css selector", "span").size["width"] for bar in (latin, cyrillic)]
    assert widths[0] / widths[1] == pytest.approx(9 / 40, abs=0.01)
    assert page.execute_script("return performance.getEntriesByType('resource').length") == 0
