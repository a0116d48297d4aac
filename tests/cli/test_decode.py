import csv
import html
import json
import os
import re
import signal
import subprocess

import pytest
from conftest import ROOT

PAGE = "<meta charset=windows-1251><p>Свежий хлеб каждое утро"


def test_the_example_page_is_decoded_and_explained(run):
    page = ROOT / "examples/bakery.html"
    result = run("decode", "--explain", page)
    assert result.stdout.decode() == page.read_bytes().decode("cp1251")
    assert '"windows-1251" at offset 100 means windows-1251: used' in result.messages


def test_every_corpus_page_decodes_in_each_of_its_encodings_with_no_flags(run, shared):
    corpus = shared("corpus/speed")
    rows = csv.DictReader((corpus / "cases.tsv").read_text().splitlines(), delimiter="\t")
    cases = [
        (row["file"], name) for row in rows if "html" in row["file"] for name in row["legacy_encodings"].split(",")
    ]
    codecs = {"windows-874": "cp874", "x-mac-cyrillic": "mac-cyrillic", "Shift_JIS": "cp932", "EUC-KR": "cp949"}
    codecs["Big5"] = "big5hkscs"
    for file, name in [case for case in cases if case[1] != "-"]:
        codec = codecs.get(name, name)
        page = (corpus / file).read_text(encoding="utf-8").replace("UTF-8", name, 1)
        # Python's tables are independent of ours, and differ from the web's in a few symbols.
        page = re.sub("[−〜‖¢£¬•¥‾∼～·‧]", lambda match: f"&#{ord(match[0])};", page)
        result = run("decode", stdin=page.encode(codec, "xmlcharrefreplace"))
        assert html.unescape(result.stdout.decode()) == html.unescape(page), (file, name)
        assert not result.messages
    assert len(cases) == 31


def test_malformed_bytes_are_replaced_and_counted(run):
    result = run("decode", "-f", "utf8", stdin=b"a\nb\xe2\x82c\xff")
    assert result.stdout.decode() == "a\nb\ufffdc\ufffd"
    assert "2 malformed sequences" in result.messages
    assert "offset 3, line 2 (bytes E2 82)" in result.messages


def test_errors_fail_names_the_place_and_the_way_on(run, tmp_path):
    (tmp_path / "bad.xml").write_bytes(b"<a>\n\xe9</a>")
    result = run("decode", "--errors", "FAIL", "bad.xml", exit=1)
    assert result.stdout == b"<a>\n"
    assert re.search(r"bad.xml: offset 4, line 2 \(byte E9\).*--errors replace", result.messages)


def test_a_refused_label_says_how_to_read_the_text(run):
    page = b"<meta charset=hz-gb-2312>~{VP~}"
    result = run("decode", stdin=page)
    assert result.stdout.decode() == "\ufffd"
    assert "name HZ-GB-2312 with --from" in result.messages
    assert run("decode", "-f", "hz", stdin=page).stdout.decode().endswith("中")


@pytest.mark.parametrize("name,codec", [("UTF-32BE", "utf-32-be"), ("UTF-32", "utf-32"), ("IBM500", "cp500")])
def test_xml_beyond_the_web_is_recognised(run, name, codec):
    text = f'<?xml version="1.0" encoding="{name}"?><a>[café!]</a>'
    assert run("decode", stdin=text.encode(codec)).stdout.decode() == text


def test_repeated_headers_are_joined(run):
    headers = ["--content-type", "text/html; charset=koi8-r", "--content-type", "text/html"]
    assert run("decode", *headers, stdin="да".encode("koi8-r")).stdout.decode() == "да"


def test_normalizes_on_request(run):
    assert run("decode", "--normalize", "nfc", stdin="e\u0301".encode()).stdout.decode() == "é"


def test_a_bad_file_does_not_stop_the_others_and_order_is_kept(run, tmp_path):
    texts = [f"{PAGE} {index}\n" * (60000 if index % 7 == 1 else 1) for index in range(20)]
    for index, text in enumerate(texts):
        (tmp_path / f"[{index}]").write_bytes(text.encode("cp1251"))
    result = run("decode", "missing", ".", *(f"[{index}]" for index in range(20)), exit=2)
    assert result.stdout == "".join(texts).encode()
    assert re.fullmatch("charsift: missing: cannot open: .*\ncharsift: .: cannot read: .*\n", result.messages)


def test_wrong_usage_is_exit_2_with_advice(run):
    assert "did you mean windows-1251?" in run("decode", "-f", "widnows-1251", exit=2).messages
    assert "charsift decode --help" in run("decode", "--nonsense", exit=2).messages
    assert "charsift --help" in run(exit=2).messages


@pytest.mark.parametrize("command", ["decode", "detect", "convert", "encodings"])
def test_help_shows_examples(run, command):
    assert f"Examples:\n  charsift {command}" in run(command, "--help").stdout.decode()


def test_version_names_the_vector_target(run):
    assert run("--version", env={**os.environ, "CHARSIFT_SIMD": "scalar"}).stdout.endswith(b"(scalar)\n")
    assert "not available" in run("--version", env={**os.environ, "CHARSIFT_SIMD": "mmx"}).messages


@pytest.mark.parametrize("command", ["decode", "detect", "convert", "encodings", "--help"])
def test_a_full_disk_is_exit_2(run, command):
    with open("/dev/full", "wb") as full:
        assert "No space left" in run(command, stdin=b"a", stdout=full, exit=2).messages


def test_a_closed_pipe_is_quiet(run):
    reader, writer = os.pipe()
    os.close(reader)
    assert run("decode", stdin=b"a", stdout=writer, exit=-signal.SIGPIPE).messages == ""
    os.close(writer)


def test_text_comes_out_while_the_pipe_is_still_open(program):
    line = "строка\n" * 200
    with subprocess.Popen(
        [program, "decode", "-f", "koi8-r"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        process.stdin.write(line.encode("koi8-r"))
        process.stdin.flush()
        assert process.stdout.read(len(line.encode())).decode() == line
        process.stdin.close()


def test_detect_prints_names_and_json(run, tmp_path):
    (tmp_path / "page").write_bytes(PAGE.encode("cp1251"))
    (tmp_path / "plain").write_bytes(b"plain")
    (tmp_path / "image").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01")
    assert run("detect", "--brief", "page", "plain", "image").stdout == b"windows-1251\nwindows-1252\nbinary\n"
    assert run("detect", "page").stdout == b"page: windows-1251 (meta)\n"
    page, plain = map(json.loads, run("detect", "--json", "page", "plain").stdout.splitlines())
    assert {"language", "alternatives"} <= page.keys()
    assert (page["path"], page["source"], page["confidence"], page["ascii"]) == ("page", "meta", 1, False)
    assert (plain["source"], plain["ascii"], plain["warnings"]) == ("default", True, [])


def test_file_names_stay_text(run, tmp_path):
    name = b"caf\xe9\x1b[2J\n"
    (tmp_path / os.fsdecode(name)).write_bytes(b"a")
    record = json.loads(run("detect", "--format", "json", name).stdout)
    assert (record["path"], record["path_hex"]) == ("caf\ufffd\x1b[2J\n", name.hex())
    assert run("detect", name).stdout.startswith(rb"caf\xE9\x1B[2J\x0A: ")


def test_encodings_gives_labels_and_standing(run):
    records = [json.loads(line) for line in run("encodings", "--json").stdout.splitlines()]
    assert sum(record["status"] == "standard" for record in records) == 40
    assert sum(len(record["labels"]) for record in records) == 228
    assert re.search("Shift_JIS.*x-sjis", run("encodings", "cp932").stdout.decode(), re.DOTALL)
    assert "forbidden: HTML forbids it" in run("encodings", "utf7").stdout.decode()


def test_lines_of_utf8_among_legacy_ones_are_pointed_out(run):
    legacy = "Вчера вечером мы долго гуляли по набережной.\n" * 20
    result = run("decode", stdin=legacy.encode("cp1251") + "Сегодня идёт дождь.\n".encode())
    assert result.stdout.decode().startswith(legacy)
    assert 'some lines are UTF-8, as at "Сегодня' in result.messages
