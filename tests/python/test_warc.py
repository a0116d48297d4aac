"""The command's tests cover the reader. These hold `read_warc` and `decode_arrow` to the command."""

import io
import json
import subprocess
import sys

import pandas
import pyarrow as pa
import pytest

import charsift
from cli.archives import RUSSIAN, gz, http, page, pages, record

CP1251 = RUSSIAN.encode("cp1251")
PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(256))
ODD = [
    record(http(CP1251)),
    record(http("cafÃ© and cafe\u0301", status="404")),
    record(http("")),
    record(b"plain", "", kind="resource", content_type="text/plain"),
    record(http(PNG, content_type="image/png")),
]


def rows_of(reader):
    return [row for batch in reader for row in batch.to_pylist()]


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ([], {}),
        (["--fix", "--normalize=nfc", "--threads=3"], {"fix": True, "form": "NFC", "threads": 3}),
        (["--trust=declared", "--max-size=100"], {"trust": "declared", "max_size": 100}),
    ],
)
def test_rows_and_summary_are_those_of_the_command(run, tmp_path, flags, options):
    path = tmp_path / "crawl 100%.warc.gz"
    path.write_bytes(b"".join(map(gz, [*ODD, *pages(200)])))
    lines = run("warc", "--summary", "summary", *flags, path).stdout.splitlines()
    reader = charsift.read_warc(path, **options)
    assert [list(row.items()) for row in rows_of(reader)] == [list(json.loads(line).items()) for line in lines]
    assert reader.summary == json.loads((tmp_path / "summary").read_text())
    assert len(lines) == 204


def test_a_long_file_streams_in_valid_batches():
    file = io.BytesIO(b"".join(pages(50, words=3000)) * 30)
    reader = charsift.read_warc(file)
    first = next(reader)
    assert file.tell() < len(file.getvalue()) / 2 and reader.summary["rows"] == len(first)
    table = pa.Table.from_batches([first, *reader], reader.schema)
    table.validate(full=True)
    assert table["text"].to_pylist() == [page(number, 3000) for number in range(50)] * 30
    assert table["file"].unique().to_pylist() == ["-"] and not file.closed


def test_it_is_an_arrow_stream_with_a_schema_even_if_empty(tmp_path):
    (tmp_path / "a b").write_bytes(b"".join(pages(3)))
    table = pa.table(charsift.read_warc(f"file://{tmp_path}/a b"))
    empty = pa.table(charsift.read_warc(io.BytesIO()))
    assert (len(table), len(empty), empty.schema) == (3, 0, table.schema)


def test_damage_is_a_warning_and_a_flood_is_only_counted():
    reader = charsift.read_warc(io.BytesIO((pages(1)[0] + b"junk\r\n") * 50))
    with pytest.warns(UserWarning, match=r"-: offset \d+: no record starts here") as caught:
        assert len(rows_of(reader)) == 50
    assert [str(warning.message) for warning in caught] == reader.problems and caught[0].filename == __file__
    assert (len(reader.problems), reader.summary["problems"]) == (20, 50)


def test_a_folder_or_a_list_is_read_as_one(run, tmp_path):
    (tmp_path / "deep").mkdir()
    paths = [tmp_path / "a.warc", tmp_path / "deep/b.warc.gz"]
    paths[0].write_bytes(b"".join(pages(2)))
    paths[1].write_bytes(b"".join(map(gz, ODD)))
    (tmp_path / "warc.paths").write_text("a.warc\ndeep/b.warc.gz\n")
    lines = run("warc", "--summary", "summary", *paths).stdout.splitlines()
    for source in tmp_path, paths, [paths[0], tmp_path / "deep"], tmp_path / "warc.paths":
        reader = charsift.read_warc(source)
        assert rows_of(reader) == list(map(json.loads, lines))
        assert reader.summary == json.loads((tmp_path / "summary").read_text())
    with pytest.warns(UserWarning, match="not a WARC"):
        assert len(rows_of(charsift.read_warc([__file__, paths[0]]))) == 2
    with pytest.raises(FileNotFoundError):
        charsift.read_warc([paths[0], tmp_path / "missing"])


def test_errors(tmp_path):
    with pytest.raises(FileNotFoundError):
        charsift.read_warc(tmp_path / "missing")
    with pytest.raises(ValueError, match="offset 0: it is not a WARC or ARC file"):
        list(charsift.read_warc(__file__))
    for wrong in (io.StringIO(), [1], b"WARC/1.0"):
        with pytest.raises(TypeError, match="expected a path, a file"):
            charsift.read_warc(wrong)
    for options in ({"max_size": 0}, {"max_size": 1 << 30}, {"threads": -1}, {"form": "x"}, {"trust": "me"}):
        with pytest.raises(ValueError):
            charsift.read_warc(__file__, **options)


def test_a_failed_read_is_not_taken_for_the_end():
    class Failing(io.BytesIO):
        def read(self, size):
            if self.tell():
                raise ConnectionResetError
            return super().read(300_000)

    with pytest.raises(ConnectionResetError):
        list(charsift.read_warc(Failing(b"".join(map(gz, pages(400)))), threads=3))


def test_closing_ends_it(tmp_path):
    (tmp_path / "a").write_bytes(pages(1)[0])
    with charsift.read_warc(tmp_path / "a") as reader:
        pass
    assert list(reader) == []


def test_pyarrow_is_needed_only_when_used():
    script = "import sys; sys.modules['pyarrow'] = None; import charsift; charsift.read_warc('a')"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stderr.endswith("this needs pyarrow: install charsift with its extra [arrow]\n")


DATA = [CP1251, None, RUSSIAN.encode("koi8-r"), b"", PNG, b"<p>v\xe8", b"<p>v\xe8", CP1251, RUSSIAN.encode() + b"\xff."]
TYPES = [None, "text/html", "text/html; charset=koi8-r", None, None, None, None, *["text/html; charset=utf-8"] * 2]
URLS = [None] * 5 + ["http://a.cz/", "http://a.fr/", None, None]
DECODED = [
    (RUSSIAN, "windows-1251", "detected", False, 0),
    (None,) * 5,
    (RUSSIAN, "KOI8-R", "header", False, 0),
    ("", "windows-1252", "default", False, 0),
    (None,) * 5,
    ("<p>vč", "windows-1250", "detected", False, 0),
    ("<p>vè", "windows-1252", "detected", False, 0),
    (RUSSIAN, "windows-1251", "detected", True, 0),
    (RUSSIAN + "\ufffd.", "UTF-8", "header", False, 1),
]


def typed(values, binary, string):
    return pa.array(values, binary if values is DATA else string)


COLUMNS = {
    "list": list,
    "pandas": lambda values: pandas.Series([float("nan") if value is None else value for value in values]),
    "array": pa.array,
    "large": lambda values: typed(values, pa.large_binary(), pa.large_string()),
    "view": lambda values: typed(values, pa.binary_view(), pa.string_view()),
    "dictionary": lambda values: pa.array(values).dictionary_encode(),
    "chunks": lambda values: pa.chunked_array([pa.array(values)[:3], pa.array(values)[3:3], pa.array(values)[3:]]),
    "slice": lambda values: pa.array(values[::-1] + values * 2)[len(values) : 2 * len(values)],
}


@pytest.mark.parametrize("kind", COLUMNS)
def test_columns_of_any_kind(kind):
    batch = charsift.decode_arrow(*map(COLUMNS[kind], (DATA, TYPES, URLS)))
    batch.validate(full=True)
    assert batch.schema.names == ["text", "encoding", "source", "contradicted", "replacements"]
    assert [tuple(row.values()) for row in batch.to_pylist()] == DECODED


def test_slices_without_nulls_and_columns_without_values():
    data = pa.array([b"a", b"bc", b"d"], pa.large_binary())
    assert charsift.decode_arrow(data[1:2], [None])["text"].to_pylist() == ["bc"]
    for nothing in ([], data[:0], pa.chunked_array([], pa.binary()), [None, None]):
        batch = charsift.decode_arrow(nothing)
        assert batch["text"].to_pylist() == [None] * len(nothing) and batch.schema == charsift.decode_arrow(data).schema


def test_options_and_one_header_for_all_rows():
    data = ["cafÃ©".encode(), "e\u0301".encode()]
    assert charsift.decode_arrow(data, fix=True, form="NFC")["text"].to_pylist() == ["café", "é"]
    batch = charsift.decode_arrow(data, "text/html; charset=koi8-r", trust="declared")
    assert batch["text"].to_pylist() == [one.decode("koi8-r") for one in data]


def test_wrong_columns():
    with pytest.raises(TypeError, match="undecoded bytes, not of string"):
        charsift.decode_arrow(["text"])
    with pytest.raises(TypeError, match="for one document"):
        charsift.decode_arrow(b"page")
    with pytest.raises(TypeError, match="url must be a column of strings, not of int64"):
        charsift.decode_arrow([b"a"], url=[1])
    with pytest.raises(ValueError, match="content_type has 2 rows, but data has 1"):
        charsift.decode_arrow([b"a"], ["a", "b"])
