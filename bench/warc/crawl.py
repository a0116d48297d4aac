"""Times `charsift warc` beside other readers. Usage: crawl.py BUILD CORPUS"""

import gzip
import importlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from processes import Command, Figure, best_seconds, report

SIZE = 1_000_000_000
# Pages as Common Crawl stores them: not chunked and not compressed, each with a request and a metadata record.
SAMPLES = ("resiliparse/warcfile.warc.gz", "whirlwind/whirlwind.warc.gz", "jwarc/cc.warc.gz")
MORE_PAGES = ("dolma/sample-0000.warc.gz", "stormcrawler/test.warc.gz", "aut/example.warc.gz")


def member(kind: str, url: str, block: bytes) -> bytes:
    fields = f"WARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Date: 2024-05-18T01:58:10Z\r\n"
    fields += f"WARC-Record-ID: <urn:bench:{len(block)}>\r\nContent-Type: application/http; msgtype={kind}\r\n"
    return gzip.compress(f"WARC/1.0\r\n{fields}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n", 6)


def pages_of(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        for record in importlib.import_module("warcio").ArchiveIterator(file):
            is_page = record.rec_type == "response" and record.http_headers
            content_type = record.http_headers.get_header("Content-Type", "") if is_page else ""
            if "html" in content_type and len(body := record.content_stream().read()) > 5000:
                url = record.rec_headers["WARC-Target-URI"]
                head = f"HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\nContent-Length: {len(body)}\r\n\r\n"
                yield member("request", url, b"GET / HTTP/1.1\r\n\r\n") + member("response", url, head.encode() + body)


def write_archive(corpus: Path, path: Path) -> None:
    block = b"".join((corpus / name).read_bytes() for name in SAMPLES)
    block += b"".join(page for name in MORE_PAGES for page in pages_of(corpus / name))
    with path.open("wb") as file:
        file.writelines([block] * (SIZE // len(block) + 1))


def speed(build: Path, archive: Path) -> Iterator[Figure]:
    cores = sorted(os.sched_getaffinity(0))
    summary = archive.with_name("summary.json")
    ours: list[str | Path] = [build / "charsift", "warc", "--summary", summary, archive]
    bare: list[str | Path] = [build / "bench/warc/bare_inflate", archive]
    commands = [Command(ours, cores=set(cores[:1])), Command(ours, cores=set(cores[:2])), Command(bare)]
    one, two, floor = best_seconds(commands, rounds=3)
    inflated = int(subprocess.check_output(bare)) / 1e6
    counts = json.loads(summary.read_text())
    print(
        f"{archive.stat().st_size / 1e6:.0f} MB stored, {inflated:.0f} MB inflated, {counts['rows']:,} pages,", end=" "
    )
    print(f"{100 * counts['encodings']['UTF-8'] / counts['rows']:.0f}% of them UTF-8")
    print(f"One core: {inflated / one:.0f} MB/s inflated, {counts['rows'] / one:,.0f} pages a second")
    for reader, target in (("warcio", 3.5), ("fastwarc", 1)):
        script = Path(__file__).with_name("readers.py")
        [seconds] = best_seconds([Command([sys.executable, script, reader, archive], cores=set(cores[:1]))], rounds=1)
        yield Figure(f"{reader} {inflated / seconds:.0f} MB/s", seconds / one, "x", "at least", target)
    yield Figure(f"libdeflate {inflated / floor:.0f} MB/s", floor / one, "x", "at least", 0.5)
    yield Figure(f"two cores {inflated / two:.0f} MB/s", one / two, "x", "at least", 1.4)


def memory(build: Path, archive: Path) -> Iterator[Figure]:
    once, tenfold = (Command([build / "charsift", "warc"], [archive] * count).peak_megabytes() for count in (1, 10))
    yield Figure("peak memory", once, " MB", "under", 200)
    # The margin is for noise.
    yield Figure("at ten times the input", tenfold / once, "x", "under", 1.2)


def main() -> int:
    build, corpus = map(Path, sys.argv[1:])
    with tempfile.TemporaryDirectory() as work:
        archive = Path(work) / "crawl.warc.gz"
        write_archive(corpus, archive)
        return report([("Speed", partial(speed, build, archive)), ("Memory", partial(memory, build, archive))])


if __name__ == "__main__":
    sys.exit(main())
