"""charsift serve, asked over loopback."""

import contextlib
import email.utils
import html
import os
import re
import socket
import subprocess
import time
from http.client import HTTPConnection

import pytest

RUSSIAN = "Съешь же ещё этих мягких французских булок, да выпей чаю"
JAPANESE = "いろはにほへと、日本語の文章を表示します。"
FILES = {
    "index.html": f"<!doctype html><meta charset=windows-1251><p>{RUSSIAN}".encode("cp1251"),
    "lies.html": f"<!doctype html><meta charset=iso-8859-1><p>{RUSSIAN}".encode("koi8-r"),
    "ja/index.htm": f"<p>{JAPANESE}<script src=a.js></script>".encode("shift_jis"),
    "ja/a.js": f"document.title = '{JAPANESE}'".encode("euc_jp"),
    "parts.html": "<meta charset=utf-8><!-- я --><style>p{content:'я'}</style><script>'я'</script><p>é я".encode(),
    "feed.xml": '<?xml version="1.0" encoding="utf-8"?><a>é я</a>'.encode(),
    "a b.txt": RUSSIAN.encode("utf-16"),
    "data.json": '["Café crème"]'.encode("cp1252"),
    "a.png": b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 1000,
    "film.vtt": f"WEBVTT\n\n00:01.000 --> 00:02.000\n{RUSSIAN}\n".encode("cp1251"),
    "big.bin": bytes(32 << 20),
    "empty.css": b"",
    ".git/config": b"private",
    "index.php": b"<?php $password = 'private';",
    "index.php.bak": b"private",
    "index.php~": b"private",
    "index.php.html": b"<p>How it works",
    "../outside.txt": b"private",
    "../site-old/a.txt": b"private",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = tmp_path_factory.mktemp("serve") / "site"
    for name, content in FILES.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_bytes(content)
    links = {"out.txt": "../outside.txt", "up": "..", "old": "../site-old", "git": ".git", "php.txt": "index.php"}
    for name, target in (links | {"home.html": "index.html"}).items():
        (site / name).symlink_to(target)
    os.mkfifo(site / "pipe")
    return site


@pytest.fixture(scope="module")
def port(program, site):
    with subprocess.Popen([program, "serve", "--port", "0", site], stderr=subprocess.PIPE, text=True) as server:
        try:
            yield int(re.search(r"at http://127\.0\.0\.1:(\d+)/", server.stderr.readline())[1])
            assert server.poll() is None
        finally:
            server.terminate()


@pytest.fixture
def get(port):
    def get(path, charset=None, status=200, method="GET", **headers):
        connection = HTTPConnection("127.0.0.1", port, timeout=30)
        connection.request(method, path, headers=headers | ({"Accept-Charset": charset} if charset else {}))
        response = connection.getresponse()
        response.body, response.type = response.read(), response.headers["Content-Type"]
        connection.close()
        assert response.status == status, response.body
        return response

    return get


@pytest.mark.parametrize(
    ("name", "content_type"),
    [
        ("index.html", "text/html; charset=windows-1251"),
        ("ja/index.htm", "text/html; charset=Shift_JIS"),
        ("ja/a.js", "text/javascript; charset=EUC-JP"),
        ("feed.xml", "application/xml; charset=UTF-8"),
        ("a b.txt", "text/plain; charset=UTF-16"),
        ("empty.css", "text/css; charset=UTF-8"),
    ],
)
def test_a_file_is_sent_as_it_is_with_its_real_charset(get, name, content_type):
    for charset in None, "*":
        response = get("/" + name.replace(" ", "%20") + "?v=1", charset)
        assert (response.type, response.body) == (content_type, FILES[name])
        assert response.headers["Vary"] == "Accept-Charset"


@pytest.mark.parametrize(
    ("path", "header", "charset", "text"),
    [
        ("/", "koi8-r;q=0.5, utf-8", "UTF-8", f"<!doctype html><meta charset=utf-8><p>{RUSSIAN}"),
        ("/", "koi8-r, utf-8;q=0.5", "KOI8-R", f"<!doctype html><meta charset=koi8-r><p>{RUSSIAN}"),
        ("/feed.xml", "iso-8859-1", "ISO-8859-1", '<?xml version="1.0" encoding="iso-8859-1"?><a>é &#1103;</a>'),
        ("/a%20b.txt", "iso-8859-1, utf-8;q=0.1", "UTF-8", RUSSIAN),
        ("/data.json", None, "UTF-8", '["Café crème"]'),
    ],
)
def test_it_is_transcoded_for_a_client_that_asks(get, path, header, charset, text):
    response = get(path, header)
    assert response.type.endswith("; charset=" + charset)
    assert response.body.decode(charset).lower() == text.lower()
    assert get(path, header, method="HEAD").headers["Content-Length"] == str(len(response.body))


def test_what_the_target_lacks_is_escaped_for_its_place(get):
    assert RUSSIAN in html.unescape(get("/", "us-ascii").body.decode("ascii"))
    body = get("/parts.html", "iso-8859-1").body.decode("latin-1").lower()
    assert "content:'\\44f '" in body and "'\\u044f'" in body and body.endswith("é &#1103;")
    assert "<!-- &#1103; -->" in body


@pytest.mark.parametrize(
    ("path", "charset"), [("/", "no-such"), ("/", "*;q=0"), ("/", "utf-7"), ("/a%20b.txt", "ascii")]
)
def test_where_nothing_fits_the_answer_is_406(get, path, charset):
    assert get(path, charset, status=406).headers["Vary"] == "Accept-Charset"


def test_slow_and_idle_clients_hold_up_nobody(get, port):
    with contextlib.ExitStack() as stack:
        for number in range(40):
            client = stack.enter_context(socket.create_connection(("127.0.0.1", port)))
            client.sendall(b"GET /big.bin HTTP/1.1\r\nHost: a\r\n" + b"\r\n" * (number % 2))
        assert get("/").body == FILES["index.html"]


@pytest.mark.parametrize("target", ["/?next=/b?c=1", "http://example.org/index.html?a", "HTTP://example.org"])
def test_every_form_of_target_is_understood(get, target):
    assert get(target).body == FILES["index.html"]


def test_every_answer_has_a_date(get):
    for response in (get("/"), get("/none", status=404), get("/", method="PUT", status=405)):
        assert abs(email.utils.parsedate_to_datetime(response.headers["Date"]).timestamp() - time.time()) < 600


@pytest.mark.parametrize("headers", [{"Range": "lines=1-2"}, {"Range": "bytes=0-1", "If-Range": '"old"'}])
def test_a_range_that_may_not_fit_gets_the_whole(get, headers):
    assert get("/a.png", **headers).body == FILES["a.png"]


def test_subtitles_are_sent_as_utf8(get):
    response = get("/film.vtt")
    assert (response.type, response.body.decode()) == ("text/vtt; charset=UTF-8", FILES["film.vtt"].decode("cp1251"))


def test_binaries_and_ranges_pass_untouched(get):
    response = get("/a.png", "no-such")
    assert (response.type, response.body) == ("image/png", FILES["a.png"])
    assert get("/a.png", status=206, Range="bytes=70000-70009").body == FILES["a.png"][70000:70010]
    assert get("/a.png", status=206, Range="bytes=-3").body == FILES["a.png"][-3:]
    assert get("/a.png", Range="bytes=999999-").body == FILES["a.png"]


def test_nothing_outside_or_private_is_served(get, site):
    paths = "/../outside.txt /%2e%2e/outside.txt /ja/..%2f..%2foutside.txt /out.txt /up/outside.txt /old/a.txt /up"
    for path in [*paths.split(), f"/{site.parent}/outside.txt", "/.git/config", "/git/config", "/php.txt", "/pipe"]:
        get(path, status=404)
    for path in "/index.php", "/index.php.bak", "/index.php~":
        get(path, status=403)
    get("/index.php.html")
    get("/index.php%00.txt", status=400)
    assert get("/home.html").body == FILES["index.html"]


def test_folders_and_methods(get):
    assert get("/ja?a=1", status=301).headers["Location"] == "./ja/?a=1"
    assert get("/ja/").body == FILES["ja/index.htm"]
    assert get("/", method="DELETE", status=405).headers["Allow"] == "GET, HEAD"


def test_a_body_is_not_taken_for_a_request(port):
    body = b"GET / HTTP/1.1\r\n\r\n"
    with socket.create_connection(("127.0.0.1", port), timeout=30) as connection:
        connection.sendall(b"POST / HTTP/1.1\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))
        answer = connection.makefile("rb").read()
    assert answer.count(b"HTTP/1.1 ") == 1 and b"Connection: close" in answer


def test_a_query_too_long_to_repeat_in_a_redirect_is_refused(get):
    get("/ja?" + "<" * 30_000, status=414)
    get("/ja?" + "<" * 16_000, status=301)


def test_it_says_why_it_cannot_start(run, site, port):
    assert "Address already in use" in run("serve", "--port", str(port), site, exit=2).messages
    assert "Not a directory" in run("serve", site / "index.html", exit=2).messages
    assert "0 to 65535" in run("serve", "--port", "70000", site, exit=2).messages


def test_chromium_shows_the_right_text(browser, port):
    for path, text in ("", RUSSIAN), ("lies.html", RUSSIAN), ("ja", JAPANESE):
        browser.get(f"http://127.0.0.1:{port}/{path}")
        assert browser.find_element("tag name", "p").text == text
    assert browser.title == JAPANESE
