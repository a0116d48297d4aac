"""Times whole runs of the command. Usage: processes.py CHARSIFT CORPUS"""

import hashlib
import operator
import os
import re
import subprocess
import sys
import tempfile
import time
import unicodedata
import urllib.parse
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

LARGE, CLIFF = 200_000_000, 40_000_000
RELATIONS = {"at least": operator.ge, "under": operator.lt}


@dataclass(frozen=True)
class Command:
    words: Sequence[str | Path]
    piped: Sequence[Path] = ()
    cores: set[int] = field(default_factory=lambda: os.sched_getaffinity(0))

    def run(self, prefix: Sequence[str | Path] = (), digest: bool = False) -> str:
        """Discards the output, or returns its digest."""
        feeder = subprocess.Popen(["cat", *self.piped], stdout=subprocess.PIPE) if self.piped else None
        own_cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, self.cores)
        source = feeder.stdout if feeder else subprocess.DEVNULL
        sink = subprocess.PIPE if digest else subprocess.DEVNULL
        with (
            tempfile.TemporaryFile() as messages,
            subprocess.Popen([*prefix, *self.words], stdin=source, stdout=sink, stderr=messages) as process,
        ):
            os.sched_setaffinity(0, own_cores)
            hasher = hashlib.sha256()
            while process.stdout and (block := process.stdout.read(1 << 20)):
                hasher.update(block)
            if process.wait() != 0:
                messages.seek(0)
                raise RuntimeError(f"{self.words[:6]} failed: {messages.read(2000)!r}")
        if feeder:
            feeder.communicate()
        return hasher.hexdigest()

    def peak_megabytes(self) -> float:
        # A child of this process would report this process's peak.
        with tempfile.NamedTemporaryFile("r") as report:
            self.run(["/usr/bin/time", "-f", "%M", "-o", report.name])
            return int(report.read()) * 1024 / 1e6


@dataclass(frozen=True)
class Figure:
    detail: str
    value: float
    unit: str
    relation: str
    target: float


def best_seconds(commands: Sequence[Command], rounds: int = 5) -> list[float]:
    best = [float("inf")] * len(commands)
    for _ in range(rounds):
        for index, command in enumerate(commands):
            start = time.perf_counter()
            command.run()
            best[index] = min(best[index], time.perf_counter() - start)
    return best


@dataclass(frozen=True)
class Bench:
    charsift: Path
    corpus: Path
    work: Path

    def page(self, language: str, legacy: str, saved_as: str) -> bytes:
        """A page with only the characters of `legacy`, and a meta element that names `saved_as`."""
        text = (self.corpus / "html" / f"{language}.html").read_text(encoding="utf-8")
        text = text.replace('charset="UTF-8"', f'charset="{saved_as}"')
        return text.encode(legacy, "xmlcharrefreplace").decode(legacy).encode(saved_as)

    def text(self, language: str) -> str:
        return (self.corpus / "txt" / f"{language}.txt").read_text(encoding="utf-8")

    def large_file(self, language: str, legacy: str, saved_as: str) -> Path:
        page = self.page(language, legacy, saved_as)
        path = self.work / "large.html"
        path.write_bytes(page * (LARGE // len(page) + 1))
        return path

    def convert(self, language: str, legacy: str, encodes: bool, piped: bool) -> Iterator[Figure]:
        source, target = ("utf-8", legacy) if encodes else (legacy, "utf-8")
        flags = ["-f", source, "-t", target]
        return self.against_iconv(["convert", "-s", *flags], flags, self.large_file(language, legacy, source), piped)

    def decode_by_meta(self, piped: bool) -> Iterator[Figure]:
        path = self.large_file("ru", "cp1251", "cp1251")
        return self.against_iconv(["decode"], ["-f", "cp1251", "-t", "utf-8"], path, piped)

    def against_iconv(self, our_words: list[str], its_words: list[str], path: Path, piped: bool) -> Iterator[Figure]:
        files, pipe = ([], [path]) if piped else ([path], [])
        ours, iconv = Command([self.charsift, *our_words, *files], pipe), Command(["iconv", *its_words, *files], pipe)
        if ours.run(digest=True) != iconv.run(digest=True):
            raise RuntimeError(f"charsift and iconv give different bytes with {its_words}")
        our_time, iconv_time = best_seconds([ours, iconv])
        yield Figure(f"{our_time:.3f} s, iconv {iconv_time:.3f} s", iconv_time / our_time, "x", "at least", 3)
        yield Figure("peak memory", ours.peak_megabytes(), " MB", "under", 16)

    def late_evidence(self, piped: bool) -> Iterator[Figure]:
        text = "a plain line of a report\n" * 2_000_000 + "Вчера вечером мы долго гуляли по набережной."
        path = self.work / "late.txt"
        path.write_bytes(text.encode("cp1251"))
        command = Command([self.charsift, "decode"], [path]) if piped else Command([self.charsift, "decode", path])
        if command.run(digest=True) != hashlib.sha256(text.encode()).hexdigest():
            raise RuntimeError("the text after the ASCII is misread")
        yield Figure("peak memory", command.peak_megabytes(), " MB", "under", 16)

    def cliff(self, words: list[str], data: bytes, target: float) -> Iterator[Figure]:
        """Work that iconv cannot do, or does slowly, beside its speed at reading a Russian text as Latin-1."""
        path, latin1 = self.work / "cliff", self.work / "latin1.txt"
        path.write_bytes(data * (CLIFF // len(data) + 1))
        legacy = self.text("ru").encode("cp1251", "ignore")
        latin1.write_bytes(legacy * (CLIFF // len(legacy) + 1))
        commands = [Command([self.charsift, *words, path]), Command(["iconv", "-f", "latin1", "-t", "utf-8", latin1])]
        ours, iconv = (CLIFF / 1e6 / seconds for seconds in best_seconds(commands, rounds=3))
        yield Figure(f"{ours:.0f} MB/s, iconv {iconv:.0f}", ours / iconv, "x", "at least", target)

    def cliffs(self) -> Iterator[tuple[str, Callable[[], Iterator[Figure]]]]:
        for kind, russian in (("text", self.text("ru").encode()), ("html", self.page("ru", "utf-8", "utf-8"))):
            convert = ["convert", "-s", "--type", kind, "-f", "utf-8", "-t"]
            for way in (["ASCII//TRANSLIT"], ["latin1", "--unmappable", "html"]):
                yield f"Russian {kind} to {' '.join(way)}", partial(self.cliff, convert + way, russian, 0.4)
        vietnamese = unicodedata.normalize("NFD", self.text("vi")).encode()
        yield "census of decomposed Vietnamese", partial(self.cliff, ["census"], vietnamese, 0.2)
        for language, encoding in (("ru", "cp1251"), ("ja", "ms932")):
            escaped = urllib.parse.quote(self.text(language), "/\n", encoding, "ignore").encode()
            words = ["url", "decode", "--encoding", encoding]
            yield " ".join(words), partial(self.cliff, words, escaped, 1.2)

    def start_up(self) -> Iterator[Figure]:
        path = self.work / "small.html"
        path.write_bytes("<meta charset=shift_jis><p>火星".encode("cp932"))
        [seconds] = best_seconds([Command([self.charsift, "decode", path])], rounds=50)
        yield Figure("decoding one line", seconds * 1000, " ms", "under", 10)

    def many_files(self) -> Iterator[Figure]:
        pages = [self.page("ru", "cp1251", "cp1251"), self.page("ja", "ms932", "ms932")]
        paths = [self.work / f"{number}.html" for number in range(1000)]
        for number, path in enumerate(paths):
            path.write_bytes(pages[number % 2])
        cores = sorted(os.sched_getaffinity(0))
        one, two = (Command([self.charsift, "decode", *paths], cores=set(cores[:count])) for count in (1, 2))
        if one.run(digest=True) != two.run(digest=True):
            raise RuntimeError("the output depends on the number of cores")
        one_time, two_time = best_seconds([one, two], rounds=15)
        yield Figure(f"{two_time:.3f} s, one core {one_time:.3f} s", one_time / two_time, "x", "at least", 1.4)

    def ten_times(self) -> Iterator[Figure]:
        path = self.large_file("ru", "cp1251", "cp1251")
        small, large = (Command([self.charsift, "decode"], [path] * count) for count in (1, 10))
        small_time, large_time = best_seconds([small, large])
        # The margins are for noise.
        yield Figure(f"{large_time:.3f} s, 200 MB {small_time:.3f} s", large_time / small_time, "x", "under", 12)
        yield Figure("peak memory", large.peak_megabytes() / small.peak_megabytes(), "x", "under", 1.1)

    def rows(self) -> Iterator[tuple[str, Callable[[], Iterator[Figure]]]]:
        for piped, way in ((False, "file"), (True, "pipe")):
            yield f"200 MB: decode windows-1251 by its meta, {way}", partial(self.decode_by_meta, piped)
            yield f"50 MB of ASCII, then Russian, {way}", partial(self.late_evidence, piped)
            for language, legacy, name in (("ru", "cp1251", "windows-1251"), ("ja", "ms932", "Shift_JIS")):
                for encodes, direction in ((False, "from"), (True, "to")):
                    measure = partial(self.convert, language, legacy, encodes, piped)
                    yield f"200 MB: convert {direction} {name}, {way}", measure
        yield from self.cliffs()
        yield "Start-up", self.start_up
        yield "1,000 pages on two cores", self.many_files
        yield "2,000 MB through a pipe", self.ten_times


def report(rows: Iterable[tuple[str, Callable[[], Iterator[Figure]]]]) -> int:
    """Measures and prints the rows that BENCH_ONLY selects. Returns the exit status."""
    misses = 0
    for name, measure in rows:
        if not re.search(os.environ.get("BENCH_ONLY", ""), name, re.IGNORECASE):
            continue
        for figure in measure():
            met = RELATIONS[figure.relation](figure.value, figure.target)
            misses += not met
            value, target = f"{figure.value:.2f}{figure.unit}", f"{figure.relation} {figure.target}{figure.unit}"
            print(f"{name:<48}{figure.detail:<28}{value:>9}  {target:<15}{'' if met else 'MISSED'}", flush=True)
    print(f"{misses} missed.")
    return 1 if misses else 0


def main() -> int:
    with tempfile.TemporaryDirectory() as work:
        return report(Bench(Path(sys.argv[1]), Path(sys.argv[2]), Path(work)).rows())


if __name__ == "__main__":
    sys.exit(main())
