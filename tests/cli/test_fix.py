"""The command `fix`."""

import json
import random
import sqlite3

import pytest

GARBLED = "plain\nItâ€™s a cafÃƒÂ©\n".encode()
REPAIRED = "plain\nIt’s a café\n".encode()


def test_repairs_and_counts(run):
    result = run("fix", stdin=GARBLED)
    assert result.stdout == REPAIRED
    assert "repaired 2 places, the first at offset 8, line 2" in result.messages


def test_clean_text_passes_in_silence(run):
    result = run("fix", stdin=REPAIRED)
    assert (result.stdout, result.messages) == (REPAIRED, "")


def test_explain_tells_the_story(run):
    assert "UTF-8 read as windows-1252, twice: 1 place" in run("fix", "--explain", stdin=GARBLED).messages
    assert "nothing to repair" in run("fix", "--explain", stdin=REPAIRED).messages


def test_check_only_reports(run):
    result = run("fix", "--check", stdin=GARBLED, exit=1)
    assert result.stdout == b""
    assert "line 2" in result.messages
    assert run("fix", "--check", stdin=REPAIRED).messages == ""


def test_the_log_replays_the_repair(run, tmp_path):
    damaged = GARBLED + "Córdoba\n".encode("cp1252")
    repaired = run("fix", "--log", "log.jsonl", stdin=damaged).stdout
    changes = [json.loads(line) for line in (tmp_path / "log.jsonl").read_text().splitlines()]
    assert [change["line"] for change in changes] == [2, 2, 3]
    for change in reversed(changes):
        begin, end = change["offset"], change["offset"] + change["size"]
        before = bytes.fromhex(change["before_hex"]) if "before_hex" in change else change["before"].encode()
        assert damaged[begin:end] == before
        damaged = damaged[:begin] + change["after"].encode() + damaged[end:]
    assert damaged == repaired == REPAIRED + "Córdoba\n".encode()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--check", "--in-place", "a.txt"], "--check writes nothing"),
        (["--log", "a.txt", "a.txt"], "a file of its own"),
        (["--log", "./a.txt", "--in-place", "a.txt"], "a file of its own"),
        (["--log", "-", "a.txt"], "a file of its own"),
        (["--from", "utf-16", "a.txt"], "not a legacy encoding"),
    ],
)
def test_wrong_usage_touches_nothing(run, tmp_path, arguments, message):
    (tmp_path / "a.txt").write_bytes(GARBLED)
    assert message in run("fix", *arguments, exit=2).messages
    assert (tmp_path / "a.txt").read_bytes() == GARBLED


def test_in_place_repairs_text_and_skips_binaries(run, tmp_path):
    image = b"\x89PNG\r\n\x1a\n" + GARBLED
    (tmp_path / "a.txt").write_bytes(GARBLED)
    (tmp_path / "b.png").write_bytes(image)
    assert "b.png: skipped" in run("fix", "--in-place", "a.txt", "b.png").messages
    assert (tmp_path / "a.txt").read_bytes() == REPAIRED
    assert (tmp_path / "b.png").read_bytes() == image
    assert run("fix", "b.png").stdout == image


def test_from_names_the_encoding_of_the_other_bytes(run):
    assert run("fix", "--from", "latin9", stdin="é ".encode() + b"5 \xa4\n").stdout == "é 5 €\n".encode()


def test_warns_of_losses_and_of_serialized_lengths(run):
    assert "cannot be recovered" in run("fix", stdin="â€œwellâ€\ufffd\n".encode()).messages
    assert "PHP-serialized" in run("fix", stdin='a:1:{i:0;s:7:"cafÃ©";}\n'.encode()).messages
    assert "PHP" not in run("fix", stdin='a:1:{i:0;s:1:"a";} cafÃ©\n'.encode()).messages


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], "“e\u0301” &amp;eacute;"),
        (["--unescape"], "“e\u0301” é"),
        (["--fold-typography"], '"e\u0301" &amp;eacute;'),
        (["--normalize", "nfc"], "“é” &amp;eacute;"),
    ],
)
def test_flags_ask_for_more(run, flags, expected):
    assert run("fix", *flags, stdin="“e\u0301” &amp;eacute;".encode()).stdout.decode() == expected


def test_a_mixed_dump_loads_into_sqlite(run):
    names = ["Zoë’s “café”", "Århus", "São Tomé", "5 € – ½", "Müller", "L'Haÿ", "Ñuñoa", "œuvre"]
    rows = [names[number % len(names)] for number in range(240)]
    ways = [str.encode, lambda row: row.encode("cp1252"), lambda row: row.encode().decode("latin-1").encode()]
    dump = b"CREATE TABLE t (name);\n"
    for number, row in enumerate(rows):
        dump += ways[number % 3]("INSERT INTO t VALUES ('{}');\n".format(row.replace("'", "''")))
    database = sqlite3.connect(":memory:")
    database.executescript(run("fix", stdin=dump).stdout.decode())
    assert [name for (name,) in database.execute("SELECT name FROM t")] == rows


def test_each_row_of_a_long_insert_has_its_own_past(run):
    rows = ["le café d'à côté", "Größe", "Blickfeld (360°)", "Málaga", "Òfset Y", "São Tomé", "È tornato"] * 1500

    def dump(rows):
        return "INSERT INTO t VALUES {};\n".format(",".join(f'("{row}")' for row in rows)).encode()

    garbled = [row.encode().decode("latin-1") if number % 2 else row for number, row in enumerate(rows)]
    assert run("fix", stdin=dump(garbled)).stdout == dump(rows)


@pytest.mark.parametrize("insert", [b"INSERT INTO", b"insert into", b"Insert into"])
def test_a_dump_with_binary_keys_is_repaired_around_them(run, insert):
    numbers = random.Random(1)
    escapes = {0: b"\\0", 10: b"\\n", 13: b"\\r", 26: b"\\Z", 34: b'\\"', 39: b"\\'", 92: b"\\\\"}
    keys = [b"".join(escapes.get(byte, bytes([byte])) for byte in numbers.randbytes(16)) for _ in range(300)]

    def dump(name):
        return b"-- A dump\n" + b"".join(b"%b t VALUES (_binary '%b','%b');\n" % (insert, key, name) for key in keys)

    assert run("fix", stdin=dump("cafÃ©".encode())).stdout == dump("café".encode())


def test_short_rows_beside_a_binary_one_are_repaired(run):
    rows, binary = "1,José,Málaga\n2,Zoë,Zürich\n", b"3,\x00\x1a\xff\n"
    filler = b"4,a long row of plain text\n" * 50
    given = filler + rows.encode("cp1252") + binary + rows.encode("cp1252")
    assert run("fix", stdin=given).stdout == filler + rows.encode() + binary + rows.encode()


@pytest.mark.parametrize("correct", ["“AMANHÃ”", "«\xa0un café\xa0»", "12 Å²", 'Ø½" pipe'])
def test_garbled_lines_are_no_evidence_against_a_different_one(run, correct):
    garbled, clean = "Itâ€™s a cafÃ© in MÃ¡laga\n", "It’s a café in Málaga\n"
    given = (garbled + clean) * 40 + correct
    assert run("fix", stdin=given.encode()).stdout.decode() == clean * 80 + correct


def test_a_doubtful_line_is_left_with_a_warning_and_its_runner_up(run):
    given = "plain\nZa¿ó³æ gêœl¹ jaŸñ\n".encode()
    result = run("fix", "--explain", stdin=given)
    assert result.stdout == given
    assert 'declined: windows-1250 read as windows-1252 would make "Zażółć gęślą jaźń"' in result.messages
    assert "the runner-up is" in result.messages
    assert "line 2; if it is, name the two encodings with --written and --read-as" in result.messages
    run("fix", "--check", stdin=given)


@pytest.mark.parametrize(
    "flags", [["--written", "cp1254"], ["--read-as", "latin1"], ["--written", "latin5", "--read-as", "cp1252"]]
)
def test_the_user_names_the_misreading(run, flags):
    assert run("fix", *flags, stdin="Yarýn\r\n".encode()).stdout == "Yarın\r\n".encode()


def test_a_misreading_that_cannot_be_undone_is_refused(run):
    assert "IBM037 cannot be undone line by line" in run("fix", "--written", "cp037", stdin=b"", exit=2).messages
    assert "name two encodings" in run("fix", "--written", "gbk", "--read-as", "gbk", stdin=b"", exit=2).messages


def test_bytes_in_an_unsure_encoding_are_decoded_with_a_warning(run):
    result = run("fix", stdin=b"\xe8\n")
    assert len(result.stdout.decode()) == 2
    assert "which is unsure" in result.messages
    assert "unsure" not in run("fix", "--from", "cp1250", stdin=b"\xe8\n").messages


def test_unescape_joins_surrogates(run):
    given = b"&#55357;&#xDE00; &#55357;&amp; &#56832;"
    assert run("fix", "--unescape", stdin=given).stdout.decode() == "😀 &#55357;& &#56832;"
