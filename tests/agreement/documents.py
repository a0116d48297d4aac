"""Documents that every command and binding must read alike."""

from typing import NamedTuple


class Document(NamedTuple):
    name: str
    text: str
    codec: str
    encoding: str
    content_type: str = ""

    @property
    def data(self):
        return self.text.encode(self.codec)


RUSSIAN = "Свежий хлеб и пироги каждый день, приходите к нам в гости всей семьёй."
JAPANESE = "毎朝、焼きたてのパンをお届けします。表のドアからお入りください。"
GERMAN = "Name;Ort;Notiz\r\nMüller;Köln;Größe ändern\r\nSchäfer;Düsseldorf;Überweisung für März\r\nJoão;São Paulo;é\r\n"
GREEK = "Φρέσκο ψωμί και πίτες κάθε μέρα, ελάτε να μας επισκεφθείτε."
ECHO = "<?php\n$n = 1;\necho '<html><head><meta charset=\"{}\"></head>';\n?>\n<p>{}</p>\n"

DOCUMENTS = [
    Document("customers.csv", GERMAN, "cp850", "IBM850"),
    Document("excel.csv", GERMAN, "cp1252", "windows-1252"),
    Document("echoes.php", ECHO.format("koi8-r", RUSSIAN), "cp1251", "windows-1251"),
    Document("echoes.html", ECHO.format("windows-1251", RUSSIAN), "koi8-r", "KOI8-R"),
    Document("echoes_truly.php", ECHO.format("koi8-r", "чай"), "koi8-r", "KOI8-R"),
    Document("header.php", "<?php header('Content-Type: text/html; charset=koi8-r') ?>\n<p>чай", "koi8-r", "KOI8-R"),
    Document("export.php", f"<?php header('Content-Type: text/csv; charset=koi8-r') ?>{RUSSIAN}", "utf-8", "UTF-8"),
    Document(
        "real_meta.php", f"<?php $a = '<meta charset=big5>' ?><meta charset=sjis>{JAPANESE}", "cp932", "Shift_JIS"
    ),
    Document("string.asp", f'<% a = "<b><meta charset=koi8-r>" %>\n{RUSSIAN}', "cp1251", "windows-1251"),
    Document(
        "page.jsp",
        '<%@ page contentType="text/html; charset=UTF-8" %><%@ page pageEncoding="KOI8-R" %><meta charset=utf-8>чай',
        "koi8-r",
        "KOI8-R",
    ),
    Document(
        "typed.jsp",
        f'<%--{" " * 2000}--%><%@ page contentType="text/html;charset=Cp1251" %>чай',
        "cp1251",
        "windows-1251",
    ),
    Document("page.asp", "<%@ Language=VBScript CodePage=28597 %>ναι", "iso8859-7", "ISO-8859-7"),
    Document("old_mac.txt", "\r".join([RUSSIAN] * 4), "cp866", "IBM866"),
    Document("late.html", f"<html><!--{' ' * 2000}--><meta charset=iso-8859-7>{GREEK}", "iso8859-7", "ISO-8859-7"),
    Document("undeclared.html", f"<!doctype html><title>{JAPANESE}</title>", "euc-jp", "EUC-JP"),
    Document("mail.txt", JAPANESE + "\n", "iso2022-jp", "ISO-2022-JP"),
    Document("news.txt", "每天早上都有新鲜的面包，欢迎全家光临。\n", "hz", "HZ-GB-2312"),
    Document("mainframe.txt", GERMAN, "cp037", "IBM037"),
    Document("feed.xml", f'<?xml version="1.0" encoding="koi8-r"?><a>{RUSSIAN}</a>', "koi8-r", "KOI8-R"),
    Document("dos.xml", '<?xml version="1.0" encoding="IBM850"?><a>Größe ändern</a>', "cp850", "IBM850"),
    Document("site.css", f'@charset "windows-1251";\n/* {RUSSIAN} */', "cp1251", "windows-1251"),
    Document("site.js", f"alert('{JAPANESE}');\n", "cp932", "Shift_JIS"),
    Document("notepad.txt", RUSSIAN, "utf-16", "UTF-16LE"),
    Document("unmarked.txt", GERMAN, "utf-16-be", "UTF-16BE"),
    Document("marked.html", f"<p>{GREEK}", "utf-8-sig", "UTF-8"),
    Document("long_start.txt", "plain\n" * 5000 + RUSSIAN, "cp1251", "windows-1251"),
    Document("served.html", f"<p>{RUSSIAN}", "iso8859-5", "ISO-8859-5", "text/html; charset=iso-8859-5"),
]
