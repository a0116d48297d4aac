"""What `migrate` plans and changes. Kills and undoing are in test_migrate_safety.py."""

import gzip
import json
import os

import pytest
from legacy_site import GIF, after, before, read_tree, tree, write_tree

RUSSIAN = "Свежие блины с вареньем и сметаной каждый день."
MIXED = "Un café très serré. ".encode() + "Une crêpe légère.".encode("cp1252")


class Site:
    def __init__(self, run, root):
        self.run, self.root = run, root

    def write(self, files):
        write_tree(self.root, {os.fsencode(path): (0o644, content) for path, content in files.items()})

    def __getitem__(self, path):
        return (self.root / os.fsdecode(path)).read_bytes()

    def migrate(self, *options, exit=0):
        return self.run("migrate", "site", "--journal", "journal", *options, exit=exit)

    def plan(self, *options, exit=0):
        lines = self.migrate("--json", *options, exit=exit).stdout.splitlines()
        return {row["path"]: row for row in map(json.loads, lines)}

    def apply(self, *options, exit=0):
        """Applies twice, since the second time must change nothing."""
        plan = self.plan("--apply", *options, exit=exit)
        once = read_tree(self.root)
        self.migrate("--apply", *options, exit=exit)
        assert read_tree(self.root) == once
        return plan


@pytest.fixture
def site(run, tmp_path):
    (tmp_path / "site").mkdir()
    return Site(run, tmp_path / "site")


def test_the_whole_site_is_migrated_byte_for_byte(site):
    write_tree(site.root, tree(migrated=False))
    site.apply("--rename")
    assert read_tree(site.root) == tree(migrated=True)


def test_names_can_be_changed_after_the_text(site):
    write_tree(site.root, tree(migrated=False))
    site.apply()
    site.apply("--rename")
    assert read_tree(site.root) == tree(migrated=True)


def test_the_plan_changes_nothing_and_gives_its_reasons(site, tmp_path):
    write_tree(site.root, tree(migrated=False))
    plan = site.plan()
    assert read_tree(site.root) == tree(migrated=False)
    assert not (tmp_path / "journal").exists()
    fragment = plan["ru/yes.inc"]
    assert (fragment["action"], fragment["encoding"], fragment["sample"]) == ("convert", "windows-1251", "Да")
    for witness in ("ru/.htaccess says windows-1251", "included by pages in windows-1251", "neighbours"):
        assert witness in fragment["evidence"]
    assert plan["ru/koi.php"]["edits"][0] == {"line": 1, "kind": "php-header", "old": "koi8-r", "new": "UTF-8"}
    assert plan["for\ufffdt.gif"]["path_hex"] == b"for\xeat.gif".hex()
    text = site.migrate("--verbose").stdout.decode()
    assert "ru/yes.inc: convert (windows-1251)\n" in text and "for\\xEAt.gif: skip (binary)" in text


def test_the_report_shows_the_plan_as_text(site, browser, tmp_path):
    site.write({"<b>.html": before(f"<meta charset=koi8-r><p>{RUSSIAN}", "koi8-r"), "mixed.txt": MIXED})
    (tmp_path / "plan.html").write_bytes(site.migrate("--format", "html", exit=1).stdout)
    browser.get((tmp_path / "plan.html").as_uri())
    rows = browser.execute_script("return [...document.querySelectorAll('tbody tr')].map(row => row.textContent)")
    assert all(part in rows[0] for part in ("<b>.html", "convert", "KOI8-R", RUSSIAN, "koi8-r UTF-8"))
    assert "doubtful" in rows[1] and "mixes UTF-8" in rows[1]


LATE = f"<!-- {RUSSIAN * 13} -->"


@pytest.mark.parametrize(
    ("path", "encoding", "text"),
    [
        ("utf8-called-latin1.html", "utf-8", "<meta charset=⟦latin1|UTF-8⟧><a href='?q=é'>é</a>"),
        ("wrong-label.html", "koi8-r", f"<meta charset=⟦windows-1251|UTF-8⟧><p>{RUSSIAN}"),
        ("two-metas.html", "cp1251", f"<meta charset=⟦cp1251|UTF-8⟧><meta charset=⟦koi8-r|UTF-8⟧>{RUSSIAN}"),
        ("good-label.html", "utf-8", "<meta charset=utf-8>é"),
        ("two-marks.xml", "utf-8", "⟦\ufeff\ufeff|⟧<?xml version='1.0' encoding='⟦latin1|UTF-8⟧'?><é/>"),
        ("mark.php", "utf-8", "⟦\ufeff|⟧<?php echo 1;"),
        ("mark.ps1", "utf-8", "\ufeffecho 'é'"),
        ("nul.txt", "utf-8", "é\0a\0b\0c\0d\0e\0f\0g\0h\0"),
        ("fragment.html", "cp1251", f"<p>{RUSSIAN}</p>"),
        ("no-declaration.xml", "cp1251", f"<a><![CDATA[<?xml encoding='koi8-r'?>]]><meta charset='x'/>{RUSSIAN}</a>"),
        ("late.html", "cp1251", f"<head>⟦|<meta charset=UTF-8>⟧{LATE}⟦<meta charset=cp1251>|⟧</head>{RUSSIAN}"),
        ("script.html", "cp1251", f"<meta charset=⟦cp1251|UTF-8⟧><script>'<meta charset=koi8-r>'</script>{RUSSIAN}"),
        ("label.js", "cp1251", f"// @charset 'koi8-r';\nx = '<meta charset=koi8-r>{RUSSIAN}\\n'"),
        ("joined.css", "ascii", "@charset '⟦latin1|UTF-8⟧';a{content:'@charset \"x\";'}@CHARSET \"⟦koi8-r|UTF-8⟧\";"),
        ("urls.css", "cp1251", f"/* {RUSSIAN} url(?я) */ @import '?⟦я|%FF⟧'; a{{content:'?я';b:URL( ?⟦я|%FF⟧ )}}"),
        (
            "jis.html",
            "iso2022_jp",
            "<meta charset=⟦iso-2022-jp|UTF-8⟧><a href='?⟦値|%1B$BCM%1B(B⟧'>ようこそ、ぜひ。</a>",
        ),
        ("twice-coded.html", "cp932", "<meta charset=⟦shift_jis|UTF-8⟧>ようこそ、髙橋さんと﨑田さん。"),
        ("other-host.html", "ascii", "<script src=//example.com/a.js charset=koi8-r></script>"),
        ("other-form.html", "ascii", "<form action=https://example.com/ accept-charset=koi8-r></form>"),
        ("mail.html", "cp1251", f"<meta charset=⟦cp1251|UTF-8⟧><a href='mailto:a@b?subject=блины'>{RUSSIAN}</a>"),
        ("refresh.html", "cp1251", f"<meta http-equiv=refresh content='0; URL=a?⟦да|%E4%E0⟧'>{RUSSIAN}"),
        ("strings.php", "ascii", "<?php $o->header('Content-Type: a; charset=koi8-r'); # header('charset=koi8-r')"),
        ("upper.PHP", "ascii", '<? HEADER ( "content-type:text/html;CHARSET=⟦KOI8-R|UTF-8⟧" , true ) ?>'),
        ("php.ini", "ascii", ';default_charset = "koi8-r"\r\ndefault_charset = "⟦cp1251|UTF-8⟧" ; old\r\n'),
        (".user.ini", "ascii", "[PHP]\rdefault_charset=⟦cp1251|UTF-8⟧ # old\r"),
        ("php.ini", "ascii", 'default_charset = "⟦cp1251|UTF-8⟧  \r\n'),  # The quote is never closed.
        ("nginx.conf", "ascii", "server {\n  # charset koi8-r;\n  charset ⟦koi8-r|utf-8⟧; charset_types text/css;\n}"),
        (
            ".htaccess",
            "utf-8",
            '⟦\ufeff|⟧\tadddefaultcharset  "⟦On|UTF-8⟧" \r\n\r\nADDCHARSET \\\r\n ⟦koi8-r|UTF-8⟧ .ru',
        ),
        ("header.conf", "ascii", 'Header always set Content-Type "text/html; charset=⟦koi8-r|UTF-8⟧"'),
        ("continued.conf", "ascii", "AddCharset ⟦koi8-r|UTF-8⟧\\\n .ru"),
        ("line-end.php", "ascii", '<?php header("Content-Type: text/html; charset=⟦koi8-r|UTF-8⟧\\r\\n");'),
        ("download.php", "ascii", "<?php header('Content-Type: application/zip; charset=binary');"),
        ("export.php", "utf-8", "<?php header('Content-Type: text/csv; charset=cp1251'); echo iconv('', $to, 'я');"),
        ("banner.html", "cp1251", f'⟦|<meta charset="UTF-8" />⟧<script src=//a/b.js></script><html><p>{RUSSIAN}'),
        ("frames.html", "cp1251", f'⟦|<meta charset="UTF-8" />⟧<frameset><frame title="{RUSSIAN}"></frameset>'),
        ("unknown-host.tpl", "ascii", "<a href='?q=&eacute;'>"),
        ("feed.php", "cp1251", f"<?php f() ?>\n<?xml version='1.0' encoding='⟦cp1251|UTF-8⟧'?><rss>{RUSSIAN}</rss>"),
        ("feed.tpl", "ascii", "<!--<?xml encoding='l1'?>-->{literal}<?xml version='1.0' encoding='⟦l1|UTF-8⟧'?>"),
        ("doctype.php", "cp1251", f"<!DOCTYPE rss SYSTEM 'a'><rss><title>{RUSSIAN}</title></rss>"),
        ("opml.php", "cp1251", f"<opml><head><title>{RUSSIAN}</title></head><body/></opml>"),
        ("semicolon.conf", "ascii", "AddDefaultCharset ⟦koi8-r|UTF-8⟧\nHeader set Set-Cookie a=b;\n"),
        ("a.conf", "ascii", "AddType 'text/html; charset=⟦koi8-r|UTF-8⟧' html\nAddDefaultCharset off\n"),
    ],
    ids=lambda value: value if value.isascii() and len(value) < 24 else "",
)
def test_only_real_declarations_change(site, path, encoding, text):
    site.write({path: before(text, encoding)})
    site.apply()
    assert site[path] == after(text)


def test_an_overruled_label_is_pointed_out_and_can_be_insisted_on(site):
    site.write({"a.html": f"<meta charset=windows-1251><p>{RUSSIAN}".encode("koi8-r")})
    assert [note["rule"] for note in site.plan()["a.html"]["notes"]] == ["label-overruled"]
    assert site.plan("--trust", "declared")["a.html"]["encoding"] == "windows-1251"


def test_a_fragment_takes_evidence_from_its_surroundings(site):
    page = f"<meta charset=koi8-r><p>{RUSSIAN}"
    site.write(
        {
            "a/page.shtml": f"{page}<!--#include virtual='/parts/one.inc' -->".encode("koi8-r"),
            "parts/one.inc": "Ы я".encode("koi8-r"),
            "b/.htaccess": b"AddCharset ISO-8859-7 .txt",
            "b/two.txt": "ναι".encode("iso8859-7"),
            "c/page.html": page.encode("koi8-r"),
            "c/three.txt": "мир".encode("koi8-r"),
        }
    )
    site.apply()
    assert [site[path].decode() for path in ("parts/one.inc", "b/two.txt", "c/three.txt")] == ["Ы я", "ναι", "мир"]


@pytest.mark.parametrize(
    ("path", "content", "reason"),
    [
        ("short.txt", b"\xe4", "may be"),
        ("mixed.txt", MIXED, "mixes UTF-8"),
        (
            "cut.html",
            "<meta charset=shift_jis>ようこそ、今日はいい天気ですね。".encode("cp932") + b"\x82<p>",
            "offset 56",
        ),
        ("hz.html", b"<meta charset=hz-gb-2312>~{<:Ky2;S{#,NpJ)l6HK!#~}", "only `charsift convert`"),
        ("data.php", f"<?php // {RUSSIAN * 9}\n$key = 'ж\2я';".encode("cp1251"), "binary data in line 2"),
        ("a.html.gz", gzip.compress(RUSSIAN.encode("cp1251")), "compressed"),
        ("old-mac.txt", b"\r\r" + MIXED, "line 3"),
        ("word.html", f"<meta charset=cp1251>{RUSSIAN} ".encode("cp1251") + "Да".encode(), "mixes UTF-8"),
        ("table.php", f"<?php // {RUSSIAN}\n".encode("cp1251") + "$a = ['а', 'б', 'в'];".encode(), "(line 2)"),
        ("mail", f"From: a\r\nContent-Type: text/plain; charset=koi8-r\r\n\r\n{RUSSIAN}".encode("koi8-r"), "line 2"),
        ("mac", f"From: a\rContent-Type: text/plain; charset=koi8-r\r\r{RUSSIAN}".encode("koi8-r"), "line 2"),
        ("dump.sql", f"INSERT INTO t VALUES ('{RUSSIAN}');".encode("cp1251"), "of a kind"),
        ("cache.txt", f'a:1:{{i:0;s:{len(RUSSIAN)}:"{RUSSIAN}";}}'.encode("cp1251"), "serialized"),
        ("data.php", f'<?php exit; ?>s:{len(RUSSIAN)}:"{RUSSIAN}";'.encode("cp1251"), "serialized"),
        ("cache.php", f"<?php return 's:{len(RUSSIAN)}:\"{RUSSIAN}\";';".encode("cp1251"), "serialized"),
        ("a.php", '<?php\necho "ようこそ、これは表\\示のテストです。";'.encode("cp932"), "line 2, the backslash"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_doubtful_file_is_left_alone(site, path, content, reason):
    site.write({path: content})
    row = site.apply(exit=1)[path]
    assert row["action"] == "doubtful" and reason in row["reason"]
    assert site[path] == content
    site.apply("--skip", path)
    assert site[path] == content


def test_patterns_settle_doubts_but_never_transcode_utf8(site):
    site.write({"a/x.txt": b"\xe4", "a/deep/y.txt": b"\xe4", "b/x.txt": b"\xe4", "a/z.txt": "é".encode()})
    site.apply("--assume", "*.txt=latin1", "--assume", "a/=KOI8-R")
    assert [site[path].decode() for path in ("a/x.txt", "a/deep/y.txt", "b/x.txt", "a/z.txt")] == ["Д", "Д", "ä", "é"]


def test_a_pattern_that_overrules_a_doubt_says_so(site):
    site.write({"short.txt": b"\xe4", "mixed.txt": MIXED, "cut.html": b"\x82<p>"})
    plan = site.plan("--assume", "*=latin1", "--assume", "*.html=sjis", exit=1)
    overruled = {
        path: note["message"] for path, row in plan.items() for note in row["notes"] if "doubt" in note["rule"]
    }
    assert list(overruled) == ["mixed.txt"] and "mixes UTF-8" in overruled["mixed.txt"]
    assert plan["cut.html"]["action"] == "doubtful"


def test_from_does_not_vouch_for_a_damaged_file(site):
    site.write({"short.txt": b"\xe4", "mixed.txt": MIXED})
    site.apply("--from", "latin1", exit=1)
    assert (site["short.txt"], site["mixed.txt"]) == ("ä".encode(), MIXED)


def test_a_mistyped_skip_stops_the_run(site):
    site.write({"old/a.txt": RUSSIAN.encode("cp1251")})
    assert "matches nothing" in site.migrate("--apply", "--skip", "site/old", exit=2).messages
    assert site["old/a.txt"] == RUSSIAN.encode("cp1251")


def test_a_file_that_is_left_alone_keeps_its_label_until_it_is_settled(site):
    page = "<p>Une crêpe légère, déjà prête."
    site.write({".htaccess": b"AddDefaultCharset latin1\n", "a.html": page.encode("cp1252"), "old/m.txt": MIXED})
    site.apply(exit=1)
    assert (site[".htaccess"], site["a.html"]) == (b"AddDefaultCharset UTF-8\n", page.encode())
    assert b'<Files "m.txt">\n  AddDefaultCharset latin1\n</Files>\n' in site["old/.htaccess"]
    site.apply("--assume", "m.txt=latin1")
    assert b"latin1" not in site["old/.htaccess"]


def test_a_label_that_only_doubtful_files_need_stays_for_good(site):
    labels = {
        ".htaccess": b"AddDefaultCharset latin1",
        "a/.htaccess": b"AddDefaultCharset koi8-r\nAddCharset cp866 txt",
    }
    site.write(labels | {"ascii.txt": b"", "m.txt": MIXED, "a/m.txt": MIXED})
    site.apply(exit=1)
    assert site["a/.htaccess"].startswith(labels["a/.htaccess"])


@pytest.mark.parametrize("config", ["nginx.conf", "../.htaccess", "linked"])
def test_files_wait_for_a_label_that_cannot_change(site, config):
    site.write({"a.html": RUSSIAN.encode("cp1251"), "mixed.txt": MIXED})
    if config == "linked":
        site.write({"../rules": b"AddDefaultCharset cp1251"})
        (site.root / ".htaccess").symlink_to("../rules")
    else:
        site.write({config: b"charset cp1251;" if config == "nginx.conf" else b"AddDefaultCharset cp1251"})
    original = read_tree(site.root.parent)
    assert "has to stay" in site.plan(exit=1)["a.html"]["reason"]
    site.apply(exit=1)
    assert original.items() <= read_tree(site.root.parent).items()
    site.apply("--force", exit=1)
    assert site["a.html"] == RUSSIAN.encode()


def test_a_page_and_its_includes_stay_in_one_encoding(site):
    files = {
        "a.php": f"<meta charset=cp1251>{RUSSIAN}<?php require 'kept.inc'; include('shared.inc') ?>",
        "b.php": f"<meta charset=cp1251>{RUSSIAN}<?php include 'shared.inc' ?>",
        "shared.inc": RUSSIAN,
        "kept.inc": RUSSIAN,
        "kept.js": f"alert('{RUSSIAN}')",
    }
    user = f'<meta charset=⟦cp1251|UTF-8⟧>{RUSSIAN}<script⟦| charset="windows-1251"⟧ src=kept.js></script>'
    site.write({path: text.encode("cp1251") for path, text in files.items()} | {"c.html": before(user, "cp1251")})
    site.apply("--skip", "kept.*", exit=1)
    assert {path: site[path].decode("cp1251") for path in files} == files
    assert site["c.html"] == after(user)


@pytest.mark.parametrize(
    ("page", "script"),
    [
        (f"<meta charset=cp1251>{RUSSIAN}<script src=a.js></script>".encode("cp1251"), "utf-8-sig"),
        ("<meta charset=utf-8>é<script src=a.js charset=cp1251></script>".encode(), "cp1251"),
        (b"<script src=a.js></script>", "cp1251"),
    ],
    ids=["by its mark", "by an attribute", "by the page's default"],
)
def test_a_script_stays_with_the_page_that_says_how_to_read_it(site, page, script):
    content = f"alert('{RUSSIAN}')".encode(script)
    site.write({"a.html": page, "a.js": content})
    assert "takes its encoding from a.html" in site.apply("--skip", "a.html", exit=1)["a.js"]["reason"]
    assert site["a.js"] == content
    site.apply()
    assert site["a.js"] == f"alert('{RUSSIAN}')".encode()


def test_a_compressed_page_keeps_its_label_until_it_is_made_anew(site):
    page = RUSSIAN.encode("cp1251")
    site.write({".htaccess": b"AddDefaultCharset cp1251\n", "a.html": page, "a.html.gz": gzip.compress(page)})
    site.apply(exit=1)
    assert b'<Files "a.html.gz">\n  AddDefaultCharset cp1251' in site[".htaccess"]
    site.write({"a.html.gz": gzip.compress(site["a.html"])})
    site.apply()
    assert b"cp1251" not in site[".htaccess"]


def test_a_page_that_nothing_will_label_is_pointed_out(site):
    site.write({"a.html": f"<center>{RUSSIAN}".encode("cp1251")})
    assert [note["rule"] for note in site.plan()["a.html"]["notes"]] == ["unlabelled-text"]


def test_what_needs_its_author_is_reported_by_line(site):
    lines = [
        (f"<?php $text = '{RUSSIAN}'; // strlen($text)", None),
        ("echo strlen($text);", "php-bytes"),
        ("echo SubStr($text, 1);", "php-bytes"),
        ("echo mb_substr($text, 1), $list->strlen(), 'strlen()';", None),
        ("preg_match('/\\w+/i', $text);", "php-pattern"),
        ("preg_match('/\\w+/iu', $text);", None),
        ("echo htmlentities($text);", "php-entities"),
        ("echo htmlentities($text, ENT_QUOTES, 'UTF-8');", None),
        ("mysql_query('SET NAMES cp1251');", "database-charset"),
        ("$db->set_charset('cp1251');", "database-charset"),
        ("new PDO('mysql:host=db;charset=cp1251');", "database-charset"),
        ("$db->set_charset('utf8mb4');", None),
        ("echo iconv('cp1251', 'utf-8', $text);", "php-recoding"),
        ("header('Content-Type: text/html; charset=' . $charset);", "charset-in-code"),
        ("echo '<meta charset=\"windows-1251\">';", "charset-in-code"),
        ("$config['charset'] = 'cp1251';", "charset-in-code"),
        ("define('DB_CHARSET', 'latin1');", "charset-in-code"),
        ("$a = ['encoding' => 'sjis'];", "charset-in-code"),
        ("$language = 'greek'; $charset = 'utf8mb4';", None),
        ("echo urlencode($text);", "query-in-code"),
        ("echo '<a href=\"?q=блины\">'; ?>", "query-in-code"),
        ("<b onclick=\"location='?q=блины'\">", "query-in-code"),
        ("<select><option value='a?q=блины'></select>", "query-in-code"),
        ("<form method=post></form>", "form"),
    ]
    site.write({"a.php": "\r\n".join(code for code, _ in lines).encode("cp1251")})
    notes = {(note["line"], note["rule"]) for note in site.plan()["a.php"]["notes"]}
    assert notes == {(number, rule) for number, (_, rule) in enumerate(lines, 1) if rule}
    assert "a.php:2: strlen() works on bytes" in site.migrate("--apply", "--verbose").stdout.decode()


@pytest.mark.parametrize(
    ("path", "text", "rule"),
    [
        ("a.js", "script.charset = 'koi8-r'", "charset-in-code"),
        ("a.xsl", "<xsl:stylesheet><xsl:output encoding='koi8-r'/></xsl:stylesheet>", "charset-in-code"),
        ("app.config", "<?xml version='1.0'?><a><globalization fileEncoding='koi8-r'/></a>", "charset-in-code"),
        ("a.xml", f'<a>s:{len(RUSSIAN)}:"{RUSSIAN}";</a>', "php-serialized"),
        ("a.tpl", "<a href='?q=&eacute;'>", "query-in-code"),
    ],
)
def test_other_kinds_of_file_are_reported_too(site, path, text, rule):
    site.write({path: text.encode("koi8-r")})
    assert [note["rule"] for note in site.plan()[path]["notes"]] == [rule]


@pytest.mark.parametrize("text", ["<?php\n$stored = 's:5:\"блины\";';", '<?php exit; ?>\ns:5:"блины";'])
def test_serialized_data_in_php_that_is_converted_all_the_same_must_change(site, text):
    site.write({"a.php": text.encode("cp1251")})
    notes = site.plan("--assume", "a.php=cp1251")["a.php"]["notes"]
    assert [(note["line"], note["rule"]) for note in notes if note["must_change"]] == [(2, "php-serialized")]


def test_a_text_file_that_names_its_own_encoding_is_reported(site):
    site.write({"ru.ini": f"charset = koi8-r\nmail_charset = latin2\ntitle = {RUSSIAN}\n".encode("koi8-r")})
    notes = site.plan()["ru.ini"]["notes"]
    assert [(note["line"], note["rule"]) for note in notes if note["must_change"]] == [(1, "charset-in-code")]


def test_other_settings_that_recode_are_reported(site):
    site.write(
        {".htaccess": b"AddDefaultCharset koi8-r\rCharsetRecodeTable koi8-r\rphp_value mbstring.http_output SJIS"}
    )
    row = site.plan()[".htaccess"]
    assert ([edit["line"] for edit in row["edits"]], [note["line"] for note in row["notes"]]) == ([1, 3], [2])


def test_a_script_whose_hash_is_checked_stays(site):
    site.write({"a.html": b"<script src=a.js integrity=sha256-x></script>", "a.js": "\ufeff1".encode()})
    assert "integrity" in site.apply(exit=1)["a.js"]["reason"]
    assert site["a.js"] == "\ufeff1".encode()


def test_names_stay_without_rename_and_so_does_code_that_spells_them(site):
    code = "<?php // Une crêpe légère, déjà prête.\ninclude 'crêpe.inc';"
    site.write({b"cr\xeape.inc": b"1", "a.php": code.encode("cp1252")})
    assert "use --rename" in site.apply(exit=1)["a.php"]["reason"]
    site.apply("--rename")
    assert (site["a.php"], site["crêpe.inc"]) == (code.encode(), b"1")


@pytest.mark.parametrize(
    ("others", "problem"),
    [
        ({"café.gif": b"other"}, "collide with café.gif"),
        ({b"caf\x8e.gif": GIF}, "collide with another"),
        ({".htaccess": b'<FilesMatch "^caf\xe9\\.">\nRequire all denied\n</FilesMatch>\n'}, "a rule in .htaccess"),
    ],
)
def test_a_rename_that_would_do_harm_is_refused(site, others, problem):
    site.write({b"caf\xe9.gif": GIF, "a.html": b"<img src=caf%E9.gif>"} | others)
    original = read_tree(site.root)
    plan = site.apply("--rename", "--assume-name", "*=latin1", "--assume-name", b"caf\x8e*=macintosh", exit=1)
    assert problem in plan["caf\ufffd.gif"]["name_problem"]
    assert read_tree(site.root) == original


def test_a_folder_whose_name_holds_a_backslash_byte_is_renamed_with_its_files(site, tmp_path):
    site.write({"表/あ.gif".encode("cp932"): GIF})
    site.apply("--rename", "--assume-name", "*=shift_jis")
    assert site["表/あ.gif"] == GIF
    assert '"$1/%E8%A1%A8$2" permanent;' in (tmp_path / "journal/redirects.1.nginx").read_text()


@pytest.mark.parametrize(
    "arguments", [["missing"], ["site/a.txt"], [], ["site", "--apply", "--undo"], ["site", "--assume", "koi8-r"]]
)
def test_wrong_usage_is_refused(site, run, arguments):
    site.write({"a.txt": b""})
    assert run("migrate", "--journal", "journal", *arguments, exit=2).messages
