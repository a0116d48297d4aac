"""Fits src/text/repair/weights.inc. Usage: python3 -m tools.repair DRIVER CORPUS WORK

DRIVER is the build's bench/repair/repair_driver, CORPUS is ../shared/corpus, and WORK keeps the downloaded texts. It
starts from the weights that the file has, and moves each by up to 1.5 nats where that lowers the loss. Run it again
until nothing moves. A run takes about ten minutes.
"""

import math
import random
import re
import sys
from collections import defaultdict
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from . import awkward
from .catalogues import Lines, gather
from .driver import Driver
from .kinds import KINDS, one_word_garbled, western
from .pairs import UTF_8, Case, all_pairs
from .phrases import correct_files, phrases
from .sentences import sentences

OUTPUT = Path(__file__).parents[2] / "src/text/repair/weights.inc"
FACTORS = (
    "written_share",
    "read_share",
    "fit_ratio",
    "ideograph_fit_ratio",
    "rare_result",
)  # The other weights are in nats.
MARGINS = ("commonest_margin", "utf8_margin", "legacy_margin", "utf16_margin")
# The examples lack some rare sorts of text, for which the tests have cases. These bounds keep what those need: a letter
# that is named in a sentence, languages that the model lacks, tables of ideographs, a correct row among garbled ones,
# and a name or a banner with one garbled character.
FLOORS = {"foreign_word": 10, "odd_line": 3, "odd_sign": 8, "telltale_pair": 13, "twin_reader": 6}
FLOORS |= {"row_gain": 8, "broken_word": 5, "common_effect": 2, "file_substitution": 25}
CEILINGS = {"unknown_line": 3, "unknown_plain_word": 3, "unknown_word": 5, "odd_ideograph": 10.5}
CEILINGS |= {"utf8_margin": 7, "read_share": 0.625, "typical_switch": 2}
FOLDS = 5

Weights = dict[str, float]


@dataclass(frozen=True)
class Example:
    given: bytes
    right: bytes
    miss: float  # The loss for each line that stays garbled,
    harm: float  # and for each that is changed into anything else.
    left_out: str = ""  # The encodings that the search is not to know.

    def loss(self, result: bytes) -> float:
        if result == self.right:
            return 0
        lines = zip_longest(*(text.split(b"\n") for text in (result, self.right, self.given)))
        return sum(self.miss if line == given else self.harm for line, right, given in lines if line != right)


def as_file(cases: list[Case], miss: float, harm: float, left_out: str = "") -> Example:
    return Example(b"\n".join(c.given for c in cases), b"\n".join(c.right for c in cases), miss, harm, left_out)


def garbled_examples(prose: Lines, messages: Lines) -> list[Example]:
    """Wrong text counts as eight lines that stay garbled, and the commonest misreading as a third of all."""
    examples = []
    pairs, short = list(all_pairs(prose)), phrases(prose)
    encodings = sorted({pair.written for pair in pairs} - {UTF_8})
    random.Random(2).shuffle(encodings)
    for pair in pairs:
        miss = 2 if pair.is_common else 0.75
        cases = [case for file in pair.files(prose, 24) for case in file]
        examples += [Example(case.given, case.right, miss, 8 * miss) for case in cases]
        files = [file[:20] for file in pair.files(prose, 80)[:2]]
        examples += [
            as_file(file, miss, 8 * miss) for file in files + [file[:10] for file in pair.files(short, 80)[:1]]
        ]
        for fold in (encodings[start::FOLDS] for start in range(FOLDS)):
            if pair.written in fold or pair.read in fold:
                examples += [Example(case.given, case.right, 0, 2, ",".join(fold)) for case in cases[::6]]
                examples += [as_file(file[:10], 0, 0.5, ",".join(fold)) for file in files[:1]]
    for kind in KINDS:
        count, miss = (
            (20_000, 6) if kind.damage is western else (2000, 4) if kind.damage is one_word_garbled else (200, 1)
        )
        examples += [Example(case.given, case.right, miss, 6 + miss) for case in kind.cases(messages, count)]
    western_words = awkward.words({tag: own for tag, own in prose.items() if len(own) > 100}, 30_000)
    return examples + [Example(western(word).encode(), word.encode(), 6, 12) for word in western_words]


def correct_examples(prose: Lines, messages: Lines) -> list[Example]:
    pool = [line for own in messages.values() for line in own]
    numbers = random.Random(2)
    texts = [line for own in prose.values() for line in own[:400]] + numbers.sample(pool, 80_000)
    texts += [line.upper() for line in numbers.sample(pool, 50_000)]
    texts += awkward.words(prose | messages, 150_000) + awkward.lists(prose, 40_000) + awkward.ornaments(6000)
    texts += (
        awkward.notation(3000)
        + awkward.rows(prose, 8000)
        + awkward.shouts(prose, 2000)
        + correct_files(phrases(prose), 4000)
    )
    texts += ["\n".join(numbers.sample(own, size)) for own in messages.values() for size in (2, 4, 8, 16) * 12]
    return [Example(text.encode(), text.encode(), 0, 15) for text in texts]


def results(driver: Driver, examples: list[Example], weights: Weights) -> dict[Example, bytes]:
    groups: dict[str, list[Example]] = defaultdict(list)
    for example in examples:
        groups[example.left_out].append(example)
    found: dict[Example, bytes] = {}
    for left_out, group in groups.items():
        own = driver.with_flags("--weights", ",".join(map(str, weights.values())), "--without", left_out)
        found |= zip(group, own.fix(example.given for example in group), strict=True)
    return found


def with_caution(weights: Weights, nats: float) -> Weights:
    more = dict.fromkeys(MARGINS, nats) | {"lead": nats / 2, "fit_slack": -nats, "substitution": -nats / 2}
    return {name: value + more.get(name, 0) for name, value in weights.items()}


def near_the_line(driver: Driver, garbled: list[Example], correct: list[Example], weights: Weights) -> list[Example]:
    """The others come out right with any weights nearby, so that the search can do without them."""
    changed = [
        each for each, result in results(driver, correct, with_caution(weights, -8)).items() if each.loss(result)
    ]
    # Texts that are changed even with the greatest caution were garbled before we took them for correct.
    near = [
        each for each, result in results(driver, changed, with_caution(weights, 14)).items() if not each.loss(result)
    ]
    bold, shy = (results(driver, garbled, with_caution(weights, nats)) for nats in (-4, 8))
    # A file is worth its time only if several of its lines are at stake.
    return near + [
        each
        for each in bold
        if max(each.loss(bold[each]), each.loss(shy[each])) > (2 * each.miss if b"\n" in each.given else 0)
    ]


def descend(driver: Driver, examples: list[Example], weights: Weights, nats: float) -> Weights:
    """Moves each weight by one step at most, since `examples` were chosen for weights nearby."""

    def loss(trial: Weights) -> float:
        return sum(example.loss(result) for example, result in results(driver, examples, trial).items())

    # A step must gain more than a few examples would by chance.
    least_gain = 5
    lowest = loss(weights)
    print(f"{len(examples)} examples, steps of {nats}: loss {lowest}", flush=True)
    for name in weights:
        for sign in (1, -1):
            trial = weights | {name: weights[name] + sign * (nats / 8 if name in FACTORS else nats)}
            is_allowed = FLOORS.get(name, 0) <= trial[name] <= CEILINGS.get(name, math.inf)
            if is_allowed and (new := loss(trial)) <= lowest - least_gain:
                weights, lowest = trial, new
                print(f"  {name} = {weights[name]:g}: loss {lowest}", flush=True)
                break
    return weights


def main() -> None:
    program, corpus, work = map(Path, sys.argv[1:])
    driver = Driver(program)
    prose, messages = sentences(corpus, work, "tuning"), gather(work, "tuning")
    garbled, correct = garbled_examples(prose, messages), correct_examples(prose, messages)
    weights = {name: float(value) for name, value in re.findall(r"^\.(\w+) = (.+),$", OUTPUT.read_text(), re.MULTILINE)}
    examples = near_the_line(driver, garbled, correct, weights)
    for nats in (1, 0.5):
        weights = descend(driver, examples, weights, nats)
    rows = "".join(f".{name} = {value:g},\n" for name, value in weights.items())
    OUTPUT.write_text("// Generated by tools/repair; do not edit.\n" + rows)


if __name__ == "__main__":
    main()
