"""Whatever happens to `migrate`, no byte of the site is lost."""

import fcntl
import os
import pty
import random
import re
import resource
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import pytest
from legacy_site import UNDER_WINE, read_tree, tree, write_tree

OLD, NEW = tree(migrated=False), tree(migrated=True)
APPLY = ("--apply", "--rename")
TEXT = "Свежие блины с вареньем и сметаной каждый день."
SAMPLE_JOURNAL = Path(__file__).parent / "data/journal-version-1"


@pytest.fixture
def site(tmp_path):
    write_tree(tmp_path / "site", OLD)
    return tmp_path / "site"


@pytest.fixture
def migrate(run):
    return lambda *options, **more: run("migrate", "site", "--journal", "journal", *options, **more)


def test_undo_restores_bytes_names_modes_and_times(site, migrate):
    time = 1_000_000_100 if UNDER_WINE else 1_000_000_123  # Windows counts in steps of 100 ns.
    os.utime(site / "index.html", ns=(1, time))
    migrate(*APPLY)
    assert (site / "index.html").stat().st_mtime > 2, "caches have to notice the change"
    (site / "index.html").chmod(0o600)
    migrate("--undo")
    assert read_tree(site) == OLD
    assert (site / "index.html").stat().st_mtime_ns == time
    assert "nothing to undo" in migrate("--undo").messages


def test_undo_takes_back_several_runs_and_removes_created_files(site, migrate):
    migrate("--apply", "--skip", "card.tpl")
    assert (site / "ko/.htaccess").exists()
    migrate(*APPLY)
    migrate("--undo")
    assert read_tree(site) == OLD


def test_undo_spares_a_file_that_was_edited_since(site, migrate, tmp_path):
    migrate(*APPLY)
    edited = NEW[b"index.html"][1].replace(b"Chercher", b"Trouvons")
    (site / "index.html").write_bytes(edited)
    assert "index.html: left as it is, because it has been edited" in migrate("--undo", exit=1).messages
    assert read_tree(site) == OLD | {b"index.html": (OLD[b"index.html"][0], edited)}
    original = (tmp_path / "journal/originals.1/index.html").read_bytes()
    assert original == OLD[b"index.html"][1]
    (site / "index.html").write_bytes(original)
    migrate("--undo")
    assert read_tree(site) == OLD


def test_a_plan_that_was_taken_back_does_not_return(tmp_path, migrate):
    write_tree(tmp_path / "site", {name: (0o644, TEXT.encode("cp1251")) for name in (b"a.txt", b"b.txt")})
    migrate("--apply", "--assume", "*=koi8-r")
    (tmp_path / "site/b.txt").write_text("edited")
    migrate("--undo", exit=1)
    migrate("--apply")
    assert (tmp_path / "site/a.txt").read_bytes() == TEXT.encode()


def test_a_journal_of_version_1_can_be_undone(tmp_path, migrate):
    """The sample was written by the first release. It must never be made anew."""
    shutil.copytree(SAMPLE_JOURNAL, tmp_path / "journal")
    records = re.findall(rb"^([a-z]+) \d+ \d+ \d+ ", (SAMPLE_JOURNAL / "run.1.done").read_bytes(), re.M)
    assert set(records) == {b"root", b"replace", b"create", b"link", b"rename", b"doubt", b"name"}
    redirect = (
        "# Added by charsift migrate: these names are now in UTF-8.\n<IfModule mod_alias.c>\n"
        "  # /caf%E9.html is now /caf%C3%A9.html\n"
        '  RedirectMatch 301 "^(.*)/caf\\xE9\\.html(/.*)?$" "$1/café.html$2"\n</IfModule>\n'
    )
    page, doubtful = "<meta charset={}><p>Un café crème, déjà prêt.\r\n", (0o644, b"caf\xc3\xa9 caf\xe9")
    migrated = {
        b".htaccess": (0o644, redirect.encode()),
        "café.html".encode(): (0o644, page.format("UTF-8").encode()),
        b"index.html": "café.html".encode(),
        b"mixed.txt": doubtful,
        b"kept \xe9.gif": (0o644, b""),
    }
    write_tree(tmp_path / "site", migrated)
    migrate("--undo")
    assert read_tree(tmp_path / "site") == {
        b"caf\xe9.html": (0o640, page.format("latin1").encode("cp1252")),
        b"index.html": b"caf\xe9.html",
        b"mixed.txt": doubtful,
        b"kept \xe9.gif": (0o644, b""),
    }
    assert (tmp_path / "site/index.html").stat().st_mtime == 1_000_000_000


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda journal: journal.replace(b"Chercher", b"Cherchez", 1), "is damaged at offset"),
        (lambda journal: journal[:-200], "is damaged at offset"),
        (lambda journal: journal.replace(b"\n", b"\r\n"), "is damaged at offset 0"),
        (lambda journal: journal.replace(b"journal 1", b"journal 2", 1), "later version"),
    ],
)
def test_a_journal_that_cannot_be_trusted_is_not_used(site, migrate, tmp_path, damage, message):
    migrate(*APPLY)
    journal = tmp_path / "journal/run.1.done"
    journal.write_bytes(damage(journal.read_bytes()))
    assert message in migrate("--undo", exit=2).messages
    assert read_tree(site) == NEW


def test_the_journal_is_private_and_outside_the_tree(site, run, tmp_path):
    environment = os.environ | {"XDG_STATE_HOME": str(tmp_path / "state")}
    messages = run("migrate", "site", *APPLY, env=environment).messages
    [journal] = (tmp_path / "state/charsift").iterdir()
    assert f"journal: {journal}\n" in messages
    assert all(path.stat().st_mode & 0o077 == 0 for path in (journal, journal / "run.1.done"))
    (tmp_path / "door").symlink_to("site/ru")
    for inside in ("site/backup", "door/backup"):
        assert "outside the tree" in run("migrate", "site", "--apply", "--journal", inside, exit=2).messages
    (tmp_path / "other").mkdir()
    assert "is the journal of" in run("migrate", "other", "--undo", "--journal", journal, exit=2).messages
    run("migrate", "./door/../", "--undo", env=environment)
    assert read_tree(site) == OLD


@pytest.mark.parametrize("locked", ["site", ".", "site/ru", "journal/lock"])
def test_a_second_run_is_kept_out(site, migrate, tmp_path, locked):
    """The lock is the one that a run on this tree, one above or one below it, or with this journal, would hold."""
    write_tree(tmp_path, {b"journal/lock": (0o600, b"")})
    descriptor = os.open(site if locked == "site/ru" else tmp_path / locked, os.O_RDONLY)
    fcntl.flock(descriptor, fcntl.LOCK_SH if locked == "site/ru" else fcntl.LOCK_EX)
    assert "another run" in migrate(*APPLY, exit=2).messages
    os.close(descriptor)
    assert read_tree(site) == OLD


def test_runs_that_start_together_do_the_work_once(site, program, tmp_path):
    command = [program, "migrate", site, *APPLY, "--journal"]
    runs = [subprocess.Popen([*command, tmp_path / f"journal{n}"], stdout=subprocess.DEVNULL) for n in range(4)]
    statuses = {run.wait() for run in runs}
    assert 0 in statuses and statuses <= {0, 2}
    assert read_tree(site) == NEW
    assert len(list(tmp_path.glob("journal*/run.*"))) == 1


def test_links_do_not_lead_out_of_the_tree(tmp_path, migrate):
    outside = {b"a.txt": (0o644, TEXT.encode("cp1251"))}
    write_tree(tmp_path / "outside", outside)
    links = {b"file.txt": b"../outside/a.txt", b"folder": b"../outside", b"loop": b"loop", b"up": b".."}
    write_tree(tmp_path / "site", links | {b"real/a.txt": outside[b"a.txt"]})
    os.mkfifo(tmp_path / "site/pipe.html")
    migrate(*APPLY)
    assert read_tree(tmp_path / "outside") == outside
    # Nor does one that has taken a folder's place since.
    (tmp_path / "site/real").rename(tmp_path / "moved")
    (tmp_path / "site/real").symlink_to("../moved")
    migrate("--undo", exit=1)
    assert (tmp_path / "moved/a.txt").read_bytes() == TEXT.encode()


def test_hard_links_are_parted_only_by_force(tmp_path, migrate):
    write_tree(tmp_path / "site", {b"a.txt": (0o644, TEXT.encode("cp1251"))})
    os.link(tmp_path / "site/a.txt", tmp_path / "twin")
    assert b"hard links" in migrate("--apply", exit=1).stdout
    migrate("--apply", "--force")
    assert (tmp_path / "site/a.txt").read_bytes() == TEXT.encode()
    assert (tmp_path / "twin").read_bytes() == TEXT.encode("cp1251")


def test_owners_stay(site, migrate):
    owner = (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), max([os.getegid(), *os.getgroups()]))
    paths = [site / "index.html", site / "alias.html"]
    for path in paths:
        os.lchown(path, *owner)
    for options in (APPLY, ["--undo"]):
        migrate(*options)
        assert [(path.lstat().st_uid, path.lstat().st_gid) for path in paths] == [owner, owner]


def test_a_file_size_limit_changes_nothing(site, migrate):
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))  # noqa: E731
    assert "File too large" in migrate(*APPLY, exit=2, preexec_fn=limit).messages
    assert read_tree(site) == OLD


def test_a_closed_pipe_does_not_pass_for_success(site, migrate):
    reader, writer = os.pipe()
    os.close(reader)
    assert "none of the plan has been carried out" in migrate(*APPLY, exit=2, stdout=writer).messages
    os.close(writer)
    assert read_tree(site) == OLD


def test_a_terminal_shows_progress(site, program, tmp_path):
    master, terminal = pty.openpty()
    command = [program, "migrate", site, "--apply", "--journal", tmp_path / "journal"]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    assert re.search(rb"reading 0 of \d+", os.read(master, 4096))
    os.close(terminal)
    os.close(master)


class Saboteur:
    """Runs the command under strace, which kills it at a chosen system call, or makes that call fail."""

    CALLS = "write,fsync,syncfs,linkat,rename,renameat,renameat2,symlink,symlinkat,fchmod,utimensat,mkdir,mkdirat"

    def __init__(self, program, site, journal):
        self.site, self.journal = site, journal
        self.command = [program, "migrate", site, "--journal", journal]

    def reset(self, migrated):
        for folder in (self.site, self.journal):
            shutil.rmtree(folder, ignore_errors=True)
        write_tree(self.site, OLD)
        if migrated:
            self.run(*APPLY)

    def run(self, *options):
        result = subprocess.run([*self.command, *options], capture_output=True)
        assert result.returncode == 0, result.stderr

    def trace(self, options, *injection):
        """One core means one thread, so that the calls come in the same order each time."""
        calls = ",".join(f"?{call}" for call in self.CALLS.split(","))
        core = random.choice(sorted(os.sched_getaffinity(0)))
        return subprocess.run(
            ["strace", "-qq", "-o", self.site.parent / "trace", "-e", f"trace={calls}", *injection]
            + [*self.command, *options],
            capture_output=True,
            env=os.environ | {"ASAN_OPTIONS": "detect_leaks=0"},  # The leak check needs ptrace for itself.
            preexec_fn=lambda: os.sched_setaffinity(0, {core}),
        )

    def calls(self, options):
        """Each call that a whole run makes, messages aside, as its name and its number among those of that name."""
        assert self.trace(options).returncode == 0
        counts = Counter()
        for name, target in re.findall(r"^(\w+)\((\d*)", (self.site.parent / "trace").read_text(), re.M):
            counts[name] += 1
            if target not in ("1", "2"):
                yield name, counts[name]


@pytest.mark.parametrize(("first", "faults"), [(APPLY, 130), (("--undo",), 90)], ids=["apply", "undo"])
def test_after_a_kill_or_a_write_failure_both_ways_are_open(program, tmp_path, first, faults):
    if not shutil.which("strace"):
        pytest.skip("needs strace")
    whole = {*OLD.values(), *NEW.values()}
    # In memory, syncing takes no time. Undoing keeps its journal on another file system, where files cannot be staged.
    with tempfile.TemporaryDirectory(dir="/dev/shm") as scratch:
        undoing = first != APPLY
        site = Path(scratch) / "site"
        saboteur = Saboteur(program, site, (tmp_path if undoing else Path(scratch)) / "journal")
        saboteur.reset(migrated=undoing)
        calls = list(saboteur.calls(first))
        seeded = random.Random(int(os.environ.get("FAULT_SEED", 1)))
        kinds = ("signal=KILL", "error=ENOSPC")
        possible = [f"inject={call}:{kind}:when={nth}" for call, nth in calls for kind in kinds]
        halfway = 0
        for number, fault in enumerate(seeded.sample(possible, faults)):
            saboteur.reset(migrated=undoing)
            status = saboteur.trace(first, "-e", fault).returncode
            state = read_tree(site)
            assert set(state.values()) <= whole, f"{fault} left a part-written file"
            assert sum(not os.path.basename(path).startswith(b".charsift-") for path in state) == len(OLD), fault
            assert status in (-9, 2) or (status == 0 and state == (OLD if undoing else NEW)), fault
            halfway += state not in (OLD, NEW)
            if number % 2:
                saboteur.run(*APPLY)
                assert read_tree(site) == NEW, fault
            saboteur.run("--undo")
            assert read_tree(site) == OLD, fault
        assert halfway > faults / 4
