"""IANA's character set registry: each record's names, the preferred MIME name first, separated by spaces."""

import re
from collections.abc import Iterator
from pathlib import Path

from .output import initializer
from .packages import debian_package

CREDIT = "Names from the IANA Character Sets registry of 2021-01-04, which is in the public domain (CC0)."


def generate(scratch: Path) -> Iterator[tuple[str, str]]:
    package = debian_package(scratch, "libi18n-charset-perl", "1.419-1")
    registry = (package / "usr/share/perl5/I18N/Charset.pm").read_text(encoding="latin-1")
    rows = []
    for record in re.findall(r"<record\b.*?</record>", registry, re.DOTALL):
        # One alias is followed by a remark, so a name ends at white space.
        tags = ("preferred_alias", "name", "alias")
        names = [name for tag in tags for name in re.findall(rf"<{tag}>(\w[^\s<]*)", record)]
        rows.append('"' + " ".join(dict.fromkeys(names)) + '"')
    yield "iana", initializer(CREDIT, rows)
