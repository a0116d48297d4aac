"""Runs the examples on the pages of the text tools. Messages count as output, as on a terminal."""

import os
import re
import subprocess
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["bom", "escape", "normalize", "unescape", "url"])
def test_examples_print_what_the_page_shows(program, tmp_path, page):
    blocks = re.findall(r"^```console\n(.*?)^```", (DOCS / f"{page}.md").read_text("utf-8"), re.M | re.S)
    assert blocks
    environment = os.environ | {"PATH": f"{Path(program).parent}{os.pathsep}{os.environ['PATH']}"}
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks), re.M):
        result = subprocess.run(["bash", "-c", f"({command}) 2>&1"], cwd=tmp_path, env=environment, capture_output=True)
        assert result.stdout.decode() == shown, command
