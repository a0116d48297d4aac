"""Saves sentences in legacy encodings, by Python's codecs or else by glibc's iconv."""

import codecs
import random
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from tools.tables.iconv import Converter

# Encodings, and the languages whose text is saved in each.
WEB = {
    "windows-1252": "en de fr es pt it nl sv da fi is ca fur pap lmo sc ht", "macintosh": "de fr es sv",
    "windows-1250": "pl cs hu sk hr sl", "ISO-8859-2": "pl cs hu", "windows-1254": "tr", "windows-1257": "lt lv et",
    "ISO-8859-3": "eo mt", "windows-1251": "ru uk bg be sr mk", "KOI8-R": "ru", "IBM866": "ru", "windows-1253": "el",
    "ISO-8859-7": "el", "windows-1255": "he", "windows-1256": "ar arz", "TIS-620": "th", "GBK": "zh-Hans",
    "Big5": "zh-Hant", "Shift_JIS": "ja", "EUC-JP": "ja", "EUC-KR": "ko",
}  # fmt: skip
BEYOND_THE_WEB = {
    "IBM437": "de fr es sv", "CP720": "ar", "CP737": "el", "CP775": "lt lv et", "IBM850": "de fr es pt da",
    "IBM852": "pl cs hu hr", "IBM855": "ru bg sr", "IBM857": "tr", "IBM860": "pt", "IBM861": "is", "IBM862": "he",
    "IBM863": "fr", "IBM864": "ar", "IBM865": "da no", "IBM869": "el", "CP1125": "uk", "IBM037": "en nl pt fr",
    "IBM500": "en de fr es", "MacCentralEurope": "pl cs hu sk lv", "MacGreek": "el", "MacTurkish": "tr",
    "mac_arabic": "ar fa", "EUC-TW": "zh-Hant", "Johab": "ko", "HZ": "zh-Hans", "ISO-2022-KR": "ko", "VISCII": "vi",
    "TCVN": "vi", "KOI8-T": "tg", "RK1048": "kk", "PT154": "kk", "ARMSCII-8": "hy", "GEORGIAN-PS": "ka",
    "GEORGIAN-ACADEMY": "ka",
}  # fmt: skip
UNDETECTED = {
    "HP-ROMAN8": "fr de es sv", "MIK": "bg", "mac_croatian": "hr", "mac_romanian": "ro", "mac_iceland": "is",
    "ISO-IR-111": "uk be sr", "ISO_6937": "cs pl fr de", "ANSI_X3.110": "es sv", "CWI": "hu", "CP770": "lt lv",
    "CP771": "lt", "CP773": "lt lv", "CP774": "lt", "IBM851": "el", "ISIRI-3342": "fa", "IBM1133": "lo", "TSCII": "ta",
    "IBM1124": "uk", "HP-GREEK8": "el", "HP-TURKISH8": "tr", "IBM273": "de", "IBM277": "da", "IBM297": "fr",
    "IBM424": "he", "IBM870": "pl cs", "IBM875": "el", "IBM1025": "ru", "IBM1026": "tr",
}  # fmt: skip

_PLAIN_PUNCTUATION = str.maketrans("“”„«»‘’–—…\xa0", '"""""\'\'--. ')
_PYTHON_NAMES = {"MacCentralEurope": "mac_latin2"}


@dataclass(frozen=True)
class Case:
    encoding: str
    language: str
    data: bytes
    text: str  # What `data` holds.


def sentences(lines: list[str]) -> list[str]:
    parts = (part.strip() for line in lines for part in re.split(r"(?<=\w\w[.!?։]) |(?<=。)", line))
    return [part for part in parts if 40 <= len(part.encode()) <= 600]


@cache
def _converter(encoding: str) -> Converter:
    return Converter("UTF-8", encoding)


def _encode(text: str, encoding: str) -> bytes | None:
    try:
        return codecs.encode(text, _PYTHON_NAMES.get(encoding, encoding))
    except UnicodeEncodeError:
        return None
    except LookupError:
        return _converter(encoding)(text.encode())


@cache
def _holds(character: str, encoding: str) -> bool:
    return _encode(character, encoding) is not None


@cache
def _arabic_forms(letter: str) -> dict[str, str]:
    tagged = ((unicodedata.decomposition(chr(code)).split(), chr(code)) for code in range(0xFE80, 0xFEF5))
    return {parts[0]: form for parts, form in tagged if chr(int(parts[1], 16)) == letter}


def _shaped(text: str, encoding: str) -> str:
    """IBM864 has only some of each Arabic letter's forms, and those stand in for the others."""

    def form(before: str, letter: str, after: str) -> str:
        joined, joins = "<initial>" in _arabic_forms(before), bool(_arabic_forms(after))
        wanted = ["<medial>", "<initial>"][not joined :] if joins else []
        wanted += ["<final>", "<isolated>"][not joined :] + ["<initial>", "<final>"]
        forms = (_arabic_forms(letter).get(name) for name in wanted)
        return next((each for each in forms if each and _holds(each, encoding)), letter)

    text = re.sub("[\u064b-\u0652]", "", text).replace("إ", "ا")
    return "".join(map(form, " " + text, text, text[1:] + " "))


def save(text: str, encoding: str, language: str) -> Case | None:
    """None if the encoding lacks more than a stray letter, or the result is the same text in ASCII."""
    if encoding == "IBM864":
        text = _shaped(text, encoding)
    elif language in ("ro", "fa") and not _holds("ș" if language == "ro" else "ی", encoding):
        text = text.translate(str.maketrans("șțȘȚیک", "şţŞŢيك"))
    plain = (c if _holds(c, encoding) else c.translate(_PLAIN_PUNCTUATION) for c in text)
    kept = "".join(c for c in plain if _holds(c, encoding))
    data = _encode(kept, encoding)
    if not data or data == kept.encode() or sum(map(str.isalpha, kept)) < 0.99 * sum(map(str.isalpha, text)):
        return None
    return Case(encoding, language, data, kept)


def four_sentence_texts(
    encodings: dict[str, str], by_language: dict[str, list[str]], count: int, draw: random.Random
) -> Iterator[Case]:
    """Up to `count` for each encoding, with its languages in turn."""
    for encoding, names in encodings.items():
        languages = [tag for tag in names.split() if len(by_language.get(tag, [])) >= 4]
        found = 0
        for attempt in range(8 * count if languages else 0):
            language = languages[attempt % len(languages)]
            text = draw.choice(" \n").join(draw.sample(by_language[language], 4)) + "\n"
            if found < count and (case := save(text, encoding, language)):
                found += 1
                yield case
