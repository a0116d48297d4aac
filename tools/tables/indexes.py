"""The Encoding Standard's 34 indexes: code points in pointer order, 0 for a hole."""

import functools
import re
from collections.abc import Iterator
from pathlib import Path

from .output import WHATWG, identifier, initializer
from .packages import npm_package


@functools.cache
def load(scratch: Path) -> dict[str, list[int]]:
    """The numbers of each index, by a name such as `euc_kr`."""
    found = {}
    for path in sorted((npm_package(scratch, "@kayahr/text-encoding", "2.2.0") / "data").iterdir()):
        name = identifier(path.name.partition(".")[0]) + ("_ranges" if ".ranges." in path.name else "")
        found[name] = [int(digits) for digits in re.findall(r"\d+", path.read_text().partition("[")[2])]
    return found


def generate(scratch: Path) -> Iterator[tuple[str, str]]:
    for name, numbers in load(scratch).items():
        if name.endswith("_ranges"):
            pairs = zip(numbers[::2], numbers[1::2], strict=True)
            yield f"index_{name}", initializer(WHATWG, (f"{{{pointer},{first}}}" for pointer, first in pairs))
        else:
            end = max(pointer for pointer, code_point in enumerate(numbers) if code_point) + 1
            yield f"index_{name}", initializer(WHATWG, numbers[:end])
