"""Detection in the shape that chardet gives it."""

from __future__ import annotations

import codecs
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from charsift import _native
from charsift._encoding_filter import EncodingFilter
from charsift._python_names import python_name
from charsift.enums import EncodingEra, LanguageFilter

if TYPE_CHECKING:
    from typing_extensions import Buffer

_OPTIONS = {"trust": "bytes"}
_LATE_METAS = False  # Seeking them through a whole page takes ten times as long as detection.
_MOST_HELD = 1 << 21
_HEAD_SIZE, _CONTEXT_SIZE = 1 << 16, 1 << 10
_ASCII_SIGNS = (b"\0", b"\x1b", b"~{")  # Of UTF-16, ISO-2022 and HZ.
_FALLBACK_CONFIDENCE = 0.1
_UNFILTERED = (EncodingEra.ALL, LanguageFilter.ALL)

MINIMUM_THRESHOLD = 0.2
DEFAULT_MAX_BYTES = 200_000  # chardet's, for those who pass it on. Ours is the detector's own window.


class Detection(TypedDict):
    """chardet's dictionary."""

    encoding: str | None
    """A name that `bytes.decode` accepts, or None for what is not text."""
    confidence: float
    language: str | None
    """A BCP 47 tag, if the text shows its language."""


class DetectionOptions(TypedDict, total=False):
    """The keywords of chardet 7."""

    prefer_superset: bool
    """Answer windows-1252 for ASCII. Other encodings are read as their supersets anyway."""
    compat_names: bool
    """If False, names are spelled as `codecs.lookup` gives them."""
    include_encodings: Iterable[str] | None
    exclude_encodings: Iterable[str] | None
    no_match_encoding: str | None
    """The answer if no allowed encoding fits; "cp1252" by default."""
    empty_input_encoding: str | None
    """The answer for no bytes; without it they are ASCII."""


def _best(data: Buffer | None, found: _native.Decision) -> Detection:
    encoding, source, confidence, language, ascii, binary, _, _ = found[:8]
    if ascii:
        return {"encoding": "ascii", "confidence": 1.0, "language": language}
    name = None if binary else python_name(data, encoding, source == "bom")
    return {"encoding": name, "confidence": confidence if name else 0.0, "language": language}


def _fallback(name: str | None) -> Detection:
    return {"encoding": name, "confidence": _FALLBACK_CONFIDENCE if name else 0.0, "language": None}


class _Request:
    """What the caller has asked for besides the bytes."""

    def __init__(self, languages: int, eras: int, max_bytes: int | None, options: DetectionOptions) -> None:
        for keyword in options.keys() - DetectionOptions.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {keyword!r}")
        if max_bytes is not None and max_bytes < 1:
            raise ValueError("max_bytes must be a positive integer")
        self.max_bytes = max_bytes
        self._options = options
        include, exclude = options.pop("include_encodings", None), options.pop("exclude_encodings", None)
        self.source: dict[str, object] = dict(_OPTIONS)
        self._filter = None
        if languages != LanguageFilter.ALL or eras != EncodingEra.ALL or include is not None or exclude:
            self._filter = EncodingFilter(languages, eras, include, exclude)
            self.source["candidates"] = self._filter.candidates

    def start_of(self, data: Buffer, used: int = 0) -> Buffer:
        return data if self.max_bytes is None else bytes(memoryview(data).cast("B")[: self.max_bytes - used])

    def answers(self, data: Buffer, found: _native.Decision, is_whole: bool, threshold: float) -> list[Detection]:
        """The best reading, and the others above `threshold`."""
        if "empty_input_encoding" in self._options and not memoryview(data).nbytes:
            return [_fallback(self._options["empty_input_encoding"])]
        if self._filter and not self._allows(found):
            found = _native.sniff(data, {**self.source, "type": "text"}, _LATE_METAS)  # Without its declaration.
            if not self._allows(found):
                readable = self._filter.first_that_reads(bytes(data))
                return [_fallback(readable or self._options.get("no_match_encoding", "cp1252"))]
        known = data if is_whole else None
        answers = [_best(known, found)]
        for encoding, confidence, language in found[7]:
            if confidence > threshold and self._may_be(encoding):
                name = python_name(known, encoding, False)
                answers.append({"encoding": name, "confidence": confidence, "language": language})
        for answer in answers:
            answer["encoding"] = answer["encoding"] and self._renamed(answer["encoding"])
        return answers

    def _may_be(self, encoding: str) -> bool:
        return self._filter is None or self._filter.allows(encoding)

    def _allows(self, found: _native.Decision) -> bool:
        encoding, _, _, _, ascii, binary = found[:6]
        return binary or self._may_be("US-ASCII" if ascii else encoding)

    def _renamed(self, name: str) -> str:
        if name == "ascii" and self._options.get("prefer_superset") and self._may_be("windows-1252"):
            name = "windows-1252"
        return name if self._options.get("compat_names", True) else codecs.lookup(name).name

    def detect(self, data: Buffer, threshold: float) -> list[Detection]:
        data = self.start_of(data)
        return self.answers(data, _native.sniff(data, self.source, _LATE_METAS), True, threshold)


def detect(
    byte_str: Buffer,
    should_rename_legacy: bool = False,
    encoding_era: EncodingEra = EncodingEra.ALL,
    chunk_size: int | None = None,
    max_bytes: int | None = None,
    *,
    lang_filter: LanguageFilter = LanguageFilter.ALL,
    **options: Unpack[DetectionOptions],
) -> Detection:
    """Guesses the encoding. A declaration at the document's start counts, unless the bytes contradict it.

    The name is Python's own where that gives the same text for these bytes as a browser, and else that of one of our
    codecs. So `should_rename_legacy` has no effect. Neither has `chunk_size`, as in chardet.
    """
    if not options and max_bytes is None and (encoding_era, lang_filter) == _UNFILTERED:
        return _best(byte_str, _native.sniff(byte_str, _OPTIONS, _LATE_METAS))
    return _Request(lang_filter, encoding_era, max_bytes, options).detect(byte_str, 1)[0]


def detect_all(
    byte_str: Buffer,
    ignore_threshold: bool = False,
    should_rename_legacy: bool = False,
    encoding_era: EncodingEra = EncodingEra.ALL,
    chunk_size: int | None = None,
    max_bytes: int | None = None,
    *,
    lang_filter: LanguageFilter = LanguageFilter.ALL,
    **options: Unpack[DetectionOptions],
) -> list[Detection]:
    """What `detect` gives, then the other readings: those with a confidence above 0.2, unless `ignore_threshold`."""
    request = _Request(lang_filter, encoding_era, max_bytes, options)
    return request.detect(byte_str, -1 if ignore_threshold else MINIMUM_THRESHOLD)


class UniversalDetector:
    """`detect` for a stream, in bounded memory: `feed` it until it is `done` or the stream ends, then `close` it.

    If it is done before the end, the name of a legacy encoding is that of our codec, which is right whatever follows.
    It can be pickled and copied at any point.
    """

    done: bool
    result: Detection

    MINIMUM_THRESHOLD = MINIMUM_THRESHOLD

    def __init__(
        self,
        lang_filter: LanguageFilter = LanguageFilter.ALL,
        should_rename_legacy: bool = False,
        encoding_era: EncodingEra = EncodingEra.ALL,
        max_bytes: int | None = None,
        **options: Unpack[DetectionOptions],
    ) -> None:
        self._request = _Request(lang_filter, encoding_era, max_bytes, options)
        self.reset()

    def reset(self) -> None:
        """Makes it ready for another stream."""
        self.done = False
        self.result = _fallback(None)
        self._sniffer = _native.Sniffer(self._request.source, _LATE_METAS)
        self._size = 0
        # The stream, less a stretch of plain ASCII between its head and the first byte that tells something.
        self._held = bytearray()
        self._skipped = b""  # The end of that stretch.
        self._is_plain = True

    def feed(self, byte_str: Buffer) -> None:
        """Takes the next bytes. They are ignored once it is done."""
        if self.done:
            return
        chunk = bytes(memoryview(self._request.start_of(byte_str, self._size)))
        self._size += len(chunk)
        self._hold(chunk)
        self._take(chunk, self._size == self._request.max_bytes)

    def close(self) -> Detection:
        """Ends the stream, and returns `result`."""
        if not self.done:
            self._take(b"", True)
        return self.result

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_sniffer": None, "_held": self._held.copy()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _sniffer=_native.Sniffer(state["_request"].source, _LATE_METAS))
        if not self.done:
            self._take(self._held + self._skipped, False)

    def _hold(self, chunk: bytes) -> None:
        self._is_plain = self._is_plain and chunk.isascii() and not any(sign in chunk for sign in _ASCII_SIGNS)
        if self._is_plain and len(self._held) >= _HEAD_SIZE:
            self._skipped = (self._skipped + chunk[-_CONTEXT_SIZE:])[-_CONTEXT_SIZE:]
        elif self._is_plain:
            self._held += chunk[:_HEAD_SIZE]
            self._skipped = chunk[_HEAD_SIZE:][-_CONTEXT_SIZE:]
        elif len(self._held) <= _MOST_HELD:
            self._held += self._skipped + chunk
            self._skipped = b""

    def _take(self, chunk: Buffer, last: bool) -> None:
        if found := self._sniffer.feed(chunk, last):
            self.done = True
            self.result = self._request.answers(self._held, found, last and len(self._held) <= _MOST_HELD, 1)[0]
            self._held = bytearray()
