"""Holds the source code to the table of modules in docs/architecture.md."""

import re

import pytest
from conftest import ROOT

TABLE = re.findall(r"^\| (\d+) \| `(\w+)` \|.*\|(.*)\|$", (ROOT / "docs/architecture.md").read_text(), re.M)
ROWS = {module: int(row) for row, module, _ in TABLE}
OWNERS = {header: module for _, module, headers in TABLE for header in re.findall(r"`([\w.]+)`", headers)}
ONLY_USERS = {
    r"hwy/|immintrin|arm_neon": "simd",
    r"unicode/": "unicode",
    r"CLI/": "cli",
    r"curl/|httplib": "net",
    r"pybind11/|Python\.h": "python",
    r"kainjow/": "report",
    r"zlib|libdeflate|zstd|lz4|brotli/": "io",
}
PUBLIC = ROOT / "include/charsift"


def includes(path, opener):
    return re.findall(rf'^#\s*include {opener}([^">]+)', path.read_text(), re.M)


def files_of(module):
    own = [path for path in (ROOT / "src" / module).rglob("*") if path.suffix in (".cpp", ".hpp")]
    return own + [PUBLIC / header for header, owner in OWNERS.items() if owner == module]


def test_the_table_names_every_module_and_public_header():
    assert set(ROWS) == {path.name for path in (ROOT / "src").iterdir() if path.is_dir()}
    assert set(OWNERS) | {"charsift.hpp"} == {path.name for path in PUBLIC.iterdir()}


@pytest.mark.parametrize("module", ROWS)
def test_a_module_uses_only_earlier_rows(module):
    for path in files_of(module):
        for header in includes(path, '"'):
            if not header.endswith(".inc"):
                folder, name = header.split("/", 1)
                used = OWNERS[name] if folder == "charsift" else folder
                assert used == module or ROWS[used] < ROWS[module], f"{path} includes {header}"


@pytest.mark.parametrize("pattern", ONLY_USERS)
def test_a_wrapped_library_has_one_user(pattern):
    users = {
        module
        for module in ROWS
        for path in files_of(module)
        if any(re.match(pattern, header) for header in includes(path, "<"))
    }
    assert users == {ONLY_USERS[pattern]}


def test_public_headers_need_only_each_other_and_the_standard_library():
    for path in PUBLIC.iterdir():
        assert all(header.startswith("charsift/") for header in includes(path, '"')), path
        assert all(re.fullmatch(r"\w+|std\w+\.h", header) for header in includes(path, "<")), path
