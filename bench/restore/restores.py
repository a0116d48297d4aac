"""The accuracy, speed and memory of `fix --guess` and `fix --original`. Usage: restores.py CHARSIFT CORPUS"""

import codecs
import csv
import json
import os
import random
import re
import resource
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import mean

from edits import Tally, count, edit, open_as_utf8
from losses import LOSSES, Score, score, without_unencodable

from tools.model.corpus import held_out
from tools.repair import catalogues

PROGRAM, CORPUS = Path(sys.argv[1]), Path(sys.argv[2])
LANGUAGES = "de fr es pt it ca sv da no fi is pl cs sk hu hr sl ro tr lt lv et".split()  # noqa: SIM905
ORIGINAL_CODECS = {
    "windows-1252": "cp1252", "ISO-8859-2": "iso8859_2", "windows-1251": "cp1251", "Shift_JIS": "cp932",
    "GBK": "gb18030", "EUC-KR": "cp949", "Big5": "cp950",
}  # fmt: skip
LOCALES = Path("/usr/share/locale")
missed: list[str] = []


def hold(name: str, holds: bool) -> None:
    if not holds:
        missed.append(name)


def fix(text: str, *options: str) -> str:
    command = [str(PROGRAM), "fix", *options]
    return subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout.decode()


def guess_score(truth: str, tag: str, loss: str, *options: str) -> Score:
    truth = without_unencodable(truth, tag) if loss.startswith("legacy") else truth
    damaged = LOSSES[loss](truth, tag)
    return score(truth, damaged, fix(damaged, "--guess", *(options or ["--type", "text"])))


def print_scores(title: str, texts: dict[str, str], losses: list[str], *options: str) -> list[tuple[float, float]]:
    print(
        f"\n{title}: percent of damaged words restored (and of changed words wrong)\n{'':8}",
        *(f"{n:>22}" for n in losses),
    )
    rows = {tag: [guess_score(text, tag, loss, *options) for loss in losses] for tag, text in texts.items()}
    table = {tag: [(each.restored_percent, each.wrong_percent) for each in row] for tag, row in rows.items()}
    table["mean"] = [
        (mean(cell[0] for cell in cells), mean(cell[1] for cell in cells))
        for cells in zip(*table.values(), strict=True)
    ]
    for tag, cells in table.items():
        print(f"{tag:8}", *(f"{restored:15.1f} ({wrong:4.1f})" for restored, wrong in cells), flush=True)
    return table["mean"]


def unseen_lines() -> dict[str, str]:
    return {tag: "\n".join(lines) for tag, lines in held_out(CORPUS / "train").items()}


def labelled_files() -> list[dict[str, str]]:
    with (CORPUS / "detect" / "labels.tsv").open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def prose() -> None:
    texts = unseen_lines()
    means = print_scores("Lines held out", {tag: texts[tag] for tag in LANGUAGES}, list(LOSSES)[:2])
    hold("93% from U+FFFD", means[0][0] >= 93)
    hold("88% from ?", means[1][0] >= 88)
    hold("at most 3% wrong", max(wrong for _, wrong in means) <= 3)


def other_losses() -> None:
    texts = unseen_lines()
    print_scores("Lines held out", {tag: texts[tag] for tag in ["de", "fr", "pl", "cs", "tr"]}, list(LOSSES)[2:])


def web() -> None:
    texts: dict[str, dict[str, None]] = defaultdict(dict)
    for row in labelled_files():
        if (
            row["language"] in LANGUAGES
            and row["source"] == "chardet-culturax"
            and row["encoding"].startswith(("win", "ISO-8", "UTF-8"))
        ):
            text = (CORPUS / "detect" / row["path"]).read_bytes().decode(row["encoding"], "ignore")
            texts[row["language"]] |= dict.fromkeys(text.splitlines())
    print_scores("Web pages", {tag: "\n".join(texts[tag]) for tag in LANGUAGES if tag in texts}, list(LOSSES)[:2])


def names() -> None:
    """Translators of Debian's packages, and the regions of ISO 3166-2. Neither list went into the lexicon."""
    people = set()
    for path in sorted(LOCALES.glob("*/LC_MESSAGES/*.mo")):
        found = re.search(rb"Last-Translator: ([^<\n]+) <", path.read_bytes())
        name = found[1].decode(errors="replace") if found else ""
        if re.fullmatch(r"[A-Za-z\xc0-\u017f .-]+", name) and not name.isascii():
            people.add(name)
    countries = "AT BE BR CH CO CZ DE DK EE ES FI FR HR HU IS IT LT LV MX NO PL PT RO SE SI SK TR"
    regions = json.loads(Path("/usr/share/iso-codes/json/iso_3166-2.json").read_bytes())["3166-2"]
    places = {region["name"] for region in regions if region["code"][:2] in countries and not region["name"].isascii()}
    columns = {}
    for title, found_names in ("people", people), ("places", places):
        shuffled = random.Random(1).sample(sorted(found_names), len(found_names))
        columns[title] = "id;name\n" + "".join(f"{number};{name}\n" for number, name in enumerate(shuffled))
    print_scores(
        f"Columns of {len(people)} and {len(places)} names from many countries",
        columns,
        list(LOSSES)[:2],
        "--type",
        "csv",
    )


def messages(tags: Iterable[str]) -> Iterable[str]:
    for path in sorted(path for tag in tags for path in LOCALES.glob(f"{tag}/LC_MESSAGES/*.mo")):
        yield "\n".join(catalogues.messages(path))


def read_all(paths: Iterable[Path]) -> Iterable[str]:
    return (path.read_bytes().decode(errors="ignore") for path in sorted(paths) if path.is_file())


def clean() -> None:
    pages = list(read_all((CORPUS / "speed" / "html").glob("*")))
    sets: dict[str, Iterable[str]] = {
        "prose": unseen_lines().values(),
        "messages": messages(["de", "fr", "es", "pl", "cs", "tr", "en_GB"]),
        "web pages": pages,
        "URLs": ["\n".join(re.findall(r'(?:href|src)="([^"]*\?[^"]*)"', page)) for page in pages],
        "Python": read_all(Path(os.__file__).parent.glob("*.py")),
        "C++": read_all(Path("/usr/include/c++").glob("*/bits/*")),
        "Perl": read_all(Path("/usr/share/perl").glob("*/[A-M]*/*.pm")),
        "JavaScript": read_all(Path("/usr/share/javascript").rglob("*.js")),
    }
    print("\nClean text: lines, those with a question mark, and those that --guess changes beyond what fix does")
    all_lines = all_changed = 0
    for title, texts in sets.items():
        text = "\n".join(line for text in texts for line in text.split("\n") if line.strip() and "\ufffd" not in line)
        plain, guessed = (fix(text, "--type", "text", *more).split("\n") for more in ([], ["--guess"]))
        changed = [(one, other) for one, other in zip(plain, guessed, strict=True) if one != other]
        print(f"{title:12}{len(plain):10,}{sum('?' in line for line in plain):10,}{len(changed):6}", flush=True)
        for one, other in changed[:12] if os.environ.get("BENCH_FILES") else []:
            at = len(os.path.commonprefix([one, other]))
            print(f"    {one[max(at - 40, 0) : at + 30]!r} -> {other[at]}")
        all_lines, all_changed = all_lines + len(plain), all_changed + len(changed)
    hold("at most 1 clean line in 10,000", all_changed * 10_000 <= all_lines)


def original() -> None:
    print("\n--original: percent of characters restored on unchanged, moved and edited lines; wrong ones")
    for encoding, codec in ORIGINAL_CODECS.items():
        tally = Tally()
        paths = [CORPUS / "detect" / row["path"] for row in labelled_files() if row["encoding"] == encoding]
        for seed, path in enumerate(random.Random(1).sample(paths, 15)):
            old = path.read_bytes()
            # Python's tables differ from the web's in a few characters.
            told = subprocess.run([PROGRAM, "convert", "-c", "-f", encoding, "-t", "utf-8", path], capture_output=True)
            if told.stdout.decode() != codecs.decode(old, codec, "replace") or "\ufffd" in told.stdout.decode():
                continue
            lines = edit(open_as_utf8(old, codec), seed)
            count(
                lines,
                fix(
                    "\n".join(line.text(0) for line in lines),
                    "--type",
                    "text",
                    "--original",
                    str(path),
                    "--from",
                    encoding,
                ),
                tally,
            )
        shares = [100 - 100 * tally.missed[kind] / max(lost, 1) for kind, lost in tally.lost.items()]
        print(
            f"{encoding:14}",
            *(f"{share:8.3f}" for share in shares),
            f"{tally.wrong:6} of {sum(tally.lost.values()):,}",
            flush=True,
        )
        hold(f"all of the unchanged and moved lines in {encoding}", min(shares[:2]) == 100)
        hold(f"99% of the edited lines in {encoding}", shares[2] >= 99)


def seconds_and_megabytes(*arguments: str | Path) -> tuple[float, float]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command: list[str | Path] = ["time", "-f", "%M", PROGRAM, "fix", *arguments]
    told = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True).stderr
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, int(told.split()[-1]) / 1000


def speed() -> None:
    print("\nMB of damaged text a second of processor time, and the peak of memory in MB")
    with tempfile.TemporaryDirectory() as folder:
        path, old = Path(folder) / "damaged.txt", Path(folder) / "old.txt"

        def measure(title: str, text: str, *options: str | Path) -> float:
            path.write_bytes(text.encode())
            seconds, megabytes = seconds_and_megabytes(path, *options)
            print(f"{title:44}{path.stat().st_size / 1e6 / seconds:8.1f}{megabytes:8.0f}", flush=True)
            return path.stat().st_size / 1e6 / seconds

        texts = {tag: "\n".join(messages([tag])) for tag in ["de", "fr", "es", "pl", "cs", "tr"]}
        for loss in list(LOSSES)[:2]:
            speeds = [
                measure(f"--guess, {tag}, {loss}", LOSSES[loss](text, tag), "--guess") for tag, text in texts.items()
            ]
            hold(f"3.5 MB/s with {loss}", len(speeds) / sum(1 / each for each in speeds) >= 3.5)
        damaged = LOSSES["letters as U+FFFD"](texts["de"], "de")
        measure(
            "--guess, de, repeated to 40 MB in one line",
            damaged.replace("\n", " ") * (40_000_000 // len(damaged)),
            "--guess",
        )
        old.write_bytes(texts["de"].encode("cp1252", "ignore"))
        lines = edit(open_as_utf8(old.read_bytes(), "cp1252"), 1)
        hold(
            "5 MB/s with --original",
            measure("--original, de", "\n".join(line.text(0) for line in lines), "--original", old) >= 5,
        )


def main() -> None:
    parts: list[Callable[[], None]] = [prose, other_losses, web, names, clean, original, speed]
    for part in parts:
        if re.search(os.environ.get("BENCH_ONLY", ""), part.__name__):
            part()
    if missed:
        sys.exit("Missed: " + "; ".join(missed))


if __name__ == "__main__":
    main()
