"""The accidents that cost other converters' users their data, tried on every command that they could befall."""

import io
import os
import resource
import signal
import subprocess
import tarfile

import pytest
from archives import http, record

# Each command has something to change in this.
TEXT = "<p>Le cafe\u0301 d\u2019e\u0301te\u0301 &#146; & le cafÃ© de la fenÃªtre %41 €</p>\n"
DOCUMENT = ("\ufeff" + TEXT).encode()
INPUTS = {
    "bom add": TEXT.encode(),
    "feed": "<p>d’été</p>".encode(),
    "warc": record(http(TEXT)),
}
IN_PLACE = ["convert --in-place", "bom strip --in-place", "bom add --in-place", "normalize --in-place"]
IN_PLACE += ["fix --in-place", "check --fix --select control-reference"]
FILTERS = ["decode", "convert", "escape", "unescape", "url encode", "url decode", "bom strip", "bom add", "normalize"]
FILTERS += ["fix", "feed"]
REPORTERS = ["census", "check", "warc"]
REPLACERS = IN_PLACE + [f"{command} -o page.html" for command in FILTERS]
PRINTERS = FILTERS + REPORTERS + ["detect", "bom list"]


@pytest.fixture
def old(command):
    return next((data for name, data in INPUTS.items() if command.startswith(name)), DOCUMENT)


@pytest.fixture
def page(tmp_path, old):
    path = tmp_path / "page.html"
    path.write_bytes(old)
    return path


def words(command):
    return [*command.split(), "page.html"]


@pytest.mark.parametrize("command", FILTERS)
def test_the_output_may_be_the_input(run, command, page, old):
    page.write_bytes(b"<a>" + old * 5000 + b"</a>" if command == "feed" else old * 5000)
    expected = run(*words(command)).stdout
    run(*words(command), "-o", "page.html")
    assert page.read_bytes() == expected


@pytest.mark.parametrize("command", REPORTERS)
def test_a_report_does_not_replace_its_input(run, command, page, old):
    assert run(*words(command), "-o", "page.html", exit=2).messages
    assert page.read_bytes() == old


@pytest.mark.parametrize("command", REPLACERS)
class TestReplacing:
    @pytest.mark.parametrize("handling", [signal.SIG_IGN, signal.SIG_DFL], ids=["ignored", "default"])
    def test_a_failed_write_leaves_the_old_file(self, run, command, page, old, handling):
        def limit_file_size():
            signal.signal(signal.SIGXFSZ, handling)
            resource.setrlimit(resource.RLIMIT_FSIZE, (8, 8))

        result = run(*words(command), preexec_fn=limit_file_size, restore_signals=False, exit=2)
        assert "too large" in result.messages
        assert page.read_bytes() == old
        assert os.listdir(page.parent) == ["page.html"]

    @pytest.mark.parametrize("call", ["write", "fsync", "rename,renameat,renameat2"])
    def test_a_kill_leaves_the_old_file(self, program, command, page, old, call):
        killer = ["strace", "-f", "-o", "/dev/null", "-e", f"trace={call}", "-e", f"inject={call}:signal=KILL"]
        result = subprocess.run([*killer, program, *words(command)], cwd=page.parent, capture_output=True)
        assert result.returncode == -signal.SIGKILL, result.stderr
        assert page.read_bytes() == old

    def test_mode_owner_attributes_and_symbolic_links_survive(self, run, command, page, old):
        real = page.rename(page.with_name("real"))
        page.symlink_to("real")
        owner = (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
        os.chown(real, *owner)
        real.chmod(0o2751)
        try:
            os.setxattr(real, "user.origin", b"old site")
        except OSError:
            pytest.skip("this file system has no extended attributes")
        before = real.stat()
        run(*words(command))
        status = real.stat()
        assert page.is_symlink() and status.st_ino != before.st_ino
        assert (status.st_mode & 0o7777, status.st_uid, status.st_gid) == (0o2751, *owner)
        assert os.getxattr(real, "user.origin") == b"old site"

    def test_hard_links_are_not_parted(self, run, command, page, old):
        os.link(page, page.with_name("twin"))
        assert "hard links" in run(*words(command), exit=2).messages
        assert (page.stat().st_nlink, page.read_bytes()) == (2, old)


@pytest.mark.parametrize("command", IN_PLACE)
def test_running_twice_changes_nothing_more(run, command, page, old):
    run(*words(command))
    once = page.read_bytes(), page.stat().st_ino
    assert once[0] != old
    run(*words(command))
    assert (page.read_bytes(), page.stat().st_ino) == once


def tar_of_text():
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        member = tarfile.TarInfo("page.html")
        member.size = len(DOCUMENT) * 500
        tar.addfile(member, io.BytesIO(DOCUMENT * 500))
    return archive.getvalue()


@pytest.mark.parametrize("command", [*IN_PLACE, "migrate --apply"])
@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + DOCUMENT, tar_of_text()], ids=["png", "tar"])
def test_binaries_are_left_alone(run, command, tmp_path, data):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/data").write_bytes(data)
    arguments = ["--journal", "journal", "site"] if "migrate" in command else ["site/data"]
    run(*command.split(), *arguments)
    assert (tmp_path / "site/data").read_bytes() == data


@pytest.mark.parametrize(
    "command,status",
    [("decode", 0), ("convert", 1), ("escape", 1), ("unescape", 1), ("normalize", 1), ("fix", 0), ("url encode", 1)],
)
def test_a_cut_last_character_is_reported_and_costs_nothing_else(run, command, status):
    text = "Свежий хлеб каждое утро".encode()
    result = run(*command.split(), stdin=text + b"\xd0", exit=status)
    assert result.stdout.startswith(run(*command.split(), stdin=text).stdout)
    assert f"offset {len(text)}" in result.messages


@pytest.mark.parametrize("command", [*PRINTERS, "migrate"])
class TestStandardOutput:
    @pytest.fixture
    def arguments(self, command, page):
        return ["migrate", "."] if command == "migrate" else words(command)

    def test_a_full_disk_is_exit_2(self, run, arguments):
        with open("/dev/full", "wb") as full:
            assert "No space left" in run(*arguments, stdout=full, exit=2).messages

    def test_a_closed_pipe_is_quiet(self, run, arguments):
        reader, writer = os.pipe()
        os.close(reader)
        assert run(*arguments, stdout=writer, exit=-signal.SIGPIPE).messages == ""
        os.close(writer)
