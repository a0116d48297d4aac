import array
import codecs
import http.server
import itertools
import mmap
import pickle
import random
import sys
import threading
import time
import tracemalloc

import httpx
import pytest
import requests

import charsift

from .samples import FRENCH, JAPANESE, LEGACY, MULTI_BYTE, RUSSIAN


@pytest.mark.parametrize(("text", "name", "codec"), LEGACY)
def test_detects_what_nothing_declares(text, name, codec):
    page = charsift.decode(text.encode(codec))
    assert (page.text, page.source, page.replacements, page.ascii) == (text, "detected", 0, False)
    assert charsift.encode(text, page.encoding) == text.encode(codec)
    assert str(page) == text and page.confidence > 0.5


@pytest.mark.parametrize("header", [None, "text/plain; charset=windows-1251", "text/plain; charset=utf-8"])
def test_the_decision_is_that_of_sniff_whenever_it_is_read(header):
    def fields(found):
        return [getattr(found, name) for name in dir(charsift.Decision) if not name.startswith("_")]

    data = RUSSIAN.encode("cp1251") * 20
    expected, reused = fields(charsift.sniff(data, header)), bytearray(data)
    pages = [charsift.decode(data, header), charsift.decode(reused, header)]
    reused[:] = b"other"
    pages += [pickle.loads(pickle.dumps(page)) for page in pages]
    assert [fields(page) for page in pages] == [expected] * 4
    assert pages[2].text == pages[0].text


@pytest.mark.parametrize("encoding", ["utf-8", "windows-1252", "iso-8859-2", "koi8-r", "shift_jis", "gb18030", "big5"])
def test_the_str_is_as_narrow_as_its_characters_allow(encoding):
    # Python takes a str that is wider than it need be for unequal.
    for first, second in itertools.product("a\x81é§€ř日𠄌", repeat=2):
        for gap in (0, 63, 5000):
            data = charsift.encode(first * gap + "b" * gap + second, encoding, "ignore")
            for bytes_ in (data, data + b"\x81", b"\xbf" + data):
                expected = charsift.decode(bytes_, encoding=encoding, errors="backslashreplace")
                page = charsift.decode(bytes_, encoding=encoding)
                assert page.replacements == expected.replacements
                assert page.replacements or page.text == expected.text


@pytest.mark.parametrize("encoding", ["iso-8859-3", "iso-8859-15", "windows-1253", "ibm866", "x-user-defined"])
def test_each_byte_alone_is_read_as_in_a_stream(encoding):
    for byte in range(128, 256):
        data = b"a" * 40 + bytes([byte])
        expected = charsift.decode(data, encoding=encoding, errors="ignore").text
        assert charsift.decode(data, encoding=encoding).text.removesuffix("\ufffd") == expected


def test_the_language_of_undeclared_utf8_is_found_when_it_is_asked_for():
    assert charsift.decode(RUSSIAN.encode()).language == "ru"


@pytest.mark.parametrize(
    ("data", "options", "text", "encoding", "source"),
    [
        (b"", {}, "", "windows-1252", "default"),
        (b"\xef\xbb\xbf\xc3\xa9", {"encoding": "koi8-r"}, "é", "UTF-8", "bom"),
        (b"\xfe\xff\x00a", {}, "a", "UTF-16BE", "bom"),
        (b"\xed", {"content_type": "text/html; charset=koi8-r"}, "М", "KOI8-R", "header"),
        (b"\xed", {"content_type": "text/html; a=\udc80; charset=koi8-r"}, "М", "KOI8-R", "header"),
        (b"\xed", {"content_type": "text/html; charset=koi8-r", "encoding": "latin_1"}, "í", "windows-1252", "user"),
        (b"<meta charset=koi8-r>\xed", {}, "<meta charset=koi8-r>М", "KOI8-R", "meta"),
        (b"\xed", {"type": "css", "link_charset": "koi8-r"}, "М", "KOI8-R", "link"),
        (b"a", {"file_name": "caf\udce9.xml"}, "a", "UTF-8", "default"),
        (b"a", {"default": "koi8-r", "trust": None}, "a", "KOI8-R", "default"),
        (b"a", {"hint_language": "ru"}, "a", "windows-1251", "default"),
        (b"\xed\xc9", {"candidates": ["iso-8859-7"]}, "νΙ", "ISO-8859-7", "detected"),
        (b"\xc8\x89", {"encoding": "cp037"}, "Hi", "IBM037", "user"),
        (b"+/v8-a+AOk-", {"encoding": "utf-7"}, "aé", "UTF-7", "user"),
    ],
)
def test_options_and_precedence(data, options, text, encoding, source):
    page = charsift.decode(data, **options)
    assert (page.text, page.encoding, page.source) == (text, encoding, source)


def test_a_false_header_gives_a_warning_in_pythons_terms():
    data, header = RUSSIAN.encode("cp1251"), "text/plain; charset=utf-8"
    (warning,) = charsift.decode(data, header).warnings
    assert 'windows-1251; trust="bytes" would' in warning
    assert charsift.decode(data, header, trust="bytes").text == RUSSIAN


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"encoding": "windows-1521"}, LookupError, "did you mean windows-125"),
        ({"errors": "fail"}, LookupError, "fail"),
        ({"trust": "me"}, ValueError, "declared, bytes"),
        ({"candidates": ["utf-7"]}, ValueError, "cannot be detected"),
        ({"charset": "utf-8"}, TypeError, "charset"),
        ({"charset": None}, TypeError, "charset"),
        ({"type": 1}, TypeError, "str"),
    ],
)
def test_wrong_arguments(options, error, message):
    with pytest.raises(error, match=message):
        charsift.decode(b"a", **options)


def test_takes_any_buffer_but_no_str():
    data = "café".encode() + b"!"
    with mmap.mmap(-1, len(data)) as mapped:
        mapped.write(data)
        spread = memoryview(bytes(byte for byte in data for _ in range(2)))[::2]
        for buffer in bytearray(data), memoryview(data), array.array("H", data), mapped, spread:
            assert charsift.decode(buffer).text == "café!"
            assert charsift.detect(buffer)["encoding"] == "utf-8"
    with pytest.raises(TypeError, match="bytes-like"):
        charsift.decode("café")


def test_allocates_only_the_str():
    data = memoryview(bytearray(FRENCH.encode("cp1252") * 20000))
    tracemalloc.start()
    charsift.sniff(data)
    sniffing = tracemalloc.get_traced_memory()[1]
    text = charsift.decode(data).text
    decoding = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert sniffing < 10000 and decoding < sys.getsizeof(text) + 10000


@pytest.mark.parametrize(
    "call",
    [charsift.decode, charsift.fix, charsift.percent_encode, lambda data: data.decode("charsift-gbk", "replace")],
)
def test_other_threads_run_meanwhile(call):
    """With no forced switches, the other thread gets a turn only if the call gives up the GIL."""
    data, go, ran = JAPANESE.encode() * 20000, threading.Lock(), []
    call(data[:30])
    go.acquire()
    thread = threading.Thread(target=lambda: ran.append(go.acquire()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread.start()
        go.release()
        deadline = time.monotonic() + 20
        while not ran and time.monotonic() < deadline:
            call(data)
        assert ran
    finally:
        sys.setswitchinterval(interval)
        thread.join()


@pytest.mark.parametrize("pieces", list(itertools.permutations("aéЖ😀", 2)) + ["aéЖ😀", "a", "é"])
@pytest.mark.parametrize("length", [1, 511, 4096, 9001])
def test_the_str_has_pythons_own_layout(pieces, length):
    """A str that is wider than it need be is unequal to its twin."""
    text = "".join(piece * length for piece in pieces)
    for encoding in "utf-8", "utf-16be", "gb18030":
        assert charsift.encode(text, encoding) == text.encode(encoding)
        decoded = charsift.decode(text.encode(encoding), encoding=encoding).text
        assert decoded == text and decoded.isascii() == text.isascii() and hash(decoded) == hash(text)


@pytest.mark.parametrize(
    ("data", "encoding", "start", "end"),
    [
        (b"\xef\xbb\xbfab\xe2\x82c", None, 5, 7),
        (b"a" * 70000 + b"\xff", "utf-8", 70000, 70001),
        (b"\x82\xa0\x82<", "shift_jis", 2, 3),
        (b"a\x81\x30\x81", "gb18030", 1, 4),
        (b"\xff\xfea\x00\x00\xd8b\x00", None, 4, 6),
        (b"ab\xe9", "utf-7", 2, 3),
    ],
    ids=lambda value: repr(value)[-20:],
)
def test_errors_have_true_positions(data, encoding, start, end):
    with pytest.raises(UnicodeDecodeError) as caught:
        charsift.decode(bytearray(data), encoding=encoding, errors="strict")
    assert (caught.value.object, caught.value.start, caught.value.end) == (data, start, end)
    assert charsift.decode(data, encoding=encoding).replacements == 1


@pytest.mark.parametrize("errors", ["replace", "ignore", "backslashreplace", "surrogateescape"])
def test_error_handlers_act_as_in_pythons_utf_8(errors):
    generator = random.Random(1)
    pieces = [b"a", b"a" * 5000, b"\xc3\xa9", b"\xe2\x82", b"\xf0\x9f\x98\x80", b"\xff", b"\x80", b"\xed\xa0"]
    for _ in range(300):
        data = b"".join(generator.choices(pieces, k=6))
        assert charsift.decode(data, encoding="utf-8", errors=errors).text == data.decode("utf-8", errors)


def test_a_handler_may_resume_anywhere():
    codecs.register_error("test-skip-two", lambda error: (f"<{error.start}>", error.end + 2))
    codecs.register_error("test-wrong", lambda error: "?")
    assert charsift.decode(b"a\xffbcd\xffefg", encoding="utf-8", errors="test-skip-two").text == "a<1>d<5>g"
    assert charsift.encode("aЖéédЖefg", "latin-1", "test-skip-two") == b"a<1>d<5>g"
    with pytest.raises(IndexError):
        charsift.decode(b"\xff", encoding="utf-8", errors="test-skip-two")
    with pytest.raises(TypeError):
        charsift.encode("Ж", "ascii", "test-wrong")


@pytest.mark.parametrize("encoding", [*MULTI_BYTE, "ISO-8859-7", "IBM857", "SCSU", "UTF-7"])
def test_noise_is_read_as_the_command_reads_it(run, encoding):
    data = b"x" + random.Random(encoding).randbytes(30000)
    assert charsift.decode(data, encoding=encoding).text == run("decode", "-f", encoding, stdin=data).stdout.decode()


class Pages(http.server.BaseHTTPRequestHandler):
    PAGES = {
        "/header": (["text/plain; charset=koi8-r", "text/plain"], RUSSIAN.encode("koi8-r")),
        "/meta": (["text/html"], b"<meta charset=windows-1251>" + RUSSIAN.encode("cp1251")),
        "/nothing": ([], RUSSIAN.encode("cp866")),
    }

    def do_GET(self):
        types, body = self.PAGES[self.path]
        self.send_response(200)
        for value in types:
            self.send_header("Content-Type", value)
        self.end_headers()
        self.wfile.write(body)


@pytest.mark.parametrize("client_type", [requests.Session, httpx.Client])
def test_decodes_a_response(client_type, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), Pages) as server, client_type() as client:
        for path, source in ("/header", "header"), ("/meta", "meta"), ("/nothing", "detected"):
            thread = threading.Thread(target=server.handle_request, daemon=True)
            thread.start()
            page = charsift.decode_response(client.get(f"http://127.0.0.1:{server.server_port}{path}"))
            thread.join()
            assert page.text.endswith(RUSSIAN) and page.source == source


def test_decodes_a_response_that_a_test_made():
    response = httpx.Response(200, content=b"\xed", headers={"Content-Type": "text/html;charset=koi8-r"})
    assert charsift.decode_response(response).text == "М"


@pytest.mark.parametrize("value", ["koi8-r", 1, None])
def test_an_unknown_keyword_is_named(value):
    with pytest.raises(TypeError, match="unexpected keyword argument 'charset'"):
        charsift.decode(b"", charset=value)
