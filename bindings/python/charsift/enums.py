"""The flags that chardet's module of this name has, with the same values."""

import enum


class LanguageFilter(enum.IntFlag):
    """The languages whose legacy encodings may be answered."""

    CHINESE_SIMPLIFIED = 1
    CHINESE_TRADITIONAL = 2
    JAPANESE = 4
    KOREAN = 8
    NON_CJK = 16
    CHINESE = 3
    CJK = 15
    ALL = 31


class EncodingEra(enum.IntFlag):
    """The families of legacy encodings that may be answered."""

    MODERN_WEB = 1
    LEGACY_ISO = 2
    LEGACY_MAC = 4
    LEGACY_REGIONAL = 8
    DOS = 16
    MAINFRAME = 32
    ALL = 63
