"""The parts of the Spark job that need no Spark. tests/spark runs the whole."""

import gzip
import os

import pyarrow as pa
import pyarrow.parquet
import pytest

from charsift import _parquet, spark
from charsift._inputs import find_archives
from charsift._location import Location
from cli.archives import page, pages

LINES = ["crawl-data/CC-1/segments/1/a.warc.gz", "crawl-data/CC-1/segments/é 2/a.warc.gz"]
CLEAN = "\n".join(LINES) + "\n"


@pytest.fixture(autouse=True)
def mirror(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "out").mkdir()
    for line in LINES:
        (tmp_path / line).parent.mkdir(parents=True)
        (tmp_path / line).write_bytes(b"".join(pages(3)))
    return [Location(str(tmp_path / line)) for line in LINES]


def find(*inputs, base=None):
    return find_archives(map(Location.parse, inputs), base and Location.parse(base))


def convert(archive, **options):
    return _parquet.convert(archive, Location("out"), options)


@pytest.mark.parametrize(
    "saved",
    [
        gzip.compress(CLEAN.encode()),
        CLEAN.strip().encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        ("# The first two\n\n" + CLEAN.replace("\n", " \t\n\n  ") + CLEAN).encode(),
    ],
    ids=["gzip", "no last line end", "Notepad", "PowerShell", "comments, blanks and repeats"],
)
def test_lists_as_people_save_them(mirror, tmp_path, saved):
    (tmp_path / "warc.paths.gz").write_bytes(saved)
    assert find("warc.paths.gz") == mirror


def test_where_relative_paths_start(mirror, tmp_path):
    for folder in ("crawl-data/CC-1", "out"):
        (tmp_path / folder / "First.TXT").write_text(CLEAN)
    assert find("crawl-data/CC-1/First.TXT") == find("out/First.TXT", base="./") == mirror
    with pytest.raises(ValueError, match="is missing; if the listed files are elsewhere, give --base"):
        find("out/First.TXT")
    (tmp_path / "out/paths").write_text(f"{mirror[0].path}\nfile://{mirror[1].path}")
    assert find("out/paths") == mirror


def test_an_archive_is_found_once_however_it_is_named(mirror, tmp_path):
    (tmp_path / "crawl-data/index.cdx").touch()
    (tmp_path / "link").symlink_to(LINES[0])
    assert find("crawl-data/", "link", f"out/../{LINES[1]}", ".") == mirror


def test_mistakes_are_found_before_spark_starts(tmp_path, capsys):
    (tmp_path / "cut.paths.gz").write_bytes(gzip.compress(CLEAN.encode())[:-9])
    for arguments, message in [
        (["out", "-o", "out"], "out: it holds no WARC"),
        (["cut.paths.gz", "-o", "out"], "cut.paths.gz: the list is damaged"),
        (["none.paths", "-o", "out"], "No such file"),
        ([LINES[0], "-o", LINES[1]], " exists"),
        ([LINES[0], "-o", "out", "--max-size", "300M"], "to 256 MiB"),
        (["unknown://me:secret@a/b", "-o", "out"], "unknown://a"),
    ]:
        assert spark.main(arguments) == 2
        assert message in capsys.readouterr().err


def test_archives_of_one_name_get_a_file_each_and_are_then_kept(mirror):
    first = [convert(archive) for archive in mirror]
    assert pa.parquet.read_table("out")["text"].to_pylist() == [page(0), page(1), page(2)] * 2
    os.remove(LINES[0])
    assert [outcome.state for outcome in first] == ["written"] * 2
    assert [convert(archive) for archive in mirror] == [outcome._replace(state="kept") for outcome in first]


def test_an_archive_that_has_grown_is_read_again(mirror, tmp_path):
    convert(mirror[0])
    (tmp_path / LINES[0]).write_bytes(b"".join(pages(5)))
    assert convert(mirror[0]).state == "written" and len(pa.parquet.read_table("out")) == 5


def test_other_options_and_foreign_files_are_not_taken_as_finished(mirror, tmp_path):
    convert(mirror[0], fix=False)
    assert "use another --output" in convert(mirror[0], fix=True).messages[0]
    next((tmp_path / "out").iterdir()).write_text("PAR1")
    assert "delete it and run again" in convert(mirror[0], fix=False).messages[0]


def test_version_1_of_the_name_and_the_footer():
    footer = '{"version": 1, "size": 9, "options": {"fix": true}, "summary": {"rows": 7}, "problems": ["cut"]}'
    table = pa.table({"text": [""]}, metadata={"charsift": footer})
    pa.parquet.write_table(table, "out/-a-.warc-a3978ffbd82d5a3b.parquet")
    assert convert(Location("/gone/_a*.warc"), fix=True) == ("kept", {"rows": 7}, ["cut"])


@pytest.mark.parametrize(("failures", "state"), [(2, "written"), (3, "failed")])
def test_a_passing_fault_is_retried_and_leaves_nothing(mirror, monkeypatch, failures, state):
    faults = [OSError("slow down")] * failures

    def flush(_):
        if faults:
            raise faults.pop()

    monkeypatch.setattr(os, "fsync", flush)
    monkeypatch.setattr(_parquet.time, "sleep", lambda _: None)
    assert convert(mirror[0]).state == state
    assert os.listdir("out") == ([_parquet.parquet_name(mirror[0])] if state == "written" else [])


def test_only_this_jobs_drafts_are_removed(mirror, tmp_path):
    own, other = (f".{_parquet.parquet_name(archive)}.{'0' * 32}.tmp" for archive in mirror)
    for name in (own, other, ".notes.tmp"):
        (tmp_path / "out" / name).touch()
    _parquet.remove_drafts(Location("out"), mirror[:1])
    assert set(os.listdir("out")) == {other, ".notes.tmp"}
