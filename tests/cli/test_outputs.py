"""No report replaces an input, a failed run writes nothing, and large reports stay within their limits."""

import json
import subprocess

import pytest

REPORTS = [("check", form) for form in ("text", "json", "sarif", "html")]
REPORTS += [("census", form) for form in ("text", "json", "csv", "html")]
PAGE = "<!doctype html>\n<title>Café</title>".encode()


@pytest.fixture
def site(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_bytes(PAGE)
    return tmp_path / "site"


@pytest.mark.parametrize(("command", "form"), REPORTS)
def test_a_report_replaces_an_earlier_one_but_no_page(run, site, command, form):
    assert "is an input" in run(command, "--format", form, "-o", "site/./index.html", "site", exit=2).messages
    assert (site / "index.html").read_bytes() == PAGE
    reports = []
    for _ in range(2):
        run(command, "--format", form, "-o", "site/report.html", "site", exit=int(command == "check"))
        reports.append((site / "report.html").read_bytes())
    assert reports[0] == reports[1] != b""


@pytest.mark.parametrize("command", [["check"], ["census"], ["census", "--write-map", "map.csv"]])
def test_a_failed_run_keeps_the_old_report(run, site, tmp_path, command):
    (tmp_path / "report").write_text("old")
    assert "report: not written" in run(*command, "-o", "report", "site", "missing", exit=2).messages
    assert (tmp_path / "report").read_text() == "old"
    assert not (tmp_path / "map.csv").exists()


@pytest.mark.parametrize(("table", "output"), [("m.csv", "./m.csv"), ("out/a.xml", "out/")])
def test_a_feed_never_replaces_its_table(run, tmp_path, table, output):
    (tmp_path / "out").mkdir()
    (tmp_path / "a.xml").write_text("<a>’</a>")
    run("census", "--write-map", table, "a.xml")
    before = (tmp_path / table).read_bytes()
    assert "is an input" in run("feed", "--map", table, "-o", output, "a.xml", exit=2).messages
    assert (tmp_path / table).read_bytes() == before


def test_large_reports_keep_the_gravest_findings(run, tmp_path):
    (tmp_path / "a.html").write_bytes(
        b"<meta charset=utf-8>" + b"<a href='a b'>\n" * 25005 + "é".encode() * 9 + b" \xff"
    )
    checking = ["check", "--max-per-rule", "30000", "--select", "unsafe-url-character,malformed-bytes", "a.html"]
    result = run(*checking, "--format", "sarif", exit=1)
    results = json.loads(result.stdout)["runs"][0]["results"]
    assert (len(results), results[-1]["ruleId"]) == (25000, "malformed-bytes")
    assert "only the 25000 gravest" in result.messages
    page = run(*checking, "--format", "html", exit=1).stdout.decode()
    assert "The 5006 least severe" in page
    assert "byte FF" in page


def test_a_feed_refuses_endless_nesting(run):
    assert "nested more than 100000 deep" in run("feed", stdin=b"<a>" * 100001 + b"</a>" * 100001, exit=1).messages


@pytest.mark.parametrize(
    "command", [["detect"], ["check"], ["census"], ["bom", "list"], ["fix", "--explain"], ["feed"]]
)
def test_a_file_name_cannot_reorder_the_terminal(program, tmp_path, command):
    (tmp_path / "a\u202etxt.html").write_text("\ufeff<p>cafÃ© 北")
    result = subprocess.run([program, *command, "a\u202etxt.html"], cwd=tmp_path, capture_output=True, text=True)
    assert "txt.html" in result.stdout + result.stderr
    assert "\u202e" not in result.stdout + result.stderr


def checked_files(run):
    return sorted({json.loads(line)["path"] for line in run("check", "--json", "site", exit=1).stdout.splitlines()})


def test_only_a_line_feed_ends_a_pattern_of_git(run, site):
    (site / ".gitignore").write_bytes(b"other\rindex.html\r\nb.html\r\n")
    (site / "b.html").write_bytes(PAGE)
    assert checked_files(run) == ["site/index.html"]


def test_patterns_of_git_stop_at_a_nested_repository(run, site):
    (site / "inner/.git/info").mkdir(parents=True)
    (site / ".gitignore").write_text("*.html\n")
    (site / "inner/.git/info/exclude").write_text("b.html\n")
    for name in ("inner/a.html", "inner/b.html", "z.html"):
        (site / name).write_bytes(PAGE)
    assert checked_files(run) == ["site/inner/a.html"]


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["fix", "--log", "kept", "missing.txt"], 2),
        (["fix", "--log", "kept", "-o", "new.txt", "a.txt", "missing.txt"], 2),
        (["sql", "--log", "kept", "-o", "new.sql", "a.txt"], 1),
        (["sql", "--log", "kept", "--check", "a.txt"], 1),
        (["warc", "--summary", "kept", "missing.warc"], 2),
    ],
)
def test_a_failed_run_keeps_the_old_log_or_summary(run, tmp_path, arguments, status):
    (tmp_path / "a.txt").write_bytes("cafÃ©".encode())
    (tmp_path / "kept").write_bytes(b"old")
    assert "kept: not written" in run(*arguments, exit=status).messages
    assert (tmp_path / "kept").read_bytes() == b"old"


def test_changes_made_in_place_are_logged_although_another_file_fails(run, tmp_path):
    (tmp_path / "a.txt").write_bytes("cafÃ©".encode())
    run("fix", "--in-place", "--log", "log", "a.txt", "missing.txt", exit=2)
    assert json.loads((tmp_path / "log").read_bytes())["after"] == "é"
