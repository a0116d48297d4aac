"""Fixtures for the tests of the npm package and the playground."""

import contextlib
import functools
import http.server
import os
import subprocess
import threading
from pathlib import Path

import pytest

from cli.conftest import ROOT


@pytest.fixture(scope="session")
def js_dist(tmp_path_factory):
    """A folder with the tarball and the playground: a fresh one, unless CHARSIFT_JS_DIST names another."""
    if "CHARSIFT_JS_DIST" in os.environ:
        return Path(os.environ["CHARSIFT_JS_DIST"]).resolve()
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([ROOT / "scripts/build-js", folder], check=True)
    return folder


@contextlib.contextmanager
def serve(folder):
    """Gives the address of a static server, and the list of the paths that it is asked for."""
    requests = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *_):
            requests.append(self.path)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()
