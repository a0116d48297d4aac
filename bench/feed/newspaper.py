"""Times census, map and feed beside plain.py, and checks every output. Usage: newspaper.py CHARSIFT TEXTS"""

import csv
import html
import os
import re
import subprocess
import sys
import tempfile
import time
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

import articles

COUNT = int(os.environ.get("BENCH_ARTICLES", "100000"))
ROW = f"{COUNT:,} articles: census, map and feed"


def measure(*words: str | Path) -> tuple[float, float]:
    """Seconds and peak megabytes. Earlier writes are synced first, so that no command pays for another's."""
    os.sync()
    with tempfile.NamedTemporaryFile("r") as report:
        start = time.perf_counter()
        timed = ["/usr/bin/time", "-f", "%M", "-o", report.name, *words]
        subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start, int(report.read()) * 1024 / 1e6


def read_table(path: Path) -> dict[int, str]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        cells = {int(row["code point"][2:], 16): row["replacement"] for row in csv.DictReader(file)}
    return {key: html.unescape(cell[1:-1]) for key, cell in cells.items() if cell}


def verify(output: Path, table: dict[int, str], sources: list[articles.Paragraphs]) -> None:
    paths = [output / articles.file_name(number) for number in range(COUNT)]
    for start in range(0, COUNT, 5000):
        subprocess.run(["xmllint", "--noout", *paths[start : start + 5000]], check=True)
    for number, path in enumerate(paths):
        root = ElementTree.fromstring(data := path.read_bytes())
        texts = [unicodedata.normalize("NFC", text).translate(table) for text in articles.article(number, sources)[1]]
        if not data.isascii() or [root.get("headline"), *(child.text for child in root)] != texts:
            raise RuntimeError(f"{path} is not ASCII, or has not the text of its input")


def report(name: str, detail: str, figure: str, target: str = "", met: bool = True) -> bool:
    print(f"{name:<48}{detail:<30}{figure:>9}  {target:<15}{'' if met else 'MISSED'}", flush=True)
    return met


def compare(name: str, ours: float, theirs: float, target: float = 0) -> bool:
    detail, ratio = f"{ours:.2f} s, Python {theirs:.2f} s", theirs / ours
    return report(name, detail, f"{ratio:.1f}x", f"at least {target}x" if target else "", ratio >= target)


def main(charsift: str, texts: str, work: Path) -> int:
    sources, archive, table = articles.read_sources(Path(texts)), work / "archive", work / "map.csv"
    for number in range(COUNT):
        path = archive / articles.file_name(number)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(articles.article(number, sources)[0])

    def best(runs: Sequence[tuple[float, float]]) -> tuple[float, float]:
        return min(seconds for seconds, _ in runs), max(megabytes for _, megabytes in runs)

    plain: list[str | Path] = [sys.executable, Path(__file__).with_name("plain.py")]
    census = best([measure(charsift, "census", "--json", "--write-map", table, archive) for _ in range(3)])
    feeding: list[str | Path] = [charsift, "feed", "--map", table, "--unmapped", "escape", archive, "-o"]
    feed = best([measure(*feeding, work / f"feed-{run}") for run in range(3)])
    plain_census, _ = measure(*plain, "census", archive, work / "plain.csv")
    plain_feed, _ = measure(*plain, "feed", archive, work / "plain.csv", work / "plain")

    compare("  census and map", census[0], plain_census)
    compare("  feed", feed[0], plain_feed)
    fast = compare(ROW, census[0] + feed[0], plain_census + plain_feed, target=3.5)
    peak = max(census[1], feed[1])
    small = report(ROW, "peak memory", f"{peak:.0f} MB", "under 100 MB", peak < 100)
    verify(work / "feed-0", read_table(table), sources)
    print("Every output is ASCII, is well-formed for xmllint, and has the text of its input after mapping.")
    return 0 if fast and small else 1


if __name__ == "__main__":
    if re.search(os.environ.get("BENCH_ONLY", ""), ROW, re.IGNORECASE):
        with tempfile.TemporaryDirectory() as folder:
            sys.exit(main(sys.argv[1], sys.argv[2], Path(folder)))
