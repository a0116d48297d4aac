"""The tarball and the wheels for any Linux on x86-64. They carry every library but glibc."""

import re
import shutil
import tarfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from . import icu
from .conda import HEADER_LIBRARIES, ICU_VERSION, OLDEST_GLIBC, Environment, name_of
from .contents import Licences, finish_wheel, start_archive, start_wheel
from .project import BUILD, DIST, ROOT, VERSION, build, empty_folder, output_of, python_tag, run

WORK = BUILD / "linux"
GLIBC = re.compile(r"ld-linux.*|lib(c|m|dl|pthread|rt|resolv|util)\.so\..*")
LAUNCHER = Path(__file__).with_name("launcher.c")
CXX_LIBRARY, UNWINDER = "libstdc++.so.6", "libgcc_s.so.1"


def toolchain() -> Environment:
    """What environment.yml names, in fixed versions, with a compiler that links to the oldest glibc."""
    listed = set(re.findall(r"^  - (\S+)", (ROOT / "environment.yml").read_text(), re.M)) - {"cxx-compiler"}
    pinned = ["gxx_linux-64=14", f"sysroot_linux-64={OLDEST_GLIBC}", f"icu={ICU_VERSION}", *HEADER_LIBRARIES]
    return Environment("linux", pinned + sorted(listed - {name_of(one) for one in pinned}))


def python(version: str) -> Environment:
    return Environment(f"python-{version}", [f"python={version}", "pip"])


def _kit(version: str) -> Path:
    kit = WORK / "pythons" / python_tag(version)
    if not kit.exists():
        shutil.copytree(python(version).path / f"include/python{version}", kit / "include")
    return kit


def _needed(binary: Path) -> list[str]:
    return [name for name in output_of("patchelf", "--print-needed", binary).split() if not GLIBC.fullmatch(name)]


def _private(name: str) -> str:
    """A process loads one library of each name, and a Python may already have another build of it."""
    return name if "charsift" in name else name.replace(".so", "-charsift.so", 1)


def _install(binary: Path, target: Path, way_to_libraries: str, of_the_system: Sequence[str] = ()) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    run("strip", "--strip-unneeded", "-o", target, binary)
    target.chmod(0o755)
    if CXX_LIBRARY in (binary.name, *_needed(binary)):
        # With private names for its versions, no other libstdc++ in the process stands in for ours, and auditwheel
        # does not take them for demands on the system. The loader only compares them, and their stored hashes.
        target.write_bytes(re.sub(rb"(GLIBCXX|CXXABI)(?=_\d)", lambda name: name[0].lower(), target.read_bytes()))
    run("patchelf", "--set-rpath", f"$ORIGIN{way_to_libraries}", target)
    for name in sorted({*_needed(target)} - {*of_the_system}):
        run("patchelf", "--replace-needed", name, _private(name), target)


def _write_cxx_library(users: Sequence[Path], target: Path, compiler: Path) -> None:
    """The few functions of libstdc++ that ICU calls. Two whole copies in one process would share their locales."""
    wanted = defaultdict(set)
    for user in users:
        symbols = output_of("nm", "--dynamic", "--undefined-only", "--with-symbol-versions", user)
        for symbol, version in re.findall(r"(\S+)@((?:GLIBCXX|CXXABI)\S+)", symbols):
            wanted[version].add(symbol)
    script = target.with_suffix(".map")
    nodes = [f"{version} {{ {'; '.join(sorted(symbols))}; }};\n" for version, symbols in sorted(wanted.items())]
    script.write_text("".join(nodes) + "CHARSIFT { local: *; };\n")
    roots = [f"-Wl,--require-defined={symbol}" for symbols in wanted.values() for symbol in sorted(symbols)]
    options = ["-shared", "-static-libstdc++", "-pthread", "-Wl,--gc-sections", f"-Wl,--version-script={script}"]
    run(compiler, *options, *roots, "-o", target)


def _gather_libraries(binaries: Sequence[Path], tools: Environment, licences: Licences) -> Path:
    """A folder of all that `binaries` load, under private names."""
    compiler, made = tools.path / "bin/x86_64-conda-linux-gnu-g++", empty_folder(WORK / "made")
    sources = {
        path.name: path
        for path in [WORK / f"charsift-transport-{VERSION}.so", WORK / f"src/libcharsift-data-{VERSION}.so"]
    }
    pending = [*binaries, *sources.values()]
    for binary in pending:
        for name in sorted(set(_needed(binary)) - {*sources, CXX_LIBRARY}):
            package, sources[name] = tools.original(tools.path / "lib" / name)
            licences[package] = tools.licences(package)
            pending.append(sources[name])
    data = f"libicudata.so.{ICU_VERSION}"
    icu.write_trimmed(sources[data], made / data, compiler)
    _write_cxx_library(list(sources.values()), made / CXX_LIBRARY, compiler)
    folder = empty_folder(WORK / "libraries")
    for name, source in (sources | {data: made / data, CXX_LIBRARY: made / CXX_LIBRARY}).items():
        _install(source, folder / _private(name), "")
        run("patchelf", "--set-soname", _private(name), folder / _private(name))
    return folder


def _anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def package(pythons: Sequence[str]) -> None:
    tools = toolchain()
    WORK.mkdir(exist_ok=True)
    # Each binary has its own C++ library, and shows none of it to a process that has another.
    exports = WORK / "exports.map"
    exports.write_text("{ global: PyInit_*; charsift_*; local: *; };\n")
    flags = f"-static-libstdc++ -Wl,--as-needed,--gc-sections,-z,relro,-rpath-link,{tools.path}/lib"
    settings = {
        "CMAKE_PREFIX_PATH": str(tools.path),
        "CMAKE_EXE_LINKER_FLAGS": f"-static-libgcc {flags}",
        "CMAKE_SHARED_LINKER_FLAGS": f"-static-libgcc {flags}",
        "CMAKE_MODULE_LINKER_FLAGS": f"-shared-libgcc {flags} -Wl,--version-script={exports}",
        "CHARSIFT_PYTHON_KITS": ";".join(str(_kit(version)) for version in pythons),
    }
    build(WORK, settings, ["all"], ["micromamba", "run", "--prefix", tools.path])

    command, c_library = WORK / "charsift", WORK / "src/libcharsift.so.0"
    licences = {name: tools.licences(name) for name in [*map(name_of, HEADER_LIBRARIES), "libstdcxx"]}
    libraries = _gather_libraries([command, c_library], tools, licences)

    top = start_archive(WORK, "linux", licences)
    shutil.copytree(libraries, top / "lib/charsift")
    _install(command, top / "lib/charsift/charsift", "")
    run(tools.path / "bin/x86_64-conda-linux-gnu-gcc", "-O2", LAUNCHER, "-o", WORK / "launcher")
    _install(WORK / "launcher", top / "bin/charsift", "")
    _install(c_library, top / "lib" / c_library.name, "/charsift")
    (top / "lib/libcharsift.so").symlink_to(c_library.name)
    shutil.copytree(WORK / "manual", top / "share")
    with tarfile.open(DIST / f"{top.name}.tar.gz", "w:gz") as archive:
        archive.add(top, top.name, filter=_anonymous)

    for version in pythons:
        platforms = [f"manylinux_{OLDEST_GLIBC.replace('.', '_')}_x86_64", "manylinux2014_x86_64"]
        top = start_wheel(WORK, version, platforms, licences)
        shutil.copytree(libraries, top / "charsift/_lib")
        _install(command, top / "charsift/_bin/charsift", "/../_lib")
        name = f"_native.cpython-{version.replace('.', '')}-x86_64-linux-gnu.so"
        # Python ends a daemon thread by unwinding it with the system's libgcc. Any other on its stack would abort.
        _install(WORK / "kits" / python_tag(version) / "_native.so", top / "charsift" / name, "/_lib", [UNWINDER])
        finish_wheel(top)
