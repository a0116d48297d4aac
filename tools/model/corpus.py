"""Reads one language's training text as counts of words, in the spellings that legacy documents have too."""

import lzma
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .characters import fold, is_letter, script
from .languages import LANGUAGES, NAMES, Language

_DAMPING = 0.85  # An article repeats its own subject's words far more often than other text does.
_CAPITALS_SHARE = 0.03
_MIXED_WORDS = 8000
_MADE_UP_SHARE = 0.5
_TONES = "\u0300\u0301\u0303\u0309\u0323"
_HALF_WIDTH = {unicodedata.normalize("NFKC", chr(code)): chr(code) for code in range(0xFF66, 0xFFA0)}


@dataclass
class Counts:
    words: dict[str, float]  # In small letters.
    symbols: dict[str, float]  # The share of each among all that is not a letter.


def _split_tones(word: str) -> str:
    """As windows-1258 holds Vietnamese."""

    def split(letter: str) -> str:
        parts = unicodedata.normalize("NFD", letter)
        tone = "".join(part for part in parts if part in _TONES)
        whole = letter.encode("cp1258", "ignore")
        return letter if whole or not tone else unicodedata.normalize("NFC", parts.replace(tone, "")) + tone

    return "".join(map(split, word))


def _half_width(word: str) -> str:
    kana = max(re.findall("[ぁ-ゖァ-ー]+", word), key=len, default="")
    katakana = "".join(chr(ord(letter) + 0x60) if letter < "ァ" else letter for letter in kana)
    return "".join(_HALF_WIDTH.get(part, "") for part in unicodedata.normalize("NFD", katakana))


def _replacing(old: str, new: str) -> Callable[[str], str]:
    table = str.maketrans(old, new)
    return lambda word: word.translate(table)


def _in_capitals(word: str) -> str:
    """What is left of a word after it is written in capitals and folded again."""
    return "".join(map(fold, word.translate(str.maketrans("άέήίόύώ", "αεηιουω")).upper()))


# For each language, other spellings and their weights beside the text's own.
_SPELLINGS: dict[str, list[tuple[Callable[[str], str], float]]] = {
    "ro": [(_replacing("șț", "şţ"), 1)],
    "fa": [(_replacing("ی", "ي"), 1), (_replacing("یک", "يك"), 0.3)],
    "ur": [(_replacing("ی", "ي"), 1)],
    "vi": [(_split_tones, 1)],
    "ja": [(_half_width, 0.2)],
    "el": [(_in_capitals, _CAPITALS_SHARE)],
    "tr": [(_in_capitals, _CAPITALS_SHARE)],
}


def _read_counts(folder: Path, language: Language) -> Counts:
    text = lzma.decompress((folder / f"{language.tag}.txt.xz").read_bytes()).decode()
    characters = Counter(text)
    others = {character: count for character, count in characters.items() if not is_letter(character)}
    own = sorted(c for c in characters if is_letter(c) and script(c) == language.script and c <= "\uffff")
    folded = text.translate({ord(letter): fold(letter) for letter in own})
    found = Counter(re.findall(f"[{''.join(map(fold, own))}]+", folded))

    words: dict[str, float] = defaultdict(float)
    for word, count in found.items():
        words[word[::-1] if language.visual else word] += count**_DAMPING
        for respell, weight in _SPELLINGS.get(language.tag, []):
            if other := respell(word):
                words[other] += weight * count**_DAMPING
    total = sum(others.values())
    return Counts(words, {symbol: count / total for symbol, count in others.items() if count > 2})


def _mixed(others: list[Counts]) -> Counts:
    """Each language's Western words once, whatever their frequency, and each again with made-up accents."""
    accents: dict[str, list[str]] = defaultdict(list)
    for letter in "àáâãäåçèéêëìíîïñòóôõöùúûüý":
        accents[unicodedata.normalize("NFD", letter)[0]].append(letter)
    words: dict[str, float] = defaultdict(float)
    for counts in others:
        western = [word for word in counts.words if max(word) <= "ÿ"][:_MIXED_WORDS]
        for number, word in enumerate(western):
            words[word] += 1
            at = number % len(word)
            if choices := accents.get(word[at]):
                words[word[:at] + choices[number // len(word) % len(choices)] + word[at + 1 :]] += _MADE_UP_SHARE
    return Counts(words, {})


def read_corpus(folder: Path) -> list[Counts]:
    """For each of `LANGUAGES`."""
    read = {id(language): _read_counts(folder, language) for language in LANGUAGES if language is not NAMES}
    western = [read[id(each)] for each in LANGUAGES if each is not NAMES and "windows_1252" in each.encodings]
    return [read.get(id(language)) or _mixed(western) for language in LANGUAGES]
