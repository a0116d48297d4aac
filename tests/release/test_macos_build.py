"""Nothing here can run a program for macOS, but the linker finds every function that it lacks."""

import struct
from pathlib import Path

from cli.conftest import ROOT

from .platforms import PACKAGING_PYTHON, call, dist

MACH_O, ARM64 = 0xFEEDFACF, 0x0100000C


def test_the_command_and_the_c_library_link():
    dist()  # It also installs the packaging tools.
    built = Path(call(PACKAGING_PYTHON, "-m", "tools.package.macos", cwd=ROOT).split()[-1])
    for binary in ("charsift", "src/libcharsift.dylib"):
        assert struct.unpack_from("<II", (built / binary).read_bytes()) == (MACH_O, ARM64)
