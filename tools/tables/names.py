"""Each encoding's own name, and the names that glibc and Python have for it, separated by spaces."""

import re
from collections.abc import Iterator
from pathlib import Path

from . import catalog, sources
from .output import initializer


def letters_and_digits(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def generate(scratch: Path) -> Iterator[tuple[str, str]]:
    entries = catalog.entries()
    yield "names", initializer(sources.CREDIT, (f'{{Encoding::{e.enumerator},"{e.name}"}}' for e in entries))

    aliases = sources.aliases(scratch)
    rows = []
    for entry in entries:
        # glibc's spellings are all kept, because scripts search `convert -l` for them.
        names = [name for source in entry.sources if source[0] == "glibc" for name in (source[1], *aliases[source])]
        for source in entry.sources:
            for name in (source[1], *aliases[source]):
                if letters_and_digits(name) not in map(letters_and_digits, [entry.name, *names]):
                    names.append(name)
        rows.append('"' + " ".join(names) + '"')
    yield "aliases", initializer(sources.CREDIT, rows)
