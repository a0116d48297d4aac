"""Repairing a column of strings. Its library is imported only if the caller has imported it."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterable, Mapping, Set
from typing import TYPE_CHECKING, Any

from charsift import _native
from charsift._arrow import string_buffers
from charsift._text import repair_options

if TYPE_CHECKING:
    from charsift._text import Form


def _is_from(module: str, values: object, *classes: str) -> bool:
    library = sys.modules.get(module)
    return library is not None and isinstance(values, tuple(getattr(library, name) for name in classes))


class _Fixer:
    """Has a method for each library, which returns a column like the one that it is given."""

    def __init__(self, options: _native.Options) -> None:
        self._options = options
        self.resized: list[int] = []
        self.doubtful: list[int] = []

    def _changes(self, values: Any) -> tuple[list[int], list[str]]:
        """The rows that change, and their texts, for Arrow strings or a list that nobody else has."""
        if isinstance(values, list):
            rows, texts, self.resized, self.doubtful = _native.fix_objects(values, self._options)
        else:
            rows, texts, self.resized, self.doubtful = _native.fix_buffers(string_buffers(values), self._options)
        return rows, texts

    def of_iterable(self, values: Iterable[Any]) -> list[Any]:
        result = list(values)
        for row, text in zip(*self._changes(result), strict=True):
            result[row] = text
        return result

    def of_numpy(self, array: Any) -> Any:
        if array.dtype.kind not in "OUST" and array.size:
            raise TypeError(f"expected an array of strings, not of {array.dtype}")
        rows, texts = self._changes(array.ravel().tolist())
        if array.dtype.kind in "US":  # A further change can make a string longer.
            width = array.itemsize // 4 if array.dtype.kind == "U" else 1
            result = sys.modules["numpy"].zeros_like(array, f"U{max(width, 1, *map(len, texts))}")
            if array.dtype.kind == "U":
                result[...] = array
        else:
            result = array.copy()
        result.put(rows, sys.modules["numpy"].array(texts, result.dtype))
        return result

    def of_arrow(self, array: Any) -> Any:
        pa = sys.modules["pyarrow"]
        if pa.types.is_dictionary(array.type):
            if isinstance(array, pa.ChunkedArray):
                return pa.chunked_array([self.of_arrow(array.combine_chunks())])
            # The categories keep their order. Two may have become one.
            joined = self.of_arrow(array.dictionary).dictionary_encode()
            indices = joined.indices.take(array.indices).cast(array.type.index_type)
            return pa.DictionaryArray.from_arrays(indices, joined.dictionary, ordered=array.type.ordered)
        if pa.types.is_null(array.type):
            return array
        rows, texts = self._changes(array)
        if not rows:
            return array
        mask = bytearray(len(array))
        for row in rows:
            mask[row] = 1
        changes = pa.Array.from_buffers(pa.uint8(), len(array), [None, pa.py_buffer(mask)]).cast(pa.bool_())
        import pyarrow.compute  # type: ignore[import-not-found, import-untyped, unused-ignore]

        large = array.cast(pa.large_string())  # Not every layout has the next function.
        return pyarrow.compute.replace_with_mask(large, changes, pa.array(texts, large.type)).cast(array.type)

    def of_pandas(self, series: Any) -> Any:
        pandas = sys.modules["pandas"]
        if isinstance(series, pandas.Index):
            # Without the dtypes, pandas 3 would turn objects into its own strings.
            repaired = self.of_pandas(pandas.Series(series, dtype=series.dtype))
            return pandas.Index(repaired.array, dtype=repaired.dtype, name=series.name)
        if isinstance(series.dtype, pandas.CategoricalDtype):
            old = series.cat.categories
            numbers, new = self.of_pandas(old).factorize()  # Two may have become one.
            codes = [*numbers, -1]
            moved = sys.modules["numpy"].array(codes).take(series.cat.codes.to_numpy())
            categorical = pandas.Categorical.from_codes(moved, new, series.cat.ordered)
            return pandas.Series(categorical, series.index, name=series.name)
        if isinstance(series.array, pandas.arrays.ArrowExtensionArray):
            fixed = self.of_arrow(series.array.__arrow_array__())
            return pandas.Series(series.dtype.__from_arrow__(fixed), series.index, name=series.name)
        rows, texts = self._changes(series.tolist())
        result = series.copy()
        if rows:
            result.iloc[rows] = texts
        return result

    def of_polars(self, series: Any) -> Any:
        polars = sys.modules["polars"]
        if series.dtype == polars.Enum:
            old = series.dtype.categories
            new = self.of_polars(old)
            return series.replace_strict(old, new, return_dtype=polars.Enum(new.unique(maintain_order=True)))
        if series.dtype == polars.Categorical:
            return self.of_polars(series.cast(polars.String)).cast(series.dtype)
        if series.dtype not in (polars.String, polars.Null):
            raise TypeError(f"expected a series of strings, not of {series.dtype}")
        try:
            values = series.cast(polars.String).to_arrow()  # This spares making a str of each value.
        except ImportError:  # Polars does not depend on pyarrow.
            values = series.to_list()
        rows, texts = self._changes(values)
        return series.clone().scatter(rows, texts) if rows else series


def fix_column(
    values: Any,
    *,
    references: bool = False,
    typography: bool = False,
    form: Form | None = None,
    legacy: str | None = None,
    written: str | None = None,
    read_as: str | None = None,
) -> Any:
    """Repairs each string of a column, with the others as evidence, and keeps nulls.

    It takes a list, a NumPy array, a pandas or Polars series, or an Arrow array, and returns a new one of the same
    kind; any other iterable gives a list. Bytes among Python's objects become str. The options are those of `fix`.
    """
    fixer = _Fixer(repair_options(references, typography, form, legacy, written, read_as))
    if _is_from("pandas", values, "Series", "Index"):
        result = fixer.of_pandas(values)
    elif _is_from("polars", values, "Series"):
        result = fixer.of_polars(values)
    elif _is_from("pyarrow", values, "Array", "ChunkedArray"):
        result = fixer.of_arrow(values)
    elif _is_from("numpy", values, "ndarray"):
        result = fixer.of_numpy(values)
    elif isinstance(values, str | bytes | bytearray | memoryview):
        raise TypeError("expected a column; for one text, use charsift.fix")
    elif isinstance(values, Mapping | Set) or hasattr(values, "columns"):
        raise TypeError(f"expected one column, not {type(values).__name__}")
    else:
        result = fixer.of_iterable(values)
    if fixer.resized:
        message = f"the length of a PHP-serialized string changes, first in row {fixer.resized[0]}"
        warnings.warn(f"{message}; check the number in s:N:", UnicodeWarning, stacklevel=2)
    if fixer.doubtful:
        message = f"{len(fixer.doubtful)} of the values may still be garbled, first in row {fixer.doubtful[0]}"
        warnings.warn(f"{message}; if so, name the encodings", UnicodeWarning, stacklevel=2)
    return result
