"""Runs CPython's own tests of its codecs against ours, where the system has them (Debian: libpython3.11-testsuite)."""

import unittest

import pytest

import charsift  # noqa: F401

SUITES = {
    "test_codecs": "UTF8Test UTF8SigTest UTF16Test UTF16LETest UTF16BETest UTF32Test UTF32LETest UTF32BETest",
    "test_codecencodings_cn": "Test_GBK Test_GB18030",
    "test_codecencodings_jp": "Test_CP932",
    "test_codecencodings_kr": "Test_CP949",
    "test_codecencodings_tw": "Test_Big5",
    "test_codecencodings_iso2022": "Test_ISO2022_JP",
}
DIFFERENT = {
    "test_errorhandle",  # The web has other mappings, and ends an error at another byte.
    "test_lone_surrogates",  # Each surrogate is a fault of its own, not each row of them.
    "test_badbom",  # UTF-16 with no mark is read as little-endian.
    "test_incrementalencoder_del_segfault",  # It is about the attributes of a type written in C.
}


@pytest.mark.parametrize(("module", "name"), [(module, name) for module in SUITES for name in SUITES[module].split()])
def test_cpythons_suite_passes(module, name):
    theirs = getattr(pytest.importorskip(f"test.{module}"), name)
    ours = type(name, (theirs,), {"encoding": f"charsift-{theirs.encoding}"})
    tests = [ours(test) for test in unittest.TestLoader().getTestCaseNames(ours) if test not in DIFFERENT]
    result = unittest.TestSuite(tests).run(unittest.TestResult())
    assert result.testsRun > 8
    assert [trace for _, trace in result.failures + result.errors] == []
