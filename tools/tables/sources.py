"""The pinned glibc and Python, whose converters give the tables and names of the encodings beyond the web."""

import functools
import os
import runpy
from collections import defaultdict
from pathlib import Path
from typing import Any

from .packages import debian_package

CREDIT = "Mappings and names as the GNU C Library 2.36 and Python 3.11 have them."


@functools.cache
def use_pinned_glibc(scratch: Path) -> Path:
    """Makes iconv load its modules from the pinned package, and returns their folder. Call it before iconv is used."""
    modules = next(debian_package(scratch, "libc6", "2.36-9+deb12u14").glob("usr/lib/*/gconv"))
    os.environ["GCONV_PATH"] = str(modules)
    return modules


@functools.cache
def _python_codecs(scratch: Path) -> Path:
    return debian_package(scratch, "libpython3.11-minimal", "3.11.2-6+deb12u8") / "usr/lib/python3.11/encodings"


def python_module(scratch: Path, name: str) -> dict[str, Any]:
    """The variables of a module of Python's `encodings` package."""
    return runpy.run_path(str(_python_codecs(scratch) / f"{name}.py"))


def aliases(scratch: Path) -> dict[tuple[str, str], list[str]]:
    """By source, as encodings.txt names it."""
    found = defaultdict(list)
    modules = use_pinned_glibc(scratch)
    for path in [modules / "gconv-modules", *sorted(modules.glob("gconv-modules.d/*.conf"))]:
        for line in path.read_text().splitlines():
            if line.startswith("alias"):
                alias, module = (word.rstrip("/") for word in line.split()[1:3])
                found["glibc", module].append(alias)
    for alias, codec in python_module(scratch, "aliases")["aliases"].items():
        found["python", codec].append(alias)
    return found
