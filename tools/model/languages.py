"""The languages, the legacy encodings that each is found in, and how likely each pair is before any byte is read."""

import math
from dataclasses import dataclass

# The candidates: our name for each, and Python's or glibc's. UTF-8 comes last because it is not screened.
WEB_CODECS = {
    "windows_1252": "cp1252", "iso_8859_15": "iso8859_15", "macintosh": "mac_roman", "windows_1250": "cp1250",
    "iso_8859_2": "iso8859_2", "iso_8859_16": "iso8859_16", "windows_1254": "cp1254", "iso_8859_3": "iso8859_3",
    "windows_1257": "cp1257", "iso_8859_13": "iso8859_13", "iso_8859_4": "iso8859_4", "iso_8859_10": "iso8859_10",
    "iso_8859_14": "iso8859_14", "windows_1258": "cp1258", "windows_1251": "cp1251", "koi8_r": "koi8_r",
    "koi8_u": "koi8_u", "ibm866": "cp866", "iso_8859_5": "iso8859_5", "x_mac_cyrillic": "mac_cyrillic",
    "windows_1253": "cp1253", "iso_8859_7": "iso8859_7", "windows_1255": "cp1255", "iso_8859_8": "iso8859_8",
    "windows_1256": "cp1256", "iso_8859_6": "iso8859_6", "windows_874": "cp874", "gbk": "gb18030", "big5": "cp950",
    "shift_jis": "cp932", "euc_jp": "euc_jp", "euc_kr": "cp949",
}  # fmt: skip
_DOS_PAGES = (437, 720, 737, 775, 850, 852, 855, 857, 858, 860, 861, 862, 863, 864, 865, 869, 1125)
CODECS = WEB_CODECS | {f"ibm{number}": f"cp{number}" for number in _DOS_PAGES} | {
    "mac_central_europe": "mac_latin2", "mac_greek": "mac_greek", "mac_turkish": "mac_turkish",
    "mac_arabic": "mac_arabic", "viscii": "VISCII", "tcvn": "TCVN5712-1", "koi8_t": "koi8_t", "kz_1048": "kz1048",
    "ptcp154": "ptcp154", "armscii_8": "ARMSCII-8", "georgian_ps": "GEORGIAN-PS",
    "georgian_academy": "GEORGIAN-ACADEMY", "euc_tw": "EUC-TW", "johab": "johab", "utf_8": "utf_8",
}  # fmt: skip

# Rough shares of a language's legacy text. Those of encodings that are not in `CODECS` serve only repair.
WESTERN = {"windows_1252": 0.95, "iso_8859_15": 0.035, "macintosh": 0.015, "ibm850": 0.004, "ibm437": 0.002,
           "ibm858": 0.0003, "ibm037": 0.0002, "ibm500": 0.0001, "hp_roman8": 0.0001}  # fmt: skip
NORDIC = WESTERN | {"iso_8859_10": 0.001, "iso_8859_4": 0.0005}
CELTIC = WESTERN | {"iso_8859_14": 0.05}
CENTRAL = {"windows_1250": 0.55, "iso_8859_2": 0.45, "iso_8859_16": 0.002, "ibm852": 0.005, "mac_central_europe": 0.002}
BALTIC = {"windows_1257": 0.8, "iso_8859_13": 0.1, "iso_8859_4": 0.08, "iso_8859_10": 0.005, "ibm775": 0.005,
          "mac_central_europe": 0.001}  # fmt: skip
CYRILLIC = {"windows_1251": 0.92, "iso_8859_5": 0.03, "x_mac_cyrillic": 0.015, "ibm855": 0.001}
ARABIC = {"windows_1256": 0.95, "iso_8859_6": 0.05, "ibm720": 0.003, "ibm864": 0.001, "mac_arabic": 0.001}
GREEK = {"windows_1253": 0.5, "iso_8859_7": 0.5, "ibm737": 0.005, "ibm869": 0.001, "mac_greek": 0.002}
HEBREW = {"windows_1255": 0.9, "iso_8859_8": 0.1, "ibm862": 0.003}
# What single languages have beyond their group.
_OWN_ENCODINGS = {
    "en": {"ibm437": 0.005}, "pt": {"ibm860": 0.001}, "fr": {"ibm863": 0.0002}, "da": {"ibm865": 0.002},
    "no": {"ibm865": 0.002}, "is": {"ibm861": 0.003, "mac_icelandic": 0.005}, "fo": {"mac_icelandic": 0.005},
    "hr": {"mac_croatian": 0.001}, "ro": {"mac_romanian": 0.001}, "uk": {"ibm1125": 0.001}, "bg": {"mik": 0.005},
    "fa": {"mac_farsi": 0.001, "mac_arabic": 0.001}, "et": {"mac_central_europe": 0.001},
}  # fmt: skip


@dataclass(frozen=True)
class Language:
    tag: str
    script: str
    weight: float  # Its rough share of the text that is not in UTF-8, flattened so that small languages can win.
    encodings: dict[str, float]
    visual: bool = False  # Stored from left to right, as it is shown.
    common: bool = True  # Whether the detector scores it.


def _group(script: str, encodings: dict[str, float], **weights: float) -> list[Language]:
    return [
        Language(tag.replace("_", "-"), script, weight, encodings | _OWN_ENCODINGS.get(tag, {}))
        for tag, weight in weights.items()
    ]


# Lists of names mix languages, and hold words from many that the corpus lacks.
NAMES = Language("", "LATIN", 3, WESTERN)

# The detector relies on the order: English first, then the other languages in Latin letters.
COMMON_LANGUAGES = [
    *_group("LATIN", WESTERN, en=20),
    NAMES,
    *_group("LATIN", WESTERN, de=8, fr=7, es=7, pt=5, it=3, nl=2, ca=0.6, gl=0.15, eu=0.1, af=0.1, sq=0.15),
    *_group("LATIN", WESTERN, id=0.1, oc=0.02, lb=0.02),
    *_group("LATIN", NORDIC, sv=1.5, da=1, no=1, fi=1, fo=0.05, **{"is": 0.3}),
    *_group("LATIN", CELTIC, ga=0.1, cy=0.1, gd=0.02),
    *_group("LATIN", CENTRAL | {"iso_8859_13": 0.001}, pl=3),
    *_group("LATIN", CENTRAL, cs=2.5, hu=1.5, sk=0.8, hr=0.6, sl=0.5, bs=0.2),
    *_group("LATIN", CENTRAL | {"iso_8859_16": 0.08}, ro=0.8),
    *_group("LATIN", BALTIC, lt=0.5, lv=0.4),
    *_group("LATIN", {"windows_1257": 0.4, "windows_1252": 0.35, "iso_8859_15": 0.15, "iso_8859_13": 0.05,
                      "iso_8859_4": 0.05, "ibm775": 0.005}, et=0.4),
    *_group("LATIN", {"windows_1254": 0.98, "iso_8859_3": 0.02, "ibm857": 0.005, "mac_turkish": 0.002}, tr=2),
    *_group("LATIN", {"windows_1254": 1}, ku=0.01),
    *_group("LATIN", {"iso_8859_3": 1}, eo=0.05, mt=0.05),
    *_group("LATIN", {"windows_1258": 1, "tcvn": 0.02, "viscii": 0.005}, vi=0.2),
    *_group("CYRILLIC", CYRILLIC | {"koi8_r": 0.12, "ibm866": 0.04, "koi8_u": 0.003}, ru=10),
    *_group("CYRILLIC", CYRILLIC | {"koi8_u": 0.12, "ibm866": 0.005}, uk=1.2),
    *_group("CYRILLIC", CYRILLIC | {"koi8_r": 0.01, "ibm866": 0.01}, bg=1),
    *_group("CYRILLIC", CYRILLIC | {"ibm866": 0.005, "koi8_u": 0.005}, be=0.2),
    *_group("CYRILLIC", CYRILLIC, sr=0.3, mk=0.2),
    *_group("CYRILLIC", {"kz_1048": 0.7, "ptcp154": 0.3}, kk=0.02),
    *_group("CYRILLIC", {"koi8_t": 0.8, "ptcp154": 0.2}, tg=0.005),
    *_group("CYRILLIC", {"windows_1251": 1}, mn=0.02),
    *_group("ARMENIAN", {"armscii_8": 1}, hy=0.01),
    *_group("GEORGIAN", {"georgian_ps": 0.6, "georgian_academy": 0.4}, ka=0.01),
    *_group("GREEK", GREEK, el=1),
    *_group("HEBREW", HEBREW, he=0.8),
    Language("he", "HEBREW", 0.1, {"iso_8859_8": 0.8, "windows_1255": 0.2, "ibm862": 0.02}, visual=True),
    *_group("HEBREW", {"windows_1255": 1}, yi=0.005),
    *_group("ARABIC", ARABIC, ar=1.5),
    *_group("ARABIC", {"windows_1256": 1}, fa=0.3, ur=0.05),
    *_group("THAI", {"windows_874": 1}, th=1),
    *_group("CJK", {"gbk": 1}, zh_Hans=8),
    *_group("CJK", {"big5": 0.95, "gbk": 0.05, "euc_tw": 0.002}, zh_Hant=2.5),
    *_group("CJK", {"shift_jis": 0.7, "euc_jp": 0.3}, ja=6),
    *_group("CJK", {"euc_kr": 1, "johab": 0.002}, ko=3),
]  # fmt: skip

FURTHER_WEIGHT = 0.01
# The encodings of the further languages. One that is not listed gets its script's, if that holds its letters.
FURTHER_ENCODINGS = {
    "az": {"windows_1254": 1.0}, "crh-Latn": {"windows_1254": 1.0}, "tk": {"windows_1250": 1.0}, "szl": CENTRAL,
    "ltg": BALTIC, "yue": {"big5": 0.9, "gbk": 0.1}, "fa-AF": {"windows_1256": 1.0},
}  # fmt: skip
SCRIPT_ENCODINGS = {"LATIN": WESTERN, "CYRILLIC": CYRILLIC, "ARABIC": ARABIC}

_TOTAL = sum(language.weight for language in COMMON_LANGUAGES)
_ENGLISH_SHARE = 0.03  # Of the documents in any encoding.
_STRAY_SHARE = 0.0003  # The same for each language that the encoding is not meant for.


def language_cost(language: Language) -> float:
    return -math.log(language.weight / _TOTAL)


def prior_costs(encoding: str) -> list[float]:
    """For each common language, minus the logarithm of the chance that a document has it and `encoding`."""
    if encoding == "utf_8":
        return [language_cost(language) for language in COMMON_LANGUAGES]
    shares = [language.weight * language.encodings.get(encoding, 0) / _TOTAL for language in COMMON_LANGUAGES]
    total = sum(shares)
    shares[0] = shares[0] or total * _ENGLISH_SHARE
    return [-math.log(share or total * _STRAY_SHARE) for share in shares]
