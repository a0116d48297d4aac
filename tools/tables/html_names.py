"""HTML's 2,231 named character references, and the name to write for each character that has one."""

from collections.abc import Iterator
from html.entities import codepoint2name, html5
from pathlib import Path

from .output import WHATWG, initializer


def is_html4(name: str) -> bool:
    text = html5[name]
    return len(text) == 1 and f"{codepoint2name.get(ord(text))};" == name


def generate(_scratch: Path) -> Iterator[tuple[str, str]]:
    # HTML has frozen its list, so every Python gives the same one.
    names = sorted(html5)
    rows = (f'{{"{name}",{",".join(str(ord(c)) for c in html5[name])}}}' for name in names)
    yield "html_names", initializer(WHATWG, rows)

    # Old parsers know only HTML 4's names. Among the others, take the shortest, in lower case if there is a choice.
    preferred: dict[int, str] = {}
    for name in sorted(names, key=lambda name: (not is_html4(name), len(name), name.swapcase())):
        if name.endswith(";") and len(html5[name]) == 1:
            preferred.setdefault(ord(html5[name]), name)
    rows = (f"{{{names.index(name)},{str(is_html4(name)).lower()}}}" for _, name in sorted(preferred.items()))
    yield "html_preferred_names", initializer(WHATWG, rows)
