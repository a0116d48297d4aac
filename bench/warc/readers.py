"""Decodes an archive's pages as pipelines do today, and prints their number. Usage: readers.py READER FILE"""

import importlib
import sys
from collections.abc import Iterator
from typing import BinaryIO


def with_warcio(file: BinaryIO) -> Iterator[str]:
    """datatrove's rule: UTF-8, else what cchardet says."""
    warcio, cchardet = map(importlib.import_module, ("warcio", "cchardet"))
    for record in warcio.ArchiveIterator(file):
        if record.rec_type == "response":
            body = record.content_stream().read()
            try:
                yield body.decode()
            except UnicodeError:
                yield body.decode(cchardet.detect(body)["encoding"] or "cp1252", "replace")


def with_fastwarc(file: BinaryIO) -> Iterator[str]:
    """The header's charset, else the meta's, else a guess. Guessing for every page would be far slower."""
    warc, encoding = map(importlib.import_module, ("fastwarc.warc", "resiliparse.parse.encoding"))
    for record in warc.ArchiveIterator(file, record_types=warc.WarcRecordType.response):
        body = record.reader.read()
        yield encoding.bytes_to_str(body, record.http_charset or encoding.detect_encoding(body, from_html_meta=True))


if __name__ == "__main__":
    with open(sys.argv[2], "rb") as archive:
        print(sum(1 for _ in {"warcio": with_warcio, "fastwarc": with_fastwarc}[sys.argv[1]](archive)))
