"""Finding the archives that a job's arguments name."""

from __future__ import annotations

import gzip
import os
import re
import zlib
from collections.abc import Iterable, Iterator

from charsift._arrow import arrow
from charsift._documents import decode
from charsift._location import Location, with_slashes

_LIST_NAME = re.compile(r"(^|\.)(paths|txt)(\.gz)?$", re.IGNORECASE)
_ARCHIVE_NAME = re.compile(r"\.(warc|wet|arc)(\.(gz|zst|lz4))?$", re.IGNORECASE)


def _listed(paths: Location, base: Location | None) -> Iterator[Location]:
    with paths.open() as file:
        data = file.read()
    try:
        text = decode(gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data, type="text")
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ValueError(f"{paths}: the list is damaged: {error}") from None
    if text.binary:
        raise ValueError(f"{paths}: it is named like a list of paths, but is not text")
    folder = paths._replace(
        path=os.path.dirname(paths.path if paths.root else with_slashes(os.path.abspath(paths.path)))
    )
    for line in map(str.strip, text.text.splitlines()):
        if not line or line.startswith("#"):
            continue
        location = Location.parse(line)
        if location.root or os.path.isabs(location.path):
            yield location
        else:
            # Common Crawl's lists lie in crawl-data/CRAWL/, and their lines begin with that same folder.
            top, inside, _ = f"{folder.path}/".rpartition(f"/{'/'.join(line.split('/')[:2])}/")
            yield (base or (folder._replace(path=top) if inside else folder)).child(line)


def _below(folder: Location) -> Iterator[Location]:
    system, path = folder.resolve()
    found = system.get_file_info(arrow("pyarrow.fs").FileSelector(path, recursive=True))
    top = os.fsdecode(path).rstrip("/") + "/"
    paths = sorted(file.path for file in found if file.is_file and _ARCHIVE_NAME.search(file.path))
    return (folder.child(path.removeprefix(top)) for path in paths)


def find_archives(inputs: Iterable[Location], base: Location | None) -> list[Location]:
    """Each input is an archive, a folder of them, or a list whose relative paths start from `base`."""
    archives: dict[str, Location] = {}
    for named in inputs:
        if named.is_folder():
            found = list(_below(named))
        elif _LIST_NAME.search(named.name):
            found = list(_listed(named, base))
            # Else a forgotten --base would show only when every task has failed.
            if found and not base and not any(archive.exists() for archive in found[:5]):
                raise ValueError(f"{named}: {found[0]} is missing; if the listed files are elsewhere, give --base")
        else:
            found = [named]
        if not found:
            raise ValueError(f"{named}: it holds no WARC, WET or ARC file")
        archives |= {archive.root + archive.path: archive for archive in map(Location.absolute, found)}
    return list(archives.values())
