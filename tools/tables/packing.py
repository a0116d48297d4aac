"""Packs a table of multi-byte codes. src/base/tables/packed_tables.hpp describes the format."""

from collections import defaultdict
from collections.abc import Iterator

SKIP, ASCEND, COPY, SEQUENCE, PREFER = range(5)
COPIED_INDEXES = ("big5", "euc_kr", "gb18030", "jis0208", "jis0212")
SHORTEST_COPY = 3  # A shorter run takes less room as differences.


def number(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + number(value >> 7)


def command(operation: int, count: int) -> bytes:
    return number(count << 4 | operation << 1)


class Packer:
    def __init__(self, indexes: dict[str, list[int]]) -> None:
        self._indexes = [indexes[name] for name in COPIED_INDEXES]
        self._places = defaultdict(list)
        for which, index in enumerate(self._indexes):
            for pointer, code_point in enumerate(index):
                self._places[code_point].append((which, pointer))

    def pack(self, table: dict[int, str], preferred: set[int]) -> bytes:
        """`preferred` holds the codes that are written although a lower code has the same text."""
        packed = bytearray()
        code = previous = 0
        for wanted in sorted(table):
            if wanted < code:
                continue
            if wanted > code:
                packed += command(SKIP, wanted - code)
            code = wanted
            if len(text := table[code]) > 1:
                packed += command(SEQUENCE, len(text)) + b"".join(number(ord(c)) for c in text)
                code += 1
            else:
                run = list(self._run(table, code, preferred))
                count, part = self._pack_start(run, previous)
                packed += part
                code, previous = code + count, run[count - 1]
            if code - 1 in preferred:
                packed += command(PREFER, 0)
        return bytes(packed)

    @staticmethod
    def _run(table: dict[int, str], code: int, preferred: set[int]) -> Iterator[int]:
        """The single characters of successive codes, up to one that is preferred."""
        while len(table.get(code, "")) == 1:
            yield ord(table[code])
            if code in preferred:
                return
            code += 1

    def _pack_start(self, run: list[int], previous: int) -> tuple[int, bytes]:
        """The command that covers most of the start of `run`, and how much that is."""
        ascending = next((i for i, value in enumerate(run) if value != previous + 1 + i), len(run))
        copied, which, pointer = 0, 0, 0
        for place in self._places[run[0]] if run[0] else []:
            source = self._indexes[place[0]][place[1] : place[1] + len(run)]
            count = next((i for i, value in enumerate(source) if value != run[i]), len(source))
            if count > copied:
                copied, (which, pointer) = count, place
        if copied >= SHORTEST_COPY and copied > ascending:
            return copied, command(COPY, copied) + number(pointer << 3 | which)
        if ascending > 1:
            return ascending, command(ASCEND, ascending)
        step = run[0] - previous
        return 1, number((2 * step if step >= 0 else -2 * step - 1) << 1 | 1)
