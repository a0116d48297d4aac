"""Every command and binding gives a document the same encoding, text, line and column."""

import collections
import ctypes
import json
import re
import subprocess
from pathlib import Path

import pytest

import charsift
from agreement.documents import DOCUMENTS
from cli import archives

by_name = pytest.mark.parametrize("document", DOCUMENTS, ids=lambda document: document.name)
line_ends = pytest.mark.parametrize("end", ["\n", "\r\n", "\r"], ids=["LF", "CRLF", "CR"])


class CFinding(ctypes.Structure):
    _fields_ = [
        *((name, ctypes.c_char_p) for name in ("rule", "severity")),
        *((name, ctypes.c_uint64) for name in ("begin", "end", "line", "column")),
    ]


def built(program, part):
    """An installed command has no build around it, and is compared with the checkout's."""
    folder = Path(program).parent
    return (folder if (folder / "CMakeCache.txt").exists() else Path(__file__).parents[2] / "build/test") / part


@pytest.fixture
def c_api(program):
    """Calls a function of libcharsift.so, and gives a way to read its result."""
    library = ctypes.CDLL(str(built(program, "src/libcharsift.so")))
    results = []

    def call(name, returns, *arguments):
        function = getattr(library, f"charsift_{name}")
        function.restype = returns
        return function(*arguments)

    def c_api(name, data, **settings):
        options = ctypes.c_void_p(call("options_new", ctypes.c_void_p))
        for key, value in settings.items():
            assert call("options_set", ctypes.c_int, options, key.encode(), value.encode()) == 0
        result = ctypes.c_void_p(call(name, ctypes.c_void_p, data, ctypes.c_size_t(len(data)), options))
        results.append(result)
        call("options_free", None, options)
        return lambda field, returns=ctypes.c_char_p, *more: call(f"result_{field}", returns, result, *more)

    yield c_api
    for result in results:
        call("result_free", None, result)


def save(folder, document):
    """Returns the arguments that name the document to a command."""
    (folder / "site").mkdir()
    (folder / "site" / document.name).write_bytes(document.data)
    return [*(["--content-type", document.content_type] if document.content_type else []), f"site/{document.name}"]


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@by_name
def test_commands_read_the_same_text(run, tmp_path, document):
    arguments = save(tmp_path, document)
    (found,) = rows(run("detect", "--json", *arguments))
    assert found["encoding"] == document.encoding
    assert len(found["warning_codes"]) == len(found["warnings"])
    for command in ("decode", "convert"):
        assert run(command, *arguments).stdout.decode() == document.text
    counts = {row["character"]: row["raw"] for row in rows(run("census", "--format", "json", *arguments))}
    expected = collections.Counter(character for character in document.text if not character.isascii())
    assert {character: count for character, count in counts.items() if not character.isascii()} == expected


@by_name
def test_migrate_and_check_name_the_same_encoding(run, program, tmp_path, document):
    *header, path = save(tmp_path, document)
    # HZ is also valid UTF-8, which migrate never transcodes unasked.
    planned = rows(run("migrate", "--json", *header, "site", exit=int(document.encoding == "HZ-GB-2312")))
    assert [row["encoding"] for row in planned if row["path"] == document.name] == [document.encoding]
    checked = subprocess.run([program, "check", "--format", "json", *header, path], cwd=tmp_path, capture_output=True)
    assert checked.returncode in (0, 1)
    assert not {"wrong-declaration", "malformed-bytes", "mixed-encodings"} & {row["rule"] for row in rows(checked)}
    named = {name for row in rows(checked) for name in re.findall(r"looks like (\S+)", row["message"])}
    named |= {row["advice"].split("--from ")[1] for row in rows(checked) if row["rule"] == "forbidden-encoding"}
    detected = rows(run("detect", "--json", *header, path))[0]["source"] == "detected"
    assert named == ({document.encoding} - {"UTF-8"} if detected else set())


@by_name
def test_a_crawl_has_the_same_text(run, tmp_path, document):
    if document.name.endswith((".php", ".asp", ".jsp")) or "<?php" in document.text:
        return  # A server never sends its code.
    media_type = {"html": "text/html", "xml": "text/xml", "css": "text/css"}.get(document.name.split(".")[1])
    response = archives.http(document.data, content_type=document.content_type or media_type or "text/plain")
    (tmp_path / "a.warc").write_bytes(archives.record(response))
    assert [(row["encoding"], row["text"]) for row in rows(run("warc", "a.warc"))] == [
        (document.encoding, document.text)
    ]


@by_name
def test_bindings_read_the_same_text(program, c_api, tmp_path, document):
    path = tmp_path / save(tmp_path, document)[-1]
    expected = (document.encoding, document.text)
    options = {"content_type": document.content_type, "file_name": document.name}

    decoded = charsift.decode(document.data, **options)
    assert (decoded.encoding, decoded.text) == expected
    assert charsift.sniff(document.data, **options).encoding == document.encoding
    with charsift.open(path, newline="", content_type=document.content_type) as file:
        assert file.read() == document.text

    result = c_api("decode", document.data, **options)
    assert (result("encoding").decode(), result("data").decode()) == expected
    assert c_api("sniff", document.data, **options)("encoding").decode() == document.encoding

    for way in ("whole", "stream"):
        driver = [built(program, "tests/cpp_driver"), way, path, document.content_type]
        assert tuple(subprocess.run(driver, capture_output=True, check=True).stdout.decode().split("\n", 1)) == expected


def test_code_is_left_alone_by_all_that_rewrite_declarations(run, tmp_path):
    (document,) = (document for document in DOCUMENTS if document.name == "echoes.php")
    path = save(tmp_path, document)[-1]
    converted = run("convert", "--declare", path)
    assert converted.stdout.decode() == document.text
    assert "line 3 still sends koi8-r" in converted.messages
    run("migrate", "--apply", "--journal", "journal", "site")
    assert (tmp_path / path).read_text() == document.text


@line_ends
def test_a_malformed_byte_has_one_place(run, c_api, tmp_path, end):
    data = end.join(["<meta charset=utf-8>", "", "<p>Größe ändern für März", "café "]).encode() + b"\xff ok"
    line, column, offset = 4, 6, data.index(b"\xff")
    (tmp_path / "a.html").write_bytes(data)

    for command in (["decode"], ["convert", "--errors", "replace"], ["fix"]):
        explain = ["--explain"] if command == ["fix"] else []
        assert f"offset {offset}, line {line}" in run(*command, *explain, "a.html").messages
    (found,) = rows(run("check", "--format", "json", "--select", "malformed-bytes", "a.html", exit=1))
    assert (found["line"], found["column"], found["offset"]) == (line, column, offset)
    census = rows(run("census", "--format", "json", "a.html"))
    (first,) = (row["first"] for row in census if row["character"] == "\ufffd")
    assert (first["line"], first["column"]) == (line, column)
    (found,) = charsift.check(data, select="malformed-bytes")
    assert (found.line, found.column, found.offset) == (line, column, offset)
    result = c_api("check", data, select="malformed-bytes")
    found = result("finding", ctypes.POINTER(CFinding), ctypes.c_size_t(0)).contents
    assert (found.line, found.column, found.begin) == (line, column, offset)


@line_ends
@pytest.mark.parametrize("codec", ["utf-8", "utf-16", "gb18030"])
def test_a_character_has_one_place(run, tmp_path, end, codec):
    text = end.join([f'<?xml version="1.0" encoding="{codec}"?>', "<a>", "", "café 北</a>"])
    (tmp_path / "a.xml").write_bytes(text.encode(codec))
    offset = len(text[: text.index("北")].encode(codec))
    assert f"offset {offset}, line 4 " in run("convert", "--to", "latin1", "a.xml", exit=1).messages
    assert "4:6" in run("feed", "a.xml", exit=1).messages
    (first,) = (row["first"] for row in rows(run("census", "--format", "json", "a.xml")) if row["character"] == "北")
    assert (first["line"], first["column"]) == (4, 6)
