"""A plug-in for pytest, for running other folders' tests on the Windows build. It skips those that skips.txt names."""

import fnmatch
from pathlib import Path

import pytest


def _reasons():
    reasons = {}
    for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines():
        if line.startswith("# "):
            reason = line[2:]
        elif line:
            reasons[line] = reason
    return reasons


def pytest_collection_modifyitems(items):
    reasons = _reasons()
    for item in items:
        name = item.nodeid.removeprefix("tests/")
        for pattern, reason in reasons.items():
            # Brackets stand for themselves, and a test's name covers all its cases.
            pattern = pattern.replace("[", "[[]")
            if fnmatch.fnmatchcase(name, pattern) or fnmatch.fnmatchcase(name.partition("[")[0], pattern):
                item.add_marker(pytest.mark.skip(reason))
