"""Builds the second test set from Debian packages: second_set.py FOLDER.

Its pages, manuals, messages, tables and sayings have no source in common with the training text or the first set.
"""

import codecs
import gettext
import gzip
import json
import random
import re
import subprocess
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

MANUALS = "cs da de el es fi fr hu it ja mk nl pl pt-br ro ru sr sv tr uk vi zh"
PACKAGES = [
    *("installation-guide-amd64", "iso-codes", "libglib2.0-data", "libgtk2.0-common", "vlc-l10n"),
    *(f"manpages-{language}" for language in MANUALS.split()),
    *(f"fortunes-{language}" for language in ("bg", "cs", "de", "eo", "es", "ga", "it", "pl", "ru", "zh")),
]

# Languages, and the encodings they are saved in. One that is named twice is drawn twice as often.
WESTERN = "windows-1252 " * 4 + "ISO-8859-15 macintosh"
GROUPS = {
    "en de fr es pt it nl ca gl eu sv da nb fi is ga sq af": WESTERN,
    "pl cs sk hu hr sl bs": "windows-1250 ISO-8859-2",
    "ro": "windows-1250 ISO-8859-2 ISO-8859-16",
    "lt lv": "windows-1257 windows-1257 ISO-8859-13 ISO-8859-4",
    "et": "windows-1257 ISO-8859-15 windows-1252",
    "tr": "windows-1254", "eo": "ISO-8859-3", "cy": "ISO-8859-14", "vi": "windows-1258",
    "ru": "windows-1251 windows-1251 KOI8-R KOI8-R IBM866 ISO-8859-5 x-mac-cyrillic",
    "uk": "windows-1251 KOI8-U",
    "bg be sr mk": "windows-1251 windows-1251 ISO-8859-5",
    "el": "windows-1253 ISO-8859-7", "he": "windows-1255 ISO-8859-8",
    "ar": "windows-1256 windows-1256 ISO-8859-6", "fa": "windows-1256", "th": "windows-874",
    "zh_CN": "GBK", "zh_TW": "Big5", "ja": "Shift_JIS Shift_JIS EUC-JP EUC-JP ISO-2022-JP", "ko": "EUC-KR",
}  # fmt: skip
ENCODINGS = {language: names.split() for languages, names in GROUPS.items() for language in languages.split()}
ALIASES = {"pt_BR": "pt", "en_GB": "en", "zh": "zh_CN"}
CODECS = {"x-mac-cyrillic": "mac_cyrillic", "windows-874": "cp874", "Shift_JIS": "cp932", "EUC-KR": "cp949"}
UTF8_SHARE = 0.05

Texts = dict[tuple[str, str], list[str]]  # By kind and language.


def unpack(folder: Path) -> Path:
    tree = folder / "packages"
    if not (tree / "complete").exists():
        tree.mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "download", "-qq", *PACKAGES], cwd=tree, check=True)
        for package in sorted(tree.glob("*.deb")):
            subprocess.run(["dpkg-deb", "-x", package, tree], check=True)
            package.unlink()
        (tree / "complete").touch()
    return tree / "usr" / "share"


def files(base: Path, pattern: str, draw: random.Random, most: int) -> Iterator[tuple[str, Path]]:
    """Some of the files in each language's folder."""
    for folder in sorted(base.iterdir()):
        language = ALIASES.get(folder.name, folder.name)
        if language in ENCODINGS:
            paths = sorted(path for path in folder.glob(pattern) if path.is_file() and not path.is_symlink())
            yield from ((language, path) for path in draw.sample(paths, min(most, len(paths))))


def translations(path: Path) -> list[str]:
    try:
        with path.open("rb") as file:
            catalogue: dict[object, str] = vars(gettext.GNUTranslations(file))["_catalog"]
    except (ValueError, IndexError):
        return []
    return [text for source, text in catalogue.items() if source and not text.isascii()]


def table(all_names: list[str], draw: random.Random) -> str:
    names = draw.sample(all_names, draw.randint(2, 12))
    rows = (f'{row};"{name}";{draw.random() * 900:.2f}\r\n' for row, name in enumerate(names))
    return "id;name;amount\r\n" + "".join(rows)


def gather(share: Path, draw: random.Random) -> Texts:
    texts: Texts = defaultdict(list)
    for language, path in files(share / "doc" / "installation-guide-amd64", "*.html", draw, 40):
        texts["page", language].append(path.read_text("utf-8"))
    for language, path in files(share / "man", "man*/*.gz", draw, 30):
        texts["manual", language].append(gzip.decompress(path.read_bytes()).decode(errors="replace")[:30000])
    for language, path in files(share / "games" / "fortunes", "[!.]*", draw, 60):
        if path.suffix != ".dat":
            sayings = path.read_bytes().decode(errors="replace").split("\n%\n")
            texts["saying", language] += draw.sample(sayings, min(len(sayings), 20))
    for language, path in files(share / "locale", "*/*.mo", draw, 100):
        messages = translations(path)
        if path.name in ("iso_3166-1.mo", "iso_4217.mo", "iso_639-2.mo"):
            texts["table", language] += [table(messages, draw) for _ in range(20) if len(messages) > 12]
        elif not path.name.startswith("iso"):
            texts["message", language] += messages
            texts["capitals", language] += [text.upper() for text in messages if text.upper() != text]
    # Names from many languages in one table, as a list of customers has them.
    regions = json.loads((share / "iso-codes" / "json" / "iso_3166-2.json").read_bytes())["3166-2"]
    names = [region["name"] for region in regions if re.fullmatch("[ -ÿ]+", region["name"])]
    texts["names", "en"] = [table(names, draw) for _ in range(1000)]
    # English with a lone symbol: each line of the installation guide that has one.
    for path in sorted((share / "doc" / "installation-guide-amd64" / "en").glob("*.html")):
        lines = re.sub("<[^>]*>", "", path.read_text("utf-8")).splitlines()
        texts["symbol", "en"] += [line.strip() for line in lines if not line.isascii() and len(line.strip()) > 12]
    texts["symbol", "en"] += texts["message", "en"]
    return texts


def split_tone(letter: str) -> str:
    parts = unicodedata.normalize("NFD", letter)
    tone = re.sub("[^\u0300\u0301\u0303\u0309\u0323]", "", parts)
    return unicodedata.normalize("NFC", parts.replace(tone, "")) + tone if tone else letter


def save_as(text: str, encoding: str, kind: str) -> bytes | None:
    """None if the encoding does not suit the text, or plain ASCII would do."""
    codec = codecs.lookup(CODECS.get(encoding, encoding)).name
    if encoding == "windows-1258":
        text = "".join(letter if letter.encode(codec, "ignore") else split_tone(letter) for letter in text)
    elif encoding in ("windows-1250", "ISO-8859-2", "windows-1256"):
        text = text.translate(str.maketrans("șțȘȚی", "şţŞŢي"))
    elif encoding == "ISO-8859-16":
        text = text.translate(str.maketrans("şţŞŢ", "șțȘȚ"))
    kept = text.encode(codec, "ignore").decode(codec)
    if kept.isascii() or "\ufffd" in text or sum(map(str.isalpha, kept)) < 0.995 * sum(map(str.isalpha, text)):
        return None
    return text.encode(codec, "xmlcharrefreplace" if kind == "page" else "replace")


def main() -> None:
    folder, scale = Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 1
    draw = random.Random(1)
    counts = {
        "page": 12,
        "manual": 6,
        "saying": 12,
        "table": 5,
        "message": 10,
        "capitals": 4,
        "symbol": 100,
        "names": 100,
    }
    rows = ["path\tencoding\tlanguage\tsource"]
    for (kind, language), texts in sorted(gather(unpack(folder), draw).items()):
        wanted = len(rows) + counts[kind] * scale
        distinct = sorted(set(texts))
        for text in draw.sample(distinct, len(distinct)):
            encoding = "UTF-8" if draw.random() < UTF8_SHARE else draw.choice(ENCODINGS[language])
            if data := save_as(text, encoding, kind):
                path = Path(kind, f"{language}-{len(rows)}")
                (folder / kind).mkdir(exist_ok=True)
                (folder / path).write_bytes(data)
                rows.append(f"{path}\t{encoding}\t{language}\t{kind}")
            if len(rows) == wanted:
                break
    (folder / "labels.tsv").write_text("\n".join(rows) + "\n")


if __name__ == "__main__":
    main()
