"""Every command finds the files of a folder by one walk."""

import json
import os
import tempfile
from pathlib import Path

import pytest


@pytest.mark.parametrize("mode", [0o000, 0o444], ids=["unreadable", "unsearchable"])
def test_a_closed_folder_is_named_and_the_walk_goes_on(run, mode):
    user = 65534 if os.geteuid() == 0 else None  # No folder is closed to root.
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)
        site = Path(scratch) / "site"
        for name in ("a/b.txt", "closed/c.txt", "d.txt", ".git/e.txt"):
            (site / name).parent.mkdir(parents=True, exist_ok=True)
            (site / name).write_bytes(b"\xef\xbb\xbftext")
        (site / "link").symlink_to("a")
        os.mkfifo(site / "pipe")
        (site / "closed").chmod(mode)
        try:
            marks = run("bom", "list", "--json", "site/", cwd=scratch, user=user, exit=2)
        except PermissionError:
            pytest.skip("needs a build that another user can run")
        plan = run("migrate", "site", "--json", "--journal", "journal", cwd=scratch, user=user, exit=1)

    assert [json.loads(line)["path"] for line in marks.stdout.splitlines()] == ["site/a/b.txt", "site/d.txt"]
    assert marks.messages == "charsift: site/closed: cannot list: Permission denied\n"
    planned = {file["path"]: file for file in map(json.loads, plan.stdout.splitlines())}
    assert list(planned) == ["a/b.txt", "closed", "d.txt", "link"]
    assert planned["closed"]["action"] == "doubtful"
    assert "cannot list" in planned["closed"]["reason"]


def test_our_temporary_files_are_not_input(run, tmp_path):
    for name in ("a.txt", ".charsift-123", ".charsift-notes"):
        (tmp_path / name).write_bytes(b"\xef\xbb\xbfa")
    listed = run("bom", "list", ".").stdout
    assert b"a.txt" in listed and b".charsift-notes" in listed and b".charsift-123" not in listed
