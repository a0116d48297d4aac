"""Holds the source code to the table of folders in docs/architecture.md."""

import re

import pytest
from conftest import ROOT

TABLE = re.findall(r"^\| `(\w+)` \|.*\|(.*)\|$", (ROOT / "docs/architecture.md").read_text(), re.M)
FOLDERS = [folder for folder, _ in TABLE]
OWNERS = {header: folder for folder, headers in TABLE for header in re.findall(r"`([\w.]+)`", headers)}
ONLY_USERS = {
    r"hwy/|immintrin|arm_neon": "src/base/simd",
    r"intrin\.h": "src/base",
    r"unicode/": "src/text/unicode",
    r"CLI/": "src/cli",
    r"curl/|boost/": "src/os/http/transport",
    r"pybind11/|Python\.h": "bindings/python/native",
    r"zlib|libdeflate|zstd|lz4|brotli/": "src/os",
}
# Parts of the standard library that reach the system, beyond what every platform has.
SYSTEM_FACILITIES = {"csignal", "thread", "future"}
CORE = re.search(r"charsift_modules\(charsift_core([^)]*)\)", (ROOT / "src/CMakeLists.txt").read_text())[1].split()
# The public headers that a folder outside the core implements. normalize.hpp is one too, but repair's options need its
# `Form`; tests/package shows that the core links without ICU.
IMPLEMENTERS = {
    "charsift/check.hpp": "jobs/check",
    "charsift/transcode.hpp": "document/transcode",
}
PUBLIC = ROOT / "include/charsift"


def includes(path, opener):
    return re.findall(rf'^#\s*include {opener}([^">]+)', path.read_text(), re.M)


def sources(*folders):
    return [path for folder in folders for path in (ROOT / folder).rglob("*") if path.suffix in (".cpp", ".hpp")]


def test_the_table_names_every_folder_and_public_header():
    assert set(FOLDERS) == {path.name for path in (ROOT / "src").iterdir() if path.is_dir()}
    assert set(OWNERS) | {"charsift.hpp", "charsift.h"} == {path.name for path in PUBLIC.iterdir()}


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_folder_uses_only_those_above_it(folder):
    for path in sources(f"src/{folder}") + [PUBLIC / header for header, owner in OWNERS.items() if owner == folder]:
        for header in includes(path, '"'):
            if not header.endswith(".inc"):
                first, rest = header.split("/", 1)
                used = OWNERS[rest] if first == "charsift" else first
                assert FOLDERS.index(used) <= FOLDERS.index(folder), f"{path} includes {header}"


@pytest.mark.parametrize("pattern", ONLY_USERS)
def test_a_wrapped_library_has_one_user(pattern):
    users = {
        str(path.parent.relative_to(ROOT))
        for path in sources("src", "bindings")
        if any(re.match(pattern, header) for header in includes(path, "<"))
    }
    assert users == {ONLY_USERS[pattern]}


def test_only_os_includes_system_headers():
    libraries = "|".join([*ONLY_USERS, "fmt/", "nlohmann/"])
    for path in sources("src", "bindings"):
        is_in_os = path.is_relative_to(ROOT / "src/os")
        if is_in_os and (path.suffix == ".cpp" or path.parent.name in ("posix", "windows", "transport")):
            continue
        for header in includes(path, "<"):
            is_standard = re.fullmatch(r"\w+", header) and (is_in_os or header not in SYSTEM_FACILITIES)
            assert is_standard or re.match(libraries, header), f"{path} includes {header}"
        assert not any(header.startswith(("os/posix/", "os/windows/")) for header in includes(path, '"')), path


def test_the_core_includes_nothing_from_outside_it():
    pending = [path for folder in CORE for path in (ROOT / "src" / folder).glob("*.[ch]pp")]
    seen = set(pending)
    assert ROOT / "src/text/codec/decoder.cpp" in seen
    for path in pending:
        for header in includes(path, "<"):
            assert re.fullmatch(r"\w+|(fmt|hwy)/.*|(immintrin|intrin|arm_neon)\.h", header), f"{path} includes {header}"
            assert header not in SYSTEM_FACILITIES | {"filesystem", "fstream"}, f"{path} includes {header}"
        for header in includes(path, '"'):
            if header.startswith("charsift/"):
                assert IMPLEMENTERS.get(header, "base") in CORE, f"{path} includes {header}"
                if (public := ROOT / "include" / header) not in seen:
                    seen.add(public)
                    pending.append(public)
            elif "/" in header:
                assert header.rpartition("/")[0] in CORE, f"{path} includes {header}"


def test_public_headers_need_only_each_other_and_the_standard_library():
    for path in PUBLIC.iterdir():
        assert all(header.startswith("charsift/") for header in includes(path, '"')), path
        assert all(re.fullmatch(r"\w+|std\w+\.h", header) for header in includes(path, "<")), path
