"""The command `fix` on JSON, CSV, HTML and XML."""

import csv
import io
import json

import pytest

NAMES = ["Zoë’s “café”", "Århus", "São Tomé", "5 € – ½", "Müller", 'L"Haÿ, Paris', "Ñuñoa\nSantiago", "œuvre"]
JAPANESE = [
    "ポスターを表示する",
    "能力とソフトの一覧",
    "これは予定表",
    "新しい構造の十分な説明",
    "東京タワーのポイント",
]


def garble(text):
    return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in text.encode())


def table(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def people(name=str, city=str):
    return [["id", "name", "Straße"]] + [[number, name(one), city(one)] for number, one in enumerate(NAMES * 2)]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.txt", "a.log", "export"])
def test_json_is_known_by_its_extension_or_content(run, tmp_path, name):
    (tmp_path / name).write_text('{"t":"caf\\u00c3\\u00a9"}\n')
    assert "offset 9, line 1" in run("fix", "--check", name, exit=1).messages
    assert run("fix", name).stdout == b'{"t":"caf\\u00e9"}\n'
    assert run("fix", "--check", "--type", "text", name).messages == ""


@pytest.mark.parametrize("ascii", [True, False])
@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_of_a_social_network(run, ascii, codec):
    def export(spell):
        messages = [{"sender": spell(one), "content": spell(f"{one} 😀"), spell("größe"): 1.50} for one in NAMES]
        return json.dumps({"title": spell("Été"), "messages": messages}, indent=2, ensure_ascii=ascii)

    fixed = run("fix", stdin=export(lambda text: text.encode().decode("latin-1")).encode(codec)).stdout
    assert fixed == export(str).encode("utf-8" if codec == "utf-16" else codec)


def test_the_log_has_the_changes_as_they_are_written(run):
    given = b'{"a":"K\xf6ln"}\n{"a":"caf\\u00c3\\u00a9"}\n'
    changes = map(json.loads, run("fix", "--check", "--log", "-", stdin=given, exit=1).stdout.splitlines())
    assert [(one["line"], one["offset"], one["size"], one["after"]) for one in changes] == [
        (1, 7, 1, "ö"),
        (2, 22, 12, "\\u00e9"),
    ]


@pytest.mark.parametrize(
    ("field", "repaired"),
    [("a", "1"), ("b", "234"), ("c", "25"), ("b.c", "2"), ("größe", "4")],
)
def test_a_field_of_json_is_a_key_or_a_path(run, field, repaired):
    def document(right):
        one, two, three, four, five = ("café" if str(number) in right else "cafÃ©" for number in range(1, 6))
        key = "größe" if field == "b" and right else garble("größe")
        return json.dumps({"a": one, "b": [{"c": [two], "d": three, key: four}], "c": five}).encode()

    assert run("fix", "--field", field, stdin=document("")).stdout == document(repaired)


def test_a_repair_never_repeats_a_key(run):
    for given in '{"cafÃ©":1,"café":2}', '{"café":1,"x":{"y":0},"cafÃ©":2}':
        result = run("fix", stdin=given.encode())
        assert result.stdout.decode() == given
        assert "would repeat a key" in result.messages
    assert run("fix", stdin='[{"cafÃ©":1},{"café":2}]'.encode()).stdout.decode() == '[{"café":1},{"café":2}]'


def test_what_stops_being_json_is_still_repaired(run):
    def lines(word, escaped):
        return f'{{"a":"{escaped}"}}\n{{"a":"{word} cut\nplain {word}\n{{"a":"{escaped}"}}\n'.encode()

    given = lines("cafÃ©", "caf\\u00c3\\u00a9")
    result = run("fix", stdin=given)
    assert result.stdout == lines("café", "caf\\u00e9")
    assert "warning" not in result.messages
    assert "not JSON in 2 places, the first at offset 29, line 2" in run("fix", "--type", "json", stdin=given).messages
    assert "not JSON" in run("fix", stdin=given + b"plain caf\\u00c3\\u00a9\n").messages


@pytest.mark.parametrize(
    "dialect",
    [
        {},
        {"delimiter": ";", "quoting": csv.QUOTE_ALL},
        {"delimiter": "\t", "lineterminator": "\n"},
        {"delimiter": "|", "quoting": csv.QUOTE_NONNUMERIC},
        {"doublequote": False, "escapechar": "\\"},
        {"quoting": csv.QUOTE_NONE, "escapechar": "\\"},
        {"quotechar": "'", "quoting": csv.QUOTE_ALL},
    ],
)
@pytest.mark.parametrize("field", ["name", " NAME", "2"])
def test_a_field_of_csv_is_a_title_or_a_number(run, dialect, field):
    result = run("fix", "--field", field, stdin=table(people(garble, garble), **dialect).encode())
    assert result.stdout.decode() == table(people(str, garble), **dialect)
    assert "warning" not in result.messages


@pytest.mark.parametrize("top", ["", "\ufeff", "sep=;\r\n", "Straße;;\r\n;;\r\n", "Export of 1 May, by name\r\n\r\n"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le"])
def test_tables_as_spreadsheets_save_them(run, top, codec):
    mark = "\ufeff" if codec != "utf-8" and top != "\ufeff" else ""
    given = mark + top + table(people(garble, garble), delimiter=";") + ";;\r\n\r\n"
    fixed = run("fix", "--field", "Straße", stdin=given.encode(codec)).stdout.decode("utf-8-sig")
    assert fixed == top.lstrip("\ufeff") + table(people(garble, str), delimiter=";") + ";;\r\n\r\n"


def test_a_garbled_title_is_named_as_it_should_be(run):
    given = "id,GrÃ¶ÃŸe,b\n1,cafÃ©,cafÃ©\n"
    assert run("fix", "--field", "Größe", stdin=given.encode()).stdout.decode() == "id,Größe,b\n1,café,cafÃ©\n"


def test_each_column_is_its_own_evidence(run):
    def rows(spell):
        names = ["Müller", "São Tomé", "Århus", "Ñuñoa"] * 10 + ["NESTLÉ", "Ø"]
        return table([[spell(name), "“AMANHÃ”" if number % 2 else "NESTLÉ®"] for number, name in enumerate(names)])

    assert run("fix", stdin=rows(garble).encode()).stdout.decode() == rows(str)


@pytest.mark.parametrize("codec", ["utf-8", "cp1252"])
def test_hive_is_no_binary_data(run, codec):
    def rows(spell):
        return "".join(
            f"{n}\x01{spell('Köln')}\x02{spell('Málaga')}\x01k\x03{spell('café')}\x01\\N\n" for n in range(3)
        )

    assert run("fix", stdin=rows(garble if codec == "utf-8" else str).encode(codec)).stdout.decode() == rows(str)


@pytest.mark.parametrize(
    ("codec", "words"),
    [
        ("cp932", JAPANESE),
        ("gbk", ["我們的億萬個問題", "這個東西很誠實", "中國的經濟發展"]),
        ("cp1252", ["café", "Zoë", "Müller"]),
    ],
)
def test_a_legacy_table_is_decoded_whole(run, codec, words):
    rows = [[word, word, str(number)] for number, word in enumerate(words * 6)]
    text = "a|b|c\n" + table(rows, delimiter="|")
    assert run("fix", stdin=text.encode(codec)).stdout.decode() == text

    result = run("fix", "--field", "b", stdin=text.encode(codec))
    half = b"".join(b"%b|%b|%b\r\n" % (a.encode(codec), b.encode(), c.encode()) for a, b, c in rows)
    assert result.stdout == b"a|b|c\n" + half
    assert "the result is not all UTF-8" in result.messages


def test_a_second_byte_is_no_escape_in_json(run):
    text = "".join(json.dumps({"a": word, "b": "x"}, ensure_ascii=False) + "\n" for word in JAPANESE * 3)
    result = run("fix", "--type", "json", stdin=text.encode("cp932"))
    assert result.stdout.decode() == text
    assert "warning" not in result.messages


def test_a_field_that_is_not_there_is_a_failure(run, tmp_path):
    for name, given in ("a.csv", "a,b\n1,cafÃ©\n"), ("a.json", '{"b":"cafÃ©"}'), ("a.html", "<b>cafÃ©"):
        (tmp_path / name).write_text(given)
        assert '"z", so nothing is repaired' in run("fix", "--field", "z", "--in-place", name, exit=1).messages
        assert (tmp_path / name).read_text() == given
    assert run("fix", "--field", "z", stdin=b"").messages == ""
    assert 'warning: no key is named "z"' in run("fix", "--field", "z", "--field", "b", "a.json").messages
    assert "needs --type json or csv" in run("fix", "--field", "b", "--type", "xml", "a.json", exit=2).messages


@pytest.mark.parametrize("row", ['"open,cafÃ©', "1,2,cafÃ©"])
def test_a_broken_row_is_told_only_where_columns_matter(run, row):
    given = f"a,b\n1,cafÃ©\n{row}\n3,cafÃ©\n".encode()
    assert "line 3; the columns may be wrong" in run("fix", "--field", "b", stdin=given).messages
    result = run("fix", "--type", "csv", stdin=given)
    assert result.stdout == given.replace("Ã©".encode(), "é".encode())
    assert "warning" not in result.messages


@pytest.mark.parametrize(
    ("page", "codec"),
    [
        ("<meta charset={}><p>Žluťoučký kůň &lt;", "iso-8859-2"),
        ('<html><meta http-equiv="Content-Type" content="text/html; charset={}"><p>Мир', "koi8-r"),
        ('<?xml version="1.0" encoding="{}"?><a>Köln</a>', "iso-8859-1"),
        ('<?xml version="1.0" encoding="{}"?><a>Köln</a>', "utf-16"),
    ],
)
def test_a_true_declaration_is_followed_and_rewritten(run, page, codec):
    result = run("fix", stdin=page.format(codec).encode(codec))
    assert result.stdout.decode() == page.format("UTF-8")
    assert "warning" not in result.messages


@pytest.mark.parametrize(
    ("given", "flags"),
    [
        ("<meta charset=latin1><p>cafÃ©".encode(), []),
        (b"<meta charset=latin1><p>K\xf6ln", ["--type", "text"]),
        (b"<meta charset=latin1><p>K\xf6ln<?php echo $row ?>", []),
        (b"<meta charset=latin1>" + b"<p>plain" * 40_000 + b"<p>K\xf6ln", []),
        (b'@charset "latin1"; /* K\xf6ln */', []),
        (b"/*!40101 SET NAMES latin1 */;\nINSERT INTO t VALUES ('K\xf6ln');\n", []),
        (b"SET client_encoding = 'latin1';\nCOPY t (a) FROM stdin;\nK\xf6ln\n", []),
    ],
    ids=range(7),
)
def test_any_other_false_label_is_told(run, given, flags):
    assert 'line 1 still declares "latin1"' in run("fix", *flags, stdin=given).messages


def test_a_label_that_stays_true_is_left_in_silence(run):
    result = run("fix", stdin=b"<meta charset=latin1><p>caf&Atilde;&copy;")
    assert result.stdout == b"<meta charset=latin1><p>caf&eacute;"
    assert "warning" not in result.messages


def test_a_dump_points_to_sql(run):
    assert "charsift sql" in run("fix", stdin="INSERT INTO t VALUES ('cafÃ©');\n".encode()).messages


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_late_legacy_byte_has_its_true_place(run, line_end):
    start = ('{"a":"Zoë"}'.encode() + line_end) * 50_000 + b'{"a":"K'
    result = run("fix", stdin=start + b'\xf6ln"}')
    assert result.stdout == start + 'öln"}'.encode()
    assert f"at offset {len(start)}, line 50001" in result.messages


@pytest.mark.parametrize(
    ("flags", "markup"),
    [
        (["--fold-typography"], '<script>a = "“x”"</script>'),
        (["--fold-typography"], '<?xml version="1.0"?><a><!-- a — b --></a>'),
        (["--fold-typography"], "<p><?php echo 'it’s' ?>"),
        (["--unescape"], '<script>a = "&quot;"</script>'),
        (["--unescape"], '<?xml version="1.0"?><a><![CDATA[ ]]&gt; ]]></a>'),
        (["--normalize", "nfkc"], "<style>/* ＊／ */</style>"),
        (["--normalize", "nfc"], "<p>\u0338"),
    ],
)
def test_a_further_change_that_no_reference_can_make_safe_is_withheld(run, flags, markup):
    result = run("fix", *flags, stdin=markup.encode())
    assert result.stdout.decode() == markup
    assert "damage is left in 1 place" in result.messages or "damage is left in 2 places" in result.messages


def test_a_further_change_that_makes_no_syntax_reaches_scripts_and_cdata(run):
    before, after = '<?xml version="1.0"?><a><![CDATA[“ﬁ”]]></a>', '<?xml version="1.0"?><a><![CDATA["fi"]]></a>'
    assert run("fix", "--fold-typography", stdin=before.encode()).stdout.decode() == after
    result = run("fix", "--fold-typography", stdin="<script>'ﬁn cafÃ© …'</script>".encode())
    assert result.stdout.decode() == "<script>'fin café ...'</script>"
