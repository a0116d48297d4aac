"""The newspaper's job as one would write it with Python's standard library.

Usage: plain.py census ARCHIVE MAP, then plain.py feed ARCHIVE MAP OUTPUT

It is spared some of charsift's work: it believes declarations, checks no markup, and never syncs a file.
"""

import csv
import html
import json
import os
import re
import sys
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path

DECLARATION = re.compile(r"""<\?xml[^>]*encoding=["']([\w-]+)["'][^>]*>""")
PARTS = re.compile(r"(<!--.*?-->|<\?.*?\?>)|<!\[CDATA\[(.*?)\]\]>|(<[^>]*>)|([^<]+)", re.S)
VALUE = re.compile(r"""(["'])(.*?)\1""", re.S)
REFERENCE = re.compile(r"&#x(d[89ab]..);&#x(d[c-f]..);|&#?\w+;", re.I)
MOJIBAKE = re.compile("[ÂÃ][\x80-\xbf]|â€.")
BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
FOLDS = dict(zip("‘’‚“”„‐‑–−", "'''\"\"\"----", strict=True)) | {"—": "--", "€": "EUR", "•": "•"}


def read(path: Path) -> str:
    data = path.read_bytes()
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return data.decode("utf-16")
    declared = DECLARATION.match(data[:100].decode("latin-1"))
    return data.decode(declared[1] if declared else "utf-8-sig")


def resolve(reference: re.Match[str]) -> str:
    return (
        bytes.fromhex(reference[1] + reference[2]).decode("utf-16-be") if reference[1] else html.unescape(reference[0])
    )


def suggest(character: str) -> str:
    plain = "".join(part for part in unicodedata.normalize("NFKD", character) if not unicodedata.combining(part))
    return FOLDS.get(character, plain if plain.isascii() else "")


def census(archive: Path, table: Path) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    first: dict[str, str] = {}
    suspects: dict[str, list[str]] = defaultdict(list)
    for path in sorted(archive.rglob("*.xml")):
        text = read(path)
        raw = Counter(text)
        spelt: dict[str, int] = {}
        for part in PARTS.finditer(text):
            if not (part[3] or part[4]):
                continue
            for reference in REFERENCE.finditer(text, part.start(), part.end()):
                if (characters := resolve(reference)) == reference[0]:
                    suspects[characters].append(str(path))
                    continue
                raw.subtract(reference[0])
                counts["numeric" if reference[0][1] == "#" else "named"].update(characters)
                for character in characters:
                    spelt.setdefault(character, reference.start())
        counts["raw"].update(raw := +raw)
        counts["files"].update(present := raw.keys() | spelt.keys())
        resolved = REFERENCE.sub(resolve, text)
        if not unicodedata.is_normalized("NFC", resolved):
            suspects["not NFC"].append(str(path))
            present |= set(unicodedata.normalize("NFC", resolved))
        for passage in MOJIBAKE.findall(resolved):
            suspects[passage].append(str(path))
        for character in present - first.keys():
            line = text.count("\n", 0, spelt.get(character, text.find(character))) + 1
            first[character] = f"{path}:{line}"

    for character, place in sorted(first.items()):
        row = {way: count[character] for way, count in counts.items()}
        print(json.dumps({"code_point": ord(character), "name": unicodedata.name(character, ""), "first": place} | row))
    print(json.dumps({passage: len(paths) for passage, paths in suspects.items()}))
    with table.open("w", encoding="utf-8", newline="") as file:
        rows = [(f"U+{ord(each):04X}", suggest(each)) for each in sorted(first) if ord(each) > 255]
        csv.writer(file).writerows([("code point", "replacement"), *rows])


def feed(archive: Path, table: Path, output: Path) -> None:
    with table.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file)
        mapping = {int(row["code point"][2:], 16): row["replacement"] for row in rows if row["replacement"]}

    def mapped(text: str) -> str:
        return unicodedata.normalize("NFC", text).translate(mapping)

    def references(text: str) -> str:
        return text.encode("ascii", "xmlcharrefreplace").decode()

    def rewrite(text: str, quote: bool) -> str:
        return references(html.escape(mapped(REFERENCE.sub(resolve, text)), quote))

    def rewrite_part(part: re.Match[str]) -> str:
        if part[4]:
            return rewrite(part[4], quote=False)
        if part[3]:
            return VALUE.sub(lambda value: value[1] + rewrite(value[2], quote=True) + value[1], part[3])
        if part[1]:
            return DECLARATION.sub('<?xml version="1.0" encoding="ISO-8859-1"?>', part[1])
        inside = BEYOND_ASCII.sub(lambda run: f"]]>{references(run[0])}<![CDATA[", mapped(part[2]))
        return f"<![CDATA[{inside}]]>"

    for path in sorted(archive.rglob("*.xml")):
        target = output / path.relative_to(archive)
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary = target.with_suffix(".tmp")
        temporary.write_bytes(PARTS.sub(rewrite_part, read(path)).encode("ascii"))
        os.replace(temporary, target)


if __name__ == "__main__":
    paths = [Path(argument) for argument in sys.argv[2:]]
    census(*paths) if sys.argv[1] == "census" else feed(*paths)
