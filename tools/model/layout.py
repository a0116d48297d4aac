"""Packs the trained weights into the bytes that src/text/detect/model.hpp describes."""

import math
import struct
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from . import characters
from .characters import Kind
from .languages import CODECS, DOS_CODECS, LANGUAGES, prior_costs
from .ngrams import EDGE, START
from .screen import CLASSES, Table

UNITS_PER_NAT = 8
LANES = 56
CHARACTER_BIAS = 12  # A character's row holds its cost less this, to fit a signed byte.
BLOCK = 64
FIRST_ROW, FIRST_LIST, PAYLOAD_BITS = 1 << 14, 1 << 15, 20
LONGEST_LIST = 5
LOAD = 0.6


@dataclass
class Trained:
    """One language."""

    weights: dict[str, float]
    symbols: dict[str, float]


def _units(cost: float) -> int:
    return max(-128, min(127, round(cost * UNITS_PER_NAT)))


class _Rows:
    """Weights for all languages side by side. Equal rows are stored once."""

    def __init__(self) -> None:
        self.numbers: dict[bytes, int] = {}

    def add(self, weights: Iterable[int]) -> int:
        row = bytes(weight & 0xFF for weight in weights).ljust(LANES, b"\x7f")
        return self.numbers.setdefault(row, len(self.numbers))


def _character_costs(character: str, trained: list[Trained]) -> list[float]:
    costs = []
    for language, own in zip(LANGUAGES, trained, strict=True):
        if characters.is_letter(character):
            cost = characters.unseen_letter_cost(character, language.script)
            if characters.kind(character) != Kind.IDEOGRAPH:
                cost = own.weights.get(character, cost)
        else:
            cost = characters.symbol_cost(character, language.script)
            if not character.isascii() and character in own.symbols:
                cost = -math.log(math.exp(-cost) + own.symbols[character] / 2)
        costs.append(cost)
    return costs


def _pack_characters(trained: list[Trained], rows: _Rows) -> tuple[bytes, bytes]:
    blocks: dict[bytes, int] = {}
    index = b""
    known = {gram for own in trained for gram in (*own.weights, *own.symbols) if len(gram) == 1}
    shared_rows: dict[tuple[str, float, float] | str, int] = {}
    for first in range(0, 0x10000, BLOCK):
        block = b""
        for character in map(chr, range(first, first + BLOCK)):
            folded, kind, script = characters.fold(character), characters.kind(character), characters.script(character)
            key: tuple[str, float, float] | str = folded
            if kind == Kind.IDEOGRAPH or (folded not in known and characters.is_letter(folded)):
                key = (script, 0, 0)
            elif folded not in known:
                key = ("symbol", characters.symbol_cost(folded, ""), characters.symbol_cost(folded, "CJK"))
            if key not in shared_rows:
                shared_rows[key] = rows.add(_units(c - CHARACTER_BIAS) for c in _character_costs(folded, trained))
            block += struct.pack("<HHBB", (ord(folded) - ord(character)) % 0x10000, shared_rows[key], kind,
                                 1 if script == "LATIN" else 0 if script else 2)  # fmt: skip
        index += struct.pack("<H", blocks.setdefault(block, len(blocks)))
    return index, b"".join(blocks)


def _gather(trained: list[Trained]) -> dict[str, dict[int, int]]:
    """The weights that are looked up by n-gram, by language. Each of the many ideographs is one too."""
    grams: dict[str, dict[int, int]] = defaultdict(dict)
    for lane, (language, own) in enumerate(zip(LANGUAGES, trained, strict=True)):
        for gram, weight in own.weights.items():
            if len(gram) > 1:
                grams[gram][lane] = _units(weight)
            elif gram and characters.kind(gram) == Kind.IDEOGRAPH:
                grams[gram][lane] = _units(weight - characters.unseen_letter_cost(gram, language.script))
    return grams


def _pack_grams(grams: dict[str, dict[int, int]], rows: _Rows) -> tuple[bytes, bytes]:
    slots = [0] * int(len(grams) / LOAD)
    lists = bytearray()
    # What most languages share is asked for most, so it gets the first place it hashes to.
    for gram, weights in sorted(grams.items(), key=lambda item: (-len(item[1]), len(item[0]), item[0])):
        if len(weights) == 1:
            [(lane, weight)] = weights.items()
            payload = lane << 8 | weight & 0xFF
        elif len(weights) > LONGEST_LIST:
            payload = FIRST_ROW + rows.add(weights.get(lane, 0) for lane in range(LANES))
        else:
            payload = FIRST_LIST + len(lists) // 2
            for lane, weight in weights.items():
                lists += struct.pack("Bb", lane, weight)
            lists[-2] |= 0x80
        mixed = int.from_bytes(gram.encode("utf-16-be"), "big") * 0x9E3779B97F4A7C15 % 2**64
        mixed = (mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15 % 2**64
        place = (mixed >> 32) * len(slots) >> 32
        while slots[place]:
            place = (place + 1) % len(slots)
        slots[place] = (mixed >> PAYLOAD_BITS & 0xFFF or 1) << PAYLOAD_BITS | payload
    if len(rows.numbers) > FIRST_LIST - FIRST_ROW or FIRST_LIST + len(lists) // 2 > 1 << PAYLOAD_BITS:
        raise ValueError("too many n-grams for the layout; raise the least gain")
    return struct.pack(f"<{len(slots)}I", *slots), bytes(lists)


def pack(trained: list[Trained], screens: list[Table]) -> tuple[bytes, str]:
    """The model, and the C++ constants that give its shape."""
    rows = _Rows()
    rows.add(_units(own.weights[START]) for own in trained)
    rows.add(_units(own.weights[EDGE]) for own in trained)
    rows.add([0] * LANES)
    index, blocks = _pack_characters(trained, rows)
    slots, lists = _pack_grams(_gather(trained), rows)
    screen = bytes(
        _units(table[row][byte]) for row in range(2 * len(CLASSES)) for byte in range(128) for table in screens
    )
    priors = bytes(_units(min(prior_costs(encoding)) / 2) for encoding in CODECS if encoding != "utf_8")
    priors += b"".join(
        bytes(round(cost * UNITS_PER_NAT) for cost in prior_costs(encoding)).ljust(LANES, b"\xff")
        for encoding in CODECS
    )
    tags = "".join(f'    "{language.tag}",\n' for language in LANGUAGES)
    encodings = "".join(f"    Encoding::{encoding},\n" for encoding in CODECS)
    dos_tables = "".join(
        "    {"
        + ",".join(str(ord(bytes([byte]).decode(codec, "ignore") or "\0")) for byte in range(0x80, 0x100))
        + "},\n"
        for codec in DOS_CODECS.values()
    )
    shape = (
        "// Generated by tools/model; do not edit.\n"
        f"inline constexpr std::size_t block_count = {len(blocks) // (6 * BLOCK)};\n"
        f"inline constexpr std::size_t row_count = {len(rows.numbers)};\n"
        f"inline constexpr std::size_t slot_count = {len(slots) // 4};\n"
        f"inline constexpr std::size_t list_entry_count = {len(lists) // 2};\n"
        f"inline constexpr std::size_t latin_language_count = {sum(each.script == 'LATIN' for each in LANGUAGES)};\n"
        f"inline constexpr char language_tags[][8] = {{\n{tags}}};\n"
        f"inline constexpr Encoding encodings[] = {{\n{encodings}}};\n"
        f"inline constexpr std::array<char16_t, 128> dos_tables[] = {{\n{dos_tables}}};\n"
    )
    return screen + priors + index + blocks + b"".join(rows.numbers) + slots + lists, shape
