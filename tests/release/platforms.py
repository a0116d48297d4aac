"""What the tests of the portable packages share."""

import functools
import os
import re
import subprocess
import zipfile
from pathlib import Path

from cli.conftest import ROOT

PACKAGING_PYTHON = ROOT / "build/packaging/bin/python"
# Without versions, since the newest Python has wheels only of the latest ones.
TEST_LIBRARIES = ["pytest", "brotli", "lz4", "zstandard"] + re.findall(
    r"^(?!pytest)([\w-]+)==", (ROOT / "tests/requirements.txt").read_text(), re.M
)


@functools.cache
def dist():
    """The folder of packages. They are built first, unless CHARSIFT_DIST names it."""
    if "CHARSIFT_DIST" not in os.environ:
        subprocess.run([ROOT / "scripts/package", "linux", "windows"], check=True)
    return Path(os.environ.get("CHARSIFT_DIST", ROOT / "build/dist"))


def package(pattern):
    [path] = dist().glob(pattern)
    return path


def call(*words, **options):
    result = subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **{"input": b"", **options})
    output = result.stdout.decode(errors="replace")
    assert result.returncode == 0, output[-20000:]
    return output


def packaging(code):
    """Runs a statement with the modules of tools/package."""
    return call(PACKAGING_PYTHON, "-c", f"from tools.package import linux, windows\n{code}", cwd=ROOT)


def assert_is_a_lean_wheel(path):
    assert path.stat().st_size < 30_000_000
    with zipfile.ZipFile(path) as wheel:
        names = wheel.namelist()
        contents = [wheel.read(name) for name in names]
    for embedded in (ROOT / "src").rglob("*.bin"):
        start = embedded.read_bytes()[:100_000]
        assert sum(content.count(start) for content in contents) == 1, embedded
    assert not any(bytes(ROOT) + b"/" in content for content in contents)
    licensed = {name.partition("/licenses/")[2].partition("/")[0] for name in names}
    assert licensed >= {"LICENSE", "NOTICE", "icu", "libcurl", "openssl", "zstd", "fmt", "libhwy"}
