"""Gathers real documents into streams: streams.py CORPUS DEBIAN_DOCS FOLDER.

A stream is a file of records. Each is a line of its size, source, encoding and Content-Type, parted by tabs, and then
its bytes.
"""

import codecs
import csv
import importlib
import random
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from second_set import ALIASES, CODECS, ENCODINGS, save_as

CRAWLS = (
    *("aut/example.warc.gz", "aut/example.arc.gz", "dolma/sample-0000.warc.gz", "jwarc/cc.warc.gz"),
    *("resiliparse/warcfile.warc.gz", "resiliparse/clueweb-quirk.warc.gz", "stormcrawler/test.warc.gz"),
    *("warcbench/fb.warc.gz", "whirlwind/whirlwind.warc.gz"),
)
MANUALS = ("apache2-doc/manual", "installation-guide-amd64")
PAGES_OF_EACH_MANUAL = 150
LABEL = re.compile(rb"""(?:charset|encoding)\s*=\s*(["']?)([\w.:-]+)\1""", re.IGNORECASE)
# What browsers make of these labels.
SUPERSETS = {"iso-8859-1": "windows-1252", "us-ascii": "windows-1252", "gb2312": "GBK"}
WEB = re.compile(r"UTF-8|IBM866|ISO-8859-[2-8]|KOI8-.|windows-\d+|x-mac-cyrillic|GBK|Big5|EUC-(JP|KR)|Shift_JIS", re.I)


class Document(NamedTuple):
    source: str
    encoding: str
    content_type: str
    data: bytes

    @property
    def is_utf8(self) -> bool:
        return self.encoding.lower() == "utf-8"

    def is_sound(self) -> bool:
        """Whether Python reads it too, so that every contender has the same job."""
        if not WEB.fullmatch(self.encoding) or self.data.startswith(codecs.BOM_UTF8):
            return False
        try:
            self.data.decode(python_codec(self.encoding))
        except UnicodeDecodeError:
            return False
        return True

    def undeclared(self) -> "Document":
        media_type = "text/html" if "html" in self.content_type else "text/plain"  # XML would mean UTF-8.
        return self._replace(content_type=media_type, data=LABEL.sub(b"", self.data))

    def declared(self) -> "Document":
        """With a label in the header, unless the right one is there or near the start already."""
        in_document = label_in(self.data[:1024]) if "html" in self.content_type or self.data[:5] == b"<?xml" else ""
        if (label_in(self.content_type.encode()) or in_document).lower() == self.encoding.lower():
            return self
        return self._replace(content_type=f"{self.content_type.partition(';')[0]}; charset={self.encoding}")


def python_codec(encoding: str) -> str:
    return {name.lower(): codec for name, codec in CODECS.items()}.get(encoding.lower(), encoding)


def label_in(data: bytes) -> str:
    label = found[2].decode() if (found := LABEL.search(data)) else ""
    return SUPERSETS.get(label.lower(), label)


def crawled(folder: Path) -> Iterator[Document]:
    for name in CRAWLS:
        with (folder / name).open("rb") as file:
            for record in importlib.import_module("warcio").ArchiveIterator(file, arc2warc=True):
                headers = record.http_headers if record.rec_type == "response" else None
                if headers and headers.get_statuscode() == "200" and "html" in headers.get("Content-Type", ""):
                    content_type, data = headers["Content-Type"], record.content_stream().read()
                    yield Document("crawls", label_in(content_type.encode()) or label_in(data), content_type, data)


def detection_corpus(folder: Path) -> Iterator[Document]:
    media_types = {".html": "text/html", ".xml": "application/xml"}
    for row in csv.DictReader((folder / "labels.tsv").read_text().splitlines(), delimiter="\t"):
        path = folder / row["path"]
        yield Document("feeds, texts", row["encoding"], media_types.get(path.suffix, "text/plain"), path.read_bytes())


def manual_pages(docs: Path, draw: random.Random) -> Iterator[Document]:
    """Each page as it is; one in UTF-8 also in a legacy encoding of its language."""
    for manual in MANUALS:
        paths = sorted(path for path in (docs / manual).glob("*/**/*.html") if not path.is_symlink())
        for path in draw.sample(paths, PAGES_OF_EACH_MANUAL):
            data, language = path.read_bytes(), path.relative_to(docs / manual).parts[0]
            page = Document("manuals", label_in(data), "text/html", data)
            yield page
            if page.is_utf8 and (encodings := ENCODINGS.get(ALIASES.get(language, language))):
                text = data.decode().replace("charset=UTF-8", f"charset={encodings[0]}", 1)
                if saved := save_as(text, encodings[0], "page"):
                    yield Document("manuals", encodings[0], "text/html", saved)


def write(path: Path, documents: Iterable[Document]) -> None:
    with path.open("wb") as file:
        for source, encoding, content_type, data in documents:
            file.write(f"{len(data)}\t{source}\t{encoding}\t{content_type}\n".encode() + data)


def read(path: Path) -> Iterator[Document]:
    with path.open("rb") as file:
        while line := file.readline():
            size, source, encoding, content_type = line.decode().removesuffix("\n").split("\t")
            yield Document(source, encoding, content_type, file.read(int(size)))


def main() -> None:
    corpus, docs, folder = map(Path, sys.argv[1:])
    draw = random.Random(1)
    found = (*crawled(corpus / "warc"), *detection_corpus(corpus / "detect"), *manual_pages(docs, draw))
    documents = list({each.data: each for each in found if each.data and each.is_sound()}.values())
    draw.shuffle(documents)
    for name, group in (
        ("utf8", [each for each in documents if each.is_utf8]),
        ("legacy", [each for each in documents if not each.is_utf8 and not each.data.isascii()]),
    ):
        pages = [each for each in group if each.content_type != "text/plain"]
        write(folder / f"{name}-pages", (each.declared() for each in pages))
        write(folder / f"{name}-undeclared-pages", (each.undeclared() for each in pages))
        write(folder / f"{name}-texts", (each.declared() for each in group if each.content_type == "text/plain"))


if __name__ == "__main__":
    main()
