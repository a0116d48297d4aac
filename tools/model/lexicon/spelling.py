"""Words as the lexicon keeps them. src/text/restore/spelling.hpp has the same rules."""

import re
from functools import cache

from ..characters import fold, is_letter

MARK = "\ufffd"
_MASK = (1 << 64) - 1
_LATIN = "\x80-\u036f\u1e00-\u1eff"
_LATIN_RUN = re.compile(f"[{_LATIN}]+")
_LETTERS = [letter for letter in map(chr, range(0x41, 0x2000)) if is_letter(letter)]
LETTER = "[" + "".join(_LETTERS) + "]"
WORD = re.compile(LETTER + "+")
LATIN_WORD = re.compile("[" + "".join(c for c in _LETTERS if c.isascii() or _LATIN_RUN.match(c)) + "]+")
# İ stays, because it can be lost and the i that it stands for cannot.
_SMALL = {ord(letter): fold(letter) for letter in _LETTERS if letter != "İ"}


def small(word: str) -> str:
    return word.translate(_SMALL)


def skeleton(word: str) -> str:
    """With one mark for each run of Latin letters beyond ASCII."""
    return _LATIN_RUN.sub(MARK, word)


def fill(word: str) -> str:
    """The runs that the skeleton lacks, each followed by a space."""
    return "".join(run + " " for run in _LATIN_RUN.findall(word))


def hash_step(state: int, value: int) -> int:
    mixed = (state ^ value) * 0x9E3779B97F4A7C15 & _MASK
    return mixed ^ mixed >> 29


def text_hash(text: str) -> int:
    state = 0
    for code in map(ord, text):
        state = (state ^ code) * 0x9E3779B97F4A7C15 & _MASK
        state ^= state >> 29
    return state


cached_hash = cache(text_hash)
