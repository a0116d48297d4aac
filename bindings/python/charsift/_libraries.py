"""Puts charsift in chardet's place in the libraries that call it."""

from __future__ import annotations

import importlib
import importlib.util
import sys
from collections.abc import Iterator
from typing import Any

from charsift._chardet import detect
from charsift._codecs import PREFIX


def _in_requests(models: Any) -> None:
    models.chardet = sys.modules["charsift"]


def _in_feedparser(encodings: Any) -> None:
    encodings.lazy_chardet_encoding = lambda data: detect(data)["encoding"] or ""


def _in_beautiful_soup(dammit: Any) -> None:
    if dammit.chardet_module is sys.modules["charsift"]:
        return
    dammit.chardet_module = sys.modules["charsift"]
    guesses = dammit.EncodingDetector.encodings.fget

    def with_plain_names(detector: Any) -> Iterator[str]:
        """lxml does not know Python's codecs, so the name of one of ours is followed by that of its encoding."""
        for name in guesses(detector):
            yield name
            if name.startswith(PREFIX):
                yield name.removeprefix(PREFIX)

    dammit.EncodingDetector.encodings = property(with_plain_names)


_PATCHES = {"requests.models": _in_requests, "bs4.dammit": _in_beautiful_soup, "feedparser.encodings": _in_feedparser}


def replace_chardet() -> list[str]:
    """Makes requests, Beautiful Soup and feedparser ask charsift wherever they would ask chardet, in this process.

    It imports those that are installed, and returns their names. Other users of chardet keep it.
    """
    patched = []
    for module, patch in _PATCHES.items():
        library = module.partition(".")[0]
        if importlib.util.find_spec(library):
            patch(importlib.import_module(module))
            patched.append(library)
    return patched
