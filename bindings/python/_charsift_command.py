"""Starts the command that the package carries. It lies outside the package, which would take longer to import."""

import os
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "charsift", "_bin", "charsift")
    os.execv(program, sys.argv)
