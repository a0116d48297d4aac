"""Deciding a document's encoding, and decoding it."""

from __future__ import annotations

import contextlib
from collections.abc import Collection
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypedDict, Unpack

from charsift import _native
from charsift._codecs import codec_name
from charsift._python_names import python_name

if TYPE_CHECKING:
    from typing_extensions import Buffer

_new = object.__new__


class SourceOptions(TypedDict, total=False):
    """What is known about a document besides its bytes: keyword arguments of every function that reads one."""

    encoding: str | None
    """Your own choice, which only a byte order mark overrides."""
    type: Literal["html", "xml", "css", "script", "json", "text"] | None
    """Else from the header, the file name's extension, or the content."""
    file_name: str | None
    trust: Literal["declared", "bytes"] | None
    """What wins when the bytes contradict a declaration."""
    link_charset: str | None
    """The label that the linking page gives or has."""
    hint_url: str | None
    """Where the document came from; its top-level domain steers detection."""
    hint_language: str | None
    """The likely language, such as "ru" or "zh-TW"."""
    candidates: Collection[str] | None
    """The only encodings that detection may choose."""
    default: str | None
    """The encoding of HTML and text that give no sign."""
    ebcdic_newline: Literal["nel", "lf"] | None
    """Whether EBCDIC's byte 15 is U+0085 or a line feed."""


class Decision:
    """A document's encoding, and how that was found."""

    __slots__ = ("_found", "_newline", "encoding", "source")

    encoding: str
    """Its name on the web, such as "Shift_JIS"."""
    source: str
    """One of bom, user, header, directive, meta, xml-declaration, css-charset, link, detected and default."""

    def __init__(self, found: _native.Decision, options: _native.Options | None = None) -> None:
        self._newline = options.get("ebcdic_newline") if options else None
        self.encoding, self.source = found[:2]
        # Or a list of the bytes, the header and the options, from which it is worked out when it is asked for.
        self._found: _native.Decision | list[Any] = found

    def _whole(self) -> _native.Decision:
        found = self._found
        if isinstance(found, list):
            data, content_type, options = found
            found = self._found = _native.sniff(data, {"content_type": content_type, **options}, True)
        return found

    @property
    def codec(self) -> str:
        """A name for `bytes.decode` that gives the same text: Python's own for Unicode, else one of our codecs'."""
        newline = getattr(self, "_newline", None)  # A decision that 0.1.0 pickled has none.
        if newline == "lf" and (with_line_feeds := _native.encoding_name(f"{self.encoding}-lf")):
            return codec_name(with_line_feeds)
        return python_name(None, self.encoding, self.source == "bom") or codec_name(self.encoding)

    @property
    def confidence(self) -> float:
        """The chance that the encoding gives the right text."""
        return self._whole()[2]

    @property
    def language(self) -> str | None:
        """A BCP 47 tag, if the text shows its language."""
        return self._whole()[3]

    @property
    def ascii(self) -> bool:
        """Whether all of the document is ASCII."""
        return self._whole()[4]

    @property
    def binary(self) -> bool:
        """Whether it is not text at all."""
        return self._whole()[5]

    @property
    def warnings(self) -> list[str]:
        """Sentences on whatever makes the result doubtful."""
        return list(self._whole()[6])

    @property
    def warning_codes(self) -> list[str]:
        """A stable code for each of `warnings`, in the same order."""
        found = self._whole()
        return list(found[8]) if len(found) > 8 else []  # A decision that 0.1.0 pickled has none.

    def __getstate__(self) -> object:
        self._whole()
        return super().__getstate__()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} in {self.encoding} ({self.source}), confidence {self.confidence:.2f}>"


class Document(Decision):
    """A decoded document. `str(document)` is its text."""

    __slots__ = ("replacements", "text")

    text: str
    """Without a byte order mark."""
    replacements: int
    """How many malformed sequences the error handler dealt with."""

    def __init__(self, data: Buffer, errors: str, options: _native.Options) -> None:
        keywords: dict[str, Any] = dict(options)
        decoded = decode(data, errors=errors, **keywords)
        for name in (*Decision.__slots__, *Document.__slots__):
            setattr(self, name, getattr(decoded, name))

    def __str__(self) -> str:
        return self.text


class Response(Protocol):
    """What the responses of requests and httpx have in common."""

    @property
    def content(self) -> bytes: ...
    @property
    def headers(self) -> Any: ...
    @property
    def url(self) -> object: ...


def sniff(data: Buffer, content_type: str | bytes | None = None, **options: Unpack[SourceOptions]) -> Decision:
    """Decides the encoding as `decode` does, without decoding."""
    return Decision(_native.sniff(data, {"content_type": content_type, **options}, True), options)


def decode(
    data: Buffer,
    content_type: str | bytes | None = None,
    *,
    errors: str | None = "replace",
    **options: Unpack[SourceOptions],
) -> Document:
    """Decodes a document as a browser would, and detects the encoding where nothing declares it.

    `content_type` is the HTTP header. `errors` is any of Python's error handlers; "strict" or None raises
    UnicodeDecodeError.
    """
    # On a short text, the call of `__init__` would take longer than the decoding.
    page: Document = _new(Document)
    page.text, page.replacements, page.encoding, page.source, found = _native.decode(
        data, content_type, errors or "strict", options
    )
    page._found = found or [data, content_type, options]
    page._newline = options.get("ebcdic_newline") if options else None
    return page


def decode_response(
    response: Response, *, errors: str | None = "replace", **options: Unpack[SourceOptions]
) -> Document:
    """Decodes the body of a requests or httpx response, with its Content-Type and URL."""
    with contextlib.suppress(RuntimeError):  # httpx raises it for a response that was made without a request.
        options.setdefault("hint_url", str(response.url))
    return decode(response.content, response.headers.get("content-type"), errors=errors, **options)
