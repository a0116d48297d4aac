"""Detection in the shape that chardet gives it."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

from charsift import _native
from charsift._python_names import python_name

if TYPE_CHECKING:
    from typing_extensions import Buffer

_OPTIONS = {"trust": "bytes"}
_LATE_METAS = False  # Seeking them through a whole page takes ten times as long as detection.
_THRESHOLD = 0.2
_MOST_HELD = 1 << 21


class Detection(TypedDict):
    """chardet's dictionary."""

    encoding: str | None
    """A name that `bytes.decode` accepts, or None for what is not text."""
    confidence: float
    language: str | None
    """A BCP 47 tag, if the text shows its language."""


def _best(data: Buffer | None, found: _native.Decision) -> Detection:
    encoding, source, confidence, language, ascii, binary, _, _ = found[:8]
    if ascii:
        return {"encoding": "ascii", "confidence": 1.0, "language": language}
    name = None if binary else python_name(data, encoding, source == "bom")
    return {"encoding": name, "confidence": confidence if name else 0.0, "language": language}


def detect(byte_str: Buffer, should_rename_legacy: bool = False) -> Detection:
    """Guesses the encoding. A declaration at the document's start counts, unless the bytes contradict it.

    The name is Python's own where that gives the same text for these bytes as a browser, and else that of one of our
    codecs. So `should_rename_legacy` has no effect.
    """
    return _best(byte_str, _native.sniff(byte_str, _OPTIONS, _LATE_METAS))


def detect_all(byte_str: Buffer, ignore_threshold: bool = False, should_rename_legacy: bool = False) -> list[Detection]:
    """What `detect` gives, then the other readings: those with a confidence above 0.2, unless `ignore_threshold`."""
    found = _native.sniff(byte_str, _OPTIONS, _LATE_METAS)
    others: list[Detection] = [
        {"encoding": python_name(byte_str, encoding, False), "confidence": confidence, "language": language}
        for encoding, confidence, language in found[7]
        if ignore_threshold or confidence > _THRESHOLD
    ]
    return [_best(byte_str, found), *others]


class UniversalDetector:
    """`detect` for a stream, in bounded memory: `feed` it until it is `done` or the stream ends, then `close` it.

    If it is done before the end, the name of a legacy encoding is that of our codec, which is right whatever follows.
    """

    done: bool
    result: Detection

    def __init__(self, *, should_rename_legacy: bool = False) -> None:
        self.reset()

    def reset(self) -> None:
        """Makes it ready for another stream."""
        self.done = False
        self.result = {"encoding": None, "confidence": 0.0, "language": None}
        self._sniffer = _native.Sniffer(_OPTIONS, _LATE_METAS)
        self._telling = bytearray()  # From the first chunk that can affect the choice of a name.

    def feed(self, byte_str: Buffer) -> None:
        """Takes the next bytes. They are ignored once it is done."""
        if self.done:
            return
        if found := self._sniffer.feed(byte_str, False):
            self._finish(None, found)
        elif len(self._telling) <= _MOST_HELD:
            chunk = bytes(byte_str)
            if self._telling or not chunk.isascii() or b"\x1b" in chunk:
                self._telling += chunk

    def close(self) -> Detection:
        """Ends the stream, and returns `result`."""
        if not self.done and (found := self._sniffer.feed(b"", True)):
            self._finish(self._telling if len(self._telling) <= _MOST_HELD else None, found)
        return self.result

    def _finish(self, data: Buffer | None, found: _native.Decision) -> None:
        self.done = True
        self.result = _best(data, found)
        self._telling = bytearray()
