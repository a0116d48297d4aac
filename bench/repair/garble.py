"""The kinds of damage, made with Python's codecs."""

import codecs
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

CYRILLIC = ("ru", "uk", "bg", "be", "sr", "mk")
EAST_ASIAN = ("zh_CN", "zh_TW", "ja", "ko")
WESTERN = ("de", "fr", "es", "pt", "pt_BR", "it", "nl", "ca", "gl", "sv", "da", "nb", "fi", "is", "ga", "en_GB")


@dataclass(frozen=True)
class Kind:
    name: str
    target: float  # The percentage of lines that must come back.
    damage: Callable[[str], str | bytes]  # Raises UnicodeError for a line that it cannot happen to without loss.
    languages: tuple[str, ...] = ()  # All, if empty.
    prepare: Callable[[str], str] = str  # Makes a line one that this can happen to.

    def apply(self, line: str) -> bytes | None:
        try:
            damaged = self.damage(line)
        except UnicodeError:
            return None
        data = damaged if isinstance(damaged, bytes) else damaged.encode("utf-8", "surrogatepass")
        return None if data == line.encode() else data


@cache
def table(codec: str) -> str:
    """As on the web, a byte that the encoding leaves undefined is the Latin-1 character."""
    return "".join(bytes([byte]).decode(codec, "ignore") or chr(byte) for byte in range(256))


def misread(written: str, read_as: str, times: int = 1) -> Callable[[str], str]:
    def damage(line: str) -> str:
        for _ in range(times):
            line = codecs.charmap_decode(line.encode(written), "strict", table(read_as))[0]  # type: ignore[arg-type]
        return line

    return damage


western = misread("utf-8", "cp1252")


def without_no_break_spaces(line: str) -> str:
    garbled = western(line)
    return garbled.replace("\xa0", " ") if "\xa0" in garbled else line


def controls(line: str) -> str:
    return line.encode("cp1252").decode("latin-1")


def with_emoji(line: str) -> str:
    """The catalogues have next to nothing beyond the Basic Multilingual Plane."""
    return line.replace(" ", f" {chr(0x1F600 + len(line) % 64)} ", 1)


def cesu_8(line: str) -> bytes:
    units = line.encode("utf-16-le")
    return "".join(map(chr, memoryview(units).cast("H"))).encode("utf-8", "surrogatepass")


def half_legacy(codec: str) -> Callable[[str], bytes]:
    def damage(line: str) -> bytes:
        middle = line.find(" ", len(line) // 2) + 1
        first, second = line[:middle], line[middle:]
        return line.encode() if first.isascii() else first.encode() + second.encode(codec)

    return damage


def half_garbled(line: str) -> str:
    middle = line.find(" ", len(line) // 2) + 1
    return line if line[:middle].isascii() else line[:middle] + western(line[middle:])


KINDS = [
    Kind("UTF-8 as windows-1252", 99.95, western),
    Kind("UTF-8 as Latin-1", 99, misread("utf-8", "latin-1")),
    Kind("UTF-8 as windows-1250", 99, misread("utf-8", "cp1250")),
    Kind("UTF-8 as windows-1251", 99, misread("utf-8", "cp1251")),
    Kind("UTF-8 as windows-1257", 99, misread("utf-8", "cp1257")),
    Kind("UTF-8 as Mac Roman", 99, misread("utf-8", "mac_roman")),
    Kind("UTF-8 as IBM437", 99, misread("utf-8", "cp437")),
    Kind("UTF-8 as windows-1252, twice", 99, misread("utf-8", "cp1252", 2)),
    Kind("UTF-8 as windows-1252, 3 times", 99, misread("utf-8", "cp1252", 3)),
    Kind("UTF-8 as windows-1251, twice", 99, misread("utf-8", "cp1251", 2)),
    Kind("UTF-8 as Mac Roman, twice", 99, misread("utf-8", "mac_roman", 2)),
    Kind("No-break spaces became spaces", 95, without_no_break_spaces),
    Kind("Half the line garbled", 95, half_garbled),
    Kind("C1 controls", 95, controls, WESTERN),
    Kind("CESU-8", 95, cesu_8, prepare=with_emoji),
    Kind(
        "CESU-8 as windows-1252",
        95,
        lambda line: cesu_8(line).decode("latin-1").translate(table("cp1252")),
        prepare=with_emoji,
    ),
    Kind("Garbled byte order mark", 95, lambda line: western("\ufeff" + line)),
    Kind("Half the line in windows-1252", 95, half_legacy("cp1252"), WESTERN),
    Kind("Half the line in windows-1251", 95, half_legacy("cp1251"), CYRILLIC),
    Kind("Half the line in GBK", 95, half_legacy("gbk"), ("zh_CN",)),
    Kind("Half the line in Shift_JIS", 95, half_legacy("cp932"), ("ja",)),
    Kind("GBK as Latin-1", 95, misread("gbk", "latin-1"), ("zh_CN",)),
    Kind("Shift_JIS as Latin-1", 95, misread("cp932", "latin-1"), ("ja",)),
    Kind("Shift_JIS as windows-1252", 95, misread("cp932", "cp1252"), ("ja",)),
    Kind("EUC-KR as Latin-1", 95, misread("euc_kr", "latin-1"), ("ko",)),
    Kind("windows-1251 as Latin-1", 95, misread("cp1251", "latin-1"), CYRILLIC),
    Kind("windows-1253 as Latin-1", 95, misread("cp1253", "latin-1"), ("el",)),
    Kind("ISO-8859-7 as Latin-1", 95, misread("iso8859_7", "latin-1"), ("el",)),
    Kind("KOI8-R as windows-1251", 95, misread("koi8_r", "cp1251"), ("ru", "bg")),
    Kind("windows-1251 as KOI8-R", 95, misread("cp1251", "koi8_r"), CYRILLIC),
    Kind("UTF-8 as GBK", 95, lambda line: line.encode().decode("gbk"), EAST_ASIAN),
    Kind("UTF-8 as Shift_JIS", 95, lambda line: line.encode().decode("cp932"), EAST_ASIAN),
    Kind("UTF-8 as GBK, any language", 95, lambda line: line.encode().decode("gbk")),
    Kind("UTF-8 as Shift_JIS, any language", 95, lambda line: line.encode().decode("cp932")),
]
