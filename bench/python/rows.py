"""Times each call beside its peer's, on the same input in one process, and prints the ratios."""

import csv
import html
import importlib
import os
import re
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import charsift

chardet, ftfy = importlib.import_module("chardet"), importlib.import_module("ftfy")
CORPUS = Path(sys.argv[1])
# Python's nearest codec, where it does not know the web's name or means less by it.
CODECS = {"windows-874": "cp874", "x-mac-cyrillic": "mac-cyrillic", "Shift_JIS": "cp932", "EUC-KR": "cp949"}


@dataclass
class Case:
    row: str
    target: int
    file: str
    size: int
    ours: Callable[[], object]
    peer: Callable[[], object]


def seconds(call: Callable[[], object]) -> float:
    """The best of the runs that fit in 10 ms, and of two at least. The first call, which builds tables, is slower."""
    times: list[float] = []
    while len(times) < 2 or sum(times) < 0.01:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def detection(row: str, file: str, data: bytes) -> Case:
    return Case(row, 100, file, len(data), partial(charsift.detect, data), partial(chardet.detect, data))


def cases() -> Iterator[Case]:
    for entry in table(CORPUS / "detect/labels.tsv"):
        data = (CORPUS / "detect" / entry["path"]).read_bytes()
        yield detection("detect, corpus/detect", entry["path"], data)
    for entry in table(CORPUS / "speed/cases.tsv"):
        file = entry["file"]
        text = (CORPUS / "speed" / file).read_text("utf-8")
        kind, size = file.split("/")[0], len(text.encode())
        for encoding in re.findall(r"\w[^,]*", entry["legacy_encodings"]):
            codec = CODECS.get(encoding, encoding)
            data = re.sub(r"<meta charset[^>]*>", "", text).encode(codec, "xmlcharrefreplace")
            decode = partial(charsift.decode, data, f"text/{'html' if kind == 'html' else 'plain'}; charset={encoding}")
            yield Case(f"decode {encoding}", 1, file, len(data), decode, partial(data.decode, codec))
            yield detection(f"detect, legacy {kind}", f"{file} {encoding}", data)
        if kind == "txt":
            yield Case("fix clean txt", 50, file, size, partial(charsift.fix, text), partial(ftfy.fix_text, text))
        else:
            for row, markup in ("unescape html", text), ("unescape escaped html", html.escape(text)):
                assert charsift.unescape(markup) == html.unescape(markup)
                ours, peer = partial(charsift.unescape, markup), partial(html.unescape, markup)
                yield Case(row, 10, file, len(markup.encode()), ours, peer)


def main() -> int:
    rows: dict[tuple[str, int], list[tuple[Case, float, float]]] = defaultdict(list)
    for case in cases():
        if re.search(os.environ.get("BENCH_ONLY", ""), case.row):
            rows[case.row, case.target].append((case, seconds(case.ours), seconds(case.peer)))

    missed = False
    print(f"{'':32}{'MB/s':>8}{'peer':>8}{'ratio':>8}{'least':>8}{'target':>8}")
    for (row, target), results in sorted(rows.items()):
        size = sum(case.size for case, _, _ in results) / 1e6
        ours, peer = sum(own for _, own, _ in results), sum(theirs for _, _, theirs in results)
        least = min(theirs / own for _, own, theirs in results)
        # Decoding must be ahead on every file, the rest over all files.
        miss = (least if row.startswith("decode") else peer / ours) < target
        missed |= miss
        figures = f"{size / ours:8.0f}{size / peer:8.0f}{peer / ours:8.1f}{least:8.1f}"
        print(f"{row:32}{figures}{target:>8}{'  MISSED' if miss else ''}")
        for case, own, theirs in results if os.environ.get("BENCH_FILES") else []:
            print(f"  {case.file:30}{case.size / own / 1e6:8.0f}{case.size / theirs / 1e6:8.0f}{theirs / own:8.1f}")
    return missed


if __name__ == "__main__":
    sys.exit(main())
