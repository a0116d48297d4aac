"""Scores and times the repair beside ftfy's. Usage: repairs.py BUILD CORPUS WORK"""

import os
import random
import re
import sqlite3
import statistics
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import astuple, dataclass
from functools import cached_property, partial
from pathlib import Path

import ftfy  # type: ignore[import-not-found]
from speeds import Row, Speeds

from tools.repair import awkward
from tools.repair.catalogues import Lines, gather
from tools.repair.driver import Driver
from tools.repair.kinds import KINDS, WESTERN, Kind, misread, western
from tools.repair.pairs import UTF_8, Case, Pair, all_pairs
from tools.repair.phrases import correct_files, phrases
from tools.repair.sentences import sentences

SET = os.environ.get("BENCH_LINES", "held-out")
SHARE = float(os.environ.get("BENCH_SHARE", "1"))
SHOWS_LINES = bool(os.environ.get("BENCH_FILES"))
PAIR_LINES, KIND_LINES = int(100 * SHARE), int(6000 * SHARE)
PEER_SHARE = 10  # ftfy is slow, so it gets one line in so many.
FOLDS = 5


def by_ftfy(line: bytes) -> bytes:
    try:
        text = line.decode()
    except UnicodeError:
        text = ftfy.guess_bytes(line)[0]
    fixed = "\n".join(map(ftfy.fix_encoding, text.split("\n")))
    return fixed.encode("utf-8", "surrogatepass")


@dataclass(frozen=True)
class Score:
    """Percentages of the lines."""

    right: float
    wrong: float  # Changed into other text than the right one.
    variant: float  # Of the wrong: with ş and ţ for ș and ț, which no evidence tells apart.

    @staticmethod
    def of(cases: list[Case], results: Iterable[bytes], label: str = "") -> "Score":
        failed = [(case, result) for case, result in zip(cases, results, strict=True) if result != case.right]
        wrong = [(case, result) for case, result in failed if result != case.given]
        if SHOWS_LINES and label:
            for case, result in (wrong + failed)[: min(len(failed), 3)]:
                shown = "stays" if result == case.given else f"-> {result.decode(errors='replace')!r}"
                print(f"  {label}, {case.language}: {case.given.decode(errors='replace')!r} {shown}")
        variants = sum(case.has_as_variant(result) for case, result in wrong)
        return Score(*(100 * count / len(cases) for count in (len(cases) - len(failed), len(wrong), variants)))

    @staticmethod
    def mean(scores: list["Score"]) -> "Score":
        return Score(*map(statistics.mean, zip(*map(astuple, scores), strict=True)))

    def __str__(self) -> str:
        return f"{self.right:6.2f}% ({self.wrong:.2f}% wrong)"


def flat(files: list[list[Case]]) -> list[Case]:
    return [case for file in files for case in file]


def alone(driver: Driver, cases: list[Case], label: str = "") -> Score:
    return Score.of(cases, driver.fix(case.given for case in cases), label and f"{label} alone")


def in_files(driver: Driver, files: list[list[Case]], label: str = "") -> Score:
    fixed = driver.fix(b"\n".join(case.given for case in file) for file in files)
    return Score.of(flat(files), (line for text in fixed for line in text.split(b"\n")), label and f"{label} in files")


def by_peer(cases: list[Case]) -> Score:
    return Score.of(cases[::PEER_SHARE], (by_ftfy(case.given) for case in cases[::PEER_SHARE]))


@dataclass(frozen=True)
class Accuracy:
    driver: Driver
    corpus: Path
    work: Path

    @cached_property
    def prose(self) -> Lines:
        return sentences(self.corpus, self.work, SET)

    @cached_property
    def messages(self) -> Lines:
        return gather(self.work, SET)

    @cached_property
    def garbled(self) -> dict[Pair, list[list[Case]]]:
        return {pair: files for pair in all_pairs(self.prose) if (files := pair.files(self.prose, PAIR_LINES))}

    def pairs(self) -> Iterator[Row]:
        files = [in_files(self.driver, own, str(pair)) for pair, own in self.garbled.items()]
        lines = [alone(self.driver, flat(own), str(pair)) for pair, own in self.garbled.items()]
        if SHOWS_LINES:
            for pair, file, line in zip(self.garbled, files, lines, strict=True):
                print(f"  {pair!s:<44}in files {file}, alone {line}")
        good = 100 * sum(score.right >= 98 for score in files) / len(files)
        yield Row(f"{len(files)} pairs: {good:.1f}% of them reach 98% in files", "95%", good >= 95)
        mean = Score.mean(files)
        yield Row(f"in files {mean}", "0.25% wrong", mean.wrong <= 0.25)
        mean = Score.mean(lines)
        yield Row(f"alone    {mean}", "93%, 0.45% wrong", mean.right >= 93 and mean.wrong <= 0.45)
        yield Row(f"of the wrong, {mean.variant:.2f}% only have ş and ţ for ș and ț", "", True)
        yield Row(f"ftfy     {Score.mean([by_peer(flat(own)) for own in self.garbled.values()])}", "", True)

    def short_lines(self) -> Iterator[Row]:
        """Files of a dozen lines with up to three words each, in the common pairs."""
        short = phrases(self.prose)
        garbled = [(pair, pair.files(short, 80)) for pair in all_pairs(short) if pair.is_common]
        scores = [in_files(self.driver, [file[:12] for file in own], str(pair)) for pair, own in garbled if own]
        mean = Score.mean(scores)
        yield Row(f"{len(scores)} pairs: {mean}", "97%", mean.right >= 97)

    def unknown(self) -> Iterator[Row]:
        """Each fifth of the encodings is taken out in turn."""
        encodings = sorted(
            {side for pair in self.garbled for side in (pair.written, pair.read)} - {UTF_8, "iso_8859_1"}
        )
        random.Random(1).shuffle(encodings)
        files, lines = [], []
        for fold in (encodings[start::FOLDS] for start in range(FOLDS)):
            driver = self.driver.with_flags("--without", ",".join(fold))
            for pair, own in self.garbled.items():
                if pair.written in fold or pair.read in fold:
                    files.append(in_files(driver, [own[0][:40]]))
                    lines.append(alone(driver, flat(own)[::8], str(pair)))
        for way, mean in ("in files", Score.mean(files)), ("alone   ", Score.mean(lines)):
            yield Row(f"{way} {mean}", "3% wrong", mean.wrong <= 3)

    def correct(self, make: Callable[[], list[str]], one_in: int) -> Iterator[Row]:
        items = [item.encode() for item in make()]
        results = self.driver.fix_and_warn(items)
        changed = [(item, result) for item, (result, _) in zip(items, results, strict=True) if result != item]
        # Some texts are garbled already. We take them for that only if ftfy makes the same repair.
        wrong = [(item, result) for item, result in changed if by_ftfy(item) != result]
        for item, result in wrong if SHOWS_LINES else []:
            print(f"  {item.decode()!r} -> {result.decode()!r}")
        peer = sum(by_ftfy(item) != item for item in items[::PEER_SHARE])
        detail = f"{len(items):,}: {len(wrong)} changed, {len(changed) - len(wrong)} repaired as by ftfy, "
        detail += f"{sum(warned for _, warned in results)} warned of; ftfy changes {peer} of a tenth"
        yield Row(detail, f"1 in {one_in:,}", len(wrong) * one_in <= len(items))

    def sample(self, lines: Lines, count: int) -> list[str]:
        pool = [line for own in lines.values() for line in own]
        return random.Random(1).sample(pool, min(len(pool), int(count * SHARE)))

    def recovery(self, kind: Kind) -> Iterator[Row]:
        cases = kind.cases(self.messages, KIND_LINES if kind.damage is western else KIND_LINES // 10)
        by_language: dict[str, list[Case]] = {}
        for case in cases:
            by_language.setdefault(case.language, []).append(case)
        files = in_files(self.driver, list(by_language.values()), kind.name)
        detail = f"in files {files}, alone {alone(self.driver, cases, kind.name)}, ftfy {by_peer(cases).right:5.1f}%"
        yield Row(detail, f"{kind.target}% in files", files.right >= kind.target)

    def dump(self, rows_per_line: int) -> Iterator[Row]:
        ways: list[Callable[[str], bytes]] = [
            str.encode,
            lambda row: row.encode("cp1252"),
            lambda row: western(row).encode(),
            lambda row: misread("utf-8", "cp1252", 2)(row).encode(),
        ]
        numbers = random.Random(1)
        lines = self.sample({language: self.messages[language] for language in WESTERN}, 10_000)
        texts = [line for line in lines if line.encode("cp1252", "ignore").decode("cp1252") == line]
        rows = [numbers.choice(ways)("('{}')".format(text.replace("'", "''"))) for text in texts]
        inserts = [b",".join(rows[at : at + rows_per_line]) for at in range(0, len(rows), rows_per_line)]
        script = b"CREATE TABLE t (text);\n" + b"".join(b"INSERT INTO t VALUES %b;\n" % values for values in inserts)
        database = sqlite3.connect(":memory:")
        database.executescript(self.driver.fix([script])[0].decode())
        loaded = [text.encode() for (text,) in database.execute("SELECT text FROM t ORDER BY rowid")]
        score = Score.of([Case("", row, text.encode()) for row, text in zip(rows, texts, strict=True)], loaded, "dump")
        yield Row(f"{len(rows):,} rows: {score.right:.2f}% right in SQLite", "99.95%", score.right >= 99.95)

    def rows(self) -> Iterator[tuple[str, Callable[[], Iterator[Row]]]]:
        yield "Every pair", self.pairs
        yield "Files of short lines", self.short_lines
        yield "Unknown encodings", self.unknown
        correct: list[tuple[str, Callable[[], list[str]], int]] = [
            ("sentences", lambda: self.sample(self.prose, 100_000), 20_000),
            ("messages", lambda: self.sample(self.messages, 200_000), 20_000),
            ("messages in capitals", lambda: [line.upper() for line in self.sample(self.messages, 50_000)], 20_000),
            ("words", lambda: awkward.words(self.prose | self.messages, int(300_000 * SHARE)), 50_000),
            ("lists", lambda: awkward.lists(self.prose, int(50_000 * SHARE)), 10_000),
            ("rows of letters", lambda: awkward.rows(self.prose, int(20_000 * SHARE)), 1000),
            ("files of short lines", lambda: correct_files(phrases(self.prose), int(20_000 * SHARE)), 5000),
        ]
        for name, make, one_in in correct:
            yield f"Correct {name}", partial(self.correct, make, one_in)
        for kind in KINDS:
            yield kind.name, partial(self.recovery, kind)
        yield "Mixed dump, a row to a line", partial(self.dump, 1)
        yield "Mixed dump, 5,000 rows to a line", partial(self.dump, 5000)


def main() -> int:
    build, corpus, work = map(Path, sys.argv[1:])
    driver = Driver(build / "bench/repair/repair_driver")
    accuracy = Accuracy(driver, corpus, work)
    misses = 0
    for name, measure in (*accuracy.rows(), *Speeds(build, driver, corpus).rows()):
        if re.search(os.environ.get("BENCH_ONLY", ""), name, re.IGNORECASE):
            for row in measure():
                misses += not row.met
                print(f"{name:<36}{row.detail:<84}{row.target:<17}{'' if row.met else 'MISSED'}", flush=True)
    print(f"{misses} missed.")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
