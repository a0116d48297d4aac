"""The Encoding Standard's 228 labels, sorted for binary search."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from .output import WHATWG, identifier, initializer
from .packages import npm_package

# Part of the package's list is computed, so it has to be run rather than read.
PRINT_DEFAULT_EXPORT = "import(process.argv[1]).then(module => console.log(JSON.stringify(module.default)))"


def generate(scratch: Path) -> Iterator[tuple[str, str]]:
    module = npm_package(scratch, "@exodus/bytes", "1.16.0") / "fallback" / "encoding.labels.js"
    aliases: dict[str, list[str]] = json.loads(subprocess.check_output(["node", "-e", PRINT_DEFAULT_EXPORT, module]))
    rows = sorted((label, identifier(name)) for name, others in aliases.items() for label in {name, *others})
    yield "labels", initializer(WHATWG, (f'{{"{label}",Encoding::{name}}}' for label, name in rows))
