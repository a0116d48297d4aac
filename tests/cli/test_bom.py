import json

import pytest

MARK = b"\xef\xbb\xbf"
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01" + MARK + bytes(range(256))
UNTOUCHABLE = {
    "image.png": PNG,
    "legacy.txt": "Le café était déjà très animé\n".encode("cp1252"),
    "declared.html": b"<meta charset=shift_jis><p>plain",
    "gbk.html": b"<meta charset=gbk><p>" + MARK + b"\xa1",
    "wide.txt": "é\n".encode("utf-16"),
    "wider.txt": "é\n".encode("utf-32"),
}


def write_tree(folder, files):
    for name, content in files.items():
        (folder / name).write_bytes(content)


def read_tree(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_marks_are_found_across_reads_and_only_on_code_units(run, tmp_path, encoding):
    # In UTF-16 the last four characters hold a mark's bytes, but not on a unit.
    line, count = "\ufeffï»¿ \uff01\u01fe\uff01\u4eff\ufe01\n", 70_000
    (tmp_path / "a.txt").write_bytes((line * count).encode(encoding))
    size, mark_size = len(line.encode(encoding)), len("\ufeff".encode(encoding))
    rows = run("bom", "list", "a.txt").stdout.decode().splitlines()
    assert len(rows) == 2 * count
    assert rows[-1] == f"a.txt:{count}: misread byte order mark (ï»¿) at offset {size * (count - 1) + mark_size}"
    kept = "" if encoding == "utf-8" else "\ufeff"
    assert run("bom", "strip", "--all", "a.txt").stdout == (kept + line[1:] * count).encode(encoding)
    assert run("bom", "strip", "--all", "--misread", "a.txt").stdout == (kept + line[4:] * count).encode(encoding)


def test_list_gives_json(run, tmp_path):
    write_tree(tmp_path, {"a.txt": b"a\n" + MARK, "image.png": PNG})
    found = json.loads(run("bom", "list", "--json", ".").stdout)
    assert found == {"path": "./a.txt", "kind": "inner", "encoding": "UTF-8", "offset": 2, "line": 2}


@pytest.mark.parametrize(
    ("arguments", "before", "after"),
    [
        (["strip"], MARK * 2 + b"a\r\n" + MARK, b"a\r\n" + MARK),
        (["strip"], MARK, b""),
        (["strip", "--all"], MARK + b"a\xff" + MARK, b"a\xff"),
        (["add"], "é\r\n".encode(), MARK + "é\r\n".encode()),
        (["add"], b"plain", MARK + b"plain"),
    ],
)
def test_a_tree_is_changed_once_and_only_where_it_is_safe(run, tmp_path, arguments, before, after):
    write_tree(tmp_path, UNTOUCHABLE | {"a.txt": before})
    for _ in range(2):
        assert "image.png: left as it is" in run("bom", *arguments, "--in-place", ".").messages
        assert read_tree(tmp_path) == UNTOUCHABLE | {"a.txt": after}
    for content in UNTOUCHABLE.values():
        assert run("bom", *arguments, stdin=content).stdout == content


@pytest.mark.parametrize("arguments", [["add"], ["strip", "--all"]])
def test_a_long_ascii_start_proves_nothing(run, tmp_path, arguments):
    files = {"late.txt": b"a" * 2_000_000 + b"\xb0" + MARK}
    write_tree(tmp_path, files)
    assert "offset 2000000: not valid UTF-8" in run("bom", *arguments, "--in-place", "late.txt", exit=1).messages
    assert read_tree(tmp_path) == files


def test_add_takes_the_named_encoding_and_marks_joined_files_once(run, tmp_path):
    assert run("bom", "add", "--from", "utf-16be", stdin=b"\0a").stdout == b"\xfe\xff\0a"
    write_tree(tmp_path, {"a": b"1", "b": b"2"})
    assert run("bom", "add", "a", "b").stdout == MARK + b"12"


def test_risks_are_named(run):
    assert "windows-1251 takes effect" in run("bom", "strip", stdin=MARK + b"<meta charset=cp1251>").messages
    assert "#!" in run("bom", "add", stdin=b"#!/bin/sh\n").messages
    assert "--in-place" in run("bom", "strip", ".", exit=2).messages
