"""What the model knows of a character without training: its kind, its script, and what a symbol costs.

A cost is minus the natural logarithm of a chance.
"""

import unicodedata
from enum import IntEnum
from functools import cache


class Kind(IntEnum):
    """As in src/text/detect/model.hpp."""

    SMALL = 0
    CAPITAL = 1
    CASELESS = 2
    COMBINING = 3  # May compose with the character before it.
    IDEOGRAPH = 4  # With kana and Hangul.
    BLANK = 5
    DIGIT = 6
    PUNCTUATION = 7
    OPENING = 8
    CLOSING = 9
    APOSTROPHE = 10
    JOINER = 11
    HYPHEN = 12
    CURRENCY = 13
    SUFFIX = 14
    SIGN = 15
    NUMERAL = 16  # A digit of another script.
    BOX = 17
    WIDE = 18
    INVALID = 19


# Edited prose has few symbols, so their costs are set here: by kind, the symbols of each cost.
_SYMBOLS: dict[Kind, dict[float, str]] = {
    Kind.BLANK: {0: " \t\n\r\f"},
    Kind.DIGIT: {2: "0123456789"},
    Kind.PUNCTUATION: {2: ".,-'\"<>:/()", 3: "!?;=&%_*#+$", 5: "@[\\]^`{|}~"},
    Kind.OPENING: {5.5: "“", 6.5: "«‘", 7.5: "„", 9: "¿¡", 10: "‹‚"},
    Kind.CLOSING: {5.5: "”", 6.5: "»…", 9: "›"},
    Kind.APOSTROPHE: {4.5: "’", 8: "´", 12: "ʻʼ"},
    Kind.JOINER: {
        5: "\xa0",
        5.5: "–",
        6: "—",
        7.5: "·",
        8.5: "µ",
        10: "―‐‑−\u200e\u200f\u200c\u202f\u2009\u200b\u200d",
        13.5: "\u0f0b\u1361",  # Tibetan and Ethiopic put these between words.
    },
    Kind.HYPHEN: {9: "\xad"},
    Kind.CURRENCY: {6: "€£", 9: "¥¢", 10: "₪฿₫₽₹", 11.5: "¤"},
    Kind.SUFFIX: {6.5: "°®", 7.5: "™", 7.8: "²³½º", 9: "¼ª", 10: "¹¾†′″", 11: "‰‡"},
    Kind.SIGN: {6: "©", 6.5: "•", 7.5: "§", 8.5: "×±", 10: "№¶÷→", 11.5: "¬¦≤≥≈√∞≠■", 12.5: "¨¯"},
    Kind.BOX: {9.5: "─═├└┌╔╚", 10.5: "│║█"},
}
_LISTED = {
    symbol: (kind, cost) for kind, costs in _SYMBOLS.items() for cost, symbols in costs.items() for symbol in symbols
}
COMMON_SCRIPTS = ("LATIN", "CYRILLIC", "GREEK", "HEBREW", "ARABIC", "THAI", "ARMENIAN", "GEORGIAN")
# Those that only the further languages use.
FURTHER_SCRIPTS = (
    "BENGALI", "DEVANAGARI", "ETHIOPIC", "GUJARATI", "GURMUKHI", "KANNADA", "KHMER", "LAO", "MALAYALAM", "MYANMAR",
    "NKO", "OL CHIKI", "ORIYA", "SINHALA", "TAMIL", "TELUGU", "TIBETAN", "TIFINAGH",
)  # fmt: skip
_EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL SYLLABLE", "HALFWIDTH KATAKANA", "IDEOGRAPHIC ITERATION")


@cache
def script(character: str) -> str:
    name = unicodedata.name(character, "")
    if name.startswith(_EAST_ASIAN):
        return "CJK"
    if name.startswith("COMBINING"):
        return "LATIN"
    return next((known for known in COMMON_SCRIPTS + FURTHER_SCRIPTS if name.startswith(known)), "")


@cache
def compositions() -> dict[str, str]:
    """Each pair of characters whose NFC is one character, but for Hangul, which is composed by arithmetic."""
    whole = [c for c in map(chr, range(0xC0, 0x3100)) if unicodedata.normalize("NFC", c) == c]
    parts = {c: unicodedata.normalize("NFD", c) for c in whole}
    pairs = {}
    for character, own in parts.items():
        for at in range(1, len(own)):
            # Any of the marks may come last: windows-1258 writes ệ as ê and a dot below.
            pair = unicodedata.normalize("NFC", own[:at] + own[at + 1 :]) + own[at]
            if len(pair) == 2 and unicodedata.normalize("NFC", pair) == character:
                pairs[pair] = character
    return pairs


@cache
def _combining() -> set[str]:
    return {pair[1] for pair in compositions()} | set(map(chr, [*range(0x1161, 0x1176), *range(0x11A8, 0x11C3)]))


@cache
def kind(character: str) -> Kind:
    if character in _LISTED:
        return _LISTED[character][0]
    category = unicodedata.category(character)
    if category in ("Cc", "Cs", "Co", "Cn") or character == "\ufffd":
        return Kind.INVALID
    if character in _combining():
        return Kind.COMBINING
    if "\u2500" <= character <= "\u259f":
        return Kind.BOX
    if category[0] in "LM" and script(character) == "CJK":
        return Kind.IDEOGRAPH
    if unicodedata.east_asian_width(character) in "WFH":
        return Kind.WIDE
    if category[0] in "LM" and not "\u02b0" <= character <= "\u02ff":
        return {"Ll": Kind.SMALL, "Lu": Kind.CAPITAL}.get(category, Kind.CASELESS)
    if category == "Nd":
        return Kind.NUMERAL
    by_category = {"Ps": Kind.OPENING, "Pe": Kind.CLOSING, "Po": Kind.CLOSING, "Pd": Kind.JOINER, "Zs": Kind.JOINER}
    return by_category.get(category, Kind.SIGN)


def is_letter(character: str) -> bool:
    return kind(character) <= Kind.IDEOGRAPH


def fold(character: str) -> str:
    """To a small letter. IBM864 has Arabic letters in their shapes, and lam with alef as one, which counts as lam."""
    if "\ufe80" <= character <= "\ufefc":
        return unicodedata.normalize("NFKC", character)[0]
    return character.lower()[0] if kind(character) == Kind.CAPITAL else character


def symbol_cost(symbol: str, language_script: str) -> float:
    """Where a word may begin or end, in a language whose training text lacks the symbol."""
    if symbol in _LISTED:
        return _LISTED[symbol][1]
    east_asian = language_script == "CJK"
    if kind(symbol) == Kind.INVALID:
        return 14 if symbol.isascii() else 17 if east_asian and "\ue000" <= symbol <= "\uf8ff" else 21
    if kind(symbol) == Kind.WIDE:
        common = symbol == "\u3000" or "\uff01" <= symbol <= "\uff5e"
        return (8 if common else 11) + (0 if east_asian else 4)
    if unicodedata.category(symbol) in ("Sk", "Lm"):
        return 15
    return 11 if east_asian and unicodedata.east_asian_width(symbol) == "A" else 13.5


def unseen_letter_cost(letter: str, language_script: str) -> float:
    """The library takes some of this back for a script that none of the scored languages has."""
    if script(letter) == language_script:
        return 16 if language_script == "CJK" else 13.5
    return 19 if script(letter) == "CJK" else 16
