"""Turns any web bytes into the right Unicode.

>>> import charsift
>>> charsift.decode(b"<meta charset=koi8-r>\\xed\\xc9\\xd2").text
'<meta charset=koi8-r>Мир'

Importing the package also registers the codecs named ``charsift-ENCODING``.
"""

from charsift import _codecs, _native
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

_codecs.register()
