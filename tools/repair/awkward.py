"""Correct text that looks least like it: single words, and lists of acronyms, units, letters or weekdays."""

import random
import re
import unicodedata
from collections.abc import Callable, Iterator

from tools.model import cldr

from .catalogues import Lines

_LAYOUTS: list[Callable[[list[str]], str]] = [
    ", ".join,
    " ".join,
    "/".join,
    "\t".join,
    lambda items: "[" + ", ".join(f'"{item}"' for item in items) + "]",
    lambda items: ", ".join(f"{2**number} {item}" for number, item in enumerate(items)),
    lambda items: "".join(f"<td>{item}</td>" for item in items),
]
_CASES: list[Callable[[str], str]] = [str.lower, str.upper, str.capitalize]
_SIGNS = "°±×÷·√∞≈≠≤≥πΩµ²³½¼§¶†•©®™€£¥¢¨¯´¸ªº«»–—…"


def words(lines: Lines, count: int) -> list[str]:
    """Different ones with more than ASCII, as they stand between spaces, and alike many for each language."""
    numbers = random.Random(1)
    found: dict[str, None] = {}
    for own in lines.values():
        sample = numbers.sample(own, min(len(own), count // len(lines)))
        all_words = sorted({word for line in sample for word in line.split() if not word.isascii()})
        found |= dict.fromkeys(numbers.sample(all_words, min(len(all_words), 5 * count // 4 // len(lines))))
    return numbers.sample(list(found), min(len(found), count))


def _short_names(tag: str) -> list[list[str]]:
    """CLDR's abbreviated weekdays, months and units."""
    path = cldr.FOLDER / "main" / f"{tag.replace('-', '_')}.xml"
    text = path.read_text("utf-8") if path.exists() else ""
    blocks = re.findall(r'<(day|month)Width type="(?:abbreviated|short|narrow)">(.*?)</\1Width>', text, re.DOTALL)
    groups = [re.findall(r">([^<>\n↑]+)<", block) for _, block in blocks[-8:]]
    for block in re.findall(r'<unitLength type="(?:short|narrow)">(.*?)</unitLength>', text, re.DOTALL):
        groups.append(sorted(set(re.findall(r">\{0\}\s?([^<>\s{]{1,5})<", block))))
    return [group for group in groups if len(group) > 2]


def _lists_of(tag: str, own: list[str], numbers: random.Random) -> Iterator[list[str]]:
    text = " ".join(numbers.sample(own, min(len(own), 400)))
    acronyms = sorted({word for word in re.findall(r"\b[^\W\d_]{2,5}\b", text) if word.isupper()})
    initials = "".join(word[0] for word in text.split() if word[0].isalpha()).upper()
    letters = sorted({c for c in text.lower() if c.isalpha() and not c.isascii()})
    names = _short_names(tag)
    while letters and len(initials) > 8:
        size = numbers.randint(2, 8)
        start = numbers.randrange(len(letters))
        run = letters[start : start + size]
        base = unicodedata.normalize("NFD", letters[start])[0]
        case = numbers.choice(_CASES)
        yield numbers.sample(acronyms, min(len(acronyms), size))
        yield ["".join(numbers.choices(initials, k=numbers.randint(2, 4))) for _ in range(size)]
        yield numbers.choice([run, [letter + letter.upper() for letter in run], [case("".join(run))]])
        yield [case("".join(c for c in letters if unicodedata.normalize("NFD", c)[0] == base))]
        for group in numbers.sample(names, min(len(names), 2)):
            first = numbers.randrange(len(group) - 1)
            yield [case(name) for name in group[first : first + size]]


def lists(lines: Lines, count: int) -> list[str]:
    numbers = random.Random(2)
    found: dict[str, None] = {}
    for tag, own in lines.items():
        for items, _ in zip(_lists_of(tag, own, numbers), range(3 * count // len(lines)), strict=False):
            found[numbers.choice(_LAYOUTS)(items)] = None
    beyond_ascii = [line for line in found if not line.isascii()]
    return numbers.sample(beyond_ascii, min(len(beyond_ascii), count))


def ornaments(count: int) -> list[str]:
    """Formulas and borders. They leave out the two signs with which the commonest mojibake starts."""
    numbers = random.Random(3)

    def formula() -> str:
        return "".join(
            numbers.choice(numbers.choice([_SIGNS[:14], "xyrn2415(=+ "])) for _ in range(numbers.randint(3, 9))
        )

    def border() -> str:
        half = "".join(numbers.choices(numbers.sample(_SIGNS + "-=*~", 4), k=numbers.randint(2, 6)))
        return half + half[::-1]

    def frame() -> str:
        left, line, joint, right = list(
            numbers.choice(["┌─┬┐", "├─┼┤", "└─┴┘", "╔═╦╗", "╠═╬╣", "╚═╩╝", "░▒▓█", "▄▀█▌"])
        )
        return left + joint.join(line * numbers.randint(0, 4) for _ in range(numbers.randint(1, 4))) + right

    def pattern() -> str:
        signs = numbers.choice([_SIGNS, "─│┌┐└┘├┤┬┴┼═║╔╗╚╝░▒▓█"])
        return ("".join(numbers.choices(signs, k=2)) + numbers.choice("oxae-= ")) * numbers.randint(3, 6)

    makers = [formula, border, frame, pattern]
    return [line for _ in range(count) if not (line := numbers.choice(makers)()).isascii()]


def rows(lines: Lines, count: int) -> list[str]:
    """Some of a text's letters beyond ASCII in any order, as on a keyboard."""
    numbers = random.Random(6)
    alphabets = [sorted({c for c in "".join(own).lower() if c.isalpha() and not c.isascii()}) for own in lines.values()]

    def row(letters: list[str]) -> str:
        text = "".join(numbers.sample(letters, min(len(letters), numbers.randint(4, 10))))
        return numbers.choice(_LAYOUTS)([numbers.choice(_CASES)(text)])

    return [row(letters) for letters in numbers.choices([each for each in alphabets if each], k=count)]


def shouts(lines: Lines, count: int) -> list[str]:
    """Words in capitals that end in an accented letter, and then a sign."""
    numbers = random.Random(5)
    own = [word.upper() for word in words(lines, 40 * count) if "\xc0" <= word.upper()[-1] <= "\xde"]
    return [word + numbers.choice("…”’»®™–") for word in own[:count]]


def notation(count: int) -> list[str]:
    """Sizes, tolerances, the symbols of science, and names in half-width kana. Each item has several of one sort."""
    numbers = random.Random(4)

    def pick(choices: str) -> str:
        return numbers.choice(choices.split(" "))

    def amount() -> str:
        return pick("1 2 12 0,5 0.05 40 ½ ¼ ¾ 1½ 2¼")

    def size() -> str:
        return pick(" Ø ø Ø ± ≈ £ € ¥ Δ R") + amount() + pick("× × ± ÷ – · °±") + amount() + pick(" mm µm ° °C ″ m² Å³")

    def tolerance() -> str:
        return pick("Ø Ø ø Δ Ω R Å °") + pick("± ± ≥ ≤ ×") + amount()

    def symbol() -> str:
        return chr(numbers.choice([*range(0x391, 0x3A2), *range(0x3A3, 0x3AA), *range(0x3B1, 0x3CA)])) + pick(
            "± ° ² ³ ′ † ⁺ ₀ ·x"
        )

    def kana() -> str:
        return "".join(map(chr, numbers.choices(range(0xFF71, 0xFF9D), k=numbers.randint(2, 4))))

    def item() -> str:
        make = numbers.choice([size, tolerance, symbol, kana])
        return pick("  Tee: id, x=") + numbers.choice(_LAYOUTS)([make() for _ in range(numbers.randint(1, 4))])

    return [item() for _ in range(count)]
