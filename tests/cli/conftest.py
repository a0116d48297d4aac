"""Runs the built command, which the variable CHARSIFT names, as a user would."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def program():
    return str(Path(os.environ.get("CHARSIFT", ROOT / "build/test/charsift")).resolve())


@pytest.fixture
def run(program, tmp_path):
    """Runs the command in a scratch folder and checks its exit status."""

    def run(*arguments, stdin=b"", exit=0, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": tmp_path, "timeout": 120, **options}
        result = subprocess.run([program, *arguments], input=stdin, **options)
        result.messages = result.stderr.decode()
        assert result.returncode == exit, result.messages
        return result

    return run


@pytest.fixture
def shared():
    """Gives a path below ../shared, or skips the test."""

    def shared(relative):
        path = ROOT.parent / "shared" / relative
        if not path.exists():
            pytest.skip(f"needs ../shared/{relative}")
        return path

    return shared
