import codecs
import io
import random

import pytest

import charsift

from .samples import LEGACY, MULTI_BYTE


def noise(encoding, count):
    generator = random.Random(encoding)
    pieces = [b"\x1b$B", b"\x1b(J", b"\x1b(B", b"\x1b(I", b"\x1b", b"$", b"0", b"\\", b"\0", b"\0\0", b"\xd8", b"\xdc"]
    pieces += [bytes([byte]) for byte in b"\x81\x8e\x8f\xa1\xa4\xb0\xe3\xf0\x90\xff"]
    return [b"".join(generator.choices(pieces, k=12)) for _ in range(count)]


def test_the_mappings_are_the_webs():
    assert b"\x81\x80".decode("charsift-latin1") == "\x81€"
    assert b"\x87\x40\x81\x60".decode("CHARSIFT_Shift_JIS") == "①～"
    assert "¥".encode("charsift-shift_jis") == b"\\"
    assert b"\xef\xbb\xbf".decode("charsift-utf-8") == "\ufeff"
    assert b"\x82".decode("charsift-cp850") == "é"
    assert codecs.lookup("charsift-sjis").name == "charsift-shift_jis"


@pytest.mark.parametrize("name", ["charsift-", "charsift-nonsense", "charsift"])
def test_other_names_are_unknown(name):
    with pytest.raises(LookupError):
        codecs.lookup(name)


@pytest.mark.parametrize("encoding", [*MULTI_BYTE, "CESU-8"])
@pytest.mark.parametrize("errors", ["replace", "backslashreplace"])
def test_a_decoder_resumes_from_its_state_at_every_byte(encoding, errors):
    make = codecs.getincrementaldecoder(f"charsift-{encoding}")
    for data in noise(encoding, 200):
        text, state = "", (b"", 0)
        for index in range(len(data) + 1):
            decoder = make(errors)
            decoder.setstate(state)
            text += decoder.decode(data[index : index + 1], index == len(data))
            state = decoder.getstate()
        assert text == data.decode(f"charsift-{encoding}", errors), data


def test_a_cut_end_is_an_error_only_at_the_end():
    decoder = codecs.getincrementaldecoder("charsift-euc-kr")()
    assert decoder.decode(b"a\xb0") == "a"
    with pytest.raises(UnicodeDecodeError) as caught:
        decoder.decode(b"", True)
    assert caught.value.object[caught.value.start : caught.value.end] == b"\xb0"


@pytest.mark.parametrize(("text", "encoding", "codec"), LEGACY)
def test_streams(text, encoding, codec):
    name, data = f"charsift-{encoding}", text.encode(codec)
    assert b"".join(codecs.iterencode(text, name)) == data
    reader = codecs.getreader(name)(io.BytesIO(data))
    assert "".join(iter(lambda: reader.read(1), "")) == text
    writer = codecs.getwriter(name)(io.BytesIO())
    for character in text:
        writer.write(character)
    writer.reset()
    assert writer.stream.getvalue() == data


@pytest.mark.parametrize(("text", "encoding", "codec"), LEGACY)
def test_files_can_tell_seek_and_append(tmp_path, text, encoding, codec):
    path, name = tmp_path / "a.txt", f"charsift-{encoding}"
    for mode in "wa":
        with open(path, mode, encoding=name, newline="") as file:
            file.write(text * 150 + "\n")
    whole = (text * 150 + "\n") * 2
    assert charsift.decode(path.read_bytes(), encoding=encoding).text == whole
    with open(path, encoding=name) as file:
        places = [(file.tell(), file.read(997)) for _ in range(12)]
        assert "".join(piece for _, piece in places) == whole[: 997 * 12]
        for place, piece in reversed(places):
            file.seek(place)
            assert file.read(997) == piece


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("é".encode(), {}),
        ("é".encode("utf-8-sig"), {}),
        ("é".encode("utf-16"), {}),
        (b"<meta charset=x-mac-cyrillic>\x80", {}),
        (b"<meta charset=iso-2022-kr>", {}),
        (b"\x81\x80", {"encoding": "latin1"}),
        (b"\xc4\xe3", {"encoding": "euc-tw"}),
        (b"~{VP~}", {"encoding": "hz"}),
        (b"\x12\x9c\xbe", {"encoding": "scsu"}),
    ],
)
def test_a_decisions_codec_gives_its_text(data, options):
    assert data.decode(charsift.sniff(data, **options).codec, "replace") == charsift.decode(data, **options).text


@pytest.mark.parametrize(
    ("encoding", "line"),
    [("utf-7", "a ☺ 中"), ("hz", "a 中文"), ("iso-2022-kr", "a 한글"), ("tscii", "கொ கெ"), ("euc-jisx0213", "か゚ か")],
)
def test_files_in_encodings_that_hold_text_back(tmp_path, encoding, line):
    path, text = tmp_path / "a.txt", "\n".join([line] * 2000)
    path.write_text(text, encoding=f"charsift-{encoding}")
    with charsift.open(path, encoding=encoding) as file:
        start, place, rest = file.read(9001), file.tell(), file.read()
        assert start + rest == text
        file.seek(place)
        assert file.read() == rest


@pytest.mark.parametrize(
    ("label", "text", "name"),
    [("macintosh", "déjà", "macintosh"), ("x-mac-cyrillic", "чай", "maccyrillic"), ("big5", "佢哋", "big5-hkscs")],
)
def test_detect_prefers_names_that_lxml_knows_too(label, text, name):
    assert charsift.detect(f"<meta charset={label}>{text}".encode(name))["encoding"] == name


@pytest.mark.parametrize(
    "codec",
    ["hz", "johab", "utf_7", "euc_jis_2004", "shift_jis_2004", "big5hkscs", "iso2022_kr", "mac_farsi", "palmos"]
    + [f"iso2022_jp_{variant}" for variant in ("1", "2", "3", "2004", "ext")],
)
def test_pythons_own_codecs_read_what_we_write_and_we_what_they_do(codec):
    sample = "a+é α ж ب 한글 中文 日本語 丂 か゚ ｱ 俱 𠂉 哋\n"
    text = sample.encode(codec, "ignore").decode(codec) if codec != "iso2022_kr" else "a α 한글 日本\n"
    assert not text.isascii()
    assert text.encode(codec).decode(f"charsift-{codec}") == text
    assert charsift.encode(text, codec).decode(codec) == text


def test_ebcdics_newline_can_be_a_line_feed():
    data, options = b"\x81\x15\x82\x15", {"encoding": "ibm1047", "ebcdic_newline": "lf"}
    assert charsift.decode(data, encoding="ibm1047").text == "a\x85b\x85"
    assert charsift.decode(data, **options).text == data.decode(charsift.sniff(data, **options).codec) == "a\nb\n"
    assert list(charsift.open(io.BytesIO(data), **options)) == ["a\n", "b\n"]
    assert charsift.encode("a\nb\n", "ibm1047-lf") == data
    assert charsift.sniff(data, encoding="cp850", ebcdic_newline="lf").codec == "charsift-ibm850"


@pytest.mark.parametrize("name", ["iso-2022-jp", "utf-16", "utf-32", "utf-8-sig"])
@pytest.mark.parametrize("parts", [("日本", "abcd"), ("日本", "語"), ("abc", "日本", "", "d")])
def test_appending_keeps_the_text(tmp_path, name, parts):
    for opener in (open, codecs.open):
        path = tmp_path / opener.__module__
        for part in parts:
            with opener(path, "a", encoding=f"charsift-{name}") as file:
                file.write(part)
        assert path.read_bytes().decode(name) == path.read_text(f"charsift-{name}") == "".join(parts)


@pytest.mark.parametrize(
    ("name", "saved_as"), [("utf-16", "utf-16-be"), ("utf-32", "utf-32-be"), ("utf-8-sig", "utf-8")]
)
def test_a_name_that_asks_for_a_mark_reads_and_writes_one(name, saved_as):
    assert "é".encode(f"charsift-{name}") == "é".encode(name)
    data = "\ufeffé\ufeff".encode(saved_as)
    assert data.decode(f"charsift-{name}") == "é\ufeff"
    assert "".join(codecs.iterdecode((bytes([byte]) for byte in data), f"charsift-{name}")) == "é\ufeff"


def test_a_stream_reader_minds_a_cut_end():
    reader = codecs.getreader("charsift-shift_jis")
    with pytest.raises(UnicodeDecodeError):
        reader(io.BytesIO(b"a\x93")).read(None)
    assert reader(io.BytesIO(b"a\x93"), "replace").read(None) == "a\ufffd"


def test_arguments_that_python_itself_takes():
    assert codecs.lookup("charsift-utf-8").decode(b"a", None) == ("a", 1)
    assert charsift.decode(b"\xcc\xe8\xf0", b"text/plain; charset=cp1251", errors=None).text == "Мир"
    for name in ("utf-8", "utf-16-le", "utf-32-be"):
        data = "a\ud800b\udc00".encode(name, "surrogatepass")
        assert "a\ud800b\udc00".encode(f"charsift-{name}", "surrogatepass") == data
        assert data.decode(f"charsift-{name}", "surrogatepass") == "a\ud800b\udc00"
