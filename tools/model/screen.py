"""The quick first test: what each byte above 7F costs in each encoding, by the classes of the bytes beside it."""

import math
from collections import Counter, defaultdict
from itertools import pairwise

from .characters import fold, is_letter, script, symbol_cost
from .charmaps import character_of, encode
from .languages import CODECS, COMMON_LANGUAGES, WEB_CODECS

OTHER, LETTER, HIGH = CLASSES = range(3)  # As in src/text/detect/survey.cpp.
_WORST = 12.0
_WORDS = 8000
_CAPITALS_COST = 0.7
_HALF_WIDTH_COST = 4.0

# By class and byte: three rows for the byte after a class, then three for a class after the byte.
Table = list[list[float]]


def _class_of(byte: int) -> int:
    return HIGH if byte > 0x7F else LETTER if chr(byte).isalpha() else OTHER


def _measure(data: bytes) -> Table:
    totals: Counter[int] = Counter()
    before: Counter[tuple[int, int]] = Counter()
    after: Counter[tuple[int, int]] = Counter()
    for (first, second), count in Counter(pairwise(data)).items():
        totals[_class_of(first)] += count
        before[_class_of(first), second] += count
        after[_class_of(second), first] += count
    counts, high = Counter(data), range(0x80, 0x100)
    return [[-math.log((before[kind, byte] + 1e-9) / (totals[kind] + 100)) for byte in high] for kind in CLASSES] + [
        [-math.log((after[kind, byte] + 1e-9) / (counts[byte] + 1)) for byte in high] for kind in CLASSES
    ]


def _untrained(byte: int, codec: str) -> list[float]:
    """One column of the table, for what the samples lack."""
    character = character_of(byte, codec)
    if not character and encode("一", codec):
        return [8, 10, 7, 2, 3, 1]
    if "\uff66" <= character <= "\uff9f":
        return [_HALF_WIDTH_COST + 1, 9, _HALF_WIDTH_COST, 1.5, 3, 0.5]
    if character and not is_letter(character):
        cost = _WORST if character.isascii() else min(symbol_cost(character, "") - 1, _WORST)
        return [cost, cost + 1, cost, 0.5, 1.5, 1.5]
    if character and script(character) == "LATIN":
        return [10, 9, 10, 1.5, 0.5, 2]
    return [10, _WORST + 1, 9, 2, 5, 0.5] if character else [_WORST] * 3 + [2] * 3


def sample_text(words: dict[str, float]) -> str:
    """An even draw from a language's words, by weight."""
    step = sum(words.values()) / _WORDS
    drawn: list[str] = []
    reached = 0.0
    for word, weight in words.items():
        reached += weight
        drawn += [word] * (int(reached / step) - len(drawn))
    return " ".join(drawn)


def _in_each_shape(text: str, codec: str) -> list[str]:
    """The text itself, unless the encoding has up to four shapes for each Arabic letter."""
    shapes: dict[str, list[str]] = defaultdict(list)
    for character in (character_of(byte, codec) for byte in range(0x80, 0x100)):
        if character and fold(character) not in (character, character.lower()[0]):
            shapes[fold(character)].append(character)
    tables = (
        {ord(letter): own[turn % len(own)] for letter, own in shapes.items()} for turn in range(4 if shapes else 1)
    )
    return [text.translate(table) for table in tables]


def screen_costs(encoding: str, samples: list[str]) -> Table:
    """The lowest cost in any of the encoding's languages and in either case, so that the true encoding passes."""
    codec = CODECS[encoding]
    best = [list(row) for row in zip(*(_untrained(byte, codec) for byte in range(0x80, 0x100)), strict=True)]
    # IBM850 takes the lowest cost among many languages, and would rule out its neighbours that have only one.
    own = [language for language in COMMON_LANGUAGES if encoding in language.encodings]
    is_narrow = encoding not in WEB_CODECS and len(own) <= 2 and own[0].script == "LATIN"
    for language, sample in zip(COMMON_LANGUAGES, samples, strict=True):
        if language in own or (is_narrow and "ibm850" in language.encodings):
            shaped = [(text, 0.0) for text in _in_each_shape(sample, codec)]
            for text, extra in (*shaped, (sample.upper(), _CAPITALS_COST)):
                for number, costs in enumerate(_measure(encode(text, codec))):
                    added = extra if number in CLASSES else 0
                    best[number] = [min(old, new + added) for old, new in zip(best[number], costs, strict=True)]
    return best
