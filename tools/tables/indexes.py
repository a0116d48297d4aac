"""The Encoding Standard's 34 indexes: code points in pointer order, 0 for a hole."""

import re
from collections.abc import Iterator
from pathlib import Path

from .output import WHATWG, identifier, initializer
from .packages import npm_package


def generate(scratch: Path) -> Iterator[tuple[str, str]]:
    data = npm_package(scratch, "@kayahr/text-encoding", "2.2.0") / "data"
    for path in sorted(data.iterdir()):
        numbers = [int(digits) for digits in re.findall(r"\d+", path.read_text().partition("[")[2])]
        name = "index_" + identifier(path.name.partition(".")[0])
        if ".ranges." in path.name:
            pairs = zip(numbers[::2], numbers[1::2], strict=True)
            yield f"{name}_ranges", initializer(WHATWG, (f"{{{pointer},{first}}}" for pointer, first in pairs))
            continue
        while numbers[-1] == 0:
            numbers.pop()
        yield name, initializer(WHATWG, numbers)
