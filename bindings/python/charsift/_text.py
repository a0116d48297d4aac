"""Encoding, repairing, escaping and normalizing text."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from charsift import _native

if TYPE_CHECKING:
    from typing_extensions import Buffer

Context: TypeAlias = Literal["text", "attribute", "unquoted", "xml", "xml-attribute", "xhtml"]
Form: TypeAlias = Literal["NFC", "NFD", "NFKC", "NFKD", "nfc", "nfd", "nfkc", "nfkd"]
Syntax: TypeAlias = Literal["auto", "text", "json", "csv", "html", "xml"]
PercentSet: TypeAlias = Literal[
    "component", "path", "query", "special-query", "fragment", "userinfo", "form", "mailto", "strict"
]
_TEXT_TYPES = (str, bytes)


def _around_surrogates(text: str | Buffer, change: Callable[[Any], str | None]) -> str:
    """`change` gives None for a str with lone surrogates; it then gets each stretch between them."""
    changed = change(text)
    if changed is not None:
        return changed
    return re.sub(r"[^\ud800-\udfff]+", lambda stretch: change(stretch[0]) or "", str(text))


def encode(text: str, encoding: str = "utf-8", errors: str | None = "strict") -> bytes:
    """Encodes with the web's mappings, so that the bytes read back as the same text.

    `errors` is any of Python's error handlers: "strict" raises UnicodeEncodeError, and "xmlcharrefreplace" writes what
    a form sends. A byte order mark is written for "utf-8-sig", "utf-16" and "utf-32".
    """
    return _native.encode(text, encoding, errors or "strict")


def _require_bytes(data: Any) -> None:
    """An array of objects or numbers is a buffer too."""
    try:
        with memoryview(data) as view:
            if view.format.lstrip("@=<>!") in ("B", "b", "c"):
                return
    except (TypeError, ValueError):
        pass
    advice = "; for a column of texts, use charsift.fix_column" if isinstance(data, Iterable) else ""
    raise TypeError(f"expected str or bytes, not {type(data).__name__}{advice}")


def repair_options(
    references: bool, typography: bool, form: Form | None, legacy: str | None, written: str | None, read_as: str | None
) -> dict[str, object]:
    return dict(
        references=references, typography=typography, form=form, legacy=legacy, written=written, read_as=read_as
    )


def repair_warnings(fixer: _native.DocumentFixer) -> list[str]:
    """The text itself shows a lost character. Nobody reads the declaration in a str, and `open` mends it in bytes."""
    return [sentence for code, sentence in fixer.warnings() if code not in ("lost-characters", "false-declaration")]


def _original_bytes(original: str | Buffer | None, legacy: str | None) -> bytes | None:
    """`legacy` names the original's encoding, so a str is put into that."""
    if isinstance(original, str):
        return encode(original, legacy or "utf-8")
    return None if original is None else bytes(memoryview(original))


def _fix_document(text: str | Buffer, options: _native.Options, type: str, fields: Iterable[str]) -> str:
    fixer = _native.DocumentFixer(options, type, "", [fields] if isinstance(fields, str) else fields)
    fixed = fixer.feed(text.encode() if isinstance(text, str) else text, True)
    if missing := dict(fixer.warnings()).get("no-field-found"):
        raise KeyError(missing)
    for warning in repair_warnings(fixer):
        warnings.warn(warning, UnicodeWarning, stacklevel=3)
    return fixed.decode(errors="surrogateescape")


def fix(
    text: str | Buffer,
    *,
    references: bool = False,
    typography: bool = False,
    form: Form | None = None,
    legacy: str | None = None,
    type: Syntax = "text",
    fields: Iterable[str] = (),
    guess: bool = False,
    original: str | Buffer | None = None,
    written: str | None = None,
    read_as: str | None = None,
) -> str:
    """Undoes encoding damage, such as "cafÃ©", and leaves correct text as it is.

    `references` also expands HTML character references, `typography` turns curly quotes and the like into ASCII, and
    `form` normalizes. Bytes may mix UTF-8 with the encoding `legacy`, which is detected if it is not given; binary
    data among them is kept as "surrogateescape" keeps it. That gives a UnicodeWarning, and so do a change to the
    length of a string that PHP serialized, and text that looks garbled but is left alone. `written` and `read_as` name
    the misreading: the encoding that the text was written in, and the one that it was wrongly read in.

    `guess` also restores characters that became U+FFFD or "?", where that is likely enough. `original` is an older,
    intact copy to put them back from; `legacy` then names its encoding too.

    With a `type`, or "auto" to tell it from the content, it repairs a whole document through its escapes and
    references. `fields` limits that to some keys of JSON or columns of CSV, and raises KeyError if none is there.

    Lone surrogates in a str stay as they are. With `type`, `fields`, `guess` or `original` they raise
    UnicodeEncodeError; pass the bytes that they stand for.
    """
    if not isinstance(text, _TEXT_TYPES):
        _require_bytes(text)
    if type != "text" or fields or guess or original is not None:
        options = repair_options(references, typography, form, legacy, written, read_as)
        options |= {"guess": guess, "original": _original_bytes(original, legacy)}
        return _fix_document(text, options, "auto" if type == "text" and fields else type, fields)
    how = references, typography, form, legacy, written, read_as
    fixed = _native.fix(text, *how)
    return _around_surrogates(text, lambda part: _native.fix(part, *how)) if fixed is None else fixed


def escape(
    text: str, context: Context = "text", *, ascii: bool = False, style: Literal["decimal", "hex", "named"] = "decimal"
) -> str:
    """Gives markup that a parser reads as exactly `text` in that context. "text" does not escape quotes.

    `ascii` also writes a reference for each character above U+007F. Raises UnicodeEncodeError for a character that the
    context cannot hold.
    """
    return _native.escape(text, context, ascii, style)


def unescape(text: str, context: Context = "text") -> str:
    """Replaces character references by their characters. In XML, a bad reference raises ValueError."""
    return _native.unescape(text, context)


def normalize(text: str, form: Form = "NFC") -> str:
    """Gives a Unicode normalization form, in time close to linear on any text."""
    return _native.normalize(text, form)


def percent_encode(text: str | Buffer, set: PercentSet = "component", *, encoding: str = "utf-8") -> str:
    """Percent-encodes for one part of a URL, as a browser does on a page in `encoding`. Bytes are taken as they are."""
    return _native.percent_encode(text, set, encoding)


def percent_decode(text: str, set: PercentSet = "component", *, encoding: str = "utf-8") -> str:
    """Decodes percent-escapes, with U+FFFD for malformed bytes. In the set "form", a plus sign is a space."""
    return _around_surrogates(text, lambda part: _native.percent_decode(part, set, encoding))
