import os
import re
import resource
import subprocess

import pytest

TEXT = "Свежий хлеб каждое утро, и пироги с капустой по выходным.\n"
PAGE = f"<html><head><meta charset=windows-1251></head><p>{TEXT}"
CONVERTED = PAGE.replace("windows-1251", "UTF-8").encode()


@pytest.fixture
def page(tmp_path):
    path = tmp_path / "page.html"
    path.write_bytes(PAGE.encode("cp1251"))
    return path


def test_an_unmappable_character_stops_with_its_place(run):
    result = run("convert", "-t", "latin1", stdin="é\n5 €".encode(), exit=1)
    assert result.stdout == b"\xe9\n5 "
    assert re.search(r"offset 5, line 2 \(bytes E2 82 AC\): U\+20AC \(€\).*ISO-8859-1.*--unmappable", result.messages)


@pytest.mark.parametrize(
    "arguments,expected,message",
    [
        (["-c", "-t", "ascii"], b"caf ", "2 characters that US-ASCII lacks dropped"),
        (["--to-code=ASCII//IGNORE"], b"caf ", "1 malformed sequence"),
        (["-t", "ascii//TRANSLIT//IGNORE"], b"cafe EUR", "approximated"),
        (["-cst", "latin1//"], b"caf\xe9 ", None),
        (["-t", "latin1", "--errors", "replace", "--unmappable", "question"], b"caf\xe9 ??", "replaced with ?"),
    ],
)
def test_iconv_flags_and_policies(run, arguments, expected, message):
    result = run("convert", "--from-code", "UTF-8//", *arguments, stdin="café €".encode() + b"\xff")
    assert result.stdout == expected
    assert message in result.messages if message else not result.messages


def test_the_list_of_names_is_as_scripts_expect(run):
    assert {b"UTF-8//", b"CP932//", b"LATIN1//", b"CP1251//"} <= set(run("convert", "-l").stdout.splitlines())


@pytest.mark.parametrize(
    "arguments,expected",
    [
        ([], b"a"),
        (["-t", "latin1"], b"a"),
        (["--bom", "keep"], b"\xef\xbb\xbfa"),
        (["--bom", "keep", "-t", "latin1", "--declare"], b"a"),
        (["-t", "utf-8-sig"], b"\xef\xbb\xbfa"),
        (["-t", "utf-16"], b"\xff\xfea\0"),
        (["-t", "utf-16be"], b"\0a"),
    ],
)
def test_byte_order_marks(run, arguments, expected):
    assert run("convert", *arguments, stdin=b"\xef\xbb\xbfa").stdout == expected


@pytest.mark.parametrize(
    "arguments", [["-t", "latin1", "--bom", "add"], ["-t", "replacement"], ["-t", "ascii//FAST"], ["--in-place"]]
)
def test_impossible_requests_are_wrong_usage(run, arguments):
    assert run("convert", *arguments, exit=2).messages


def test_joined_files_get_one_mark(run, page):
    assert run("convert", "-t", "utf-16", page, page).stdout == (PAGE * 2).encode("utf-16")


def test_a_stale_declaration_is_pointed_out(run, page):
    assert "still declares windows-1251; --declare" in run("convert", page).messages


def test_appending_to_the_input_is_refused(run, page):
    with page.open("ab") as output:
        assert "also the output" in run("convert", page, stdout=output, exit=2).messages


@pytest.mark.parametrize("destination", [["--in-place"], ["-o", "page.html"]])
class TestWhollyOldOrWhollyNew:
    def test_after_bad_data(self, run, page, destination):
        run("convert", "-t", "ascii", page, *destination, exit=1)
        assert page.read_bytes() == PAGE.encode("cp1251")
        assert os.listdir(page.parent) == ["page.html"]

    def test_after_a_write_failure(self, run, page, destination):
        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64))

        assert "too large" in run("convert", page, *destination, preexec_fn=limit_file_size, exit=2).messages
        assert page.read_bytes() == PAGE.encode("cp1251")
        assert os.listdir(page.parent) == ["page.html"]

    def test_hard_links_are_parted_only_by_force(self, run, page, destination):
        os.link(page, page.with_name("twin"))
        assert "hard links" in run("convert", "--declare", page, *destination, exit=2).messages
        assert page.stat().st_nlink == 2
        run("convert", "--declare", "--force", page, *destination)
        assert page.read_bytes() == CONVERTED


def test_a_kill_leaves_the_old_file(program, page):
    with subprocess.Popen([program, "convert", "-f", "cp1251", "-o", page], stdin=subprocess.PIPE) as process:
        # More than a pipe holds, so the command has begun to write when this returns.
        process.stdin.write(TEXT.encode("cp1251") * 50000)
        process.stdin.flush()
        process.kill()
    assert page.read_bytes() == PAGE.encode("cp1251")


@pytest.mark.parametrize(
    "codec,arguments",
    [
        ("cp1251", []),
        ("cp1251", ["--declare"]),
        ("cp1251", ["-f", "cp1251"]),
        ("cp1251", ["-f", "cp1251", "-t", "utf-16be"]),
        ("cp1251", ["-f", "cp1251", "-t", "koi8-r"]),
        ("cp1251", ["-f", "cp1251", "-t", "utf-7"]),
    ],
)
def test_running_twice_changes_nothing_more(run, page, codec, arguments):
    page.write_bytes(PAGE.encode(codec))
    run("convert", "--in-place", *arguments, page, exit=0)
    once = page.read_bytes(), page.stat().st_ino
    assert once[0] != PAGE.encode(codec)
    run("convert", "--in-place", *arguments, page)
    assert (page.read_bytes(), page.stat().st_ino) == once


def test_valid_utf8_is_skipped_unless_forced(run, page):
    page.write_bytes("café".encode())
    assert "skipped: it is valid UTF-8" in run("convert", "--in-place", "-f", "latin1", page).messages
    run("convert", "--in-place", "-f", "latin1", "--force", page)
    assert page.read_bytes().decode() == "cafÃ©"


@pytest.mark.parametrize("command", ["convert", "decode"])
def test_writing_onto_the_input_has_the_guards_of_in_place(run, page, command):
    page.write_bytes("café".encode())
    assert "skipped: it is valid UTF-8" in run(command, "-f", "latin1", "-o", page, page).messages
    assert page.read_bytes().decode() == "café"


def test_devices_are_written_not_replaced(run, page):
    assert run("convert", "--declare", "-o", "/dev/stdout", page).stdout == CONVERTED
    assert "No space left" in run("convert", "-o", "/dev/full", page, exit=2).messages


@pytest.mark.parametrize(
    ("document", "arguments", "warning"),
    [
        ("<a>é</a>", ["--type", "xml", "-t", "latin1"], "it will be read as UTF-8"),
        ("\ufeff<html><p>é", [], "only its byte order mark declared"),
        ("\ufeff<meta charset=utf-8>é", ["-t", "latin1"], "still declares utf-8"),
        ("<html><head></head>é", ["-t", "cp850", "--declare"], "browsers do not read"),
        ("<meta charset=utf-8>é", ["-t", "ascii", "--unmappable", "html"], None),
    ],
)
def test_output_that_would_be_misread_gets_a_warning(run, document, arguments, warning):
    messages = run("convert", *arguments, stdin=document.encode()).messages
    assert warning in messages if warning else "--declare" not in messages
