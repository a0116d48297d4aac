"""Runs bench/repair/driver.cpp."""

import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

_WARNED = b"\xff"


@dataclass(frozen=True)
class Driver:
    program: Path
    flags: tuple[str, ...] = ()

    def with_flags(self, *flags: str) -> "Driver":
        return Driver(self.program, self.flags + flags)

    def _run(self, documents: Iterable[bytes]) -> bytes:
        framed = b"".join(len(document).to_bytes(4, "little") + document for document in documents)
        return subprocess.run([self.program, *self.flags], input=framed, stdout=subprocess.PIPE, check=True).stdout

    def fix_and_warn(self, documents: Iterable[bytes]) -> list[tuple[bytes, bool]]:
        """Each document repaired by itself, and whether that raised a suspicion."""
        output, at, results = self._run(documents), 0, []
        while at < len(output):
            end = at + 4 + int.from_bytes(output[at : at + 4], "little")
            text, at = output[at + 4 : end], end
            results.append((text.removesuffix(_WARNED), text.endswith(_WARNED)))
        return results

    def fix(self, documents: Iterable[bytes]) -> list[bytes]:
        return [text for text, _ in self.fix_and_warn(documents)]

    def seconds(self, documents: Iterable[bytes]) -> float:
        return float(self.with_flags("--time")._run(documents))
