"""Converting a document from one encoding to another."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Literal, Unpack

from charsift import _native

if TYPE_CHECKING:
    from typing_extensions import Buffer

    from charsift._documents import SourceOptions
    from charsift._text import Form

_FATES = ("malformed bytes are replaced or left out", "a character is approximated", "a character is lost")


def raise_failure(converter: _native.Converter, data: Buffer | None = None) -> None:
    """If the converter has failed. `data` is all of its input, where that is at hand."""
    if not (failure := converter.failure()):
        return
    cause, encoding, offset, line, found, character, obstacle = failure
    where = f"at offset {offset}, line {line}"
    if cause == "malformed":
        whole, start = (found, 0) if data is None else (bytes(data), offset)
        raise UnicodeDecodeError(encoding, whole, start, start + len(found), f"malformed sequence {where}")
    if cause == "marks":
        raise ValueError(f"too many combining marks in a row to normalize, {where}")
    advice = f"no escape is read {obstacle}" if obstacle else "unmappable= says what to write"
    raise UnicodeEncodeError(encoding, chr(character), 0, 1, f"{where}; {advice}")


def losses(converter: _native.Converter) -> list[str]:
    return [
        f"{fate} in {count} place{'s, the first' if count > 1 else ','} at offset {offset}, line {line}"
        for fate, (count, offset, line) in zip(_FATES, converter.losses(), strict=True)
        if count
    ]


def convert(
    data: Buffer,
    to: str = "utf-8",
    *,
    errors: Literal["strict", "replace", "ignore"] = "strict",
    unmappable: Literal["fail", "html", "xml", "css", "json", "translit", "question", "skip"] = "fail",
    bom: Literal["add", "strip", "keep"] | None = None,
    declare: bool = False,
    form: Form | None = None,
    content_type: str | None = None,
    **options: Unpack[SourceOptions],
) -> bytes:
    """Gives a document in the encoding `to`. Its own is the one that `decode` would choose, or `encoding`.

    `errors` is for malformed bytes, which raise UnicodeDecodeError, and `unmappable` for characters that `to` lacks,
    which raise UnicodeEncodeError. A byte order mark is written for "utf-8-sig", "utf-16" and "utf-32", or as `bom`
    says. `declare` makes the document's own declaration name `to`, and `form` normalizes. A doubtful decision, a
    declaration that is now false, and whatever is lost or approximated give a UnicodeWarning.
    """
    source = {"content_type": content_type, **options}
    converter = _native.Converter(source, to, errors or "strict", unmappable, bom, declare, form)
    result = converter.feed(data, True)
    raise_failure(converter, data)
    for warning in converter.doubts() + losses(converter):
        warnings.warn(warning, UnicodeWarning, stacklevel=2)
    return result
