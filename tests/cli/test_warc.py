"""What becomes of a record. test_warc_files.py is about finding the records."""

import json
import os
import pty
import subprocess
import zlib

import pytest
from archives import RUSSIAN, br, chunked, gz, http, page, pages, raw_deflate, record, zst

PAGE = page(1)
BODY = PAGE.encode()
JAPANESE = "<p>吾輩は猫である。名前はまだ無い。どこで生れたかとんと見当がつかぬ。</p>"
CHINESE = "<p>這是一個關於網頁編碼的測試，我們希望每一個字都能正確顯示。</p>"
KOREAN = "<p>모든 인간은 태어날 때부터 자유로우며 그 존엄과 권리에 있어 동등하다.</p>"


@pytest.fixture
def read(run, tmp_path):
    def read(archive, *options, exit=0):
        result = run("warc", "--summary", "summary.json", *options, stdin=archive, exit=exit)
        result.rows = [json.loads(line) for line in result.stdout.splitlines()]
        result.summary = json.loads((tmp_path / "summary.json").read_text())
        return result

    return read


def test_a_row(read):
    archive = record(http(RUSSIAN.encode("koi8-r"), content_type="text/html; charset=koi8-r", status="404"), "<a:b c>")
    assert read(archive).rows == [
        {
            "url": "a:b c",
            "record_id": f"<urn:test:{zlib.crc32(b'<a:b c>')}>",
            "date": "2024-05-18T01:58:10Z",
            "file": "-",
            "offset": 0,
            "status": 404,
            "content_type": "text/html; charset=koi8-r",
            "encoding": "KOI8-R",
            "source": "header",
            "contradicted": False,
            "replacements": 0,
            "truncated": False,
            "text": RUSSIAN,
        }
    ]


def test_any_text_and_any_field_make_valid_json(read, run, tmp_path):
    text = PAGE * 20 + "".join(map(chr, range(0x300))) + '\\"\u2028🚲'
    archive = record(http(text, content_type='text/html; x="\xe9\\"'), 'http://a/"\xe9\x01')
    [row] = read(archive).rows
    assert (row["text"], row["url"], row["content_type"]) == (text, 'http://a/"%E9\x01', 'text/html; x="\ufffd\\"')
    (tmp_path / os.fsdecode(b"\xe9")).write_bytes(archive)
    row = json.loads(run("warc", b"\xe9").stdout)
    assert (row["file"], row["path_hex"]) == ("\ufffd", "e9")


@pytest.mark.parametrize(
    ("text", "codec", "content_type", "encoding", "source"),
    [
        (JAPANESE, "cp932", "text/html", "Shift_JIS", "detected"),
        (JAPANESE, "iso2022_jp", "text/plain", "ISO-2022-JP", "detected"),
        ("<meta charset=big5>" + CHINESE, "big5", "text/html", "Big5", "meta"),
        (KOREAN, "cp949", "TEXT/HTML;CHARSET=ks_c_5601-1987", "EUC-KR", "header"),
        (KOREAN, "utf-16", "text/html; charset=latin1", "UTF-16LE", "bom"),
        (KOREAN, "utf-8-sig", "text/html", "UTF-8", "bom"),
        (RUSSIAN, "cp1251", "text/html; charset=utf-8", "windows-1251", "detected"),
        (RUSSIAN, "utf-8", "text/html; charset=iso-8859-1", "UTF-8", "detected"),
        (RUSSIAN, "cp1251", None, "windows-1251", "detected"),
        (RUSSIAN, "utf-8", "application/octet-stream", "UTF-8", "detected"),
        ('<?xml version="1.0" encoding="IBM037"?><a>é</a>', "cp037", "text/xml", "IBM037", "xml-declaration"),
        ("", "ascii", "text/html", "windows-1252", "default"),
    ],
)
def test_encodings(read, text, codec, content_type, encoding, source):
    [row] = read(record(http(text.encode(codec), content_type=content_type))).rows
    assert (row["text"], row["encoding"], row["source"]) == (text, encoding, source)


def test_the_url_is_evidence(read):
    rows = read(b"".join(record(http(b"<p>v\xe8", content_type="text/html"), f"http://a.{t}/") for t in ("cz", "fr")))
    assert [row["text"] for row in rows.rows] == ["<p>vč", "<p>vè"]


def test_trust_fix_and_normalize(read):
    lie = record(http(RUSSIAN, content_type="text/html; charset=windows-1251"))
    [row] = read(lie, "--trust", "declared").rows
    assert (row["text"], row["contradicted"]) == (RUSSIAN.encode().decode("cp1251"), True)
    result = read(record(http("cafÃ© and cafe\u0301")), "--fix", "--normalize", "nfc")
    assert (result.rows[0]["text"], result.summary["repaired"]) == ("café and café", 1)


GZIP, DEFLATE, BR, ZSTD = (f"Content-Encoding: {name}" for name in ("gzip", "deflate", "br", "zstd"))
CHUNKED = "Transfer-Encoding: chunked"
CODED = {
    "chunked": (chunked(BODY), CHUNKED),
    "chunk extensions and trailers": (chunked(BODY, 7, b" ;a=b")[:-2] + b"A: b\r\n\r\n", CHUNKED),
    "gzip": (gz(BODY), GZIP),
    "x-gzip": (gz(BODY), "content-encoding:X-GZIP"),
    "gzip in two members, with junk": (gz(BODY[:99]) + gz(BODY[99:]) + b"junk", GZIP),
    "gzip without a word": (gz(BODY),),
    "gzip twice": (gz(gz(BODY)), GZIP),
    "gzip called deflate": (gz(BODY), DEFLATE),
    "zlib": (zlib.compress(BODY), DEFLATE),
    "raw deflate": (raw_deflate(BODY), DEFLATE),
    "br": (br(BODY), BR),
    "zstd": (zst(BODY), ZSTD),
    "chunked gzip": (chunked(gz(BODY)), GZIP, CHUNKED),
    "gzip for transfer": (chunked(gz(BODY)), "Transfer-Encoding: gzip, Chunked"),
    "two codings": (br(zlib.compress(BODY)), DEFLATE, BR),
    "folded": (br(BODY), "Content-Encoding:\r\n\tbr"),
    "only the chunks undone": (br(BODY), BR, CHUNKED),
    "renamed": (BODY, "X-Crawler-Content-Encoding: gzip", "x-orig-transfer-encoding: chunked"),
    "extra line": (b"\r\n" + BODY, f"Content-Length: {len(BODY)}"),
    "no coding at all": (BODY, "Content-Encoding: UTF-8"),
    **{f"undone {field}": (BODY, field, "Content-Length: 99999") for field in (CHUNKED, GZIP, DEFLATE, BR, ZSTD)},
}


@pytest.mark.parametrize("name", CODED)
def test_codings(read, name):
    [row] = read(record(http(*CODED[name]))).rows
    assert (row["text"], row["truncated"]) == (PAGE, False)


def test_text_is_not_taken_for_a_coding_that_was_undone(read):
    texts = [chr(first) + chr(second) + PAGE for first in range(32, 127) for second in b"<!hC \n"]
    texts += ["2024\r\nwas a year", "1\r\n2\r\n3\r\n4 and more", "0\r\nis a number\r\n", "face", "0"]
    for field in (CHUNKED, DEFLATE, BR):
        rows = read(b"".join(record(http(text, field)) for text in texts)).rows
        assert [(row["text"], row["truncated"]) for row in rows] == [(text, False) for text in texts]


@pytest.mark.parametrize("name", ["chunked", "gzip", "zlib", "raw deflate", "br", "chunked gzip"])
def test_a_cut_coding_gives_the_start(read, name):
    body, *fields = CODED[name]
    for row in read(b"".join(record(http(body[:size], *fields)) for size in range(600, 720))).rows:
        assert row["truncated"] and len(row["text"]) > 200 and PAGE.startswith(row["text"])


@pytest.mark.parametrize("options", [[], ["--fix"]])
@pytest.mark.parametrize(
    ("body", "charset", "text", "encoding"),
    [
        (RUSSIAN[:30].encode()[:-1], "", RUSSIAN[:29], "UTF-8"),
        (JAPANESE[:30].encode("euc-jp")[:-1], "", JAPANESE[:29], "EUC-JP"),
        ("<p>日本語".encode("iso-2022-jp")[:-4], "iso-2022-jp", "<p>日本", "ISO-2022-JP"),
        ("<p>a😀".encode("utf-16")[:-1], "", "<p>a", "UTF-16LE"),
        ("<p>5 €".encode()[:-1], "utf-8", "<p>5 ", "UTF-8"),
        ("<p>café".encode()[:-1], "", "<p>caf", "windows-1252"),
        ("<p>café".encode("cp1252"), "latin1", "<p>café", "windows-1252"),
    ],
)
def test_a_character_that_the_cut_splits_is_left_out(read, options, body, charset, text, encoding):
    block = http(body, content_type="text/html" + (charset and f"; charset={charset}"))
    [row] = read(record(block, "a:b", "WARC-Truncated: length"), *options).rows
    assert (row["text"], row["encoding"], row["replacements"], row["truncated"]) == (text, encoding, 0, True)


@pytest.mark.parametrize(("end", "fields"), [(b"\xff", ["WARC-Truncated: length"]), (b"\xd0", [])])
def test_a_last_byte_that_no_cut_explains_is_a_fault(read, end, fields):
    [row] = read(record(http(RUSSIAN.encode() + end, content_type="text/html; charset=utf-8"), "a:b", *fields)).rows
    assert (row["text"], row["replacements"]) == (RUSSIAN + "\ufffd", 1)


def test_a_body_shorter_than_its_header_says_is_marked(read):
    assert read(record(http(PAGE, "Content-Length: 99999"))).rows[0]["truncated"]


def test_odd_http_heads(read):
    koi8 = RUSSIAN.encode("koi8-r")
    blocks = [
        http(koi8, content_type="text/html; charset=koi8-r", end="\n"),
        http(koi8, "no colon here", "Content-Type: text/html", content_type="text/html;\r\n charset=koi8-r"),
        b"HTTP/1.1 100 Continue\r\n\r\n" + http(koi8, content_type="text/html; charset=koi8-r"),
    ]
    rows = read(b"".join(map(record, blocks))).rows
    assert [(row["text"], row["source"], row["status"]) for row in rows] == [(RUSSIAN, "header", 200)] * 3


def test_every_record_is_a_row_or_a_counted_skip(read):
    png = b"\x89PNG\r\n\x1a\n" + bytes(range(256))
    damaged = bytearray(gz(BODY))
    damaged[500] ^= 1
    archive = [
        record(BODY, kind="resource", content_type="text/html"),
        record(BODY, kind="conversion", content_type="text/plain"),
        record(BODY, "ftp://a/b", content_type="text/plain"),
        record(http(RUSSIAN.encode("cp1251"))),
        *(
            record(http(PAGE), kind=kind)
            for kind in ("warcinfo", "request", "metadata", "revisit", "continuation", "x")
        ),
        record(b"20080430204825\na. 68 IN A 192.0.2.1", "dns:a", content_type="text/dns"),
        *(record(http(png, content_type=type)) for type in ("image/png", None, "application/x-any", "text/html")),
        record(http(bytes(damaged), GZIP)),
        record(http(PAGE, "Cookie: " + "a" * 300_000)),
    ]
    result = read(b"".join(archive))
    assert [(row["text"], row["status"]) for row in result.rows] == [(PAGE, None)] * 3 + [(RUSSIAN, 200)]
    once = "warcinfo request metadata revisit continuation unknown-type dns binary corrupt-body oversized-header"
    assert result.summary == {
        **{"records": len(archive), "rows": 4, "declared": 1, "problems": 0},
        **{"truncated": 0, "oversized": 0, "with_replacements": 0, "repaired": 0},
        "skipped": {"not-text": 3, **dict.fromkeys(once.split(), 1)},
        "encodings": {"UTF-8": 3, "windows-1251": 1},
        "sources": {"detected": 4},
        "false_declarations": {"UTF-8 > windows-1251": 1},
    }
    assert "17 records: 4 rows, 13 skipped" in result.messages
    assert "encodings: UTF-8 3 (75.0%), windows-1251 1 (25.0%)" in result.messages
    assert "false declarations: 1 (100.0%) of 1: UTF-8 > windows-1251 1" in result.messages


@pytest.mark.parametrize("pack", [bytes, gz])
def test_a_body_past_the_limit_is_cut_and_marked(read, pack):
    big = b"a" * 3_000_000
    codings = [(big,), (gz(big), GZIP), (br(big), BR), (zst(big), ZSTD), (chunked(big, 4096), CHUNKED), (big[:1025],)]
    blocks = [http(*coded) for coded in codings] + [http(big[:1024]), http(gz(big[:1024]), GZIP)]
    result = read(b"".join(pack(record(block)) for block in blocks), "--max-size", "1K")
    assert [row["text"] for row in result.rows] == ["a" * 1024] * 8
    assert [row["truncated"] for row in result.rows] == [True] * 6 + [False] * 2
    assert result.summary["oversized"] == 6


def test_large_bodies_among_small_ones_keep_their_place(read):
    large = record(http(zst(b"a" * 40_000_000), ZSTD))
    rows = read(b"".join(map(gz, [*pages(2), large, large, *pages(2)])), "--threads", "3").rows
    assert [row["text"] for row in rows] == [page(0), page(1), *["a" * (16 << 20)] * 2, page(0), page(1)]


def test_files_folders_and_output(run, tmp_path):
    (tmp_path / "crawl").mkdir()
    for name in "ba":
        (tmp_path / "crawl" / name).write_bytes(pages(1)[0])
    result = run("warc", "crawl", "missing", "crawl/a", "-o", "out", exit=2)
    assert "missing: cannot open" in result.messages
    written = (tmp_path / "out").read_text()
    assert [json.loads(line)["file"] for line in written.splitlines()] == ["crawl/a", "crawl/b", "crawl/a"]
    assert "out: not written" in run("warc", "missing", "-o", "out", exit=2).messages
    assert (tmp_path / "out").read_text() == written
    assert "also an input" in run("warc", "crawl", "-o", "crawl/a", exit=2).messages
    assert "cannot write" in run("warc", "crawl", "-o", "/dev/full", exit=2).messages


@pytest.mark.parametrize("option", ["--threads=x", "--threads=999", "--max-size=0", "--max-size=1G", "--max-size=257M"])
def test_wrong_usage(run, option):
    assert option.split("=")[0] + " needs" in run("warc", option, exit=2).messages


def test_progress_appears_only_on_a_terminal(program, run, tmp_path):
    (tmp_path / "a").write_bytes(pages(1)[0])
    assert "MB read" not in run("warc", "a").messages
    screen, terminal = pty.openpty()
    subprocess.run([program, "warc", "a"], cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    assert b"100%, 0 MB read, 1 row" in os.read(screen, 999)
    os.close(screen)
    os.close(terminal)


def test_pages_that_browsers_refuse_keep_their_text(read):
    [row] = read(record(http(KOREAN.encode("iso2022_kr"), content_type="text/html; charset=iso-2022-kr"))).rows
    assert (row["text"], row["encoding"], row["contradicted"]) == (KOREAN, "ISO-2022-KR", False)
    [row] = read(record(http(KOREAN.encode("cp949"), content_type="text/html; charset=iso-2022-kr"))).rows
    assert (row["text"], row["encoding"], row["contradicted"]) == (KOREAN, "EUC-KR", True)


def test_fix_sees_legacy_bytes_before_they_are_replaced(read):
    [row] = read(record(http(RUSSIAN.encode() + " Málaga café".encode("cp1252"))), "--fix").rows
    assert (row["text"], row["replacements"]) == (RUSSIAN + " Málaga café", 0)


def test_the_summary_cannot_replace_the_rows(run):
    assert "a file of its own" in run("warc", "-o", "a", "--summary", "./a", stdin=record(http("a")), exit=2).messages


def test_bodies_that_are_known_to_be_partial_are_truncated(run):
    text = RUSSIAN.encode()
    skippable = b"\x50\x2a\x4d\x18\x02\0\0\0ab"
    frames = skippable + zst(text[:9]) + skippable + zst(text[9:])
    responses = [
        (http(text, "Content-Range: bytes 0-9/999", status="206 Partial Content"), RUSSIAN, True),
        (http(text, "Content-Encoding: UTF-8", "Content-Length: 999"), RUSSIAN, True),
        (http(text[:14], "Content-Length: 999"), "<p>Съешь ", True),
        (http(text[:15], "Content-Length: 999"), "<p>Съешь ", True),
        (http(frames, "Content-Encoding: zstd"), RUSSIAN, False),
    ]
    crawl = b"".join(record(response) for response, _, _ in responses)
    for options in ([], ["--fix"]):
        rows = [json.loads(line) for line in run("warc", *options, stdin=crawl).stdout.splitlines()]
        assert [(row["text"], row["truncated"]) for row in rows] == [response[1:] for response in responses]
        assert sum(row["replacements"] for row in rows) == 0
