import contextlib
import doctest
import enum
import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import charsift
from cli.conftest import ROOT


def test_has_the_version_of_the_command(run):
    assert run("--version").stdout.decode().split()[1] == charsift.__version__


def test_the_examples_of_the_manual_and_the_docstring_hold():
    for page in ("python.md", "crawls.md"):
        source = "\n".join(re.findall(r"^```pycon\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"), re.M | re.S))
        with contextlib.chdir(ROOT):
            result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(source, {}, page, page, 0))
        assert result.attempted and not result.failed
    assert doctest.testmod(charsift) == (0, 2)


def test_the_import_loads_only_what_is_used():
    program = """
import sys, charsift
print(*sorted(name for name in sys.modules if name.startswith("charsift")))
print(b"\\xed".decode("charsift-koi8-r") == "М", charsift.enums.EncodingEra is charsift.EncodingEra)
print({*charsift.__all__, "open", "detector"} <= set(dir(charsift)), hasattr(charsift, "other"))
"""
    environment = {**os.environ, "PYTHONPATH": str(Path(charsift.__file__).parents[1])}
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert printed.splitlines() == ["charsift charsift._native", "True True", "True False"]


def test_the_public_surface_is_pinned():
    """Programs rely on each line of the list. Add to it, and never change or remove one."""
    members = {name: getattr(charsift, name) for name in [*charsift.__all__, "open"]}
    for name, owner in list(members.items()):
        if inspect.isclass(owner) and not issubclass(owner, dict | enum.Flag):
            members |= {f"{name}.{one}": getattr(owner, one) for one in dir(owner) if not one.startswith("_")}

    def shape(member):
        if isinstance(member, enum.EnumType):
            return "".join(f" {name}={int(value)}" for name, value in member.__members__.items())
        if inspect.isclass(member):
            return " " + " ".join(one for one in member.__annotations__ if not one.startswith("_"))
        if not inspect.isfunction(member):
            return ""
        bare = [one.replace(annotation=one.empty) for one in inspect.signature(member).parameters.values()]
        return str(inspect.Signature(bare))

    lines = sorted((name + shape(member)).strip() for name, member in members.items())
    assert lines == (ROOT / "tests/surface/python.txt").read_text().splitlines()
