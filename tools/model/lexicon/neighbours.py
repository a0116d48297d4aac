"""Learns what the neighbours say about a word or symbol that has rivals: "nová škola", but "nové město".

It is a logistic regression on top of the words' shares and the costs of punctuation. A feature pairs something about
the candidate with something about its surroundings; src/text/restore/neighbours.cpp forms the same features.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from .punctuation import TOKENS, Pairs, token_of
from .sources import Shares
from .spelling import LETTER, MARK, WORD, small

Feature = tuple[int, str, str]  # Its kind, the candidate's part and the surroundings' part.

_SYMBOLS = "".join(token for token in TOKENS[:-1] if not token.isascii())
_CHUNK = re.compile(f"( *)((?:{LETTER[:-1]}{_SYMBOLS}])+|[0-9]+|[^ ])")
_PART = re.compile(f"{WORD.pattern}|[^ ]")
_BEYOND_ASCII = re.compile("[^\0-\x7f]")
_RIVAL_REACH = 5.5  # In nats below the best.
_MOST_RIVALS = 5
_RATE = 0.45
_ROUNDS = 2
_LEAST_WEIGHT = 0.25
_MOST_WEIGHTS = 30_000
_MOST_EXAMPLES = 120_000
# These stand against few words, as in "l’eau", "it’s", "°C" and "km²".
_BOUND_SYMBOLS = "’°²³ºªµ·"


class Candidate(NamedTuple):
    cost: float
    features: list[Feature]


class Around(NamedTuple):
    """The outlines of the chunks around one."""

    earlier: str
    before: str
    after: str


@cache
def _outline(chunk: str) -> str:
    """What is left of a neighbour at worst."""
    return "0" if chunk[0] in "0123456789" else re.sub("[^\0-\x7f]+", MARK, small(chunk))


def _word_features(word: str, around: Around) -> list[Feature]:
    earlier, before, after = around
    features = [(0, word, before), (1, word, after), (2, word, before[-2:]), (3, word, after[-2:])]
    if len(word) > 3 and (lost := _BEYOND_ASCII.search(word, len(word) - 3)):
        ending = word[lost.start() :]
        features += [(4, ending, before), (5, ending, after), (6, ending, before[-2:]), (7, ending, after[-2:])]
        features += [(8, ending, earlier), (9, ending, after[-1:]), (10, ending, after[-3:])]
    return features


def _capital_features(word: str, around: Around) -> list[Feature]:
    own = [(11, word, ""), (12, word[:4], ""), (13, word[-3:], "")]
    # In the corpus only headings end without a full stop, and they have many capitals.
    after = [(15, "", around.after)] if around.after != "\n" else []
    return [*own, (14, "", around.before), *after, (16, "", "")]


def _symbol_features(symbol: str, before: str, after: str, spaces: str) -> list[Feature]:
    return [(17, symbol + spaces[0], before), (18, symbol + spaces[1], after), (19, symbol, spaces)]


class _Examples:
    def __init__(self, shares: Shares, own_share: float, costs: Pairs) -> None:
        self.costs, self.own_share = costs, own_share
        self.spellings: dict[str, list[tuple[float, str]]] = defaultdict(list)
        for word, share in shares.items():
            if not word.isascii():
                self.spellings[_BEYOND_ASCII.sub(MARK, word)].append((share, word))
        self.rivals = cache(self._rivals)

    def _rivals(self, part: str, left: str, right: str, space: str) -> list[tuple[float, str, str]]:
        """The cost, spelling and token of what `part` might be taken for, itself first; or nothing, if it is clear."""
        token, text = token_of(part), small(part)
        alone = len(part) == 1 and (space != "" or left[-1] not in "aA") and right not in ("a", "A")
        found = [(0.0, symbol, symbol) for symbol in _SYMBOLS] if alone or token not in "aA" else []
        if alone or token in "aA":
            for share, word in self.spellings.get(_BEYOND_ASCII.sub(MARK, text), []):
                # New text has not added to the shares of its own words.
                cost = -math.log(max(share - self.own_share, share / 10) if word == text else share)
                cases = "A" if word[0] == "İ" else token if part[0].isascii() else "aA"
                found += [(cost, word, case) for case in cases]
        found = sorted(
            (cost + self.costs[left, space + t] + self.costs[space + t, right], w, t) for cost, w, t in found
        )
        true = [each for each in found if each[1:] == (text, token)]
        near = [each for each in found[:_MOST_RIVALS] if each[0] < found[0][0] + _RIVAL_REACH and each not in true]
        return true + near if true and near else []

    def of_line(self, line: str) -> Iterator[list[Candidate]]:
        """In each, the first candidate is the true one."""
        chunks = [("", "\n"), ("", "\n"), *_CHUNK.findall(line), ("", "\n")]
        for at, (gap, chunk) in enumerate(chunks):
            if chunk.isascii() or (len(chunk) > 1 and chunk.isupper()):
                continue
            around = Around(_outline(chunks[at - 2][1]), _outline(chunks[at - 1][1]), _outline(chunks[at + 1][1]))
            parts = _parts(chunk)
            tokens = [chunks[at - 1][0][:1] + _token(_parts(chunks[at - 1][1])[-1]), *map(_token, parts)]
            tokens[1] = gap[:1] + tokens[1]
            tokens.append(chunks[at + 1][0][:1] + _token(chunks[at + 1][1][0]))
            for number, part in enumerate(parts):
                left, own, right = tokens[number : number + 3]
                if part.isascii() or not (rivals := self.rivals(part, left, right, own[:-1])):
                    continue
                before = _outline(parts[number - 1]) if number > 0 else around.before
                after = _outline(parts[number + 1]) if number + 1 < len(parts) else around.after
                candidates = []
                for cost, text, token in rivals:
                    if token in "aA":
                        features = _word_features(text, around)
                        if token == "A" and not text[0].isascii():
                            features += _capital_features(text, around)
                    else:
                        features = _symbol_features(text, before, after, f"{len(own) - 1}{len(right) - 1}")
                    candidates.append(Candidate(cost, features))
                yield candidates


_parts = cache(_PART.findall)
_token = cache(token_of)


def neighbour_weights(lines: list[str], shares: Shares, own_share: float, costs: Pairs) -> dict[Feature, float]:
    """What each feature takes off a candidate's cost. `own_share` is what one word of `lines` has added to `shares`."""
    source = _Examples(shares, own_share, costs)
    # Lines of one article lie together, and a stride keeps the last article from having the last word.
    found = (each for start in range(7) for line in lines[start::7] for each in source.of_line(line))
    examples = list(islice(found, _MOST_EXAMPLES))
    seen = Counter([feature for example in examples for candidate in example for feature in candidate.features])
    weights: dict[Feature, float] = defaultdict(float)
    squares: dict[Feature, float] = defaultdict(lambda: 0.5)
    for example in examples * _ROUNDS:
        odds = [math.exp(sum([weights.get(f, 0) for f in features]) - cost) for cost, features in example]
        total = sum(odds)
        if odds[0] > 0.98 * total:
            continue
        slopes: dict[Feature, float] = defaultdict(float)
        for number, candidate in enumerate(example):
            for feature in candidate.features:
                slopes[feature] += (number == 0) - odds[number] / total
        for feature, slope in slopes.items():
            if seen[feature] > 1:
                squares[feature] += slope * slope  # AdaGrad.
                weights[feature] += _RATE * slope / math.sqrt(squares[feature])
    strong = [feature for feature, weight in weights.items() if abs(weight) >= _LEAST_WEIGHT]
    strong.sort(key=lambda feature: -(weights[feature] ** 2) * seen[feature])
    return {feature: weights[feature] for feature in strong[:_MOST_WEIGHTS]}


def attachment_weights(lines: list[str], shares: Shares) -> dict[Feature, float]:
    """How much likelier a word is where it touches a symbol than anywhere, as a logarithm.

    Kind 20 is for the word before the symbol and 21 for that behind it. The empty word stands for all that are not
    listed, and kind 22 then adds what the first letter of the word behind says.
    """
    text = small("\n".join(lines))
    initials = Counter(re.findall(f" ({LETTER})", text))
    weights: dict[Feature, float] = {}
    for symbol in _BOUND_SYMBOLS:
        pieces = text.split(symbol)
        behind = Counter(found[0] for piece in pieces[1:] if (found := WORD.match(piece)))
        before = Counter(found[0][::-1] for piece in pieces[:-1] if (found := WORD.match(piece[:-40:-1])))
        for kind, counts in (20, before), (21, behind):
            total = counts.total()
            listed = {word: count for word, count in counts.items() if count >= 3 and word in shares}
            for word, count in listed.items():
                weights[kind, symbol, word] = min(math.log((count - 1) / total / shares[word]), 7)
            weights[kind, symbol, ""] = max(math.log((total - sum(listed.values()) + 5) / (total + 5)), -3)
        if behind.total() > 100:
            firsts = Counter(word[0] for word in behind)
            for letter, count in initials.items():
                expected = count / initials.total() * len(behind)
                weights[22, symbol, letter] = math.log((firsts[letter] + 1) / (expected + 1))
    return weights
