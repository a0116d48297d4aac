"""References, HTML and URLs inside documents keep their meaning."""

import html
import json
import xml.etree.ElementTree as ET

import pytest


def fed(run, body, *options):
    return ET.fromstring(run("feed", *options, stdin=f"<item>{body}</item>".encode()).stdout)


@pytest.mark.parametrize("wrap", ["<![CDATA[{}]]>".format, lambda text: html.escape(text, quote=False), html.escape])
@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<img alt="“Hi” it’s">“Hi”', '<img alt="&quot;Hi&quot; it\'s">"Hi"'),
        ("<img alt='“Hi” it’s'>", "<img alt='\"Hi\" it&#39;s'>"),
        ("<p>‹b› [a]</p><i title=“a”>", "<p>&lt;b> [a]</p><i title=&quot;a&quot;>"),
        ("<p>It&#8217;s caf&eacute; &amp; &#146; &lt;", "<p>It's caf&eacute; &amp; ' &lt;"),
        ('<a href="/łódź?a=1&amp;b=ż">łódź</a>', '<a href="/%C5%82%C3%B3d%C5%BA?a=1&amp;b=%C5%BC">lódz</a>'),
    ],
)
def test_html_in_a_feed_stays_html(run, wrap, markup, expected):
    assert fed(run, wrap(markup)).text == expected


def test_text_that_is_no_html_gets_no_references(run):
    item = fed(run, "<a><![CDATA[<b>x</b>]]></a><b><![CDATA[‹b› “Q&A”]]></b><c>‹b› &amp;#8217;</c>")
    assert [child.text for child in item] == ["<b>x</b>", '<b> "Q&A"', "<b> &#8217;"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("http://a.example/łódź’s", "http://a.example/%C5%82%C3%B3d%C5%BA%E2%80%99s"),
        ("See “https://a.example/łódź”… łódź", 'See "https://a.example/%C5%82%C3%B3d%C5%BA"... lódz'),
        ("http://a.example/&#x5317;/e\u0301", "http://a.example/%E5%8C%97/e%CC%81"),
        ("http://a.example/café", "http://a.example/café"),
    ],
)
def test_an_address_in_a_feed_stays_that_address(run, text, expected):
    assert fed(run, f"<link>{text}</link>")[0].text == expected


def test_an_address_in_an_attribute_is_escaped_and_other_values_are_mapped(run):
    assert fed(run, '<enclosure url="/łódź" title="/łódź"/>')[0].attrib == {
        "url": "/%C5%82%C3%B3d%C5%BA",
        "title": "/lódz",
    }


def census(run, text, *options):
    return {
        row["character"]: row
        for row in map(json.loads, run("census", "--json", *options, stdin=text.encode()).stdout.splitlines())
    }


def test_a_census_sees_the_references_that_feed_maps(run):
    assert census(run, "<a><![CDATA[It&#8217;s]]><b>&lt;p>It&amp;#8217;s</b></a>", "--type", "xml")["’"]["numeric"] == 2


def test_a_census_marks_compatibility_letters(run):
    rows = census(run, "Ａﬁ𝐀ｱﻻ１ ²™µ½…，ำ é")
    assert {character for character, row in rows.items() if "compatibility" in row["suspect"]} == set("Ａﬁ𝐀ｱﻻ１")


def test_the_census_for_editors_starts_with_what_needs_a_decision(run):
    page = run(
        "census", "--format", "html", stdin="<p>It’s it’s</p><p>The café in 北 Street &lt;b></p>".encode()
    ).stdout.decode()
    decisions = page.split("<h2>")[1]
    assert decisions.startswith("What needs a decision")
    assert decisions.index("The café in <mark>北</mark> Street") < decisions.index("It<mark>’</mark>s")


@pytest.mark.parametrize(
    ("kind", "before", "after"),
    [
        ("html", '<p title="&eacute;&quot;">caf&eacute; &#1103;&#x44F; &#146;', '<p title="é&quot;">café яя ’'),
        ("html", "&lt;b&gt; &amp;eacute; &#60; &nbsp;&shy;&zwj;&thinsp; &copy 1 &zzz; &#xFFFD;", None),
        ("html", "<script>'&eacute;'</script><!-- &eacute; --><?php echo '&eacute;' ?><b>&#x338;", None),
        ("xml", "<a>&#233;&eacute;&#146;<![CDATA[&#233;]]></a>", "<a>é&eacute;&#146;<![CDATA[&#233;]]></a>"),
        ("text", "caf&eacute;", None),
    ],
)
def test_needless_references_become_characters(run, kind, before, after):
    assert run("convert", "--unescape", "--type", kind, stdin=before.encode()).stdout.decode() == (after or before)


def test_unescaping_minds_the_target_the_declaration_and_places(run):
    page = b"<html><meta charset=latin1>" + b"<p>&eacute;&#1103; e&#769;\n" * 20000
    result = run("convert", "--unescape", "--normalize", "nfc", stdin=page)
    assert result.stdout.decode().count("<p>éя é\n") == 20000
    assert "still declares latin1" in result.messages
    assert run("convert", "--unescape", "--to", "koi8-r", stdin=page).stdout.count(b"&eacute;\xd1 ") == 20000
    failed = run("convert", "--unescape", "--declare", "--to", "koi8-r", stdin=page + b"\xe9", exit=1)
    assert f"offset {len(page)}, line 20001 " in failed.messages


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("/a|b\\c^d?e|f\\g`#h", "/a%7Cb%5Cc%5Ed?e|f%5Cg%60#h"),
        ("http://a.example\\b", "http://a.example/b"),
        ("mailto:(home)ann@a.example?subject=(hi)", "mailto:%28home%29ann@a.example?subject=(hi)"),
    ],
)
def test_an_encoded_href_passes_check(run, url, expected):
    assert run("url", "encode", "--href", stdin=url.encode()).stdout.decode().strip() == expected
    run("check", "--type", "html", stdin=f'<a href="{expected}">'.encode())


@pytest.mark.parametrize("tag", ['<img lowsrc="a b.gif">', '<img srcset="a.png 1x, b|c.png 2x">'])
def test_check_reads_every_address_of_an_image(run, tag):
    assert b"unsafe-url-character" in run("check", "--type", "html", stdin=tag.encode(), exit=1).stdout
    run("check", "--type", "html", stdin=b'<img srcset="a.png 1x, b.png 2x">')


@pytest.mark.parametrize(
    ("start", "part", "end"),
    [("<a>see ", "http://a—", "</a>"), ('<!DOCTYPE a [<!ENTITY e "">]><a href="', "é&e;", '"/>')],
)
def test_a_long_run_of_addresses_is_searched_once(run, start, part, end):
    count = 400_000
    root = ET.fromstring(run("feed", stdin=(start + part * count + end).encode(), timeout=30).stdout)
    assert (root.text or root.get("href")).count("http://a" if root.text else "é") == count
