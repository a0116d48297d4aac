"""Python codecs with the web's mappings, named ``charsift-ENCODING``."""

from __future__ import annotations

import codecs
import functools
from typing import TYPE_CHECKING, Any, ClassVar

from charsift import _native

if TYPE_CHECKING:
    from typing_extensions import Buffer

PREFIX = "charsift-"

# A stream's decoder must give its state as a small number, and these encodings' states are hidden or too large. In the
# first group a line end resets it, so they are read by whole lines. The others are read only all at once.
_READ_BY_LINES = {"UTF-7", "UTF-7-IMAP", "BOCU-1", "HZ-GB-2312", "ISO-2022-KR", "TSCII"}
_READ_AT_ONCE = {"replacement", "SCSU", "ISO-2022-CN", "ISO-2022-CN-EXT"} | {
    f"ISO-2022-JP-{variant}" for variant in ("1", "2", "3", "2004", "EXT")
}

# ISO-2022-JP's state is an index here: bytes that bring a fresh decoder to it. They are the latest escape sequence,
# then perhaps text, for two escape sequences in a row are an error.
_ESCAPES = (b"\x1b(B", b"\x1b(J", b"\x1b(I", b"\x1b$@", b"\x1b$B")
_PRIMERS = (b"", *_ESCAPES, *(escape + b"!!" for escape in _ESCAPES))


def _state_after(read: bytes, state: int) -> int:
    read = _PRIMERS[state] + read
    position, escape = max((read.rfind(escape), escape) for escape in _ESCAPES)
    if position < 0:
        return 0
    return _PRIMERS.index(escape if position + len(escape) == len(read) else escape + b"!!")


class _IncrementalDecoder(codecs.IncrementalDecoder):
    encoding: ClassVar[str]
    _unfinished: bytes
    _state: int

    def __init__(self, errors: str = "strict") -> None:
        super().__init__(errors)
        self.reset()

    def decode(self, input: Buffer, final: bool = False) -> str:
        data = self._unfinished + bytes(input)
        text, size = _native.decode_part(data, self.encoding, self.errors, final, _PRIMERS[self._state])
        if self.encoding == "ISO-2022-JP":
            self._state = _state_after(data[:size], self._state)
        self._unfinished = data[size:]
        return text

    def reset(self) -> None:
        self.setstate((b"", 0))

    def getstate(self) -> tuple[bytes, int]:
        return self._unfinished, self._state

    def setstate(self, state: tuple[bytes, int]) -> None:
        self._unfinished, self._state = state


class _LineDecoder(codecs.BufferedIncrementalDecoder):
    encoding: ClassVar[str]

    def _buffer_decode(self, input: Buffer, errors: str, final: bool) -> tuple[str, int]:
        data = bytes(input)
        whole_lines = data if final else data[: max(data.rfind(b"\n"), data.rfind(b"\r", 0, -1)) + 1]
        return _native.decode_part(whole_lines, self.encoding, errors, True, b"")


def _ends_each_write(encoding: str) -> bool:
    """A file never tells its encoder of the end, so nothing may be held back. Only ISO-2022-JP has to keep its mode:
    two escape sequences in a row are an error there."""
    return encoding != "ISO-2022-JP"


class _IncrementalEncoder(codecs.IncrementalEncoder):
    encoding: ClassVar[str]

    def __init__(self, errors: str = "strict") -> None:
        super().__init__(errors)
        self.reset()

    def encode(self, input: str, final: bool = False) -> bytes:
        return self._writer.write(input, self.errors, final or _ends_each_write(self.encoding))

    def reset(self) -> None:
        self._writer = _native.Writer(self.encoding, False)


class _StreamReader(codecs.StreamReader):
    encoding: ClassVar[str]
    _state = 0

    def decode(self, input: Buffer, errors: str = "strict") -> tuple[str, int]:
        text, size = _native.decode_part(input, self.encoding, errors, False, _PRIMERS[self._state])
        if self.encoding == "ISO-2022-JP":
            self._state = _state_after(bytes(input)[:size], self._state)
        return text, size

    def reset(self) -> None:
        super().reset()
        self._state = 0


class _StreamWriter(codecs.StreamWriter):
    encoding: ClassVar[str]

    @functools.cached_property
    def _writer(self) -> _native.Writer:
        return _native.Writer(self.encoding, False)

    def encode(self, input: str, errors: str = "strict") -> tuple[bytes, int]:
        return self._writer.write(input, errors, _ends_each_write(self.encoding)), len(input)

    def reset(self) -> None:
        self.stream.write(self._writer.write("", self.errors, True))


def codec_name(encoding: str) -> str:
    """Of our codec for an encoding's own name."""
    return PREFIX + encoding.lower()


def reads_streams(encoding: str) -> bool:
    """Whether that codec has an incremental decoder."""
    return encoding not in _READ_AT_ONCE


def _find(name: str) -> codecs.CodecInfo | None:
    prefix = PREFIX.replace("-", "_")  # Python has put the name in lower case, with underscores.
    encoding = _native.encoding_name(name.removeprefix(prefix)) if name.startswith(prefix) else None
    if encoding is None:
        return None

    def encode(input: str, errors: str = "strict") -> tuple[bytes, int]:
        return _native.Writer(encoding, False).write(input, errors, True), len(input)

    def decode(input: Buffer, errors: str = "strict") -> tuple[str, int]:
        return _native.decode_part(input, encoding, errors, True, b"")

    def specialized(base: type) -> Any:
        return type(base.__name__.lstrip("_"), (base,), {"encoding": encoding})

    streams, by_lines = reads_streams(encoding), encoding in _READ_BY_LINES
    return codecs.CodecInfo(
        encode,
        decode,
        name=codec_name(encoding),
        incrementaldecoder=specialized(_LineDecoder if by_lines else _IncrementalDecoder) if streams else None,
        incrementalencoder=specialized(_IncrementalEncoder),
        streamreader=specialized(_StreamReader) if streams and not by_lines else None,
        streamwriter=specialized(_StreamWriter),
    )


def register() -> None:
    codecs.register(_find)
