"""Trains the language model: python3 -m tools.model CORPUS. A normal build never runs this."""

import argparse
import sys
import unicodedata
from pathlib import Path

from .corpus import all_languages, alphabet, read_counts
from .languages import CODECS
from .layout import Trained, pack
from .ngrams import estimate, usual_cost
from .screen import sample_text, screen_costs
from .source import language_facts, shape

OUTPUT = Path(__file__).parents[2] / "src" / "text" / "detect"
UNICODE_VERSION = "14.0.0"


def train(corpus: Path) -> list[Trained]:
    languages = all_languages(corpus)
    seen, unseen = read_counts(corpus, languages), read_counts(corpus, languages, unseen=True)
    trained = []
    for language, counts, other in zip(languages, seen, unseen, strict=True):
        letters = alphabet(language, counts.words)
        weights = estimate(counts.words, letters, language)
        usual = usual_cost(other.words, weights, language)
        trained.append(Trained(language, weights, counts.symbols, letters, usual, sample_text(counts.words)))
    return trained


def files(trained: list[Trained]) -> dict[str, bytes]:
    samples = [own.sample for own in trained if own.language.common]
    model, sizes = pack(trained, [screen_costs(encoding, samples) for encoding in CODECS if encoding != "utf_8"])
    return {
        "model.bin": model,
        "model_shape.inc": shape(trained, sizes).encode(),
        "languages.inc": language_facts(trained).encode(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder of LANGUAGE.txt.xz files")
    parser.add_argument("--check", action="store_true", help="compare with the committed model, and write nothing")
    args = parser.parse_args()
    if unicodedata.unidata_version != UNICODE_VERSION:
        sys.exit(f"The model rests on Unicode {UNICODE_VERSION}: run this with Python 3.11.")

    for name, content in files(train(args.corpus)).items():
        path = OUTPUT / name
        if not args.check:
            path.write_bytes(content)
        elif path.read_bytes() != content:
            sys.exit(f"{path} is not what this corpus gives.")


if __name__ == "__main__":
    main()
