"""What the command has to do differently on Windows. tests/windows/os_test.cpp has what needs Windows' own calls."""

import contextlib
import functools
import http.client
import http.server
import os
import pty
import random
import re
import shutil
import ssl
import subprocess
import threading
from pathlib import Path

import pytest

from .conftest import wait_until

TEXT = "今日は朝から雨が降っています。駅前の本屋で新しい小説を買いました。\r\n"
OLD, NEW = TEXT.encode("shift_jis"), TEXT.encode()


def page(label, repeats=1):
    return f"<meta charset={label}>\r\n{TEXT * repeats}".encode(label)


def write_files(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)


def read_files(root):
    return {str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_it_is_on_the_vector_path(run):
    has_avx2 = "avx2" in Path("/proc/cpuinfo").read_text()
    assert (b"(avx" in run("--version").stdout) == has_avx2
    assert run("convert", "-f", "shift_jis", stdin=OLD * 1000).stdout == NEW * 1000


def test_pipes_carry_every_byte(run):
    every = bytes(range(128)) * 2 + b"\r\n\x1a\n"
    assert run("convert", "-f", "utf-8", stdin=every).stdout == every
    assert b"\r" not in run("decode", "absent", exit=2).stderr


def test_names_need_not_fit_a_code_page(run, tmp_path):
    name = "資料/料金表 é я 😀.txt"
    write_files(tmp_path, {name: OLD})
    assert run("detect", name.replace("/", "\\")).stdout.decode().startswith(f"{name}: Shift_JIS")
    run("convert", "--in-place", name)
    run("convert", "-t", "shift_jis", name, "-o", "資料\\写し.txt")
    assert read_files(tmp_path) == {name: NEW, "資料/写し.txt": OLD}
    assert "無い.txt: cannot open: No such file" in run("decode", "無い.txt", exit=2).messages


def test_long_paths_and_names_that_windows_would_change(run, tmp_path):
    names = ["/".join(["d" * 100] * 4) + "/a.txt", "sub/aux.txt", "sub/dot.", "sub/dot"]
    write_files(tmp_path, dict.fromkeys(names, OLD))
    run("convert", "--in-place", *names[:3])
    assert read_files(tmp_path) == dict.fromkeys(names[:3], NEW) | {"sub/dot": OLD}


@pytest.mark.parametrize(
    ("pattern", "matches"),
    [
        ("*.txt", ["B.TXT", "[c].txt", "a.txt", "表.txt"]),
        ("?.txt", ["B.TXT", "a.txt", "表.txt"]),
        ("[c]*", ["[c].txt"]),
        ("s*\\*.*", ["sub/d.txt", "sub/readme"]),
        (".*.txt", [".hidden.txt"]),
    ],
)
def test_wildcards(run, tmp_path, pattern, matches):
    names = ["a.txt", "B.TXT", "[c].txt", "表.txt", ".hidden.txt", "a.txt2", "sub/d.txt", "sub/readme"]
    write_files(tmp_path, dict.fromkeys(names, OLD))
    assert [line.partition(":")[0] for line in run("detect", pattern).stdout.decode().splitlines()] == matches


def test_a_wildcard_that_matches_nothing_is_an_error(run):
    assert "*.txt: cannot open" in run("detect", "*.txt", exit=2).messages


def test_a_path_that_starts_with_a_slash_is_no_option(run, tmp_path):
    write_files(tmp_path, {"a.txt": OLD})
    assert run("decode", tmp_path / "a.txt").stdout == NEW


def test_a_redirection_is_known_for_the_output(program, wine, tmp_path):
    def shell(line):
        command = ["wine", "cmd", "/c", "Z:" + os.environ["CHARSIFT_EXE"].replace("/", "\\"), *line.split()]
        return subprocess.run(command, cwd=tmp_path, env=wine, stdin=subprocess.DEVNULL, capture_output=True).stderr

    write_files(tmp_path, {"a.txt": OLD})
    assert b"also the output" in shell("convert a.txt >> a.txt")
    assert b"a file of its own" in shell("fix --log a.txt < a.txt")
    write_files(tmp_path, {"lost.txt": b"text"})
    assert b"a file of its own" in shell("fix --original - lost.txt -o a.txt < a.txt")
    assert (tmp_path / "a.txt").read_bytes() == OLD
    (tmp_path / "out.txt").write_bytes(b"~")
    shell("census . >> out.txt")
    counted = (tmp_path / "out.txt").read_bytes()
    assert b"U+4ECA" in counted and b"U+007E" not in counted


def test_a_unix_shell_can_redirect_it(run, tmp_path):
    write_files(tmp_path, {"site/a.txt": OLD})
    with open(tmp_path / "out.txt", "wb") as redirected:
        run("census", "site", stdout=redirected)
    assert b"U+4ECA" in (tmp_path / "out.txt").read_bytes()


def test_devices_are_not_replaced(run, tmp_path):
    run("decode", "-o", "nul", stdin=OLD)
    assert run("decode", "NUL").stdout == b"" and read_files(tmp_path) == {}


def test_names_that_differ_only_in_case(run, tmp_path):
    write_files(tmp_path, {"Notes.TXT": OLD, "a/feed.xml": b"<a/>", "b/FEED.XML": b"<b/>", "site/KEEP.TXT": OLD})
    for _ in range(2):  # The output is the input, so the second run finds it converted.
        run("convert", "-f", "shift_jis", "notes.txt", "-o", "NOTES.txt")
    assert "b/FEED.XML" in run("feed", "a", "b", "-o", "out", exit=2).messages
    assert "outside the tree" in run("migrate", "site", "--journal", "SITE\\journal", exit=2).messages
    run("migrate", "site", "--apply", "--journal", "journal", "--skip", "*.txt")
    files = read_files(tmp_path)
    assert (files["Notes.TXT"], files["site/KEEP.TXT"]) == (NEW, OLD) and "NOTES.txt" not in files


def test_the_console_gets_unicode(program, tmp_path):
    (tmp_path / "a.txt").write_bytes(OLD)
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
    with subprocess.Popen([program, "decode", "a.txt", "無い"], cwd=tmp_path, **streams):
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert TEXT[:10] in shown.decode() and "無い" in shown.decode()


def test_a_closed_pipe_ends_it_quietly(program, tmp_path):
    (tmp_path / "a.txt").write_bytes(OLD * 50000)
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([program, "decode", "a.txt"], cwd=tmp_path, **streams) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_file_that_another_program_holds_stays_whole(program, run, tmp_path):
    write_files(tmp_path, {"held.txt": OLD * 50000})
    with subprocess.Popen([program, "decode", "held.txt"], cwd=tmp_path, stdout=subprocess.PIPE) as reader:
        reader.stdout.read(10)
        # NTFS would allow this, since the reader does. Wine is like the file systems that do not.
        assert "another program has it open" in run("convert", "--in-place", "held.txt", exit=2).messages
        assert read_files(tmp_path) == {"held.txt": OLD * 50000}
        reader.stdout.read()
    run("convert", "--in-place", "held.txt")
    assert read_files(tmp_path) == {"held.txt": NEW * 50000}


def own_files(root):
    """A kill in the instant before a rename leaves the temporary file."""
    return {name: content for name, content in read_files(root).items() if ".charsift-" not in name}


@pytest.fixture
def kill_midway(program, run, tmp_path):
    """Fills `site` with old files, and kills the command once one of the first has changed. Each must be whole then."""

    def kill_midway(arguments, site, names, old, new, seed):
        watched = site / random.Random(seed).choice(names[: len(names) // 3])
        for _ in range(10):  # On a busy machine the kill may come only after the last file.
            for left in tmp_path.iterdir():
                shutil.rmtree(left)
            write_files(site, dict.fromkeys(names, old))
            with subprocess.Popen([program, *arguments], cwd=tmp_path, stderr=subprocess.DEVNULL) as process:
                wait_until(lambda: watched.stat().st_size != len(old) or process.poll() is not None)
                process.kill()
            run("--version")  # Wine's server has then seen the end of the process.
            files = own_files(site)
            assert sorted(files) == names and set(files.values()) - {old} == {new}
            if old in files.values():
                return
        pytest.fail("the command always ended before the kill")

    return kill_midway


@pytest.mark.parametrize("seed", range(4))
def test_a_kill_of_convert_leaves_each_file_old_or_new(kill_midway, run, tmp_path, seed):
    site, names = tmp_path / "site", [f"頁{number:02}.txt" for number in range(60)]
    convert = ["convert", "--in-place", "site/*.txt"]
    kill_midway(convert, site, names, OLD * 500, NEW * 500, seed)
    run(*convert)
    assert own_files(site) == dict.fromkeys(names, NEW * 500)


def test_a_kill_while_writing_leaves_no_other_file(program, tmp_path):
    (tmp_path / "a.txt").write_bytes(OLD)
    arguments = [program, "convert", "-f", "shift_jis", "-o", "a.txt"]
    with subprocess.Popen(arguments, cwd=tmp_path, stdin=subprocess.PIPE) as process:
        process.stdin.write(OLD * 50000)
        process.stdin.flush()
        assert len(os.listdir(tmp_path)) == 2
        process.kill()
    wait_until(lambda: os.listdir(tmp_path) == ["a.txt"])
    assert (tmp_path / "a.txt").read_bytes() == OLD


@pytest.mark.parametrize("seed", range(4))
def test_a_killed_migration_is_finished_or_taken_back(kill_midway, run, tmp_path, seed):
    site, names = tmp_path / "サイト", [f"部{number // 50}/頁{number:03}.html" for number in range(200)]
    old, new = page("Shift_JIS", 20), page("UTF-8", 20)
    migrate = ["migrate", "サイト", "--journal", "記録"]
    kill_midway([*migrate, "--apply"], site, names, old, new, seed)
    assert "unfinished" in run(*migrate).messages
    if seed % 2:
        run(*migrate, "--apply")
        assert read_files(site) == dict.fromkeys(names, new)
    run(*migrate, "--undo")
    assert read_files(site) == dict.fromkeys(names, old)


def test_serving_and_fetching(program, run, tmp_path):
    write_files(tmp_path, {"site/頁.html": page("Shift_JIS"), "site/a.php": b"<?php", "site/.env": b"", "above": b""})
    arguments = [program, "serve", "site", "--port", "0"]
    with subprocess.Popen(arguments, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as server:
        try:
            port = int(re.search(rb":(\d+)/", server.stdout.readline())[1])
            assert run("decode", f"http://127.0.0.1:{port}/頁.html?a=*").stdout.decode().endswith(TEXT)
            for other_name in ["/A.PHP", "/a.php.", "/a.php::$DATA", "/%5C.env", "/x%5C..%5C..%5Cabove", "/nul"]:
                with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
                    connection.request("GET", other_name)
                    assert connection.getresponse().status in (403, 404), other_name
        finally:
            server.kill()


def test_https_needs_a_trusted_certificate(run, tmp_path, monkeypatch):
    for name in ("ours", "other"):
        make = f"openssl req -x509 -newkey rsa:2048 -nodes -keyout {name}.key -out {name} -subj /CN={name}"
        subprocess.run([*make.split(), "-addext", "subjectAltName=IP:127.0.0.1"], cwd=tmp_path, check=True)
    write_files(tmp_path, {"site/a.html": page("Shift_JIS")})
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "ours", tmp_path / "ours.key")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"https://127.0.0.1:{server.server_port}/a.html"
        monkeypatch.setenv("CURL_CA_BUNDLE", "other")
        assert "certificate" in run("decode", url, exit=2).messages
        monkeypatch.setenv("CURL_CA_BUNDLE", "ours")
        assert run("decode", url).stdout.decode().endswith(TEXT)
        server.shutdown()
