import dataclasses
import json

import pytest

import charsift

PAGE = "<!DOCTYPE html>\n<title>Ж cafÃ©</title>&#150;".encode()


def test_finds_what_the_command_finds(run):
    header = "text/html; charset=utf8"
    lines = run("check", "--json", "--content-type", header, "-", stdin=PAGE, exit=1).stdout.splitlines()
    keys = [field.name for field in dataclasses.fields(charsift.Finding)]
    expected = [charsift.Finding(*map(json.loads(line).get, keys)) for line in lines]
    assert len(expected) > 1 and charsift.check(PAGE, header) == expected


def test_select_and_ignore():
    first, *rest = [finding.rule for finding in charsift.check(PAGE)]
    assert {finding.rule for finding in charsift.check(PAGE, select=first)} == {first}
    assert [finding.rule for finding in charsift.check(PAGE, ignore=[first])] == rest
    with pytest.raises(ValueError, match="no-such-rule"):
        charsift.check(PAGE, select=["no-such-rule"])


def test_a_replacement_removes_its_fault():
    page = "<!DOCTYPE html><meta charset=utf-8><title>Ж</title>&#150;".encode()
    [found] = charsift.check(page)
    assert charsift.check(page[: found.offset] + found.replacement.encode() + page[found.offset + found.length :]) == []
