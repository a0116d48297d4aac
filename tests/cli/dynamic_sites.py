"""Small dynamic sites, and what `migrate --apply` has to make of them. tests/release serves them, before and after."""

from typing import NamedTuple

from legacy_site import EXECUTABLE, after, before

RU = "Свежие блины с вареньем и сметаной каждый день."
RU2 = "Приходите к нам в гости всей семьёй."
JA = "毎朝、焼きたてのパンをお届けします。"
JA2 = "表のドアからお入りください。"
ZH = "欢迎光临，我们的煎饼每天都是新鲜的。"
FR = "Une crêpe légère, déjà prête à côté."
VISUAL = "ברוכים הבאים לאתר של המאפייה שלנו"[::-1]
MARK = "⟦|\ufeff⟧"
META = '⟦|<meta charset="UTF-8" />⟧'
JSP = '⟦|<%@ page pageEncoding="UTF-8" %>⟧'
VISUAL_STYLE = (
    "⟦|<style>html{-webkit-rtl-ordering:visual}@supports not (-webkit-rtl-ordering:visual)"
    "{*{unicode-bidi:bidi-override}input,textarea{unicode-bidi:normal}}</style>⟧"
)
PERL = "#!/usr/bin/perl\n"
CODE_PAGE, CHARSET = "<% Response.CodePage = 65001 %>", '<% Response.CharSet = "UTF-8" %>'


class Case(NamedTuple):
    name: str
    server: str  # Empty if no server here runs it.
    codec: str
    files: dict  # By path, a text in which ⟦old|new⟧ is an edit; or a codec and such a text.
    shows: dict = {}  # By URL, what its page must say.
    options: tuple = ()
    stays: str = ""  # The paths that are left as they are, or * for all.
    exit: int = 0

    def tree(self, migrated):
        tree = {}
        for path, file in self.files.items():
            codec, text = file if isinstance(file, tuple) else (self.codec, file)
            changes = migrated and self.stays != "*" and path not in self.stays.split()
            content = after(text) if changes else before(text, codec)
            if content:
                tree[path.encode()] = (EXECUTABLE if text.startswith("#!") else 0o644, content)
        return tree


def header(label):
    return f"header('Content-Type: text/html; charset=⟦{label}|UTF-8⟧');"


def web_xml(content):
    return f'<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">{content}</web-app>'


def page_encoding(label):
    group = f"<url-pattern>*.jsp</url-pattern><page-encoding> ⟦{label}|UTF-8⟧ </page-encoding>"
    return web_xml(f"<jsp-config><jsp-property-group>{group}</jsp-property-group></jsp-config>")


def globalization(label):
    settings = " ".join(f'{name}Encoding="⟦{label}|utf-8⟧"' for name in ("file", "request", "response"))
    return f"<configuration><system.web><globalization {settings}/></system.web></configuration>"


THEMED = {
    "index.php": f"<?php {header('cp1251')} $t = $_GET['t']; include \"themes/$t/head.php\"; ?>{RU}",
    "themes/a/head.php": f"<h1>{RU2}</h1>",
    "themes/b/head.php": f"<h2>{RU2}</h2>",
    "about.html": f"<meta charset=⟦cp1251|UTF-8⟧>{RU}",
}
THEMES = {"index.php?t=a": RU2, "index.php?t=b": RU2, "about.html": RU}
BOARD = {
    "bbs.cgi": PERL + 'print "Content-type: text/html; charset=⟦Shift_JIS|UTF-8⟧\\n\\n";\n'
    f"# It's a board.\n$log = './data/' . 'bbs.txt';\nprint '{JA}';\nopen(IN, \"< $log\") or die; print <IN>;\n",
    "data/bbs.txt": JA2,
    "about.html": f"<meta charset=⟦Shift_JIS|UTF-8⟧>{JA}",
}
RECODING = {
    ".htaccess": "AddDefaultCharset ⟦windows-1251|UTF-8⟧\nCharsetSourceEnc ⟦KOI8-R|UTF-8⟧\n"
    "CharsetDefault ⟦windows-1251|UTF-8⟧\n",
    "a.html": RU,
    "b.txt": RU2,
}
ONLY_A = "".join(
    f'<Files "a.html">\n  {line}\n</Files>\n'
    for line in ("AddDefaultCharset windows-1251", "CharsetDefault windows-1251", "CharsetSourceEnc KOI8-R")
)
NGINX = "server {\n  listen 127.0.0.1:@PORT@;\n  root @ROOT@;\n  %s\n}\n"
STYLED = "<link rel=stylesheet href=a.css><p id=styled>"
CONFIGURED = {"WEB-INF/web.xml": page_encoding("windows-1251"), "a.jsp": RU, "b.jsp": RU2}
GLOBALIZED = {
    "Web.config": globalization("windows-1251"),
    "a.aspx": MARK + f'<%@ Page Language="C#" %>{RU}<!--#include file="part.inc" -->',
    "part.inc": MARK + RU2,
    "b.aspx": MARK + f'<%@ Page Language="C#" ResponseEncoding="⟦koi8-r|UTF-8⟧" %><%= "{RU2}" %>',
}

TYPE, OLD = "Content-Type: text/html; ", "⟦koi8-r|UTF-8⟧"
SPELLINGS = {
    "joined.php": f"<?php header('{TYPE}charset=' . '{OLD}') ?>",
    "formatted.php": f"<?php header(sprintf('Content-Type: %s; charset=%s', 'text/html', '{OLD}')) ?>",
    "named.php": f"<?php header(header: '{TYPE}charset={OLD}') ?>",
    "here.php": f"<?php header(<<<E\n{TYPE}charset={OLD}\nE) ?>",
    "line.php": f"<?php $line = '{TYPE}charset={OLD}'; $mail = '{TYPE}charset=koi8-r'; header($line) ?>",
    "variable.php": f"<?php $cs = '⟦koi8-r|utf-8⟧'; $other = 'koi8-r'; header(\"{TYPE}charset=$cs\") ?>",
    "constant.php": f"<?php class A {{ const E = '⟦koi8-r|utf-8⟧'; }} header('{TYPE}charset=' . A::E) ?>",
    "altered.php": f"<?php ini_alter('default_charset', '{OLD}') ?>",
    "formatted.cgi": PERL
    + f'printf("Content-Type: %s; charset=%s\\n\\n", "text/html", "{OLD}"); print <DATA>;\n__END__\n',
    "list.cgi": PERL + f"use CGI 'header'; print header('-charset', '{OLD}'), <DATA>;\n__END__\n",
    "hash.cgi": PERL + f"use CGI 'header'; print header({{charset => '{OLD}'}}), <DATA>;\n__END__\n",
}
PREPENDED = {
    ".htaccess": "php_value auto_prepend_file top.inc\n",
    "top.inc": f"<?php {header('cp1251')} ?>{RU2}",
    "a.php": RU,
}
COMMANDED = {"a.php": f"<?php {header('cp1251')} echo `cat texts/a.msg` ?>{RU}", "texts/a.msg": RU2}
JSP_GROUP = "<jsp-config><jsp-property-group><url-pattern>*.jsp</url-pattern>%s</jsp-property-group></jsp-config>"
JSP_MAPPING = "<servlet-mapping><servlet-name>jsp</servlet-name><url-pattern>*.html</url-pattern></servlet-mapping>"
RUSSIAN_JSP = '<%@ page contentType="text/html; charset=⟦windows-1251|UTF-8⟧" %>'

CASES = [
    Case(
        "other ways to send a charset",
        "apache",
        "koi8-r",
        {path: code + RU for path, code in SPELLINGS.items()},
        dict.fromkeys(SPELLINGS, RU),
    ),
    Case("auto_prepend_file", "apache", "cp1251", PREPENDED, {"a.php": RU2 + RU}),
    Case("auto_prepend_file, page skipped", "apache", "cp1251", PREPENDED, {"a.php": RU}, ("--skip", "a.php"), "*", 1),
    Case("auto_prepend_file skipped", "apache", "cp1251", PREPENDED, {"a.php": RU}, ("--skip", "top.inc"), "*", 1),
    Case("command", "apache", "cp1251", COMMANDED, {"a.php": RU2 + RU}),
    Case("command, data skipped", "apache", "cp1251", COMMANDED, {"a.php": RU2 + RU}, ("--skip", "texts"), "*", 1),
    Case(
        "shell script that recodes",
        "apache",
        "cp1251",
        {
            "a.cgi": "#!/bin/sh\necho 'Content-Type: text/html; charset=utf-8'; echo; iconv -f cp1251 -t utf-8 a.txt",
            "a.txt": RU,
        },
        {"a.cgi": RU},
        stays="*",
        exit=1,
    ),
    Case(
        "library that converts to UTF-8",
        "apache",
        "cp1251",
        {
            "a.php": f"<?php include 'lib.php'; header('{TYPE}charset=utf-8'); echo wide('{RU}');",
            "lib.php": "<?php function wide($text) { return iconv('CP1251', 'UTF-8//IGNORE', $text); }",
        },
        {"a.php": RU},
        stays="*",
        exit=1,
    ),
    Case(
        "Header edit",
        "apache",
        "koi8-r",
        {".htaccess": f'Header edit Content-Type ^text/html$ "text/html; charset={OLD}"\n', "a.html": RU},
        {"a.html": RU},
    ),
    Case(
        "parts of a JSP",
        "tomcat",
        "cp1252",
        {
            "WEB-INF/web.xml": web_xml(JSP_MAPPING + JSP_GROUP % "<include-prelude>/WEB-INF/top.inc</include-prelude>"),
            "WEB-INF/top.inc": MARK + "Déjà vu à côté",
            "a.jsp": JSP + FR,
            "b.html": JSP + FR,
        },
        {"a.jsp": "Déjà vu à côté" + FR, "b.html": FR},
    ),
    Case(
        "included text with a directive",
        "tomcat",
        "cp1251",
        {"a.jsp": RUSSIAN_JSP + RU + '<jsp:directive.include file="a.txt"/>', "a.txt": MARK + RUSSIAN_JSP + RU2},
        {"a.jsp": RU + RU2},
    ),
    Case(
        "JSP that takes its own text for bytes",
        "tomcat",
        "cp1251",
        {
            "a.jsp": '<%@ page contentType="text/html; charset=UTF-8" pageEncoding="ISO-8859-1" %>'
            f'<%= new String("{RU}".getBytes("ISO-8859-1"), "cp1251") %>'
        },
        {"a.jsp": RU},
        stays="*",
        exit=1,
    ),
    Case(
        "includes as IIS reads them",
        "",
        "cp1251",
        {
            "a.asp": f"⟦|<%@ CodePage=65001 %>{CODE_PAGE}{CHARSET}⟧{RU}"
            '<!-- #Include Virtual="/INC/One.asp" --><!--#INCLUDE FILE = inc\\two.asp-->',
            "inc/one.asp": RU2,
            "inc/two.asp": RU2,
        },
    ),
    Case("templates that Java decodes", "", "cp1251", {"a.vm": RU, "a.ftl": RU}, stays="*", exit=1),
    Case("computed include", "apache", "cp1251", THEMED, THEMES),
    Case(
        "computed include, page skipped",
        "apache",
        "cp1251",
        THEMED,
        THEMES,
        ("--skip", "index.php"),
        "index.php themes/a/head.php themes/b/head.php",
        1,
    ),
    Case(
        "computed include, theme skipped",
        "apache",
        "cp1251",
        THEMED,
        THEMES,
        ("--skip", "themes/b"),
        "index.php themes/a/head.php themes/b/head.php",
        1,
    ),
    Case(
        "any file read through a library",
        "apache",
        "cp1251",
        {
            "a.php": f"<?php {header('cp1251')} require 'lib.php'; show($_GET['f']); ?>{RU}",
            "lib.php": "<?php function show($name) { readfile($name); }",
            "texts/one": RU2,
        },
        {"a.php?f=texts/one": RU2},
        ("--skip", "texts"),
        "*",
        1,
    ),
    Case(
        "skipped library",
        "apache",
        "cp1251",
        {
            "a.php": f"<?php {header('cp1251')} require 'vendor/lib.php'; show('one.txt'); ?>{RU}",
            "vendor/lib.php": "<?php function show($name) { readfile($name); }",
            "one.txt": RU2,
        },
        {"a.php": RU2},
        ("--skip", "vendor"),
    ),
    Case(
        "charset in a setting",
        "apache",
        "gbk",
        {
            "config.php": "<?php $config['charset'] = '⟦gbk|utf-8⟧';\n$config['db']['charset'] = 'gbk';",
            "a.php": "<?php require 'config.php'; header('Content-Type: text/html; charset=' . $config['charset']);"
            f" echo '{ZH}';",
        },
        {"a.php": ZH},
    ),
    Case(
        "ASCII script that recodes",
        "apache",
        "utf-8",
        {
            "a.php": "<?php header('Content-Type: text/html; charset=koi8-r');\n"
            "echo iconv('UTF-8', 'KOI8-R', file_get_contents('a.txt'));",
            "a.txt": RU,
        },
        {"a.php": RU},
    ),
    Case(
        "legacy script that recodes",
        "apache",
        "cp1251",
        {"a.php": f"<?php {header('koi8-r')} echo iconv('cp1251', 'koi8-r', '{RU}');"},
        {"a.php": RU},
        stays="*",
        exit=1,
    ),
    Case(
        "include that recodes",
        "apache",
        "cp1251",
        {
            "out.php": f"<?php {header('koi8-r')} ob_start(fn($s) => mb_convert_encoding($s, 'koi8-r', 'cp1251'));",
            "a.php": f"<?php include 'out.php' ?>{RU}",
        },
        {"a.php": RU},
        stays="*",
        exit=1,
    ),
    Case(
        "data that a script decodes",
        "apache",
        "cp1251",
        {"a.php": "<?php $text = file_get_contents('a.txt'); echo iconv('cp1251', 'utf-8', $text);", "a.txt": RU},
        {"a.php": RU},
        stays="*",
        exit=1,
    ),
    Case(
        "data beside a call that recodes",
        "apache",
        "cp1251",
        {
            "a.php": f"<?php {header('cp1251')} $f = iconv('utf-8', 'utf-16', 'a');"
            f" echo '{RU}', file_get_contents('a.txt');",
            "a.txt": RU2,
        },
        {"a.php": RU2},
        stays="*",
        exit=1,
    ),
    Case(
        "PHP in .html",
        "apache",
        "koi8-r",
        {
            ".htaccess": "AddHandler application/x-httpd-php .html\nphp_value default_charset ⟦koi8-r|UTF-8⟧\n"
            "⟦|# Added by charsift migrate: not all files here have been converted to UTF-8.\n"
            '<Files "old.html">\n  php_value default_charset koi8-r\n</Files>\n⟧',
            "a.html": "да",
            "old.html": RU,
        },
        {"a.html": "да", "old.html": RU},
        ("--skip", "old.html"),
        "old.html",
    ),
    Case("mod_charset_lite", "apache", "koi8-r", RECODING, {"a.html": RU, "b.txt": RU2}),
    Case(
        "mod_charset_lite, page skipped",
        "apache",
        "koi8-r",
        RECODING
        | {
            ".htaccess": RECODING[".htaccess"]
            + f"⟦|# Added by charsift migrate: not all files here have been converted to UTF-8.\n{ONLY_A}⟧"
        },
        {"a.html": RU, "b.txt": RU2},
        ("--skip", "a.html"),
        "a.html",
    ),
    Case(
        "visual Hebrew",
        "apache",
        "iso8859-8",
        {
            "a.html": f"<html><head><meta charset=⟦iso-8859-8|UTF-8⟧>{VISUAL_STYLE}</head><p>{VISUAL} <b>12 abc</b>",
            "right.html": f"<html dir=rtl><meta charset=⟦visual|UTF-8⟧>{VISUAL_STYLE}<table><td>{VISUAL}<td>x</table>",
            "logical.html": f"<meta charset=⟦iso-8859-8-i|UTF-8⟧><p>{VISUAL[::-1]}",
        },
        {"a.html": VISUAL, "right.html": VISUAL, "logical.html": VISUAL[::-1]},
    ),
    Case("Perl", "apache", "cp932", BOARD, {"bbs.cgi": JA2, "about.html": JA}),
    Case("Perl, skipped", "apache", "cp932", BOARD, {"bbs.cgi": JA2}, ("--skip", "*.cgi"), "bbs.cgi data/bbs.txt", 1),
    Case(
        "Perl with a library, a here-document and a log",
        "apache",
        "cp932",
        {
            "a.cgi": PERL + f"require './lib.pl';\n&head;\n$_ = 'a'; s/['#]/\"/g;\nprint \"表\\示{JA}\";\n"
            "open LOG, '<', 'a.dat'; print <LOG>;",
            "lib.pl": 'sub head {\n  print "Content-Type: text/html⟦|; charset=UTF-8⟧\\n\\n";\n  print <<"EOM";\n'
            '<meta http-equiv="Content-Type" content="text/html; charset=⟦Shift_JIS|UTF-8⟧">\nEOM\n}\n1;\n',
            "a.dat": JA2,
        },
        {"a.cgi": f"表示{JA}{JA2}"},
    ),
    Case(
        "CGI.pm",
        "apache",
        "cp1252",
        {
            "a.cgi": PERL + f"use CGI ':standard';\nprint header⟦|(-charset => 'UTF-8')⟧, '{FR}';",
            "b.cgi": PERL + f"use CGI;\nprint CGI->new->header(⟦|-charset => 'UTF-8', -type => ⟧'text/html'), '{FR}';",
            "d.cgi": PERL + f"use CGI;\n$table->header; print $table->header(), header; print '{FR}';",
            "c.cgi": ("koi8-r", PERL + f"use CGI 'header';\nprint header(-charset => '⟦koi8-r|UTF-8⟧'), q({RU});"),
        },
        {"a.cgi": FR, "b.cgi": FR, "c.cgi": RU},
    ),
    Case(
        "Perl that decodes",
        "apache",
        "koi8-r",
        {
            "a.cgi": PERL + 'print "Content-type: text/html; charset=utf-8\\n\\n";\nbinmode STDOUT, ":utf8";\n'
            "open my $in, '<:encoding(koi8-r)', 'a.txt'; print <$in>;",
            "a.txt": RU,
        },
        {"a.cgi": RU},
        stays="*",
        exit=1,
    ),
    Case(
        "another language",
        "apache",
        "koi8-r",
        {"a.cgi": "#!/bin/sh\necho 'Content-Type: text/html; charset=koi8-r'; echo; cat a.txt", "a.txt": RU},
        {"a.cgi": RU},
        stays="*",
        exit=1,
    ),
    Case(
        "form for a script that stays",
        "apache",
        "cp1251",
        {
            "a.html": '<meta charset=⟦cp1251|UTF-8⟧><form⟦| accept-charset="windows-1251"⟧ action=b.php method=post>'
            f'<input name=q value="{RU}"></form>',
            "b.php": f"<?php {header('cp1251')} echo '{RU2}', $_POST['q'];",
        },
        {"a.html#submit": RU},
        ("--skip", "b.php"),
        "b.php",
    ),
    Case(
        "sites-available",
        "nginx",
        "koi8-r",
        {"sites-available/example.pl": NGINX % "charset ⟦koi8-r|utf-8⟧;", "a.html": RU, "b.txt": "да"},
        {"a.html": RU, "b.txt": "да"},
    ),
    Case(
        "charset_types",
        "nginx",
        "koi8-r",
        {
            "sites-available/example.com": NGINX % "charset ⟦koi8-r|utf-8⟧; charset_types text/css;",
            "a.html": STYLED + RU,
            "a.css": f"#styled::after {{ content: '{RU2}' }}",
        },
        {"a.html": RU2},
        ("--skip", "a.css"),
        "*",
        1,
    ),
    Case(
        "source_charset",
        "nginx",
        "koi8-r",
        {
            "sites-available/example.com": "include /etc/nginx/koi-win;\n"
            + NGINX % "source_charset ⟦koi8-r|utf-8⟧; charset ⟦windows-1251|utf-8⟧;",
            "a.html": RU,
        },
        {"a.html": RU},
    ),
    Case(
        "JSP",
        "tomcat",
        "cp1252",
        {
            "a.jsp": f'<%-- <%@ page pageEncoding="koi8-r" %> --%><%@ page pageEncoding="⟦ISO-8859-1|UTF-8⟧" %>{FR}'
            '<%@ include file="part.jspf" %><%@include file="/part.html"%>',
            "part.jspf": JSP + "Déjà vu à côté",
            "part.html": MARK + "<b>Crème brûlée</b>",
            "plain.jsp": JSP + FR,
            "ascii.jsp": JSP + '<jsp:include page="plain.jsp"/>',
            "marked.jsp": ("utf-8", "\ufeff" + RU),
            "typed.jsp": ("cp932", f"<%@ page contentType='text/html;charset=⟦Windows-31J|UTF-8⟧' %><%= \"{JA2}\" %>"),
            "both.jsp": (
                "cp1251",
                '<%@ page contentType="text/html; charset=UTF-8"\n  pageEncoding = "⟦Cp1251|UTF-8⟧" %>'
                f"<meta charset=UTF-8>{RU}",
            ),
            "tagged.jsp": '<%@ taglib prefix="t" tagdir="/WEB-INF/tags" %><%@ page pageEncoding="UTF-8" %><t:a/>',
            "WEB-INF/tags/a.tag": '⟦|<%@ tag pageEncoding="UTF-8" %>⟧' + FR,
        },
        {"a.jsp": "Déjà vu à côtéCrème brûlée", "plain.jsp": FR, "ascii.jsp": FR, "marked.jsp": RU}
        | {"typed.jsp": JA2, "both.jsp": RU, "tagged.jsp": FR},
    ),
    Case("web.xml", "tomcat", "cp1251", CONFIGURED, {"a.jsp": RU}),
    Case("web.xml, page skipped", "tomcat", "cp1251", CONFIGURED, {"a.jsp": RU}, ("--skip", "b.jsp"), "*", 1),
    Case(
        "JSP forms",
        "tomcat",
        "cp1252",
        {
            "a.jsp": JSP + '<form⟦| accept-charset="windows-1252"⟧ method=post action=b.jsp>'
            f'<input name=q value="{FR}"></form>',
            "b.jsp": '<%= request.getParameter("q") %>',
            "c.jsp": (
                "gbk",
                '<%@ page pageEncoding="⟦GBK|UTF-8⟧" %><% request.setCharacterEncoding("⟦GBK|UTF-8⟧"); %>'
                f'<%= request.getParameter("q") %><form method=post><input name=q value="{ZH}"></form>',
            ),
        },
        {"a.jsp#submit": FR, "c.jsp#submit": ZH},
    ),
    Case(
        "data that a JSP decodes",
        "tomcat",
        "cp1251",
        {
            "a.jsp": '<%@ page pageEncoding="⟦cp1251|UTF-8⟧" import="java.io.*" %><%= new BufferedReader(new '
            f'InputStreamReader(application.getResourceAsStream("/a.txt"), "cp1251")).readLine() %>{RU}',
            "a.txt": RU2,
        },
        {"a.jsp": RU2},
        stays="a.txt",
        exit=1,
    ),
    Case("web.config", "", "cp1251", GLOBALIZED, {"a.aspx": RU2, "b.aspx": RU2}),
    Case("web.config, page skipped", "", "cp1251", GLOBALIZED, {"a.aspx": RU2}, ("--skip", "b.aspx"), "*", 1),
    Case(
        "ASP.NET with marks",
        "",
        "utf-8",
        {
            "web.config": '<configuration><system.web><globalization fileEncoding="⟦windows-1252|utf-8⟧"/>'
            "</system.web></configuration>",
            "a.aspx": f'\ufeff<%@ Page Language="C#" %>{RU}<%= Words.Text %>',
            "App_Code/Words.cs": f'\ufeffpublic class Words {{ public const string Text = "{RU2}"; }}',
        },
        {"a.aspx": RU + RU2},
    ),
    Case(
        "classic ASP",
        "",
        "cp1251",
        {
            "a.asp": f"⟦|<%@ CodePage=65001 %>{CODE_PAGE}{CHARSET}⟧<html><head>{META}</head>{RU}"
            '<!--#include file="part.asp"-->',
            "part.asp": f"<% ' It's a part.\nResponse.Write \"{RU2}\" %>",
            "b.asp": '<%@ LANGUAGE="VBScript"⟦| CodePage=65001⟧ %><% Option Explicit⟦| : Response.CodePage = 65001⟧\n'
            f'Response.Charset = "⟦cp1251|UTF-8⟧" %>{RU}',
            "c.asp": f'<%@Language=VBScript CODEPAGE="⟦1251|65001⟧"%>⟦|{CHARSET}⟧'
            f"<% Session.CodePage = ⟦1251|65001⟧ %>{RU}",
            "ascii.asp": "<%= Now %>",
        },
    ),
    Case(
        "spreadsheets",
        "",
        "cp1251",
        {
            "marked.csv": ("utf-8", f"\ufeff{RU};1"),
            "legacy.csv": MARK + f"{RU};1",
            "read.csv": f"{RU};1",
            "a.php": "<?php $rows = fopen('read.csv', 'r');",
        },
    ),
]
