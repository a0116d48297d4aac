"""The speed and memory of the repair, in processor time. A target is at most 70% of what was measured."""

import lzma
import os
import random
import re
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import ftfy  # type: ignore[import-not-found]
from processes import Command

import charsift
from tools.repair.driver import Driver
from tools.repair.kinds import western
from tools.repair.pairs import read_as

LEGACY = {"fr": "cp1252", "cs": "cp1250", "ru": "cp1251", "el": "cp1253", "zh-Hans": "gbk", "ja": "cp932"}
LARGE_FILE, LONG_LINE = 10_000_000, 100_000_000
PEER_LINES = 500


@dataclass(frozen=True)
class Row:
    detail: str
    target: str
    met: bool


@cache
def prose(corpus: Path, language: str) -> str:
    return lzma.decompress((corpus / "train" / f"{language}.txt.xz").read_bytes()).decode()


def in_legacy(text: str, language: str) -> bytes:
    return text.encode(LEGACY[language], "ignore")


def in_latin_1(text: str, language: str) -> bytes:
    return in_legacy(text, language).decode("latin-1").encode()


def repeated(data: bytes, size: int) -> bytes:
    return (data * (size // len(data) + 1))[:size].rpartition(b"\n")[0]


def seconds_for(fix: Callable[[str], object], lines: list[str]) -> float:
    start = time.process_time()
    for line in lines:
        fix(line)
    return time.process_time() - start


@dataclass(frozen=True)
class Speeds:
    build: Path
    driver: Driver
    corpus: Path

    def compared(self, documents: list[bytes], driver: Driver) -> tuple[float, float]:
        """In MB/s. ftfy gets some of the lines, one at a time, as its command gives them."""
        lines = [line for document in documents for line in document[:200_000].split(b"\n")]
        sample = random.Random(1).sample(lines, min(len(lines), PEER_LINES))
        peer = (
            sum(map(len, sample)) / 1e6 / seconds_for(ftfy.fix_encoding, [ftfy.guess_bytes(line)[0] for line in sample])
        )
        return sum(map(len, documents)) / 1e6 / driver.seconds(documents), peer

    def files(self, make: Callable[[str, str], bytes], target: int, flags: tuple[str, ...] = ()) -> Iterator[Row]:
        """A file for each language, of 2 MB of different sentences, repeated."""
        speeds = {}
        for language in LEGACY:
            whole = repeated(make(prose(self.corpus, language), language), LARGE_FILE)
            speeds[language] = self.compared([whole], self.driver.with_flags(*flags))
        ours, peer = (len(speeds) / sum(1 / pair[side] for pair in speeds.values()) for side in (0, 1))
        each = ", ".join(f"{language[:2]} {speed:.0f}" for language, (speed, _) in speeds.items())
        yield Row(f"{ours:.0f} MB/s ({each}), {ours / peer:.0f}x ftfy", f"{target} MB/s", ours >= target)

    def small(self, pattern: str, damage: Callable[[str], str], target: int) -> Iterator[Row]:
        texts = [damage(path.read_bytes().decode()) for path in sorted((self.corpus / "speed").glob(pattern))]
        ours, peer = self.compared([text.encode() for text in texts], self.driver)
        yield Row(f"{ours:.0f} MB/s, {ours / peer:.1f}x ftfy", f"{target}x", ours / peer >= target)

    def command(self, name: str, target: int) -> Iterator[Row]:
        """A whole process, on legacy text that was read as Latin-1."""
        size = seconds = 0.0
        with tempfile.TemporaryDirectory() as folder:
            for language in LEGACY:
                path = Path(folder, f"{language}.txt")
                size += path.write_bytes(repeated(in_latin_1(prose(self.corpus, language), language), LARGE_FILE))
                before = os.times()
                subprocess.run(
                    [self.build / "charsift", name, path], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
                )
                seconds += sum(os.times()[2:4]) - sum(before[2:4])
        yield Row(f"{size / seconds / 1e6:.0f} MB/s", f"{target} MB/s", size / seconds >= target * 1e6)

    def lines(self, damage: Callable[[str], str], target: float) -> Iterator[Row]:
        """A call from Python for each line that has more than ASCII."""
        texts = [path.read_text("utf-8") for path in sorted((self.corpus / "speed").glob("txt/*"))]
        lines = [damage(line) for text in texts for line in text.split("\n") if not line.isascii()]
        warnings.simplefilter("ignore", UnicodeWarning)
        rounds = [[seconds_for(fix, lines) for fix in (charsift.fix, ftfy.fix_encoding)] for _ in range(3)]
        ours, peer = map(min, zip(*rounds, strict=True))
        yield Row(
            f"{1e6 * ours / len(lines):.0f} µs a line, {peer / ours:.1f}x ftfy", f"{target}x", peer / ours >= target
        )

    def worst(self) -> Iterator[Row]:
        """Random characters, which are never familiar and often fit some misreading."""
        numbers = random.Random(1)
        words = ["Привет мир", "žluťoučký kůň", "καλή μέρα"]
        pages = ["cp850", "cp1250", "cp1251", "mac_roman", "koi8_r"]

        def high(count: int, lowest: int) -> bytes:
            return bytes(numbers.choices(range(lowest, 0x100), k=count))

        def garbled() -> str:
            return read_as(numbers.choice(words).encode()[numbers.randrange(4) :], numbers.choice(pages))

        def damaged() -> str:
            stray = chr(numbers.randrange(0xA1, 0x17F)) if numbers.random() < 0.2 else ""
            return numbers.choice("ÃÂÄÅÐÑâã") + numbers.choice("©¤€™œ“?\ufffd") + stray

        lines: dict[str, Callable[[], bytes]] = {
            "letters": lambda: read_as(high(2, 0xA1), "cp1252").encode(),
            "fields": lambda: b";".join(high(2, 0x80) for _ in range(12)).decode("latin-1").encode(),
            "pairs": lambda: (garbled() + chr(numbers.randrange(0xC0, 0x17F))).encode(),
            "leads": lambda: "".join(damaged() for _ in range(20)).encode(),
            "bytes": lambda: b" ".join(chr(numbers.randrange(0x80, 0x800)).encode() + high(1, 0x80) for _ in range(30)),
        }
        speeds = {}
        for name, make in lines.items():
            document = b"\n".join(make() for _ in range(2_000_000 // len(make())))
            speeds[name] = len(document) / 1e6 / self.driver.seconds([document])
        each = ", ".join(f"{name} {speed:.1f}" for name, speed in speeds.items())
        yield Row(f"{min(speeds.values()):.2f} MB/s ({each})", "0.3 MB/s", min(speeds.values()) >= 0.3)

    def long_line(self, damage: Callable[[str], str]) -> Iterator[Row]:
        text = damage(prose(self.corpus, "fr").replace("\n", " ")).encode()
        with tempfile.NamedTemporaryFile() as file:
            file.write(text * (LONG_LINE // len(text) + 1))
            file.flush()
            peak = Command([self.build / "charsift", "fix", file.name]).peak_megabytes()
        yield Row(f"{peak:.1f} MB at the peak", "under 32 MB", peak < 32)

    def rows(self) -> Iterator[tuple[str, Callable[[], Iterator[Row]]]]:
        def lossy(text: str, _: str) -> bytes:
            return re.sub("[\x80-\x9f]", "\ufffd", western(text)).replace("\xa0", " ").encode()

        def cells(text: str, _: str) -> bytes:
            return re.sub(r"(.{20,60})[ ，。]", "\\1\n", text).encode()

        yield "Speed: large clean files", partial(self.files, lambda text, _: text.encode(), 350)
        yield "Speed: clean cells", partial(self.files, cells, 200, ("--values",))
        yield "Speed: wholly legacy", partial(self.files, in_legacy, 145)
        yield "Speed: UTF-8 as windows-1252", partial(self.files, lambda text, _: western(text).encode(), 100)
        yield "Speed: legacy as Latin-1", partial(self.files, in_latin_1, 30)
        for name, target in ("check", 30), ("census", 30):
            yield f"Speed: the same in {name}", partial(self.command, name, target)
        yield "Speed: lossy mojibake", partial(self.files, lossy, 10)
        yield "Speed: the worst input", self.worst
        for state, damage in ("clean", str), ("garbled", western):
            for form, pattern in ("texts", "txt/*"), ("pages", "html/*"):
                yield (
                    f"Speed: small {state} {form}",
                    partial(self.small, pattern, damage, 4 if damage is western else 8),
                )
            yield f"Speed: Python, {state} lines", partial(self.lines, damage, 3.5)
            yield f"Memory: a {state} line of 100 MB", partial(self.long_line, damage)
