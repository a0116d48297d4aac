"""Scripts rely on each command, flag and word of tests/surface/command.txt. Add to it, and never remove one."""

import re

from conftest import ROOT


def surface(run, *command):
    text = run(*command, "--help").stdout.decode()
    for names, value in re.findall(r"^ +(-[\w-]+(?:, *-[\w-]+)*)(?: ([^\s]+))?", text, re.M):
        yield " ".join(["charsift", *command, names.replace(" ", ""), value]).strip()
    listed = re.search(r"ommands:\n((?: .*\n)+)", text, re.I)
    for name in re.findall(r"^  ([a-z]+)  ", listed[1], re.M) if listed else []:
        yield from surface(run, *command, name)


def test_the_command_line_is_pinned(run):
    assert sorted(surface(run)) == (ROOT / "tests/surface/command.txt").read_text().splitlines()
