import csv
import gzip
import io
import subprocess

import pandas
import pytest

import charsift

from .samples import FRENCH, LEGACY, RUSSIAN

WITH_MARKS = [(FRENCH, None, codec) for codec in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32")]


@pytest.mark.parametrize(("text", "_", "codec"), LEGACY + WITH_MARKS)
def test_csv_and_pandas_read_it(tmp_path, text, _, codec):
    path = tmp_path / "a.csv"
    path.write_bytes(f'id,note\r\n1,"{text}\r\n{text}"\r\n'.encode(codec))
    rows = [["id", "note"], ["1", f"{text}\r\n{text}"]]
    with charsift.open(path, newline="") as file:
        assert list(csv.reader(file)) == rows
        file.seek(0)
        table = pandas.read_csv(file, dtype=str)
        assert [list(table.columns), *table.values.tolist()] == rows
    assert file.closed


@pytest.mark.parametrize("kind", ["path", "bytes path", "gzip", "memory", "pipe"])
def test_the_first_legacy_byte_may_come_late(tmp_path, kind):
    text = "plain,row\n" * 500_000 + RUSSIAN
    data, path = text.encode("cp1251"), tmp_path / "a.csv"
    path.write_bytes(data)
    with subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as cat:
        sources = {
            "path": lambda: str(path),
            "bytes path": lambda: bytes(path),
            "gzip": lambda: gzip.open(io.BytesIO(gzip.compress(data, 1))),  # noqa: SIM115
            "memory": lambda: io.BytesIO(data),
            "pipe": lambda: cat.stdout,
        }
        with charsift.open(sources[kind]()) as file:
            assert file.encoding == "charsift-windows-1251"
            assert file.read() == text


def test_the_extension_and_the_options_count(tmp_path):
    path = tmp_path / "a.css"
    path.write_bytes(b'@charset "koi8-r";')
    for options, encoding in ({}, "charsift-koi8-r"), ({"encoding": "utf8"}, "utf-8"):
        with charsift.open(path, "rt", **options) as file:
            assert file.encoding == encoding


def test_nothing_is_lost_in_silence():
    data = (FRENCH * 20).encode() + b"\xff."
    with pytest.raises(UnicodeDecodeError):
        charsift.open(io.BytesIO(data)).read()
    assert charsift.open(io.BytesIO(data), errors="replace").read() == FRENCH * 20 + "\ufffd."
    with pytest.warns(UnicodeWarning, match="the bytes look like UTF-8"):
        charsift.open(io.BytesIO(b"<meta charset=latin1>" + FRENCH.encode()))
    with pytest.warns(UnicodeWarning, match="binary"):
        charsift.open(io.BytesIO(b"PK\x03\x04\x14\0\0\0\x08\0\x01\x02\x9f\xe3"))


def test_what_it_refuses(tmp_path):
    assert charsift.open(io.BytesIO()).read() == ""
    with pytest.raises(FileNotFoundError):
        charsift.open(tmp_path / "missing")
    with pytest.raises(ValueError, match="only reads"):
        charsift.open(tmp_path / "new", "w")
    with pytest.raises(TypeError, match="'rb'"):
        charsift.open(io.StringIO("a"))
    with pytest.raises(LookupError, match=r"use decode\(\)"):
        charsift.open(io.BytesIO(b"a"), encoding="scsu")
