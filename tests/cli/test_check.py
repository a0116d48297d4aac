"""charsift check: the W3C's cases, walking, choosing rules and fixing."""

import json
import os
import shlex
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
HEAD = '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
FAULTY = HEAD + "<p>9&#150;5\n"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def findings(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def found(result, key):
    return [finding[key] for finding in findings(result)]


def test_the_w3c_checkers_cases_give_its_findings(program, shared, tmp_path):
    cases = json.loads(shared("conformance/i18n-checker/cases.json").read_bytes())
    assert len(cases) == 197
    by_header, got = defaultdict(list), defaultdict(dict)
    for number, case in enumerate(cases):
        write(tmp_path, {str(number): case["document"]})
        by_header[case["content_type"]].append(str(number))
    for header, names in by_header.items():
        command = [program, "check", "--json", "--content-type", header, *names]
        for finding in findings(subprocess.run(command, cwd=tmp_path, capture_output=True)):
            if finding["w3c"]:
                got[int(finding["path"])][finding["w3c"]] = finding["severity"]
    for number, case in enumerate(cases):
        assert got[number] == case["expect"], case["name"]


def test_a_clean_site_gives_no_finding(run, tmp_path):
    files = {
        "index.html": HEAD
        + '<link rel=stylesheet href=/a.css><p class="café">日本語 &amp; <a href="?a=1&amp;b=%20">è</a>',
        "part.html": "<nav>Größe</nav>",
        "layout.html": "<!doctype html><html><head>{% block head %}{% endblock %}</head>",
        "a.css": '.café::before { content: "→" }',
        "a.js": 'const sign = "€", both = a &&copy;',
        "a.json": '{"name": "Zoë"}',
        "feed.xml": '<?xml version="1.0" encoding="UTF-8"?><feed>é &amp;</feed>',
        "icon.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
        "robots.txt": "",
        "a.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)) * 300,
    }
    write(tmp_path / "site", files)
    result = run("check", "site")
    assert (result.stdout, result.messages) == (b"", "charsift: nothing found in 9 files\n")


def test_text_is_as_a_compiler_gives_it(run):
    assert run("check", stdin="<p>\r\n\t日本\x1b 9&#150;5".encode(), exit=1).stdout.decode() == (
        '-:2:7: error: "&#150;" refers to the control character U+0096 [control-reference]\n'
        "  日本<U+001B> 9&#150;5\n"
        "                ^~~~~~\n"
        '  fix: write &#8211; for "–" (--fix does this)\n'
    )


def test_json_has_the_place_in_lines_and_bytes(run, tmp_path):
    name = os.fsdecode(b"caf\xe9.html")
    write(tmp_path, {name: "<p>\né &bogus;"})
    (finding,) = findings(run("check", "--format", "json", ".", exit=1))
    expected = {"path": "./caf\ufffd.html", "path_hex": b"./caf\xe9.html".hex(), "rule": "unknown-reference"}
    expected |= {"severity": "error", "line": 2, "column": 3, "offset": 7, "length": 7, "replacement": None}
    assert expected.items() <= finding.items()


def test_info_alone_does_not_fail(run):
    assert found(run("check", "--json", stdin=b"\xef\xbb\xbf" + HEAD.encode()), "severity") == ["info"]


def test_rules_are_selected_and_ignored(run):
    def rules(*options, exit=1):
        return found(run("check", "--json", *options, stdin=b"<p>&#150; &bogus; &copy 1", exit=exit), "rule")

    assert rules("--select", "unknown-reference, MARKUP_CONTROL_ESCAPES") == ["control-reference", "unknown-reference"]
    assert rules("--ignore", "unknown_reference", "--ignore", "control-reference") == ["missing-semicolon"]
    assert rules("--select", "control-reference", "--ignore", "control-reference", exit=0) == []
    assert "did you mean late-meta-charset?" in run("check", "--ignore", "late-meta", exit=2).messages


def test_repeats_are_cut_and_counted(run):
    page = b"<p>" + b"&bogus;" * 60
    assert found(run("check", "--json", stdin=page, exit=1), "message")[49:] == [
        '"&bogus;" is not a defined name (and 10 more)'
    ]
    assert len(findings(run("check", "--json", "--max-per-rule", "60", stdin=page, exit=1))) == 60


def test_a_bad_input_does_not_stop_the_others(run, tmp_path):
    write(tmp_path, {"a.html": FAULTY})
    result = run("check", "--json", "gone.html", "a.html", exit=2)
    assert found(result, "path") == ["a.html"]
    assert "gone.html" in result.messages


def test_a_report_replaces_no_input_and_is_not_checked(run, tmp_path):
    write(tmp_path, {"a.html": FAULTY})
    run("check", "-o", "a.html", "a.html", exit=2)
    assert (tmp_path / "a.html").read_text() == FAULTY
    for _ in range(2):
        assert "in 1 of 1 file" in run("check", "--format", "html", "-o", "report.html", ".", exit=1).messages


def test_walking_skips_what_git_ignores(run, tmp_path):
    names = "a b.min keep.min build/a src/build/a src/a src/x/deep/a top src/top #a a1 docs/a docs/b/c out/keep secret"
    write(tmp_path, {f"{name}.html": FAULTY for name in names.split()})
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    patterns = "\ufeff*.min.html \n# a\n!keep*\n/build/\n/top.html\n\\#*\n?[0-9].html\ndocs/**\n!docs/a.html\nout"
    write(tmp_path, {".gitignore": patterns.replace("\n", "\r\n"), "src/.gitignore": "**/deep\n"})
    write(tmp_path, {".git/info/exclude": "secret.html", ".git/a.html": FAULTY})
    for folder in (".", "src"):
        command = ["git", "-c", "core.excludesFile=", "ls-files", "-o", "--exclude-standard", f"{folder}/*.html"]
        listed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout.split()
        assert sorted(map(os.path.normpath, found(run("check", "--json", folder, exit=1), "path"))) == listed
    assert found(run("check", "--json", "build", "top.html", exit=1), "path") == ["build/a.html", "top.html"]
    assert len(findings(run("check", "--json", "--no-git-ignore", ".", exit=1))) == len(names.split())


@pytest.mark.parametrize("href", ["../css/a%20b.css?v=1", "/css/a%20b.css"])
def test_classes_are_compared_with_linked_style_sheets(run, tmp_path, href):
    page = HEAD + f'<link rel=stylesheet href="{href}"><p class="x café">'
    write(tmp_path, {"site/fr/a.html": page, "site/css/a b.css": ".cafe\u0301 { color: red }"})
    assert found(run("check", "--json", "site/fr", exit=1), "rule") == ["selector-mismatch"]


def test_fix_changes_only_the_faults_and_reports_the_rest(run, tmp_path):
    write(tmp_path, {"a.php": b"\xef\xbb\xbf<?php $a &copy ?>\r\n9&#150;5 &bogus;\r\n", "clean.html": HEAD})
    (tmp_path / "a.php").chmod(0o751)
    clean = (tmp_path / "clean.html").stat()
    result = run("check", "--fix", "--json", ".", exit=1)
    assert found(result, "rule") == ["unknown-reference"]
    assert "a.php: fixed 2 faults" in result.messages
    assert (tmp_path / "a.php").read_bytes() == b"<?php $a &copy ?>\r\n9&#8211;5 &bogus;\r\n"
    assert (tmp_path / "a.php").stat().st_mode & 0o777 == 0o751
    assert (tmp_path / "clean.html").stat().st_ino == clean.st_ino
    assert "fixed" not in run("check", "--fix", ".", exit=1).messages
    assert "needs files" in run("check", "--fix", exit=2).messages


def test_fix_parts_hard_links_only_by_force(run, tmp_path):
    write(tmp_path, {"a.html": FAULTY})
    os.link(tmp_path / "a.html", tmp_path / "b.html")
    assert "--force" in run("check", "--fix", "a.html", exit=2).messages
    run("check", "--fix", "--force", "a.html")
    assert (tmp_path / "b.html").read_text() == FAULTY != (tmp_path / "a.html").read_text()


def test_the_rules_page_is_what_the_rules_say(run):
    """To renew it: charsift check --rules > docs/rules.md"""
    page = (ROOT / "docs/rules.md").read_bytes()
    assert run("check", "--rules").stdout == page
    section = run("check", "--explain", "charset_1024_limit").stdout
    assert section.startswith(b"## late-meta-charset\n") and section in page


def test_the_hooks_fail_on_a_fault_and_fix_it(run, tmp_path):
    hooks = {hook["id"]: hook for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())}
    write(tmp_path, {"a.html": FAULTY})
    for name, exit in ("charsift-check", 1), ("charsift-fix", 0), ("charsift-check", 0):
        run(*shlex.split(hooks[name]["entry"])[1:], "a.html", exit=exit)
