"""Times the repair of records made from the speed corpus, beside ftfy on the same values. Times are CPU times."""

import csv
import importlib
import io
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import charsift

ftfy, pandas, polars, pyarrow = map(importlib.import_module, ("ftfy", "pandas", "polars", "pyarrow"))
PROGRAM, CORPUS = sys.argv[1], Path(sys.argv[2])
RECORDS, PEER_RECORDS, GARBLED_SHARE = 200_000, 5_000, 0.01
MOST_MEMORY = 64
Record = dict[str, int | str]


class Row(NamedTuple):
    name: str
    speed: float
    """In MB/s, as is the peer's."""
    peer: float
    exact: float
    """The share of the values that are right afterwards."""
    memory: float | None = None


def garble(text: str) -> str:
    return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in text.encode())


def make_records(pattern: str) -> tuple[list[Record], list[Record]]:
    """As they are given, and as they should be. A title has up to five words and a text up to 200 characters."""
    texts = [path.read_text("utf-8") for path in sorted(CORPUS.glob("speed/txt/*")) if re.match(pattern, path.name)]
    lines = [line[:200] for text in texts for line in text.splitlines() if len(line) > 20]
    numbers = random.Random(1)
    given, right = [], []
    for number in range(RECORDS):
        title, text = " ".join(numbers.choice(lines).split()[:5])[:40], numbers.choice(lines)
        record: Record = {"id": number, "url": f"https://example.org/posts/{number}", "title": title, "text": text}
        right.append(record)
        is_garbled = numbers.random() < GARBLED_SHARE
        given.append(record | {"title": garble(title), "text": garble(text)} if is_garbled else record)
    return given, right


def speed(size: int, call: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return size / min(times) / 1e6


def as_json_lines(records: list[Record], ascii: bool) -> str:
    return "".join(json.dumps(record, ensure_ascii=ascii) + "\n" for record in records)


def as_csv(records: list[Record]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows(record.values() for record in records)
    return out.getvalue()


def fix_json_lines(text: str) -> list[str]:
    records = map(json.loads, text.split("\n")[:-1])
    return [json.dumps({k: ftfy.fix_encoding(v) if isinstance(v, str) else v for k, v in r.items()}) for r in records]


def fix_csv(text: str) -> None:
    csv.writer(io.StringIO()).writerows(map(ftfy.fix_encoding, row) for row in csv.reader(io.StringIO(text)))


def share_same(values: list[str], right: list[str]) -> float:
    return sum(one == other for one, other in zip(values, right, strict=True)) / len(right)


def file_row(
    name: str, write: Callable[[list[Record]], str], peer: Callable[[str], object], *records: list[Record]
) -> Row:
    given, right = records
    with tempfile.NamedTemporaryFile() as file:
        size = file.write(write(given).encode())
        file.flush()
        command = ["time", "-f", "%U %S %M", PROGRAM, "fix", file.name]
        runs = [subprocess.run(command, capture_output=True, check=True) for _ in range(3)]
    figures = [[float(figure) for figure in run.stderr.split()[-3:]] for run in runs]
    sample = write(given[:PEER_RECORDS])
    return Row(
        name,
        size / min(user + system for user, system, _ in figures) / 1e6,
        speed(len(sample.encode()), partial(peer, sample)),
        share_same(runs[0].stdout.decode().split("\n"), write(right).split("\n")),
        max(memory for _, _, memory in figures) / 1024,
    )


def rows(languages: str, pattern: str) -> Iterator[Row]:
    def is_wanted(name: str) -> bool:
        return bool(re.search(os.environ.get("BENCH_ONLY", ""), f"{name}, {languages}"))

    given, right = make_records(pattern)
    for name, write, peer in (
        ("JSON Lines", partial(as_json_lines, ascii=False), fix_json_lines),
        ("JSON Lines with \\u", partial(as_json_lines, ascii=True), fix_json_lines),
        ("CSV", as_csv, fix_csv),
    ):
        if is_wanted(name):
            yield file_row(f"{name}, {languages}", write, peer, given, right)

    texts, expected = ([str(record["text"]) for record in records] for records in (given, right))
    size, peer_size = (len("".join(some).encode()) for some in (texts, texts[:PEER_RECORDS]))
    peer_speed = speed(peer_size, partial(pandas.Series(texts[:PEER_RECORDS]).map, ftfy.fix_encoding))
    for library in pandas.Series, polars.Series, pyarrow.array:
        if is_wanted(name := f"fix_column, {library.__module__.split('.')[0]}"):
            fix = partial(charsift.fix_column, library(texts))
            yield Row(f"{name}, {languages}", speed(size, fix), peer_speed, share_same([*map(str, fix())], expected))


def main() -> int:
    missed = False
    print(f"{'':40}{'MB/s':>8}{'ftfy':>8}{'ratio':>8}{'target':>8}{'exact %':>9}{'MB':>5}")
    for languages, pattern, least_ratio in ("Western", r"(en|fr|de|es|it|pt)\b", 40), ("all languages", "", 24):
        for row in rows(languages, pattern):
            # Escapes make the input longer at no cost to the peer, most of all beyond the Latin script.
            target = least_ratio * 2 // 3 if "\\u" in row.name else least_ratio
            miss = row.speed < target * row.peer or (row.memory or 0) > MOST_MEMORY
            missed |= miss
            figures = f"{row.speed:8.0f}{row.peer:8.1f}{row.speed / row.peer:8.0f}{target:8}{100 * row.exact:9.3f}"
            print(f"{row.name:40}{figures}{f'{row.memory:5.0f}' if row.memory else '':5}{'  MISSED' if miss else ''}")
    return missed


if __name__ == "__main__":
    sys.exit(main())
