"""Times each call beside its peer's, on streams of different inputs: rows.py CORPUS STREAMS."""

import csv
import html
import importlib
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import streams
from processes import Figure, report

import charsift

chardet, ftfy = importlib.import_module("chardet"), importlib.import_module("ftfy")
CORPUS, STREAMS = map(Path, sys.argv[1:])
IMPORT = "import time; start = time.thread_time(); import charsift; {}; print(time.thread_time() - start)"


def compare(ours: Callable[[], object], peer: Callable[[], object], size: int, target: float) -> Iterator[Figure]:
    """The best of the passes that fit in a second. Each side makes two in turn, because the first finds the heap as
    the other side left it."""
    times: list[list[float]] = [[], []]
    while sum(map(sum, times)) < 1:
        for own, run in zip(times, (ours, peer), strict=True):
            for _ in range(2):
                start = time.thread_time()
                run()
                own.append(time.thread_time() - start)
    our_time, peer_time = map(min, times)
    yield Figure(
        f"{size / our_time / 1e6:.0f} MB/s, peer {size / peer_time / 1e6:.1f}",
        peer_time / our_time,
        "x",
        "at least",
        target,
    )


def documents(*names: str) -> list[streams.Document]:
    return [document for name in names for document in streams.read(STREAMS / name)]


def cut(sources: Iterable[streams.Document], size: int) -> Iterator[streams.Document]:
    """Whole characters from the first that is not ASCII on, with a header that names the encoding."""
    for document in sources:
        codec = streams.python_codec(document.encoding)
        start = found.start() if (found := re.search(rb"[\x80-\xff]", document.data)) else len(document.data)
        if len(part := document.data[start : start + size]) == size:
            header = f"text/plain; charset={document.encoding}"
            yield document._replace(content_type=header, data=part.decode(codec, "ignore").encode(codec))


def decoding(sources: Iterable[streams.Document], target: float) -> Iterator[Figure]:
    """The peer is told the codec, and looks for no declaration."""
    inputs = [(each.data, each.content_type, streams.python_codec(each.encoding)) for each in sources]

    def ours() -> None:
        for data, content_type, _ in inputs:
            _ = charsift.decode(data, content_type).text

    def peer() -> None:
        for data, _, codec in inputs:
            _ = data.decode(codec)

    return compare(ours, peer, sum(len(data) for data, _, _ in inputs), target)


def texts(kind: str) -> list[str]:
    with (CORPUS / "speed/cases.tsv").open(encoding="utf-8") as file:
        names = [entry["file"] for entry in csv.DictReader(file, delimiter="\t")]
    return [(CORPUS / "speed" / name).read_text("utf-8") for name in names if name.startswith(kind)]


def on_each(
    ours: Callable[[Any], object], peer: Callable[[Any], object], inputs: Sequence[str | bytes], target: float
) -> Iterator[Figure]:
    size = sum(len(each.encode() if isinstance(each, str) else each) for each in inputs)
    return compare(lambda: deque(map(ours, inputs), 0), lambda: deque(map(peer, inputs), 0), size, target)


def importing() -> Iterator[Figure]:
    def milliseconds(then: str) -> float:
        # As in an installed package, the modules are compiled only once.
        with tempfile.TemporaryDirectory() as cache:
            command = [sys.executable, "-X", f"pycache_prefix={cache}", "-c", IMPORT.format(then)]
            environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
            return 1000 * min(float(subprocess.check_output(command, env=environment)) for _ in range(10))

    yield Figure(
        f"""{milliseconds("charsift.decode(b'a')"):.1f} ms with one decode""", milliseconds("0"), " ms", "under", 12
    )


def rows() -> Iterator[tuple[str, Callable[[], Iterator[Figure]]]]:
    for name, stream, page_target, text_target in (("UTF-8", "utf8", 2.2, 1), ("legacy", "legacy", 6, 1.6)):
        yield f"decode {name} pages", partial(decoding, documents(f"{stream}-pages"), page_target)
        yield f"decode 2.5 kB of {name} text", partial(decoding, cut(documents(f"{stream}-texts"), 2500), text_target)
    yield "decode 20 bytes", partial(decoding, cut(documents("utf8-texts", "legacy-texts"), 20), 0.2)
    for name, stream, target in (("pages", "legacy-undeclared-pages", 30), ("texts", "legacy-texts", 30)):
        inputs = [each.data for each in documents(stream)[:150]]
        yield f"detect legacy {name}", partial(on_each, charsift.detect, chardet.detect, inputs, target)
    yield "fix clean text", partial(on_each, charsift.fix, ftfy.fix_text, texts("txt"), 17)
    pages = texts("html")
    for name, markup, target in (("pages", pages, 4), ("escaped pages", list(map(html.escape, pages)), 10)):
        assert all(charsift.unescape(each) == html.unescape(each) for each in markup)
        yield f"unescape {name}", partial(on_each, charsift.unescape, html.unescape, markup, target)
    yield "import", importing


if __name__ == "__main__":
    sys.exit(report(rows()))
