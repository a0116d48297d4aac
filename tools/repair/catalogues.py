"""Lines of correct text in many languages, from the message catalogues of Debian packages."""

import gettext
import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path

# The language model was trained on none of these. The repair was tuned on the first set, and is scored on the second.
PACKAGES = {
    "tuning": "iso-codes libglib2.0-data libgtk2.0-common vlc-l10n coreutils libc-l10n util-linux-locales pidgin-data "
    "apt dpkg git binutils-common gnupg-l10n xkb-data shared-mime-info",
    "held-out": "gimp-data audacity-data nautilus-data gnome-control-center-data plasma-workspace-data totem-common "
    "gnome-software-common gnumeric-common",
}
FEWEST_LINES = 200

Lines = dict[str, list[str]]  # By language.


def messages(path: Path) -> list[str]:
    try:
        with path.open("rb") as file:
            catalogue: dict[object, str] = vars(gettext.GNUTranslations(file))["_catalog"]
    except (ValueError, IndexError, LookupError):
        return []
    return [text for source, text in catalogue.items() if source]


def unpack(folder: Path, packages: list[str]) -> Lines:
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["apt-get", "download", "-qq", *packages], cwd=folder, check=True)
    for package in folder.glob("*.deb"):
        unpacking = 'dpkg-deb --fsys-tarfile "$0" | tar -x --wildcards "./usr/share/locale/*.mo"'
        subprocess.run(["sh", "-c", unpacking, package.name], cwd=folder, check=True)
        package.unlink()
    found: dict[str, set[str]] = defaultdict(set)
    for path in sorted(folder.glob("usr/share/locale/*/*/*.mo")):
        lines = (line for message in messages(path) for line in re.split("[\r\n]", message))
        found[path.parents[1].name].update(line for line in lines if not line.isascii())
    return {language: sorted(lines) for language, lines in found.items() if len(lines) >= FEWEST_LINES}


def gather(work: Path, name: str) -> Lines:
    """The different lines with more than ASCII. Those of the tuning set are left out of the other."""
    store = work / f"{name}.json"
    if not store.exists():
        found = unpack(work / name, PACKAGES[name].split())
        if name != "tuning":
            seen = {line for lines in gather(work, "tuning").values() for line in lines}
            found = {language: [line for line in lines if line not in seen] for language, lines in found.items()}
        store.write_text(json.dumps(found, ensure_ascii=False), "utf-8")
    stored: Lines = json.loads(store.read_bytes())
    return stored
