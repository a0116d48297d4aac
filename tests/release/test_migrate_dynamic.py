"""Dynamic sites show the same in Chromium before and after `migrate`, on the servers that they were written for."""

import random
import shutil
import subprocess

import pytest
from dynamic_sites import CASES, PERL
from legacy_site import write_tree

from release import servers
from release.servers import look, public_folder, shown


def migrated_copy(program, old, options, tmp_path):
    """Returns the copy, which stands beside `old`, and the exit status."""
    new = shutil.copytree(old, old.with_name(old.name.replace("old", "new")))
    command = [program, "migrate", new, "--apply", "--journal", tmp_path / new.name, *options]
    result = subprocess.run(command, capture_output=True)
    assert result.returncode in (0, 1), result.stderr
    return new, result.returncode


def assert_same(browser, old_url, new_url, shows, name):
    for path, words in shows.items():
        old, new = look(browser, old_url + path), look(browser, new_url + path)
        assert old["status"] == 200 and words in str(old["text"]), (name, path)
        assert shown(new) == shown(old), (name, path)


@pytest.mark.parametrize("server", ["apache", "tomcat"])
def test_each_case_shows_the_same(program, browser, tmp_path, server):
    cases = [case for case in CASES if case.server == server]
    with public_folder() as root:
        for number, case in enumerate(cases):
            write_tree(root / f"old{number}", case.tree(migrated=False))
            assert migrated_copy(program, root / f"old{number}", case.options, tmp_path)[1] == case.exit, case.name
        with getattr(servers, server)(root) as url:
            for number, case in enumerate(cases):
                assert_same(browser, f"{url}old{number}/", f"{url}new{number}/", case.shows, case.name)


@pytest.mark.parametrize("case", [case for case in CASES if case.server == "nginx"], ids=lambda case: case.name)
def test_each_case_shows_the_same_on_nginx(program, browser, tmp_path, case):
    with public_folder() as root:
        write_tree(root / "old", case.tree(migrated=False))
        new, _ = migrated_copy(program, root / "old", case.options, tmp_path)
        with servers.nginx(root / "old") as old_url, servers.nginx(new) as new_url:
            assert_same(browser, old_url, new_url, case.shows, case.name)


def test_convert_keeps_visual_hebrew_as_it_looks(run, browser):
    (case,) = (case for case in CASES if case.name == "visual Hebrew")
    with public_folder() as root:
        for copy in ("old", "new"):
            write_tree(root / copy, case.tree(migrated=False))
        run("convert", "--declare", "--in-place", *(root / "new").iterdir())
        with servers.apache(root) as url:
            assert_same(browser, url + "old/", url + "new/", case.shows, case.name)


SENTENCES = {
    "windows-1251": ["Свежие блины с вареньем каждый день.", "Приходите к нам в гости всей семьёй.", "Да"],
    "KOI8-R": ["Летом мы открыты до полуночи.", "Варенье из чёрной смородины.", "Нет"],
    "Shift_JIS": ["毎朝、焼きたてのパンをお届けします。", "ようこそ、今日はいい天気ですね。", "はい"],
    "GBK": ["欢迎光临，我们的煎饼每天都是新鲜的。", "请从前门进来。", "你好"],
    "ISO-8859-1": ["Une crêpe légère, déjà prête.", "Größere Änderungen für später.", "é"],
}


class RandomSite:
    """Pages that print fragments and data files, which they name in all the ways that code does."""

    def __init__(self, seed, is_java):
        self.random = random.Random(seed)
        self.label = self.random.choice(sorted(SENTENCES))
        self.files, self.pages = {}, []
        self.build_java() if is_java else self.build_apache()
        self.skips = self.random.sample(sorted(self.files), self.random.randrange(3))

    def text(self):
        return self.random.choice([*SENTENCES[self.label], "plain"])

    def add_page(self, path, text, query=""):
        self.files[path] = text
        self.pages.append(path + query)

    def build_apache(self):
        pick, label = self.random.choice, self.label
        server_labels = pick([False, True])
        if server_labels:
            self.files[".htaccess"] = f"AddDefaultCharset {label}\nphp_value default_charset {label}\n"
        self.files["config.php"] = f"<?php $config['charset'] = '{label}';"
        self.files["head.php"] = f"<?php header('Content-Type: text/html; charset={label}') ?>" + self.text()
        self.files["lib.php"] = "<?php function show($name) { readfile($name); }"
        for name in "abc":
            self.files |= {f"data/{name}.txt": self.text(), f"themes/{name}/top.inc": self.text()}
        php_starts = [
            f"header('Content-Type: text/html; charset={label}');",
            "include 'head.php';",
            "require __DIR__ . '/config.php'; header(\"Content-Type: text/html; charset={$config['charset']}\");",
        ]
        php_reads = [
            "",
            "include 'themes/@/top.inc';",
            'include "themes/$_GET[n]/top.inc";',
            "$t = $_GET['n']; require('themes/' . $t . '/top.inc');",
            "$f = 'data/@.txt'; echo file_get_contents($f);",
            "echo join(file(sprintf('data/%s.txt', $_GET['n'])));",
            "require_once 'lib.php'; show('data/' . $_GET['n'] . '.txt');",
        ]
        perl_reads = [
            "",
            "open(F, 'data/@.txt'); print <F>;",
            "$n = substr($ENV{QUERY_STRING}, 2); open my $f, '<', \"data/$n.txt\" or die; print <$f>;",
            "%c = (dir => 'data'); open F, \"<$c{dir}/@.txt\"; print <F>;",
        ]
        meta = f"<meta charset={label}>"
        for number in range(self.random.randrange(2, 6)):
            name, kind = pick("abc"), pick(["php", "php", "cgi", "shtml", "html"])
            if kind == "php":
                text = f"<?php {pick(php_starts + [''] * server_labels)} {pick(php_reads)} ?>{self.text()}"
            elif kind == "cgi":
                start = pick([f"; charset={label}\\n\\n", f"\\n\\n{meta}", *["\\n\\n"] * server_labels])
                text = f"{PERL}print \"Content-type: text/html{start}\"; print '{self.text()}'; {pick(perl_reads)}"
            else:
                include = '<!--#include virtual="data/@.txt" -->' if kind == "shtml" else ""
                text = pick([meta, *[""] * server_labels]) + f"<p>{self.text()}{include}"
            self.add_page(f"p{number}.{kind}", text.replace("@", name), f"?n={name}")

    def build_java(self):
        pick, label = self.random.choice, self.label
        starts = [f'<%@ page pageEncoding="{label}" %>', f'<%@ page contentType="text/html; charset={label}" %>']
        if pick([False, True]):
            group = f"<url-pattern>/*</url-pattern><page-encoding>{label}</page-encoding>"
            config = f"<jsp-config><jsp-property-group>{group}</jsp-property-group></jsp-config>"
            self.files["WEB-INF/web.xml"] = f"<web-app>{config}</web-app>"
        if self.files or label == "ISO-8859-1":
            starts.append("")
        for name in "ab":
            self.files[f"parts/{name}.jsp"] = pick(starts) + self.text()
        uses = ["", '<%@ include file="parts/?.jsp" %>', '<jsp:include page="parts/?.jsp"/>']
        uses.append('<jsp:include page="parts/${param.n}.jsp"/>')
        for number in range(2):
            name = pick("ab")
            self.add_page(f"p{number}.jsp", pick(starts) + self.text() + pick(uses).replace("?", name), f"?n={name}")

    def tree(self):
        return {path.encode(): (0o755, text.encode(self.label)) for path, text in self.files.items()}


@pytest.mark.parametrize(("server", "count"), [("apache", 150), ("tomcat", 20)])
def test_random_sites_show_the_same_whatever_is_skipped(program, browser, tmp_path, server, count):
    sites = [RandomSite(seed, server == "tomcat") for seed in range(count)]
    statuses = []
    with public_folder() as root:
        for seed, site in enumerate(sites):
            write_tree(root / f"old{seed}", site.tree())
            options = [word for path in site.skips for word in ("--skip", f"./{path}")]
            new, status = migrated_copy(program, root / f"old{seed}", options, tmp_path)
            if not site.skips:
                statuses.append(status)
                assert status == 1 or all((new / path).read_bytes().decode() for path in site.files)
        # Leaving everything alone would also pass the comparison.
        assert statuses.count(0) >= 0.8 * len(statuses)
        with getattr(servers, server)(root) as url:
            browser.get(url + "old0/" + sites[0].pages[0])
            browser.set_script_timeout(600)
            pages = [f"{seed}/{page}" for seed, site in enumerate(sites) for page in site.pages]
            old, new = (servers.texts(browser, [url + age + page for page in pages]) for age in ("old", "new"))
    assert not [page for page, text in zip(pages, old, strict=True) if text is None or "\ufffd" in text]
    assert dict(zip(pages, new, strict=True)) == dict(zip(pages, old, strict=True))
