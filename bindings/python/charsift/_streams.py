"""Binary streams that are made from other streams."""

from __future__ import annotations

import contextlib
import importlib
import io
import re
from collections.abc import Callable, Iterator
from typing import IO, TYPE_CHECKING

from charsift import _native

if TYPE_CHECKING:
    from typing_extensions import Buffer

CHUNK = 1 << 16
_MAGIC = {
    "gzip": rb"\x1f\x8b\x08",
    "bz2": rb"BZh[1-9](1AY&SY|\x17rE8P\x90)",
    "lzma": rb"\xfd7zXZ\x00",
    "zstd": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",  # The second is a skippable frame, as pzstd writes first.
    "lz4": rb"\x04\x22\x4d\x18",
    "zip": rb"PK\x03\x04",
}
_MAGIC_SIZE = 10
_PACKED_NAME = re.compile(r"\.(gz|bz2|xz|zst|lz4)$", re.IGNORECASE)


class _Chunks(io.RawIOBase):
    """What `make` yields. If it `restarts`, each call of `make` starts from the beginning, which serves to seek.

    It has no file number and no name, by which a library would read the underlying file instead.
    """

    def __init__(self, make: Callable[[], Iterator[bytes]], restarts: bool, close: Callable[[], object]) -> None:
        self._make, self._restarts, self._close = make, restarts, close
        self._chunks, self._chunk, self._position = make(), memoryview(b""), 0
        self._error: Exception | None = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._restarts

    def _take(self, most: int) -> memoryview:
        if self._error:  # A generator that has raised would seem to have ended.
            raise self._error
        try:
            self._chunk = self._chunk or memoryview(next(filter(None, self._chunks), b""))
        except BaseException as error:
            self._error = error if isinstance(error, Exception) else OSError("an earlier read was interrupted")
            raise
        taken, self._chunk = self._chunk[:most], self._chunk[most:]
        self._position += len(taken)
        return taken

    def readinto(self, buffer: Buffer) -> int:
        view = memoryview(buffer).cast("B")
        taken = self._take(len(view))
        view[: len(taken)] = taken
        return len(taken)

    def readall(self) -> bytes:
        return b"".join(iter(lambda: self._take(1 << 30), b""))

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if not self._restarts:
            raise io.UnsupportedOperation("the file cannot seek")
        while whence == io.SEEK_END and self._take(1 << 30):
            pass
        target = offset if whence == io.SEEK_SET else self._position + offset
        if target < 0:
            raise ValueError(f"negative seek position {target}")
        if target < self._position or self._error:
            self._chunks, self._chunk, self._position, self._error = self._make(), memoryview(b""), 0, None
        while self._position < target and self._take(target - self._position):
            pass
        return self._position

    def close(self) -> None:
        if not self.closed:
            super().close()
            self._close()


def chunks_of(stream: IO[bytes]) -> Iterator[bytes]:
    """From a pipe, each as soon as it is there."""
    read = getattr(stream, "read1", stream.read)
    return iter(lambda: read(CHUNK), b"")


def derive(
    source: IO[bytes], change: Callable[[IO[bytes]], Iterator[bytes]], close: Callable[[], object] | None = None
) -> io.BufferedReader:
    """The stream of what `change` makes of the rest of `source`. It seeks if `source` does, and closes it."""
    start = source.tell() if source.seekable() else None

    def make() -> Iterator[bytes]:
        if start is not None:
            source.seek(start)
        yield from change(source)

    return io.BufferedReader(_Chunks(make, start is not None, close or source.close), CHUNK)


def put_back(start: IO[bytes], rest: IO[bytes]) -> io.BufferedReader:
    """A stream that cannot seek, with what was already read from it in front."""

    def both() -> Iterator[bytes]:
        yield from chunks_of(start)
        yield from chunks_of(rest)

    def close() -> None:
        with start, rest:
            pass

    return io.BufferedReader(_Chunks(both, False, close), CHUNK)


def _unpack_frames(source: IO[bytes], compression: str) -> Iterator[bytes]:
    unpacker, ended = _native.Unpacker(compression), True
    for chunk in chunks_of(source):
        rest, unpacked = memoryview(chunk), b""
        while rest or (unpacked and not ended):
            unpacked, read, ended = unpacker.run(rest)
            rest = rest[read:]
            yield unpacked
    if not ended:
        raise EOFError("the compressed file is cut short")


def _unpack(source: IO[bytes], compression: str) -> Iterator[bytes]:
    if compression in ("zstd", "lz4"):
        yield from _unpack_frames(source, compression)
        return
    with importlib.import_module(compression).open(source) as unpacked:
        yield from chunks_of(unpacked)


def _only_member(source: IO[bytes]) -> tuple[IO[bytes], str] | None:
    """Of a zip file. One with several files may be a workbook, which is no text."""
    import zipfile  # Slow to import, and seldom needed.

    start = source.tell()
    with contextlib.suppress(zipfile.BadZipFile):
        archive = zipfile.ZipFile(source)
        names = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX/")]
        if len(names) == 1:
            return derive(archive.open(names[0]), chunks_of, source.close), names[0]
    source.seek(start)
    return None


def uncompressed(source: IO[bytes], name: str | None) -> tuple[IO[bytes], str | None]:
    """The content of a file, which may be compressed, and the name that tells its type."""
    start = source.tell() if source.seekable() else None
    head = source.read(_MAGIC_SIZE)
    if isinstance(head, str):
        raise TypeError("the file is already decoded; open it with mode 'rb'")
    while len(head) < _MAGIC_SIZE and (more := source.read(_MAGIC_SIZE - len(head))):
        head += more
    if start is None:
        source = put_back(io.BytesIO(head), source)
    else:
        source.seek(start)
    compression = next((name for name, magic in _MAGIC.items() if re.match(magic, head)), None)
    if compression == "zip":
        return (start is not None and _only_member(source)) or (source, name)
    if compression is None:
        return source, name
    return derive(source, lambda packed: _unpack(packed, compression)), name and _PACKED_NAME.sub("", name)
