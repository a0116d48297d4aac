"""The kinds of damage that are more than one pair of encodings: chains, side effects, and garbled parts of lines."""

import random
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from .catalogues import Lines
from .pairs import Case, read_as, table

CYRILLIC = ("ru", "uk", "bg", "be", "sr", "mk")
CENTRAL = ("pl", "cs", "sk", "hu", "hr", "sl")
WESTERN = ("de", "fr", "es", "pt", "pt_BR", "it", "nl", "ca", "gl", "sv", "da", "nb", "fi", "is", "ga", "en_GB")


@dataclass(frozen=True)
class Kind:
    name: str
    target: float  # The percentage of lines that must come back.
    damage: Callable[[str], str | bytes]  # Raises UnicodeError for a line that it cannot happen to without loss.
    languages: tuple[str, ...] = ()  # All, if empty.
    prepare: Callable[[str], str] = str  # Makes a line one that this can happen to.
    outcome: Callable[[str], str] = str  # What is left of a line when it is repaired.

    def apply(self, line: str) -> bytes | None:
        try:
            damaged = self.damage(line)
        except UnicodeError:
            return None
        data = damaged if isinstance(damaged, bytes) else damaged.encode("utf-8", "surrogatepass")
        return None if data == line.encode() else data

    def cases(self, lines: Lines, count: int) -> list[Case]:
        """Each line has the same chance to be among them."""
        pool = [(language, line) for language in self.languages or sorted(lines) for line in lines[language]]
        numbers = random.Random(1)
        cases: list[Case] = []
        while pool and len(cases) < count:
            index = numbers.randrange(len(pool))
            pool[index], pool[-1] = pool[-1], pool[index]
            language, line = pool.pop()
            if given := self.apply(prepared := self.prepare(line)):
                cases.append(Case(language, given, self.outcome(prepared).encode()))
        return cases


def misread(written: str, read: str, times: int = 1) -> Callable[[str], str]:
    def damage(line: str) -> str:
        for _ in range(times):
            line = read_as(line.encode(written), read)
        return line

    return damage


western = misread("utf-8", "cp1252")


_HOLES = "[\x81\x8d\x8f\x90\x9d]"


def then(effect: Callable[[str], str]) -> Callable[[str], str]:
    """The commonest misreading and then `effect`, on the lines where that makes a difference."""

    def damage(line: str) -> str:
        garbled = western(line)
        return line if effect(garbled) == garbled else effect(garbled)

    return damage


def with_marks(line: str) -> str:
    """U+FFFD for each character that has a byte which windows-1252 lacks."""
    return "".join("\ufffd" if re.search(_HOLES, western(character)) else character for character in line)


def read_as_utf_16(line: str) -> str:
    return line.encode().decode("utf-16-le")


def controls(line: str) -> str:
    return line.encode("cp1252").decode("latin-1")


def with_emoji(line: str) -> str:
    """The catalogues have next to nothing beyond the Basic Multilingual Plane."""
    return line.replace(" ", f" {chr(0x1F600 + len(line) % 64)} ", 1)


def with_signs(line: str) -> str:
    """As programs print their banners and lists: ASCII, with one sign between its parts."""
    words = line.encode("ascii", "ignore").decode().split()
    return f" {'·•–—→©×'[len(line) % 7]} ".join(" ".join(words[at : at + 3]) for at in range(0, min(len(words), 9), 3))


def cesu_8(line: str) -> bytes:
    units = line.encode("utf-16-le")
    return "".join(map(chr, memoryview(units).cast("H"))).encode("utf-8", "surrogatepass")


def half_legacy(codec: str) -> Callable[[str], bytes]:
    def damage(line: str) -> bytes:
        middle = line.find(" ", len(line) // 2) + 1
        first, second = line[:middle], line[middle:]
        return line.encode() if first.isascii() else first.encode() + second.encode(codec)

    return damage


def half(garble: Callable[[str], str]) -> Callable[[str], str]:
    def damage(line: str) -> str:
        middle = line.find(" ", len(line) // 2) + 1
        return line if line[:middle].isascii() else line[:middle] + garble(line[middle:])

    return damage


def one_word_garbled(line: str) -> str:
    """Between correct words that go beyond ASCII too."""
    words = line.split(" ")
    places = [at for at, word in enumerate(words) if not word.isascii()]
    if len(places) >= 3:
        words[places[1]] = western(words[places[1]])
    return " ".join(words)


KINDS = [
    Kind("UTF-8 as windows-1252", 99.95, western),
    Kind("UTF-8 as Latin-1", 99, misread("utf-8", "latin-1")),
    Kind("UTF-8 as windows-1252, twice", 99, misread("utf-8", "cp1252", 2)),
    Kind("UTF-8 as windows-1252, 3 times", 99, misread("utf-8", "cp1252", 3)),
    Kind("UTF-8 as windows-1251", 97.5, misread("utf-8", "cp1251")),
    Kind("UTF-8 as windows-1251, twice", 97.5, misread("utf-8", "cp1251", 2)),
    Kind("UTF-8 as Mac Roman", 97.5, misread("utf-8", "mac_roman")),
    Kind("UTF-8 as Mac Roman, twice", 97.5, misread("utf-8", "mac_roman", 2)),
    Kind("UTF-8 as IBM437", 97.5, misread("utf-8", "cp437")),
    Kind("Only signs, as IBM437", 90, misread("utf-8", "cp437"), WESTERN, with_signs),
    Kind("Only signs, as Mac Roman", 90, misread("utf-8", "mac_roman"), WESTERN, with_signs),
    Kind("UTF-8 as GBK", 95, misread("utf-8", "gbk")),
    Kind("windows-1251 as Latin-1", 95, misread("cp1251", "latin-1"), CYRILLIC),
    Kind("The same, then as UTF-8 again", 95, lambda line: western(misread("cp1251", "cp1252")(line)), CYRILLIC),
    Kind("GBK as Latin-1", 95, misread("gbk", "latin-1"), ("zh_CN",)),
    Kind("No-break spaces made plain", 95, then(lambda text: text.replace("\xa0", " "))),
    Kind("Spaces collapsed too", 90, then(lambda text: re.sub("\xa0 ?", " ", text).rstrip()), WESTERN, str.strip),
    Kind("Undefined bytes became U+FFFD", 95, then(lambda text: re.sub(_HOLES, "\ufffd", text)), outcome=with_marks),
    Kind("Undefined bytes became ?", 93, then(lambda text: re.sub(_HOLES, "?", text)), outcome=with_marks),
    Kind("Undefined bytes dropped", 68, then(lambda text: re.sub(_HOLES, "", text)), WESTERN),
    Kind("Soft hyphens dropped", 90, then(lambda text: text.replace("\xad", "")), WESTERN),
    Kind("Lower-cased", 90, then(str.lower), WESTERN, str.lower),
    Kind("Decomposed (NFD)", 95, then(lambda text: unicodedata.normalize("NFD", text)), WESTERN),
    Kind("Normalized (NFKC)", 90, then(lambda text: unicodedata.normalize("NFKC", text)), WESTERN),
    Kind("Half the line garbled", 95, half(western)),
    Kind("One word garbled", 97, one_word_garbled, WESTERN),
    Kind("Half of it windows-1250 as 1252", 40, half(misread("cp1250", "cp1252")), CENTRAL),
    Kind("C1 controls", 95, controls, WESTERN),
    Kind("CESU-8", 95, cesu_8, prepare=with_emoji),
    Kind(
        "CESU-8 as windows-1252",
        95,
        lambda line: cesu_8(line).decode("latin-1").translate(table("cp1252")),
        prepare=with_emoji,
    ),
    Kind("Garbled byte order mark", 95, lambda line: western("\ufeff" + line)),
    Kind("UTF-8 as UTF-16", 90, read_as_utf_16, WESTERN),
    Kind("UTF-16 with bytes swapped", 90, lambda line: line.encode("utf-16-le").decode("utf-16-be"), WESTERN),
    Kind("Half the line in windows-1252", 95, half_legacy("cp1252"), WESTERN),
    Kind("Half the line in windows-1251", 95, half_legacy("cp1251"), CYRILLIC),
    Kind("Half the line in GBK", 95, half_legacy("gbk"), ("zh_CN",)),
    Kind("Half the line in Shift_JIS", 95, half_legacy("cp932"), ("ja",)),
]
