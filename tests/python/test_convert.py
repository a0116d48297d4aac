import pytest

import charsift

from .samples import RUSSIAN


def test_no_error_handler_is_the_strict_one():
    with pytest.raises(UnicodeDecodeError):
        charsift.convert(b"caf\xe9!", encoding="utf-8", errors=None)


def test_converts_from_the_encoding_that_it_finds():
    assert charsift.convert(RUSSIAN.encode("cp1251")) == RUSSIAN.encode()
    assert charsift.convert(RUSSIAN.encode(), "koi8-r") == RUSSIAN.encode("koi8-r")
    assert charsift.convert(b"\xa4", "utf-8-sig", encoding="latin9") == "€".encode("utf-8-sig")
    assert charsift.convert("e\u0301".encode(), "utf-16le", form="NFC", bom="add") == "\ufeffé".encode("utf-16le")


def test_a_declaration_is_rewritten_or_told():
    page = b"<meta charset=koi8-r>\xed\xc9\xd2"
    assert charsift.convert(page, declare=True) == "<meta charset=UTF-8>Мир".encode()
    with pytest.warns(UnicodeWarning, match="still declares koi8-r; declare=True"):
        charsift.convert(page)


def test_nothing_is_lost_in_silence():
    with pytest.raises(UnicodeDecodeError) as error:
        charsift.convert(b"caf\xe9!", content_type="text/plain; charset=utf-8")
    assert (error.value.start, error.value.end) == (3, 4)
    with pytest.raises(UnicodeEncodeError, match="at offset 2, line 1"):
        charsift.convert("5 €".encode(), "koi8-r")
    with pytest.warns(UnicodeWarning, match="lost in 1 place, at offset 2"):
        assert charsift.convert("5 €".encode(), "koi8-r", unmappable="question") == b"5 ?"
    with pytest.raises(LookupError):
        charsift.convert(b"", "no such")
    with pytest.raises(ValueError, match="no byte order mark"):
        charsift.convert(b"", "koi8-r", bom="add")
