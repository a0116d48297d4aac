"""escape, unescape and url."""

import random
from html.entities import name2codepoint
from xml.parsers import expat

import html5lib
import pytest

HTML_TEMPLATES = {
    "text": ["<p>{}</p>", "<textarea>x{}</textarea>"],
    "attribute": ['<p a="{}" b=1></p>', "<p a='{}' b=1></p>"],
    "unquoted": ["<p a={} b=1></p>"],
}
XML_TEMPLATES = {"xml": ["<p>{}</p>"], "xhtml": ["<p>{}</p>"], "xml-attribute": ['<p a="{}"/>', "<p a='{}'/>"]}
XHTML_ENTITIES = "".join(f'<!ENTITY {name} "&#{code};">' for name, code in name2codepoint.items() if code > 127)
PIECES = [
    *"&<>\"'`= \t\n\r/;#x",
    "\r\n",
    "&amp;",
    "&copy",
    "&#65",
    "]]>",
    "<!--",
    "</p>",
    "</textarea>",
    "\xa0",
    "word",
]
RANGES = [(0, 0x100), (0x80, 0x3000), (0xFDD0, 0x10000), (0xFFFE, 0x10000), (0x10000, 0x110000)]


def any_text(rng, size):
    pieces = (
        rng.choice(PIECES) if rng.random() < 0.6 else chr(rng.randrange(*rng.choice(RANGES))) for _ in range(size)
    )
    return "".join(pieces)


def cannot_hold(character, context, ascii):
    if context in XML_TEMPLATES:
        return (character < " " and character not in "\t\n\r") or character in "\ufffe\uffff"
    remapped = "\x80" <= character <= "\x9f" and character not in "\x81\x8d\x8f\x90\x9d"
    return character == "\0" or (ascii and remapped)


def read_html(markup):
    fragment = html5lib.parseFragment(markup, namespaceHTMLElements=False)
    (element,) = fragment
    assert not fragment.text and not element.tail and len(element) == 0
    return dict(element.attrib), element.text or ""


def read_xml(markup, context):
    parser, elements, text = expat.ParserCreate(), [], []
    parser.StartElementHandler = lambda _, attributes: elements.append(attributes)
    parser.CharacterDataHandler = text.append
    parser.Parse(f"<!DOCTYPE p [{XHTML_ENTITIES if context == 'xhtml' else ''}]>{markup}", True)
    (attributes,) = elements
    return attributes, "".join(text)


@pytest.mark.parametrize("context", [*HTML_TEMPLATES, *XML_TEMPLATES])
@pytest.mark.parametrize(("style", "ascii"), [("decimal", False), ("decimal", True), ("hex", True), ("named", True)])
def test_an_independent_parser_reads_back_the_text(run, context, style, ascii):
    rng = random.Random(f"{context} {style} {ascii}")
    options = ["--context", context, "--style", style, "--errors", "replace", "--from", "utf-8"] + ["--ascii"] * ascii
    for text in ["", any_text(rng, 1), any_text(rng, 5), any_text(rng, 3000)]:
        result = run("escape", *options, stdin=text.encode())
        lost = sum(cannot_hold(character, context, ascii) for character in text)
        assert (f"warning: {lost} character" in result.messages) if lost else ("cannot hold" not in result.messages)
        assert result.stdout.isascii() or not ascii
        expected = "".join("\ufffd" if cannot_hold(character, context, ascii) else character for character in text)
        for template in (HTML_TEMPLATES | XML_TEMPLATES)[context]:
            markup = template.format(result.stdout.decode())
            attributes, content = read_html(markup) if context in HTML_TEMPLATES else read_xml(markup, context)
            if "a=" in template:
                assert (attributes, content) == ({"a": expected} | ({"b": "1"} if "b=" in template else {}), "")
            else:
                assert (attributes, content) == ({}, "x" * ("x{}" in template) + expected)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_text_is_read_however_it_was_saved(run, encoding):
    text = "<meta charset=koi8-r>é".encode(encoding)
    assert run("escape", "--ascii", stdin=text).stdout == b"&lt;meta charset=koi8-r&gt;&#233;"
    assert run("url", "encode", stdin="é".encode(encoding)).stdout == b"%C3%A9"


def test_a_guessed_encoding_is_named(run):
    result = run("unescape", stdin="Le café était déjà très animé &amp; gai".encode("cp1252"))
    assert result.stdout.decode() == "Le café était déjà très animé & gai"
    assert "read as windows-1252" in result.messages
    assert "offset 1, line 1" in run("escape", "--from", "utf-8", stdin=b"a\xff", exit=1).messages


def test_faults_are_placed_in_the_file(run):
    lines = b"\xef\xbb\xbf" + b"line &lt;\n" * 50_000
    assert (
        "offset 500003, line 50001: the entity &foo;"
        in run("unescape", "--context", "xml", stdin=lines + b"&foo;\n", exit=1).messages
    )
    result = run("unescape", stdin=lines + b"&#" + b"9" * 1_000_000 + b";\n&#0;")
    assert result.stdout.endswith("\ufffd\n\ufffd".encode())
    assert "2 bad references replaced with U+FFFD; the first at offset 500003, line 50001" in result.messages


def test_url_reports_what_it_could_not_carry_over(run):
    result = run("url", "encode", "--encoding", "latin1", stdin="€\nř".encode())
    assert result.stdout == b"%80%0A%26%23345%3B"
    assert "1 character that windows-1252 lacks" in result.messages and "offset 4, line 2" in result.messages
    result = run("url", "decode", stdin=b"caf%E9")
    assert result.stdout == b"caf\xe9"
    assert "--encoding" in result.messages
    assert "1 malformed sequence" in run("url", "decode", "--encoding", "utf-8", stdin=b"caf%E9").messages


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["encode", "--whole", "--set", "path"],
        ["encode", "--set", "mailto", "--encoding", "gbk"],
        ["decode", "--encoding", "utf-7"],
    ],
)
def test_url_refuses_wrong_usage(run, arguments):
    assert run("url", *arguments, exit=2).messages


def test_control_characters_do_not_change_how_text_is_read(run):
    for text, encoded in [("a\0b", b"a%00b"), ("a\0b\0", b"a%00b%00"), ("é\0\0\x01", b"%C3%A9%00%00%01")]:
        result = run("url", "encode", stdin=text.encode())
        assert result.stdout == encoded
        assert "not UTF-8" not in result.messages


def test_malformed_bytes_stop_it_unless_they_may_be_replaced(run):
    assert "offset 1" in run("escape", "-f", "utf-8", stdin=b"<\xe9>", exit=1).messages
    assert run("escape", "-f", "utf-8", "--errors", "replace", stdin=b"<\xe9>").stdout.decode() == "&lt;\ufffd&gt;"
