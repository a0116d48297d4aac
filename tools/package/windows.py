"""The zip and the wheels for Windows on x86-64, cross-built with MinGW against conda-forge's libraries."""

import re
import shutil
import sys
import tarfile
from collections.abc import Sequence
from pathlib import Path

from . import icu, linux
from .conda import HEADER_LIBRARIES, ICU_VERSION, Environment, name_of
from .contents import Licences, finish_wheel, start_archive, start_wheel
from .project import BUILD, DIST, ROOT, VERSION, Word, build, empty_folder, output_of, python_tag, run

WORK = BUILD / "windows"
MINGW = "x86_64-w64-mingw32-"
BROTLI = BUILD / "brotli-1.2.0"
# The newest Python that conda-forge has for Windows.
NEWEST_PACKAGED_PYTHON = "3.14"
# Parts of Windows 10, which conda-forge packages for older systems.
IN_WINDOWS = re.compile(r"api-ms-.*|ucrtbase\.dll")


def libraries() -> Environment:
    return Environment("windows", [f"icu={ICU_VERSION}", "libcurl", "libdeflate", "lz4-c", "zlib", "zstd"], "win-64")


def _headers() -> Environment:
    return Environment("headers", HEADER_LIBRARIES, alone=True)


def _brotli() -> Path:
    """conda-forge's is not to be had for Windows, so the decoder is compiled from its makers' Python package."""
    archive = BROTLI / "c/lib/libbrotlidec.a"
    if not archive.exists():
        download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--no-binary", "brotli"]
        run(*download, "--dest", BUILD, BROTLI.name.replace("-", "=="))
        with tarfile.open(f"{BROTLI}.tar.gz") as source:
            source.extractall(BUILD)
        sources = [*BROTLI.glob("c/common/*.c"), *BROTLI.glob("c/dec/*.c")]
        for path in sources:
            run(f"{MINGW}gcc-posix", "-O2", "-I", BROTLI / "c/include", "-c", path, "-o", path.with_suffix(".o"))
        archive.parent.mkdir(exist_ok=True)
        run(f"{MINGW}ar", "rcs", archive, *[path.with_suffix(".o") for path in sources])
    return BROTLI / "c"


def _kit(version: str) -> Path:
    kit = WORK / "pythons" / python_tag(version)
    if (kit / "python.lib").exists():
        return kit
    packaged, stem = min(version, NEWEST_PACKAGED_PYTHON), "python" + version.replace(".", "")
    windows = Environment(f"windows-headers-{packaged}", [f"python={packaged}"], "win-64", alone=True).path
    if version == packaged:
        shutil.copytree(windows / "include", empty_folder(kit) / "include")
        shutil.copy(windows / f"libs/{stem}.lib", kit / "python.lib")
        return kit
    # A Python's headers and functions are the same on every system, but for pyconfig.h, which hardly ever changes.
    other = linux.python(version).path
    shutil.copytree(other / f"include/python{version}", empty_folder(kit) / "include")
    shutil.copy(windows / "include/pyconfig.h", kit / "include")
    symbols = re.findall(r" (\w) (_?Py\w+)", output_of("nm", "--dynamic", "--defined-only", other / "bin/python"))
    exports = "".join(f"{name}\n" if kind == "T" else f"{name} DATA\n" for kind, name in symbols)
    (kit / "python.def").write_text(f"LIBRARY {stem}.dll\nEXPORTS\n{exports}")
    run(f"{MINGW}dlltool", "--input-def", kit / "python.def", "--output-lib", kit / "python.lib")
    return kit


def compile_in(folder: Path, targets: Sequence[str], **settings: Word) -> None:
    roots = [libraries().path / "Library", _headers().path, _brotli()]
    cross = {"CMAKE_TOOLCHAIN_FILE": str(ROOT / "cmake/mingw.cmake"), "CMAKE_FIND_ROOT_PATH": ";".join(map(str, roots))}
    build(folder, {**cross, "CMAKE_PREFIX_PATH": "/", **settings}, targets)


def _private(content: bytes) -> bytes:
    """A process loads one library of each name, and no other user of ICU may get ours, with its trimmed data."""
    return re.sub(rb"icu((?:uc|in|dt)%d\.dll)" % ICU_VERSION, rb"csi\1", content)


def install(binary: Path, target: Path) -> None:
    """Copies one of our own binaries."""
    target.parent.mkdir(parents=True, exist_ok=True)
    run(f"{MINGW}strip", "--strip-unneeded", "-o", target, binary)
    target.write_bytes(_private(target.read_bytes()))


def gather_command(built: Path, licences: Licences) -> Path:
    """A folder with the command that lies in `built`, and every library that it loads and Windows lacks."""
    folder, source = empty_folder(built / "command"), libraries()
    available = {path.name.lower(): path for path in (source.path / "Library/bin").glob("*.dll")}
    pending = [
        built / "charsift.exe",
        *built.glob(f"charsift-transport-{VERSION}.dll"),
        *built.glob(f"src/*charsift-data-{VERSION}.dll"),
    ]
    for binary in pending:
        install(binary, folder / binary.name)
    for binary in pending:
        for name in re.findall(r"DLL Name: (\S+)", output_of(f"{MINGW}objdump", "--private-headers", binary)):
            if not IN_WINDOWS.fullmatch(name) and (library := available.pop(name.lower(), None)):
                package, original = source.original(library)
                licences[package] = source.licences(package)
                pending.append(original)
                target = folder / _private(library.name.encode()).decode()
                if name.startswith("icudt"):
                    icu.write_trimmed(original, target, f"{MINGW}gcc-posix", "-Wl,--entry=0")
                else:
                    target.write_bytes(_private(original.read_bytes()))
    return folder


def add_test_programs(targets: Sequence[str], folder: str) -> None:
    """Builds these of the library's tests, and puts them in `folder`."""
    compile_in(WORK, targets, CHARSIFT_TESTS="ON", CHARSIFT_PYTHON="OFF")
    for target in targets:
        install(WORK / f"tests/{target}.exe", Path(folder, f"{target}.exe"))


def package(pythons: Sequence[str]) -> None:
    kits = ";".join(str(_kit(version)) for version in pythons)
    targets = ["charsift", "charsift_c", *[f"charsift_{python_tag(version)}" for version in pythons]]
    compile_in(WORK, targets, CHARSIFT_PYTHON_KITS=kits)

    licences = {name: _headers().licences(name) for name in map(name_of, HEADER_LIBRARIES)}
    licences["brotli"] = BROTLI / "LICENSE"
    for runtime in ("mingw-w64-common", "gcc-mingw-w64-base"):
        licences[runtime] = Path("/usr/share/doc", runtime, "copyright")
    command = gather_command(WORK, licences)

    top = start_archive(WORK, "windows", licences)
    shutil.copytree(command, top / "bin")
    install(WORK / "src/libcharsift.dll", top / "bin/libcharsift.dll")
    (top / "lib").mkdir()
    shutil.copy(WORK / "src/libcharsift.dll.a", top / "lib")
    shutil.make_archive(str(DIST / top.name), "zip", top.parent)

    for version in pythons:
        top = start_wheel(WORK, version, ["win_amd64"], licences)
        # Python looks for an extension's libraries beside it.
        shutil.copytree(command, top / "charsift", dirs_exist_ok=True)
        tag = python_tag(version)
        install(WORK / "kits" / tag / "_native.dll", top / f"charsift/_native.{tag}-win_amd64.pyd")
        finish_wheel(top)


if __name__ == "__main__":  # For scripts/test-windows: builds only the command, quickly, and prints its path.
    quick = BUILD / "windows-quick"
    # Unoptimized archives are slow to index, and ar has already done it when CMake calls ranlib.
    compile_in(quick, ["charsift"], CMAKE_BUILD_TYPE="None", CMAKE_RANLIB="/bin/true")
    print(gather_command(quick, {}) / "charsift.exe")
