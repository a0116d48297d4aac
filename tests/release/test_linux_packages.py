"""The tarball and the wheels for any Linux. They are built from conda-forge's packages alone."""

import os
import re
import shutil
import tarfile

import pytest

from cli.conftest import ROOT

from .platforms import PACKAGING_PYTHON, TEST_LIBRARIES, assert_is_a_lean_wheel, call, package, packaging

PAGE = ROOT / "examples/bakery.html"
GLIBC_FILES = "ld-linux-x86-64.so.2 libc.so.6 libm.so.6 libdl.so.2 libpthread.so.0 librt.so.1 libresolv.so.2"
OLD_GLIBC = ROOT / "build/conda/linux/x86_64-conda-linux-gnu/sysroot/lib64"


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    """The unpacked tarball, in a root of its own."""
    root = tmp_path_factory.mktemp("root")
    with tarfile.open(package("*-linux-x86_64.tar.gz")) as archive:
        archive.extractall(root)
    return next(root.iterdir())


def test_the_tarball_runs_in_a_root_with_only_an_old_glibc(top):
    root = top.parent
    (root / "lib64").mkdir()
    for name in GLIBC_FILES.split():
        shutil.copy(OLD_GLIBC / name, root / "lib64")
    (root / "site").mkdir()
    shutil.copy(PAGE, root / "site")
    (root / "tmp").mkdir()
    (root / "link").symlink_to(f"{top.name}/bin/charsift")
    enter = [*([] if os.geteuid() == 0 else ["unshare", "--map-root-user"]), "/usr/sbin/chroot", root]
    assert "version 2.17" in call(*enter, "/lib64/libc.so.6")
    command = [*enter, "/link"]
    assert "Пекарня" in call(*command, "decode", "site/bakery.html")
    assert call(*command, "convert", "-t", "ascii//TRANSLIT", input="Αθήνα".encode()).startswith("Athena")
    call(*command, "migrate", "site", "--apply", "--journal", "journal")
    assert "Пекарня" in (root / "site/bakery.html").read_text()
    # To get as far as this message, it must have loaded its plug-in.
    assert "URL" in call("sh", "-c", '! "$@"', "sh", *command, "decode", "http://[")


def test_the_c_library_of_the_tarball(top, tmp_path):
    flags = [f"-I{top}/include", f"-L{top}/lib", f"-Wl,-rpath,{top}/lib", "-lcharsift"]
    call("cc", ROOT / "examples/decode.c", *flags, cwd=tmp_path)
    assert "Пекарня" in call(tmp_path / "a.out", input=PAGE.read_bytes())


def test_trimming_icus_data_changes_no_result(top, tmp_path):
    whole = shutil.copytree(top, tmp_path / "whole")
    [data] = whole.glob("lib/charsift/libicudata*")
    shutil.copy(next((ROOT / "build/conda/linux/lib").glob("libicudata.so.*")), data)
    text = " ".join(chr(c) for c in range(0xA0, 0x20000) if not 0xD800 <= c < 0xE000).encode()
    commands = ["convert -f utf-8 -t ascii//TRANSLIT//IGNORE -s", "normalize --form nfkc", "census --from utf-8 --json"]
    for command in commands:
        script = f'"$0"/bin/charsift {command} 2>&1 || true'
        trimmed = call("sh", "-c", script, top, input=text)
        assert len(trimmed) > 100_000 and trimmed == call("sh", "-c", script, whole, input=text), command


@pytest.mark.parametrize("version", ["3.11", "3.12", "3.13", "3.14", "3.15"])
def test_a_wheel_is_lean_and_needs_only_an_old_glibc(version):
    wheel = package(f"*-cp{version.replace('.', '')}-manylinux*.whl")
    assert_is_a_lean_wheel(wheel)
    verdict = " ".join(call(PACKAGING_PYTHON, "-m", "auditwheel", "show", wheel).split())
    assert re.search('is consistent with the following platform tag: "manylinux_2_17_x86_64"', verdict), verdict


@pytest.mark.parametrize("version", ["3.11", "3.13", "3.15"])
def test_a_wheel_passes_the_python_tests(version, tmp_path):
    wheel = package(f"*-cp{version.replace('.', '')}-manylinux*.whl")
    python = packaging(f"print(linux.python('{version}').path / 'bin/python')").split()[-1]
    call(python, "-m", "venv", tmp_path)
    call(tmp_path / "bin/pip", "install", "--quiet", "--no-compile", "--prefer-binary", wheel, *TEST_LIBRARIES)
    environment = os.environ | {"CHARSIFT": str(tmp_path / "bin/charsift"), "PYTHONPATH": ""}
    print(call(tmp_path / "bin/python", "-m", "pytest", "-q", "tests/python", cwd=ROOT, env=environment))
