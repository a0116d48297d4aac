"""Keeps the source free of what MSVC or Windows lacks, but for the files whose job that is."""

import re

import pytest
from conftest import ROOT

COMMENTS_AND_LITERALS = re.compile(
    r'//.*|/\*[\s\S]*?\*/|R"(\w*)\([\s\S]*?\)\1"|"(?:\\.|[^"\\\n])*"|(?<![0-9A-Fa-f])\'(?:\\.|[^\'\\\n])+\''
)
MACROS, SYSTEM = ("src/base/compiler.hpp",), ("src/os/",)
# A pattern, an example, what to write instead, and where it is allowed.
RULES = [
    (r"\[\[(gnu|clang)::|__attribute__|__builtin_|\basm\b|#\s*pragma (GCC|clang)", "[[gnu::cold]]", "a macro", MACROS),
    (r"__u?int128|__typeof|__PRETTY_FUNCTION__|\?:|\bcase .* \.\.\. ", "a ?: b", "standard C++", ()),
    (r"(?<![\w:.])(memmem|memrchr|strn?casecmp|strndup|alloca|timegm)\(", "memmem(a)", "string_view's members", ()),
    (r"(?<![\w:])(ssize_t|off_t|M_PI|M_LN2)\b", "ssize_t n", "a standard name", SYSTEM),
    (r"(?<![\w.])\d[\w']*(?<![lL])[uU]?[lL] *<<", "1UL << 40", "std::uint64_t: a long may have 32 bits", ()),
    (r"std::(filesystem|[io]?fstream|regex)\b|\bfopen\(", "std::ifstream f", "os, which takes UTF-8 names", SYSTEM),
    (r"\b(stdin|stdout|stderr)\b|std::(cin|cout|cerr)\b|fmt::print\b", "fputs(s, stderr)", "os::File", SYSTEM),
]


@pytest.fixture(scope="module")
def code():
    paths = [path for folder in ("src", "include", "bindings") for path in (ROOT / folder).rglob("*.[ch]pp")]
    assert len(paths) > 100
    return {path.relative_to(ROOT).as_posix(): COMMENTS_AND_LITERALS.sub('""', path.read_text()) for path in paths}


@pytest.mark.parametrize(("pattern", "example", "instead", "allowed"), RULES, ids=[rule[1] for rule in RULES])
def test_the_source_is_portable(code, pattern, example, instead, allowed):
    assert re.search(pattern, example)
    found = {name: re.search(pattern, text) for name, text in code.items() if not name.startswith(allowed)}
    assert not {name: match[0] for name, match in found.items() if match}, f"use {instead}"


def test_no_two_files_differ_only_in_case(code):
    assert len({name.lower() for name in code}) == len(code)
