"""For scripts/package, which installs what this needs."""

import argparse

from . import linux, windows
from .project import DIST, PYTHONS

SYSTEMS = {"linux": linux.package, "windows": windows.package}

parser = argparse.ArgumentParser(prog="python3 -m tools.package")
parser.add_argument("system", choices=SYSTEMS)
parser.add_argument("--python", nargs="*", choices=PYTHONS, default=PYTHONS, help="the versions that get a wheel")
arguments = parser.parse_args()
DIST.mkdir(parents=True, exist_ok=True)
SYSTEMS[arguments.system](arguments.python)
