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


@pytest.mark.parametrize("name", ["charsift-", "charsift-nonsense", "charsift-utf-7", "charsift"])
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
        with open(path, mode, encoding=name) as file:
            file.write(text * 150 + "\n")
    whole = (text * 150 + "\n") * 2
    assert charsift.decode(path.read_bytes(), encoding=encoding).text == whole
    with open(path, encoding=name) as file:
        places = [(file.tell(), file.read(997)) for _ in range(12)]
        assert "".join(piece for _, piece in places) == whole[: 997 * 12]
        for place, piece in reversed(places):
            file.seek(place)
            assert file.read(997) == piece
