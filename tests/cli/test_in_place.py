"""`--in-place` overwrites nothing on a doubt, and judges the whole file."""

import pytest

RUSSIAN = "Свежие блины с вареньем и сметаной каждый день, приходите к нам в гости.\n"
FRENCH = "Une crêpe légère, déjà prête à côté de la fenêtre.\n"
CHINESE = "欢迎光临，我们的煎饼每天都是新鲜的，请从前门进来。"
TAIWANESE = "歡迎光臨，我們的煎餅每天都是新鮮的。"
KOREAN = "우리 가게에 오신 것을 환영합니다."
PLAIN = b"Nothing but ASCII in this line.\n" * 40000
LONG_FRENCH = FRENCH.encode("cp1252") * 25000
commands = pytest.mark.parametrize(
    "command", [["convert", "--in-place"], ["decode", "-o", "a.html"]], ids=lambda c: c[0]
)

DOUBTFUL = {
    "Russian behind a gap": (FRENCH.encode("cp1252") + PLAIN + RUSSIAN.encode("cp1251"), "--from windows-1251"),
    "Russian behind French": (LONG_FRENCH + RUSSIAN.encode("cp1251") * 100, "--from windows-1251"),
    "UTF-8 behind a gap": (FRENCH.encode("cp1252") + PLAIN + RUSSIAN.encode(), "mixes UTF-8"),
    "one line of UTF-8": (LONG_FRENCH + FRENCH.encode() + LONG_FRENCH, "mixes UTF-8"),
    "legacy behind UTF-8": (RUSSIAN.encode() + PLAIN + RUSSIAN.encode("cp1251"), "mixes UTF-8"),
    "legacy behind a mark": (FRENCH.encode("utf-8-sig") + PLAIN + FRENCH.encode("cp1252"), "mixes UTF-8"),
    "false label": (f"<meta charset=iso-8859-1>{CHINESE}".encode("gbk"), "--from GBK"),
    "no declaration": (f'<?xml version="1.0" encoding="utf-8"?><a>{CHINESE}</a>'.encode("gbk"), "--from GBK"),
    "mixed": (RUSSIAN.encode("cp1251") * 3 + RUSSIAN.encode(), "mixes UTF-8"),
    "guess": (b"\xe4\xf8", "only a guess"),
}


@commands
@pytest.mark.parametrize("name", DOUBTFUL)
def test_a_doubtful_file_is_left_alone(run, tmp_path, command, name):
    data, reason = DOUBTFUL[name]
    (tmp_path / "a.html").write_bytes(data)
    messages = run(*command, "a.html", exit=1).messages
    assert reason in messages and "--from" in messages
    assert (tmp_path / "a.html").read_bytes() == data


@commands
@pytest.mark.parametrize(
    ("text", "codec", "options"),
    [
        (f"<meta charset=iso-8859-1>{CHINESE}", "gbk", ["--from", "gbk"]),
        (f"<meta charset=iso-8859-1>{CHINESE}", "gbk", ["--trust", "bytes"]),
        (PLAIN.decode() + RUSSIAN, "koi8-r", []),
        (RUSSIAN + PLAIN.decode() + RUSSIAN, "cp1251", []),
        (CHINESE * 30000, "gbk", []),
        (FRENCH * 25000, "cp1252", []),
        (RUSSIAN, "utf-16", []),
        (f"{TAIWANESE}感覺，{TAIWANESE}", "big5", []),
        (f"{KOREAN} 짤 {KOREAN} 컁컁", "cp949", []),
    ],
    ids=["from", "overruled", "late", "gap", "one line", "long", "UTF-16", "Big5 like UTF-8", "Korean like UTF-8"],
)
def test_a_settled_file_is_converted_once(run, tmp_path, command, text, codec, options):
    (tmp_path / "a.html").write_bytes(text.encode(codec))
    for _ in range(2):
        run(*command, *options, "a.html")
        assert (tmp_path / "a.html").read_bytes() == text.encode()


def test_migrate_judges_the_whole_file_too(run, tmp_path):
    data = DOUBTFUL["Russian behind a gap"][0]
    (tmp_path / "site").mkdir()
    (tmp_path / "site/a.txt").write_bytes(data)
    assert b"look like windows-1251" in run("migrate", "site", "--apply", "--journal", "journal", exit=1).stdout
    assert (tmp_path / "site/a.txt").read_bytes() == data


@pytest.mark.parametrize(
    ("name", "directive", "rewritten"),
    [
        ("a.jsp", '<%@ page pageEncoding="Cp1251" %>', '<%@ page pageEncoding="UTF-8" %>'),
        ("a.asp", "<%@ Language=VBScript CodePage=1251%>", "<%@ Language=VBScript CodePage=65001%>"),
    ],
)
def test_declare_rewrites_a_directive(run, tmp_path, name, directive, rewritten):
    (tmp_path / name).write_bytes((directive + "да").encode("cp1251"))
    assert "still" in run("convert", name).messages
    assert not run("convert", "--declare", "--in-place", name).messages
    assert (tmp_path / name).read_text() == rewritten + "да"
