"""Times the migration of generated sites. Usage: moves.py CHARSIFT CORPUS"""

import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

LANGUAGES = [
    ("ru", "cp1251", "windows-1251"),
    ("ja", "ms932", "Shift_JIS"),
    ("fr", "cp1252", "windows-1252"),
    ("ko", "cp949", "EUC-KR"),
    ("cs", "cp1250", "windows-1250"),
    ("zh_cn", "gbk", "GBK"),
]
FILES_A_FOLDER = 200
# The loop's cost for a file does not depend on their number, so a sample is timed.
LOOP_FILES = 1200
LOOP = r"""find "$1" -type f | while IFS= read -r file; do
  iconv -f "$(uchardet "$file")" -t UTF-8 "$file" > "$file.new" 2> /dev/null && mv "$file.new" "$file"
done; sync -f "$1"
"""


@dataclass(frozen=True)
class Page:
    path: str
    old: bytes
    new: bytes


def pages(corpus: Path, count: int) -> Iterator[Page]:
    """Each has 3,000 characters of text, and one in three has no declaration."""
    seeded = random.Random(1)
    passages = []
    for language, codec, _ in LANGUAGES:
        text = (corpus / "txt" / f"{language}.txt").read_text(encoding="utf-8").encode(codec, "ignore").decode(codec)
        text = " ".join(text.replace("<", " ").split())
        cuts = (text[at : at + 3000] for at in range(0, len(text) - 3000, 500))
        passages.append([cut for cut in cuts if sum(not character.isascii() for character in cut) > 30])
    for number in range(count):
        folder = number // FILES_A_FOLDER
        _, codec, label = LANGUAGES[folder % len(LANGUAGES)]
        links = "".join(f'<li><a href="{seeded.randrange(count)}.html">{link}</a>\n' for link in range(20))
        rest = f"<title>{number}</title></head><ul>{links}</ul><p>{seeded.choice(passages[folder % len(LANGUAGES)])}\n"
        old = "<!doctype html><html><head>" + (f'<meta charset="{label}" />' if number % 3 else "") + rest
        new = '<!doctype html><html><head><meta charset="UTF-8" />' + rest
        yield Page(f"{folder}/{number}.html", old.encode(codec), new.encode())


def write_site(site: Path, corpus: Path, count: int) -> None:
    for page in pages(corpus, count):
        (site / page.path).parent.mkdir(parents=True, exist_ok=True)
        (site / page.path).write_bytes(page.old)
    subprocess.run(["sync", "-f", site], check=True)


def seconds(command: Sequence[str | Path]) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def migrate(charsift: Path, corpus: Path, work: Path, count: int) -> tuple[float, float]:
    """The seconds and the peak megabytes of one run, whose result is checked."""
    site, peak = work / f"site{count}", work / "peak"
    write_site(site, corpus, count)
    command: list[str | Path] = [charsift, "migrate", site, "--apply", "--journal", work / f"journal{count}"]
    taken = seconds(["/usr/bin/time", "-f", "%M", "-o", peak, *command])
    for page in pages(corpus, count):
        if (site / page.path).read_bytes() != page.new:
            raise RuntimeError(f"{page.path} has been migrated wrongly")
    return taken, int(peak.read_text()) * 1024 / 1e6


def report(name: str, detail: str, figure: str, target: str, met: bool) -> int:
    print(f"{name:<32}{detail:<36}{figure:>9}  {target:<15}{'' if met else 'MISSED'}", flush=True)
    return 0 if met else 1


def main() -> int:
    charsift, corpus = Path(sys.argv[1]), Path(sys.argv[2])
    misses = 0
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        write_site(work / "loop", corpus, LOOP_FILES)
        loop = seconds(["bash", "-c", LOOP, "loop", work / "loop"]) / LOOP_FILES
        times = []
        for count in (10_000, 100_000):
            taken, peak = migrate(charsift, corpus, work, count)
            times.append(taken)
            name, ratio = f"{count:,} files", loop * count / taken
            detail = f"{taken:.2f} s, the loop {loop * count:.0f} s"
            misses += report(name, detail, f"{ratio:.1f}x", "at least 5x", ratio >= 5)
            misses += report(name, "peak memory", f"{peak:.0f} MB", "under 200 MB", peak < 200)
        growth = times[1] / times[0]
        # The margin is for the disk's noise.
        misses += report("Ten times the files", "time", f"{growth:.1f}x", "under 13x", growth < 13)
    print(f"{misses} missed.")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
