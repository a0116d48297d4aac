import html
import random
import unicodedata
import urllib.parse

import pytest

import charsift

SURROGATES = ["\ud800", "\udc80", "\ud83d\ude00"]


def mixtures(pieces, count=300):
    generator = random.Random(2)
    return ["".join(generator.choices(pieces, k=generator.randrange(9))) for _ in range(count)]


@pytest.mark.parametrize(
    ("text", "encoding", "errors", "data"),
    [
        ("€①", "windows-1252", "replace", b"\x80?"),
        ("€①", "latin-1", "xmlcharrefreplace", b"&#8364;&#9312;"),
        ("①", "sjis", "strict", b"\x87\x40"),
        ("あ😀あ", "iso-2022-jp", "xmlcharrefreplace", b'\x1b$B$"\x1b(B&#128512;\x1b$B$"\x1b(B'),
        ("a\udce9Ж", "koi8-r", "surrogateescape", b"a\xe9\xf6"),
        ("H€i", "cp037", "replace", b"\xc8\x6f\x89"),
        ("H\ud800i", "cp437", "ignore", b"Hi"),
        ("é", "utf-7", "strict", b"+AOk-"),
        ("a", "utf-8-sig", "strict", b"\xef\xbb\xbfa"),
        ("a", "utf-16", "strict", b"\xff\xfea\x00"),
        ("a", "utf-16-be", "strict", b"\x00a"),
        ("a", "iso-8859-16", "strict", b"a"),
    ],
)
def test_encode(text, encoding, errors, data):
    assert charsift.encode(text, encoding, errors) == data


@pytest.mark.parametrize(
    ("text", "encoding", "start"),
    [("é€", "latin-1", 1), ("あ¥", "shift_jis", 1), ("😀é\ud83d\ude00", "utf-8", 2), ("éЖ", "cp850", 1)]
    + [("Ж" * size + "é", "koi8-r", size) for size in (1023, 1024, 30000)],
    ids=lambda value: ascii(value)[-20:],
)
def test_encode_errors_count_characters(text, encoding, start):
    with pytest.raises(UnicodeEncodeError) as caught:
        charsift.encode(text, encoding)
    assert (caught.value.object, caught.value.start, caught.value.end) == (text, start, start + 1)


@pytest.mark.parametrize("errors", ["replace", "ignore", "backslashreplace", "xmlcharrefreplace", "namereplace"])
def test_error_handlers_act_as_in_pythons_koi8_r(errors):
    for text in mixtures(["a", "Ж" * 1023, "é", "😀", "€", *SURROGATES]):
        assert charsift.encode(text, "koi8-r", errors) == text.encode("koi8-r", errors)


def test_fix():
    assert charsift.fix("cafÃ© â€” “fine” &amp;") == "café — “fine” &amp;"
    assert charsift.fix("“e\u0301” &amp;", references=True, typography=True, form="NFC") == '"é" &'
    assert charsift.fix("Мир ".encode() + b"\xed\xc9\xd2", legacy="koi8-r") == "Мир Мир"
    assert charsift.fix("cafÃ© \udce9\ud83d\ude00 cafÃ©") == "café \udce9\ud83d\ude00 café"
    binary = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\x02\xff\x03"
    with pytest.warns(UnicodeWarning, match="binary data"):
        assert charsift.fix(binary).encode("utf-8", "surrogateescape") == binary
    with pytest.warns(UnicodeWarning, match="PHP-serialized") as caught:
        charsift.fix('s:7:"cafÃ©";')
    assert caught[0].filename == __file__
    for clean in "", "\ufeffa", "déjà vu 😀", "a\0b":
        assert charsift.fix(clean) == clean


def test_escape():
    assert charsift.escape('<a> & "é"') == '&lt;a&gt; &amp; "é"'
    assert charsift.escape('"é"', "attribute", ascii=True, style="named") == "&quot;&eacute;&quot;"
    assert charsift.escape("<" * 10000 + "é😀") == "&lt;" * 10000 + "é😀"
    assert charsift.escape("\ud800<") == "\ud800&lt;"
    for text, options in ("é😀\x01", {"context": "xml"}), ("é😀\ud800", {"ascii": True}):
        with pytest.raises(UnicodeEncodeError) as caught:
            charsift.escape(text, **options)
        assert caught.value.start == 2


def test_unescape_agrees_with_html():
    pieces = ["a", "é" * 700, "Ж" * 5000, "😀", "&amp;", "&notit;", "&eacute", "&#x1F600;", "&#150;", "&", *SURROGATES]
    pieces += ["&CounterClockwiseContourIntegral;", "&#" + "0" * 300 + "233", "&nvlt;", "\u2626\u0426", "&lt", "&é;"]
    for text in mixtures(pieces):
        assert charsift.unescape(text) == html.unescape(text)
        dense = "&lt;b&gt;" * 2000 + text
        assert charsift.unescape(dense) == html.unescape(dense)


def test_unescape_by_context():
    assert charsift.unescape("?a&copy=1", "attribute") == "?a&copy=1"
    with pytest.raises(ValueError, match="position 2: the entity &nbsp; is not defined"):
        charsift.unescape("é😀&nbsp;", "xml")
    with pytest.raises(ValueError, match="text, attribute"):
        charsift.unescape("a", "html")


@pytest.mark.parametrize("form", ["NFC", "NFD", "NFKC", "NFKD"])
def test_normalize_agrees_with_unicodedata(form):
    for text in mixtures(["e", "é", "\u0301", "\u0323", "ﬁ", "한", "\u1112\u1161", "😀", "a" * 600, *SURROGATES]):
        assert charsift.normalize(text, form) == unicodedata.normalize(form, text)


def test_percent_encoding():
    assert charsift.percent_encode("a b/é") == "a%20b%2F%C3%A9"
    assert charsift.percent_encode("Ж é", "form", encoding="koi8-r") == "%F6+%26%23233%3B"
    assert charsift.percent_encode(b"\xff/", "path") == "%FF/"
    assert charsift.percent_decode("%F6+é", "form", encoding="koi8-r") == "Ж é"
    with pytest.raises(UnicodeEncodeError) as caught:
        charsift.percent_encode("é\udc80")
    assert caught.value.start == 1
    for text in mixtures(["%C3%A9", "%FF", "%", "+", "é", "%20", *SURROGATES]):
        assert charsift.percent_decode(text) == urllib.parse.unquote(text)


@pytest.mark.parametrize("function", [charsift.encode, charsift.escape, charsift.unescape, charsift.normalize])
def test_bytes_are_refused(function):
    with pytest.raises(TypeError, match="a str is required, not 'bytes'"):
        function(b"a")


def test_explain_tells_changes_and_suspicions():
    text = "Zoë:\nun cafÃ©\nZa¿ó³æ gêœl¹ jaŸñ"
    explanation = charsift.explain(text)
    assert explanation.text == text.replace("Ã©", "é")
    assert explanation.changes == [charsift.Change(11, 13, 2, "Ã©", "é", "UTF-8 read as windows-1252")]
    [suspicion] = explanation.suspicions
    assert (suspicion.story, suspicion.start, suspicion.line) == ("windows-1250 read as windows-1252", 14, 3)
    assert explanation.warning_codes == ["suspected-mojibake"]
    assert charsift.explain(text.encode()).changes[0].start == 12
    with pytest.warns(UnicodeWarning, match="may be windows-1250"):
        assert charsift.fix(text) == explanation.text


def test_fix_takes_the_misreading():
    assert charsift.fix("Sě", written="cp1252", read_as="cp1250") == "Sì"
    assert charsift.fix_column(["Sě", None], written="cp1252", read_as="cp1250") == ["Sì", None]
    with pytest.raises(ValueError, match="cannot be undone"):
        charsift.fix("a", written="utf-7")
