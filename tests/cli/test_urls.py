"""URLs as input, from servers on loopback."""

import gzip
import json
import os
import shutil
import socket
import ssl
import subprocess
import threading
import zlib
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import brotli
import pytest
import zstandard

TEXT = "<!doctype html><meta charset=utf-8><link rel=stylesheet href=/a.css><p class=я>Привет, мир"
HTML = ("Content-Type", "text/html; charset=koi8-r")
KOI8 = TEXT.encode("koi8-r")
PACKERS = {"gzip": gzip.compress, "deflate": zlib.compress, "br": brotli.compress, "zstd": zstandard.compress}
ANSWERS = {
    "/page": (200, [HTML], TEXT.encode("koi8-r")),
    "/a b/я": (200, [], b"found"),
    "/twice": (200, [HTML, ("Content-Type", "text/html")], TEXT.encode("koi8-r")),
    "/gzip": (200, [HTML, ("Content-Encoding", "gzip")], gzip.compress(TEXT.encode("koi8-r"))),
    "/large": (200, [], b"a" * (2 << 20)),
    "/swells": (200, [("Content-Encoding", "gzip")], gzip.compress(b"a" * (2 << 20))),
    "/cut": (200, [("Content-Length", "100")], b"half"),
    "/part": (206, [("Content-Range", "bytes 0-3/100")], b"half"),
    "/all_parts": (206, [HTML, ("Content-Range", f"bytes 0-{len(TEXT) - 1}/{len(TEXT)}")], KOI8),
    "/members": (200, [HTML, ("Content-Encoding", "gzip")], gzip.compress(KOI8[:9]) + gzip.compress(KOI8[9:])),
    "/no_coding": (200, [HTML, ("Content-Encoding", "UTF-8")], KOI8),
    "/far": (302, [("Location", "http://bücher.example/page".encode().decode("latin-1"))], b""),
    "/loop": (302, [("Location", "/loop")], b""),
    "/gone": (404, [], b"no such page"),
    "/style.css": (200, [], "a{content:'é'}".encode()),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        url = urlsplit(self.path)
        if url.path == "/slow":
            self.rfile.read(1)  # Until the client gives up.
            return
        redirect = (302, [("Location", url.query), ("Content-Type", "text/html; charset=big5")], b"moved")
        status, headers, body = redirect if url.path == "/to" else ANSWERS[unquote(url.path)]
        self.send_response(status)
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving(tls=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.url = [], f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def server():
    with serving() as server:
        yield server


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.mark.parametrize(
    "path", ["/page", "/twice", "/gzip", "/members", "/no_coding", "/all_parts", "/to?/page", "/page#part"]
)
def test_the_last_responses_header_decides(run, server, path):
    assert run("decode", server.url + path).stdout.decode() == TEXT


@pytest.mark.parametrize("coding", PACKERS)
@pytest.mark.parametrize("has_length", [False, True])
def test_a_cut_compressed_body_is_an_error(run, server, monkeypatch, coding, has_length):
    text = " ".join(f"{number * number:x}" for number in range(3000)).encode()
    packed = PACKERS[coding](text)
    for size in (len(packed), len(packed) - 1, len(packed) // 2, 12):
        length = [("Content-Length", str(size))] if has_length else []
        monkeypatch.setitem(ANSWERS, "/packed", (200, [("Content-Encoding", coding), *length], packed[:size]))
        whole = size == len(packed)
        result = run("decode", server.url + "/packed", exit=0 if whole else 2)
        assert (result.stdout, "cut short" in result.messages) == ((text, False) if whole else (b"", True))


def test_international_host_names_are_converted(run, server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url)
    monkeypatch.setenv("LC_ALL", "C")
    assert run("decode", "http://Пример.example:81/far").stdout.decode() == TEXT
    assert server.asked == ["http://xn--e1afmkfd.example:81/far", "http://xn--bcher-kva.example/page"]


def test_detect_names_the_url_and_the_header(run, server):
    found = json.loads(run("detect", "--json", server.url + "/page").stdout)
    assert (found["path"], found["encoding"], found["source"]) == (server.url + "/page", "KOI8-R", "header")


def test_without_a_header_the_final_address_gives_the_type(run, server):
    found = json.loads(run("detect", "--json", server.url + "/to?/style.css?v=1").stdout)
    assert (found["encoding"], found["source"]) == ("UTF-8", "default")


def test_check_sees_the_header_and_fetches_nothing_else(run, server):
    lines = run("check", "--json", server.url + "/page", exit=1).stdout.splitlines()
    assert [json.loads(line)["rule"] for line in lines] == ["not-utf8", "conflicting-declarations"]
    assert server.asked == ["/page"]


def test_an_address_may_be_typed_as_a_browser_shows_it(run, server):
    assert run("decode", server.url + "/a b/я", server.url + "/a%20b/%D1%8F").stdout == b"foundfound"


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/gone", "status 404"),
        ("/loop", "redirects more than 20 times"),
        ("/large", "larger than 1048576 bytes; --max-size"),
        ("/swells", "larger than 1048576 bytes; --max-size"),
        ("/slow", "more than 1 s; --timeout"),
        ("/part", "only a part"),
        ("/cut", "96 bytes"),
    ],
)
def test_a_failure_names_its_cause_and_stops_no_other_input(run, server, path, cause):
    result = run("decode", "--max-size", "1M", "--timeout", "1", server.url + path, server.url + "/a b/я", exit=2)
    assert result.stdout == b"found"
    assert f"{server.url}{path}: cannot fetch: " in result.messages and cause in result.messages


def test_redirects_lead_only_to_http(run, server, tmp_path):
    (tmp_path / "local.txt").write_text("local")
    for target in (tmp_path / "local.txt").as_uri(), server.url.replace("http", "ftp"):
        result = run("decode", f"{server.url}/to?{target}", exit=2)
        assert result.stdout == b"" and "only http and https" in result.messages


def test_a_closed_port_is_reported(run):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "connect" in run("decode", f"http://127.0.0.1:{closed.getsockname()[1]}/", exit=2).messages


def test_the_environments_proxy_is_used(run, server, monkeypatch):
    with serving() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        assert run("decode", server.url + "/page").stdout.decode() == TEXT
        assert (proxy.asked, server.asked) == ([server.url + "/page"], [])


def test_https_needs_a_trusted_certificate(run, tmp_path, monkeypatch):
    make = "openssl req -x509 -newkey ed25519 -nodes -keyout key -out cert -subj /CN=test"
    subprocess.run([*make.split(), "-addext", "subjectAltName=IP:127.0.0.1"], cwd=tmp_path, check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    with serving(tls) as server:
        assert "certificate" in run("decode", server.url + "/gone", exit=2).messages
        monkeypatch.setenv("CURL_CA_BUNDLE", "")
        assert "certificate problem" in run("decode", server.url + "/gone", exit=2).messages
        monkeypatch.setenv("CURL_CA_BUNDLE", str(tmp_path / "cert"))
        assert run("decode", server.url + "/page").stdout.decode() == TEXT


def test_only_urls_need_the_http_part(program, server, tmp_path):
    alone = shutil.copy(program, tmp_path)
    assert subprocess.run([alone, "check"], input=b"<p>fine").returncode == 0
    result = subprocess.run([alone, "decode", server.url + "/page"], capture_output=True, text=True)
    assert result.returncode == 2 and "cannot load" in result.stderr
    (part,) = Path(program).parent.glob("charsift-transport-*")
    shutil.copy(part, tmp_path)
    assert subprocess.run([alone, "decode", server.url + "/page"], capture_output=True).stdout.decode() == TEXT
