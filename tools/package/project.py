"""The project's folders and version, and how to run a program or a build."""

import os
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path

ROOT = Path(__file__).parents[2]
BUILD = ROOT / "build"
DIST = BUILD / "dist"
VERSION: str = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]

Word = str | Path


def run(*words: Word, **variables: str) -> None:
    subprocess.run(words, check=True, stdin=subprocess.DEVNULL, stdout=sys.stderr, env=os.environ | variables)


def output_of(*words: Word) -> str:
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def empty_folder(path: Path) -> Path:
    shutil.rmtree(path, ignore_errors=True)
    path.mkdir(parents=True)
    return path


def python_tag(version: str) -> str:
    return "cp" + version.replace(".", "")


def build(folder: Path, settings: Mapping[str, Word], targets: Sequence[str], prefix: Sequence[Word] = ()) -> None:
    """Configures and builds a release. `prefix` is a command that runs the others in an environment."""
    common = {
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_UNITY_BUILD": "ON",
        "CMAKE_CXX_FLAGS": f"-ffile-prefix-map={ROOT}=.",
        "CHARSIFT_SHARED_DATA": "ON",
        "CHARSIFT_HEADER_ONLY_FMT": "ON",
    }
    options = [f"-D{name}={value}" for name, value in {**common, **settings}.items()]
    run(*prefix, "cmake", "-S", ROOT, "-B", folder, "-G", "Ninja", "--log-level=WARNING", *options)
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", len(os.sched_getaffinity(0)))
    run(*prefix, "ninja", "-C", folder, f"-j{jobs}", "-k0", *targets)
