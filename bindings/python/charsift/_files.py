"""Files in a sniffed encoding, as text or as UTF-8."""

from __future__ import annotations

import builtins
import codecs
import contextlib
import io
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Literal, TypeAlias, Unpack, overload

from charsift import _native
from charsift._codecs import reads_streams
from charsift._convert import losses, raise_failure
from charsift._documents import Decision, SourceOptions
from charsift._python_names import WITH_BOM
from charsift._streams import CHUNK, chunks_of, derive, put_back, uncompressed
from charsift._text import repair_warnings

File: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes] | IO[bytes]

_MOST_IN_MEMORY = 1 << 22
_DECLARATIONS = ("directive", "meta", "xml-declaration", "css-charset")


def _sniff(stream: IO[bytes], options: Mapping[str, object], copy: IO[bytes] | None) -> tuple[Decision, bytes]:
    """Also gives the first bytes."""
    sniffer, head = _native.Sniffer(options, True), b""
    while True:
        chunk = stream.read(CHUNK)
        head += chunk[: CHUNK - len(head)]
        if copy is not None:
            copy.write(chunk)
        if found := sniffer.feed(chunk, not chunk):
            return Decision(found, options), head


def _has_declaration(head: bytes, decision: Decision, name: object) -> bool:
    """Also one that a byte order mark, a header, the caller or the bytes have overruled."""
    if decision.source in _DECLARATIONS:
        return True
    text = _native.decode_part(head, decision.encoding, "replace", False, b"")[0].removeprefix("\ufeff").encode()
    sources = (_native.sniff(text, {"type": type, "file_name": name}, True)[1] for type in ("html", "xml", "css"))
    return any(source in _DECLARATIONS for source in sources)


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


def _warn(name: object, doubts: Iterable[str], stacklevel: int) -> None:
    for doubt in doubts:
        warnings.warn(f"{name}: {doubt}" if name else doubt, UnicodeWarning, stacklevel=stacklevel + 1)


def _converted(chunks: Iterator[bytes], converter: _native.Converter, name: object) -> Iterator[bytes]:
    for chunk in chunks:
        yield converter.feed(chunk, False)
        raise_failure(converter)
    yield converter.feed(b"", True)
    raise_failure(converter)
    _warn(name, losses(converter), 1)


def _fixed(chunks: Iterator[bytes], fixer: _native.DocumentFixer, name: object) -> Iterator[bytes]:
    starts = True
    for chunk in chunks:
        if fixed := fixer.feed(chunk, False):
            yield fixed.removeprefix(codecs.BOM_UTF8) if starts else fixed
            starts = False
    fixed = fixer.feed(b"", True)
    yield fixed.removeprefix(codecs.BOM_UTF8) if starts else fixed
    _warn(name, repair_warnings(fixer), 1)


def _as_utf8(
    stream: IO[bytes], decision: Decision, source: Mapping[str, object], errors: str, fix: bool, declare: bool
) -> io.BufferedReader:
    """`declare` says that the reader gets bytes, and will believe the document's declaration."""
    name = source["file_name"]
    # The repair itself reads UTF-8 that is mixed with legacy text.
    converts = not fix or (decision.encoding != "UTF-8" and "mixed-encodings" not in decision.warning_codes)
    is_chosen = decision.source == "user" and decision.encoding != "UTF-8"
    repair = {"legacy": decision.encoding} if is_chosen and not converts else {}

    def converter(encoding: str) -> _native.Converter:
        return _native.Converter({**source, "encoding": encoding}, "utf-8", errors, "fail", None, declare, None)

    def change(file: IO[bytes]) -> Iterator[bytes]:
        chunks = chunks_of(file)
        if converts:
            chunks = _converted(chunks, converter(decision.encoding), name)
        if fix:
            chunks = _fixed(chunks, _native.DocumentFixer(repair, "auto", name or "", ()), name)
        if declare and not converts:
            chunks = _converted(chunks, converter("UTF-8"), name)
        return chunks

    converter(decision.encoding)  # Refuses wrong options now.
    return derive(stream, change)


@overload
def open(
    file: File,
    mode: Literal["r", "rt"] = "r",
    *,
    errors: str = "strict",
    newline: str | None = None,
    content_type: str | None = None,
    fix: bool = False,
    **options: Unpack[SourceOptions],
) -> io.TextIOWrapper: ...
@overload
def open(
    file: File,
    mode: Literal["rb"],
    *,
    errors: Literal["strict", "replace", "ignore"] = "strict",
    content_type: str | None = None,
    fix: bool = False,
    **options: Unpack[SourceOptions],
) -> io.BufferedReader: ...
def open(
    file: File,
    mode: Literal["r", "rt", "rb"] = "r",
    *,
    errors: str = "strict",
    newline: str | None = None,
    content_type: str | None = None,
    fix: bool = False,
    **options: Unpack[SourceOptions],
) -> io.TextIOWrapper | io.BufferedReader:
    """Opens a path or a binary file for reading, in the encoding that `decode` would choose.

    The mode "rb" gives the text as UTF-8 with no byte order mark, and with its own declaration changed to match. `fix`
    repairs it as the command does. The file may be compressed with gzip, bzip2, xz, zstd or LZ4, or be alone in a zip.

    `errors` and `newline` are those of the built-in `open`; with "rb" or `fix`, `errors` is "strict", "replace" or
    "ignore". A doubtful decision gives a UnicodeWarning. Closing the stream closes the file.
    """
    if mode not in ("r", "rt", "rb"):
        raise ValueError(f"charsift.open only reads, so the mode cannot be {mode!r}")
    if mode == "rb" and newline is not None:
        raise ValueError("the mode 'rb' takes no newline")
    errors = errors or "strict"
    with contextlib.ExitStack() as on_failure:
        if isinstance(file, str | bytes | os.PathLike):
            stream: IO[bytes] = on_failure.enter_context(builtins.open(file, "rb"))
        else:
            stream = file
        name = getattr(stream, "name", None)
        path = os.fsdecode(name) if isinstance(name, str | bytes) else None
        stream, content_name = uncompressed(stream, path)
        source = {"content_type": content_type, "file_name": content_name, **options}
        if stream.seekable():
            start = stream.tell()
            decision, head = _sniff(stream, source, None)
            stream.seek(start)
        else:
            import tempfile  # Slow to import, and seldom needed.

            copy = on_failure.enter_context(tempfile.SpooledTemporaryFile(_MOST_IN_MEMORY))
            decision, head = _sniff(stream, source, copy)
            copy.seek(0)
            stream = put_back(copy, stream)
        doubts = zip(decision.warning_codes, decision.warnings, strict=True)
        left = [doubt for code, doubt in doubts if not (fix and code == "mixed-encodings")]
        _warn(path, ["this looks like binary data, not text"] if decision.binary else left, 2)

        result: io.TextIOWrapper | io.BufferedReader
        if mode == "rb":
            declares = _has_declaration(head, decision, source["file_name"])
            result = _as_utf8(stream, decision, source, errors, fix, declares)
        elif fix:
            result = io.TextIOWrapper(_as_utf8(stream, decision, source, errors, fix, False), "utf-8", errors, newline)
        else:
            result = io.TextIOWrapper(stream, _codec(decision), errors, newline)
        on_failure.pop_all()
    return result
