"""Puts the package that was built beside the command on the path, here and in child processes."""

import os
import sys
from pathlib import Path

from cli.conftest import ROOT, program, run, shared  # noqa: F401

PACKAGES = str(Path(os.environ.get("CHARSIFT", ROOT / "build/test/charsift")).resolve().parent / "python")
sys.path.insert(0, PACKAGES)
os.environ["PYTHONPATH"] = PACKAGES
