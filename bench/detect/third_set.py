"""Four-sentence texts in encodings beyond the web, none of which the model was trained or the detector fitted on."""

import random
from collections import defaultdict
from pathlib import Path

from second_set import translations, unpack

from tools.detection.cases import Case, four_sentence_texts, sentences
from tools.model.corpus import held_out

TEXTS_FOR_EACH_ENCODING = 25
_LOCALES = {"no": "nb", "zh-Hans": "zh_CN", "zh-Hant": "zh_TW", "en": "en_GB"}


def prose(corpus: Path) -> dict[str, list[str]]:
    """The half of the held-out lines that tools/detection leaves alone."""
    return {tag: sentences(lines[1::2]) for tag, lines in held_out(corpus).items()}


def messages(second_set: Path, tags: set[str]) -> dict[str, list[str]]:
    """Sentences of programs, from the packages of the second set."""
    found: dict[str, list[str]] = defaultdict(list)
    for tag in tags:
        for path in sorted((unpack(second_set) / "locale" / _LOCALES.get(tag, tag)).glob("*/*.mo")):
            if not path.name.startswith("iso"):
                found[tag] += sentences([" ".join(text.split()) for text in translations(path)])
    return found


def texts(encodings: dict[str, str], source: dict[str, list[str]]) -> list[Case]:
    return list(four_sentence_texts(encodings, source, TEXTS_FOR_EACH_ENCODING, random.Random(1)))
