"""What the Unicode Common Locale Data Repository (Debian's unicode-cldr-core) says about a language."""

import re
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

FOLDER = Path("/usr/share/unicode/cldr/common")


@cache
def _supplemental(file: str, element: str, key: str, value: str) -> dict[str, str]:
    tree = ElementTree.parse(FOLDER / "supplemental" / f"{file}.xml")
    return {each.attrib[key]: each.attrib[value] for each in tree.iter(element)}


def tag_of(flores_name: str) -> str:
    """The shortest BCP 47 tag for a name such as `amh_Ethi`."""
    code, script = flores_name.split("_")
    alias = _supplemental("supplementalMetadata", "languageAlias", "type", "replacement").get(code, code)
    # CLDR counts Twi as Akan, but the corpus has both.
    language = "tw" if code == "twi" else alias
    likely = _supplemental("likelySubtags", "likelySubtag", "from", "to").get(alias.split("_")[0], "und_Latn")
    return language.replace("_", "-") + ("" if script == likely.split("_")[1] else f"-{script}")


def exemplars(tag: str) -> set[str]:
    """The characters of the language's alphabet. Empty if CLDR lacks the language."""
    path = FOLDER / "main" / f"{tag.replace('-', '_')}.xml"
    if not path.exists():
        return set()
    listed = next((each.text for each in ElementTree.parse(path).iter("exemplarCharacters") if not each.attrib), "")
    text = re.sub(r"\\u([0-9A-F]{4})", lambda match: chr(int(match[1], 16)), listed or "")
    text = re.sub(r"(\w)-(\w)", lambda match: "".join(map(chr, range(ord(match[1]), ord(match[2]) + 1))), text)
    return set(text) - set("[]{} \\")


def language_of_country(country: str) -> str:
    """For an ISO 3166 code. CLDR leaves out the countries where it is English."""
    return _supplemental("likelySubtags", "likelySubtag", "from", "to").get(f"und_{country}", "en").split("_")[0]


def quotation_marks(tag: str) -> tuple[str, str]:
    path = FOLDER / "main" / f"{tag.replace('-', '_')}.xml"
    tree = ElementTree.parse(path if path.exists() else FOLDER / "main" / "root.xml")
    return tree.findtext("delimiters/quotationStart", "“"), tree.findtext("delimiters/quotationEnd", "”")
