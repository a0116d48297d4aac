"""Decoding columns of pages. pyarrow is optional and slow to import, so it is loaded on first use."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any, Unpack

from charsift import _native

if TYPE_CHECKING:
    import pyarrow  # type: ignore[import-not-found, unused-ignore]

    from charsift._documents import SourceOptions
    from charsift._text import Form

_VERDICT = {"encoding": "string", "source": "string", "contradicted": "bool", "replacements": "int64"}


def arrow(module: str = "pyarrow") -> Any:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError("this needs pyarrow: install charsift with its extra [arrow]") from error


def columns_of(rows: list[tuple[object, ...]], types: dict[str, str]) -> dict[str, pyarrow.Array]:
    pa = arrow()
    columns = list(zip(*rows, strict=True)) or [()] * len(types)
    return {name: pa.array(values, type) for (name, type), values in zip(types.items(), columns, strict=True)}


def text_array(texts: _native.Column, size: int, valid: pyarrow.Buffer | None = None) -> pyarrow.Array:
    pa = arrow()
    return pa.Array.from_buffers(pa.large_string(), size, [valid, *map(pa.py_buffer, texts)])


def _binary_array(name: str, column: Any, may_be_text: bool) -> pyarrow.Array:
    pa = arrow()
    if isinstance(column, str | bytes):
        raise TypeError(f"{name} must be a column; for one document, use charsift.decode")
    if not isinstance(column, pa.Array | pa.ChunkedArray):
        # pandas has the stream protocol too, but only this way is its NaN a null.
        streams = hasattr(column, "__arrow_c_stream__") and not hasattr(column, "__pandas_priority__")
        column = pa.chunked_array(column) if streams else pa.array(column, from_pandas=True)
    type = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if column.null_count == len(column):
        return pa.nulls(len(column), pa.large_binary())
    if "binary" not in str(type) and not (may_be_text and "string" in str(type)):
        raise TypeError(f"{name} must be a column of {'strings' if may_be_text else 'undecoded bytes'}, not of {type}")
    if type != column.type:
        column = column.cast(pa.dictionary(column.type.index_type, pa.large_binary()))
    column = column.cast(pa.large_binary())
    if isinstance(column, pa.ChunkedArray):
        return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    return column


def _buffers(array: pyarrow.Array) -> _native.Column:
    if array.null_count:  # A null may have any bytes behind it.
        array = array.fill_null(b"")
    _, offsets, data = array.buffers()
    return (offsets.slice(8 * array.offset, 8 * len(array) + 8), data or b"") if len(array) else (b"", b"")


def string_buffers(column: pyarrow.Array | pyarrow.ChunkedArray) -> _native.Column:
    """A null is an empty string there."""
    if not str(column.type).endswith(("string", "string_view")):
        raise TypeError(f"expected a column of strings, not of {column.type}")
    return _buffers(_binary_array("values", column, may_be_text=True))


def _evidence(name: str, column: Any, size: int) -> _native.Column:
    if column is None or isinstance(column, str):
        column = arrow().repeat(column, size)
    array = _binary_array(name, column, may_be_text=True)
    if len(array) != size:
        raise ValueError(f"{name} has {len(array)} rows, but data has {size}")
    return _buffers(array)


def decode_arrow(
    data: Any,
    content_type: Any = None,
    url: Any = None,
    *,
    fix: bool = False,
    form: Form | None = None,
    **options: Unpack[SourceOptions],
) -> pyarrow.RecordBatch:
    """Decodes a column of pages, each with its Content-Type header and URL, as `read_warc` does.

    A column is an Arrow array, a Polars or pandas series, or a list. `content_type` and `url` may also be one string
    for all rows. The result has the columns text, encoding, source, contradicted and replacements, which are null where
    the page is null or is not text.
    """
    pa = arrow()
    pages = _binary_array("data", data, may_be_text=False)
    size = len(pages)
    evidence = _evidence("content_type", content_type, size), _evidence("url", url, size)
    rows, texts = _native.decode_columns(_buffers(pages), *evidence, options, fix, form)
    if pages.null_count:
        nothing = (None,) * len(_VERDICT)
        rows = [row if valid else nothing for row, valid in zip(rows, pages.is_valid().to_pylist(), strict=True)]
    columns = columns_of(rows, _VERDICT)
    return pa.record_batch({"text": text_array(texts, size, columns["encoding"].buffers()[0]), **columns})
