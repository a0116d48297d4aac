"""Faults that users have reported against other tools."""

import json

import pytest


@pytest.mark.parametrize(
    "command",
    [
        "bom",
        "convert",
        "decode",
        "detect",
        "escape",
        "fix",
        "normalize",
        "unescape",
        "url",
    ],
)
def test_reported_faults_do_not_occur(run, shared, command):
    cases = [json.loads(line) for line in shared("cases/reports.jsonl").read_bytes().splitlines()]
    cases = [case for case in cases if case["args"][0] == command]
    assert cases
    for case in cases:
        result = run(*case["args"], stdin=bytes.fromhex(case["input_hex"]), exit=case["exit"])
        if "stdout" in case:
            assert result.stdout.decode() == case["stdout"], case["id"]
        elif "stdout_hex" in case:
            assert result.stdout.hex() == case["stdout_hex"], case["id"]
        else:
            assert result.messages, case["id"]
