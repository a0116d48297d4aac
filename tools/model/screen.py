"""The quick first test: what each byte above 7F costs in each encoding, given the class of the byte before it."""

import math
import re
from collections import Counter
from itertools import islice

from .characters import is_letter, symbol_cost
from .languages import CODECS, LANGUAGES

CLASSES = 3  # As in src/detect/screen.cpp: other ASCII, an ASCII letter, a byte above 7F.
_WORST = 10.0
_WORDS = 8000
_CAPITALS_COST = 0.7
_HALF_WIDTH_COST = 4.0

Table = list[list[float]]


def _class_of(byte: int) -> int:
    return 2 if byte > 0x7F else int(chr(byte).isalpha())


def _measure(text: str, codec: str) -> Table:
    data = text.encode(codec, "ignore")
    totals = [0] * CLASSES
    for byte, count in Counter(data).items():
        totals[_class_of(byte)] += count
    pairs: Counter[tuple[int, int]] = Counter()
    for pair, count in Counter(re.findall(rb"(?=(.[\x80-\xff]))", data)).items():
        pairs[_class_of(pair[0]), pair[1]] += count
    return [
        [-math.log((pairs[before, byte] + 1e-9) / (totals[before] + 100)) for byte in range(0x80, 0x100)]
        for before in range(CLASSES)
    ]


def _untrained(byte: int, codec: str) -> float:
    character = bytes([byte]).decode(codec, "ignore")
    if not character:
        return _WORST - 2 * (len("一".encode(codec, "ignore")) == 2)
    if "\uff66" <= character <= "\uff9f":
        return _HALF_WIDTH_COST
    return _WORST - 1 if is_letter(character) else min(symbol_cost(character, "") - 1, _WORST)


def sample_text(words: dict[str, float]) -> str:
    """An even draw from a language's words, by weight."""
    step = sum(words.values()) / _WORDS
    drawn: list[str] = []
    reached = 0.0
    for word, weight in words.items():
        reached += weight
        drawn += [word] * (int(reached / step) - len(drawn))
    return " ".join(islice(drawn, _WORDS))


def screen_costs(encoding: str, samples: list[str]) -> Table:
    """The lowest cost in any of the encoding's languages and in either case, so that the true encoding passes."""
    codec = CODECS[encoding]
    best = [[_untrained(byte, codec) for byte in range(0x80, 0x100)] for _ in range(CLASSES)]
    for language, sample in zip(LANGUAGES, samples, strict=True):
        if encoding in language.encodings:
            for text, extra in ((sample, 0), (sample.upper(), _CAPITALS_COST)):
                for row, costs in zip(best, _measure(text, codec), strict=True):
                    row[:] = [min(old, new + extra) for old, new in zip(row, costs, strict=True)]
    return best
