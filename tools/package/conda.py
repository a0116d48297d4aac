"""Compilers, libraries and Pythons from conda-forge, each set in a folder of build/conda."""

import json
import shutil
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from .project import BUILD, run

OLDEST_GLIBC = "2.17"
# The libraries that only the compiler reads, and that end up inside the binaries.
HEADER_LIBRARIES = [
    "cli11=2.7",
    "fmt=12",
    "libboost-headers=1.91",
    "libhwy=1.4",
    "nlohmann_json=3.12",
    "pybind11-global=3.1",
]
# Both systems get the same ICU, and so the same version of Unicode.
ICU_VERSION = 78


def name_of(specification: str) -> str:
    return specification.partition("=")[0]


class Environment:
    def __init__(self, name: str, packages: Sequence[str], platform: str = "linux-64", alone: bool = False) -> None:
        """Installs `packages`, unless that has been done. With `alone`, what they depend on is left out."""
        self.path = BUILD / "conda" / name
        request = ["--platform", platform, *(["--no-deps"] if alone else []), *packages]
        record = self.path / "request.txt"
        if not record.exists() or record.read_text().split() != request:
            shutil.rmtree(self.path, ignore_errors=True)
            source = ["--root-prefix", str(BUILD / "conda/cache"), "--override-channels", "--channel", "conda-forge"]
            create = ["micromamba", "create", "--quiet", "--yes", "--prefix", str(self.path)]
            run(*create, *source, *request, CONDA_OVERRIDE_GLIBC=OLDEST_GLIBC, CONDA_OVERRIDE_OSX="11.0")
            record.write_text("\n".join(request))

    @cached_property
    def _packages(self) -> dict[str, tuple[Path, list[str]]]:
        records = [json.loads(path.read_text()) for path in (self.path / "conda-meta").glob("*.json")]
        return {one["name"]: (Path(one["extracted_package_dir"]), one["files"]) for one in records}

    def original(self, installed: Path) -> tuple[str, Path]:
        """The package that holds a file, and its copy there: the installed one may name this machine's folders."""
        relative = str(installed.resolve().relative_to(self.path.resolve()))
        return next((name, folder / relative) for name, (folder, files) in self._packages.items() if relative in files)

    def licences(self, package: str) -> Path:
        folder = self._packages[package][0]
        usual = folder / "info/licenses"
        return usual if usual.exists() else folder / "share/licenses"  # GCC's libraries have the latter.
