"""Compiles and links the command and the C library for macOS on arm64, with zig. Nothing here can run them, so no
package is made. It prints the folder of the build."""

import sys

from .conda import HEADER_LIBRARIES, ICU_VERSION, Environment
from .project import BUILD, build, run

WORK = BUILD / "macos"
ZIG = "ziglang==0.17.1"
LIBRARIES = [f"icu={ICU_VERSION}", "brotli", "libbrotlicommon", "libbrotlidec", "libcurl", "libdeflate", "libzlib"]
LIBRARIES += ["lz4-c", "zlib", "zstd"]


def _tool(name: str, *words: str) -> str:
    """CMake wants each tool as one program."""
    path = WORK / "tools" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        path.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m ziglang {" ".join(words)} "$@"\n')
        path.chmod(0o755)
    return str(path)


run(sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", ZIG)
roots = [Environment("macos", LIBRARIES, "osx-arm64", alone=True), Environment("headers", HEADER_LIBRARIES, alone=True)]
settings = {
    "CMAKE_SYSTEM_NAME": "Darwin",
    "CMAKE_SYSTEM_PROCESSOR": "arm64",
    "CMAKE_BUILD_TYPE": "None",
    "CMAKE_CXX_COMPILER": _tool("c++", "c++", "-target aarch64-macos -O0 -g0 -fno-sanitize=all"),
    "CMAKE_AR": _tool("ar", "ar"),
    "CMAKE_RANLIB": _tool("ranlib", "ranlib"),
    "CMAKE_MODULE_LINKER_FLAGS": "-shared",  # zig takes no notice of -bundle.
    "CMAKE_INSTALL_NAME_TOOL": "true",  # Only installing needs it.
    "CMAKE_FIND_ROOT_PATH": ";".join(str(root.path) for root in roots),
    "CMAKE_PREFIX_PATH": "/",
    "CURL_NO_CURL_CMAKE": "ON",
    **{f"CMAKE_FIND_ROOT_PATH_MODE_{kind}": "ONLY" for kind in ("INCLUDE", "LIBRARY", "PACKAGE")},
}
build(WORK, settings, ["charsift", "charsift_c"])
print(WORK)
