"""`charsift sql` on small dumps. tests/release/test_databases.py has those that real servers write and load."""

import gzip
import json
import shutil
import sqlite3
import subprocess

import pytest

NAMES = "/*!40101 SET NAMES {} */;\n"
POSTGRESQL = "SET client_encoding = '{}';\nSET standard_conforming_strings = on;\n"
UTF8_TABLE = "DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci"


def garbled(text, times=1):
    for _ in range(times):
        text = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in text.encode())
    return text


def php(text):
    return f's:{len(text.encode())}:"{text}";'


def quoted(text):
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace('"', '\\"').replace("\n", "\\n") + "'"


def mysql(rows, columns="v text", names="utf8mb4", table="DEFAULT CHARSET=latin1", codec="utf-8"):
    start = f"{NAMES.format(names)}CREATE TABLE `t` ({columns}) {table};\nINSERT INTO `t` VALUES "
    return start.encode() + (rows if isinstance(rows, bytes) else rows.encode(codec)) + b";\n"


def rows_of(result):
    return result.stdout.split(b" VALUES ", 1)[1].removesuffix(b";\n")


@pytest.fixture
def convert(run):
    """Also checks that a second run changes nothing."""

    def convert(dump, *arguments):
        result = run("sql", *arguments, stdin=dump if isinstance(dump, bytes) else dump.encode())
        assert run("sql", stdin=result.stdout).stdout == result.stdout
        run("sql", "--check", stdin=result.stdout)
        return result

    return convert


@pytest.mark.parametrize(("names", "codec"), [("latin1", "cp1252"), ("utf8mb4", "utf-8")])
def test_a_latin1_table_becomes_utf8_however_it_was_dumped(convert, names, codec):
    stored = ["Köln €5", garbled("naïve café"), garbled("It’s déjà vu", 2)]
    result = convert(mysql(",".join(f"('{text}')" for text in stored), names=names, codec=codec))
    assert result.stdout == mysql("('Köln €5'),('naïve café'),('It’s déjà vu')", table=UTF8_TABLE)
    assert "t.v: " in result.messages and "2 repaired" in result.messages


@pytest.mark.parametrize(("names", "codec"), [("latin1", "latin1"), ("utf8mb4", "utf-8")])
def test_a_latin1_column_full_of_utf8_settles_rare_words(convert, names, codec):
    words = ["氬氣", "のぞみ", "bặm", "Nỗ", "億km", "ᚠᚢᚦ", "𒀀", "Größe", "Мир", "été"]
    rows = ",".join(f"('{word}')" for word in words)
    result = convert(mysql(rows.encode() if codec == "latin1" else garbled(rows), names=names), "--explain")
    assert rows_of(result).decode() == rows
    assert "t.v: UTF-8 read as windows-1252: 10 values" in result.messages


def test_a_clean_dump_is_copied(run):
    dump = mysql("('Zoë said \\\"NESCAFÉ®\\\"'),('CHARSET=latin1; SET NAMES latin1'),(NULL)", table=UTF8_TABLE)
    result = run("sql", stdin=dump)
    assert (result.stdout, result.messages) == (dump, "")


@pytest.mark.parametrize("kind", ["blob", "varbinary(9)", "bit(16)", "point", "text CHARACTER SET binary"])
def test_binary_columns_are_copied(convert, kind):
    rows = b"('caf\xc3\x83\xc2\xa9','%s'),(_binary '\xe9\\0\\'',NULL),(0xC383C2A9,NULL)"
    result = convert(mysql(rows % b"caf\xe9", f"b {kind}, v text", names="latin1"))
    assert rows_of(result) == rows % "café".encode()


def test_escapes_keep_their_style(convert):
    rows = "('{0} it''s \"a\"\n'),('{0} it\\'s \\\"a\\\"\\n\\r\\0\\Z\\\\'),(\"{0} '\"\"\"),(N'{0}')"
    assert rows_of(convert(mysql(rows.format("cafÃ©")))).decode() == rows.format("café")


def test_introducers_and_hexadecimal_text(convert):
    rows = b"(_latin1'caf\xe9'),(0x636166e9),(_cp1251 X'CCE8F0'),(CONVERT(0xE9 USING latin1)),(0x61),(UNHEX('E9'))"
    assert rows_of(convert(mysql(rows))).decode() == (
        "(_utf8mb4'café'),(0x636166c3a9),(_utf8mb4 X'D09CD0B8D180'),(CONVERT(0xC3A9 USING utf8mb4)),(0x61),"
        "(UNHEX('C3A9'))"
    )


def test_a_dump_as_binary_has_each_column_in_its_own_encoding(convert):
    columns = "a text, b text CHARACTER SET cp1251, c text COLLATE gbk_bin, d char(2) CHARSET ucs2"
    result = convert(mysql(b"('\xe9t\xe9','\xcc\xe8\xf0','\xd6\xd0\x81\\\\','\\0a\\0b')", columns, names="binary"))
    assert rows_of(result).decode() == "('été','Мир','中乗','ab')"


@pytest.mark.parametrize(
    ("names", "codec", "text"), [("gbk", "gbk", "乗客"), ("sjis", "cp932", "表示の機能"), ("big5", "big5", "成功")]
)
def test_a_second_byte_is_no_backslash(convert, names, codec, text):
    blob = b"'\xe0\\'"
    rows = f"('{text}\\'{text}',".encode(codec) + blob + b")"
    result = convert(mysql(rows, "v text, b blob", names, f"CHARSET={names}"))
    assert rows_of(result).decode() == f"('{text}\\'{text}',0xE05C)"


def test_utf8_in_a_gbk_column(convert):
    result = convert(mysql("('然而随着望远镜的发展')", names="gbk", table="CHARSET=gbk"), "--explain")
    assert rows_of(result).decode() == "('然而随着望远镜的发展')"
    assert "t.v: UTF-8 read as GBK: 1 value" in result.messages


def test_second_bytes_without_a_label_need_from(run):
    dump = "CREATE TABLE `t` (v text) CHARSET=gbk;\nINSERT INTO `t` VALUES ('乗n客');\n".encode("gbk")
    assert "pass --from gbk" in run("sql", stdin=dump, exit=1).messages
    assert rows_of(run("sql", "--from", "gbk", stdin=dump)).decode() == "('乗n客')"


@pytest.mark.parametrize("flags", [(), ("--from", "cp1251")])
@pytest.mark.parametrize(("names", "codec"), [("latin1", "cp1252"), ("utf8mb4", "utf-8")])
def test_russian_in_a_latin1_column(convert, names, codec, flags):
    rows = "('Привет, мир'),('Новости нашего города'),('Вчера вечером мы долго гуляли'),('Да')"
    dump = mysql(rows.encode("cp1251").decode("cp1252"), names=names, codec=codec)
    assert rows_of(convert(dump, *flags)).decode() == rows


def serialized_values(text, length=lambda text: len(text.encode())):
    def string(text):
        return f's:{length(text)}:"{text}";'

    inner = f"a:2:{{i:0;{string(text)}{string('k')}b:1;}}"
    payload = f"x:i:0;a:1:{{i:0;{string(text)}}};m:a:0:{{}}"
    return [
        string(text),
        f"a:3:{{{string(text)}d:-1.5;i:1;N;i:2;{string(text + chr(34) + ';i:0; ' + text)}}}",
        f"a:2:{{i:0;{string(inner)}i:1;{string(string(inner))}}}",
        f'O:8:"stdClass":1:{{{string("title")}{string(text + chr(10))}}}',
        f'C:11:"ArrayObject":{length(payload)}:{{{payload}}}',
        f"user|{string(text)}cart|{inner}",
    ]


@pytest.mark.parametrize(
    ("stored", "length"),
    [
        ("Grüße, café", len),
        (garbled("Grüße, café"), len),
        (garbled("Grüße, café", 2), len),
        (garbled("Grüße, café"), lambda text: len(text.encode())),
        (garbled("Grüße, café", 2), lambda text: len(text.replace(garbled("Grüße, café", 2), garbled("Grüße, café")))),
    ],
    ids=["legacy", "utf8 in latin1", "twice", "intact", "converted since"],
)
def test_serialized_lengths_are_recomputed(convert, stored, length):
    def rows(values):
        return ",".join(f"({quoted(value)})" for value in values)

    result = convert(mysql(rows(serialized_values(stored, length))))
    assert rows_of(result).decode() == rows(serialized_values("Grüße, café"))


def test_what_only_looks_serialized_keeps_its_numbers(convert):
    rows = """('s:5:"hello"; is {0} for s:1:"x";'),('a:2:{{i:0;s:4:"{0}";'),('so s:7:"{0}";')"""
    result = convert(mysql(rows.format("cafÃ©")))
    assert rows_of(result).decode() == rows.format("café")
    assert "serialized strings changed in 3 values" in result.messages


def test_json_is_repaired_through_its_escapes(convert):
    def rows(text):
        values = [json.dumps({"a": text, "b": "x/y"}), json.dumps([php(text)], ensure_ascii=False)]
        return ",".join(f"({quoted(value)})" for value in values)

    assert rows_of(convert(mysql(rows(garbled("“café” 😀")), "j json"))).decode() == rows("“café” 😀")


def test_members_of_an_enum_stay_equal_to_its_values(convert):
    columns = "e enum('{0}','b') DEFAULT '{0}', s set('{0}','{1}')"
    rows = "('{0}','{0},{1}')"
    wrong = [garbled("été"), garbled("Ü")]
    result = convert(mysql(rows.format(*wrong), columns.format(*wrong)))
    assert result.stdout == mysql(rows.format("été", "Ü"), columns.format("été", "Ü"), table=UTF8_TABLE)


GENERAL = "utf8mb4 COLLATE utf8mb4_general_ci"
DECLARATIONS = [
    ("CREATE DATABASE d /*!40100 DEFAULT CHARACTER SET {} */", "latin1", GENERAL),
    ("ALTER DATABASE d CHARSET {}", "cp1251 COLLATE cp1251_bin", "utf8mb4 COLLATE utf8mb4_bin"),
    ("SET NAMES {}", "'latin1' COLLATE 'latin1_german2_ci'", "'utf8mb4' COLLATE 'utf8mb4_german2_ci'"),
    ("SET CHARACTER SET {}", "cp1251", "utf8mb4"),
    ("SET @a = 'latin1', @@session.character_set_client = {}", "utf8", "utf8mb4"),
    ("/*!50003 SET collation_connection = {} */ ", "latin1_swedish_ci", "utf8mb4_general_ci"),
    ("CREATE TABLE t (a text COLLATE {}, b char(1) CHARSET ascii) CHARSET=utf8mb4", "utf8_bin", "utf8mb4_bin"),
    ("CREATE TABLE t (a text CHARSET {} COMMENT 'CHARSET latin1') CHARSET=utf8mb4", "ucs2", GENERAL),
    ("CREATE TABLE t (a text CHARSET {} BINARY) CHARSET=utf8mb4", "latin1", "utf8mb4"),
    ("CREATE TABLE t (a int){} ENGINE=MyISAM", "", " " + UTF8_TABLE),
    ("CREATE VIEW v AS SELECT CAST(a AS CHAR(5) CHARSET {}) FROM t WHERE charset = 'latin1'", "latin1", "utf8mb4"),
    ("USE mysql; CREATE TABLE db (a text) CHARSET={}", "utf8", "utf8"),
]  # fmt: skip


@pytest.mark.parametrize(("statement", "old", "new"), DECLARATIONS)
def test_declarations_are_rewritten(convert, statement, old, new):
    dump = NAMES.format("utf8mb4") + statement + ";\n"
    assert convert(dump.format(old)).stdout.decode() == dump.format(new)


@pytest.mark.parametrize("insert", ["USE b; INSERT INTO t", "INSERT INTO b.t"])
def test_a_table_takes_no_columns_from_its_namesake_in_another_database(convert, insert):
    dump = NAMES.format("utf8mb4") + f"USE a; CREATE TABLE t (v blob) {UTF8_TABLE};\nINSERT INTO t VALUES ('cafÃ©');\n"
    dump += insert + " VALUES ('{}');\n"
    assert convert(dump.format("cafÃ©")).stdout.decode() == dump.format("café")


@pytest.mark.parametrize("path", ['= "$user", public', "TO DEFAULT", "= public"])
def test_a_table_is_known_under_the_schema_that_the_search_path_gave_it(convert, path):
    dump = POSTGRESQL.format("UTF8") + f"SET search_path {path};\nCREATE TABLE t (v bytea, w text);\n"
    dump += "INSERT INTO public.t VALUES ('cafÃ©', '{}');\n"
    assert convert(dump.format("cafÃ©")).stdout.decode() == dump.format("café")


def test_each_statement_is_read_in_the_encoding_in_force(convert):
    def dump(latin1, collation, name):
        return (
            f"SET NAMES {latin1};\nSET @saved = @@character_set_client;\nSET character_set_client = utf8mb4;\n"
            f"CREATE TABLE `t` (`größe` text, b blob) CHARSET={collation};\nSET character_set_client = @saved;\n"
        ).encode() + (
            b"-- %s\nINSERT INTO t (b, `%s`) VALUES ('\xe9','%s');\nDELIMITER $$\n"
            b"CREATE PROCEDURE p() BEGIN # it's\nINSERT INTO t VALUES ('%s;'); END$$\nDELIMITER ;\n"
            b"UPDATE t SET b = '\xe9', `%s` = '%s';\n" % ((name,) * 6)
        )

    result = convert(dump("latin1", "latin1", "größe".encode("cp1252")))
    assert result.stdout == dump("utf8mb4", "utf8mb4 COLLATE=utf8mb4_general_ci", "größe".encode())


def test_a_missing_label_is_added_where_it_lasts(convert):
    dump = (
        b"SET @s = @@character_set_client;\nCREATE TABLE `t` (v text) CHARSET=utf8mb4;\nINSERT INTO t VALUES ('%s');\n"
    )
    assert convert(dump % b"K\xf6ln").stdout == b"SET NAMES utf8mb4;\n" + dump % "Köln".encode()


def test_rows_without_a_schema(convert):
    rows = b"('%s','\x89PNG\\r\\n\\Z\\n\\0\\0\x01'),('a','\xe9'),('b',_binary '\xe9')"
    result = convert(b"SET NAMES latin1;\nINSERT INTO `t` VALUES " + rows % b"caf\xe9" + b";\n")
    assert rows_of(result) == rows % "café".encode()
    assert "no CREATE TABLE" in result.messages and "t.2: binary data" in result.messages


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("label", ["LATIN1", "SQL_ASCII"])
def test_postgresql(convert, label, line_end):
    def dump(label, locale, text):
        return (
            f"{POSTGRESQL.format(label)}CREATE DATABASE d WITH ENCODING = '{label}' LOCALE = '{locale}';\n"
            "\\connect d\n"
            f"{POSTGRESQL.format(label)}CREATE TABLE public.t (v text, b bytea, a text[]);\n"
            "CREATE FUNCTION f() RETURNS text AS $x$ SELECT 'Grüße; $$' $x$; /* /* ' */ */\n"
            "COPY public.t (v, b, a) FROM stdin;\n"
            f'Müller\\t\\\\N\t\\\\xe9\t{{Köln,"a \\\\"ß\\\\""}}\n{text}\\n\t\\N\t\\N\n\\.\n'
            f"INSERT INTO public.t VALUES ('{text} \\', '\\xe9', ARRAY['ä', 'b']),"
            f"(E'{text}\\'', NULL, '{{}}'::text[]);\n"
        ).replace("\n", line_end)

    result = convert(dump(label, "de_DE.ISO-8859-1", garbled("café")).encode("latin1"))
    assert result.stdout.decode() == dump("UTF8", "de_DE.utf8", "café")


@pytest.mark.skipif(not shutil.which("sqlite3"), reason="needs sqlite3")
def test_sqlite(convert, tmp_path):
    def rows(text):
        return [(text + "\\ '", b"\xc3\x83\xc2\xa9"), (php(f"{text}\r\n\\n"), None)]

    with sqlite3.connect(tmp_path / "old.db") as old:
        old.execute("CREATE TABLE t(v, b BLOB, g AS (length(v)))")
        old.executemany("INSERT INTO t VALUES (?, ?)", rows(garbled("Grüße")))
        old.execute("INSERT INTO t VALUES (CAST(? AS TEXT), NULL)", [b"K\xf6ln"])
        old.execute("CREATE TRIGGER r AFTER DELETE ON t BEGIN INSERT INTO t VALUES (old.v, 1); SELECT 1; END")
    dump = subprocess.run(["sqlite3", tmp_path / "old.db", ".dump"], capture_output=True, check=True).stdout
    subprocess.run(["sqlite3", "-bail", tmp_path / "new.db"], input=convert(dump).stdout, check=True)
    assert sqlite3.connect(tmp_path / "new.db").execute("SELECT v, b FROM t").fetchall() == [
        *rows("Grüße"),
        ("Köln", None),
    ]


def test_unistr_of_recent_sqlite(convert):
    dump = "PRAGMA foreign_keys=OFF;\nINSERT INTO t VALUES(unistr('s:{}:\"{}\\u000a\\\\\";'));\n"
    assert convert(dump.format(9, "cafÃ©")).stdout.decode() == dump.format(7, "café")


def test_an_editor_has_saved_it_as_utf8(convert):
    result = convert(b"\xef\xbb\xbf" + mysql("('Köln 乗\\'')", names="gbk"))
    assert result.stdout == mysql("('Köln 乗\\'')", table=UTF8_TABLE)


@pytest.mark.parametrize(
    ("columns", "table", "warning"),
    [
        ("v varchar(255), KEY k (v)", "ROW_FORMAT=COMPACT", "index k (v) needs 1020 bytes"),
        ("v varchar(255), KEY k (v)", "", "before MySQL 5.7"),
        ("v varchar(255), PRIMARY KEY (v)", "ENGINE=MyISAM", "limit of 1000"),
        ("v text, KEY k (v(800))", "ROW_FORMAT=DYNAMIC", "limit of 3072"),
        ("v varchar(20000)", "", "a row needs 80000 bytes"),
        ("v varchar(255), KEY k (v(191)), FULLTEXT KEY f (v)", "ROW_FORMAT=COMPACT", None),
        ("v varchar(255), KEY k (v)", "ROW_FORMAT=DYNAMIC", None),
        ("v varchar(999) CHARSET ascii, KEY k (v)", "", None),
    ],
)
def test_limits_that_the_schema_outgrows(run, columns, table, warning):
    messages = run("sql", stdin=mysql("('a')", columns, table=f"CHARSET=latin1 {table}")).messages
    assert (warning in messages and "warning: line 2: t: " in messages) if warning else "warning" not in messages


def test_a_value_that_would_be_cut_stops_it(run):
    dump = mysql(f"('{'été ' * 60}')", "v tinytext", names="latin1", codec="cp1252")
    assert "t.v grows to 360 bytes" in run("sql", stdin=dump, exit=1).messages
    assert b"(v text)" in run("sql", "--widen", stdin=dump).stdout


@pytest.mark.parametrize(
    ("key", "rows", "collides"),
    [
        ("UNIQUE KEY k (v)", "(1,'café'),(2,'cafÃ©')", True),
        ("UNIQUE KEY k (v)", "(1,'Muller'),(2,'MÜLLER ')", True),
        ("UNIQUE KEY k (v(4))", "(1,'café a'),(2,'cafÃ© b')", True),
        ("UNIQUE KEY k (n, v)", "(1,'café'),(1,'cafÃ©')", True),
        ("UNIQUE KEY k (n, v)", "(1,'café'),(2,'cafÃ©'),(NULL,'café'),(NULL,'cafÃ©')", False),
        ("KEY k (v)", "(1,'café'),(2,'cafÃ©')", False),
    ],
)
def test_collisions_in_a_unique_key(run, key, rows, collides):
    messages = run("sql", stdin=mysql(rows, f"n int, v varchar(20), {key}")).messages
    assert ("1 row collides with an earlier one in the unique key k" in messages) == collides


@pytest.mark.parametrize(("columns", "words"), [("v", "1 row collides"), ("n, v", "1 row may collide"), ("n", None)])
def test_collisions_in_a_key_that_follows_the_rows(run, columns, words):
    dump = POSTGRESQL.format("UTF8") + (
        "CREATE TABLE t (n int, v text);\nCOPY t (n, v) FROM stdin;\n1\tcafé\n2\tcafÃ©\n3\tCafé\n\\.\n"
        f"ALTER TABLE ONLY t ADD CONSTRAINT k UNIQUE ({columns});\n"
    )
    messages = run("sql", stdin=dump.encode()).messages
    assert f"line 6: t: {words}" in messages if words else "warning" not in messages


def test_warnings_about_the_way_it_was_dumped(run):
    dump = b"-- MySQL dump 10.13\n" + mysql("('???')", "v text CHARSET cp1251", names="latin1")
    messages = run("sql", stdin=dump).messages
    assert "t.v is in cp1251, but the dump was taken as latin1" in messages and "may be cut short" in messages


@pytest.mark.parametrize(
    ("dump", "message"),
    [
        (mysql("('caf"), "line 3, offset 105: the string"),
        (mysql("('a'),('b')")[:-2], "line 3, offset 115: expected a comma"),
        (mysql("('a'),('b'"), "expected the rest of the row"),
        (mysql("('it's'),('it's')"), "expected a comma or the end of the row"),
        (mysql("('a','b')"), "more values than its 1 columns"),
        (mysql("('a')", "a text, b text"), "only 1 of its 2 columns"),
        (mysql("('a')", names="swe7"), 'the encoding "swe7" cannot be read'),
        (b"SET NAMES binary;\nINSERT INTO t VALUES (0xE9);", "without the CREATE TABLE of t"),
        (b"CREATE TABLE t (a int", "line 1, offset 0: this statement has no closing ;"),
        (b"COPY t (a) FROM stdin;\n1\n", "no closing \\."),
        (b"COPY t (a) FROM stdin;\n1\n\\. \n", "must stand alone"),
        (b"-- A comment\rINSERT INTO t VALUES ('\xe9');\r", "CR alone"),
        (b"COPY t (a) FROM stdin WITH (FORMAT csv);\n1\n\\.\n", "without options"),
        (b"id,name\n1,caf\xe9\n", 'expected an SQL statement, not "id"'),
        (gzip.compress(mysql("('a')"), mtime=0), "zcat"),
        (mysql("('a')").decode().encode("utf-16"), "UTF-16"),
        (b"PGDMP\x01", "pg_restore"),
    ],
)
def test_what_cannot_be_parsed_is_not_written(run, tmp_path, dump, message):
    assert message in run("sql", "-o", "new.sql", stdin=dump, exit=1).messages
    assert not (tmp_path / "new.sql").exists()


def test_a_stream_that_stops_cannot_be_loaded(run):
    result = run("sql", stdin=mysql("('some text'),\n" * 100_000 + "('cut"), exit=1)
    assert "line 100003," in result.messages
    assert result.stdout.endswith(b"\ncharsift could not convert the rest of this dump;\n")


def test_long_values(run):
    def rows(text):
        long = f"{'plain words, ' * 200}{text} it's\n" * 500
        return f"({quoted(long)}),({quoted(php(long))})"

    assert rows_of(run("sql", stdin=mysql(rows(garbled("Grüße")), "v longtext"))).decode() == rows("Grüße")


def test_check_explain_and_log(run, tmp_path):
    (tmp_path / "old.sql").write_bytes(mysql(b"('K\xf6ln'),\n('caf\xc3\xa9')", names="latin1"))
    result = run("sql", "--check", "--explain", "--log", "-", "old.sql", exit=1)
    assert "t.v: UTF-8 read as windows-1252: 1 value, in line 4" in result.messages
    first, second = map(json.loads, result.stdout.splitlines())
    assert first | {"before": ""} == {
        "path": "old.sql", "table": "t", "column": "v", "line": 3, "offset": 104, "size": 6,
        "before": "", "before_hex": "4bf66c6e", "after": "Köln", "story": "decoded as windows-1252",
    }  # fmt: skip
    assert (second["line"], second["before"], second["after"]) == (4, "cafÃ©", "café")


@pytest.mark.parametrize("flags", [["--check", "-o", "x"], ["--from", "utf-16"], ["a", "b"], ["--log", "-"]])
def test_wrong_usage(run, flags):
    run("sql", *flags, exit=2)


@pytest.mark.parametrize(
    ("value", "collides"),
    [
        ('{"cafÃ©":1,"a":{"b":2},"café":3}', True),
        ('[{"cafÃ©":1},{"café":{"cafÃ©":2}}]', False),
        (f"a:2:{{{php('café')}a:0:{{}}{php('cafÃ©')}i:2;}}", True),
        (f"a:2:{{i:0;a:1:{{{php('café')}{php('cafÃ©')}}}i:1;a:1:{{{php('cafÃ©')}i:2;}}}}", False),
    ],
)
def test_keys_that_a_repair_makes_equal_are_reported(convert, value, collides):
    result = convert(mysql(f"({quoted(value)})"))
    assert "Ã" not in result.stdout.decode()
    assert ("t.v: two keys have become equal in 1 value" in result.messages) == collides


def test_a_json_value_that_is_one_string_is_repaired(convert):
    rows = "({})".format
    result = convert(mysql(rows(quoted(json.dumps("cafÃ©")))))
    assert rows_of(result).decode() == rows(quoted(json.dumps("café")))


@pytest.mark.parametrize(
    ("column", "collides"),
    [("enum('a','ä')", True), ("set('o','x','ö')", True), ("enum('a','ä') COLLATE latin1_bin", False)],
)
def test_members_that_the_new_collation_takes_for_equal_are_reported(convert, column, collides):
    assert ("t.v: the members" in convert(mysql("(NULL)", f"v {column}")).messages) == collides


def test_tables_whose_names_differ_only_in_case_keep_their_own_columns(convert):
    schema = NAMES.format("latin1").encode() + b"CREATE TABLE `T` (v blob);\nCREATE TABLE `t` (v text);\n"
    result = convert(schema + b"INSERT INTO `T` VALUES ('K\xf6ln');\nINSERT INTO `t` VALUES ('K\xf6ln');\n")
    assert result.stdout.endswith(b"`T` VALUES ('K\xf6ln');\nINSERT INTO `t` VALUES ('K\xc3\xb6ln');\n")
