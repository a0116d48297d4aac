"""Reading web archives as Arrow record batches."""

from __future__ import annotations

import contextlib
import io
import os
import warnings
from collections.abc import Generator
from typing import IO, TYPE_CHECKING, Any, Self, Unpack

from charsift import _native
from charsift._arrow import arrow, columns_of, text_array
from charsift._location import Location

if TYPE_CHECKING:
    import pyarrow  # type: ignore[import-not-found, unused-ignore]

    from charsift._documents import SourceOptions
    from charsift._text import Form

_COLUMNS = {
    "url": "string",
    "record_id": "string",
    "date": "string",
    "file": "string",
    "offset": "int64",
    "status": "int32",
    "content_type": "string",
    "encoding": "string",
    "source": "string",
    "contradicted": "bool",
    "replacements": "int64",
    "truncated": "bool",
    "text": "large_string",
}
_NATIVE_COLUMNS = {name: type for name, type in _COLUMNS.items() if name not in ("file", "text")}


class WarcReader:
    """An iterator over the record batches of one archive, from `read_warc`. It is an Arrow stream too."""

    schema: pyarrow.Schema
    summary: dict[str, Any]
    """What became of the records so far, with the keys of `charsift warc --summary`."""
    problems: list[str]
    """The first 20 places where the file is damaged. Each is also a warning."""

    def __init__(self, name: str, native: _native.ArchiveReader, opened: contextlib.ExitStack) -> None:
        self.schema = arrow().schema(_COLUMNS.items())
        self.summary, self.problems = native.summary(), []
        self._name, self._native, self._opened = name, native, opened
        self._batches = self._read()

    def _read(self) -> Generator[pyarrow.RecordBatch, None, None]:
        pa = arrow()
        with self._opened:
            while True:
                rows, texts, found = self._native.next()
                self.summary = self._native.summary()
                problems = [f"{self._name}: offset {offset}: {message}" for offset, message in found]
                self.problems += problems
                if problems and self.summary["records"] == self.summary["skipped"].get("damaged"):
                    raise ValueError(problems[0])
                for problem in problems:
                    warnings.warn(problem, stacklevel=3)
                if not rows:
                    return
                columns = columns_of(rows, _NATIVE_COLUMNS)
                columns |= {"file": pa.repeat(self._name, len(rows)), "text": text_array(texts, len(rows))}
                yield pa.record_batch([columns[name] for name in _COLUMNS], schema=self.schema)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> pyarrow.RecordBatch:
        return next(self._batches)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return arrow().RecordBatchReader.from_batches(self.schema, self).__arrow_c_stream__(requested_schema)

    def close(self) -> None:
        self._batches.close()
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def read_warc(
    path: str | os.PathLike[str] | IO[bytes],
    *,
    fix: bool = False,
    form: Form | None = None,
    max_size: int = 16 << 20,
    threads: int = 0,
    **options: Unpack[SourceOptions],
) -> WarcReader:
    """Yields the pages of a WARC or ARC file as Arrow record batches, with the columns of `charsift warc`.

    `path` may also be a URI such as "s3://bucket/key", or a binary file. `fix` repairs the text and `form` normalizes
    it. Bodies are cut at `max_size` bytes. `threads` is one for each core if 0. `trust` is "bytes" unless you set it.

    Damage costs only the damaged record, with a warning. If no record at all can be found, iterating raises ValueError.
    """
    arrow()
    if max_size < 0 or threads < 0:
        raise ValueError("max_size and threads cannot be negative")
    with contextlib.ExitStack() as opened:
        if isinstance(path, str | os.PathLike):
            location = Location.parse(path)
            file = opened.enter_context(location.open())
        elif hasattr(path, "read") and not isinstance(path, io.TextIOBase):
            file, name = path, getattr(path, "name", None)
            location = Location.parse(name if isinstance(name, str) else "-")
        else:
            raise TypeError(f"expected one path, or a file opened with 'rb', not {type(path).__name__}")
        native = _native.ArchiveReader(lambda: file.read(1 << 20), options, fix, form, max_size, threads)
        return WarcReader(str(location), native, opened.pop_all())
