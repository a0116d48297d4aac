"""Python codecs with the web's mappings, named ``charsift-ENCODING``."""

from __future__ import annotations

import codecs
import contextlib
import functools
import io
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


# The states of a codec whose name asks for a byte order mark, as in Python's own.
_OWN_ORDER, _OTHER_ORDER, _BEFORE_MARK = range(3)
_OTHER_ORDERS = {"UTF-16LE": "UTF-16BE", "UTF-32LE": "UTF-32BE", "UTF-16BE": "UTF-16LE", "UTF-32BE": "UTF-32LE"}


@functools.cache
def _mark(encoding: str) -> bytes:
    return _native.encode("\ufeff", encoding, "strict")


class _IncrementalDecoder(codecs.IncrementalDecoder):
    encoding: ClassVar[str]
    marked: ClassVar[bool]
    buffer: bytes
    _state: int

    def __init__(self, errors: str | None = "strict") -> None:
        super().__init__(errors or "strict")
        self.reset()

    def decode(self, input: Buffer, final: bool = False) -> str:
        data = self.buffer + bytes(memoryview(input))
        encoding, state = self.encoding, self._state
        if self.marked:
            data, state = self._take_mark(data, final) if state == _BEFORE_MARK else (data, state)
            encoding = _OTHER_ORDERS[encoding] if state == _OTHER_ORDER else encoding
        ready = b"" if self.marked and state == _BEFORE_MARK else self._ready(data, final)
        primer = _PRIMERS[state] if encoding == "ISO-2022-JP" else b""
        ends = final or encoding in _READ_BY_LINES
        text, size = _native.decode_part(ready, encoding, self.errors or "strict", ends, primer)
        self.setstate((data[size:], _state_after(data[:size], state) if encoding == "ISO-2022-JP" else state))
        return text

    def _take_mark(self, data: bytes, final: bool) -> tuple[bytes, int]:
        marks = [_mark(self.encoding), _mark(_OTHER_ORDERS.get(self.encoding, self.encoding))]
        for state, mark in enumerate(marks):
            if data.startswith(mark):
                return data[len(mark) :], state
        return data, _BEFORE_MARK if not final and any(mark.startswith(data) for mark in marks) else _OWN_ORDER

    def _ready(self, data: bytes, final: bool) -> bytes:
        """The start of `data` that can be decoded before more has come."""
        if final:
            return data
        if self.encoding in _READ_BY_LINES:
            return data[: max(data.rfind(b"\n"), data.rfind(b"\r", 0, -1)) + 1]
        # The handler needs all three bytes of a surrogate, which is an error from the second on.
        if self.errors == "surrogatepass" and self.encoding == "UTF-8" and data[-2:-1] == b"\xed":
            return data[:-2] if data[-1] in range(0xA0, 0xC0) else data
        return data

    def reset(self) -> None:
        self.setstate((b"", _BEFORE_MARK if self.marked else 0))

    def getstate(self) -> tuple[bytes, int]:
        return self.buffer, self._state

    def setstate(self, state: tuple[bytes, int]) -> None:
        self.buffer, self._state = state


class _IncrementalEncoder(codecs.IncrementalEncoder):
    """The state is 0 behind unknown text, which is what a file sets for appending; 1 at the start; and else tells
    ISO-2022-JP's mode."""

    encoding: ClassVar[str]
    marked: ClassVar[bool]
    _state: int
    # For each state from 2 on, its escape sequence and a character that brings a fresh encoder to it.
    _MODES = ((b"\x1b(B", "a"), (b"\x1b(J", "\xa5"), (b"\x1b$B", "\u4e9c"))

    def __init__(self, errors: str | None = "strict") -> None:
        super().__init__(errors or "strict")
        self.reset()

    def encode(self, input: str, final: bool = False) -> bytes:
        # A file never tells its encoder of the end, so nothing may be held back. Only ISO-2022-JP has to keep its mode:
        # two escape sequences in a row are an error there.
        keeps_mode = self.encoding == "ISO-2022-JP"
        data = self._writer.write(input, self.errors or "strict", final or not keeps_mode)
        if not keeps_mode:
            data, self._state = (_mark(self.encoding) if self.marked and self._state == 1 else b"") + data, 0
        elif data:
            if self._state == 0 and not data.startswith(b"\x1b"):
                data = b"\x1b(B" + data
            position, mode = max((data.rfind(escape), mode) for mode, (escape, _) in enumerate(self._MODES))
            self._state = 2 + mode if position >= 0 else max(self._state, 2)
        return data

    def reset(self) -> None:
        self.setstate(1)

    def getstate(self) -> int:
        return self._state

    def setstate(self, state: int | str) -> None:
        self._state, self._writer = int(state), _native.Writer(self.encoding, False)
        if self._state >= 2:
            self._writer.write(self._MODES[self._state - 2][1], "strict", False)


class _StreamReader(codecs.StreamReader):
    decoder: ClassVar[type[_IncrementalDecoder]]
    bytebuffer: bytes
    _state: int | None = None

    def decode(self, input: Buffer, errors: str | None = "strict") -> tuple[str, int]:
        data, decoder = bytes(input), self.decoder(errors)
        if self._state is not None:
            decoder.setstate((b"", self._state))
        # `read` passes what was left over again, with nothing added, when the stream has nothing more. Only of a real
        # file does that mean the end; a queue may get more later.
        text = decoder.decode(data, len(data) == len(self.bytebuffer) and isinstance(self.stream, io.IOBase))
        unfinished, self._state = decoder.getstate()
        return text, len(data) - len(unfinished)

    def read(self, size: int | None = -1, chars: int = -1, firstline: bool = False) -> str:
        return super().read(-1 if size is None else size, chars, firstline)

    def reset(self) -> None:
        super().reset()
        self._state = None


class _StreamWriter(codecs.StreamWriter):
    encoder: ClassVar[type[_IncrementalEncoder]]

    @functools.cached_property
    def _encoder(self) -> _IncrementalEncoder:
        encoder = self.encoder()
        with contextlib.suppress(AttributeError, OSError):
            if self.stream.tell() > 0:  # type: ignore[attr-defined]
                encoder.setstate(0)
        return encoder

    def encode(self, input: str, errors: str | None = "strict") -> tuple[bytes, int]:
        self._encoder.errors = errors or "strict"
        return self._encoder.encode(input), len(input)

    def reset(self) -> None:
        if "_encoder" in vars(self):
            self.stream.write(vars(self).pop("_encoder").encode("", True))


def codec_name(encoding: str) -> str:
    """Of our codec for an encoding's own name."""
    return PREFIX + encoding.lower()


def reads_streams(encoding: str) -> bool:
    """Whether that codec has an incremental decoder."""
    return encoding not in _READ_AT_ONCE


def find_codec(name: str) -> codecs.CodecInfo | None:
    # Python has put the name in lower case. Before 3.15 it has also turned hyphens into underscores.
    name, prefix = name.replace("-", "_"), PREFIX.replace("-", "_")
    encoding = _native.encoding_name(name.removeprefix(prefix)) if name.startswith(prefix) else None
    if encoding is None:
        return None

    marked = _native.implies_bom(name.removeprefix(prefix))

    def specialized(base: type, **members: object) -> Any:
        return type(base.__name__.lstrip("_"), (base,), {"encoding": encoding, "marked": marked, **members})

    decoder, encoder = specialized(_IncrementalDecoder), specialized(_IncrementalEncoder)

    def encode(input: str, errors: str | None = "strict") -> tuple[bytes, int]:
        data = _native.Writer(encoding, False).write(input, errors or "strict", True)
        return _mark(encoding) + data if marked else data, len(input)

    def decode(input: Buffer, errors: str | None = "strict") -> tuple[str, int]:
        if marked:
            return decoder(errors).decode(input, True), memoryview(input).nbytes
        return _native.decode_part(input, encoding, errors or "strict", True, b"")

    streams = reads_streams(encoding)
    return codecs.CodecInfo(
        encode,
        decode,
        name=name.replace("_", "-") if marked else codec_name(encoding),
        incrementaldecoder=decoder if streams else None,
        incrementalencoder=encoder,
        streamreader=specialized(_StreamReader, decoder=decoder) if streams else None,
        streamwriter=specialized(_StreamWriter, encoder=encoder),
    )
