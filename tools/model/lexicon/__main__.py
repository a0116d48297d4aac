"""Builds the lexicon: python3 -m tools.model.lexicon CORPUS, with the packages of requirements.txt installed."""

import argparse
import gc
import sys
from pathlib import Path

from ..corpus import all_languages, training_lines
from ..languages import Language
from .layout import Packed, pack
from .letters import letter_grams
from .neighbours import attachment_weights, neighbour_weights
from .punctuation import Pairs, count_pairs, pair_costs, pooled_chances, typeset
from .sources import Shares, personal_names, place_names
from .words import kept_words, losable_letters, name_shares, word_shares

OUTPUT = Path(__file__).parents[3] / "src" / "text" / "restore" / "lexicon.bin"
LARGEST = 12_000_000
# Their words help to choose among the few characters that a remnant of mojibake allows.
OTHER_SCRIPTS = ("ru", "uk", "bg", "el", "he", "ar")


def chosen_languages(corpus: Path) -> list[Language]:
    return [
        language
        for language in all_languages(corpus)
        if language.tag and not language.visual and (language.script == "LATIN" or language.tag in OTHER_SCRIPTS)
    ]


def train(language: Language, prior: float, lines: list[str], names: Shares, costs: Pairs | None) -> Packed:
    latin = language.script == "LATIN"
    shares, own_share = word_shares(language.tag, lines, latin)
    letters = losable_letters(shares) if latin else ""
    words = kept_words(language.tag, shares, letters, latin)
    grams = letter_grams(shares) if latin else {}
    weights = neighbour_weights(lines, words, own_share, costs) | attachment_weights(lines, shares) if costs else {}
    return Packed(language.tag, prior, words, names if latin else {}, letters, grams, costs, weights)


def build(corpus: Path) -> bytes:
    languages, text = chosen_languages(corpus), training_lines(corpus)
    lines = {each.tag: typeset(each.tag, text[each.tag]) for each in languages}
    pairs = {
        each.tag: count_pairs(each.tag, lines[each.tag]) for each in languages if each.common and each.script == "LATIN"
    }
    pooled = pooled_chances(list(pairs.values()))
    people, places = personal_names(), place_names()
    total = sum(each.weight for each in languages)
    trained = []
    for language in languages:
        tag = language.tag
        costs = pair_costs(pairs[tag], pooled) if tag in pairs else None
        trained.append(
            train(language, language.weight / total, lines[tag], name_shares(people[tag], places[tag]), costs)
        )
    return pack(trained, pair_costs({}, pooled))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder of LANGUAGE.txt.xz files")
    parser.add_argument("--check", action="store_true", help="compare with the committed lexicon, and write nothing")
    args = parser.parse_args()
    gc.disable()  # It would walk millions of words again and again, and nothing here forms cycles worth freeing.
    lexicon = build(args.corpus)
    if len(lexicon) > LARGEST:
        sys.exit(f"The lexicon would have {len(lexicon):,} bytes, and may have {LARGEST:,}.")
    if not args.check:
        OUTPUT.write_bytes(lexicon)
    elif OUTPUT.read_bytes() != lexicon:
        sys.exit(f"{OUTPUT} is not what this corpus gives.")


if __name__ == "__main__":
    main()
