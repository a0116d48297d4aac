"""The multi-byte encodings beyond the web, and the sets of 94 by 94 characters that ISO 2022 and HZ switch to."""

import itertools
from collections.abc import Iterator
from pathlib import Path

from . import catalog, iconv, indexes, sources
from .output import initializer
from .packing import Packer

Table = dict[bytes, str]
EUC_PAIRS = [bytes(pair) for pair in itertools.product(range(0xA1, 0xFF), repeat=2)]


def with_reordered_codes(name: str, table: Table) -> Table:
    """Adds the codes that do not read as their parts do. TSCII puts some vowel signs before their consonant."""
    read = iconv.Converter(name, "UTF-8")
    singles = {code: text for code, text in table.items() if code[0] >= 0x80}
    table, shorter = dict(table), singles
    while shorter:
        longer = {}
        for start, last in itertools.product(shorter, singles):
            text = (read(start + last) or b"").decode()
            if text and text != shorter[start] + singles[last]:
                longer[start + last] = text
        table |= longer
        shorter = longer
    # glibc does so only for Tamil's own consonants, such as B8. TSCII does it for the five Grantha letters too.
    for code, text in list(table.items()):
        if code[1:2] == b"\xb8":
            for letter in (bytes([byte]) for byte in range(0x83, 0x88)):
                table[code.replace(b"\xb8", letter)] = table[letter] + text[1:]
    return table


def hong_kong(table: Table, web_index: list[int]) -> Table:
    """One code for each character of the web's Big5: glibc's, if the web reads it so, or else the last."""
    web = {code: text for code, text in table.items() if code[0] < 0x80 or len(text) > 1}
    for pointer, code_point in enumerate(web_index):
        lead, trail = divmod(pointer, 157)
        if code_point:
            web[bytes([lead + 0x81, trail + (0x40 if trail < 0x3F else 0x62)])] = chr(code_point)
    write = iconv.Converter("UTF-8", "BIG5-HKSCS")
    written = {text: code for code, text in web.items()}
    written |= {text: code for code, text in web.items() if write(text.encode()) == code}
    return {code: text for text, code in written.items()}


def hz_set(web_index: list[int]) -> Table:
    """GB 2312's rows as the web reads them, without private-use characters."""
    table = {code: chr(web_index[(code[0] - 0x81) * 190 + code[1] - 0x41]) for code in EUC_PAIRS if code[0] <= 0xF7}
    return {code: text for code, text in table.items() if not "\ue000" <= text <= "\uf8ff"}


def iso_ir_165() -> Table:
    read = iconv.Converter("ISO-2022-CN-EXT", "UTF-8")
    texts = ((code, read(b"\x1b$)E\x0e" + bytes(byte & 0x7F for byte in code))) for code in EUC_PAIRS)
    return {code: text.decode() for code, text in texts if text}


def tables(web: dict[str, list[int]]) -> Iterator[tuple[str, Table, str | None]]:
    """Each table's name, its codes, and the glibc module that chooses among the codes of one text."""
    for entry in catalog.entries():
        if entry.section == "multi-byte":
            module = entry.sources[0][1]
            table = dict(iconv.codes(module)) | entry.corrections
            if entry.enumerator == "tscii":
                table = with_reordered_codes(module, table)
            elif entry.enumerator == "big5_hkscs":
                table = hong_kong(table, web["big5"])
            yield entry.enumerator, table, module
    for name, module in (("gb2312", "EUC-CN"), ("jis", "EUC-JP"), ("ks_x_1001", "EUC-KR")):
        yield name, {code: text for code, text in iconv.codes(module) if len(code) > 1}, module
    yield "hz", hz_set(web["gb18030"]), None
    yield "iso_ir_165", iso_ir_165(), None


def preferred_codes(table: Table, module: str) -> Iterator[bytes]:
    write = iconv.Converter("UTF-8", module)
    seen = set()
    for code in sorted(table, key=int.from_bytes):
        if table[code] in seen and write(table[code].encode()) == code:
            yield code
        seen.add(table[code])


def generate(scratch: Path) -> Iterator[tuple[str, str]]:
    sources.use_pinned_glibc(scratch)
    web = indexes.load(scratch)
    packer = Packer(web)
    for name, table, module in tables(web):
        preferred = set(map(int.from_bytes, preferred_codes(table, module))) if module else set()
        packed = packer.pack({int.from_bytes(code): text for code, text in table.items()}, preferred)
        yield f"packed_{name}", initializer(sources.CREDIT, packed)
