"""Everything here runs outside the checkout, on what scripts/package has built."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "examples/bakery.html"
TEXT = PAGE.read_bytes().decode("cp1251")


@pytest.fixture(scope="session", autouse=True)
def dist():
    if "CHARSIFT_DIST" not in os.environ:
        pytest.skip("needs the packages; run scripts/test-package")
    return Path(os.environ["CHARSIFT_DIST"])


@pytest.fixture
def call(tmp_path):
    """Runs a program in a scratch folder, with the example page as its input. Gives its output or messages."""
    # With this base, ccache knows a copy of the sources for the sources.
    environment = os.environ | {"TMPDIR": str(tmp_path), "CCACHE_BASEDIR": str(tmp_path)}
    environment.pop("PYTHONPATH", None)

    def call(*words, fails=False, **variables):
        result = subprocess.run(
            words, input=PAGE.read_bytes(), cwd=tmp_path, env=environment | variables, capture_output=True
        )
        messages = (result.stdout + result.stderr).decode(errors="replace")
        assert (result.returncode != 0) == fails, messages
        return messages if fails else result.stdout.decode()

    return call
