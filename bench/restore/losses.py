"""Ways to lose characters, and the score of a text that was restored."""

import re
from collections.abc import Callable
from dataclasses import dataclass

MARK = "\ufffd"
_LETTER = re.compile(r"[^\W\d_\0-\x7fºªµ²³¹¼½¾]")
_ANY = re.compile(r"[^\0-\x7f]")
_OTHER_SCRIPT = re.compile(r"[^\W\d_\0-\u036f\u1e00-\u1eff]")
_BEYOND_LATIN_1 = re.compile(r"[^\0-\xff]")
_CODECS = dict.fromkeys(["cs", "sk", "pl", "hu", "hr", "sl"], "cp1250") | {
    "tr": "cp1254", "lt": "cp1257", "lv": "cp1257", "et": "cp1257", "ro": "iso8859_16",
}  # fmt: skip

# Each takes a text and its language.
LOSSES: dict[str, Callable[[str, str], str]] = {
    "letters as U+FFFD": lambda text, _: _LETTER.sub(MARK, text),
    "letters as ?": lambda text, _: _LETTER.sub("?", text),
    "legacy read as UTF-8": lambda text, tag: text.encode(_CODECS.get(tag, "cp1252"), "replace").decode(
        errors="replace"
    ),
    "all as ?": lambda text, _: _ANY.sub("?", text),
    "each byte as U+FFFD": lambda text, _: text.encode().decode("ascii", "replace"),
    "each byte as ?": lambda text, _: text.encode().decode("ascii", "replace").replace(MARK, "?"),
    "narrowed to Latin-1": lambda text, _: _BEYOND_LATIN_1.sub("?", text),
}


def without_unencodable(text: str, tag: str) -> str:
    """What a file in the language's legacy encoding could have held."""
    codec = _CODECS.get(tag, "cp1252")
    return text.encode(codec, "ignore").decode(codec)


@dataclass
class Score:
    """A word is what stands between spaces or semicolons, with its punctuation.

    One in another script, of which nothing is left, is not expected back; to change it is still wrong.
    """

    damaged: int = 0
    restored: int = 0
    changed: int = 0
    wrong: int = 0

    @property
    def restored_percent(self) -> float:
        return 100 * self.restored / max(self.damaged, 1)

    @property
    def wrong_percent(self) -> float:
        return 100 * self.wrong / max(self.changed, 1)


def words_of(text: str) -> list[str]:
    return re.split("[ \n;]", text)


def is_wrong(true: str, given: str) -> bool:
    """A word that still has marks is not wrong if the rest of it is right."""
    return not re.fullmatch(r"(?:[^\0-\x7f]|\?)+".join(map(re.escape, re.split(f"[{MARK}?]+", given))), true)


def score(truth: str, damaged: str, output: str) -> Score:
    found = Score()
    for true, before, after in zip(words_of(truth), words_of(damaged), words_of(output), strict=True):
        found.damaged += before != true and not _OTHER_SCRIPT.search(true)
        found.restored += before != true == after
        found.changed += after != before
        found.wrong += before != after != true and is_wrong(true, after)
    return found
