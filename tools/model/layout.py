"""Packs the trained weights into the bytes that src/text/detect/model.hpp describes."""

import math
import struct
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from . import characters
from .characters import Kind
from .languages import CODECS, WEB_CODECS, Language, prior_costs
from .ngrams import CUT, EDGE, START
from .screen import CLASSES, Table

UNITS_PER_NAT = 8
CHARACTER_BIAS = 12  # A character's row holds its cost less this, to fit a signed byte.
BLOCK = 64
SCREEN_LANES = 64
ROUGH_BIAS = 128  # In units.
FIRST_ROW, FIRST_LIST, PAYLOAD_BITS = 1 << 16, 1 << 17, 20


@dataclass
class Trained:
    language: Language
    weights: dict[str, float]
    symbols: dict[str, float]
    letters: str
    usual_cost: float
    sample: str  # Words drawn evenly from its text.


def units(cost: float, step: int = 1) -> int:
    return max(-128, min(128 - step, step * round(cost * UNITS_PER_NAT / step)))


class _Weights:
    """The rows, slots and lists of one group of languages."""

    def __init__(self, trained: list[Trained], lanes: int, *, longest_list: int, load: float, step: int) -> None:
        """A coarser `step` between the weights of n-grams compresses better."""
        self.trained = trained + trained[-1:] * (lanes - len(trained))
        self.rows: list[bytes] = []
        self._row_numbers: dict[tuple[bytes, ...], int] = {}
        self.lists = bytearray()
        self._list_starts: dict[bytes, int] = {}
        self._character_rows: dict[tuple[str, float, float] | str, int] = {}
        self._known = {gram for own in trained for gram in (*own.weights, *own.symbols) if len(gram) == 1}
        self._row(units(own.weights[START]) for own in self.trained)
        self._row(units(own.weights[EDGE]) for own in self.trained)
        self._row([0] * lanes)
        self.slots = self._pack_grams(self._gather(step), longest_list, load)

    def _row(self, *rows: Iterable[int]) -> int:
        """Stores the rows one after the other, unless they are there already. Returns the number of the first."""
        key = tuple(bytes(weight & 0xFF for weight in row) for row in rows)
        if key not in self._row_numbers:
            self._row_numbers[key] = len(self.rows)
            self.rows += key
        return self._row_numbers[key]

    def character_row(self, small: str) -> int:
        key: tuple[str, float, float] | str = small
        if characters.kind(small) == Kind.IDEOGRAPH or (small not in self._known and characters.is_letter(small)):
            key = (characters.script(small), 0, 0)
        elif small not in self._known:
            key = ("symbol", characters.symbol_cost(small, ""), characters.symbol_cost(small, "CJK"))
        if key not in self._character_rows:
            costs = [_character_cost(small, own) - CHARACTER_BIAS for own in self.trained]
            rows = [costs]
            if self.trained[0].language.common:
                rows.append(
                    [cost + own.weights.get(small + CUT, 0) for cost, own in zip(costs, self.trained, strict=True)]
                )
            self._character_rows[key] = self._row(*(map(units, row) for row in rows))
        return self._character_rows[key]

    def _gather(self, step: int) -> dict[str, dict[int, int]]:
        """The weights that are looked up by n-gram, by lane. Each of the many ideographs is one too."""
        grams: dict[str, dict[int, int]] = defaultdict(dict)
        for lane, own in enumerate(self.trained):
            for gram, weight in own.weights.items():
                if len(gram) > 1:
                    grams[gram][lane] = units(weight, step)
                elif gram and characters.kind(gram) == Kind.IDEOGRAPH:
                    grams[gram][lane] = units(weight - characters.unseen_letter_cost(gram, own.language.script))
        return grams

    def _payload(self, weights: dict[int, int], longest_list: int) -> int:
        if len(weights) == 1:
            [(lane, weight)] = weights.items()
            return lane << 8 | weight & 0xFF
        if len(weights) > longest_list:
            return FIRST_ROW + self._row(weights.get(lane, 0) for lane in range(len(self.trained)))
        entries = bytes([len(weights)]) + b"".join(struct.pack("Bb", *entry) for entry in weights.items())
        if entries not in self._list_starts:
            self._list_starts[entries] = len(self.lists)
            self.lists += entries
        return FIRST_LIST + self._list_starts[entries]

    def _pack_grams(self, grams: dict[str, dict[int, int]], longest_list: int, load: float) -> list[int]:
        slots = [0] * int(len(grams) / load)
        # What most languages share is asked for most, so it gets the first place it hashes to.
        for gram, weights in sorted(grams.items(), key=lambda item: (-len(item[1]), len(item[0]), item[0])):
            mixed = int.from_bytes(gram.encode("utf-16-be"), "big") * 0x9E3779B97F4A7C15 % 2**64
            mixed = (mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15 % 2**64
            place = (mixed >> 32) * len(slots) >> 32
            while slots[place]:
                place = (place + 1) % len(slots)
            slots[place] = (mixed >> PAYLOAD_BITS & 0xFFF or 1) << PAYLOAD_BITS | self._payload(weights, longest_list)
        return slots

    def to_bytes(self) -> bytes:
        if len(self.rows) > FIRST_LIST - FIRST_ROW or FIRST_LIST + len(self.lists) > 1 << PAYLOAD_BITS:
            raise ValueError("too many n-grams for the layout; raise the least gain")
        return b"".join(self.rows) + struct.pack(f"<{len(self.slots)}I", *self.slots) + self.lists


def _character_cost(character: str, own: Trained) -> float:
    if characters.is_letter(character):
        unseen = characters.unseen_letter_cost(character, own.language.script)
        return unseen if characters.kind(character) == Kind.IDEOGRAPH else own.weights.get(character, unseen)
    cost = characters.symbol_cost(character, own.language.script)
    if character.isascii() or character not in own.symbols:
        return cost
    return -math.log(math.exp(-cost) + own.symbols[character] / 2)


def _script_number(script: str) -> int:
    """As `Script` in model.hpp."""
    return (*characters.COMMON_SCRIPTS, "CJK", *characters.FURTHER_SCRIPTS).index(script) if script else 0xFF


def _pack_characters(tables: list[_Weights]) -> tuple[bytes, list[bytes]]:
    blocks: dict[bytes, int] = {}
    index = b""
    for first in range(0, 0x10000, BLOCK):
        block = b""
        for character in map(chr, range(first, first + BLOCK)):
            small = characters.fold(character)
            rows = (table.character_row(small) for table in tables)
            block += struct.pack("<HHHBB", (ord(small) - ord(character)) % 0x10000, *rows, characters.kind(character),
                                 _script_number(characters.script(character)))  # fmt: skip
        index += struct.pack("<H", blocks.setdefault(block, len(blocks)))
    return index, list(blocks)


def _pack_screens(screens: list[Table]) -> bytes:
    def row(costs: Iterable[float]) -> bytes:
        return bytes(min(round(cost * UNITS_PER_NAT), 0xFF) for cost in costs).ljust(SCREEN_LANES, b"\xff")

    # The last class after a byte is the end of the text, which costs nothing.
    rough = b"".join(
        row(
            min(table[before][byte], 15) + (table[len(CLASSES) + after][byte] if after in CLASSES else 0)
            for table in screens
        )
        for before in CLASSES
        for after in range(len(CLASSES) + 1)
        for byte in range(128)
    )
    # Half the prior of the web's encodings, so that they pass when in doubt, and all that of the others.
    priors = (min(prior_costs(name)) * (0.5 if name in WEB_CODECS else 1) for name in CODECS if name != "utf_8")
    return bytes(cost - ROUGH_BIAS & 0xFF for cost in rough) + row(priors)


def pack(trained: list[Trained], screens: list[Table]) -> tuple[bytes, dict[str, int | list[int]]]:
    """The model, and the sizes of its parts."""
    tables = [
        _Weights([own for own in trained if own.language.common], 64, longest_list=6, load=0.6, step=1),
        _Weights([own for own in trained if not own.language.common], 144, longest_list=28, load=0.7, step=2),
    ]
    index, blocks = _pack_characters(tables)
    priors = bytes(round(cost * UNITS_PER_NAT) for encoding in CODECS for cost in prior_costs(encoding))
    compositions = sorted(characters.compositions().items())
    composing = "".join(pair + whole for pair, whole in compositions).encode("utf-16-le")
    model = b"".join(
        [_pack_screens(screens), *(table.to_bytes() for table in tables), priors, index, *blocks, composing]
    )
    return model, {
        "block_count": len(blocks),
        "composition_count": len(compositions),
        "row_counts": [len(table.rows) for table in tables],
        "slot_counts": [len(table.slots) for table in tables],
        "list_sizes": [len(table.lists) for table in tables],
    }
