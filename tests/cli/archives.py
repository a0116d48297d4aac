"""Builds WARC and ARC files for tests."""

import gzip
import random
import struct
import zlib

import brotli
import lz4.frame
import zstandard

RUSSIAN = "<p>Съешь же ещё этих мягких французских булок, да выпей чаю.</p>"


def http(body, *fields, content_type="text/html; charset=utf-8", status="200 OK", end="\r\n"):
    lines = [f"HTTP/1.1 {status}", *([f"Content-Type: {content_type}"] if content_type else []), *fields, "", ""]
    return end.join(lines).encode("latin-1") + (body.encode() if isinstance(body, str) else body)


def record(block, url="http://example.com/", *fields, kind="response", length=None, version="1.0", content_type=None):
    lines = [
        f"WARC/{version}",
        f"WARC-Type: {kind}",
        f"WARC-Target-URI: {url}",
        "WARC-Date: 2024-05-18T01:58:10Z",
        f"WARC-Record-ID: <urn:test:{zlib.crc32(url.encode('latin-1'))}>",
        f"Content-Type: {content_type or f'application/http; msgtype={kind}'}",
        *fields,
        f"Content-Length: {len(block) if length is None else length}",
    ]
    return "\r\n".join([*lines, "", ""]).encode("latin-1") + block + b"\r\n\r\n"


def arc_record(block, url, content_type="text/html", more=""):
    return f"{url} 192.0.2.1 20080430204825 {content_type} {more}{len(block)}\n".encode() + block + b"\n"


def page(number, words=300):
    """Text that differs from page to page and does not compress to nothing."""
    chance = random.Random(number)
    return f'<title>"{number}"</title>\n{RUSSIAN}' + " ".join(f"{chance.getrandbits(24):x}" for _ in range(words))


def url(number):
    return f"http://example.ru/{number}"


def pages(count, words=300):
    """Records in UTF-8 and windows-1251 by turns."""
    bodies = (page(number, words).encode("cp1251" if number % 2 else "utf-8") for number in range(count))
    return [
        record(http(body, f"Content-Length: {len(body)}", content_type="text/html"), url(number))
        for number, body in enumerate(bodies)
    ]


def gz(data):
    return gzip.compress(data, 6, mtime=0)


def zst(data, dictionary=None):
    return zstandard.ZstdCompressor(write_checksum=True, dict_data=dictionary).compress(data)


def lz(data):
    return lz4.frame.compress(data, content_checksum=True)


def raw_deflate(data):
    return zlib.compress(data, wbits=-15)


def br(data):
    return brotli.compress(data, quality=4)


def skippable_frame(data, kind):
    return struct.pack("<II", 0x184D2A50 + kind, len(data)) + data


def chunked(data, size=100, extension=b""):
    chunks = (data[at : at + size] for at in range(0, len(data), size))
    return b"".join(b"%x%s\r\n%s\r\n" % (len(chunk), extension, chunk) for chunk in chunks) + b"0\r\n\r\n"
