"""What NFKC makes of the characters of the code pages, for undoing mojibake that was normalized afterwards."""

import unicodedata
from collections.abc import Iterator
from pathlib import Path

from .output import initializer

CREDIT = "Derived from the Unicode Character Database, whose decompositions never change. Copyright Unicode, Inc."
CODECS = ("cp437", "cp850", "cp852", "cp866", "mac_roman", "iso8859_2", *(f"cp{page}" for page in range(1250, 1259)))


def _escaped(text: str) -> str:
    return "".join(character if character.isascii() else f"\\u{ord(character):04X}" for character in text)


def generate(_scratch: Path) -> Iterator[tuple[str, str]]:
    characters = {character for codec in CODECS for character in bytes(range(128, 256)).decode(codec, "ignore")}
    # The no-break space has a rule of its own, since much else turns it into a space.
    forms = {character: unicodedata.normalize("NFKC", character) for character in sorted(characters - {"\xa0"})}
    rows = [f'{{0x{ord(old):04X},U"{_escaped(new)}"}}' for old, new in forms.items() if new != old]
    yield "compatibility_forms", initializer(CREDIT, rows)
