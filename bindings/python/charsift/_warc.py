"""Reading web archives as Arrow record batches."""

from __future__ import annotations

import contextlib
import io
import itertools
import os
import re
import warnings
from collections.abc import Generator, Iterable, Iterator
from typing import IO, TYPE_CHECKING, Any, NamedTuple, Self, TypeAlias, Unpack, cast

from charsift import _native
from charsift._arrow import arrow, columns_of, text_array
from charsift._inputs import find_archives
from charsift._location import Location

if TYPE_CHECKING:
    import pyarrow  # type: ignore[import-not-found, unused-ignore]

    from charsift._documents import SourceOptions
    from charsift._text import Form

_Source: TypeAlias = str | os.PathLike[str] | IO[bytes]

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


def add_summaries(total: dict[str, Any], more: dict[str, Any]) -> dict[str, Any]:
    result = dict(total)
    for key, count in more.items():
        result[key] = add_summaries(total.get(key, {}), count) if isinstance(count, dict) else total.get(key, 0) + count
    return result


class _Archive(NamedTuple):
    name: str
    native: _native.ArchiveReader
    opened: contextlib.ExitStack


class WarcReader:
    """An iterator over the record batches of some archives, from `read_warc`. It is an Arrow stream too."""

    schema: pyarrow.Schema
    summary: dict[str, Any]
    """What became of the records so far, with the keys of `charsift warc --summary`."""
    problems: list[str]
    """The first 20 places where each file is damaged. Each is also a warning."""

    def __init__(self, archives: Iterator[_Archive], is_one: bool) -> None:
        self.schema = arrow().schema(_COLUMNS.items())
        self._first = next(archives)
        self.summary, self.problems = self._first.native.summary(), []
        self._batches = self._read(itertools.chain([self._first], archives), is_one)

    def _read(self, archives: Iterator[_Archive], is_one: bool) -> Generator[pyarrow.RecordBatch, None, None]:
        pa = arrow()
        for name, native, opened in archives:
            earlier = self.summary
            with opened:
                while True:
                    rows, texts, found = native.next()
                    summary = native.summary()
                    self.summary = add_summaries(earlier, summary)
                    problems = [f"{name}: offset {offset}: {message}" for offset, message in found]
                    self.problems += problems
                    if is_one and problems and summary["records"] == summary["skipped"].get("damaged"):
                        raise ValueError(problems[0])
                    for problem in problems:
                        warnings.warn(problem, stacklevel=3)
                    if not rows:
                        break
                    columns = columns_of(rows, _NATIVE_COLUMNS)
                    columns |= {"file": pa.repeat(name, len(rows)), "text": text_array(texts, len(rows))}
                    yield pa.record_batch([columns[name] for name in _COLUMNS], schema=self.schema)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> pyarrow.RecordBatch:
        return next(self._batches)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return arrow().RecordBatchReader.from_batches(self.schema, self).__arrow_c_stream__(requested_schema)

    def close(self) -> None:
        self._batches.close()
        self._first.opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _sources(path: object) -> list[Location | IO[bytes]]:
    if isinstance(path, str | os.PathLike):
        location = Location.parse(path)
        is_folder = location.is_folder() if location.root else os.path.isdir(location.path)
        return (
            [*find_archives([location], None)]
            if is_folder or re.search(r"(^|\.)paths(\.gz)?$", location.name)
            else [location]
        )
    if hasattr(path, "read") and not isinstance(path, io.TextIOBase):
        return [cast("IO[bytes]", path)]
    if isinstance(path, Iterable) and not isinstance(path, io.TextIOBase | bytes | bytearray | memoryview):
        return [source for one in path for source in _sources(one)]
    raise TypeError(f"expected a path, a file opened with 'rb', or a list of those, not {type(path).__name__}")


def read_warc(
    path: _Source | Iterable[_Source],
    *,
    fix: bool = False,
    form: Form | None = None,
    max_size: int = 16 << 20,
    threads: int = 0,
    **options: Unpack[SourceOptions],
) -> WarcReader:
    """Yields the pages of a WARC or ARC file as Arrow record batches, with the columns of `charsift warc`.

    `path` may also be a URI such as "s3://bucket/key", a binary file, a folder, a file such as "warc.paths.gz" that
    lists archives, or a list of any of those. `fix` repairs the text and `form` normalizes it. Bodies are cut at
    `max_size` bytes. `threads` is one for each core if 0. `trust` is "bytes" unless you set it.

    Damage costs only the damaged record, with a warning. If there is one file and it has no record at all, iterating
    raises ValueError.
    """
    arrow()
    if max_size < 0 or threads < 0:
        raise ValueError("max_size and threads cannot be negative")
    sources = _sources(path)
    if not sources:
        raise ValueError("the list of archives is empty")
    for source in sources[1:]:  # Else a misspelt name would show only after hours.
        if isinstance(source, Location) and not source.root:
            os.stat(source.path)

    def archive(source: Location | IO[bytes]) -> _Archive:
        with contextlib.ExitStack() as opened:
            if isinstance(source, Location):
                location, file = source, opened.enter_context(source.open())
            else:
                file, name = source, getattr(source, "name", None)
                location = Location.parse(name if isinstance(name, str) else "-")
            native = _native.ArchiveReader(lambda: file.read(1 << 20), options, fix, form, max_size, threads)
            return _Archive(str(location), native, opened.pop_all())

    return WarcReader(map(archive, sources), len(sources) == 1)
