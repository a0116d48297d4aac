"""Scores and times the detectors on both test sets, and prints a Markdown table for each. `run` prepares for it."""

import argparse
import csv
import re
import runpy
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import fmean

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
SCORER = SHARED / "tools" / "score_detection"
WORK = ROOT / "build" / "peers" / "detect"
DRIVER = ROOT / "build" / "release" / "bench" / "detect" / "detect_driver"
PYTHON_DRIVER = [WORK / "venv" / "bin" / "python", Path(__file__).with_name("driver.py")]

DETECTORS: dict[str, list[str | Path]] = {
    "charsift": [DRIVER, "charsift"],
    "chardetng": [WORK / "chardetng" / "target" / "release" / "chardetng_driver"],
    "uchardet": [DRIVER, "uchardet"],
    "ICU": [DRIVER, "icu"],
    "chardet": [*PYTHON_DRIVER, "chardet"],
    "charset-normalizer": [*PYTHON_DRIVER, "charset_normalizer"],
}
SETS = {"Public corpus": SHARED / "corpus" / "detect", "Second set": WORK / "second"}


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


def print_calibration(folder: Path) -> None:
    """How often the answers in each band of confidence are right, over whole files and both sizes of snippet."""
    scorer = runpy.run_path(str(SCORER))
    answers = []
    with tempfile.TemporaryDirectory() as scratch:
        cases: list[tuple[bytes, str]] = []
        for row in csv.DictReader((folder / "labels.tsv").read_text().splitlines(), delimiter="\t"):
            codec = scorer["codec_for"](row["encoding"])
            data = scorer["blank_declarations"]((folder / row["path"]).read_bytes(), codec)
            for sample in filter(None, (data, *(scorer["snippet"](data, codec, size) for size in (64, 16)))):
                Path(scratch, str(len(cases))).write_bytes(sample)
                cases.append((sample, codec))
        command = [str(DRIVER), "confidence", *map(str, range(len(cases)))]
        lines = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=True).stdout.splitlines()
    for (sample, codec), (name, confidence) in zip(cases, map(str.split, lines), strict=True):
        text = scorer["decode"](sample, scorer["codec_for"](name) or "ascii")
        answers.append((float(confidence), text == scorer["decode"](sample, codec)))
    print("\n| Confidence | Answers | Mean confidence | Right |\n|---|--:|--:|--:|")
    for low, high in pairwise((0, 0.6, 0.85, 0.95, 0.99, 1.01)):
        confidences, rights = zip(*(answer for answer in answers if low <= answer[0] < high), strict=True)
        print(f"| {low} to {min(high, 1)} | {len(rights):,} | {fmean(confidences):.3f} | {fmean(rights):.3f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", metavar="DETECTOR", help=f"some of {', '.join(DETECTORS)}")
    only = parser.parse_args().only
    for title, folder in SETS.items():
        print(
            f"\n{title}\n\n| Detector | File % | 64 B % | 16 B % | MB/s | 64 B snippets/s |\n|---|--:|--:|--:|--:|--:|"
        )
        rates = {}
        for name, command in DETECTORS.items():
            if only and name not in only:
                continue
            whole, long, short = (score(folder, command, "--snippet", size) for size in ("0", "64", "16"))
            rates[name] = whole.bytes_per_second, long.files_per_second
            accuracy = " | ".join(f"{each.percent:.1f}" for each in (whole, long, short))
            print(f"| {name} | {accuracy} | {rates[name][0] / 1e6:,.1f} | {rates[name][1]:,.0f} |", flush=True)
        if {"charsift", "chardetng"} <= rates.keys():
            files, snippets = (ours / peer for ours, peer in zip(rates["charsift"], rates["chardetng"], strict=True))
            print(f"\ncharsift's speed over chardetng's: {files:.1f}x on files, {snippets:.2f}x on 64-byte snippets.")

    ours, peer = (score(SETS["Second set"], DETECTORS[name], "--source", "page") for name in ("charsift", "chardetng"))
    print(f"On the second set's HTML pages alone: {ours.bytes_per_second / peer.bytes_per_second:.1f}x.")
    print_calibration(SETS["Second set"])


if __name__ == "__main__":
    main()
