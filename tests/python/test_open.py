import bz2
import csv
import gzip
import io
import lzma
import subprocess
import sys
import zipfile
from xml.etree import ElementTree

import duckdb
import lz4.frame
import pandas
import polars
import pyarrow.csv
import pytest
import zstandard

import charsift

from .samples import FRENCH, LEGACY, RUSSIAN

# Windows has no cat.
CAT = [sys.executable, "-c", "import shutil, sys; shutil.copyfileobj(open(sys.argv[1], 'rb'), sys.stdout.buffer)"]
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
    with subprocess.Popen([*CAT, path], stdout=subprocess.PIPE) as cat:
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


TABLE = f"id,note\r\n1,{RUSSIAN.replace(',', '')}\r\n"


@pytest.mark.parametrize("codec", ["cp1251", "utf-8-sig", "utf-16"])
def test_the_mode_rb_gives_utf8_to_every_library(tmp_path, codec):
    path, note = tmp_path / "a.csv", TABLE.split(",")[-1].rstrip()
    path.write_bytes(TABLE.encode(codec))
    readers = [
        lambda file: pandas.read_csv(file)["note"][0],
        lambda file: polars.read_csv(file)["note"][0],
        lambda file: pyarrow.csv.read_csv(file)["note"][0].as_py(),
        lambda file: duckdb.read_csv(file).fetchall()[0][1],
    ]
    for read in readers:
        with charsift.open(path, "rb") as file:
            assert read(file) == note
    with charsift.open(path, "rb") as file:
        assert file.seek(0, io.SEEK_END) == len(TABLE.encode())
        assert (file.seek(3), file.read()) == (3, TABLE.encode()[3:])


@pytest.mark.parametrize("codec", ["koi8-r", "utf-16"])
def test_the_mode_rb_keeps_a_declaration_true(codec):
    data = f'<?xml version="1.0" encoding="{codec}"?><a>Мир</a>'.encode(codec)
    assert ElementTree.parse(charsift.open(io.BytesIO(data), "rb")).getroot().text == "Мир"


@pytest.mark.parametrize("fix", [False, True])
@pytest.mark.parametrize(
    ("codec", "options"),
    [
        ("cp1251", {"encoding": "cp1251"}),
        ("cp1251", {"content_type": "text/html; charset=windows-1251"}),
        ("cp1251", {"trust": "bytes"}),
        ("utf-8", {"trust": "bytes"}),
        ("utf-8-sig", {}),
        ("utf-16", {}),
    ],
)
@pytest.mark.filterwarnings("ignore::UnicodeWarning")
def test_the_mode_rb_also_rewrites_a_declaration_that_was_overruled(codec, options, fix):
    page = "<!doctype html><html><head>{}</head><p>Свежий хлеб каждое утро"
    for old, new in (("<meta charset=latin1>", "<meta charset=UTF-8>"), ("", "")):
        file = charsift.open(io.BytesIO(page.format(old).encode(codec)), "rb", fix=fix, **options)
        assert file.read().decode() == page.format(new)


def test_fix_reads_the_legacy_lines_of_a_mixed_file_in_the_chosen_encoding():
    legacy, modern = b"caf\xe9 cr\xe8me\n" * 20, "Свежий хлеб каждое утро\n"
    for codec in ("cp1252", "cp1250"):
        text = charsift.open(io.BytesIO(legacy + modern.encode()), fix=True, encoding=codec).read()
        assert text == legacy.decode(codec) + modern


@pytest.mark.parametrize("options", [{}, {"mode": "rb"}])
def test_no_error_handler_is_the_strict_one(options):
    with pytest.raises(UnicodeDecodeError):
        charsift.open(io.BytesIO((FRENCH * 20).encode() + b"\xff."), errors=None, **options).read()


def test_an_interrupted_read_is_not_taken_for_the_end():
    class Interrupted(io.BytesIO):
        def read1(self, size):
            if self.tell() > 0:
                raise KeyboardInterrupt
            return super().read1(size)

    file = charsift.open(Interrupted((FRENCH * 5000).encode()), "rb")
    with pytest.raises(KeyboardInterrupt):
        file.read()
    with pytest.raises(OSError, match="interrupted"):
        file.read()


def test_the_mode_rb_fails_at_every_read_behind_malformed_bytes():
    data = (FRENCH * 20).encode() + b"\xff."
    file = charsift.open(io.BytesIO(data), "rb")
    for _ in range(2):
        with pytest.raises(UnicodeDecodeError, match=f"offset {len(data) - 2}"):
            file.read()
    with pytest.warns(UnicodeWarning, match="replaced"):
        assert charsift.open(io.BytesIO(data), "rb", errors="replace").read().endswith("\ufffd.".encode())


def zipped(data):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("folder/a.csv", data)
    return packed.getvalue()


def in_two_frames(compress):
    return lambda data: compress(data[:9]) + compress(data[9:])


PACKERS = [gzip.compress, bz2.compress, lzma.compress, zstandard.compress, lz4.frame.compress]


def behind_a_skippable_frame(data):
    return b"\x50\x2a\x4d\x18\x04\0\0\0size" + zstandard.compress(data)


@pytest.mark.parametrize("pack", [*map(in_two_frames, PACKERS), zipped, behind_a_skippable_frame])
def test_a_file_may_be_compressed(tmp_path, pack):
    text, path = TABLE * 3000, tmp_path / "a"
    path.write_bytes(pack(text.encode("cp1251")))
    with charsift.open(path, newline="") as file:
        assert file.read() == text
    if pack is zipped:
        return
    with subprocess.Popen([*CAT, path], stdout=subprocess.PIPE) as cat, charsift.open(cat.stdout, "rb") as file:
        assert file.read() == text.encode()
    with pytest.raises(EOFError):
        charsift.open(io.BytesIO(path.read_bytes()[:-6])).read()


@pytest.mark.parametrize(
    ("data", "text"),
    [
        ("\ufeffa,cafÃ©\n".encode(), "a,café\n"),
        ("a,cafÃ©\n".encode("utf-16"), "a,café\n"),
        (b'{"a":"caf\\u00c3\\u00a9"}', '{"a":"caf\\u00e9"}'),
        (f"{FRENCH}\n".encode("cp1252") * 3 + f"{FRENCH}\n".encode(), f"{FRENCH}\n" * 4),
        (RUSSIAN.encode("koi8-r"), RUSSIAN),
    ],
)
def test_fix_repairs_what_is_read(data, text):
    assert charsift.open(io.BytesIO(data), fix=True).read() == text
    assert charsift.open(io.BytesIO(gzip.compress(data)), "rb", fix=True).read() == text.encode()
