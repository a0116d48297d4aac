"""Compares every encoding with the system's glibc, both ways. docs/encodings.md lists the differences allowed here."""

import importlib
import random
import re
import subprocess
import sys

import pytest

from cli.conftest import ROOT

sys.path.insert(0, str(ROOT))
catalog, iconv = (importlib.import_module(f"tools.tables.{name}") for name in ("catalog", "iconv"))

MODULES = {module: entry for entry in catalog.entries() for origin, module in entry.sources if origin == "glibc"}
STATEFUL = [module for module in MODULES if module.startswith("ISO-2022") or module == "UTF-7-IMAP"] + ["UTF-7"]
STATELESS = [module for module in MODULES if module not in STATEFUL]

# The codes that glibc reads and we read otherwise. For the web's encodings, which its own suites pin, how many.
READ_DIFFERENTLY = {
    "IBM278": "71 E0",
    "IBM285": "A1",
    "IBM424": "78 B3 BC",
    "IBM864": "25",
    "IBM870": "B0",
    "IBM871": "4A C0",
    "IBM875": "74 DD",
    "IBM1026": "9A 9D BC",
    "MAC-IS": "A0 C6 D0 D1 D7 DB DC DD E0 F0",
    "ISIRI-3342": "80",
    "JOHAB": "5C",
    "BIG5HKSCS": "80 A145 A14E A1C2 A1E3 A1F2 A1F3 A241 A242 A244 A246 A247",
    **{"ISO-8859-1": 27, "ISO-8859-9": 25, "ISO-8859-11": 9, "KOI8-U": 2, "KOI8-RU": 9},
    **{"MACINTOSH": 2, "MAC-UK": 1, "CP10007": 2, "EUC-CN": 2, "GB18030": 7, "BIG5": 410, "EUC-KR": 33},
    **{"EUC-JP": 36, "SJIS": 8, "IBM932": 64, "IBM943": 9},
}
# How many of the other codes glibc writes and we do not.
WRITTEN_DIFFERENTLY = {"BIG5": 5, "EUC-JP": 6067, "CP932": 1880, "IBM932": 1895, "IBM943": 1893}
# The bytes that we read and glibc does not, beyond the web.
READ_BY_US_ALONE = {"IBM424": "8F", "IBM864": "9F", "IBM875": "6A", "MAC-IS": "F6 F7"}


@pytest.fixture(scope="module")
def charsift():
    return importlib.import_module("charsift")


def our_code(charsift, text, name):
    try:
        return charsift.encode(text, name)
    except UnicodeEncodeError:
        return None


def in_hex(codes):
    return " ".join(sorted(code.hex().upper() for code in codes))


def test_most_of_iconvs_names_work(charsift):
    names = [name.rstrip("/") for name in subprocess.check_output(["iconv", "-l"], text=True).split()]
    unknown = [name for name in names if charsift._native.encoding_name(name) is None]
    # IBM's EBCDIC pages for Chinese, Japanese and Korean.
    double_byte = ("930", "933", "935", "937", "939", "1364", "1371", "1388", "1390", "1399")
    assert [name for name in unknown if not name.endswith(double_byte)] == []
    assert len(unknown) < 0.04 * len(names)


def test_the_manual_names_each_encoding_that_differs():
    words = set(re.findall(r"[\w-]+", (ROOT / "docs/encodings.md").read_text()))
    assert {*READ_DIFFERENTLY, *WRITTEN_DIFFERENTLY, *READ_BY_US_ALONE} <= words


@pytest.mark.parametrize("module", STATELESS)
def test_every_code(charsift, module):
    codes, entry = dict(iconv.codes(module)), MODULES[module]
    codec = f"charsift-{entry.name}"
    different = {code for code, text in codes.items() if code.decode(codec, "replace") != text}
    expected = READ_DIFFERENTLY.get(module, "")
    assert (len(different) if isinstance(expected, int) else in_hex(different)) == expected
    if entry.section != "coded":
        ours = {code for byte in range(256) if (code := bytes([byte])).decode(codec, "ignore")}
        assert in_hex(ours - codes.keys()) == READ_BY_US_ALONE.get(module, "")

    write = iconv.Converter("UTF-8", module)
    written = {text: code for code, text in codes.items() if code not in different and write(text.encode()) == code}
    otherwise = [text for text, code in written.items() if our_code(charsift, text, entry.name) != code]
    assert len(otherwise) == WRITTEN_DIFFERENTLY.get(module, 0), otherwise[:5]


@pytest.mark.parametrize("module", STATEFUL)
def test_each_reads_what_the_other_writes(charsift, module):
    write, read = iconv.Converter("UTF-8", module), iconv.Converter(module, "UTF-8")
    characters = (
        chr(c) for c in [*range(0x20, 0x7F), *range(0xA0, 0x2FA20)] if not 0xD800 <= c < 0xE000 and c != 0xFEFF
    )
    held = [c for c in characters if (code := write(c.encode())) and read(code) == c.encode()]
    if module == "ISO-2022-JP":
        held = [
            c for c in held if c not in "\u301c\u2016\u2212\xa2\xa3\xac"
        ]  # The six signs that the web maps otherwise.
    assert len(held) > 6000
    # Shuffled, so that the sets alternate; in lines, since some designations end with the line.
    random.Random(module).shuffle(held)
    lines = ["".join(held[start : start + 3]) + "a\n" for start in range(0, len(held), 3)]
    text = "".join(lines)
    assert read(charsift.encode(text, module)) == text.encode()
    # glibc itself misreads some of its changes of set.
    lines = [line for line in lines if read(write(line.encode()) or b"") == line.encode()]
    assert len(lines) > 1000
    theirs = b"".join(write(line.encode()) for line in lines)
    assert theirs.decode(f"charsift-{module}") == "".join(lines)
