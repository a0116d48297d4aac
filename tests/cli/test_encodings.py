"""The encodings beyond the web, through the command. tests/release/test_glibc.py compares all of their tables."""

import json

import pytest


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("CP932", "cp932", "①日本語"),
        ("CP949", "cp949", "똠방각하"),
        ("cp936", "gbk", "中文"),
        ("MacRoman", "mac_roman", "déjà"),
        ("IBM850", "cp850", "Grüße"),
        ("x-mac-ce", "mac_latin2", "Łódź"),
        ("Johab", "johab", "한글"),
        ("Shift_JISX0213", "shift_jisx0213", "か゚"),
        ("ISO-2022-KR", "iso2022_kr", "한글"),
        ("ISO-2022-JP-2", "iso2022_jp_2", "한글と日本語"),
        ("HZ-GB-2312", "hz", "中文"),
        ("UTF-7", "utf_7", "Grüße"),
    ],
)
@pytest.mark.parametrize("padding", [0, 100_000])
def test_xml_is_read_in_any_encoding_that_it_declares(run, label, codec, text, padding):
    start = f'<?xml version="1.0" encoding="{label}"?>\n<a>{" " * padding}'
    result = run("decode", stdin=start.encode() + f"{text}</a>\n".encode(codec))
    assert (result.stdout.decode(), result.messages) == (f"{start}{text}</a>\n", "")


def test_xml_in_a_seven_bit_set_is_not_taken_for_ascii(run):
    start = b'<?xml version="1.0" encoding="ISO646-DE"?>'
    assert run("decode", stdin=start + b"<a>Gr|~e</a>").stdout == start + "<a>Größe</a>".encode()


@pytest.mark.parametrize(
    ("arguments", "start"),
    [
        (["--type", "html"], b"<meta charset=IBM850>"),
        (["--type", "html"], b'<?xml version="1.0" encoding="IBM850"?>'),
        (["--content-type", "text/xml; charset=IBM850"], b"<a>"),
        ([], b'<?xml version="1.0" encoding="IBM037"?>'),
    ],
)
def test_other_labels_select_only_the_webs_encodings(run, arguments, start):
    found = json.loads(run("detect", "--json", *arguments, stdin=start + "Grüße".encode()).stdout)
    assert found["encoding"] == "UTF-8" and found["warnings"]


def test_hong_kongs_characters_are_written_only_under_their_own_name(run):
    assert run("convert", "-t", "big5-hkscs", stdin="佢哋".encode()).stdout == b"\xca\x5c\x92\x5d"
    run("convert", "-t", "big5", stdin="佢哋".encode(), exit=1)


def test_ebcdics_newline_can_be_a_line_feed_both_ways(run):
    lf = ["--ebcdic-newline", "lf"]
    assert run("decode", "-f", "ibm1047", stdin=b"\x81\x15").stdout.decode() == "a\x85"
    assert run("decode", "-f", "ibm1047", *lf, stdin=b"\x81\x15").stdout == b"a\n"
    assert run("convert", "-t", "ibm1047", *lf, stdin=b"a\n").stdout == b"\x81\x15"


@pytest.mark.parametrize("target", ["iso-2022-kr", "iso-2022-jp-3", "euc-jisx0213", "hz", "ibm037", "t.61"])
def test_a_substitute_keeps_its_place(run, target):
    text = "a\u0301" if target in ("ibm037", "t.61") else "か"
    written = run(
        "convert", "-t", target, "--unmappable", "question", stdin=f"{text}🚲{text}🚲🚲{text}".encode()
    ).stdout
    text = text.replace("a\u0301", "á")
    assert run("decode", "-f", target, stdin=written).stdout.decode() == f"{text}?{text}??{text}"
