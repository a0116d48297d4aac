"""Regenerates every table. Needs npm, node and apt-get; a normal build never runs this."""

import tempfile
from pathlib import Path

from . import html_names, iana, indexes, labels

OUTPUT = Path(__file__).parents[2] / "src" / "base" / "tables"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for generator in (indexes, labels, iana, html_names):
            for name, text in generator.generate(Path(scratch)):
                (OUTPUT / f"{name}.inc").write_text(text, encoding="ascii")


if __name__ == "__main__":
    main()
