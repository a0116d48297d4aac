"""The man page and the completions, tried in the real formatter and shells."""

import os
import pty
import re
import select
import shutil
import subprocess

import pytest

# What is typed, and the only way to go on.
COMPLETIONS = [
    ("charsift conv", "convert"),
    ("charsift url en", "encode"),
    ("charsift convert --unmap", "--unmappable"),
    ("charsift convert --unmappable transl", "translit"),
    ("charsift convert -t shift_jisx", "shift_jisx0213"),
    ("charsift url encode --set special", "special-query"),
    ("charsift encodings gb18", "gb18030"),
]
FILES = [("charsift decode bake", "bakery.html"), ("charsift decode -o bake", "bakery.html")]


def tool(name):
    return shutil.which(name) or pytest.skip(f"needs {name}")


@pytest.fixture
def generate(run, tmp_path):
    def generate(kind, name):
        (tmp_path / "bakery.html").touch()
        (tmp_path / name).write_bytes(run("--generate", kind).stdout)
        return str(tmp_path / name)

    return generate


def test_the_man_page_has_every_command_and_option(run, generate):
    page = generate("man", "charsift.1")
    lint = subprocess.run([tool("mandoc"), "-Tlint", "-Wwarning", page], capture_output=True, text=True).stdout
    assert [line for line in lint.splitlines() if "missing date" not in line] == []
    text = re.sub(".\b", "", subprocess.check_output(["mandoc", "-Tutf8", page], text=True))
    commands = re.findall(r"^  ([a-z]+)  ", run("--help").stdout.decode(), re.M)
    assert "decode" in commands
    for command in [*commands, "url encode"]:
        assert f"\n   charsift {command}\n" in text
        for option in re.findall(r"--[a-z-]+", run(*command.split(), "--help").stdout.decode()):
            assert option in text


@pytest.mark.parametrize(
    ("typed", "word"), [*COMPLETIONS, ("charsift convert --bom = k", "keep"), *((typed, "") for typed, _ in FILES)]
)
def test_bash(generate, typed, word):
    """Where nothing is offered, bash itself completes files."""
    script = 'source "$1"; shift; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _charsift; echo "${COMPREPLY[*]}"'
    offered = subprocess.check_output(
        ["bash", "-c", script, "-", generate("bash", "script"), *typed.split()], text=True
    )
    assert offered == word + "\n"


def test_fish(generate, tmp_path):
    script = f"source {generate('fish', 'script')}"
    script += "".join(f"; complete -C '{typed}'" for typed, _ in COMPLETIONS + FILES)
    options = {"cwd": tmp_path, "env": os.environ | {"HOME": str(tmp_path)}, "text": True}
    offered = subprocess.check_output([tool("fish"), "--no-config", "-c", script], **options)
    assert [line.split("\t")[0] for line in offered.splitlines()] == [word for _, word in COMPLETIONS + FILES]


def test_zsh(generate, tmp_path):
    """zsh completes only at a terminal. The command is a function that logs what it was given."""
    generate("zsh", "_charsift")
    setup = "fpath=($PWD $fpath); autoload compinit; compinit -u -D; charsift() { echo ${@[-1]%=} >>log }\n"
    terminal, child_end = pty.openpty()
    streams = {"stdin": child_end, "stdout": child_end, "stderr": child_end}
    with subprocess.Popen([tool("zsh"), "-f", "-i"], cwd=tmp_path, start_new_session=True, **streams) as shell:
        try:
            os.write(terminal, (setup + "".join(f"{typed}\t\n" for typed, _ in COMPLETIONS + FILES)).encode())
            os.write(terminal, b"echo finished $((6 * 7))\n")
            shown = b""
            while b"finished 42" not in shown:
                assert select.select([terminal], [], [], 60)[0], shown
                shown += os.read(terminal, 4096)
        finally:
            shell.kill()
            os.close(terminal)
            os.close(child_end)
    assert (tmp_path / "log").read_text().split() == [word for _, word in COMPLETIONS + FILES], shown


def test_wrong_usage(run):
    assert "bash" in run("--generate", "csh", exit=2).messages
    assert "takes no command" in run("--generate", "man", "decode", exit=2).messages
