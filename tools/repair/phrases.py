"""Lines of a few words, as in subtitles and menus. Each says too little alone."""

import random
import re

from .catalogues import Lines


def phrases(prose: Lines) -> Lines:
    """One to three words of each sentence, with more than ASCII. Text without spaces gives a few characters."""
    numbers = random.Random(5)

    def phrase(sentence: str) -> str:
        words = sentence.split()
        start = numbers.choice([at for at, word in enumerate(words) if not word.isascii()] or [0])
        start = max(start - numbers.randrange(2), 0)
        text = " ".join(word[: 4 if max(word) >= "\u2e80" else 20] for word in words[start:][: numbers.randint(1, 3)])
        return text[0].upper() + text[1:].rstrip(",.;:") + numbers.choice([".", ".", "?", "!", ""])

    # The corpus has some mojibake of its own.
    sound = {tag: [line for line in own if not re.search("[ÂÃ][ \x80-\xbf]", line)] for tag, own in prose.items()}
    return {tag: [text for line in own if not (text := phrase(line)).isascii()] for tag, own in sound.items()}


def correct_files(lines: Lines, count: int) -> list[str]:
    """Of up to 24 lines, by turns in one language, in two, in several, and each line in another."""
    numbers = random.Random(6)
    tags = [tag for tag, own in lines.items() if own]
    # Those whose letters are in the code pages can be taken for each other, so half of the files have only them.
    paged = [tag for tag in tags if sum(max(line) < "\u0180" for line in lines[tag]) * 2 > len(lines[tag])]

    def file(number: int) -> str:
        own = numbers.sample(numbers.choice([tags, paged]), (1, 2, 5, 24)[number % 4])
        return "\n".join(numbers.choice(lines[numbers.choice(own)]) for _ in range(numbers.randint(2, 24)))

    return [file(number) for number in range(count)]
