"""Packs the lexicon as src/text/restore/lexicon.cpp reads it. Numbers are little-endian."""

import math
import struct
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate

from .letters import Grams
from .neighbours import Feature
from .punctuation import SPACED, TOKENS, Pairs
from .sources import Shares
from .spelling import cached_hash, fill, hash_step, skeleton, text_hash

SIGNATURE = b"charsift words 1"
_MOST_FILLS = 1 << 14
_WORDS_IN_BUCKET = 6
_LOAD = 0.75


@dataclass
class Packed:
    """One language."""

    tag: str
    prior: float  # Its share of all text.
    words: Shares
    names: Shares
    letters: str
    grams: Grams
    punctuation: Pairs | None  # Without its own, it has that of all languages together.
    weights: dict[Feature, float]


def _eighths(nats: float, low: int = 0) -> int:
    return min(max(round(nats * 8), low), low + 255) & 0xFF


def _place(key: int, size: int) -> int:
    return (key >> 32) * size >> 32


def _table(values: dict[int, bytes], value_size: int) -> bytes:
    """Open addressing. A slot is a fingerprint of 16 bits, which is 0 only if it is free, and a value."""
    slots = [b""] * (int(len(values) / _LOAD) + 1)
    for key, value in values.items():
        at = _place(key, len(slots))
        while slots[at]:
            at = (at + 1) % len(slots)
        slots[at] = struct.pack("<H", max(key & 0xFFFF, 1)) + value
    return b"".join(slot or bytes(2 + value_size) for slot in slots)


def _words(lists: list[Shares]) -> list[bytes]:
    """A word is 40 bits: the fingerprint of its skeleton (13), its list (8), its cost (5) and its fill (14)."""
    fills = [[fill(word) for word in words] for words in lists]
    common = [text for text, _ in Counter(text for own in fills for text in own).most_common(_MOST_FILLS)]
    numbers = {text: number for number, text in enumerate(common)}
    buckets: list[list[int]] = [[] for _ in range(sum(map(len, lists)) // _WORDS_IN_BUCKET)]
    for number, (words, own) in enumerate(zip(lists, fills, strict=True)):
        for (word, share), text in zip(words.items(), own, strict=True):
            if text in numbers:
                key = text_hash(skeleton(word))
                cost = min(max(round((-math.log(share) - 2.5) * 2), 0), 31)
                buckets[_place(key, len(buckets))].append(
                    (key & 0x1FFF) << 27 | number << 19 | cost << 14 | numbers[text]
                )

    def starts(sizes: list[int]) -> bytes:
        return b"".join(start.to_bytes(3, "little") for start in accumulate(sizes, initial=0))

    return [
        starts([len(text) for text in common]),
        "".join(common).encode("utf-16-le"),
        starts([len(bucket) for bucket in buckets]),
        b"".join(entry.to_bytes(5, "little") for bucket in buckets for entry in sorted(bucket)),
    ]


def _gram_table(grams: Grams) -> bytes:
    values = {
        text_hash(gram[::-1]): bytes([_eighths(own), _eighths(back, -128)]) for gram, (own, back) in grams.items()
    }
    return _table(values, 2)


def _weight_table(weights: dict[Feature, float]) -> bytes:
    values = {
        hash_step(hash_step(kind + 1, cached_hash(own)), cached_hash(other)): bytes([_eighths(weight, -128)])
        for (kind, own, other), weight in weights.items()
    }
    return _table(values, 1)


def _cost_table(costs: Pairs) -> bytes:
    return bytes(_eighths(costs[first, second]) for first in SPACED for second in SPACED)


def _parts(parts: list[bytes]) -> bytes:
    return b"".join(struct.pack("<I", len(part)) + part for part in parts)


def pack(languages: list[Packed], pooled: Pairs) -> bytes:
    """The signature and a series of parts, each behind its size. The lists of names follow those of the languages."""
    named = [number for number, language in enumerate(languages) if language.names]
    lists = [language.words for language in languages] + [languages[number].names for number in named]
    assert len(lists) <= 256
    parts = [TOKENS.encode("utf-16-le"), _cost_table(pooled), bytes(named), *_words(lists)]
    for language in languages:
        rarest = min((share for word, share in language.words.items() if not word.isascii()), default=1e-5)
        parts += [
            language.tag.encode(),
            bytes([_eighths(-math.log(language.prior)), _eighths(-math.log(rarest))]),
            language.letters.encode("utf-16-le"),
            _gram_table(language.grams),
            _cost_table(language.punctuation) if language.punctuation else b"",
            _weight_table(language.weights),
        ]
    return SIGNATURE + _parts(parts)
