"""Every pair of encodings that plausibly meets a language, and sentences garbled by it with Python's codecs."""

import codecs
import random
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from tools.model.languages import COMMON_LANGUAGES

from .catalogues import Lines

UTF_8 = "utf_8"
# Programs all over the world assume these.
_DEFAULT_READERS = ("windows_1252", "iso_8859_1", "ibm437", "ibm850", "macintosh")
# The main encodings of the other regions, which read foreign text too.
_FOREIGN_READERS = ("windows_1250", "windows_1251", "windows_1253", "windows_1254", "gbk", "shift_jis")
_DOUBLE_BYTE = {"gbk": "gbk", "big5": "cp950", "shift_jis": "cp932", "euc_jp": "euc_jp", "euc_kr": "cp949"}
_OTHER_NAMES = {"x_mac_cyrillic": "mac_cyrillic", "mac_central_europe": "mac_latin2", "mac_icelandic": "mac_iceland"}
# What writers put for the characters that their encoding lacks.
_STAND_INS = dict(zip("‘’‚“”„«»–—‐−\xa0șțȘȚیک", '\'\'\'"""""---- şţŞŢيك', strict=True)) | {"…": "..."}
_CEDILLAS = str.maketrans("șțȘȚ", "şţŞŢ")
_FEWEST_LINES = 20


@dataclass(frozen=True)
class Case:
    language: str
    given: bytes
    right: bytes

    def has_as_variant(self, result: bytes) -> bool:
        """Romanian's ș and ț have the bytes in ISO-8859-16 that ş and ţ have in its other encodings."""
        return result.decode(errors="replace").translate(_CEDILLAS) == self.right.decode().translate(_CEDILLAS)


@cache
def codec_of(encoding: str) -> str | None:
    """Python's name, if it has the encoding and that is one that `fix` knows."""
    if encoding in _DOUBLE_BYTE or encoding == UTF_8:
        return _DOUBLE_BYTE.get(encoding, encoding)
    name = _OTHER_NAMES.get(encoding, encoding.replace("windows_", "cp").replace("ibm", "cp"))
    try:
        shown = bytes(range(256)).decode(name, "replace")
        is_plain = len(shown) == 256 and shown[:128].encode(name) == shown[:128].encode() == bytes(range(128))
    except (LookupError, UnicodeError):
        return None
    return name if is_plain else None


@cache
def table(codec: str) -> str:
    """An undefined byte is shown as the Latin-1 character, unless another byte is, which would lose it."""
    shown = [bytes([byte]).decode(codec, "ignore") for byte in range(256)]
    return "".join(own or ("\ufffe" if chr(byte) in shown else chr(byte)) for byte, own in enumerate(shown))


def read_as(data: bytes, codec: str) -> str:
    """Raises UnicodeError if bytes would be lost."""
    if codec in _DOUBLE_BYTE.values():
        return data.decode(codec)
    return codecs.charmap_decode(data, "strict", table(codec))[0]  # type: ignore[arg-type]


@cache
def _spelling(character: str, codec: str) -> str:
    parts = unicodedata.normalize("NFD", character)
    # windows-1258 holds one of a Vietnamese letter's accents apart.
    split = [unicodedata.normalize("NFC", parts.replace(mark, "")) + mark for mark in parts[1:]]
    for spelling in (character, _STAND_INS.get(character, character), *split):
        if spelling.encode(codec, "ignore").decode(codec) == spelling:
            return spelling
    return character


@dataclass(frozen=True)
class Pair:
    written: str
    read: str
    languages: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.written} as {self.read}"

    @property
    def is_common(self) -> bool:
        """Whether each side is a default, or has much of some language's text."""
        main = {name for language in COMMON_LANGUAGES for name, share in language.encodings.items() if share >= 0.1}
        return {self.written, self.read} <= main | {UTF_8, *_DEFAULT_READERS}

    def garble(self, language: str, line: str) -> Case | None:
        """Nothing if the line would stay as it is, or lose characters."""
        written, read = str(codec_of(self.written)), str(codec_of(self.read))
        right = "".join(_spelling(character, written) for character in line)
        try:
            given = read_as(right.encode(written), read)
        except UnicodeError:
            return None
        return None if given == right else Case(language, given.encode(), right.encode())

    def files(self, lines: Lines, size: int) -> list[list[Case]]:
        """About `size` garbled lines, as one file for each of up to four languages."""
        numbers = random.Random(str(self))
        languages = numbers.sample(self.languages, len(self.languages))
        wanted = size // min(len(languages), 4)
        files = []
        for language in languages:
            sample = numbers.sample(lines[language], min(len(lines[language]), 6 * wanted))
            cases = (case for line in sample if (case := self.garble(language, line)))
            file = [case for case, _ in zip(cases, range(wanted), strict=False)]
            if len(file) >= min(_FEWEST_LINES, wanted):
                files.append(file)
            if len(files) == 4:
                break
        return files


def all_pairs(lines: Lines) -> Iterator[Pair]:
    """A language's text was written in UTF-8 or one of its legacy encodings. It is read in another of those or in a
    default, and from UTF-8 or its main legacy encoding also in the main encoding of another region."""
    languages: dict[tuple[str, str], list[str]] = defaultdict(list)
    for language in COMMON_LANGUAGES:
        own = [encoding for encoding in language.encodings if codec_of(encoding)]
        if language.visual or not own or len(lines.get(language.tag, [])) < _FEWEST_LINES:
            continue
        main = max(own, key=language.encodings.__getitem__)
        for written in (UTF_8, *own):
            readers = {*own, *_DEFAULT_READERS, *(_FOREIGN_READERS if written in (UTF_8, main) else ())}
            for read in readers - {written}:
                languages[written, read].append(language.tag)
    return (Pair(written, read, tuple(tags)) for (written, read), tags in sorted(languages.items()))
