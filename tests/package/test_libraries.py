import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from package.conftest import ROOT, TEXT

EXAMPLES = ROOT / "examples"


@pytest.fixture(scope="module")
def installed(dist):
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    subprocess.run([*as_root, "dpkg", "--install", *dist.glob("*.deb")], check=True)
    yield
    subprocess.run([*as_root, "dpkg", "--purge", "charsift"], check=True)


def test_the_deb_runs(call, installed):
    assert call("/usr/bin/charsift", "decode") == TEXT
    assert "URL" in call("/usr/bin/charsift", "decode", "http://[", fails=True)
    files = call("dpkg", "--listfiles", "charsift")
    for part in ("man1/charsift.1", "completions/charsift", "vendor-completions/_charsift", "charsift.fish"):
        assert part in files
    assert "libicu" in call("dpkg-query", "--show", "--showformat=${Depends}", "charsift")


def test_the_c_library_exports_its_header_and_nothing_else(call, installed):
    library = Path(call("pkg-config", "--variable=libdir", "charsift-c").strip()) / "libcharsift.so"
    assert "[libcharsift.so.0]" in call("readelf", "--dynamic", library)
    exported = call("nm", "--dynamic", "--defined-only", "--just-symbols", library).split()
    declared = re.findall(r"\b(charsift_\w+)\(", (ROOT / "include/charsift/charsift.h").read_text())
    assert sorted(exported) == sorted(declared)


def test_the_libraries_need_no_decompressor(call, installed):
    library = Path(call("pkg-config", "--variable=libdir", "charsift-c").strip()) / "libcharsift.so"
    needed = re.findall(r"\(NEEDED\).*\[(.+)\]", call("readelf", "--dynamic", library))
    assert "libc.so.6" in needed
    for linked in needed + call("pkg-config", "--libs", "charsift").split():
        assert not re.search(r"lib(z|deflate|zstd|lz4|brotli\w+)\.", linked)


def test_examples_build_through_pkg_config(call, installed, tmp_path):
    def built(compiler, standard, source, package):
        flags = call("pkg-config", "--cflags", "--libs", package).split()
        call(compiler, f"-std={standard}", "-Wall", "-Wextra", "-Wpedantic", "-Werror", source, *flags)
        return call("./a.out")

    assert built("cc", "c99", EXAMPLES / "decode.c", "charsift-c") == TEXT
    assert built("c++", "c++20", EXAMPLES / "decode.cpp", "charsift-core") == TEXT
    assert "windows-1251" in built("c++", "c++20", EXAMPLES / "check.cpp", "charsift")
    [shown] = re.findall(r"```c\n(.*?)```", (ROOT / "docs/c.md").read_text(), re.S)
    (tmp_path / "shown.c").write_text(shown)
    assert built("cc", "c99", "shown.c", "charsift-c") == "Мир\n"


def test_examples_build_through_find_package(call, installed):
    call("cmake", "-G", "Ninja", EXAMPLES)
    call("ninja")
    assert call("./decode_c") == call("./decode_cpp") == TEXT
    assert "windows-1251" in call("./check_cpp")


def test_the_core_builds_as_a_subdirectory_without_the_other_libraries(call, tmp_path):
    shutil.copytree(ROOT, tmp_path / "charsift", ignore=shutil.ignore_patterns("build", ".git", "tests", "bench"))
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.22)\nproject(host CXX)\nadd_subdirectory(charsift)\n"
        "add_executable(host charsift/examples/decode.cpp)\ntarget_link_libraries(host charsift::core)\n"
    )
    call("cmake", "-G", "Ninja", "-B", "out", "-DCMAKE_DISABLE_FIND_PACKAGE_ICU=ON", "-DCMAKE_UNITY_BUILD=ON")
    call("ninja", "-C", "out")
    assert call("out/host") == TEXT
    assert not re.search("icu|fmt|hwy", call("ldd", "out/host"))
