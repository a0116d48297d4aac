"""The zip and the wheels for Windows, under wine. tests/windows/skips.txt names the tests that cannot run there."""

import bz2
import os
import shutil
import sys
import zipfile

import pytest

from cli.conftest import ROOT
from windows.conftest import wine, write_launcher  # noqa: F401

from .platforms import PACKAGING_PYTHON, TEST_LIBRARIES, assert_is_a_lean_wheel, call, package, packaging

# The other two need POSIX, or headers that are not packaged for Windows.
LIBRARY_TESTS = sorted({path.parent.name for path in ROOT.glob("tests/*/*_test.cpp")} - {"fuzz", "avx512"})


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zip")
    with zipfile.ZipFile(package("*-windows-x86_64.zip")) as archive:
        archive.extractall(folder)
    return next(folder.iterdir())


@pytest.fixture(scope="module")
def library_tests(top):
    """Puts the test programs beside the libraries of the zip."""
    packaging(f"windows.add_test_programs({[f'{name}_test' for name in LIBRARY_TESTS]}, {str(top / 'bin')!r})")
    with bz2.open("/usr/share/unicode/NormalizationTest.txt.bz2") as suite:
        (top / "bin/normalization.txt").write_bytes(suite.read())
    return top / "bin"


@pytest.mark.parametrize("name", LIBRARY_TESTS)
def test_the_library(wine, library_tests, name):  # noqa: F811
    environment = wine | {"CHARSIFT_NORMALIZATION_SUITE": str(library_tests / "normalization.txt")}
    output = call("wine", library_tests / f"{name}_test.exe", "--gtest_brief=1", env=environment)
    print(output)
    assert "[  PASSED  ]" in output


def test_the_command(wine, top, tmp_path):  # noqa: F811
    exe = top / "bin/charsift.exe"
    variables = {"CHARSIFT": write_launcher(tmp_path / "charsift", exe), "CHARSIFT_EXE": str(exe)}
    environment = os.environ | variables | {"PYTHONPATH": str(ROOT / "tests")}
    for suite in ("tests/windows", "tests/cli"):
        print(call(sys.executable, "-m", "pytest", "-q", "-p", "windows.skips", suite, cwd=ROOT, env=environment))


def test_a_c_program_uses_the_library(wine, top):  # noqa: F811
    flags = [f"-I{top}/include", f"-L{top}/lib", "-lcharsift", "-o", top / "bin/decode.exe"]
    call("x86_64-w64-mingw32-gcc-posix", ROOT / "examples/decode.c", *flags)
    page = (ROOT / "examples/bakery.html").read_bytes()
    assert "Пекарня" in call("wine", top / "bin/decode.exe", input=page, env=wine)


@pytest.mark.parametrize("tag", ["cp311", "cp312", "cp313", "cp314", "cp315"])
def test_a_wheel_is_lean(tag):
    assert_is_a_lean_wheel(package(f"*-{tag}-win_amd64.whl"))


def test_python_installs_the_wheel_and_passes_the_python_tests(wine, tmp_path):  # noqa: F811
    wheel = package("*-cp312-win_amd64.whl")
    home = tmp_path / "python"
    found = packaging("print(windows.Environment('windows-python', ['python=3.12', 'pip'], 'win-64').path)").split()[-1]
    # Unpacked on Linux, pip lies in a folder that Windows takes for `Lib`. And _wmi crashes wine 8.
    shutil.copytree(found, home, ignore=lambda folder, _: ["lib"] if folder == found else ["_wmi.pyd"])
    shutil.copytree(f"{found}/lib/python3.12/site-packages", home / "Lib/site-packages", dirs_exist_ok=True)
    for_windows = ["--platform=win_amd64", "--python-version=3.12", "--only-binary=:all:", "--no-compile"]
    target = ["--target", home / "Lib/site-packages"]
    call(
        PACKAGING_PYTHON,
        "-m",
        "pip",
        "install",
        "--quiet",
        *for_windows,
        *target,
        *TEST_LIBRARIES,
        "colorama",
        "tzdata",
    )

    missing_part = ROOT / "tests/windows/bcryptprimitives.c"
    call("x86_64-w64-mingw32-gcc-posix", "-shared", missing_part, "-o", home / "bcryptprimitives.dll")

    # NumPy needs functions that wine's own C library lacks.
    environment = wine | {"WINEDLLOVERRIDES": wine["WINEDLLOVERRIDES"] + ";ucrtbase=n,b", "PYTHONUTF8": "1"}
    environment |= {"CHARSIFT": str(home / "Scripts/charsift.exe"), "PYTHONPATH": "tests"}
    python = ["wine", home / "python.exe", "-m"]
    call(*python, "pip", "install", "--no-index", wheel, env=environment)
    print(call(*python, "pytest", "-q", "-p", "windows.skips", "tests/python", cwd=ROOT, env=environment))
