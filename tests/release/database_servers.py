"""MariaDB and PostgreSQL servers of the tests' own, each on a socket in a scratch folder and on no network."""

import contextlib
import getpass
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest


def output_of(*words, stdin=b"", **options):
    result = subprocess.run(words, input=stdin, capture_output=True, **options)
    assert result.returncode == 0, (result.stderr + result.stdout[-2000:]).decode(errors="replace")
    return result.stdout


@contextlib.contextmanager
def serving(words, probe, log, **options):
    with open(log, "wb") as messages, subprocess.Popen(words, stdout=messages, stderr=messages, **options) as server:
        try:
            deadline = time.monotonic() + 60
            while subprocess.run(probe, capture_output=True).returncode != 0:
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield
        finally:
            server.terminate()


class MariaDB:
    def __init__(self, socket):
        self.socket = socket
        self.options = ["--no-defaults", f"--socket={socket}", "--user=root"]

    def load(self, script, database=None):
        """The client's own character set is latin1, so a script must name a better one itself."""
        flags = ["--default-character-set=latin1", "--binary-mode", "--comments", "--skip-column-names"]
        return output_of("mariadb", *self.options, *flags, *filter(None, [database]), stdin=script)

    def create(self, database, charset="latin1"):
        self.load(f"DROP DATABASE IF EXISTS {database}; CREATE DATABASE {database} CHARSET {charset};".encode())

    def dump(self, *arguments):
        return output_of("mariadb-dump", *self.options, *arguments)

    def cells(self, database, table, columns, order="id"):
        """The stored bytes of each row."""
        query = f"SELECT {', '.join(f'HEX({column})' for column in columns)} FROM {table} ORDER BY {order};"
        lines = self.load(query.encode(), database).decode().splitlines()
        return [[bytes.fromhex(cell) for cell in line.split("\t")] for line in lines]


class PostgreSQL:
    def __init__(self, programs, folder):
        self.programs = programs
        self.options = [f"--host={folder}", "--username=postgres"]

    def load(self, script, database="postgres"):
        flags = ["--no-psqlrc", "--quiet", "--no-align", "--tuples-only", "--set=ON_ERROR_STOP=1"]
        return output_of(self.programs / "psql", *self.options, *flags, database, stdin=script)

    def create(self, database, encoding):
        script = (
            f"DROP DATABASE IF EXISTS {database}; CREATE DATABASE {database} TEMPLATE template0 ENCODING {encoding};"
        )
        self.load(script.encode())

    def dump(self, *arguments):
        return output_of(self.programs / "pg_dump", *self.options, *arguments)


@pytest.fixture(scope="session")
def mariadb():
    server = shutil.which("mariadbd", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if not (server and shutil.which("mariadb-dump")):
        pytest.skip("needs MariaDB")
    with tempfile.TemporaryDirectory() as folder:
        common = ["--no-defaults", f"--datadir={folder}/data", "--innodb-log-file-size=8M"]
        output_of("mariadb-install-db", *common, "--skip-test-db", "--auth-root-authentication-method=normal")
        client = MariaDB(f"{folder}/socket")
        words = [server, *common, f"--user={getpass.getuser()}", "--skip-networking", f"--socket={client.socket}"]
        probe = ["mariadb-admin", *client.options, "ping"]
        with serving([*words, "--innodb-flush-log-at-trx-commit=0"], probe, Path(folder, "log")):
            yield client


@pytest.fixture(scope="session")
def postgresql():
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not found:
        pytest.skip("needs PostgreSQL")
    programs = Path(found).resolve().parent
    with tempfile.TemporaryDirectory() as folder:
        # The server does not run as root.
        owner = {"user": "postgres", "cwd": folder} if os.geteuid() == 0 else {}
        if owner:
            shutil.chown(folder, "postgres")
        flags = ["--no-sync", "--encoding=SQL_ASCII", "--locale=C", "--auth=trust", "--username=postgres"]
        output_of(programs / "initdb", *flags, f"{folder}/data", **owner)
        client = PostgreSQL(programs, folder)
        words = [programs / "postgres", "-F", "-D", f"{folder}/data", "-k", folder, "-c", "listen_addresses="]
        with serving(words, [programs / "pg_isready", *client.options], Path(folder, "log"), **owner):
            yield client
