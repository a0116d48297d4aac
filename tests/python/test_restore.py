import pytest

import charsift


def test_lost_characters_are_guessed_only_on_request():
    assert charsift.fix("Herr M�ller, Espa?a") == "Herr M�ller, Espa?a"
    assert charsift.fix("Herr M�ller, Espa?a", guess=True) == "Herr Müller, España"
    assert charsift.fix('{"a": "K�ln", "b": "K�ln"}', guess=True, fields=["a"]) == '{"a": "Köln", "b": "K�ln"}'


@pytest.mark.parametrize(
    "original", ["Bär und Löwe", b"B\xe4r und L\xf6we", bytearray("Bär und Löwe".encode("utf-16"))]
)
def test_an_original_may_be_text_or_bytes(original):
    assert charsift.fix("Ein B�r und ein L�we", original=original) == "Ein Bär und ein Löwe"


def test_an_original_that_is_text_is_not_read_in_the_legacy_encoding():
    assert charsift.fix("Ein B�r und ein L�we", original="Bär und Löwe", legacy="cp1252") == "Ein Bär und ein Löwe"


def test_what_the_original_lacks_gives_a_warning():
    with pytest.warns(UnicodeWarning, match="cannot be aligned"):
        assert charsift.fix("Bär\nK�ln", original="Bär") == "Bär\nK�ln"
