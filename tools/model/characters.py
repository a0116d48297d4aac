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
    IDEOGRAPH = 3  # With kana and Hangul.
    BLANK = 4
    DIGIT = 5
    PUNCTUATION = 6
    OPENING = 7
    CLOSING = 8
    APOSTROPHE = 9
    JOINER = 10
    HYPHEN = 11
    CURRENCY = 12
    SUFFIX = 13
    SIGN = 14
    BOX = 15
    WIDE = 16
    INVALID = 17


# Edited prose has few symbols, so their costs are set here: by kind, the symbols of each cost.
_SYMBOLS: dict[Kind, dict[float, str]] = {
    Kind.BLANK: {0: " \t\n\r\f"},
    Kind.DIGIT: {2: "0123456789"},
    Kind.PUNCTUATION: {2: ".,-'\"<>:/()", 3: "!?;=&%_*#+$", 5: "@[\\]^`{|}~"},
    Kind.OPENING: {5.5: "“", 6.5: "«‘", 7.5: "„", 9: "¿¡", 10: "‹‚"},
    Kind.CLOSING: {5.5: "”", 6.5: "»…", 9: "›"},
    Kind.APOSTROPHE: {4.5: "’", 8: "´"},
    Kind.JOINER: {
        5: "\xa0",
        5.5: "–",
        6: "—",
        7.5: "·",
        8.5: "µ",
        10: "―‐‑−\u200e\u200f\u200c\u202f\u2009\u200b\u200d",
    },
    Kind.HYPHEN: {9: "\xad"},
    Kind.CURRENCY: {6: "€£", 9: "¥¢", 10: "₪฿₫₽₹", 11.5: "¤"},
    Kind.SUFFIX: {6.5: "°®", 7.5: "™", 7.8: "²³½º", 9: "¼ª", 10: "¹¾†′″", 11: "‰‡"},
    Kind.SIGN: {6: "©", 6.5: "•", 7.5: "§", 8.5: "×±", 10: "№¶÷→", 11.5: "¬¦≤≥≈√∞≠■", 12.5: "¨¯"},
    Kind.BOX: {9.5: "─═", 10.5: "│║█"},
}
_LISTED = {
    symbol: (kind, cost) for kind, costs in _SYMBOLS.items() for cost, symbols in costs.items() for symbol in symbols
}
_SCRIPTS = ("LATIN", "CYRILLIC", "GREEK", "HEBREW", "ARABIC", "THAI")
_EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL SYLLABLE", "HALFWIDTH KATAKANA", "IDEOGRAPHIC ITERATION")


@cache
def script(character: str) -> str:
    name = unicodedata.name(character, "")
    if name.startswith(_EAST_ASIAN):
        return "CJK"
    if name.startswith("COMBINING"):
        return "LATIN"
    return next((known for known in _SCRIPTS if name.startswith(known)), "")


@cache
def kind(character: str) -> Kind:
    if character in _LISTED:
        return _LISTED[character][0]
    category = unicodedata.category(character)
    if category in ("Cc", "Cs", "Co", "Cn") or character == "\ufffd":
        return Kind.INVALID
    if "\u2500" <= character <= "\u259f":
        return Kind.BOX
    if category[0] in "LM" and script(character) == "CJK":
        return Kind.IDEOGRAPH
    if unicodedata.east_asian_width(character) in "WFH":
        return Kind.WIDE
    if category[0] in "LM" and character != "ƒ" and not "\u02b0" <= character <= "\u02ff":
        return {"Ll": Kind.SMALL, "Lu": Kind.CAPITAL}.get(category, Kind.CASELESS)
    by_category = {"Ps": Kind.OPENING, "Pe": Kind.CLOSING, "Po": Kind.CLOSING, "Pd": Kind.JOINER, "Zs": Kind.JOINER}
    return by_category.get(category, Kind.SIGN)


def is_letter(character: str) -> bool:
    return kind(character) <= Kind.IDEOGRAPH


def fold(character: str) -> str:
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
    if not script(letter):
        return 11  # No language of the model could know better.
    if script(letter) == language_script:
        return 16 if language_script == "CJK" else 13.5
    return 19 if script(letter) == "CJK" else 16
