"""Names for `bytes.decode`. Python's own codecs differ from the web's in a few characters, so the name depends on the
bytes. Decoding all of them twice would take longer than detection, so only the distinct characters are compared."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

from charsift import _native
from charsift._codecs import codec_name

if TYPE_CHECKING:
    from typing_extensions import Buffer

WITH_BOM = {
    "UTF-8": "utf-8-sig",
    "UTF-16LE": "utf-16",
    "UTF-16BE": "utf-16",
    "UTF-32LE": "utf-32",
    "UTF-32BE": "utf-32",
}

# Among Python's names for a codec, these tables have one that iconv knows too, and so lxml does. Best known first.
_MULTI_BYTE = {
    "Shift_JIS": ("shift_jis", "cp932"),
    "EUC-JP": ("euc-jp",),
    "EUC-KR": ("euc-kr", "cp949"),
    "GBK": ("gbk", "gb18030"),
    "gb18030": ("gb18030",),
    "Big5": ("big5", "cp950", "big5-hkscs"),
}
# For these, all the bytes are decoded twice.
_COMPARED_WHOLE = {
    "HZ-GB-2312": "hz",
    "Johab": "johab",
    **{name: name.lower() for name in ("UTF-7", "ISO-2022-KR", "EUC-JISX0213", "Shift_JISX0213")},
    **{f"ISO-2022-JP{end}": f"iso-2022-jp{end.lower()}" for end in ("", "-1", "-2", "-3", "-2004", "-EXT")},
}
_RENAMED = {
    "windows-874": "cp874",
    "x-mac-ce": "maccentraleurope",
    "x-mac-cyrillic": "maccyrillic",
    "x-mac-greek": "macgreek",
    "x-mac-icelandic": "maciceland",
    "x-mac-turkish": "macturkish",
    "KZ-1048": "rk1048",
    "ISO-8859-8-I": "iso-8859-8",
    "IBM720": "cp720",
    "IBM737": "cp737",
    "IBM00858": "cp858",
    "IBM1125": "cp1125",
}


def _web_text(data: Buffer, encoding: str) -> str:
    return _native.decode_part(data, encoding, "replace", True, b"")[0]


@functools.cache
def _differing_bytes(encoding: str, codec: str) -> bytes:
    every = bytes(range(256))
    pairs = zip(_web_text(every, encoding), every.decode(codec, "replace"), strict=True)
    return bytes(byte for byte, (ours, theirs) in enumerate(pairs) if ours != theirs)


def _first_equal(data: bytes, text: str, candidates: tuple[str, ...]) -> str | None:
    return next((codec for codec in candidates if data.decode(codec, "replace") == text), None)


def _builtin_name(data: Buffer, encoding: str) -> str | None:
    if encoding in _COMPARED_WHOLE:
        return _first_equal(bytes(data), _web_text(data, encoding), (_COMPARED_WHOLE[encoding],))
    if candidates := _MULTI_BYTE.get(encoding):
        distinct = _native.distinct_characters(data, encoding)
        # How a decoder recovers from an error depends on the bytes that follow it.
        if "\ufffd" not in (text := _web_text(distinct, encoding)):
            return _first_equal(distinct, text, candidates)
        return _first_equal(bytes(data), _web_text(data, encoding), candidates)
    codec = _RENAMED.get(encoding) or encoding.lower()
    try:
        differing = _differing_bytes(encoding, codec)
    except LookupError:
        return None
    searchable = data if isinstance(data, bytes | bytearray) else bytes(data)
    return None if any(byte in searchable for byte in differing) else codec


def python_name(data: Buffer | None, encoding: str, has_bom: bool) -> str | None:
    """Python's own name where that gives the same text for `data`, else our codec's. None for `data` means any."""
    if has_bom:
        return WITH_BOM[encoding]
    if encoding in WITH_BOM:
        return encoding.lower()
    if encoding == "replacement":
        return None
    return (data is not None and _builtin_name(data, encoding)) or codec_name(encoding)
