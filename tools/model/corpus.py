"""Reads each language's training text as counts of words, in the spellings that legacy documents have too."""

import lzma
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from . import cldr
from .characters import fold, is_letter, script
from .languages import CODECS, COMMON_LANGUAGES, FURTHER_ENCODINGS, FURTHER_WEIGHT, NAMES, SCRIPT_ENCODINGS, Language

_DAMPING = 0.85  # An article repeats its own subject's words far more often than other text does.
_HELD_OUT = 10
_RARE_LETTER = 5e-4  # As a share of all letters: what foreign names bring in.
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
    "mn": [(_replacing("өү", "єї"), 0.5)],
    "vi": [(_split_tones, 1)],
    "ja": [(_half_width, 0.2)],
    "el": [(_in_capitals, _CAPITALS_SHARE)],
    "tr": [(_in_capitals, _CAPITALS_SHARE)],
}


@cache
def _lines(folder: Path) -> dict[str, list[str]]:
    """By tag."""

    def read(path: Path) -> list[str]:
        return lzma.decompress(path.read_bytes()).decode().removesuffix("\n").split("\n")

    lines = {path.name.removesuffix(".txt.xz"): read(path) for path in sorted(folder.glob("*.txt.xz"))}
    further: dict[str, list[str]] = defaultdict(list)
    for row in read(folder / "more-languages.tsv.xz"):
        name, sentence = row.split("\t", 1)
        further[name].append(sentence)
    for name in sorted(further):
        tag = cldr.tag_of(name)
        lines[name.split("_")[0] if tag in lines else tag] = further[name]
    return lines


def held_out(folder: Path) -> dict[str, list[str]]:
    """Every tenth line of each language, by tag. No n-gram is counted in these."""
    return {tag: lines[_HELD_OUT - 1 :: _HELD_OUT] for tag, lines in _lines(folder).items()}


def training_lines(folder: Path) -> dict[str, list[str]]:
    """The other lines, by tag."""
    return {
        tag: [line for number, line in enumerate(lines, 1) if number % _HELD_OUT]
        for tag, lines in _lines(folder).items()
    }


def _count(lines: list[str], language: Language) -> Counts:
    text = "\n".join(lines)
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


def _further_language(tag: str, lines: list[str]) -> Language:
    letters = Counter({c: count for c, count in Counter("".join(lines)).items() if is_letter(c)})
    scripts: Counter[str] = Counter()
    for letter, count in letters.items():
        scripts[script(letter)] += count
    [(own, total)] = scripts.most_common(1)
    encodings = SCRIPT_ENCODINGS.get(own, {})
    codec = CODECS[next(iter(encodings), "utf_8")]
    lacking = sum(count for c, count in letters.items() if script(c) == own and not c.encode(codec, "ignore"))
    encodings = FURTHER_ENCODINGS.get(tag, encodings if lacking < _RARE_LETTER * total else {})
    return Language(tag, own, FURTHER_WEIGHT, encodings, common=False)


def all_languages(folder: Path) -> list[Language]:
    """The common ones, then the others that the corpus has."""
    common = {language.tag for language in COMMON_LANGUAGES}
    further = [_further_language(tag, lines) for tag, lines in sorted(_lines(folder).items()) if tag not in common]
    return COMMON_LANGUAGES + further


def read_counts(folder: Path, languages: list[Language], *, unseen: bool = False) -> list[Counts]:
    """For each language, of its training text or else of the lines that are held out."""

    def count(language: Language) -> Counts:
        lines = enumerate(_lines(folder)[language.tag], 1)
        return _count([line for number, line in lines if (number % _HELD_OUT == 0) == unseen], language)

    read = {id(language): count(language) for language in languages if language is not NAMES}
    western = [read[id(each)] for each in COMMON_LANGUAGES if each is not NAMES and "windows_1252" in each.encodings]
    return [read.get(id(language)) or _mixed(western) for language in languages]


def alphabet(language: Language, words: dict[str, float]) -> str:
    """The small letters that CLDR lists, or else those that are not rare in the text."""
    letters = cldr.exemplars(language.tag)
    if not letters:
        counts: dict[str, float] = defaultdict(float)
        for word, count in words.items():
            for letter in word:
                counts[letter] += count
        least = _RARE_LETTER / 5 * sum(counts.values())
        letters = {letter for letter, count in counts.items() if count > least}
    own = {fold(c) for c in letters if c <= "\uffff" and is_letter(c) and script(c) == language.script != "CJK"}
    return "".join(sorted(own))
