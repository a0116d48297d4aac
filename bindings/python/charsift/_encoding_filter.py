"""Which encodings chardet's keywords let the detector answer."""

from __future__ import annotations

import codecs
import functools
from collections.abc import Iterable

from charsift import _native
from charsift._codecs import PREFIX, codec_name
from charsift.enums import EncodingEra, LanguageFilter

# By the starts of the encodings' names.
_LANGUAGES = {
    LanguageFilter.CHINESE_SIMPLIFIED: ("GBK", "gb18030", "HZ-", "ISO-2022-CN"),
    LanguageFilter.CHINESE_TRADITIONAL: ("Big5", "EUC-TW"),
    LanguageFilter.JAPANESE: ("Shift_JIS", "EUC-J", "ISO-2022-JP"),
    LanguageFilter.KOREAN: ("EUC-KR", "Johab", "ISO-2022-KR"),
}
_ERAS = {
    EncodingEra.LEGACY_ISO: ("ISO-8859-", "Johab", "ISO-2022-KR", "HZ-"),
    EncodingEra.LEGACY_MAC: ("macintosh", "x-mac-"),
    EncodingEra.DOS: ("IBM", "MIK"),
    EncodingEra.MODERN_WEB: (
        "windows-",
        "KOI8-R",
        "KOI8-U",
        "TIS-",
        "GBK",
        "gb18030",
        "Big5",
        "Shift_",
        "EUC-",
        "ISO-",
    ),
}
# Each pair shares a decoder or a name in Python.
_SAME = {"gb18030": "GBK", "ISO-8859-8-I": "ISO-8859-8", "UTF-16BE": "UTF-16LE", "UTF-32BE": "UTF-32LE"}
# The detector answers the superset, which browsers read for either label.
_SUPERSETS = {
    "ISO-8859-1": "windows-1252",
    "ISO-8859-9": "windows-1254",
    "ISO-8859-11": "windows-874",
    "TIS-620": "windows-874",
    "Big5-HKSCS": "Big5",
}


def _language(encoding: str) -> LanguageFilter:
    return next((one for one, starts in _LANGUAGES.items() if encoding.startswith(starts)), LanguageFilter.NON_CJK)


@functools.cache
def _era(encoding: str) -> EncodingEra:
    if b"@".decode(codec_name(encoding), "replace") == " ":
        return EncodingEra.MAINFRAME
    return next((era for era, starts in _ERAS.items() if encoding.startswith(starts)), EncodingEra.LEGACY_REGIONAL)


def _own_name(typed: str) -> str:
    name = _native.encoding_name(typed.removeprefix(PREFIX))
    try:
        name = name or _native.encoding_name(codecs.lookup(typed).name.removesuffix("-sig"))
    except LookupError:
        name = None
    if name is None:
        raise ValueError(f"unknown encoding {typed!r}")
    return _SAME.get(name, name)


def _listed(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


class EncodingFilter:
    def __init__(self, languages: int, eras: int, include: Iterable[str] | None, exclude: Iterable[str] | None) -> None:
        self._languages, self._eras = languages, eras
        # The caller's own spelling, by our name.
        named = {_own_name(typed): typed for typed in _listed(include or ())}
        self._included = None if include is None else {_SUPERSETS.get(name, name): named[name] for name in named}
        self._excluded = {_own_name(typed) for typed in _listed(exclude or ())}
        answerable = (name for name in _native.detectable_encodings() if name not in (*_SUPERSETS, "US-ASCII"))
        self.candidates = [encoding for encoding in answerable if self.allows(encoding)]

    def allows(self, encoding: str) -> bool:
        name = _SAME.get(encoding, encoding)
        if name in self._excluded or (self._included is not None and name not in self._included):
            return False
        is_universal = name == "US-ASCII" or name.startswith("UTF-")
        return is_universal or bool(_language(name) & self._languages and _era(name) & self._eras)

    def first_that_reads(self, data: bytes) -> str | None:
        """For ASCII, which all candidates read alike, and for listed encodings that the detector does not know."""
        listed = self._included or {name: name for name in ("UTF-8", *self.candidates) if data.isascii()}
        for name, typed in listed.items():
            try:
                if self.allows(name) and (data.decode(typed) == data.decode("latin-1") or not data.isascii()):
                    return typed.lower()
            except (UnicodeError, LookupError):
                continue
        return None
