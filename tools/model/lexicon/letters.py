"""A five-gram model of the letters of a language's words, for the words that the lexicon lacks."""

import math
from collections import Counter, defaultdict

from .sources import Shares

ORDER = 5
EDGE = " "
_DISCOUNT = 0.9
_MOST_WORDS = 70_000
_PLAIN_WEIGHT = 0.12  # An n-gram of ASCII never decides between two letters, only between a letter and a symbol.
_LEAST_GAIN = 3.0  # In nats, over all the words.

Grams = dict[str, tuple[float, float]]  # The cost of an n-gram's last letter, and that of backing off behind it.


def _counts(shares: Shares) -> list[dict[str, int]]:
    """By length. Each word counts once, since a new word is like the rare ones."""
    ranked = sorted(shares, key=lambda word: -shares[word] * (0.1 if word.isascii() else 1))[:_MOST_WORDS]
    padded = [EDGE + word + EDGE for word in ranked]
    counts: list[dict[str, int]] = [{}, Counter("".join(word[1:] for word in padded))]
    for size in range(2, ORDER + 1):
        counts.append(Counter([word[at : at + size] for word in padded for at in range(len(word) - size + 1)]))
    return counts


def _chances(shares: Shares) -> tuple[dict[str, float], set[str]]:
    """By interpolated absolute discounting; and the n-grams that tell enough beyond the next shorter one."""
    counts = _counts(shares)
    total = sum(counts[1].values())
    chances = {letter: count / total for letter, count in counts[1].items()}
    kept = set(chances)
    for grams in counts[2:]:
        totals: dict[str, int] = defaultdict(int)
        for gram, count in grams.items():
            totals[gram[:-1]] += count
        kinds = Counter([gram[:-1] for gram in grams])
        for gram, count in grams.items():
            if count > 1:
                shorter, context = chances[gram[1:]], gram[:-1]
                chance = chances[gram] = (count - _DISCOUNT + _DISCOUNT * kinds[context] * shorter) / totals[context]
                gain = (count - _DISCOUNT) * math.log(chance / shorter) - totals[context] * (chance - shorter) / 2
                if abs(gain) * (_PLAIN_WEIGHT if gram.isascii() else 1) >= _LEAST_GAIN:
                    kept.add(gram)
    return chances, kept


def letter_grams(shares: Shares) -> Grams:
    chances, kept = _chances(shares)
    # The reader stops at the first n-gram that is missing, and finds a context's backoff under the context.
    for size in range(ORDER, 1, -1):
        kept |= {part for gram in kept if len(gram) == size for part in (gram[1:], gram[:-1])}
    taken: dict[str, float] = defaultdict(float)
    taken_by_shorter: dict[str, float] = defaultdict(float)
    ordered = sorted(kept)
    for gram in ordered:
        if len(gram) > 1:
            taken[gram[:-1]] += chances[gram]
            taken_by_shorter[gram[:-1]] += chances[gram[1:]]

    def backoff(gram: str) -> float:
        return math.log(max(1 - taken_by_shorter[gram], 1e-4) / max(1 - taken[gram], 1e-4))

    return {gram: (-math.log(chances[gram]), backoff(gram)) for gram in ordered}
