"""How likely each kind of token is after another: where a language puts its quotes, dashes and capitals."""

import math
import re
from collections import Counter, defaultdict

from .. import cldr
from .spelling import MARK, WORD

# A line's edge, a word in small letters, one with a capital, a number, and any ASCII that is not listed; then the
# characters that stand for themselves; then any other.
TOKENS = "\naA0*.,;:!?'\"()-/%’‘“”„‚«»‹›–—…\xa0€£¥°§©®™•·×±²³½ºª¿¡µ´" + MARK
# Each token without and with a space before it.
SPACED = [space + token for token in TOKENS for space in ("", " ")]

Pairs = dict[tuple[str, str], float]

_HIGHEST_COST = 15.0
_POOLED_SHARE = 0.04
_POOLED_COUNT = 30
# An encyclopedia asks few questions and names few prices. These are added to it, at so many in a million words.
_FURTHER_USES = {
    "a? A": 3000, "a?\n": 4000, "A? A": 400, "A?\n": 600, "0?\n": 60, "0? A": 40, 'a?"': 400, "a?)": 100, "a?'": 80,
    "a?”": 200, "a?»": 60, "a?“": 40, "a?!": 60, "a??": 80, "a?,": 40, "a?.": 15, "a? a": 80, "a? (": 60, "a?*": 100,
    "a? 0": 20, 'a? "': 60, "a? -": 30, "a? *": 60, "a?a": 0.4, "a?A": 5, ")?\n": 60, '"?\n': 100, "'?\n": 60,
    "a ? A": 150, "a ?\n": 250, "A ?\n": 50, "0 ?\n": 30, "a ? a": 15, "a ??": 20, "a ?)": 10, ", ?,": 20, "(?)": 30,
    "\n?\n": 20, "0 € a": 250, "0 €\n": 350, "0 €.": 150, "0 €,": 100, "0 €)": 40, "0 € A": 60, "0€ a": 50, "0€\n": 80,
    "a €0": 60, ": €0": 20, "\n€0": 10, "a £0": 30, "\n© 0": 60, "\n© A": 20, "A © 0": 40, "A® a": 25, "A® A": 25,
    "A™ a": 12, "\n• A": 150, "a… A": 100, "a…\n": 250, "A…\n": 60, "0°A": 60, "0 °A": 60, "a § 0": 20, "0\xa0a": 100,
    "a\xa0a": 30, "0\xa0€": 30,
}  # fmt: skip
_OWN_USES: dict[str, dict[str, float]] = {
    "en": {"a £0": 300, ": £0": 60, "\n£0": 40, "A £0": 40, "a—a": 300, "a ‘a": 100, "a’ a": 100},
    "es": {"\n¿A": 2500, ". ¿A": 1500, ", ¿a": 400, "? ¿A": 200, "\n¡A": 600, ". ¡A": 400},
    "fr": {
        "a ? A": 2000, "a ?\n": 3000, "A ?\n": 400, "a ? »": 200, "a\xa0?\n": 800, "a\xa0: a": 1000, "a\xa0:\n": 500,
        "a\xa0!\n": 200, "a\xa0; a": 300, "a «\xa0a": 700, "a «\xa0A": 400, "a\xa0» a": 600, "a\xa0».": 500,
    },
}  # fmt: skip
_OWN_USES["gl"] = _OWN_USES["ast"] = _OWN_USES["es"]


def typeset(tag: str, lines: list[str]) -> list[str]:
    """Gives every other line curly quotes, as a word processor does: only those can be lost."""
    opening, closing = cldr.quotation_marks(tag)

    def curl(line: str) -> str:
        return re.sub(r'"([^"]+)"', rf"{opening}\1{closing}", re.sub(r"(?<=\w)'(?=\w)", "’", line))

    return [curl(line) if number % 2 else line for number, line in enumerate(lines)]


def token_of(text: str) -> str:
    """For a word, a number or one other character."""
    first = text[0]
    if WORD.match(first):
        return "A" if first.isupper() else "a"
    if first in "0123456789":
        return "0"
    return first if first in TOKENS else {"[": "(", "]": ")"}.get(first, "*" if first.isascii() else MARK)


def row_of(spaced: str) -> str:
    """What follows a word or a number does not depend on the space before it."""
    return spaced[-1] if spaced[-1] in "aA0" else spaced


def count_pairs(tag: str, lines: list[str]) -> Pairs:
    text = "\n" + "\n".join(" ".join(filter(None, line.split(" "))) for line in lines) + "\n"
    pieces = re.findall(f" ?(?:{WORD.pattern}|[0-9]+|[^ ])", text)
    spaced = {piece: " " * (piece[0] == " ") + token_of(piece.lstrip(" ")) for piece in set(pieces)}
    tokens = [spaced[piece] for piece in pieces]
    pairs: Pairs = defaultdict(float)
    for (first, second), count in Counter(zip(tokens, tokens[1:], strict=False)).items():
        # Some question marks of the corpus are lost letters themselves.
        if first[-1] != "?":
            pairs[row_of(first), second] += count
    words = sum(count for (_, second), count in pairs.items() if second[-1] in "aA")
    for use, rate in (_FURTHER_USES | _OWN_USES.get(tag, {})).items():
        used = re.findall(" ?[^ ]", use)
        for first, second in zip(used, used[1:], strict=False):
            pairs[row_of(first), second] += rate * words / 1e6
    return pairs


def _smoothed(pairs: Pairs, fallback: Pairs, weight: float) -> Pairs:
    chances = {}
    for first in SPACED:
        counts = [pairs.get((row_of(first), second), 0) for second in SPACED]
        total = sum(counts) + weight
        for second, count in zip(SPACED, counts, strict=True):
            chances[first, second] = (count + weight * fallback[first, second]) / total
    return chances


def pooled_chances(all_pairs: list[Pairs]) -> Pairs:
    pooled: Pairs = defaultdict(float)
    for pairs in all_pairs:
        for pair, count in pairs.items():
            pooled[pair] += count
    even = {(first, second): 1 / len(SPACED) for first in SPACED for second in SPACED}
    return _smoothed(pooled, even, 3)


def pair_costs(pairs: Pairs, pooled: Pairs) -> Pairs:
    own = _smoothed(pairs, pooled, _POOLED_COUNT)
    mixed = {pair: (1 - _POOLED_SHARE) * chance + _POOLED_SHARE * pooled[pair] for pair, chance in own.items()}
    return {pair: min(-math.log(chance), _HIGHEST_COST) for pair, chance in mixed.items()}
