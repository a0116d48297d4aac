"""The manual's build without apt. tests/release/test_linux_packages.py has the binaries that conda's libraries give."""

import re

from cli.conftest import ROOT

from .platforms import call


def test_it_takes_every_library_from_the_environment_although_the_system_has_them(tmp_path):
    prefix, build = tmp_path / "environment", tmp_path / "build"
    micromamba = ["micromamba", "--root-prefix", ROOT / "build/conda/cache"]
    call(*micromamba, "create", "--quiet", "--yes", "--file", ROOT / "environment.yml", "--prefix", prefix)
    call(*micromamba, "run", "--prefix", prefix, "cmake", "--preset", "release", "-B", build, cwd=ROOT)
    cache = (build / "CMakeCache.txt").read_text()
    found = dict(re.findall(r"^(\w+_(?:DIR|LIBRARY|LIBRARY_RELEASE)):(?:FILE)?PATH=(/.*)", cache, re.M))
    assert {"HIGHWAY_INCLUDE_DIR", "ICU_UC_LIBRARY_RELEASE", "fmt_DIR", "zstd_LIBRARY"} <= found.keys()
    assert {name: path for name, path in found.items() if not path.startswith(str(prefix))} == {}
