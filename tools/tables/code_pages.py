"""The single-byte encodings beyond the web. Each is two halves of 128 code points, and equal halves are stored once."""

from collections.abc import Iterator
from pathlib import Path

from . import catalog, iconv, sources
from .output import initializer

HOLES = "\ufffd\ufffe"
ASCII_TEXT = b"\t\n\r" + bytes(range(0x20, 0x7F))


def load(scratch: Path, entry: catalog.Entry) -> tuple[list[str], list[int]]:
    """The 256 characters, and the bytes that are written although a lower byte has the same character."""
    origin, name = entry.sources[0]
    preferred = []
    if origin == "python":
        characters = list(sources.python_module(scratch, name)["decoding_table"])
    else:
        table, write = dict(iconv.codes(name)), iconv.Converter("UTF-8", name)
        characters = [table.get(bytes([byte]), HOLES[0]) for byte in range(256)]
        repeats = (code for code, text in table.items() if characters.index(text) != code[0])
        preferred = [code[0] for code in repeats if write(table[code].encode()) == code]
    for code, character in entry.corrections.items():
        characters[code[0]] = character
    # The tables have 0 for a hole, so the byte 00 alone may be U+0000, and it cannot be a hole.
    if characters[0] in HOLES or "\0" in characters[1:]:
        raise ValueError(f"{entry.name} cannot be stored")
    return characters, preferred


def kind_of(characters: list[str]) -> str:
    if all(characters[byte] == chr(byte) for byte in ASCII_TEXT):
        return "extended_ascii"
    return "ebcdic" if characters[0x40] == " " else "other"


def braced(half: tuple[int, ...]) -> list[object]:
    return [f"{{{half[0]}", *half[1:-1], f"{half[-1]}}}"]


def generate(scratch: Path) -> Iterator[tuple[str, str]]:
    sources.use_pinned_glibc(scratch)
    halves = {tuple(range(128)): 0}
    kinds, pages, preferences = [], [], []
    for entry in catalog.entries():
        if entry.section != "single-byte":
            kinds.append("none")
            pages.append("{}")
            continue
        characters, preferred = load(scratch, entry)
        values = tuple(0 if character in HOLES else ord(character) for character in characters)
        low, high = (halves.setdefault(half, len(halves)) for half in (values[:128], values[128:]))
        kinds.append(kind_of(characters))
        pages.append(f"{{{low},{high}}}")
        preferences += [f"{{Encoding::{entry.enumerator},{byte}}}" for byte in preferred]
    yield "code_page_kinds", initializer(sources.CREDIT, kinds)
    yield "code_page_halves", initializer(sources.CREDIT, (item for half in halves for item in braced(half)))
    yield "code_pages", initializer(sources.CREDIT, pages)
    yield "code_page_preferences", initializer(sources.CREDIT, preferences)
