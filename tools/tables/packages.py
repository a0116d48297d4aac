"""Unpacks pinned packages into a scratch folder."""

import subprocess
from pathlib import Path


def npm_package(scratch: Path, name: str, version: str) -> Path:
    command = ["npm", "install", "--silent", "--ignore-scripts", "--prefix", str(scratch), f"{name}@{version}"]
    subprocess.run(command, check=True)
    return scratch / "node_modules" / name


def debian_package(scratch: Path, name: str, version: str) -> Path:
    subprocess.run(["apt-get", "-qq", "download", f"{name}={version}"], cwd=scratch, check=True)
    subprocess.run(["dpkg-deb", "--extract", next(scratch.glob(f"{name}_*.deb")), scratch / name], check=True)
    return scratch / name
