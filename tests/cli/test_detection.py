"""Guessing, and weighing declarations against bytes."""

import csv
import json
import re
import subprocess
import sys

import pytest

RUSSIAN = "Вчера вечером мы долго гуляли по набережной."
CHINESE = "今天天气很好，我们一起去公园散步。"
POLISH = "W środę pociąg spóźnił się o godzinę."
FRENCH = "L’été à Paris coûte 5 €."


def page(text, codec, meta=None):
    declaration = f'<meta charset="{meta}">' if meta else ""
    return f"<!doctype html>{declaration}<p>{text}</p>".encode(codec)


def served(charset, kind="text/html"):
    return ["--content-type", f"{kind}; charset={charset}"] if charset else []


def detect(run, data, *options):
    return json.loads(run("detect", "--json", *options, stdin=data).stdout)


def test_a_guess_has_a_language_and_alternatives_with_samples(run):
    data = "Są tu już wszyscy.".encode("iso8859_2")
    found = detect(run, data)
    assert (found["encoding"], found["source"], found["language"]) == ("ISO-8859-2", "detected", "pl")
    assert 0.9 < found["confidence"] <= 1
    samples = {other["encoding"]: other["sample"] for other in found["alternatives"]}
    assert samples["windows-1250"] == "S± tu już wszyscy."
    for command, stream in (("detect", "stdout"), ("decode", "stderr")):
        explanation = getattr(run(command, "--explain", stdin=data), stream).decode()
        assert '"Są tu już wszyscy."' in explanation and '"S± tu już wszyscy."' in explanation


def test_only_a_doubtful_guess_is_warned_of(run):
    assert run("decode", stdin=RUSSIAN.encode("koi8_r")).messages == ""
    assert "--from" in run("decode", stdin=b"\xe8").messages


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], "windows-1252"),
        (["--hint-language", "ru"], "windows-1251"),
        (["--hint-url", "https://example.cz/a"], "windows-1250"),
        (["--default", "latin2"], "ISO-8859-2"),
        (["--candidates", "utf8, CP1253"], "windows-1253"),
    ],
)
def test_hints_steer_a_guess(run, options, expected):
    assert detect(run, b"\xe8", *options)["encoding"] == expected


@pytest.mark.parametrize(
    ("names", "message"), [("utf8,koi9-r", "did you mean"), ("cp273", "--from"), (",", "needs names")]
)
def test_bad_candidates_are_refused(run, names, message):
    assert message in run("detect", "--candidates", names, exit=2).messages


@pytest.mark.parametrize(
    ("text", "codec", "header", "meta", "declared"),
    [
        (FRENCH, "utf-8", "ISO-8859-1", None, "windows-1252"),
        ("café", "utf-8", None, "windows-1252", "windows-1252"),
        ("£5", "utf-8", "us-ascii", None, "windows-1252"),
        (RUSSIAN, "utf-8", None, "windows-1251", "windows-1251"),
        (FRENCH, "cp1252", "utf-8", None, "UTF-8"),
        ("un café noir", "cp1252", None, "utf-8", "UTF-8"),
        ("© 2024 Acme", "cp1252", None, "utf-8", "UTF-8"),
        (CHINESE, "gbk", None, "utf-8", "UTF-8"),
        (RUSSIAN, "cp1251", "ISO-8859-1", None, "windows-1252"),
        (CHINESE, "gbk", "ISO-8859-1", None, "windows-1252"),
        ("日本語です", "iso2022_jp", "ISO-8859-1", None, "windows-1252"),
        (RUSSIAN, "koi8_r", None, "windows-1251", "windows-1251"),
        (POLISH, "cp1250", None, "iso-8859-2", "ISO-8859-2"),
        ("Są tu.", "iso8859_2", "windows-1250", "iso-8859-2", "windows-1250"),
        ("și țara", "iso8859_16", "utf-8", "iso-8859-16", "UTF-8"),
        (FRENCH, "utf-8", "utf-16", None, "UTF-16LE"),
        ("plain " * 400, "ascii", "utf-16", None, "UTF-16LE"),
        (RUSSIAN, "utf-16-be", "utf-16", None, "UTF-16LE"),
        (RUSSIAN, "utf-16-le", "utf-8", None, "UTF-8"),
    ],
)
def test_a_false_declaration_is_warned_of_or_overruled(run, text, codec, header, meta, declared):
    data = page(text, codec, meta)
    followed = detect(run, data, *served(header))
    assert followed["encoding"] == declared
    assert "--trust bytes" in " ".join(followed["warnings"])
    assert run("decode", "--trust", "bytes", *served(header), stdin=data).stdout.decode() == data.decode(codec)


@pytest.mark.parametrize(
    ("data", "label", "encoding"),
    [
        (page("și țara", "iso8859_16"), "iso-8859-16", "ISO-8859-16"),
        (page("NESTLÉ®", "cp1252"), "latin1", "windows-1252"),
        (page("Dvořák", "cp1250"), "windows-1250", "windows-1250"),
        (page("Þórður á Ísafirði", "cp1252"), "latin1", "windows-1252"),
        (page("Hermione ha kejañ", "mac_roman"), "macintosh", "macintosh"),
        (page(CHINESE, "gb18030"), "gb18030", "gb18030"),
        (page("שלום עולם", "iso8859_8"), "iso-8859-8-i", "ISO-8859-8-I"),
        (page("日本語です", "iso2022_jp"), "iso-2022-jp", "ISO-2022-JP"),
        (page(FRENCH, "utf-8") + b"\xa9 2024", "utf-8", "UTF-8"),
        (page("café", "utf-8") + b"\xa9 2024", "utf-8", "UTF-8"),
        (b"<p>cut off at caf\xc3", "utf-8", "UTF-8"),
        (CHINESE.encode("utf-16-le"), "utf-16le", "UTF-16LE"),
        (b"\x80\x81\xfe", "x-user-defined", "x-user-defined"),
    ],
)
def test_a_true_declaration_stands(run, data, label, encoding):
    found = detect(run, data, "--trust", "bytes", *served(label))
    assert (found["encoding"], found["source"], found["confidence"]) == (encoding, "header", 1)
    assert found["warnings"] == found["alternatives"] == []


def test_a_misspelt_label_is_a_hint(run):
    data = page("și țara", "iso8859_16", "iso_8859_16")
    assert detect(run, data)["encoding"] != "ISO-8859-16"
    assert detect(run, data, "--trust", "bytes")["encoding"] == "ISO-8859-16"


@pytest.mark.parametrize("kind", ["xml", "css", "json"])
def test_a_format_s_default_can_be_overruled(run, kind):
    data = RUSSIAN.encode("cp1251")
    assert "windows-1251" in detect(run, data, "--type", kind)["warnings"][0]
    assert detect(run, data, "--type", kind, "--trust", "bytes")["encoding"] == "windows-1251"


def test_a_person_and_a_mark_are_never_overruled(run):
    named = detect(run, RUSSIAN.encode(), "--trust", "bytes", "--from", "koi8-r")
    marked = detect(run, b"\xef\xbb\xbf" + RUSSIAN.encode("koi8_r"), "--trust", "bytes")
    assert (named["encoding"], marked["encoding"]) == ("KOI8-R", "UTF-8")
    assert "look like UTF-8" in named["warnings"][0] and "look like KOI8-R" in marked["warnings"][0]


SHEETS = {
    "Müller;Köln\r\nRenée;Orléans": ["cp1252", "mac_roman", "cp850", "cp437"],
    "João;São Paulo\r\nInês;Évora": ["cp1252", "mac_roman", "cp850"],
    "Dvořák;Plzeň\r\nČerný;Ústí nad Labem": ["cp1250", "cp852"],
    "Ayşe Yılmaz;Muğla\r\nÇağla;İzmir": ["cp1254", "cp857"],
    "Иван;Москва\r\nОльга;Тверь": ["cp1251", "mac_cyrillic", "cp866", "cp855"],
    "Γιώργος;Αθήνα\r\nΜαρία;Πάτρα": ["cp1253", "cp737"],
    "山田太郎;東京都\r\n佐藤花子;大阪府": ["cp932"],
    "张伟;北京市\r\n王芳;上海市": ["gbk"],
    "김민준;서울\r\n이서연;부산": ["cp949"],
}


@pytest.mark.parametrize("rows", SHEETS)
def test_sheets_as_spreadsheets_save_them(run, rows):
    text = f"name;city\r\n{rows}\r\n"
    for codec in (*SHEETS[rows], "utf-8", "utf-8-sig", "utf-16", "utf-16-le"):
        assert run("decode", stdin=text.encode(codec)).stdout.decode() == text, codec


NAMES = "café.txt\0naïve.txt\0a\0b\0".encode()


@pytest.mark.parametrize(
    "data",
    [NAMES, b"\1\2\3" + NAMES, b"name.txt\0" * 150_000 + NAMES, NAMES * 9 + b"\xff\0"],
    ids=["nuls", "controls", "beyond the window", "damaged"],
)
def test_binary_data_keeps_its_utf8(run, data):
    assert run("detect", "--brief", stdin=data).stdout == b"binary\n"
    for command in (["decode"], ["convert", "--errors", "replace"]):
        assert run(*command, stdin=data).stdout.decode() == data.decode(errors="replace")


def test_binary_data_with_utf8_contradicts_a_declaration(run):
    header = served("latin1", "text/plain")
    assert "look like UTF-8" in run("decode", *header, stdin=NAMES).messages
    assert run("decode", "--trust", "bytes", *header, stdin=NAMES).stdout == NAMES


@pytest.mark.parametrize("codec", ["utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_a_page_in_utf32_is_not_misread_in_silence(run, codec, mark):
    data = f"{mark}<p>{FRENCH}".encode(codec)
    assert "--from UTF-32" in run("decode", "--type", "html", stdin=data).messages


def test_text_in_no_known_encoding_is_warned_of_and_overrules_nothing(run):
    data = "Le général a décidé de répéter les épreuves. Après la réunion, les élèves étaient fatigués.".encode(
        "hp_roman8"
    )
    found = detect(run, data)
    assert found["warning_codes"] == ["no-encoding-fits"] and found["confidence"] < 0.5
    declared = detect(run, data, "--trust", "bytes", *served("koi8-r", "text/plain"))
    assert (declared["encoding"], declared["warning_codes"]) == ("KOI8-R", ["no-encoding-fits"])


@pytest.mark.parametrize(
    ("text", "codec"), [("Totals for März, by région.\n", "cp037"), (CHINESE, "hz"), ("내일 만나요.", "iso2022_kr")]
)
def test_text_whose_bytes_are_not_ascii_or_only_ascii(run, text, codec):
    assert run("decode", stdin=text.encode(codec)).stdout.decode() == text


def test_senseless_utf8_is_read_as_gbk_but_never_rewritten(run, tmp_path):
    data = "系统,模式\r\n".encode("gbk")
    result = run("decode", stdin=data)
    assert result.stdout.decode() == data.decode("gbk") and "UTF-8 would also fit" in result.messages
    assert run("decode", *served("utf-8", "text/plain"), stdin=data).stdout == data
    (tmp_path / "list.csv").write_bytes(data)
    assert "valid UTF-8" in run("convert", "--in-place", "list.csv").messages
    assert (tmp_path / "list.csv").read_bytes() == data


@pytest.mark.parametrize(
    ("label", "codec", "text"), [("ISO-2022-KR", "iso2022_kr", "내일 만나요."), ("IBM852", "cp852", POLISH)]
)
def test_a_true_declaration_beyond_the_web_is_not_contradicted(run, label, codec, text):
    head = f'<?xml version="1.0" encoding="{label}"?>'
    data = head.encode() + f"<a>{text}</a>".encode(codec)
    for options in (["--trust", "bytes"], ["--type", "html", "--from", label]):
        found = detect(run, data, *options)
        assert (found["encoding"], found["warnings"]) == (label, [])


@pytest.mark.parametrize("codec", ["cp1251", "utf-8"])
def test_a_log_may_start_with_a_long_run_of_nul(run, codec):
    text = "\0" * 100_000 + f"{RUSSIAN}\n" * 3
    result = run("decode", stdin=text.encode(codec))
    assert (result.stdout.decode(), result.messages) == (text, "")
    assert run("detect", "--brief", stdin=b"\0" * 100_000 + b"\1CD001\1\0LINUX" + b" " * 99).stdout == b"binary\n"


def test_a_lone_ff_is_as_little_evidence_as_a_no_break_space(run):
    assert detect(run, b"switch (byte) {\n  case '\xff':\n    break;\n}\n")["warning_codes"] == ["uncertain-guess"]


@pytest.mark.parametrize("separator", "¦§¬þ")
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("city", ["Paris", "Düsseldorf-Süd"])
def test_a_table_s_separator_is_no_letter(run, separator, end, city):
    text = end.join(["Export", "id,name,city", f"1,John,{city}", "", "2,Mary,London", ""]).replace(",", separator)
    for options in ([], served("latin1", "text/csv")):
        result = run("decode", *options, stdin=text.encode("cp1252"))
        assert (result.stdout.decode(), result.messages) == (text, "")


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("id¦name¦city\n1¦Иванов¦Москва\n2¦Петров¦Казань\n", "cp1251"),
        ("şifre girişi\nşehir merkezinde beş\nbaşka bir şey\n", "cp1254"),
        ("2001年 3名\n2002年 5名\n2003年 4名\n2004年 9名\n", "big5"),
    ],
)
def test_fields_and_letters_beside_such_separators(run, text, codec):
    assert run("decode", stdin=text.encode(codec)).stdout.decode() == text


@pytest.mark.parametrize(
    ("start", "source"),
    [
        ("<!-- <?php -->", "meta"),
        ("<TITLE>The <?= tag</TITLE>", "meta"),
        ('<script>open = "<?php"</script>', "meta"),
        ("<title><?= $title ?></title><?php echo '", "detected"),
        ("<!-- <?php --><p><?php echo '", "detected"),
    ],
)
def test_a_mention_of_php_hides_no_meta(run, start, source):
    assert detect(run, f"{start}<meta charset=iso-8859-2>{POLISH}".encode("iso8859_2"))["source"] == source


def test_a_page_is_never_taken_for_dos(run):
    assert not detect(run, page("Dvořák v Plzni, Černý", "cp852"))["encoding"].startswith("IBM85")


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_wide_text_needs_no_mark(run, codec):
    for text in ("name;price\r\n" * 3, "Привет", CHINESE):
        assert run("decode", stdin=text.encode(codec)).stdout.decode() == text


@pytest.mark.parametrize("options", [[], ["--trust", "bytes", *served("latin1", "text/plain")]])
def test_text_after_megabytes_of_ascii(run, tmp_path, options):
    text = "a plain line\n" * 300_000 + RUSSIAN
    (tmp_path / "long.txt").write_bytes(text.encode("koi8_r"))
    assert run("decode", *options, "long.txt").stdout == text.encode()
    assert run("decode", *options, stdin=text.encode("koi8_r")).stdout == text.encode()


@pytest.mark.parametrize(("snippet", "floor"), [(0, 99.0), (64, 98.7), (16, 98.2)])
def test_accuracy_on_the_public_corpus(program, shared, snippet, floor):
    scorer = [sys.executable, shared("tools/score_detection"), "--web-only", "--snippet", str(snippet)]
    command = [shared("corpus/detect/labels.tsv"), program, "detect", "--brief", "--type", "text"]
    report = subprocess.run([*scorer, *command], capture_output=True, text=True, check=True).stdout
    assert float(report.split()[-1].rstrip("%")) >= floor


def corpus_by_encoding(shared):
    labels = shared("corpus/detect/labels.tsv")
    web = re.compile(r"UTF-(8|16)|IBM866|ISO-8859|KOI8|macintosh|windows|x-mac|GBK|Big5|EUC|ISO-2022-JP|Shift_JIS")
    groups = {}
    for row in csv.DictReader(labels.read_text().splitlines(), delimiter="\t"):
        if web.match(row["encoding"]):
            groups.setdefault(row["encoding"], []).append(labels.parent / row["path"])
    return groups


def misread(run, paths, encoding, label):
    options = ["--type", "text", "--trust", "bytes", *served(label, "text/plain")]
    answers = run("detect", "--brief", *options, *paths).stdout.decode().split()
    return [
        f"{path.name}: {encoding} as {answer}"
        for path, answer in zip(paths, answers, strict=True)
        if answer != encoding and run("decode", *options, path).stdout != run("decode", "-f", encoding, path).stdout
    ]


@pytest.mark.parametrize(("label", "floor"), [("UTF-8", 0.985), ("ISO-8859-1", 0.985), (None, 1)])
def test_declarations_on_the_public_corpus(run, shared, label, floor):
    exempt = {"UTF-8": ["UTF-8"], "ISO-8859-1": ["windows-1252", "ISO-8859-15", "macintosh"], None: []}[label]
    groups = {name: paths for name, paths in corpus_by_encoding(shared).items() if name not in exempt}
    misses = [miss for name, paths in groups.items() for miss in misread(run, paths, name, label or name)]
    total = sum(map(len, groups.values()))
    print(f"{total - len(misses)} of {total} are right", misses)
    assert 1 - len(misses) / total >= floor
