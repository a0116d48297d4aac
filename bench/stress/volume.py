"""Gives each command each awkward input at a tenth of its size and in full. Usage: volume.py CHARSIFT

A run must end within the caps, in linear time, with the right text or else a message that says why not.
"""

import os
import re
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

RUSSIAN = "Вчера вечером мы долго гуляли по набережной, и никто не хотел домой. "
MOST_SECONDS = 60
STREAM_MEGABYTES = 32
# Ten times the input may take this much longer. A quadratic step would take a hundred times.
MOST_GROWTH = 25
CLOCK_TICK = 0.02


@dataclass(frozen=True)
class Case:
    name: str
    size: int
    text: Callable[[int], str]
    codec: str = "cp1251"


@dataclass(frozen=True)
class Command:
    words: str
    keeps_text: bool = False
    """Its output is the input's text, unless that has references or is not normal."""
    holds: int = 0
    """It holds the file in memory, at most this many times over."""


def repeat(unit: str, size: int) -> str:
    return unit * (size // len(unit))


CASES = [
    Case("300 MB of windows-1251", 300_000_000, lambda size: repeat(RUSSIAN + "\n", size)),
    Case("One 100 MB line", 100_000_000, lambda size: repeat(RUSSIAN, size)),
    Case("50 MB of ASCII, then Russian", 50_000_000, lambda size: repeat("a line of a report\n", size) + RUSSIAN),
    Case("10 MB of combining marks", 10_000_000, lambda size: "a" + repeat("\u0301\u0323", size // 2), "utf-8"),
    Case("&# and a million digits", 1_000_000, lambda size: "&#" + "9" * size + ";"),
]
COMMANDS = [
    Command("decode", keeps_text=True),
    Command("detect"),
    Command("convert", keeps_text=True),
    Command("convert -t windows-1258 --unmappable html"),
    Command("escape"),
    Command("unescape", keeps_text=True),
    Command("url encode"),
    Command("url decode --encoding windows-1251"),
    Command("bom list"),
    Command("normalize", keeps_text=True),
    Command("fix", keeps_text=True),
    Command("census"),
    Command("feed --unmapped escape --trust bytes"),
    Command("check", holds=5),
    Command("migrate", holds=5),
]


@dataclass(frozen=True)
class Outcome:
    status: int
    seconds: float
    megabytes: float
    message: str


def run(charsift: str, command: Command, document: Path, output: Path) -> Outcome:
    def cap_time() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))

    report = output.with_name("usage")
    timer = ["/usr/bin/time", "-q", "-f", "%U %M", "-o", str(report)]
    path = document.parent if command.words == "migrate" else document
    with output.open("wb") as sink:
        words = [*timer, charsift, *command.words.split(), str(path)]
        result = subprocess.run(words, stdout=sink, stderr=subprocess.PIPE, preexec_fn=cap_time)
    seconds, kilobytes = report.read_text().split()
    return Outcome(result.returncode, float(seconds), int(kilobytes) * 1024 / 1e6, result.stderr.decode())


def fault(command: Command, case: Case, small: Outcome, large: Outcome, expected: bytes, output: Path) -> str:
    if large.status > 2:
        return "KILLED"
    if large.megabytes > STREAM_MEGABYTES + command.holds * case.size / 1e6:
        return "TOO MUCH MEMORY"
    if large.seconds > MOST_GROWTH * (small.seconds + CLOCK_TICK):
        return "NOT LINEAR"
    if large.status != 0:
        return "" if large.message or output.stat().st_size else "FAILED IN SILENCE"
    if command.words == "unescape":
        expected = re.sub(rb"&#9+;", "\ufffd".encode(), expected)
    return "WRONG TEXT" if command.keeps_text and output.read_bytes() != expected else ""


def main() -> int:
    faults = 0
    with tempfile.TemporaryDirectory() as work:
        output = Path(work, "output")
        small, large = (Path(work, name, "page.html") for name in ("small", "large"))
        for case in CASES:
            if not re.search(os.environ.get("BENCH_ONLY", ""), case.name, re.IGNORECASE):
                continue
            for document, size in ((small, case.size // 10), (large, case.size)):
                text = f"<p>{case.text(size)}</p>"
                document.parent.mkdir(exist_ok=True)
                document.write_bytes(text.encode(case.codec))
            expected = text.encode()
            print(case.name)
            for command in COMMANDS:
                tenth, whole = (run(sys.argv[1], command, document, output) for document in (small, large))
                verdict = fault(command, case, tenth, whole, expected, output)
                faults += bool(verdict)
                figures = f"{whole.seconds:6.2f} s (a tenth {tenth.seconds:.2f} s) {whole.megabytes:6.0f} MB"
                print(f"  {command.words:<44}{figures}  exit {whole.status}  {verdict}", flush=True)
    print(f"{faults} faults.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
