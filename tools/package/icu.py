"""Cuts ICU's 33 MB of data down to what charsift uses.

As a program, it does so in place to a library of ICU's data: python3 -m tools.package.icu LIBRARY
"""

import re
import struct
import sys
import tempfile
from pathlib import Path

from .project import Word, output_of, run

# Normalization, host names, names and properties of characters, and transliteration. That last one looks scripts up
# among the locales, and breaks Thai into words.
KEPT = re.compile(
    r"\w+\.(nrm|icu)|translit/.*|(root|pool|res_index|langInfo|likelySubtags|metadata|supplementalData)\.res"
    r"|brkitr/((root|res_index|th)\.res|word\.brk|thaidict\.dict)"
)


def _items(library: bytes) -> tuple[bytes, dict[str, bytes]]:
    """The header and the kept files of the one archive in `library`; ICU's icupkg documents the format."""
    start = library.index(b"CmnD\x01") - 12
    table = start + struct.unpack_from("<H", library, start)[0]
    (count,) = struct.unpack_from("<I", library, table)
    entries = list(struct.iter_unpack("<II", library[table + 4 : table + 4 + 8 * count]))
    items = {}
    # The last file has no known end, and is a locale or a time zone.
    for (name_offset, begin), (_, end) in zip(entries, entries[1:], strict=False):
        name = library[table + name_offset : library.index(b"\0", table + name_offset)].decode()
        if KEPT.fullmatch(name.partition("/")[2]):
            items[name] = library[table + begin : table + end]
    return library[start:table], items


def _archive(header: bytes, items: dict[str, bytes]) -> bytes:
    names = b"".join(name.encode() + b"\0" for name in items)
    name_offset = 4 + 8 * len(items)
    padding = -(name_offset + len(names)) % 16
    offset = name_offset + len(names) + padding
    table = struct.pack("<I", len(items))
    for name, item in items.items():
        table += struct.pack("<II", name_offset, offset)
        name_offset += len(name) + 1
        offset += len(item)
    return header + table + names + bytes(padding) + b"".join(items.values())


def write_trimmed(full: Path, trimmed: Path, *linker: Word) -> None:
    """Makes the library `trimmed` from the library `full`. `linker` is a C compiler and its options."""
    header, items = _items(full.read_bytes())
    symbol = next(iter(items)).partition("/")[0].removesuffix("l") + "_dat"
    with tempfile.TemporaryDirectory() as folder:
        data, source = Path(folder, "data"), Path(folder, "data.s")
        data.write_bytes(_archive(header, items))
        if trimmed.suffix == ".dll":
            start = f'.section .drectve\n.ascii " -export:{symbol},data"\n.section .rdata,"dr"'
        else:
            start = f'.section .note.GNU-stack,""\n.section .rodata\n.type {symbol}, %object'
        source.write_text(f'{start}\n.globl {symbol}\n.balign 16\n{symbol}:\n.incbin "{data}"\n')
        run(*linker, "-shared", "-nostdlib", "-s", source, "-o", trimmed)


if __name__ == "__main__":
    path = Path(sys.argv[1])
    write_trimmed(path, path, "g++", "-Wl,-soname," + output_of("patchelf", "--print-soname", path).strip())
