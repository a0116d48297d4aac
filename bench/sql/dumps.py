"""Times `charsift sql` on generated dumps, by processor time. Usage: dumps.py CHARSIFT TEXTS

The peer is `iconv | sed`, which validates or converts the bytes and renames the character set, and repairs nothing.
"""

import os
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

LINE_SIZE = 16_000_000
MOST_MEGABYTES = 64
COLUMNS = (
    "id bigint PRIMARY KEY, day varchar(19), slug varchar(60), title varchar(200), body longtext, options longtext"
)


@dataclass(frozen=True)
class Dump:
    name: str
    languages: str
    least_ratio: float
    """To the peer's speed."""
    garbled_share: float = 0.01
    sentences: int = 8
    """In a row's body. With 0, the body is a whole line."""
    form: str = "mysql"
    size: int = 200_000_000


DUMPS = [
    Dump("1 GB of posts in four Western languages", "en de fr pt", 1.4, size=1_000_000_000),
    Dump("Clean posts", "en de fr pt", 1.4, garbled_share=0),
    Dump("Posts in Russian, Chinese and Japanese", "ru zh_cn ja", 1.4),
    Dump("Short rows", "en de fr pt", 0.75, sentences=1),
    Dump("COPY", "en de fr pt", 1.4, form="copy"),
    Dump("Values of 16 MB", "en de fr pt", 0.17, sentences=0),
    Dump("All in latin1", "de fr pt", 0.4, garbled_share=0, form="latin1"),
    Dump("All garbled", "de fr pt", 0.33, garbled_share=1, size=50_000_000),
]


def garble(text: str) -> str:
    return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in text.encode())


def sentences_of(texts: Path, language: str) -> list[str]:
    found = re.split(r"(?<=[.。])\s*|\n", (texts / f"{language}.txt").read_text("utf-8"))
    return [" ".join(sentence.split()) for sentence in found if 20 < len(sentence) < 200]


def rows(dump: Dump, texts: Path) -> Iterator[bytes]:
    """Each without its number. One in ten has a serialized value."""
    chance = random.Random(1)
    languages = [sentences_of(texts, language) for language in dump.languages.split()]
    for number in range(20_000):
        sentences = chance.choice(languages)
        damage: Callable[[str], str] = garble if chance.random() < dump.garbled_share else str
        title = damage(chance.choice(sentences)[:40])
        body = damage(" ".join(chance.choices(sentences, k=dump.sentences or 8)))
        stored = title.encode("cp1252", "replace") if dump.form == "latin1" else title.encode()
        options = f'a:2:{{s:5:"title";s:{len(stored)}:"{title}";s:5:"count";i:{number};}}' if number % 10 == 0 else ""
        cells = [cell.replace("\\", "\\\\") for cell in ("2009-05-17 12:30:00", f"post-{number}", title, body, options)]
        if dump.form != "copy":
            cells = ["'" + cell.replace("'", "\\'").replace('"', '\\"') + "'" for cell in cells]
        row = cells[3][1:-1] if dump.sentences == 0 else ("\t" if dump.form == "copy" else ",").join(cells)
        yield row.encode("cp1252" if dump.form == "latin1" else "utf-8", "replace")


def write(dump: Dump, texts: Path, path: Path) -> None:
    pool = list(rows(dump, texts))
    per_line = LINE_SIZE * len(pool) // sum(len(row) + (10 if dump.sentences else 1) for row in pool)
    with path.open("wb") as file:
        if dump.form == "copy":
            table = COLUMNS.replace("longtext", "text")
            file.write(f"SET client_encoding = 'UTF8';\nCREATE TABLE t ({table});\nCOPY t FROM stdin;\n".encode())
        else:
            names = "latin1" if dump.form == "latin1" else "utf8mb4"
            file.write(f"SET NAMES {names};\nCREATE TABLE t ({COLUMNS}) DEFAULT CHARSET=latin1;\n".encode())
        for first in range(0, dump.size * per_line // LINE_SIZE, per_line):
            numbered = [(number, pool[number % len(pool)]) for number in range(first, first + per_line)]
            if dump.form == "copy":
                file.write(b"".join(b"%d\t%s\n" % row for row in numbered))
            elif dump.sentences == 0:
                body = b" ".join(row for _, row in numbered)
                file.write(b"INSERT INTO t VALUES (%d,'','','','%s','');\n" % (first, body))
            else:
                file.write(b"INSERT INTO t VALUES " + b",".join(b"(%d,%s)" % row for row in numbered) + b";\n")
        file.write(b"\\.\n" if dump.form == "copy" else b"")


def measure(script: str, *arguments: str | Path) -> tuple[float, float]:
    """Seconds of processor time, and the most megabytes that one process held."""
    with tempfile.NamedTemporaryFile("r") as report:
        words = ["/usr/bin/time", "-f", "%U %S %M", "-o", report.name, "sh", "-c", script, "sh", *map(str, arguments)]
        subprocess.run(
            words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True, env=os.environ | {"LC_ALL": "C"}
        )
        user, system, kilobytes = map(float, report.read().split())
    return user + system, kilobytes * 1024 / 1e6


def main() -> int:
    program, texts = sys.argv[1], Path(sys.argv[2])
    missed = False
    print(f"{'Dump':42}{'MB/s':>8}{'MB held':>9}{'iconv | sed':>13}{'ratio':>7}{'target':>8}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "dump.sql")
        for dump in DUMPS:
            if not re.search(os.environ.get("BENCH_ONLY", ""), dump.name):
                continue
            write(dump, texts, path)
            megabytes = path.stat().st_size / 1e6
            seconds, held = min(measure('"$1" sql "$2"', program, path) for _ in range(2))
            source = "cp1252" if dump.form == "latin1" else "utf-8"
            peer, _ = measure('iconv -f "$1" -t utf-8 "$2" | sed s/CHARSET=latin1/CHARSET=utf8mb4/', source, path)
            speed = megabytes / seconds
            misses = held >= MOST_MEGABYTES or peer / seconds < dump.least_ratio
            missed |= misses
            figures = f"{speed:8.0f}{held:9.0f}{megabytes / peer:13.0f}{peer / seconds:7.2f}{dump.least_ratio:8}"
            print(f"{dump.name:42}{figures}{'  MISSED' * misses}", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
