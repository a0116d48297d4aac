"""Python codecs with the web's mappings, named ``charsift-ENCODING``."""

from __future__ import annotations

import codecs
import functools
from typing import TYPE_CHECKING, Any, ClassVar

from charsift import _native

if TYPE_CHECKING:
    from typing_extensions import Buffer

PREFIX = "charsift-"

# A codec must give its state as a small number, and these encodings' states are hidden or too large.
_WITHOUT_CODEC = {
    "replacement",
    "UTF-7",
    "SCSU",
    "BOCU-1",
    "HZ-GB-2312",
    "ISO-2022-KR",
    "ISO-2022-CN",
    "ISO-2022-CN-EXT",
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


class _IncrementalEncoder(codecs.IncrementalEncoder):
    encoding: ClassVar[str]

    def __init__(self, errors: str = "strict") -> None:
        super().__init__(errors)
        self.reset()

    def encode(self, input: str, final: bool = False) -> bytes:
        return self._writer.write(input, self.errors, final)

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
        return self._writer.write(input, errors, False), len(input)

    def reset(self) -> None:
        self.stream.write(self._writer.write("", self.errors, True))


def codec_name(encoding: str) -> str | None:
    """Of our codec for an encoding's name on the web, if there is one."""
    return None if encoding in _WITHOUT_CODEC else PREFIX + encoding.lower()


def _find(name: str) -> codecs.CodecInfo | None:
    prefix = PREFIX.replace("-", "_")  # Python has put the name in lower case, with underscores.
    encoding = _native.encoding_name(name.removeprefix(prefix)) if name.startswith(prefix) else None
    if encoding is None or (own_name := codec_name(encoding)) is None:
        return None

    def encode(input: str, errors: str = "strict") -> tuple[bytes, int]:
        return _native.Writer(encoding, False).write(input, errors, True), len(input)

    def decode(input: Buffer, errors: str = "strict") -> tuple[str, int]:
        return _native.decode_part(input, encoding, errors, True, b"")

    def specialized(base: type) -> Any:
        return type(base.__name__.lstrip("_"), (base,), {"encoding": encoding})

    return codecs.CodecInfo(
        encode,
        decode,
        name=own_name,
        incrementaldecoder=specialized(_IncrementalDecoder),
        incrementalencoder=specialized(_IncrementalEncoder),
        streamreader=specialized(_StreamReader),
        streamwriter=specialized(_StreamWriter),
    )


def register() -> None:
    codecs.register(_find)
