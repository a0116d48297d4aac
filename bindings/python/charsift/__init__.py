"""Turns any web bytes into the right Unicode.

>>> import charsift
>>> charsift.decode(b"<meta charset=koi8-r>\\xed\\xc9\\xd2").text
'<meta charset=koi8-r>Мир'

Importing the package also registers the codecs named ``charsift-ENCODING``.
"""

import codecs

from charsift import _native

TYPE_CHECKING = False  # Importing `typing` takes longer than all of this.
if TYPE_CHECKING:
    from charsift import detector as detector
    from charsift import universaldetector as universaldetector
    from charsift._arrow import decode_arrow
    from charsift._chardet import (
        DEFAULT_MAX_BYTES,
        MINIMUM_THRESHOLD,
        Detection,
        DetectionOptions,
        UniversalDetector,
        detect,
        detect_all,
    )
    from charsift._check import Finding, check
    from charsift._columns import fix_column
    from charsift._convert import convert
    from charsift._documents import Decision, Document, SourceOptions, decode, decode_response, sniff
    from charsift._explain import Change, Explanation, Suspicion, explain
    from charsift._files import open as open  # Not in __all__, so that `import *` leaves the built-in one.
    from charsift._libraries import replace_chardet
    from charsift._text import encode, escape, fix, normalize, percent_decode, percent_encode, unescape
    from charsift._warc import WarcReader, read_warc
    from charsift.enums import EncodingEra, LanguageFilter

__all__ = [
    "DEFAULT_MAX_BYTES",
    "MINIMUM_THRESHOLD",
    "Change",
    "Decision",
    "Detection",
    "DetectionOptions",
    "Document",
    "EncodingEra",
    "Explanation",
    "Finding",
    "LanguageFilter",
    "SourceOptions",
    "Suspicion",
    "UniversalDetector",
    "WarcReader",
    "check",
    "convert",
    "decode",
    "decode_arrow",
    "decode_response",
    "detect",
    "detect_all",
    "encode",
    "escape",
    "explain",
    "fix",
    "fix_column",
    "normalize",
    "percent_decode",
    "percent_encode",
    "read_warc",
    "replace_chardet",
    "sniff",
    "unescape",
]
__version__: str = _native.version

# The module of each name. It is imported when the name is first used.
_HOMES = {
    name: module
    for module, names in {
        "_arrow": "decode_arrow",
        "_chardet": "DEFAULT_MAX_BYTES MINIMUM_THRESHOLD Detection DetectionOptions UniversalDetector "
        "detect detect_all",
        "_check": "Finding check",
        "_columns": "fix_column",
        "_convert": "convert",
        "_documents": "Decision Document SourceOptions decode decode_response sniff",
        "_explain": "Change Explanation Suspicion explain",
        "_files": "open",
        "_libraries": "replace_chardet",
        "_text": "encode escape fix normalize percent_decode percent_encode unescape",
        "_warc": "WarcReader read_warc",
        "detector": "detector",
        "enums": "enums EncodingEra LanguageFilter",
        "universaldetector": "universaldetector",
    }.items()
    for name in names.split()
}


def _load(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = __import__(f"{__name__}.{_HOMES[name]}", fromlist=[name])
    member = globals()[name] = module if name == _HOMES[name] else getattr(module, name)
    return member


if not TYPE_CHECKING:  # A type checker would let any name pass.
    __getattr__ = _load


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})


def _find_codec(name: str) -> codecs.CodecInfo | None:
    if not name.startswith("charsift"):
        return None
    from charsift._codecs import find_codec

    return find_codec(name)


codecs.register(_find_codec)
