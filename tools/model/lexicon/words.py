"""The share of each word in a language's text, and which words are worth their room."""

import re
from collections import Counter, defaultdict

from .sources import Shares, listed_words
from .spelling import LATIN_WORD, MARK, WORD, skeleton, small

_LISTED_WEIGHT = 0.6  # The lists rest on far more text than the corpus, and on more kinds of it.
_DISCOUNT = 0.75  # A word that was seen once is rarer than that suggests.
_DOTTED_I_LANGUAGES = ("tr", "az", "crh-Latn")
_COMMA_BELOW = str.maketrans("şţ", "șț")

# The least share of a word that is kept. Words with nothing to lose only tell the language, and what else a mark
# beside them can be.
RAREST = 3.5e-8
_RAREST_FOREIGN = 2e-7
_RAREST_PLAIN = 2e-5
_RAREST_ENGLISH = 1e-6
_RAREST_IN_OTHER_SCRIPTS = 6e-6
_RAREST_IN_CAPITALS = 5e-6


def _with_sharp_s(listed: Shares, counts: Counter[str]) -> Shares:
    """Case folding made ss of ß. The corpus tells how often each spelling is meant."""
    shares = dict(listed)
    for word, share in listed.items():
        for match in re.finditer("(?<=[aeiouäöü])ss", word):
            sharp = word[: match.start()] + "ß" + word[match.end() :]
            # Since 1996 it follows only long vowels, which these mostly are.
            usual = 0.8 if re.search("(ei|ie|au|eu|äu|ö|gro|grü|stra|fu|ma|mä|spa)$", word[: match.start()]) else 0.05
            part = (counts[sharp] + usual) / (counts[sharp] + counts[word] + 1)
            shares[sharp] = share * part
            shares[word] *= 1 - part
    return shares


def with_turkish_capitals(shares: Shares) -> Shares:
    """Adds the words as they fold from capitals, where İ can be lost and I cannot."""
    swap = str.maketrans("iı", "İi")
    more = dict(shares)
    for word, share in shares.items():
        spellings = [word[0].translate(swap) + word[1:]] + [word.translate(swap)] * (share >= _RAREST_IN_CAPITALS)
        for spelling in spellings:
            more.setdefault(spelling, share)
    return more


def word_shares(tag: str, lines: list[str], latin: bool) -> tuple[Shares, float]:
    """Also gives what one word of `lines` adds to them."""
    counts: Counter[str] = Counter()
    for word, count in Counter(WORD.findall("\n".join(lines))).items():
        turkish = tag in _DOTTED_I_LANGUAGES
        counts[small(word.replace("I", "ı").replace("İ", "i") if turkish else word)] += count
    listed = listed_words(tag)
    if tag == "de":
        listed = _with_sharp_s(listed, counts)
    if tag == "el":
        listed = {re.sub("σ$", "ς", word): share for word, share in listed.items()}

    weight = _LISTED_WEIGHT if listed else 0
    shares: Shares = defaultdict(float, {word: share * weight for word, share in listed.items()})
    total = counts.total()
    for word, count in counts.items():
        shares[word.translate(_COMMA_BELOW) if tag == "ro" else word] += (count - _DISCOUNT) / total * (1 - weight)
    if latin:
        own = {word: share for word, share in shares.items() if share >= RAREST / 2 and LATIN_WORD.fullmatch(word)}
    else:
        own = {word: share for word, share in shares.items() if WORD.fullmatch(word) and not LATIN_WORD.match(word)}
    return with_turkish_capitals(own) if tag in _DOTTED_I_LANGUAGES else own, (1 - weight) / total


def losable_letters(shares: Shares) -> str:
    """The letters beyond ASCII that a new word of the language may have, the commonest first."""
    counts = Counter("".join(word for word in shares if not word.isascii()))
    letters = [(letter, count) for letter, count in counts.most_common() if not letter.isascii()]
    least = max(2, sum(count for _, count in letters) / 1000)
    return "".join(letter for letter, count in letters if count >= least)


def kept_words(tag: str, shares: Shares, letters: str, latin: bool) -> Shares:
    if not latin:
        return {word: share for word, share in shares.items() if share >= _RAREST_IN_OTHER_SCRIPTS}
    own = re.compile(f"[a-z{letters}]+")
    kept = {
        word: share
        for word, share in shares.items()
        if not word.isascii() and share >= (RAREST if own.fullmatch(word) else _RAREST_FOREIGN)
    }
    # Without "robi", the question mark in "robi?" would always be taken for the end of "robić".
    stems = {skeleton(word).strip(MARK) for word in kept}
    # In a small corpus, that is a word that was seen three times.
    least = max(_RAREST_ENGLISH if tag == "en" else _RAREST_PLAIN, 8 * min(shares.values()))
    return kept | {w: share for w, share in shares.items() if w.isascii() and (share >= least or w in stems)}


def name_shares(people: Shares, places: Shares) -> Shares:
    """Of plain names, only the commoner ones, which tell the language of a row."""
    shares: Shares = defaultdict(float)
    for counts, weight in (people, 0.6), (places, 0.3):
        total = sum(counts.values())
        for word, count in counts.items():
            # A short list leaves out most names, so its own are not as common as they seem.
            shares[word] += weight * count / total * len(counts) / (len(counts) + 500)
    stems = {skeleton(word).strip(MARK) for word in shares if not word.isascii()}
    return {w: share for w, share in shares.items() if not w.isascii() or share >= 1e-4 or w in stems}
