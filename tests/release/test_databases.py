"""Real servers dump, `charsift sql` converts, and they load the result."""

import json
import shutil
import subprocess

import pytest

from .conftest import ROOT
from .database_servers import mariadb, output_of, postgresql  # noqa: F401
from .known_cells import PHRASES, as_latin1, known_rows, twice, wrong_cells

# ruff: noqa: F811


def written_in(codec):
    return lambda text: text.encode(codec)


def forms(language, codec, **more):
    """One column is as the database says; the others are not."""
    return {"legacy": (language, written_in(codec)), **more}


UTF8, TWICE = ("any", str.encode), ("any", twice)
MARIADB_FORMS = {
    "latin1": forms("western", "cp1252", utf8=UTF8, twice=TWICE, russian=("russian", written_in("cp1251"))),
    "cp1251": forms("russian", "cp1251", utf8=("russian", str.encode)),
    "gbk": forms("chinese", "gbk", more=("chinese", written_in("gbk"))),
    "utf8mb3": {"correct": ("western", str.encode), "twice": TWICE},
}
MARIADB_DUMPS = [
    *(
        (charset, f"--default-character-set={names} {blobs}")
        for charset in ("latin1", "cp1251", "gbk")
        for names in (charset, "utf8mb4", "binary")
        for blobs in ("", "--hex-blob")
    ),
    ("utf8mb3", "--default-character-set=utf8mb3"),
    ("latin1", "--compact --skip-opt --complete-insert"),
    ("latin1", "--compatible=ansi --replace"),
    ("latin1", "--default-character-set=latin1 --skip-set-charset --skip-quote-names --insert-ignore"),
]


@pytest.fixture(scope="module")
def old_mariadb(mariadb):
    known = {}
    for charset, stored_forms in MARIADB_FORMS.items():
        columns, stored, right = known_rows(stored_forms)
        known[charset] = columns, right
        types = ", ".join(f"{column} {'blob' if column == 'bytes' else 'text'}" for column in columns)
        rows = ",".join(f"({number}{''.join(f',0x{cell.hex()}' for cell in row)})" for number, row in enumerate(stored))
        mariadb.create(f"old_{charset}", charset)
        mariadb.load(
            f"CREATE TABLE t (id int PRIMARY KEY, {types}); INSERT INTO t VALUES {rows};".encode(), f"old_{charset}"
        )
    return known


def unserializes(values):
    script = "while ($line = fgets(STDIN)) echo unserialize(hex2bin(trim($line))) === false ? 'n' : 'y';"
    lines = "".join(value.hex() + "\n" for value in values).encode()
    return output_of("php", "-r", script, stdin=lines) == b"y" * len(values)


@pytest.mark.parametrize(("charset", "flags"), MARIADB_DUMPS)
def test_mariadb_loads_every_cell_rightly(run, mariadb, old_mariadb, charset, flags):
    columns, right = old_mariadb[charset]
    converted = run("sql", stdin=mariadb.dump(*flags.split(), f"old_{charset}")).stdout
    mariadb.create("new")
    mariadb.load(converted, "new")
    found = mariadb.cells("new", "t", columns)
    assert wrong_cells(found, right) == []
    assert unserializes([row[-2] for row in found])
    assert run("sql", "--check", stdin=mariadb.dump("new")).messages.count("repaired") == 0


@pytest.mark.parametrize("names", ["latin1", "utf8mb4"])
def test_mariadb_loads_the_whole_schema(run, mariadb, names):
    """The application has always sent UTF-8 through a latin1 connection."""
    mariadb.create("shop")
    script = """
        CREATE TABLE item (name varchar(40) PRIMARY KEY COMMENT 'Größe', size enum('groß', 'klein') DEFAULT 'groß',
            label varchar(50) AS (concat(name, '!')) STORED, hidden int INVISIBLE, place point, bits bit(8),
            facts json);
        CREATE TABLE sale (name varchar(40) COLLATE latin1_swedish_ci, note text,
            FOREIGN KEY (name) REFERENCES item (name));
        CREATE VIEW sold AS SELECT name COLLATE latin1_bin AS name, 'verkauft für' AS what
            FROM sale JOIN item USING (name);
        DELIMITER //
        CREATE TRIGGER noted BEFORE INSERT ON sale FOR EACH ROW BEGIN -- it's
            SET NEW.note = concat(greeting(NEW.name), '; schön'); END//
        CREATE FUNCTION greeting(who varchar(40) CHARSET latin1) RETURNS text DETERMINISTIC
            RETURN concat('Grüße, ', who)//
        CREATE EVENT never ON SCHEDULE EVERY 1 DAY DISABLE DO DELETE FROM sale WHERE note = 'ä'//
        DELIMITER ;
        INSERT INTO item (name, place, bits, facts) VALUES ('Käse', point(0.1, -2), 0xE9, '{"für": "Jürgen"}');
    """
    mariadb.load(script.encode(), "shop")
    dump = mariadb.dump(f"--default-character-set={names}", "--routines", "--events", "--databases", "shop")
    converted = run("sql", stdin=dump).stdout
    assert b"latin1" not in converted
    mariadb.load(b"DROP DATABASE shop;\n" + converted)
    query = """SET NAMES utf8mb4; INSERT INTO sale (name) VALUES ('Käse');
        SELECT size, label, AsText(place), hex(bits), facts, note, what FROM item JOIN sale USING (name), sold;"""
    assert mariadb.load(query.encode(), "shop").decode().rstrip().split("\t") == [
        "groß", "Käse!", "POINT(0.1 -2)", "E9", '{"für": "Jürgen"}', "Grüße, Käse; schön", "verkauft für",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("table", "rows", "warning", "error"),
    [
        ("(v varchar(192), KEY (v, n), n int) ROW_FORMAT=COMPACT", "('a', 1)", "768 bytes", "767 bytes"),
        ("(v varchar(251) PRIMARY KEY) ENGINE=MyISAM", "('a')", "1004 bytes", "1000 bytes"),
        ("(v varchar(9) UNIQUE)", "(0x636166E9), (0x636166C3A9)", "1 row collides", "Duplicate entry|during COMMIT"),
        ("(v varchar(9) UNIQUE)", "('har'), (0x68E472)", "1 row collides", "Duplicate entry|during COMMIT"),
    ],
)
def test_the_server_refuses_what_was_warned_of(run, mariadb, table, rows, warning, error):
    mariadb.create("tight")
    mariadb.load(f"CREATE TABLE t {table}; INSERT INTO t VALUES {rows};".encode(), "tight")
    result = run("sql", stdin=mariadb.dump("tight"))
    assert warning in result.messages
    with pytest.raises(AssertionError, match=error):
        mariadb.load(result.stdout, "tight")


POSTGRESQL_FORMS = {
    "LATIN1": MARIADB_FORMS["latin1"],
    "SQL_ASCII": MARIADB_FORMS["latin1"],
    "WIN1251": MARIADB_FORMS["cp1251"],
    "UTF8": {"correct": ("chinese", str.encode), "more": ("chinese", str.encode)},
}
POSTGRESQL_DUMPS = [
    *((encoding, flags) for encoding in ("LATIN1", "SQL_ASCII", "WIN1251") for flags in ("", "--inserts")),
    ("LATIN1", "--encoding=UTF8 --column-inserts --rows-per-insert=50 --quote-all-identifiers"),
    ("UTF8", "--encoding=GBK"),
    ("UTF8", "--encoding=GBK --inserts"),
]


@pytest.fixture(scope="module")
def old_postgresql(postgresql):
    known = {}
    for encoding, stored_forms in POSTGRESQL_FORMS.items():
        columns, stored, right = known_rows(stored_forms)
        known[encoding] = columns, right
        types = ", ".join(f'"{column}" {"bytea" if column == "bytes" else "text"}' for column in columns)
        rows = ",".join(
            f"({number}"
            + "".join(f", convert_from('\\x{cell.hex()}', '{encoding}')" for cell in row[:-1])
            + f", '\\x{row[-1].hex()}')"
            for number, row in enumerate(stored)
        )
        postgresql.create(f"old_{encoding}", encoding)
        script = f"CREATE TABLE t (id int PRIMARY KEY, {types}); INSERT INTO t VALUES {rows};"
        postgresql.load(script.encode(), f"old_{encoding}".lower())
    return known


@pytest.mark.parametrize(("encoding", "flags"), POSTGRESQL_DUMPS)
def test_postgresql_loads_every_cell_rightly(run, postgresql, old_postgresql, encoding, flags):
    columns, right = old_postgresql[encoding]
    converted = run("sql", stdin=postgresql.dump(*flags.split(), f"old_{encoding}".lower())).stdout
    postgresql.create("new", "UTF8")
    postgresql.load(converted, "new")
    cells = [*(f"convert_to(\"{column}\", 'UTF8')" for column in columns[:-1]), "bytes"]
    lines = postgresql.load(f"SELECT {', '.join(cells)} FROM t ORDER BY id".encode(), "new").decode().splitlines()
    found = [[bytes.fromhex(cell[2:]) for cell in line.split("|")] for line in lines]
    assert wrong_cells(found, right) == []


@pytest.mark.parametrize("flags", ["", "--inserts"])
def test_postgresql_loads_the_whole_schema(run, postgresql, flags):
    postgresql.create("shop", "LATIN1")
    script = """
        SET client_encoding = LATIN1;
        CREATE TYPE size AS ENUM ('groß', 'klein');
        CREATE TYPE pair AS (name text, count int);
        CREATE TABLE item (name text PRIMARY KEY, size size DEFAULT 'groß', tags text[], facts json, more jsonb,
            pair pair, label text GENERATED ALWAYS AS (name || ' für dich') STORED);
        CREATE TABLE rare (picture bytea) INHERITS (item);
        CREATE TABLE nothing ();
        CREATE FUNCTION greeting(who text) RETURNS text LANGUAGE plpgsql AS $$ BEGIN RETURN 'Grüße; ' || who; END $$;
        CREATE FUNCTION two() RETURNS int BEGIN ATOMIC SELECT 1; SELECT 2; END;
        CREATE RULE both_ AS ON DELETE TO nothing DO (SELECT 1; NOTIFY x);
        INSERT INTO nothing DEFAULT VALUES;
        INSERT INTO rare (name, tags, facts, more, pair, picture) VALUES ('Käse', '{Köln,"süß, \\"ja\\""}',
            '{"a": "caf\\u00c3\\u00a9"}', '{"für": ["Jürgen"]}', '("Müller, K",2)', '\\xc3a9');
        SELECT lo_from_bytea(7, '\\xc383c2a9');
    """
    postgresql.load(script.encode(), "shop")
    converted = run("sql", stdin=postgresql.dump("--create", "--clean", *flags.split(), "shop")).stdout
    postgresql.load(converted)
    query = b"SET client_encoding = UTF8; SELECT *, greeting(name), lo_get(7), getdatabaseencoding() FROM rare"
    assert postgresql.load(query, "shop").decode().rstrip().split("|") == [
        "Käse", "groß", '{Köln,"süß, \\"ja\\""}', '{"a": "caf\\u00e9"}', '{"für": ["Jürgen"]}', '("Müller, K",2)',
        "Käse für dich", "\\xc3a9", "Grüße; Käse", "\\xc383c2a9", "UTF8",
    ]  # fmt: skip


WORDPRESS_CONFIGURATION = """
define('DB_NAME', getenv('DATABASE'));
define('DB_CHARSET', getenv('CHARSET'));
define('DB_HOST', 'localhost:' . getenv('SOCKET'));
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
define('WP_SITEURL', 'http://blog.invalid');
define('ABSPATH', getenv('WORDPRESS') . '/');
$table_prefix = 'wp_';
$wp_filter = ['pre_http_request' => [10 => [['function' => fn() => new WP_Error(), 'accepted_args' => 0]]]];
error_reporting(E_ERROR);
function wp_mail() {}
function wp_new_blog_notification() {}
function wp_install_defaults() {}
require ABSPATH . 'wp-settings.php';
"""
WORDPRESS_WRITES = """
require ABSPATH . 'wp-admin/includes/upgrade.php';
$titles = json_decode(stream_get_contents(STDIN));
wp_install($titles[0], 'admin', 'admin@blog.invalid', false, '', 'password');
kses_remove_filters();
foreach ($titles as $number => $title) {
    wp_insert_post(['post_title' => $title, 'post_content' => "<p>$title</p>", 'post_name' => "p$number"]);
    add_option("widget_$number", ['title' => $title, 'inner' => serialize([$title => (object) ['text' => $title]])]);
}
"""
WORDPRESS_READS = """
$posts = get_posts(['numberposts' => -1, 'post_status' => 'draft', 'orderby' => 'ID', 'order' => 'ASC']);
$options = array_map(fn($number) => get_option("widget_$number"), array_keys($posts));
$stored = array_filter($wpdb->get_col('SELECT option_value FROM wp_options'), 'is_serialized');
echo json_encode([
    'name' => get_option('blogname'),
    'titles' => array_column($posts, 'post_title'),
    'options' => array_map(fn($option) => $option ? $option['title'] : null, $options),
    'inner' => array_map(fn($option) => $option ? current(unserialize($option['inner']))->text : null, $options),
    'broken' => count(array_filter($stored, fn($value) => unserialize($value) === false)),
]);
"""


@pytest.fixture(scope="module")
def wordpress(mariadb):
    """Runs PHP code in a site. The package is unpacked, because installing it brings a web server."""
    folder = ROOT / "build/peers/wordpress"
    if not (folder / "usr").exists():
        if not shutil.which("apt-get"):
            pytest.skip("needs Debian's package of WordPress")
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(
            "apt-get download -qq wordpress && dpkg -x wordpress_*.deb .", shell=True, cwd=folder, check=True
        )

    def run_php(code, database, charset, stdin=b""):
        settings = {"DATABASE": database, "CHARSET": charset, "SOCKET": mariadb.socket}
        start = "define('WP_INSTALLING', true);" if code is WORDPRESS_WRITES else ""
        script = start + WORDPRESS_CONFIGURATION + code
        environment = settings | {"WORDPRESS": str(folder / "usr/share/wordpress")}
        return output_of(shutil.which("php"), "-r", script, stdin=stdin, env=environment)

    return run_php


TITLES = [f"{phrase} {number}" for number, phrase in enumerate((PHRASES["any"] * 3)[:150])]


@pytest.fixture(scope="module")
def old_site(mariadb, wordpress):
    mariadb.create("blog")
    wordpress(WORDPRESS_WRITES, "blog", "latin1", json.dumps(TITLES).encode())
    as_utf8 = json.loads(wordpress(WORDPRESS_READS, "blog", "utf8mb4"))
    assert as_utf8["titles"] == [as_latin1(title.encode()) for title in TITLES] and as_utf8["broken"] >= 150


@pytest.mark.parametrize("names", ["latin1", "utf8mb4"])
def test_wordpress_reads_its_posts_and_options(run, mariadb, wordpress, old_site, names):
    result = run("sql", stdin=mariadb.dump(f"--default-character-set={names}", "blog"))
    assert "warning" not in result.messages
    mariadb.create("new_blog")
    mariadb.load(result.stdout, "new_blog")
    assert json.loads(wordpress(WORDPRESS_READS, "new_blog", "utf8mb4")) == {
        "name": TITLES[0], "titles": TITLES, "options": TITLES, "inner": TITLES, "broken": 0,
    }  # fmt: skip
