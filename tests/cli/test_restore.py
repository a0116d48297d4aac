"""`fix --guess` and `fix --original`."""

import json
import subprocess

import pytest

OLD = "Größe der Tür\nSchöne Grüße aus Köln\nFür später: Äpfel kaufen\n".encode("cp1252")


def test_fix_and_check_name_the_flag_and_guess_nothing(run, tmp_path):
    result = run("fix", stdin="M�ller".encode())
    assert result.stdout.decode() == "M�ller"
    assert "--guess" in result.messages
    (tmp_path / "a.html").write_text("<!doctype html><meta charset=utf-8><p>M�ller", "utf-8")
    assert b"fix --guess" in run("check", "a.html", exit=1).stdout


def test_guesses_are_counted_and_logged(run, tmp_path):
    result = run("fix", "--guess", "--log", "log", stdin="Guten Tag,\nHerr M�ller aus K?ln. ������".encode())
    assert result.stdout.decode() == "Guten Tag,\nHerr Müller aus Köln. ������"
    assert "2 by a guess" in result.messages
    assert "6 damaged characters cannot be recovered" in result.messages
    first, second = map(json.loads, (tmp_path / "log").read_text("utf-8").splitlines())
    assert (first["line"], first["offset"], first["before"], first["after"]) == (2, 16, "M�ller", "Müller")
    assert 0.6 <= first["confidence"] < second["confidence"] <= 1
    assert "Möller" in [other["after"] for other in first["alternatives"]]


@pytest.mark.parametrize(
    "name, options, damaged, text",
    [
        ("a.csv", [], 'n;ort\r\n"Jos�";K�ln\r\nM?ller;Z?rich\r\n', 'n;ort\r\n"José";Köln\r\nMüller;Zürich\r\n'),
        ("a.csv", ["--field", "ort"], "n,ort\nM�ller,K�ln\nM?ller,Z?rich\n", "n,ort\nM�ller,Köln\nM?ller,Zürich\n"),
        ("a.json", [], r'{"K\ufffdln": ["K\ufffdln", "Z?rich"]}', r'{"K\ufffdln": ["K\u00f6ln", "Zürich"]}'),
        ("a.json", ["--field", "b"], '{"a": "K�ln", "b": "K�ln"}', '{"a": "K�ln", "b": "Köln"}'),
        ("a.json", [], r'["K\\ufffdln"]', r'["K\\ufffdln"]'),
        ("a.html", [], "<p>M&ouml;ller und M&#65533;ller", "<p>M&ouml;ller und M&#246;ller"),
        ("a.py", [], r's = "K\ufffdln"', r's = "K\ufffdln"'),
    ],
)
def test_guesses_follow_the_syntax(run, tmp_path, name, options, damaged, text):
    (tmp_path / name).write_bytes(damaged.encode())
    assert run("fix", "--guess", name, *options).stdout.decode() == text


def test_binary_data_is_not_guessed_at(run):
    data = bytes(range(256)) * 8 + " Herr M�ller aus K?ln ".encode() * 3
    assert run("fix", "--guess", stdin=data).stdout == data


def test_the_original_may_come_from_a_pipe(run, tmp_path):
    first, second, third = OLD.decode(errors="replace").splitlines(keepends=True)
    (tmp_path / "new.txt").write_text(third + "neu: café\n" + first.replace("der", "einer") + second, "utf-8")
    result = run("fix", "--original", "-", "--in-place", "new.txt", stdin=OLD)
    assert (tmp_path / "new.txt").read_text("utf-8") == (
        "Für später: Äpfel kaufen\nneu: café\nGröße einer Tür\nSchöne Grüße aus Köln\n"
    )
    assert "warning" not in result.messages


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_what_the_original_lacks_is_reported_or_guessed(run, tmp_path, codec):
    (tmp_path / "old").write_bytes(OLD)
    damaged = (OLD.decode(errors="replace") + "Wir fahren nach M�nchen\n").encode(codec)
    result = run("fix", "--original", "old", stdin=damaged)
    assert result.stdout.decode("utf-8-sig") == OLD.decode("cp1252") + "Wir fahren nach M�nchen\n"
    assert "cannot be aligned with the original in 1 place" in result.messages
    assert "line 4" in result.messages
    assert run("fix", "--original", "old", "--guess", stdin=damaged).stdout.decode().endswith("nach München\n")


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["old", "old", "old", "--check"], "only that file"),
        (["-"], "cannot both be standard input"),
        (["old", "--field", "a"], "leave out --field"),
        (["old", "--log", "old"], "is also the original"),
        (["binary"], "binary data"),
    ],
)
def test_an_original_that_cannot_serve_is_refused(run, tmp_path, arguments, message):
    (tmp_path / "old").write_bytes(OLD)
    (tmp_path / "binary").write_bytes(bytes(range(256)) * 8)
    assert message in run("fix", "--original", *arguments, exit=2).messages
    assert (tmp_path / "old").read_bytes() == OLD


@pytest.mark.parametrize(
    "arguments",
    [
        ["--original", "old.txt", "new.txt", "-o", "old.txt"],
        ["--original", "old.txt", "new.txt", "-o", "./old.txt", "--force"],
        ["--original", "old.txt", "new.txt", "--log", "old.txt"],
        ["--original", "old.txt", "--in-place", "old.txt"],
        ["--original", "-", "new.txt", "-o", "old.txt"],
        ["--original", "-", "new.txt", "--log", "old.txt"],
        ["--log", "old.txt"],
    ],
)
def test_nothing_replaces_the_original_or_standard_input(program, tmp_path, arguments):
    old = tmp_path / "old.txt"
    old.write_bytes("Grüße aus Köln\n".encode("cp1252"))
    (tmp_path / "new.txt").write_bytes(old.read_bytes().decode(errors="replace").encode())
    with old.open("rb") as file:
        result = subprocess.run([program, "fix", *arguments], stdin=file, cwd=tmp_path, capture_output=True)
    assert (result.returncode, old.read_bytes()) == (2, "Grüße aus Köln\n".encode("cp1252"))
    assert b"a file of its own" in result.stderr


@pytest.mark.parametrize("mark", ["?", "\ufffd"])
def test_a_word_too_long_to_guess_is_left(run, mark):
    text = f"a{mark}".encode() * 100
    assert run("fix", "--guess", stdin=text).stdout == text


@pytest.mark.parametrize("flags", [["--guess"], ["--original", "old.html"]])
def test_a_label_that_restored_text_makes_false_is_reported(run, tmp_path, flags):
    page = "<meta charset=iso-8859-1><p>Herr Müller aus Köln"
    (tmp_path / "old.html").write_bytes(page.encode("cp1252"))
    result = run("fix", *flags, stdin=page.encode("cp1252").decode(errors="replace").encode())
    assert result.stdout.decode() == page
    assert 'line 1 still declares "iso-8859-1"' in result.messages


def test_a_guess_in_references_leaves_the_label_true(run):
    result = run("fix", "--guess", stdin=b"<meta charset=iso-8859-1><p>Herr M&#65533;ller")
    assert result.stdout.endswith(b"M&#252;ller") and "declares" not in result.messages
