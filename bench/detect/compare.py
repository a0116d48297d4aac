"""Scores and times the detectors on the test sets, and prints a Markdown table for each. `run` prepares for it."""

import csv
import os
import re
import runpy
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import fmean

import third_set

from tools.detection.cases import BEYOND_THE_WEB, UNDETECTED, Case
from tools.detection.probe import Answer, answers

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
SCORER = SHARED / "tools" / "score_detection"
WORK = ROOT / "build" / "peers" / "detect"
DRIVER = ROOT / "build" / "release" / "bench" / "detect" / "detect_driver"
PROBE = DRIVER.with_name("detection_probe")
PYTHON_DRIVER = [WORK / "venv" / "bin" / "python", Path(__file__).with_name("driver.py")]

DETECTORS: dict[str, list[str | Path]] = {
    "charsift": [DRIVER, "charsift"],
    "chardetng": [DRIVER, "chardetng"],
    "compact_enc_det": [DRIVER, "ced"],
    "uchardet": [DRIVER, "uchardet"],
    "ICU": [DRIVER, "icu"],
    "chardet": [*PYTHON_DRIVER, "chardet"],
    "charset-normalizer": [*PYTHON_DRIVER, "charset_normalizer"],
}
PUBLIC, SECOND = SHARED / "corpus" / "detect", WORK / "second"
SURE = 0.9  # Below this, a guess gets a warning.
SIZES = {"0": "files", "64": "64 B", "16": "16 B"}  # As the scorer takes them, and as they are shown.


Target = tuple[str, float, float]  # Its name, the figure, and the least that it should be.


@dataclass
class Score:
    percent: float
    files_per_second: float
    bytes_per_second: float


def score(folder: Path, command: list[str | Path], *options: str) -> Score:
    scorer: list[str | Path] = [sys.executable, SCORER, "--web-only", *options]
    done = subprocess.run([*scorer, folder / "labels.tsv", *command], capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)
    batches = re.findall(r"^(\d+) (\d+) (\S+)$", done.stderr, re.MULTILINE)
    files, size, seconds = (sum(map(float, column)) for column in zip(*batches, strict=True))
    return Score(float(done.stdout.split()[-1].rstrip("%")), files / seconds, size / seconds)


def second_set_answers() -> list[Answer]:
    """For whole files and both sizes of snippet."""
    scorer = runpy.run_path(str(SCORER))
    cases = []
    for row in csv.DictReader((SECOND / "labels.tsv").read_text().splitlines(), delimiter="\t"):
        codec = scorer["codec_for"](row["encoding"])
        data = scorer["blank_declarations"]((SECOND / row["path"]).read_bytes(), codec)
        for sample in filter(None, (data, *(scorer["snippet"](data, codec, size) for size in (64, 16)))):
            cases.append(Case(row["encoding"], row["language"], sample, scorer["decode"](sample, codec)))
    return answers(PROBE, cases)


def percent(outcomes: Iterable[bool]) -> float:
    return 100 * fmean(outcomes)


def print_third_set() -> tuple[list[Answer], list[Target]]:
    """Returns all the answers too."""
    tags = {tag for languages in (BEYOND_THE_WEB | UNDETECTED).values() for tag in languages.split()}
    sources = {"prose": third_set.prose(SHARED / "corpus" / "train"), "messages": third_set.messages(SECOND, tags)}
    print("\nThird set\n\n| Encodings | Source | Texts | Right % | Wrong and sure % | Right but warned of % |")
    print("|---|---|--:|--:|--:|--:|")
    all_answers: list[Answer] = []
    figures: list[Target] = []
    for title, encodings in (("Detected", BEYOND_THE_WEB), ("Not detected", UNDETECTED)):
        for name, source in sources.items():
            found = answers(PROBE, third_set.texts(encodings, source))
            right = percent(each.is_right for each in found)
            misleading = percent(not each.is_right and each.confidence >= SURE for each in found)
            warned = percent(each.is_right and each.confidence < SURE for each in found)
            shares = f"{right:.1f} | {misleading:.1f} | {warned:.1f}"
            print(f"| {title} ({len(encodings)}) | {name} | {len(found)} | {shares} |")
            all_answers += found
            if encodings is UNDETECTED:
                figures.append((f"Not detected, {name}: percent right or warned of", 100 - misleading, 95))
            else:
                figures.append((f"Beyond the web, {name}: percent right", right, 98))
    return all_answers, figures


def print_calibration(found: list[Answer]) -> None:
    """How often the answers in each band of confidence are right."""
    print("\n| Confidence | Answers | Mean confidence | Right |\n|---|--:|--:|--:|")
    for low, high in pairwise((0, 0.3, 0.6, 0.9, 0.95, 0.99, 1.01)):
        band = [answer for answer in found if low <= answer.confidence < high]
        confidence, right = fmean(each.confidence for each in band), fmean(each.is_right for each in band)
        print(f"| {low} to {min(high, 1)} | {len(band):,} | {confidence:.3f} | {right:.3f} |")


def print_table(title: str, folder: Path, names: list[str]) -> dict[str, list[Score]]:
    """Returns each detector's scores, in the order of `SIZES`."""
    print(f"\n{title}\n\n| Detector | File % | 64 B % | 16 B % | MB/s | 64 B snippets/s |\n|---|--:|--:|--:|--:|--:|")
    table = {}
    for name in names:
        whole, long, _ = table[name] = [score(folder, DETECTORS[name], "--snippet", size) for size in SIZES]
        accuracy = " | ".join(f"{each.percent:.1f}" for each in table[name])
        rates = f"{whole.bytes_per_second / 1e6:,.1f} | {long.files_per_second:,.0f}"
        print(f"| {name} | {accuracy} | {rates} |", flush=True)
    return table


def targets(public: dict[str, list[Score]], second: dict[str, list[Score]]) -> Iterator[Target]:
    for place, (size, floor) in enumerate(zip(SIZES.values(), (98.5, 97.5, 96.5), strict=True)):
        yield f"Public corpus, {size}: percent right", public["charsift"][place].percent, floor
        if peers := [scores[place].percent for name, scores in second.items() if name != "charsift"]:
            yield f"Second set, {size}: lead in points", second["charsift"][place].percent - max(peers), 0.01
    if "chardetng" not in public:
        return
    pages = [score(SECOND, DETECTORS[name], "--source", "page") for name in ("charsift", "chardetng")]
    for title, (ours, peer) in (
        ("Public corpus, files", (public["charsift"][0], public["chardetng"][0])),
        ("Second set, HTML pages", pages),
    ):
        yield f"{title}: times chardetng's speed", ours.bytes_per_second / peer.bytes_per_second, 30
    for title, table, least in (("Public corpus", public, 1), ("Second set", second, 0.6)):
        ratio = table["charsift"][1].files_per_second / table["chardetng"][1].files_per_second
        yield f"{title}, 64 B: times chardetng's speed", ratio, least


def main() -> int:
    """BENCH_ONLY chooses the peers."""
    only = re.compile(os.environ.get("BENCH_ONLY", ""), re.IGNORECASE)
    names = [name for name in DETECTORS if name == "charsift" or only.search(name)]
    public, second = print_table("Public corpus", PUBLIC, names), print_table("Second set", SECOND, names)
    third_answers, third_targets = print_third_set()
    print_calibration(second_set_answers() + third_answers)
    print()
    misses = 0
    for name, value, target in (*targets(public, second), *third_targets):
        misses += value < target
        print(f"{name:<52}{value:>7.2f}  at least {target:<6}{'MISSED' if value < target else ''}")
    print(f"{misses} missed.")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
