"""The whole job on real Spark. tests/python/test_parquet.py has what needs no Spark."""

import gzip
import json
import os
import shutil
import sys
from pathlib import Path

import pytest

pyspark = pytest.importorskip("pyspark", reason="needs Spark; run scripts/test-spark")

import pyarrow as pa  # noqa: E402
import pyarrow.parquet  # noqa: E402

import charsift.spark  # noqa: E402
from charsift import _parquet  # noqa: E402
from charsift._location import Location  # noqa: E402
from cli.archives import gz, http, page, pages, record  # noqa: E402
from spark.conftest import kill_tree, wait_for  # noqa: E402

MEMBERS = [gz(one) for one in pages(120)]


def rows_in(folder, **options):
    return sorted(pa.parquet.read_table(folder, **options).to_pylist(), key=lambda row: (row["file"], row["offset"]))


def test_a_killed_executor_changes_nothing(start, run, tmp_path):
    paths = [tmp_path / f"{number}.warc.gz" for number in range(6)]
    for number, path in enumerate(paths):
        path.write_bytes(b"".join(MEMBERS[number::6]))
    # One archive is a pipe at first, which holds its task still when it has written a part of its file.
    long = b"".join(MEMBERS) + gz(record(http(page(0) * 500))) * 50
    slow, stand_in = paths[2], tmp_path / "whole"
    stand_in.write_bytes(long + b"".join(MEMBERS) * 10)
    slow.unlink()
    os.mkfifo(slow)
    job = start(*paths, "--output", "out", "--master", "local-cluster[2,1,512]")

    def executors():
        assert job.poll() is None, job.finish()
        found = [one for one in job.children(recursive=True) if "--executor-id" in one.cmdline()]
        return found if len(found) == 2 else None

    def writes_draft(executor):
        files = [file.path for worker in executor.children(recursive=True) for file in worker.open_files()]
        return any("/.2.warc.gz-" in path and os.path.getsize(path) > 1000 for path in files)

    both = wait_for(executors)
    wait_for(lambda: list(tmp_path.glob("out/.2.warc.gz-*")))
    with slow.open("wb") as pipe:
        pipe.write(stand_in.read_bytes())
        [victim] = wait_for(lambda: list(filter(writes_draft, both)))
        listening = [one.laddr.ip for java in job.children(recursive=True) for one in java.connections()]
        assert {address.removeprefix("::ffff:") for address in listening} == {"127.0.0.1"}
        assert not list(tmp_path.glob("out/2.*"))
        stand_in.replace(slow)
        kill_tree(victim)
    summary = job.finish()

    assert "ExecutorLostFailure" in job.messages or "Lost executor" in job.messages
    single = run("warc", "--threads", "1", "--summary", "summary", *paths)
    assert rows_in(tmp_path / "out") == list(map(json.loads, single.stdout.splitlines()))
    assert summary.pop("files")["failed"] == 0 and summary == json.loads((tmp_path / "summary").read_text())
    assert len(os.listdir(tmp_path / "out")) == 6


def test_a_rerun_under_spark_submit_does_only_what_is_left(start, tmp_path, monkeypatch):
    (tmp_path / "a.warc.gz").write_bytes(b"".join(MEMBERS[:3]) + MEMBERS[3][:-99])
    arguments = ["a.warc.gz", "b.warc.gz", "-o", "out"]
    job = start(*arguments)
    assert job.finish(exit=2)["files"] == {"written": 1, "kept": 0, "failed": 1}
    assert f"{tmp_path}/b.warc.gz: no such file" in job.messages
    [first] = (tmp_path / "out").iterdir()
    before = first.stat()

    (tmp_path / "b.warc.gz").write_bytes(b"".join(MEMBERS[4:9]))
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    monkeypatch.setenv("SPARK_HOME", str(Path(pyspark.__file__).parent))
    submit = shutil.which("spark-submit", path=Path(pyspark.__file__).parent / "bin")
    job = start(*arguments, launcher=[submit, "--master", "local[1]", charsift.spark.__file__])
    summary = job.finish(exit=1)
    assert (summary["files"], summary["rows"]) == ({"written": 1, "kept": 1, "failed": 0}, 9)
    assert "a.warc.gz: offset " in job.messages
    assert (first.stat().st_ino, first.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)
    assert len(rows_in(tmp_path / "out")) == 9


def put(s3, key, data):
    with s3.system.open_output_stream(f"crawl/{key}", compression=None) as file:
        file.write(data)


def keys(s3, folder):
    return [file.base_name for file in s3.system.get_file_info(pa.fs.FileSelector(f"crawl/{folder}"))]


def test_a_common_crawl_list_from_s3_to_s3(start, s3):
    names = [f"crawl-data/CC-TEST/segments/{number}/warc/a b%20+.warc.gz" for number in range(3)]
    for number, name in enumerate(names):
        put(s3, name, b"".join(MEMBERS[40 * number : 40 * number + 40]))
    put(s3, "crawl-data/CC-TEST/warc.paths.gz", gzip.compress("\n".join(names).encode()))
    job = start(s3("crawl-data/CC-TEST/warc.paths.gz"), s3("crawl-data/"), "--output", s3("out"))
    assert job.finish()["files"] == {"written": 3, "kept": 0, "failed": 0}
    rows = rows_in("crawl/out", filesystem=s3.system)
    expected = [(f"s3://crawl/{names[number // 40]}", page(number)) for number in range(120)]
    assert [(row["file"], row["text"]) for row in rows] == expected
    assert len(keys(s3, "out")) == 3


def test_on_s3_a_file_is_finished_whole_or_not_at_all(s3):
    put(s3, "good", b"".join(MEMBERS))
    put(s3, "bad", b"<html>")
    folder = Location.parse(s3("whole"))
    states = [_parquet.convert(Location.parse(s3(key)), folder, {}).state for key in ("bad", "none", "good", "good")]
    assert states == ["failed", "failed", "written", "kept"]
    assert keys(s3, "whole") == [_parquet.parquet_name(Location.parse(s3("good")))]


def test_credentials_in_a_uri_are_used_and_not_stored(s3):
    put(s3, "one", MEMBERS[0])
    [batch] = charsift.read_warc(s3("one", "dummy-key:dummy-secret@").replace("s3:", "s3a:"))
    assert batch["file"].to_pylist() == ["s3://crawl/one"]
    with pytest.raises(OSError, match="ACCESS_DENIED"):
        charsift.read_warc(s3("one", "dummy-key:mistyped@"))
