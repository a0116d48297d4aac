"""Reads encodings.txt, the list of encodings with the sources of their tables and names."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Entry:
    enumerator: str
    name: str
    section: str
    sources: list[tuple[str, str]]  # Such as ("glibc", "IBM437") and ("python", "cp437").
    corrections: dict[bytes, str]


def entries() -> list[Entry]:
    found = []
    section = ""
    for line in Path(__file__).with_name("encodings.txt").read_text(encoding="ascii").splitlines():
        if line.startswith("["):
            section = line.strip("[]")
        elif line and not line.startswith("#"):
            enumerator, name, *words = line.split()
            sources = [word.partition(":")[::2] for word in words if ":" in word]
            pairs = (word.split("=") for word in words if "=" in word)
            corrections = {bytes.fromhex(code): chr(int(character, 16)) for code, character in pairs}
            found.append(Entry(enumerator, name, section, sources, corrections))
    return found
