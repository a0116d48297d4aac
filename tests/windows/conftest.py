"""Runs the Windows command that the variable CHARSIFT_EXE names, under wine."""

import os
import shlex
import subprocess
import time

import pytest

from cli.conftest import ROOT, run  # noqa: F401

WINE = {
    "WINEPREFIX": str(ROOT / "build/wine"),
    "WINEDEBUG": "-all",
    # No installers of .NET and Gecko, no menu entries, and no debugger's window after a crash.
    "WINEDLLOVERRIDES": "mscoree=;mshtml=;winemenubuilder.exe=d;winedbg.exe=d",
    "LC_ALL": "C.UTF-8",
}


@pytest.fixture(scope="session")
def wine():
    """The environment for wine. Its server is kept running, or else every program would start it anew."""
    environment = os.environ | WINE
    os.makedirs(WINE["WINEPREFIX"], exist_ok=True)
    quiet = {
        "env": environment,
        "stdin": subprocess.DEVNULL,
        "stdout": subprocess.DEVNULL,
        "stderr": subprocess.DEVNULL,
    }
    is_ours = subprocess.run(["wineserver", "--persistent"], **quiet).returncode == 0
    try:
        subprocess.run(["wine", "cmd", "/c", "exit"], check=True, **quiet)
        yield environment
    finally:
        if is_ours:
            subprocess.run(["wineserver", "--kill"], **quiet)
            subprocess.run(["wineserver", "--wait"], **quiet)


def write_launcher(path, exe):
    """A script that stands for a Windows program, and becomes its process."""
    variables = " ".join(f"{name}={shlex.quote(value)}" for name, value in WINE.items())
    path.write_text(f'#!/bin/sh\n{variables} exec wine {shlex.quote(str(exe))} "$@"\n')
    path.chmod(0o755)
    return str(path)


@pytest.fixture(scope="session")
def program(request, tmp_path_factory):
    if "CHARSIFT_EXE" not in os.environ:
        pytest.skip("needs the command for Windows; run scripts/test-windows")
    request.getfixturevalue("wine")
    return write_launcher(tmp_path_factory.mktemp("wine") / "charsift", os.environ["CHARSIFT_EXE"])


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)
