"""Sites that Apache and PHP serve on loopback look the same in Chromium before and after `migrate`."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from legacy_site import tree, write_tree

from release.servers import apache, look, public_folder, shown

MANUAL = Path("/usr/share/doc/apache2-doc/manual")

# The browser decodes and parses these as it does pages, but loads no pictures and lays nothing out.
PARSE = """
const [paths, done] = arguments;
Promise.all(paths.map(path => new Promise(resolve => {
  const request = Object.assign(new XMLHttpRequest(), {responseType: "document"});
  request.onloadend = () => resolve([request.response?.characterSet, request.response?.documentElement.textContent]);
  request.open("GET", path);
  request.send();
}))).then(done);"""


@pytest.fixture
def served():
    """An empty document root, and its URL."""
    with public_folder() as home:
        (home / "site").mkdir()
        with apache(home / "site") as url:
            yield home / "site", url


def crawl(browser, start):
    """Every page that links lead to, by URL, in the order in which they are found."""
    pages, urls = {}, [start]
    for url in urls:
        if url not in pages:
            pages[url] = look(browser, url)
            urls += pages[url]["links"]
    return pages


def errors_found(program, *targets):
    result = subprocess.run([program, "check", "--json", *targets], capture_output=True)
    assert result.returncode in (0, 1), result.stderr
    findings = map(json.loads, result.stdout.splitlines())
    return {(finding["path"], finding["rule"]) for finding in findings if finding["severity"] == "error"}


def test_a_site_in_many_languages_shows_the_same(served, browser, run, program):
    site, url = served
    write_tree(site, tree(migrated=False))
    old = crawl(browser, url + "index.html")
    assert len(old) == 20 and all(page["status"] == 200 and 0 not in page["images"] for page in old.values())
    text = str([page["text"] for page in old.values()])
    for word in (
        "« voilà »",
        "Да",
        "дорогие",
        "чёрной",
        "ソース! C:",
        "欢迎",
        "歡迎",
        "ήρθατε",
        "환영",
        "kůň",
        "713de1ebe8edfb",
    ):
        assert word in text
    assert errors_found(program, site)

    run("migrate", site, "--apply", "--rename", "--journal", "journal")
    new = crawl(browser, url + "index.html")
    assert [shown(page) for page in new.values()] == [shown(page) for page in old.values()]
    assert {page["encoding"] for page in new.values()} == {"UTF-8"}
    assert len(old.keys() - new.keys()) == 3
    for bookmark in old.keys() - new.keys():
        assert shown(look(browser, bookmark)) == shown(old[bookmark])
    assert errors_found(program, site, *(address for address in new if "echo.php" not in address)) == set()


def test_what_is_left_alone_shows_the_same(served, browser, run):
    site, url = served
    text = "Свежие блины с вареньем и сметаной каждый день."
    files = {".htaccess": "AddDefaultCharset koi8-r\nAddCharset koi8-r .js\n", "kept.js": f"document.write('{text}')"}
    pages = ["a.html", "kept.html", "sub/kept.html", "old/a.txt", "../outside/a.html"]
    files |= {page: f"{text}<script src=/kept.js></script>" for page in pages}
    write_tree(site, {os.fsencode(path): (0o644, content.encode("koi8-r")) for path, content in files.items()})
    (site / "door").symlink_to("../outside")
    urls = [url + page.replace("../outside", "door") for page in pages]
    old = [look(browser, address) for address in urls]
    assert all(text in page["text"][1] for page in old)

    run("migrate", site, "--apply", "--journal", "journal", "--skip", "./kept.*", "--skip", "old")
    new = [look(browser, address) for address in urls]
    assert [shown(page) for page in new] == [shown(page) for page in old]
    assert [page["encoding"] for page in new] == ["UTF-8", "KOI8-R", "UTF-8", "KOI8-R", "KOI8-R"]


def test_the_manual_of_apache_shows_the_same(served, browser, run, program):
    if not (MANUAL / "ko").exists():
        pytest.skip("needs apache2-doc")
    site, url = served
    shutil.copytree(MANUAL, site, symlinks=True, dirs_exist_ok=True)
    pages = {str(path.relative_to(site)): path.read_bytes() for path in site.rglob("*.html") if not path.is_symlink()}
    legacy = [path for path, content in pages.items() if b"charset=UTF-8" not in content[:300]]
    (site / "blank.txt").write_text("blank")
    browser.get(url + "blank.txt")
    browser.set_script_timeout(300)
    old = browser.execute_async_script(PARSE, legacy)
    assert sum(encoding == "EUC-KR" and "\ufffd" not in text for encoding, text in old) > 100
    assert sum(encoding == "windows-1252" for encoding, _ in old) > 40

    run("migrate", site, "--apply", "--journal", "journal")
    assert browser.execute_async_script(PARSE, legacy) == [["UTF-8", text] for _, text in old]
    assert all((site / path).read_bytes() == pages[path] for path in pages.keys() - legacy)
    assert errors_found(program, site) == set()
