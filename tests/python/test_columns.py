import array
from unittest.mock import Mock

import numpy
import pandas
import polars
import pyarrow
import pytest

import charsift

GIVEN = ["cafÃ©", None, "plain", "Zoë", "", "Itâ€™s ðŸ˜€", "café", "ÐŸÑ€Ð¸Ð²ÐµÑ‚"]
RIGHT = ["café", None, "plain", "Zoë", "", "It’s 😀", "café", "Привет"]


def test_lists_and_other_iterables():
    given = list(GIVEN)
    assert charsift.fix_column(given) == charsift.fix_column(iter(given)) == charsift.fix_column(tuple(given)) == RIGHT
    assert given == GIVEN
    assert charsift.fix_column([]) == []
    assert charsift.fix_column([b"K\xf6ln", b"plain", "\ud800 cafÃ©"]) == ["Köln", "plain", "\ud800 café"]
    assert charsift.fix_column(["&eacute; “a”"], references=True, typography=True) == ['é "a"']
    assert charsift.fix_column([b"5 \xa4"], legacy="latin9") == ["5 €"]


@pytest.mark.parametrize("dtype", [object, "string[python]", "string[pyarrow]", pandas.ArrowDtype(pyarrow.string())])
def test_pandas(dtype):
    def series(values):
        return pandas.Series(values, list("aabcdefg"), dtype, "name")

    given = series(GIVEN)
    pandas.testing.assert_series_equal(charsift.fix_column(given), series(RIGHT))
    pandas.testing.assert_series_equal(given, series(GIVEN))
    pandas.testing.assert_index_equal(charsift.fix_column(pandas.Index(given)), pandas.Index(series(RIGHT)))


def test_every_null_of_pandas_is_kept():
    nulls = [None, float("nan"), pandas.NA, pandas.NaT]
    assert all(new is old for new, old in zip(charsift.fix_column(pandas.Series(nulls)), nulls, strict=True))
    assert charsift.fix_column(pandas.Series([float("nan")])).isna().all()


def test_categories_that_become_the_same_are_joined():
    fixed = charsift.fix_column(pandas.Series(GIVEN, dtype="category"))
    assert fixed.astype(object).where(fixed.notna(), None).tolist() == RIGHT
    assert len(fixed.cat.categories) == 6


@pytest.mark.parametrize("type", [pyarrow.string(), pyarrow.large_string(), pyarrow.string_view()])
def test_arrow(type):
    assert charsift.fix_column(pyarrow.array(["Ã©", *GIVEN], type)[1:]).equals(pyarrow.array(RIGHT, type))
    fixed = charsift.fix_column(pyarrow.chunked_array([GIVEN[:3], [], GIVEN[3:]], type))
    assert fixed.equals(pyarrow.chunked_array([RIGHT], type))
    for empty in pyarrow.chunked_array([], type), pyarrow.nulls(2, type), pyarrow.nulls(2):
        assert charsift.fix_column(empty).equals(empty)


def test_an_arrow_dictionary():
    fixed = charsift.fix_column(pyarrow.array(GIVEN).dictionary_encode())
    assert fixed.equals(pyarrow.array(RIGHT).dictionary_encode())


def test_an_arrow_dictionary_keeps_its_order_and_its_unused_values():
    def ordered(values, categories):
        return pyarrow.array(pandas.Categorical(values, pandas.Index(categories, object), ordered=True))

    given = ordered(["Ã©levÃ©", None, "bas", "élevé"], ["bas", "moyen", "Ã©levÃ©", "élevé"])
    right = ordered(["élevé", None, "bas", "élevé"], ["bas", "moyen", "élevé"])
    assert charsift.fix_column(given).equals(right)
    assert charsift.fix_column(pyarrow.chunked_array([given[:1], given[1:]])).chunk(0).equals(right)
    assert charsift.fix_column(pyarrow.chunked_array([], given.type)).type == given.type


@pytest.mark.parametrize(
    "dtype", [polars.String, polars.Categorical, polars.Enum([one for one in GIVEN if one is not None])]
)
@pytest.mark.parametrize("has_pyarrow", [True, False])
def test_polars(dtype, has_pyarrow, monkeypatch):
    if not has_pyarrow:
        monkeypatch.setattr(polars.Series, "to_arrow", Mock(side_effect=ModuleNotFoundError))
    given = polars.Series("name", GIVEN, dtype)
    fixed = charsift.fix_column(given)
    assert (fixed.name, fixed.to_list(), fixed.dtype.base_type()) == ("name", RIGHT, given.dtype.base_type())
    assert given.to_list() == GIVEN


@pytest.mark.parametrize("dtype", [object, str, numpy.dtypes.StringDType()])
def test_numpy(dtype):
    given = numpy.array([["cafÃ©", "a"], ["…", "MÃ¡laga"]], dtype).T
    fixed = charsift.fix_column(given, typography=True)
    assert (fixed.tolist(), fixed.dtype) == ([["café", "..."], ["a", "Málaga"]], given.dtype)
    assert given[0, 0] == "cafÃ©"


def test_numpy_strings_grow_and_keep_their_mask():
    assert charsift.fix_column(numpy.array(["…"]), typography=True).tolist() == ["..."]
    assert charsift.fix_column(numpy.array([b"K\xf6ln", b"a"])).tolist() == ["Köln", "a"]
    assert charsift.fix_column(numpy.ma.array(["cafÃ©", "b"], mask=[0, 1])).tolist() == ["café", None]


def test_the_column_is_evidence():
    words = ["Мир", "Да", "Я", *["Привет, как дела", "Это хороший день", "Москва и область"] * 5]
    garbled = [word.encode("cp1251").decode("cp1252") for word in words]
    assert charsift.fix(garbled[2]) == garbled[2]
    assert charsift.fix_column(garbled) == words


def test_a_serialized_string_gives_a_warning():
    with pytest.warns(UnicodeWarning, match="first in row 1"):
        charsift.fix_column(["cafÃ©", 's:7:"cafÃ©";'])


@pytest.mark.parametrize(
    "values",
    [
        "text",
        b"bytes",
        ["a", 1],
        {"a": "b"},
        None,
        numpy.arange(3),
        pandas.Series([1]),
        pandas.DataFrame({"a": ["b"]}),
        polars.Series([1]),
        pyarrow.array([1]),
        pyarrow.array([["a"]]),
        pyarrow.table({"a": ["b"]}),
    ],
)
def test_what_is_no_column_of_text_is_refused(values):
    with pytest.raises(TypeError):
        charsift.fix_column(values)


@pytest.mark.parametrize(
    "value",
    [
        ["a"],
        numpy.array(["a"], object),
        numpy.array(["a"]),
        numpy.arange(3),
        array.array("i"),
        pandas.Series(["a"]),
        1,
        None,
    ],
)
def test_fix_refuses_what_is_neither_text_nor_bytes(value):
    with pytest.raises(TypeError, match="expected str or bytes"):
        charsift.fix(value)


@pytest.mark.parametrize("call", [charsift.decode, charsift.detect, charsift.convert, charsift.explain, charsift.check])
def test_the_pointers_of_an_object_array_are_not_read_as_bytes(call):
    for step in (1, 2):
        with pytest.raises(TypeError, match="array of objects"):
            call(numpy.array([b"a", b"b", b"c"], object)[::step])


def test_fix_takes_a_type_and_fields():
    given = '{"a": "caf\\u00c3\\u00a9", "b": "cafÃ©"}'
    assert charsift.fix(bytearray(given.encode())) == '{"a": "caf\\u00c3\\u00a9", "b": "café"}'
    assert charsift.fix(given, type="json") == charsift.fix(given, type="auto") == '{"a": "caf\\u00e9", "b": "café"}'
    assert charsift.fix(given.encode(), fields=["a"]) == '{"a": "caf\\u00e9", "b": "cafÃ©"}'
    with pytest.raises(KeyError, match='no key is named "z"'):
        charsift.fix(given, fields="z")
    with pytest.raises(ValueError, match="only JSON and CSV"):
        charsift.fix(given, type="xml", fields=["a"])
