"""Whoever follows the first advice of `check` ends with the right text."""

import json
import re
import subprocess

import pytest

TEXTS = {
    "cp1251": "Свежие блины с вареньем и сметаной каждый день, приходите в гости.",
    "koi8-r": "Летом мы открыты до полуночи, а зимой закрываемся рано.",
    "cp1252": "Une crêpe légère, déjà prête à côté de la fenêtre.",
    "iso8859-2": "Příliš žluťoučký kůň úpěl ďábelské ódy na řece.",
    "gbk": "欢迎光临，我们的煎饼每天都是新鲜的。 女 模 请从前门进来。",
    "big5": "歡迎光臨，我們的煎餅每天都是新鮮的。",
    "cp932": "毎朝、焼きたてのパンをお届けします。表のドアからお入りください。",
    "euc-kr": "우리 가게에 오신 것을 환영합니다. 매일 아침 빵을 굽습니다.",
    "utf-8": "Größere Änderungen — «дорогие гости», 欢迎.",
}
LABELS = ["", "utf-8", "iso-8859-1", "windows-1251", "big5", "gb2312", "euc-kr", "shift_jis", "utf_8", "latin-2"]


def page(label, body):
    return b"<!doctype html><html><head>%s<title>a</title></head><p>%s" % (
        f'<meta charset="{label}">'.encode() if label else b"",
        body,
    )


def check(program, folder, *arguments):
    """By path, the findings."""
    result = subprocess.run([program, "check", "--json", *arguments], cwd=folder, capture_output=True)
    found = {}
    for finding in map(json.loads, result.stdout.splitlines()):
        found.setdefault(finding["path"], []).append(finding)
    return found


def follow(run, path, advice):
    """Returns whether the advice was something to carry out."""
    label = re.search(r'(?:declare|write) "([\w-]+)"|<meta charset="(utf-8)">', advice)
    command = re.search(r"charsift ((?:convert|fix|bom) .*)", advice)
    if label:
        meta = f'<head><meta charset="{label[1] or label[2]}">'.encode()
        path.write_bytes(re.sub(rb"<head>(<meta[^>]*>)?", meta, path.read_bytes()))
    if command:
        run(*command[1].split(), path)
    return bool(label or command)


def test_the_first_advice_ends_in_the_right_text(run, program, tmp_path):
    pages = {
        f"{codec}.{label}.html": (text, page(label, text.encode(codec)))
        for codec, text in TEXTS.items()
        for label in LABELS
    }
    for codec in ("cp1251", "cp1252", "gbk"):
        for label in ("", "utf-8", codec):
            text = TEXTS[codec].replace(" 女 模 ", "")
            pages[f"mixed.{codec}.{label}.html"] = (
                f"{text}\n{text}",
                page(label, text.encode(codec) + b"\n" + text.encode()),
            )
    for name, (_, data) in pages.items():
        (tmp_path / name).write_bytes(data)
    found = check(program, tmp_path, *pages)
    assert set(pages) - set(found) == {"utf-8.utf-8.html"}
    assert [name for name in found if not follow(run, tmp_path / name, found[name][0]["advice"])] == []
    texts = run("decode", *pages).stdout.decode().split("<!doctype html>")[1:]
    assert [name for name, text in zip(pages, texts, strict=True) if not text.endswith(pages[name][0])] == []
    for name, findings in found.items():
        if {"wrong-declaration", "mixed-encodings"} & {finding["rule"] for finding in findings}:
            assert len({finding["advice"] for finding in findings}) == 1, name
        assert name.startswith("mixed") == any(finding["rule"] == "mixed-encodings" for finding in findings), name


@pytest.mark.parametrize(
    ("label", "rules"), [("windows-1251", []), ("utf-8", ["malformed-bytes", "wrong-declaration"])]
)
def test_a_style_sheet_inherits_its_pages_encoding(program, tmp_path, label, rules):
    sheet = f"/* {TEXTS['cp1251']} */".encode("cp1251")
    (tmp_path / "a.html").write_bytes(page(label, b"<link rel=stylesheet href=a.css>"))
    (tmp_path / "a.css").write_bytes(b"@import 'b.css';" + sheet)
    (tmp_path / "b.css").write_bytes(sheet)
    found = check(program, tmp_path, "a.css", "b.css", "a.html")
    assert [finding["rule"] for finding in found.get("a.css", [])] == rules
    assert {finding["advice"] for finding in found.get("b.css", [])} <= {'start it with @charset "windows-1251";'}
    assert bool(rules) == ("b.css" in found)
    assert rules or found["a.html"][0]["advice"].endswith("charsift migrate")
