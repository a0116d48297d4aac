"""CR, LF and CR LF each end a line, in every command that names one."""

import json

import pytest

pytestmark = pytest.mark.parametrize("end", ["\n", "\r\n", "\r"], ids=["LF", "CRLF", "CR"])


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_text_filter_names_the_line_of_its_first_fault(run, end):
    # An odd length makes some read end between a CR and its LF.
    text = f"abc{end}" * 100_000 + "\x01"
    assert "line 100001" in run("escape", "--context", "xml", stdin=text.encode(), exit=1).messages


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_bom_names_the_line_of_each_mark(run, end, encoding):
    # In UTF-16 and UTF-32 the two letters hold the bytes of CR and LF.
    text = "\ufeff" + f"\u0d0a\u0a0d😀{end}" * 150_000 + "\ufeff\r\ufeff\n\ufeff"
    marks = records(run("bom", "list", "--json", stdin=text.encode(encoding)))
    assert [mark["line"] for mark in marks] == [1, 150_001, 150_002, 150_003]


def test_feed_and_census_name_the_line_and_column(run, tmp_path, end):
    (tmp_path / "a.xml").write_bytes(end.join(["<a>", "", "<b/>", "xy☃</a>"]).encode())
    assert "a.xml:4:3:" in run("feed", "a.xml", exit=1).messages
    assert "a.xml:4:3" in run("census", "a.xml").stdout.decode()


def test_migrate_names_the_line_of_a_change(run, tmp_path, end):
    (tmp_path / "site").mkdir()
    page = end.join(["<html>", "<head>", "", "<meta charset=windows-1251>", "<p>Свежий хлеб каждый день"])
    (tmp_path / "site/a.html").write_bytes(page.encode("cp1251"))
    [plan] = records(run("migrate", "site", "--json", "--journal", "journal"))
    assert [change["line"] for change in plan["edits"]] == [4]
