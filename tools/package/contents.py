"""What the archives and wheels of every system hold besides binaries."""

import contextlib
import importlib
import shutil
import sys
from pathlib import Path

from .project import DIST, ROOT, VERSION, empty_folder, python_tag, run

# The name of each library that the binaries contain or carry, with its licence as a file or a folder.
Licences = dict[str, Path]


def _add_licences(licences: Licences, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, source in licences.items():
        (shutil.copytree if source.is_dir() else shutil.copyfile)(source, folder / name)


def start_archive(work: Path, system: str, licences: Licences) -> Path:
    """The archive's top folder, with the manual, the licences and the C header."""
    top = empty_folder(work / "archive") / f"charsift-{VERSION}-{system}-x86_64"
    shutil.copytree(ROOT / "docs", top / "docs")
    for name in ("README.md", "LICENSE", "NOTICE"):
        shutil.copy(ROOT / name, top)
    _add_licences(licences, top / "licenses")
    (top / "include/charsift").mkdir(parents=True)
    shutil.copy(ROOT / "include/charsift/charsift.h", top / "include/charsift")
    return top


def start_wheel(work: Path, python: str, platforms: list[str], licences: Licences) -> Path:
    """The wheel's top folder, with the Python sources and the metadata that pip's own build would write."""
    top = empty_folder(work / "wheel")
    sources = ROOT / "bindings/python"
    shutil.copytree(sources / "charsift", top / "charsift", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(sources / "_charsift_command.py", top)
    with contextlib.chdir(ROOT), contextlib.redirect_stdout(sys.stderr):
        metadata = top / importlib.import_module("scikit_build_core.build").prepare_metadata_for_build_wheel(str(top))
    tags = "".join(f"Tag: {python_tag(python)}-{python_tag(python)}-{platform}\n" for platform in platforms)
    (metadata / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: charsift\nRoot-Is-Purelib: false\n{tags}")
    _add_licences(licences, metadata / "licenses")
    return top


def finish_wheel(top: Path) -> None:
    run(sys.executable, "-m", "wheel", "pack", "--dest-dir", DIST, top)
