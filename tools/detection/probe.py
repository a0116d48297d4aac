"""Runs the program that probe.cpp builds."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from .cases import Case


@dataclass(frozen=True)
class Answer:
    encoding: str
    confidence: float
    is_right: bool
    misfit: tuple[float, ...]  # The excess and the substitution gain; empty if they were not measured.


def answers(program: Path, cases: list[Case]) -> list[Answer]:
    def record(case: Case) -> bytes:
        text = case.text.encode()
        return f"{case.encoding} {len(case.data)} {len(text)}\n".encode() + case.data + text

    output = subprocess.run([program], input=b"".join(map(record, cases)), stdout=subprocess.PIPE, check=True).stdout
    rows = map(str.split, output.decode().splitlines())
    return [Answer(row[0], float(row[1]), row[2] == "1", tuple(map(float, row[3:]))) for row in rows]
