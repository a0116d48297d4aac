import unicodedata

import pytest

TEXT = "Vie\u0302\u0323t ﬁ 한 \u1112\u1161\u11ab Å\r\n"


@pytest.mark.parametrize("form", ["NFC", "NFD", "NFKC", "NFKD"])
def test_each_form_agrees_with_python(run, form):
    normal = unicodedata.normalize(form, TEXT).encode() * 20_000
    assert run("normalize", "--form", form, stdin=TEXT.encode() * 20_000).stdout == normal
    assert run("normalize", "--form", form, "--check", stdin=normal).stdout == b""
    result = run("normalize", "--form", form, "--check", stdin=normal + "\u212b\n".encode(), exit=1)
    assert f"offset {len(normal)}, line 20001: not in {form}" in result.messages


def test_in_place_changes_only_the_form(run, tmp_path):
    files = {
        "marked.txt": "\ufeffe\u0301".encode(),
        "wide.txt": "e\u0301".encode("utf-16"),
        "legacy.txt": b"caf\xe9 au lait",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    assert run("normalize", "--in-place", *files).messages.count("skipped") == 2
    assert {name: (tmp_path / name).read_bytes() for name in files} == files | {"marked.txt": "\ufeffé".encode()}


@pytest.mark.parametrize("options", [[], ["--check"]])
def test_an_endless_run_of_marks_is_refused(run, tmp_path, options):
    (tmp_path / "marks.txt").write_text("x\na" + "\u0301\u0323" * 2_500_000, encoding="utf-8")
    assert (
        "offset 2, line 2: a character with more than 65536 bytes"
        in run("normalize", *options, "marks.txt", exit=1).messages
    )
