"""What `fix` does to a text, and why."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from charsift import _native
from charsift._text import repair_options

if TYPE_CHECKING:
    from typing_extensions import Buffer

    from charsift._text import Form


@dataclass(slots=True)
class Change:
    """A run of text that is changed. `start` and `end` count characters in a str, and otherwise bytes."""

    start: int
    end: int
    line: int
    before: str
    after: str
    story: str
    """Such as "UTF-8 read as windows-1252, twice"."""


@dataclass(slots=True)
class Suspicion:
    """Text that looks garbled and is left alone, or bytes that are decoded although their encoding is unsure."""

    story: str | None
    """The likeliest explanation, if any fits."""
    runner_up: str | None
    """The next likeliest that gives other text, if one comes near."""
    decoded: bool
    text: str
    """Unless `decoded`: the first such place."""
    reading: str
    """What `story` would make of it."""
    count: int
    start: int
    line: int


@dataclass(slots=True)
class Explanation:
    text: str
    """What `fix` returns."""
    changes: list[Change]
    suspicions: list[Suspicion]
    warnings: list[str]
    warning_codes: list[str]


def explain(
    text: str | Buffer,
    *,
    references: bool = False,
    typography: bool = False,
    form: Form | None = None,
    legacy: str | None = None,
    written: str | None = None,
    read_as: str | None = None,
) -> Explanation:
    """Repairs plain text as `fix` does, and tells each change and what it declined. It raises no warning.

    Raises UnicodeEncodeError for a str with lone surrogates; pass the bytes that they stand for.
    """
    data = text.encode() if isinstance(text, str) else text
    options = repair_options(references, typography, form, legacy, written, read_as)
    fixed, changes, suspicions, warnings = _native.explain(data, options)
    given = bytes(data)

    offsets = sorted({offset for change in changes for offset in change[:2]} | {each[6] for each in suspicions})
    indexes, index = {}, 0
    for previous, offset in zip([0, *offsets], offsets, strict=False):
        index += len(given[previous:offset].decode()) if isinstance(text, str) else offset - previous
        indexes[offset] = index

    def shown(part: bytes) -> str:
        return part.decode(errors="surrogateescape")

    return Explanation(
        shown(fixed),
        [
            Change(indexes[start], indexes[end], line, shown(given[start:end]), shown(after), story)
            for start, end, line, after, story in changes
        ],
        [
            Suspicion(story or None, runner_up or None, decoded, shown(place), reading, count, indexes[start], line)
            for story, runner_up, decoded, place, reading, count, start, line in suspicions
        ],
        [sentence for _, sentence in warnings],
        [code for code, _ in warnings],
    )
