"""Regenerates every table. Needs npm, node and Debian 12; a normal build never runs this."""

import tempfile
from pathlib import Path

from . import code_pages, compatibility, html_names, iana, indexes, labels, multi_byte, names

OUTPUT = Path(__file__).parents[2] / "src" / "base" / "tables"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for generator in (indexes, labels, iana, html_names, names, code_pages, multi_byte, compatibility):
            for name, text in generator.generate(Path(scratch)):
                (OUTPUT / f"{name}.inc").write_text(text, encoding="ascii")


if __name__ == "__main__":
    main()
