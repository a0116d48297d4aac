"""Starts the command that the package carries. It lies outside the package, which would take longer to import."""

import os
import sys


def main() -> None:
    package = os.path.join(os.path.dirname(__file__), "charsift")
    if sys.platform == "win32":
        import signal
        import subprocess

        # Windows cannot replace a process. Ctrl+C reaches both, and is the command's to answer.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        sys.exit(subprocess.call([os.path.join(package, "charsift.exe"), *sys.argv[1:]]))
    absent = os.path.join(package, "_bin", "absent.txt")
    if os.path.exists(absent):
        with open(absent, encoding="utf-8") as reason:
            print(f"charsift: {reason.read()}Then install the package again.", file=sys.stderr)
        sys.exit(2)
    os.execv(os.path.join(package, "_bin", "charsift"), sys.argv)
