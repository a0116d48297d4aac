"""Sentences that the language model was not trained on."""

import json
import re
from pathlib import Path

from tools.model.corpus import held_out

from .catalogues import Lines

_SENTENCE_END = re.compile(r"(?<=\w\w\w[.!?؟।]) (?=\w)|(?<=[。！？])")
_SHORTEST, _LONGEST = 12, 240


def sentences(corpus: Path, work: Path, name: str) -> Lines:
    """Those with more than ASCII. The lines are dealt in turn to the sets "tuning" and "held-out"."""
    store = work / f"sentences-{name}.json"
    if not store.exists():
        found = {}
        for tag, lines in held_out(corpus / "train").items():
            own = lines[name != "tuning" :: 2]
            parts = (part.strip() for line in own for part in _SENTENCE_END.split(line))
            found[tag] = [part for part in parts if _SHORTEST <= len(part) <= _LONGEST and not part.isascii()]
        work.mkdir(parents=True, exist_ok=True)
        store.write_text(json.dumps(found, ensure_ascii=False), "utf-8")
    stored: Lines = json.loads(store.read_bytes())
    return stored
