"""Debian's web applications, re-saved as a site in a legacy encoding would have them, work on after `migrate`."""

import re
import shutil
from pathlib import Path

import pytest

from release import servers
from release.servers import public_folder, texts

WORDS = {"Hello": "Здравствуйте", "example": "пример", "the": "этот", "and": "и", "is": "есть", "of": "из", "to": "для"}
SCREEN = 24


def copy_of(source, destination):
    if not Path(source).exists():
        pytest.skip(f"needs {source}")
    destination.parent.mkdir(parents=True, exist_ok=True)
    return (shutil.copytree if Path(source).is_dir() else shutil.copy)(source, destination)


def translated(page):
    """Puts Russian into the text between tags, and leaves code alone."""
    parts = re.split(r"(<%.*?%>|<!--.*?-->|<script.*?</script>|\$\{.*?\}|<[^>]*>)", page, flags=re.S | re.I)
    parts[::2] = [re.sub(r"(?<=\s)\w+(?=\s)", lambda word: WORDS.get(word[0], word[0]), part) for part in parts[::2]]
    return "".join(parts) + "\n<p>Спасибо, что заглянули к нам.</p>"


def steady(text):
    """Without the copy's name, and the time that the page took."""
    return re.sub(r"/(old|new)/|0\.\d+", "", text)


def migrate_and_compare(run, browser, root, server, pages, expected="Спасибо", by_hand=None):
    shutil.copytree(root / "old", root / "new")
    plan = run("migrate", root / "new").stdout.decode()
    summary = plan[plan.index("Summary") :].splitlines()
    assert len(summary) <= SCREEN and max(map(len, summary)) <= 160, plan
    run(
        "migrate",
        root / "new",
        "--apply",
        "--journal",
        "journal",
        *(["--keep-times"] if "--keep-times" in plan else []),
    )
    if by_hand:
        by_hand(root / "new", plan)
    for page in pages:
        if (root / "new" / page).is_file():
            (root / "new" / page).read_bytes().decode()
    with server(root) as url:
        browser.get(f"{url}old/{pages[0]}")
        browser.set_script_timeout(600)
        old, new = (texts(browser, [f"{url}{age}/{page}" for page in pages]) for age in ("old", "new"))
    assert {page: text for page, text in zip(pages, old, strict=True) if not re.search(expected, text or "")} == {}
    assert [steady(text or "") for text in new] == [steady(text) for text in old]


def test_blosxom(run, browser):
    with public_folder() as root:
        site = root / "old"
        script = Path(copy_of("/usr/lib/cgi-bin/blosxom", site / "blog.cgi"))
        script.write_text(script.read_text().replace('$blog_encoding = "UTF-8"', '$blog_encoding = "KOI8-R"'))
        files = {
            ".htaccess": "SetEnv BLOSXOM_CONFIG_FILE ./blosxom.conf\n",
            "blosxom.conf": '$blog_title = "Записки пекаря";\n$datadir = $ENV{DOCUMENT_ROOT} . $ENV{SCRIPT_NAME};\n'
            "$datadir =~ s/blog.cgi$/data/;\n1;\n",
            "data/first.txt": "Первая запись\nСпасибо, что заглянули к нам.\n",
            "data/food/bread.txt": "Чёрный хлеб\nСпасибо всем, кто прислал рецепты.\n",
            "data/foot.html": "<p>Пишите нам письма</p></body></html>",
        }
        for path, text in files.items():
            (site / path).parent.mkdir(parents=True, exist_ok=True)
            (site / path).write_text(text, "koi8-r")
        migrate_and_compare(run, browser, root, servers.apache, ["blog.cgi", "blog.cgi/food", "blog.cgi/first.html"])
        assert "Записки пекаря" in (root / "new/blosxom.conf").read_text()


def test_the_examples_of_tomcat(run, browser):
    with public_folder() as root:
        site = copy_of("/usr/share/tomcat10-examples/examples", root / "old")
        for page in [*site.rglob("*.jsp"), *site.rglob("*.tag")]:
            text = page.read_text("latin-1")
            if "charset=" not in text and "pageEncoding" not in text and "<?xml" not in text:
                directive = f'<%@ {"tag" if page.suffix == ".tag" else "page"} pageEncoding="windows-1251" %>'
                page.write_text(directive + translated(text), "cp1251")
        pages = ["el/basic-arithmetic", "tagfiles/hello", "tagfiles/panel", "tagfiles/products"]
        pages += ["simpletag/book", "simpletag/repeat", "misc/dynamicattrs"]
        migrate_and_compare(run, browser, root, servers.tomcat, [f"jsp/jsp2/{page}.jsp" for page in pages])


def test_phpliteadmin(run, browser):
    def change_what_must(site, summary):
        (place,) = re.findall(r"^  (\S+):(\d+): the setting encoding names windows-1251", summary, re.M)
        lines = (site / place[0]).read_bytes().split(b"\n")
        lines[int(place[1]) - 1] = lines[int(place[1]) - 1].replace(b"windows-1251", b"UTF-8")
        (site / place[0]).write_bytes(b"\n".join(lines))

    with public_folder() as root:
        site = copy_of("/usr/share/phpliteadmin", root / "old")
        for path in (site / "phpliteadmin.php", site / "languages/lang_ru.php"):
            path.write_text(
                re.sub("(?i)utf-8", "windows-1251", path.read_text("utf-8-sig")), "cp1251", "xmlcharrefreplace"
            )
        settings = "<?php $language = 'ru'; $password = 'пароль'; $directory = false; $databases = [];"
        (site / "phpliteadmin.config.php").write_text(settings, "cp1251")
        (site / "phpliteadmin.config.php").chmod(0o644)
        pages = ["phpliteadmin.php", "phpliteadmin.php?help=1"]
        migrate_and_compare(run, browser, root, servers.apache, pages, "Пароль|Документация", change_what_must)
