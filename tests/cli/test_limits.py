"""The refusals of docs/limits.md that need large files. The others are tested with their commands."""

import json
import os

import pytest


def sparse(path, size):
    path.write_bytes("<p>Свежий хлеб каждое утро. ".encode("cp1251") * 1000)
    os.truncate(path, size)
    return path


def test_check_refuses_a_file_above_a_gibibyte(run, tmp_path):
    assert "1 GiB" in run("check", sparse(tmp_path / "a.html", (1 << 30) + 1), exit=2).messages


def test_migrate_leaves_a_huge_file_alone(run, tmp_path):
    (tmp_path / "site").mkdir()
    sparse(tmp_path / "site/a.html", (256 << 20) + 1)
    plan = json.loads(run("migrate", "--json", "site", exit=1).stdout)
    assert plan["action"] == "doubtful" and "256 MiB" in plan["reason"]


def test_feed_refuses_a_huge_table(run, tmp_path):
    table = sparse(tmp_path / "map.csv", (32 << 20) + 1)
    assert "32 MiB" in run("feed", "--map", table, stdin=b"<a/>", exit=1).messages


def test_feed_refuses_an_endless_prolog(run):
    document = b"<!DOCTYPE a [" + b"<!ENTITY b 'c'>\n" * 200_000 + b"]><a/>"
    result = run("feed", stdin=document, exit=1)
    assert result.stdout == b"" and "longer than 950 kB" in result.messages


@pytest.mark.parametrize("command", ["census", "feed"])
def test_endless_combining_marks_are_refused(run, command):
    document = ("<a>e" + "\u0301" * 2_000_000 + "</a>").encode()
    assert "line 1: a character has more than" in run(command, stdin=document, exit=1).messages


def test_migrate_takes_sections_nested_without_end(run, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/.htaccess").write_bytes(b"<IfModule a>\n" * 100_000 + b"AddDefaultCharset latin1\n")
    assert json.loads(run("migrate", "site", "--json").stdout)["edits"][0]["new"] == "UTF-8"
