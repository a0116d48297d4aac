"""What `migrate` makes of server code, and how it sums up a plan. tests/release serves the same sites."""

import json
import os
import shlex
import shutil

import pytest
from dynamic_sites import CASES, FR, PERL, RU, RU2, ZH
from legacy_site import after, before, read_tree, write_tree
from test_migrate import MIXED, site  # noqa: F401

# ruff: noqa: F811


@pytest.mark.parametrize("end", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_dynamic_site_is_migrated_byte_for_byte(site, case, end):
    def tree(migrated):
        return {path: (mode, data.replace(b"\n", end.encode())) for path, (mode, data) in case.tree(migrated).items()}

    def files():
        return {path: entry for path, entry in read_tree(site.root).items() if entry}

    write_tree(site.root, tree(migrated=False))
    site.apply(*case.options, exit=case.exit)
    assert files() == tree(migrated=True)
    site.migrate("--undo")
    assert files() == tree(migrated=False)


@pytest.mark.parametrize(
    ("path", "code", "reached"),
    [
        ("a.php", "include 'x/' . $n . '.txt';", "x/a.txt x/b.txt"),
        ("a.php", "$d = 'x'; $f = \"$d/{$a['n']}.txt\"; fopen($f, 'r');", "x/a.txt x/b.txt"),
        ("a.php", "$f = 'x/a.txt'; if ($b) $f = 'y/a.txt'; file($f);", "x/a.txt y/a.txt"),
        ("a.php", "$f = 'nothing'; function g($f) { file($f); }", "x/a.txt x/b.txt y/a.txt y/c.tpl"),
        ("a.php", "$f = 'x/'; $f .= $n; file($f);", "x/a.txt x/b.txt y/a.txt y/c.tpl"),
        ("a.php", "file_get_contents(ROOT . '/b.txt');", "x/b.txt"),
        ("a.php", 'file_get_contents("/var/www/old/y/$n");', "y/a.txt y/c.tpl"),
        ("a.php", "$smarty->display('c.tpl');", "y/c.tpl"),
        ("a.php", 'fopen("https://example.com/$n"); fopen("/tmp/$n"); $o->file($n); // file($n)', ""),
        ("a.cgi", 'open(F, ">>../x/$n.txt") || die;', "x/a.txt x/b.txt"),
        ("a.cgi", "$n = $a / 2; $m = $b / 3; open my $f, '<', qq{y/$n};", "y/a.txt y/c.tpl"),
        ("a.cgi", "print <<E;\nopen(F, $f)\nE\n=pod\nopen(F, $f)\n=cut\nopen(M, '|sendmail');", ""),
        ("a.asp", 'fso.OpenTextFile(Server.MapPath("X\\" & n & ".TXT"))', "x/a.txt x/b.txt"),
        ("a.php", "passthru(\"sort x/$n.txt | head\"); system('/bin/ls -l');", "x/a.txt x/b.txt"),
        ("a.cgi", "print qx{cat y/a.txt}; open(F, 'nkf -s x/b.txt |');", "x/b.txt y/a.txt"),
        ("a.shtml", "<!--#INCLUDE FILE='x/a.txt'--><!--#include virtual=\"y/${n}.tpl\" -->", "x/a.txt y/c.tpl"),
        ("a.shtml", '<!--#exec cmd="cat x/b.txt" --><!-- include file="x/a.txt" -->', "x/b.txt"),
        ("a.tpl", '{include file="y/$n.tpl"}', "y/c.tpl"),
    ],
)
def test_what_code_may_reach_stays_with_it(site, path, code, reached):
    start, end = {"php": ("<?php ", "?>"), "cgi": (PERL, "\n#"), "asp": ("<% ", " %>")}.get(path[2:], ("", ""))
    files = {name: RU for name in ("x/a.txt", "x/b.txt", "y/a.txt", "y/c.tpl")} | {path: start + code + end + RU2}
    site.write({name: text.encode("cp1251") for name, text in files.items()})
    plan = site.plan("--skip", f"./{path}", exit=1 if reached else 0)
    assert {name: row["cause"]["path"] for name, row in plan.items() if row["cause"]} == dict.fromkeys(
        reached.split(), path
    )
    assert "doubtful" not in [row["action"] for row in site.plan("--skip", f"./{path}", "--force").values()]


@pytest.mark.parametrize(("path", "advice"), [("A.java", "javac -encoding UTF-8"), ("a.c", "-finput-charset=UTF-8")])
def test_a_compiler_has_to_be_told(site, path, advice):
    site.write({path: f"// {RU}\n".encode("cp1251")})
    assert advice in site.apply(exit=1)[path]["reason"]
    summary = site.migrate("--apply", "--assume", f"{path}=cp1251").stdout.decode()
    assert advice in summary[summary.index("Must change") :]
    assert site[path].decode() == f"// {RU}\n"


@pytest.mark.parametrize(
    ("path", "code", "is_needed"),
    [
        ("a.php", "strtr($s, 'абв', 'abv');", True),
        ("a.php", "strtr($s, '+/', '-_'); strlen('да'); substr($s, 1);", False),
        ("a.php", "substr('привет', 0, 2);", True),
        ("a.php", "preg_match('/[а-я]+/', $s);", True),
        ("a.php", "preg_match('/[а-я]+/u', $s); preg_match('/да[0-9]/', $s);", False),
        ("a.php", "htmlentities($s, 0, 'cp1251');", True),
        ("a.php", 'echo "\\xe4\\340";', True),
        ("a.php", 'echo "\\xd0\\xb4\\n\\\\xe4"; $magic = "\\x89PNG"; echo \'\\xe4\';', False),
        ("a.cgi", "s/[\\x81-\\x9F].//g;", True),
        ("a.cgi", "s/[а-я]//g;", True),
        ("a.cgi", "s/[\\x80-\\xff]//g; /да/;", False),
    ],
)
def test_code_that_is_sure_to_miscount_must_change(site, path, code, is_needed):
    start = "<?php " if path == "a.php" else PERL
    site.write({path: f"{start}{code}\n# {RU}\n".encode("cp1251")})
    result = site.migrate("--apply")
    assert (b"Must change" in result.stdout, "may be garbled" in result.messages) == (is_needed, is_needed)


def test_nothing_must_change_in_code_that_stays(site):
    files = {"a.php": f"<?php require 'db.php' ?>{RU}", "db.php": "<?php query('SET NAMES cp1251');", "b.html": RU2}
    site.write({path: text.encode("cp1251") for path, text in files.items()})
    assert b"Must change" in site.migrate().stdout
    assert b"Must change" not in site.migrate("--skip", "a.php").stdout


FRENCH = f"<p>{FR} Nous sommes ouverts tous les jours de la semaine, et le dimanche matin pendant les vacances.\n"
RUSSIAN = f"<p>{RU} {RU2} Летом мы открыты до полуночи, а зимой закрываемся немного раньше.\n"


@pytest.mark.parametrize(
    ("text", "label", "passage", "encoding"),
    [
        (FRENCH * 100, "windows-1252", RU, "windows-1251"),
        (FRENCH * 100, "windows-1252", ZH, "GBK"),
        (RUSSIAN * 200, "windows-1251", RUSSIAN * 40, "KOI8-R"),
    ],
    ids=["a Russian line", "a Chinese line", "a Russian passage"],
)
def test_a_small_file_in_two_encodings_is_left_alone(site, run, text, label, passage, encoding):
    content = f"<meta charset={label}>{text}".encode(label) + passage.encode(encoding) + text.encode(label)
    site.write({"a.html": content})
    assert site.apply(exit=1)["a.html"]["action"] == "doubtful"
    assert f"look like {encoding}" in run("convert", "--in-place", site.root / "a.html", exit=1).messages
    assert site["a.html"] == content
    site.apply("--from", "koi8-r")
    assert passage.encode(encoding).decode("koi8-r") in site["a.html"].decode()


def forum(site, modules):
    code = f"<?php require 'common.php'; echo strlen('{ZH}'), preg_match('/a/', $b); include \"skins/$s/top.php\";"
    files = {f"module{number}.php": code for number in range(modules)} | {f"k/{n}.js": "1" for n in range(modules)}
    files["common.php"] = (
        "<?php require 'config.php'; header('Content-Type: text/html; charset=' . $config['charset']);"
    )
    files["config.php"] = "<?php\n$config['charset']='gbk';"
    files["connection.php"] = "<?php mysql_query('SET NAMES gbk'); $lang = ['charset' => 'iso-8859-2'];"
    files["skins/a/top.php"] = ZH
    site.write({path: text.encode("gbk") for path, text in files.items()})


def test_the_plan_ends_with_what_must_change(site):
    forum(site, 200)
    lines = site.migrate().stdout.decode().splitlines()
    assert len(lines) < 10 and "201 files in GBK" in lines[1] and "200 php-bytes" in lines[2]
    assert [line.split(": ")[0].strip() for line in lines[3:]] == ["Must change", "config.php:2", "connection.php:1"]
    verbose = site.migrate("--verbose").stdout.decode()
    assert verbose.count("[php-bytes]") == 200 and "k/7.js: keep" in verbose


def test_the_plan_names_each_root_cause_and_the_command_that_settles_it(site, run):
    forum(site, 100)
    site.write({"skins/it's [b]/top.php": ZH.encode("gbk") + b"\2 ", "notes.txt": MIXED})
    lines = site.migrate(exit=1).stdout.decode().splitlines()
    assert len(lines) < 16
    causes = lines[lines.index("Left alone, by root cause") + 1 :]
    assert causes[0].startswith("  skins/it's [b]/top.php: it seems to hold binary data")
    assert causes[2].startswith("    holds back 10") and causes[4].startswith("  notes.txt: it mixes")
    repair, settle = (shlex.split(causes[index].split(": charsift ")[1]) for index in (6, 3))
    run(*repair)
    run(*settle, "--apply")
    assert ZH in site["module7.php"].decode()


def test_a_doubt_does_not_stand_beside_full_confidence(site):
    site.write({"a.txt": "для".encode("cp1251"), "b.txt": "café".encode("cp1252")})
    for row in site.plan(exit=1).values():
        assert row["action"] != "doubtful" or (row["confidence"] < 0.95 and "may be" in row["evidence"])


def test_a_name_cannot_turn_the_terminals_text(site):
    site.write({"a\u202etxt.html": RU.encode("cp1251")})
    assert "\u202e" not in site.migrate("--verbose").stdout.decode()


def test_the_page_opens_with_the_summary_and_stays_short(site, browser, tmp_path):
    forum(site, 300)
    site.write({"notes.txt": MIXED})
    (tmp_path / "plan.html").write_bytes(site.migrate("--format", "html", exit=1).stdout)
    browser.get((tmp_path / "plan.html").as_uri())

    def rows():
        return browser.execute_script(
            "return [...document.querySelectorAll('tbody tr')].filter(row => row.checkVisibility())"
            ".map(row => row.cells[0].innerText)"
        )

    text = browser.execute_script("return document.body.innerText")
    assert text.index("config.php:2") < text.index("charsift fix") < text.index("module0.php\t")
    assert len(rows()) == 27 and browser.execute_script("return document.body.scrollHeight") < 3000
    browser.find_element("css selector", ".group .more").click()
    assert len(rows()) == 102
    browser.find_element("css selector", "input").send_keys("K/299")
    assert rows() == ["k/299.js"]


def test_undo_finds_the_journal_of_a_tree_that_was_moved(site, run, tmp_path):
    environment = os.environ | {"XDG_STATE_HOME": str(tmp_path / "state")}
    site.write({"a.txt": RU.encode("cp1251")})
    (tmp_path / "other").mkdir()
    run("migrate", "site", "--apply", env=environment)
    shutil.move(site.root, tmp_path / "moved here")
    assert str(tmp_path / "state/charsift") in run("migrate", "other", "--undo", env=environment).messages
    advice = run("migrate", "moved here", "--undo", env=environment, exit=1).messages
    run(*shlex.split(advice.split("take that back: charsift ")[1]), env=environment)
    assert (tmp_path / "moved here/a.txt").read_bytes() == RU.encode("cp1251")


def test_times_that_code_may_show_can_be_kept(site):
    site.write(
        {"a.php": b"<?php foreach (glob('*.txt') as $f) echo filemtime($f), file($f)[0];", "a.txt": RU.encode("cp1251")}
    )
    os.utime(site.root / "a.txt", (1e9, 1e9))
    assert b"add --keep-times" in site.migrate().stdout
    assert b"Must change" not in site.migrate("--apply", "--keep-times").stdout
    assert (site["a.txt"], (site.root / "a.txt").stat().st_mtime) == (RU.encode(), 1e9)


def test_references_become_characters_only_where_utf8_is_sure_to_be_read(site):
    files = {
        "a.html": '<html><head>⟦|<meta charset="UTF-8" />⟧</head>⟦&eacute;|é⟧&amp;&nbsp;<a href="?⟦&eacute;|%E9⟧">',
        "b.shtml": f"<meta charset=⟦cp1251|UTF-8⟧>{RU}⟦&#233;|é⟧<!--#include file='b.inc' -->",
        "b.inc": "<b>⟦&eacute;|é⟧</b>",
        "alone.html": "<b>&eacute;</b>",
        "kept.shtml": f"<meta charset=cp1251>{RU}<!--#include file='kept.inc' -->",
        "kept.inc": "<b>&eacute;</b>",
    }
    site.write({path: before(text, "cp1251") for path, text in files.items()})
    site.apply("--unescape", "--skip", "kept.shtml", exit=1)
    for path, text in files.items():
        assert site[path] == (before(text, "cp1251") if "kept" in path else after(text))


def test_many_headers_are_all_changed(site):
    line = "header('Content-Type: text/html; charset=%s');\n"
    site.write({"a.php": ("<?php " + line % "koi8-r" * 20000).encode()})
    assert len(json.loads(site.migrate("--json", "--apply").stdout)["edits"]) == 20000
    assert site["a.php"].decode() == "<?php " + line % "UTF-8" * 20000
