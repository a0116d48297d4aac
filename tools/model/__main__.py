"""Trains the detector's model: python3 -m tools.model CORPUS. A normal build never runs this."""

import argparse
import sys
import unicodedata
from pathlib import Path

from .corpus import read_corpus
from .languages import CODECS, LANGUAGES
from .layout import Trained, pack
from .ngrams import estimate
from .screen import sample_text, screen_costs

OUTPUT = Path(__file__).parents[2] / "src" / "text" / "detect"
UNICODE_VERSION = "14.0.0"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder of LANGUAGE.txt.xz files")
    parser.add_argument("--check", action="store_true", help="compare with the committed model, and write nothing")
    args = parser.parse_args()
    if unicodedata.unidata_version != UNICODE_VERSION:
        sys.exit(f"The model rests on Unicode {UNICODE_VERSION}: run this with Python 3.11.")

    trained, samples = [], []
    for language, counts in zip(LANGUAGES, read_corpus(args.corpus), strict=True):
        trained.append(Trained(estimate(counts.words, language), counts.symbols))
        samples.append(sample_text(counts.words))
    model, shape = pack(trained, [screen_costs(encoding, samples) for encoding in CODECS if encoding != "utf_8"])

    for path, content in ((OUTPUT / "model.bin", model), (OUTPUT / "model_shape.inc", shape.encode())):
        if not args.check:
            path.write_bytes(content)
        elif path.read_bytes() != content:
            sys.exit(f"{path} is not what this corpus gives.")


if __name__ == "__main__":
    main()
