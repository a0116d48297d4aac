"""Estimates one language's character trigram model, as weights that are simply added up.

A pruned back-off model gives a letter the cost of the longest n-gram that it knows, plus a back-off cost for each
longer context. Here each context's back-off cost is charged to the n-gram that is that context, and a longer n-gram's
weight is the difference that it makes. A word's cost is then the sum of the weights of all its n-grams.
"""

import math
from collections import defaultdict

from .characters import unseen_letter_cost
from .languages import NAMES, Language

EDGE = " "  # Before and after each word.
CUT = "\x01"  # After a word that may go on: takes back the back-off costs that were paid ahead.
START = ""  # The key of the back-off cost that a word's start pays.

_DISCOUNT = 0.8
_ENOUGH_WORDS = 50
_OTHER_TEXT_SHARE = {2: 0.02, 3: 0.06}  # What is left to shorter contexts however much text was seen.


def _least_gain(gram: str, language: Language) -> float:
    """What an n-gram must save, for each letter of text, to be kept. Those that tell encodings apart come first."""
    if not language.common:
        return 1.2e-4 if gram.isascii() else 3e-5 if language.script == "LATIN" else 8e-5
    if language.script == "LATIN":
        return 4e-5 if gram.isascii() else 2.5e-6
    return 2.5e-5 if language.script == "CJK" else 8e-6


def _count(words: dict[str, float], size: int) -> dict[str, float]:
    counts: dict[str, float] = defaultdict(float)
    for word, count in words.items():
        padded = (EDGE if size > 1 else "") + word + EDGE
        for start in range(len(padded) - size + 1):
            counts[padded[start : start + size]] += count
    return counts


def estimate(words: dict[str, float], alphabet: str, language: Language) -> dict[str, float]:
    letters = _count(words, 1)
    for letter in alphabet:
        letters[letter] = max(letters[letter], _DISCOUNT + 1)
    total = sum(letters.values())
    chances = {
        letter: 0.999 * max(count - _DISCOUNT, 0) / total + math.exp(-unseen_letter_cost(letter, language.script))
        for letter, count in letters.items()
    }
    weights = {letter: -math.log(chance) for letter, chance in chances.items()}

    for size in (2,) if language.script == "CJK" or language is NAMES else (2, 3):
        followers: dict[str, dict[str, float]] = defaultdict(dict)
        for gram, count in _count(words, size).items():
            followers[gram[:-1]][gram] = count
        for context, grams in followers.items():
            if context not in chances:
                continue
            kept = _worth_keeping(grams, chances, total, language)
            if not kept:
                continue
            back_off = (1 - sum(kept.values())) / (1 - sum(chances[gram[1:]] for gram in kept))
            for gram, chance in kept.items():
                weights[gram] = -math.log(chance / (back_off * chances[gram[1:]]))
            chances |= kept
            if context == EDGE:
                weights[START] = -math.log(back_off)
            else:
                weights[context] -= math.log(back_off)
                weights[context + CUT] = math.log(back_off)
    return weights


def usual_cost(words: dict[str, float], weights: dict[str, float], language: Language) -> float:
    """For each character of the words that are not ASCII, or of all if those are few. A word's end is one too."""
    accented = {word: count for word, count in words.items() if not word.isascii()}
    if len(accented) >= _ENOUGH_WORDS:
        words = accented
    letters = _count(words, 1)
    total = weights[START] * letters[EDGE]
    total += sum(count * weights.get(c, unseen_letter_cost(c, language.script)) for c, count in letters.items())
    total += sum(count * weights.get(gram, 0) for size in (2, 3) for gram, count in _count(words, size).items())
    return total / sum(letters.values())


def _worth_keeping(
    grams: dict[str, float], shorter: dict[str, float], total: float, language: Language
) -> dict[str, float]:
    """The chance of the last letter of each n-gram that earns its room, among those that share a context."""
    seen = sum(grams.values())
    own_share = 1 - _OTHER_TEXT_SHARE[len(next(iter(grams)))]
    own = {gram: own_share * max(count - _DISCOUNT, 0) / (seen + 2) for gram, count in grams.items()}
    rest = 1 - sum(own.values())
    kept = {}
    for gram, count in grams.items():
        if count > 1.5 and gram[1:] in shorter:
            chance = own[gram] + rest * shorter[gram[1:]]
            gain = count / total * max(abs(math.log(chance / shorter[gram[1:]])), 0.3)
            if gain > _least_gain(gram, language):
                kept[gram] = chance
    return kept
