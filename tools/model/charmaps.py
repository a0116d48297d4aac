"""Reads and writes the candidates, by Python's codecs or else by the C library's iconv."""

import codecs
from functools import cache

from tools.tables.iconv import Converter


@cache
def _converter(source: str, target: str) -> Converter:
    return Converter(source, target)


@cache
def _is_in_python(codec: str) -> bool:
    try:
        codecs.lookup(codec)
    except LookupError:
        return False
    return True


def character_of(byte: int, codec: str) -> str:
    """Empty if the byte alone is none."""
    if _is_in_python(codec):
        return bytes([byte]).decode(codec, "ignore")
    return (_converter(codec, "UTF-8")(bytes([byte])) or b"").decode()


@cache
def _code(character: str, codec: str) -> bytes:
    return _converter("UTF-8", codec)(character.encode()) or b""


def encode(text: str, codec: str) -> bytes:
    """Leaves out what the encoding lacks. It must have no state."""
    if _is_in_python(codec):
        return text.encode(codec, "ignore")
    return b"".join(_code(character, codec) for character in text)
