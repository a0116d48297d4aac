"""A legacy site in many languages, and what `migrate --apply --rename` has to make of it, byte for byte."""

import os
import re
import stat

# Of a mode, Windows has only the read-only flag.
UNDER_WINE = "CHARSIFT_EXE" in os.environ
EXECUTABLE = 0o644 if UNDER_WINE else 0o755

GIF = bytes.fromhex("47494638396101000100800000e9e9e9ffffff21f90401000000002c00000000010001000002024401003b")

# In a path or a text, ⟦old|new⟧ stands for an edit. Each row: the path, the encoding of name and text, and the text.
FILES = [
    (
        ".htaccess",
        "cp1252",
        "# Réglages généraux\nOptions +Includes\nAddDefaultCharset ⟦ISO-8859-1|UTF-8⟧\n# AddDefaultCharset koi8-r\n"
        "⟦|# Added by charsift migrate: these names are now in UTF-8.\n<IfModule mod_alias.c>\n"
        "  # /ru/%ED%EE%E2%EE%F1%F2%E8/%EB%E5%F2%EE.html is now "
        "/ru/%D0%BD%D0%BE%D0%B2%D0%BE%D1%81%D1%82%D0%B8/%D0%BB%D0%B5%D1%82%D0%BE.html\n"
        r'  RedirectMatch 301 "^(.*)/ru/\xED\xEE\xE2\xEE\xF1\xF2\xE8/\xEB\xE5\xF2\xEE\.html(/.*)?$" '
        '"$1/ru/новости/лето.html$2"\n'
        "  # /ja/%97%BF%8B%E0%95%5C.html is now /ja/%E6%96%99%E9%87%91%E8%A1%A8.html\n"
        r'  RedirectMatch 301 "^(.*)/ja/\x97\xBF\x8B\xE0\x95\x5C\.html(/.*)?$" "$1/ja/料金表.html$2"'
        "\n  # /ru/%ED%EE%E2%EE%F1%F2%E8 is now /ru/%D0%BD%D0%BE%D0%B2%D0%BE%D1%81%D1%82%D0%B8\n"
        r'  RedirectMatch 301 "^(.*)/ru/\xED\xEE\xE2\xEE\xF1\xF2\xE8(/.*)?$" "$1/ru/новости$2"'
        "\n  # /caf%E9%20cr%E8me.html is now /caf%C3%A9%20cr%C3%A8me.html\n"
        r'  RedirectMatch 301 "^(.*)/caf\xE9\x20cr\xE8me\.html(/.*)?$" "$1/café crème.html$2"'
        "\n  # /for%EAt.gif is now /for%C3%AAt.gif\n"
        r'  RedirectMatch 301 "^(.*)/for\xEAt\.gif(/.*)?$" "$1/forêt.gif$2"'
        "\n</IfModule>\n⟧",
    ),
    (
        "index.html",
        "cp1252",
        """<!DOCTYPE html>\r\n<html><head>\r
<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=⟦iso-8859-1|UTF-8⟧">\r
<!-- <meta charset="koi8-r"> --><title>Crêperie</title><link rel=stylesheet href=site.css></head>\r
<body><p id=styled>Une crêpe à 3 €, “très” légère. Écrivez <code>&lt;meta charset="iso-8859-1"&gt;</code>.\r
<textarea><meta charset="iso-8859-1"></textarea><img src="⟦for%EAt.gif|for%C3%AAt.gif⟧" alt=forêt>\r
<a href="echo.php?q=cr⟦ê|%EA⟧pe&amp;r=⟦&eacute;|%E9⟧t%E9&amp;s=⟦&#1078;|%26%231078%3B⟧#été">Chercher</a>\r
<a href="⟦caf%E9%20cr%E8me.html|caf%C3%A9%20cr%C3%A8me.html⟧">Café</a> <a href=alias.html>Le même</a>\r
<form action=echo.php accept-charset="⟦ISO-8859-1|UTF-8⟧"><input name=q></form>\r
<a href=ru/index.shtml>ru</a> <a href=ja/index.html>ja</a> <a href=zh/index.php>zh</a> <a href=el/index.html>el</a>\r
<a href=ko/page.xhtml>ko</a> <a href=ascii.html>en</a> <a href=marked.html>pl</a> <a href=wide.html>cs</a>\r
<a href=lisez-moi.txt>Lisez-moi</a></body></html>\r\n""",
    ),
    (
        "site.css",
        "cp1252",
        '@charset "⟦iso-8859-1|UTF-8⟧";\n/* @charset "koi8-r"; url(for%EAt.gif) */\n'
        '#styled::after { content: "« voilà »"; background: url(⟦for%EAt.gif|for%C3%AAt.gif⟧) }\n'
        "body { background: url('echo.php?caf⟦é|%E9⟧') }\n",
    ),
    (
        "café crème.html",
        "cp1252",
        '<html><head>⟦|<meta charset="UTF-8" />⟧<title>Café</title></head><p>Un café crème, déjà prêt.',
    ),
    ("lisez-moi.txt", "cp1252", "Les crêpes sont préparées à la demande.\rcharset=iso-8859-1\r"),
    ("echo.php", "ascii", "<?php echo bin2hex(urldecode($_SERVER['QUERY_STRING']));\n"),
    ("ascii.html", "ascii", "<!doctype html><meta charset=⟦latin1|UTF-8⟧><a href='echo.php?⟦&euro;|%80⟧'>Euro</a>"),
    ("marked.html", "utf-8", '⟦\ufeff|⟧<!doctype html>⟦|<meta charset="UTF-8" />⟧<title>Żółć</title><p>Zażółć gęślą'),
    ("wide.html", "utf-16-le", "⟦\ufeff|⟧<!doctype html><meta charset=⟦utf-16|UTF-8⟧><p>Příliš žluťoučký kůň\r\n"),
    ("ru/.htaccess", "ascii", "AddDefaultCharset ⟦windows-1251|UTF-8⟧\r\n"),
    (
        "ru/index.shtml",
        "cp1251",
        """<!doctype html><html><head><meta charset="⟦windows-1251|UTF-8⟧"><title>Блинная</title>
<script src=hello.js charset="⟦koi8-r|UTF-8⟧"></script></head><body><p>Свежие блины каждый день.
<!--#include virtual="yes.inc" --> <a href="../echo.php?q=⟦блины|%E1%EB%E8%ED%FB⟧">Поиск</a> <a href=koi.php>КОИ</a>
<a href="⟦%ED%EE%E2%EE%F1%F2%E8/%EB%E5%F2%EE.html|%D0%BD%D0%BE%D0%B2%D0%BE%D1%81%D1%82%D0%B8/%D0%BB%D0%B5%D1%82%D0%BE.html⟧">Лето</a>
</body></html>""",  # noqa: E501
    ),
    ("ru/yes.inc", "cp1251", "<b>Да</b>"),
    ("ru/hello.js", "koi8-r", 'document.write("Добро пожаловать, дорогие гости");\n'),
    (
        "ru/koi.php",
        "koi8-r",
        """<?php header('Content-Type: text/html; charset=⟦koi8-r|UTF-8⟧');
// header('Content-Type: text/html; charset=cp866');
$word = 'Варенье из чёрной смородины'; ?><html><head>⟦|<meta charset="UTF-8" />⟧</head><p><?= $word ?>""",
    ),
    (
        "ru/новости/лето.html",
        "cp1251",
        "<!doctype html><meta charset=⟦cp1251|UTF-8⟧><p>Летом мы открыты до полуночи. <a href=../index.shtml>Назад</a>",
    ),
    ("ja/.htaccess", "ascii", "AddCharset ⟦Shift_JIS|UTF-8⟧ .html .js\n"),
    (
        "ja/index.html",
        "cp932",
        """<!doctype html><meta charset=⟦Shift_JIS|UTF-8⟧><title>お品書き</title><p>ようこそ、①番の表示です。
<script>document.write("ソース\\u0021 C:\\\\表 ~")</script>
<a href="⟦%97%BF%8B%E0%95%5C.html|%E6%96%99%E9%87%91%E8%A1%A8.html⟧">料金</a>
<a href="../echo.php?q=⟦表示|%95\\%8E%A6⟧">検索</a>""",
    ),
    ("ja/料金表.html", "cp932", "<!doctype html><meta charset=⟦x-sjis|UTF-8⟧><p>クレープは一枚五百円です。"),
    ("zh/.htaccess", "ascii", "<IfModule php_module>\n  php_value default_charset ⟦GBK|UTF-8⟧\n</IfModule>\n"),
    (
        "zh/index.php",
        "gbk",
        "<?php include __DIR__ . '/head.php'; ?><p>欢迎光临，我们的煎饼每天都是新鲜的。<a href=big5.php>繁体</a>",
    ),
    ("zh/head.php", "gbk", "<!doctype html><head><meta charset=⟦gb2312|UTF-8⟧><title>煎饼</title></head>"),
    (
        "zh/big5.php",
        "big5",
        "<?php ini_set('default_charset', '⟦Big5|UTF-8⟧'); ?>"
        "<!doctype html><meta charset=⟦big5|UTF-8⟧><p>歡迎光臨，我們的煎餅每天都是新鮮的。",
    ),
    ("el/.htaccess", "ascii", "AddDefaultCharset Off\n"),
    ("el/index.html", "iso8859-7", "<!doctype html><meta charset='⟦iso-8859-7|UTF-8⟧'><p>Καλώς ήρθατε στο μαγαζί μας."),
    (
        "ko/page.xhtml",
        "euc-kr",
        '<?xml version="1.0" encoding="⟦EUC-KR|UTF-8⟧"?>\n<html xmlns="http://www.w3.org/1999/xhtml">'
        "<head><title>어서 오세요</title></head><body><p>우리 가게에 오신 것을 환영합니다.</p></body></html>\n",
    ),
    ("ko/card.tpl", "euc-kr", "<div>{$name} 님, 주문해 주셔서 감사합니다.</div>\n"),
]
MODES = {b"index.html": 0o664, b"ru/koi.php": 0o755, b"lisez-moi.txt": 0o444}
EDIT_FOR_A_RENAME = re.compile(r"⟦([^|]*%[^|]*|(?=\|# Added by charsift migrate: these names))\|.*?⟧", re.S)


def before(text, encoding):
    return re.sub(r"⟦(.*?)\|.*?⟧", r"\1", text, flags=re.S).encode(encoding)


def after(text):
    return re.sub(r"⟦.*?\|(.*?)⟧", r"\1", text, flags=re.S).encode()


def tree(migrated):
    """By path, a file's mode and bytes, a link's target, or None for a folder."""
    if UNDER_WINE:
        return windows_tree(migrated)
    picture, page = ("forêt.gif", "café crème.html")
    spelt = (lambda name: name.encode()) if migrated else (lambda name: name.encode("cp1252"))
    entries = {spelt(picture): (0o644, GIF), b"alias.html": spelt(page)}
    for path, encoding, text in FILES:
        name = path.encode() if migrated or path.isascii() else path.encode(encoding)
        entries[name] = (MODES.get(name, 0o644), after(text) if migrated else before(text, encoding))
        if folder := os.path.dirname(name):
            entries[folder] = None
    return entries


def windows_tree(migrated):
    """Windows has only Unicode names, so nothing is renamed."""
    entries = {}
    for path, encoding, text in FILES:
        if path.isascii():
            text = EDIT_FOR_A_RENAME.sub(r"\1", text)
            mode = 0o644 if MODES.get(path.encode(), 0o644) & 0o200 else 0o444
            entries[path.encode()] = (mode, after(text) if migrated else before(text, encoding))
            if folder := os.path.dirname(path.encode()):
                entries[folder] = None
    return entries


def write_tree(root, entries):
    for name, entry in entries.items():
        path = root / os.fsdecode(name)
        (path if entry is None else path.parent).mkdir(parents=True, exist_ok=True)
        if isinstance(entry, bytes):
            path.symlink_to(os.fsdecode(entry))
        elif entry:
            path.write_bytes(entry[1])
            path.chmod(entry[0])


def read_tree(root):
    def entry(path):
        if path.is_symlink():
            return os.fsencode(os.readlink(path))
        mode = stat.S_IMODE(path.stat().st_mode) & (0o644 if UNDER_WINE else 0o7777)
        return None if path.is_dir() else (mode, path.read_bytes())

    return {os.fsencode(path.relative_to(root)): entry(path) for path in root.rglob("*")}
