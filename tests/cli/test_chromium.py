"""Compares the encoding that we choose for generated pages with Chromium's `document.characterSet`."""

import os
import random
import re
import threading
from collections import Counter
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

COUNT = int(os.environ.get("CHARSIFT_PAGES", "120"))
LABELS = ["koi8-r", "Shift_JIS", "latin2", " gbk ", "UTF-8", "utf-16", "x-user-defined", "iso-2022-kr", "bogus", ""]
METAS = [
    "<meta charset='{}'>",
    '<META CHARSET = "{}" />',
    "<meta/charset={}>",
    "<meta http-equiv=Content-Type content='text/html; charset={}'>",
    "<meta content=\"charset = '{}'\" http-equiv='content-type'>",
    "<meta name=x content='text/html; charset={}'>",
    "<meta charset='{}' http-equiv=content-type content='charset=big5'>",
    "<meta charset='{}' charset=euc-kr>",
]
HIDING_PLACES = ["<!-- {} -->", "<!-->{}", '<link title="{}">', "<?x {}", "</x {}"]
RAW_TEXT = ["<script>{}</script>", "<style>{}</style>", "<title>{}</title>", "<textarea>{}</textarea>"]
FILLERS = ["<!doctype html>", "<html><head>", "\n ", "</head><body>", "<p>text", f"<!--{'x' * 1100}-->"]
HEADERS = ["", "", "", "; charset={}", ';CHARSET="{}"', "; x=y; charset={}; charset=big5"]
MARKS = [(b"", "ascii")] * 12 + [(b"\xef\xbb\xbf", "ascii"), (b"\xff\xfe", "utf-16-le"), (b"\xfe\xff", "utf-16-be")]
# Where Chromium departs from the standard; docs/decoding.md lists them.
DEPARTURES = {
    "repeated attribute": rb" charset=euc-kr>",
    "unknown charset beside a pragma": rb"charset='(bogus)?' http-equiv",
    "meta in raw text": rb"<(script|style|title|textarea)><meta",
    "late meta outside the head": rb"(?=.*(<body|<p>|<textarea|</x).*<meta).{1024,}<meta",
}


@dataclass
class Page:
    header: str
    body: bytes


def generate(rng):
    def meta():
        return rng.choice(METAS).format(rng.choice(LABELS))

    makers = [meta, lambda: rng.choice(HIDING_PLACES).format(meta()), lambda: rng.choice(RAW_TEXT).format(meta())]
    makers += [lambda: rng.choice(FILLERS)] * 2
    text = f'<?xml version="1.0" encoding="{rng.choice(LABELS)}"?>' if rng.random() < 0.15 else ""
    text += "".join(rng.choice(makers)() for _ in range(rng.randint(1, 5)))
    mark, codec = rng.choice(MARKS)
    return Page("text/html" + rng.choice(HEADERS).format(rng.choice(LABELS)), mark + text.encode(codec))


def chromium_encodings(browser, pages):
    """Loads each page in a frame of a windows-1252 page, which is then the default."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            page = pages[int(self.path[1:])] if self.path[1:].isdigit() else Page("text/html;charset=latin1", b"<body>")
            self.send_response(200)
            self.send_header("Content-Type", page.header)
            self.end_headers()
            self.wfile.write(page.body)

        def log_message(self, *_):
            pass

    script = """const [count, done] = arguments, found = [], frame = document.createElement("iframe");
        frame.src = "/0";
        frame.onload = () => found.push(frame.contentDocument.characterSet) < count
            ? frame.contentWindow.location.replace("/" + found.length) : done(found);
        document.body.append(frame);"""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            browser.get(f"http://127.0.0.1:{server.server_port}/")
            browser.set_script_timeout(60 + len(pages))
            return browser.execute_async_script(script, len(pages))
        finally:
            server.shutdown()


def test_every_difference_is_one_that_the_standard_explains(run, browser):
    rng = random.Random(1)
    pages = [generate(rng) for _ in range(COUNT)]
    differences = Counter()
    for page, theirs in zip(pages, chromium_encodings(browser, pages), strict=True):
        ours = run("detect", "--brief", "--content-type", page.header, stdin=page.body).stdout.decode().strip()
        if ours != theirs:
            kinds = [kind for kind, pattern in DEPARTURES.items() if re.search(pattern, page.body, re.I | re.S)]
            assert kinds, (page, ours, theirs)
            differences[kinds[0]] += 1
    print(f"{COUNT} pages: {dict(differences)}")
    assert differences.total() < COUNT / 5
