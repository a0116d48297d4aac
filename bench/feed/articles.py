"""Generates a newspaper's archive: XML articles in mixed encodings, with characters in mixed spellings."""

import random
import re
import textwrap
import unicodedata
from html.entities import codepoint2name
from pathlib import Path
from xml.sax.saxutils import escape

LANGUAGES = ["en", "en", "en", "fr", "de", "pt", "cs"]
ENCODINGS = ["UTF-8"] * 6 + ["windows-1252", "windows-1252", "ISO-8859-1", "UTF-16"]
ORNAMENTS = ["“%s”", "‘%s’", "%s’s", "%s —", "%s…", "• %s", "%s\u2011like", "€%s", "%s™", "%s\u00a0&"]
BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")

Paragraphs = list[str]


def read_paragraphs(corpus: Path, language: str, chance: random.Random) -> Paragraphs:
    """With the typography that a newsroom adds, and a rare emoji."""
    words = (corpus / f"{language}.txt").read_text("utf-8").split()
    text = " ".join(chance.choice(ORNAMENTS) % word if chance.random() < 0.03 else word for word in words)
    return [line + (" 🎉" if chance.random() < 0.01 else "") for line in textwrap.wrap(text, 450)]


def spell(text: str, encoding: str, chance: random.Random) -> str:
    def one(match: re.Match[str]) -> str:
        character, way = match[0], chance.random()
        if way < 0.1 and ord(character) in codepoint2name:
            return f"&{codepoint2name[ord(character)]};"
        if way < 0.15 and (byte := character.encode("cp1252", "ignore")):
            return f"&#{byte[0]};"
        if way < 0.2 and ord(character) > 0xFFFF:
            units = character.encode("utf-16-be").hex()
            return f"&#x{units[:4]};&#x{units[4:]};"
        if way < 0.22:
            return f"&#x{ord(character):X};"
        return unicodedata.normalize("NFD", character) if way < 0.24 else character

    return BEYOND_ASCII.sub(one, escape(text, {'"': "&quot;"})).encode(encoding, "xmlcharrefreplace").decode(encoding)


def article(number: int, sources: list[Paragraphs]) -> tuple[bytes, list[str]]:
    """The file, and the texts that it holds: a headline in an attribute, a summary in CDATA, and paragraphs."""
    chance = random.Random(number)
    encoding, source = chance.choice(ENCODINGS), chance.choice(sources)
    start = chance.randrange(len(source) - 16)
    headline, summary, *body = source[start : start + chance.randint(5, 15)]
    headline = headline[:60]
    summary = f"<p>{summary}</p>".encode(encoding, "ignore").decode(encoding).replace("]]>", "")
    paragraphs = "".join(f"<p>{spell(paragraph, encoding, chance)}</p>\n" for paragraph in body)
    markup = (
        f'<?xml version="1.0" encoding="{encoding}"?>\n'
        f'<article id="{number}" headline="{spell(headline, encoding, chance)}">\n<!-- desk {number % 9} -->\n'
        f"<summary><![CDATA[{summary}]]></summary>\n{paragraphs}</article>\n"
    )
    return markup.encode(encoding), [headline, summary, *body]


def read_sources(corpus: Path) -> list[Paragraphs]:
    chance = random.Random(0)
    return [read_paragraphs(corpus, language, chance) for language in LANGUAGES]


def file_name(number: int) -> str:
    return f"day-{number % 365:03}/{number}.xml"
