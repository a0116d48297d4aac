"""Text streams in a sniffed encoding."""

from __future__ import annotations

import builtins
import contextlib
import io
import os
import warnings
from collections.abc import Mapping
from typing import IO, TYPE_CHECKING, Literal, Unpack

from charsift import _native
from charsift._codecs import reads_streams
from charsift._documents import Decision, SourceOptions
from charsift._python_names import WITH_BOM

if TYPE_CHECKING:
    from typing_extensions import Buffer

_CHUNK = 1 << 16
_MOST_IN_MEMORY = 1 << 22


class _Replay(io.RawIOBase):
    """A stream that cannot seek, with what was already read from it put back in front."""

    def __init__(self, start: IO[bytes], rest: IO[bytes]) -> None:
        self._start, self._rest = start, rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Buffer) -> int:
        view = memoryview(buffer)
        chunk = self._start.read(len(view)) or getattr(self._rest, "read1", self._rest.read)(len(view))
        view[: len(chunk)] = chunk
        return len(chunk)

    def close(self) -> None:
        with self._start, self._rest:
            super().close()


def _sniff(stream: IO[bytes], options: Mapping[str, object], copy: IO[bytes] | None) -> Decision:
    sniffer = _native.Sniffer(options, True)
    while True:
        chunk = stream.read(_CHUNK)
        if isinstance(chunk, str):
            raise TypeError("the file is already decoded; open it with mode 'rb'")
        if copy is not None:
            copy.write(chunk)
        if found := sniffer.feed(chunk, not chunk):
            return Decision(found, options)


def _codec(decision: Decision) -> str:
    if decision.source == "bom":
        return WITH_BOM[decision.encoding]
    if decision.encoding == "UTF-8":
        return "utf-8"
    if reads_streams(decision.encoding):
        return decision.codec
    if decision.encoding == "replacement":
        raise LookupError("the file declares an encoding that browsers refuse to read; use decode() with encoding=")
    raise LookupError(f"{decision.encoding} cannot be read as a stream; use decode()")


def open(
    file: str | bytes | os.PathLike[str] | os.PathLike[bytes] | IO[bytes],
    mode: Literal["r", "rt"] = "r",
    *,
    errors: str = "strict",
    newline: str | None = None,
    content_type: str | None = None,
    **options: Unpack[SourceOptions],
) -> io.TextIOWrapper:
    """Opens a path or a binary file for reading text, in the encoding that `decode` would choose.

    `errors` and `newline` are those of the built-in `open`. A doubtful decision gives a UnicodeWarning. Closing the
    stream closes the file.
    """
    if mode not in ("r", "rt"):
        raise ValueError(f"charsift.open only reads text, so the mode cannot be {mode!r}")
    with contextlib.ExitStack() as on_failure:
        if isinstance(file, str | bytes | os.PathLike):
            stream: IO[bytes] = on_failure.enter_context(builtins.open(file, "rb"))
        else:
            stream = file
        name = getattr(stream, "name", None)
        path = os.fsdecode(name) if isinstance(name, str | bytes) else None
        source = {"content_type": content_type, "file_name": path, **options}
        if stream.seekable():
            start = stream.tell()
            decision = _sniff(stream, source, None)
            stream.seek(start)
        else:
            import tempfile  # Slow to import, and seldom needed.

            copy = on_failure.enter_context(tempfile.SpooledTemporaryFile(_MOST_IN_MEMORY))
            decision = _sniff(stream, source, copy)
            copy.seek(0)
            stream = io.BufferedReader(_Replay(copy, stream))
        for doubt in ["this looks like binary data, not text"] if decision.binary else decision.warnings:
            warnings.warn(f"{path}: {doubt}" if path else doubt, UnicodeWarning, stacklevel=2)
        text = io.TextIOWrapper(stream, _codec(decision), errors, newline)
        on_failure.pop_all()
    return text
