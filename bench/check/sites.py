"""Times `charsift check` on whole sites. Usage: sites.py CHARSIFT DEBIAN_DOCS CORPUS"""

import csv
import os
import re
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

# Times xmllint's speed. Each page of Wikipedia in UTF-8 has a menu in some 150 languages to search for mojibake.
TARGET, MANY_LANGUAGES_TARGET = 2.5, 1.1


def seconds(command: Sequence[str | Path], allowed_exits: Sequence[int], rounds: int) -> float:
    """The least processor time, the kernel's included."""

    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    times = []
    for _ in range(rounds):
        before = used()
        status = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False).returncode
        if status not in allowed_exits:
            raise subprocess.CalledProcessError(status, command[:4])
        times.append(used() - before)
    return min(times)


def pages_of(folder: Path) -> list[Path]:
    return sorted(page for page in folder.rglob("*.html") if not page.is_symlink())


def legacy_pages(charsift: str, corpus: Path, work: Path) -> Iterator[Path]:
    with (corpus / "cases.tsv").open() as table:
        for case in csv.DictReader(table, delimiter="\t"):
            encoding = case["legacy_encodings"].split(",")[0]
            if case["file"].startswith("html/") and encoding not in ("", "-"):
                page = work / Path(case["file"]).name
                options = ["-f", "utf-8", "-t", encoding, "--declare", "--unmappable", "translit", "-o", page]
                subprocess.run([charsift, "convert", *options, corpus / case["file"]], capture_output=True, check=True)
                yield page


def main() -> int:
    charsift, docs, corpus = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    missed = False
    with tempfile.TemporaryDirectory() as work:
        sites = {
            "Apache's manual": pages_of(docs / "apache2-doc"),
            "Python's docs": pages_of(docs / "python3.11"),
            "Wikipedia, UTF-8": pages_of(corpus / "html") * 4,
            "Wikipedia, legacy": list(legacy_pages(charsift, corpus, Path(work))) * 4,
        }
        for name, pages in sites.items():
            if not re.search(os.environ.get("BENCH_ONLY", ""), name):
                continue
            megabytes = sum(page.stat().st_size for page in pages) / 1e6
            ours = megabytes / seconds([charsift, "check", *pages], (0, 1), 7)
            peer = megabytes / seconds(["xmllint", "--html", "--noout", "--nowarning", *pages], (0,), 2)
            target = MANY_LANGUAGES_TARGET if name == "Wikipedia, UTF-8" else TARGET
            missed |= (is_slow := ours < target * peer)
            print(
                f"{name:18} {len(pages):4} pages {megabytes:3.0f} MB  {ours:4.0f} MB/s, {ours / peer:4.1f}x xmllint's "
                f"{peer:3.0f}  target {target}x: {'missed' if is_slow else 'met'}"
            )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
