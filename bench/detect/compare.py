"""Scores and times the detectors on both test sets, and prints a Markdown table for each. `run` prepares for it."""

import argparse
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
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
    scorer = [sys.executable, SHARED / "tools" / "score_detection", "--web-only", *options]
    done = subprocess.run([*scorer, folder / "labels.tsv", *command], capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)
    batches = re.findall(r"^(\d+) (\d+) (\S+)$", done.stderr, re.MULTILINE)
    files, size, seconds = (sum(map(float, column)) for column in zip(*batches, strict=True))
    return Score(float(done.stdout.split()[-1].rstrip("%")), files / seconds, size / seconds)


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


if __name__ == "__main__":
    main()
