"""Finding a document's encoding faults."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

from charsift import _native
from charsift._documents import SourceOptions

if TYPE_CHECKING:
    from typing_extensions import Buffer


@dataclass(slots=True)
class Finding:
    """One fault."""

    rule: str
    severity: str
    """One of error, warning and info."""
    line: int
    column: int
    """In characters. It and `line` count from 1."""
    offset: int
    """In bytes, from 0."""
    message: str
    advice: str
    """What to do."""
    length: int = 0
    """Of the fault, in bytes."""
    replacement: str | None = None
    """Its `encode()` goes in place of those bytes, where a fix is certain to be right."""


def check(
    data: Buffer,
    content_type: str | bytes | None = None,
    *,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    **options: Unpack[SourceOptions],
) -> list[Finding]:
    """Runs the rules of `charsift check`, or those in `select`, but not those in `ignore`, on one document."""
    select, ignore = ([names] if isinstance(names, str) else names for names in (select, ignore))
    return [Finding(*found) for found in _native.check(data, select, ignore, {"content_type": content_type, **options})]
