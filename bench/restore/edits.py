"""Seeded edits of a file that an editor has opened as UTF-8, with what `fix --original` should make of the result."""

import codecs
import random
import re
from dataclasses import dataclass, field

from losses import MARK

_TYPED = ["new", "TODO", "2024", "(see below)", "<b>", "naïve", "→", "x", "and so on,"]


@dataclass
class Line:
    """Its words, as they are in the damaged file and as they should come back. Each has its spaces."""

    words: list[tuple[str, str]]
    kind: str = "unchanged"

    def text(self, side: int) -> str:
        return "".join(word[side] for word in self.words)


@dataclass
class Tally:
    """Characters beyond ASCII, by kind of line."""

    lost: dict[str, int] = field(default_factory=lambda: dict.fromkeys(["unchanged", "moved", "edited"], 0))
    missed: dict[str, int] = field(default_factory=lambda: dict.fromkeys(["unchanged", "moved", "edited"], 0))
    wrong: int = 0


def open_as_utf8(original: bytes, codec: str) -> list[Line]:
    """No encoding has a byte below 30 inside a character, so a word can be read on its own."""
    decode = codecs.getdecoder(codec)
    return [
        Line([(word.decode(errors="replace"), decode(word)[0]) for word in re.findall(rb"[^ ,.]*[ ,.]|[^ ,.]+", line)])
        for line in original.splitlines()
    ]


def _edit_words(line: Line, chance: random.Random) -> None:
    for _ in range(chance.choice([1, 1, 2, 3])):
        at = chance.randrange(len(line.words) + 1)
        typed = chance.choice(_TYPED) + " "
        removed, added = chance.choice([(0, 1), (0, 1), (1, 0), (1, 1), (2, 1)])
        line.words[at : at + removed] = [(typed, typed)] * added
    line.kind = "edited"


def edit(lines: list[Line], seed: int) -> list[Line]:
    """Edits a line in ten; and moves, removes, adds, splits and joins some."""
    chance = random.Random(seed)
    lines = [Line(list(line.words)) for line in lines]
    for line in chance.sample(lines, max(len(lines) // 10, 1)):
        _edit_words(line, chance)
    for _ in range(max(len(lines) // 25, 1)):
        at = chance.randrange(len(lines))
        match chance.choice(["move", "move", "remove", "add", "split", "join"] if len(lines) > 1 else ["add"]):
            case "move":
                block = lines[at : at + chance.choice([1, 1, 3, 8])]
                del lines[at : at + len(block)]
                to = chance.randrange(len(lines) + 1)
                lines[to:to] = [Line(each.words, "moved" if each.kind == "unchanged" else each.kind) for each in block]
            case "remove":
                del lines[at]
            case "add":
                lines.insert(at, Line([("A line that is new.", "A line that is new.")]))
            case "split":
                words, cut = lines[at].words, chance.randrange(len(lines[at].words) + 1)
                lines[at : at + 1] = [Line(words[:cut], "edited"), Line(words[cut:], "edited")]
            case _:
                joined = [word for each in lines[at : at + 2] for word in [*each.words, (" ", " ")]]
                lines[at : at + 2] = [Line(joined, "edited")]
    return lines


def count(lines: list[Line], output: str, tally: Tally) -> None:
    """A word that is not wholly right counts with all its characters."""
    for line, restored in zip(lines, output.split("\n"), strict=True):
        pieces = [re.findall("[^ ,.]*[ ,.]|[^ ,.]+", text) for text in (line.text(0), line.text(1), restored)]
        for damaged, true, given in zip(*pieces, strict=True):
            size = sum(not character.isascii() for character in true) if damaged != true else 0
            tally.lost[line.kind] += size
            tally.missed[line.kind] += size * (given != true)
            tally.wrong += size * (given not in (true, damaged) and MARK not in given)
