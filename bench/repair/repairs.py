"""Scores and times the repair beside ftfy's. Usage: repairs.py BUILD CORPUS WORK"""

import os
import random
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import ftfy  # type: ignore[import-not-found]
from catalogues import Lines, gather
from garble import KINDS, WESTERN, Kind, misread, western
from processes import Command

SAMPLE = 20_000  # Lines for each kind of damage.
PEER_SAMPLE = 4_000  # The first of those, since ftfy is slow.
LONG_LINE = 100_000_000


@dataclass(frozen=True)
class Case:
    language: str
    given: bytes
    right: bytes


@dataclass(frozen=True)
class Row:
    detail: str
    target: str
    met: bool


def by_ftfy(line: bytes) -> bytes:
    try:
        text = line.decode()
    except UnicodeError:
        text = ftfy.guess_bytes(line)[0]
    fixed: str = ftfy.fix_encoding(text)
    return fixed.encode("utf-8", "surrogatepass")


def percent_right(cases: list[Case], results: Iterable[bytes]) -> float:
    return 100 * sum(case.right == result for case, result in zip(cases, results, strict=True)) / len(cases)


@dataclass(frozen=True)
class Bench:
    build: Path
    corpus: Path
    lines: Lines

    def drive(self, documents: Iterable[bytes], *flags: str) -> bytes:
        joined = b"".join(document + b"\0" for document in documents)
        driver = self.build / "bench/repair/repair_driver"
        return subprocess.run([driver, *flags], input=joined, stdout=subprocess.PIPE, check=True).stdout

    def fix(self, documents: Iterable[bytes]) -> list[bytes]:
        return self.drive(documents).split(b"\0")[:-1]

    def alone(self, cases: list[Case]) -> list[bytes]:
        return self.fix(case.given for case in cases)

    def in_files(self, cases: list[Case]) -> list[bytes]:
        """The lines of each language make one file."""
        files: dict[str, list[bytes]] = {}
        for case in cases:
            files.setdefault(case.language, []).append(case.given)
        fixed = self.fix(b"\n".join(lines) for lines in files.values())
        results = {language: iter(text.split(b"\n")) for language, text in zip(files, fixed, strict=True)}
        return [next(results[case.language]) for case in cases]

    def shuffled(self, languages: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
        """Each line has the same chance to come early."""
        pool = [(language, line) for language in languages or sorted(self.lines) for line in self.lines[language]]
        numbers = random.Random(1)
        while pool:
            index = numbers.randrange(len(pool))
            pool[index], pool[-1] = pool[-1], pool[index]
            yield pool.pop()

    def damaged(self, kind: Kind) -> list[Case]:
        cases: list[Case] = []
        for language, line in self.shuffled(kind.languages):
            right = kind.prepare(line)
            if given := kind.apply(right):
                cases.append(Case(language, given, right.encode()))
            if len(cases) == SAMPLE:
                break
        return cases

    def pages(self, pattern: str) -> Lines:
        return {path.name: path.read_bytes().decode().split("\n") for path in sorted(self.corpus.glob(pattern))}

    def clean(self, lines: Lines) -> Iterator[Row]:
        cases = [Case(language, line.encode(), line.encode()) for language in lines for line in lines[language]]
        for way, fix in (("in files", self.in_files), ("alone", self.alone)):
            changed = [(case, result) for case, result in zip(cases, fix(cases), strict=True) if result != case.right]
            # Some translations are garbled already. We take them for that only if ftfy makes the same repair.
            wrong = sum(by_ftfy(case.given) != result for case, result in changed)
            detail = f"{len(cases):,} lines {way}: {wrong} changed, {len(changed) - wrong} repaired as by ftfy"
            yield Row(detail, "1 in 100,000", wrong * 100_000 <= len(cases))
            if os.environ.get("BENCH_FILES"):
                for case, result in changed:
                    print(f"  {case.language}: {case.given.decode()!r} -> {result.decode()!r}")

    def capitals(self) -> Iterator[Row]:
        """Capitals are what garbled text is most like."""
        return self.clean({language: [line.upper() for line in lines] for language, lines in self.lines.items()})

    def recovery(self, kind: Kind) -> Iterator[Row]:
        cases = self.damaged(kind)
        in_files, alone = percent_right(cases, self.in_files(cases)), percent_right(cases, self.alone(cases))
        peer = percent_right(cases[:PEER_SAMPLE], (by_ftfy(case.given) for case in cases[:PEER_SAMPLE]))
        detail = f"{len(cases):>6} lines: {in_files:6.2f}% in files, {alone:6.2f}% alone, ftfy {peer:6.2f}%"
        yield Row(detail, f"{kind.target}% in files", in_files >= kind.target)

    def dump(self, rows_per_line: int) -> Iterator[Row]:
        ways: list[Callable[[str], bytes]] = [
            str.encode,
            lambda row: row.encode("cp1252"),
            lambda row: western(row).encode(),
            lambda row: misread("utf-8", "cp1252", 2)(row).encode(),
        ]
        numbers = random.Random(1)
        fitting = (
            line for _, line in self.shuffled(WESTERN) if line.encode("cp1252", "ignore").decode("cp1252") == line
        )
        texts = [text for text, _ in zip(fitting, range(SAMPLE), strict=False)]
        rows = ["('{}')".format(text.replace("'", "''")) for text in texts]
        cases = [Case("", numbers.choice(ways)(row), row.encode()) for row in rows]
        groups = (cases[at : at + rows_per_line] for at in range(0, len(cases), rows_per_line))
        lines = [b"INSERT INTO t VALUES %b;" % b",".join(case.given for case in group) for group in groups]
        database = sqlite3.connect(":memory:")
        database.executescript(self.fix([b"\n".join([b"CREATE TABLE t (text);", *lines])])[0].decode())
        loaded = [text for (text,) in database.execute("SELECT text FROM t ORDER BY rowid")]
        right = 100 * sum(text == given for text, given in zip(loaded, texts, strict=True)) / len(texts)
        peer_rows = (row for line in lines for row in by_ftfy(line).split(b"VALUES (", 1)[1][:-2].split(b"),("))
        meant = {case.right[1:-1] for case in cases}
        peer = 100 * sum(row in meant for row in peer_rows) / len(cases)
        yield Row(f"{len(cases):>6} rows:  {right:6.2f}% right in SQLite, ftfy {peer:6.2f}%", "99.95%", right >= 99.95)

    def speed(self, pattern: str, damage: Callable[[str], str], target: int) -> Iterator[Row]:
        """ftfy gets a line at a time, as its command gives them, and as str."""
        files = [[damage(line) for line in lines] for lines in self.pages(pattern).values()]
        documents = ["\n".join(lines).encode() for lines in files]
        ours = theirs = float("inf")
        for _ in range(3):
            ours = min(ours, float(self.drive(documents, "--time")))
            start = time.perf_counter()
            for lines in files:
                for line in lines:
                    ftfy.fix_encoding(line)
            theirs = min(theirs, time.perf_counter() - start)
        megabytes = sum(map(len, documents)) / 1e6
        detail = f"{megabytes / ours:.0f} MB/s, ftfy {megabytes / theirs:.1f} MB/s: {theirs / ours:.0f}x"
        yield Row(detail, f"{target}x", theirs / ours >= target)

    def long_line(self, damage: Callable[[str], str]) -> Iterator[Row]:
        text = damage(" ".join(self.pages("txt/fr.txt")["fr.txt"])).encode()
        with tempfile.NamedTemporaryFile() as file:
            file.write(text * (LONG_LINE // len(text) + 1))
            file.flush()
            peak = Command([self.build / "charsift", "fix", file.name]).peak_megabytes()
        yield Row(f"{peak:.1f} MB at the peak", "under 32 MB", peak < 32)

    def rows(self) -> Iterator[tuple[str, Callable[[], Iterator[Row]]]]:
        yield "Clean: the pages", partial(self.clean, self.pages("*/*.html") | self.pages("txt/*"))
        yield f"Clean: catalogues, {len(self.lines)} languages", partial(self.clean, self.lines)
        yield "Clean: the same in capitals", self.capitals
        for kind in KINDS:
            yield kind.name, partial(self.recovery, kind)
        yield "Mixed dump, a row to a line", partial(self.dump, 1)
        yield "Mixed dump, 5,000 rows to a line", partial(self.dump, 5000)
        for state, damage, target in (("clean", str, 100), ("garbled", western, 20)):
            for form, pattern in (("text", "txt/*"), ("HTML", "html/*")):
                yield f"Speed: {state} {form}", partial(self.speed, pattern, damage, target)
            yield f"Memory: a {state} line of 100 MB", partial(self.long_line, damage)


def main() -> int:
    build, corpus, work = map(Path, sys.argv[1:])
    misses = 0
    for name, measure in Bench(build, corpus, gather(work, os.environ.get("BENCH_LINES", "held-out"))).rows():
        if re.search(os.environ.get("BENCH_ONLY", ""), name, re.IGNORECASE):
            for row in measure():
                misses += not row.met
                print(f"{name:<36}{row.detail:<62}{row.target:<17}{'' if row.met else 'MISSED'}", flush=True)
    print(f"{misses} missed.")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
