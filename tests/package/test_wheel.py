import sys
import zipfile
from pathlib import Path

import pytest

from package.conftest import ROOT, TEXT

PROGRAM = "import charsift, sys; print(charsift.decode(sys.stdin.buffer.read()).text, end='')"
# What every Linux has, by PEP 600.
SYSTEM_LIBRARIES = ("libc.", "libm.", "libstdc++.", "libgcc_s.", "libz.", "libresolv.", "libpthread.", "libdl.")


@pytest.fixture
def pip(call):
    call(sys.executable, "-m", "venv", "venv")
    return lambda *words, **options: call("venv/bin/pip", "install", "--disable-pip-version-check", *words, **options)


def assert_decodes(call):
    assert call("venv/bin/python", "-c", PROGRAM) == TEXT
    assert call("venv/bin/charsift", "decode") == TEXT
    # To get as far as this message, it must have loaded its plug-in.
    assert "URL" in call("venv/bin/charsift", "decode", "http://[", fails=True)


def test_the_wheel_works_with_none_of_the_systems_libraries(call, pip, dist, tmp_path):
    [wheel] = dist.glob("*.whl")
    pip("--no-index", wheel)
    assert_decodes(call)
    [package] = tmp_path.glob("venv/lib/*/site-packages/charsift")
    assert (package / "py.typed").exists()
    for binary in (package / "_bin/charsift", *package.rglob("*.so")):
        libraries = [line.split()[2] for line in call("ldd", binary).splitlines() if "=>" in line]
        outside = [Path(path).name for path in libraries if not Path(path).is_relative_to(tmp_path)]
        assert [name for name in outside if not name.startswith(SYSTEM_LIBRARIES)] == []
    assert any("/licenses/libicu" in name for name in zipfile.ZipFile(wheel).namelist())
    assert wheel.stat().st_size < 30_000_000
    model = (ROOT / "src/text/detect/model.bin").read_bytes()
    assert sum(model in path.read_bytes() for path in package.rglob("*") if path.is_file()) == 1
    assert call("venv/bin/charsift", "convert", "-t", "ascii//TRANSLIT").count("Kolosok") > 0


def test_pip_installs_from_git(call, pip):
    pip(f"git+file://{ROOT}")
    assert_decodes(call)


def test_pip_names_a_missing_package(pip):
    hidden = "--config-settings=cmake.define.CMAKE_DISABLE_FIND_PACKAGE_ICU=ON"
    assert "sudo apt-get install libicu-dev" in pip(f"git+file://{ROOT}", hidden, fails=True)


def test_pip_goes_on_without_the_libraries_of_the_command(call, pip):
    pip(f"git+file://{ROOT}", "--config-settings=cmake.define.CMAKE_DISABLE_FIND_PACKAGE_CURL=ON")
    assert call("venv/bin/python", "-c", PROGRAM) == TEXT
    assert "sudo apt-get install libcurl4-openssl-dev" in call("venv/bin/charsift", "decode", fails=True)
