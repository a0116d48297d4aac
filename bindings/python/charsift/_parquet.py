"""One archive to one Parquet file, which is there whole or not at all."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import re
import time
import uuid
import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple

from charsift._arrow import arrow
from charsift._location import Location
from charsift._warc import read_warc

_FOOTER_KEY, _FOOTER_VERSION = b"charsift", 1
_ROW_GROUP_SIZE = 32 << 20
_RETRY_SECONDS = (1, 10)
_LASTING_ERRORS = (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError, ValueError)


class Outcome(NamedTuple):
    state: str
    """One of written, kept and failed."""
    summary: dict[str, Any]
    messages: list[str]


def parquet_name(archive: Location) -> str:
    """Archives in different folders may have the same name, hence the digest."""
    digest = hashlib.sha256(os.fsencode(archive.root + archive.path)).hexdigest()[:16]
    # Readers pass over names that begin with a dot or an underscore, and take others for patterns.
    return f"{re.sub(r'[^A-Za-z0-9.-]', '-', archive.name).lstrip('.')[:150]}-{digest}.parquet"


def _read_footer(target: Location) -> dict[str, Any] | None:
    if not target.status().is_file:
        return None
    system, path = target.resolve()
    try:
        with system.open_input_file(path) as file:
            footer: dict[str, Any] = json.loads(arrow("pyarrow.parquet").read_metadata(file).metadata[_FOOTER_KEY])
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{target} is damaged, or was not written by this job; delete it and run again") from None
    if footer["version"] != _FOOTER_VERSION:
        raise ValueError(f"{target} was written by a later charsift")
    return footer


def _write(archive: Location, file: Any, footer: dict[str, Any]) -> None:
    with warnings.catch_warnings(action="ignore"), read_warc(archive.typed(), threads=1, **footer["options"]) as reader:
        short = reader.schema.names[:-1]  # All but the text.
        # Parquet's pages can end only between the batches of a write, and texts are long.
        with arrow("pyarrow.parquet").ParquetWriter(
            file, reader.schema, compression="zstd", use_dictionary=short, write_statistics=short, write_batch_size=16
        ) as writer:
            held: list[Any] = []
            for batch in reader:
                held.append(batch)
                if sum(one.nbytes for one in held) >= _ROW_GROUP_SIZE:
                    writer.write_table(arrow().Table.from_batches(held))
                    held.clear()
            if held:
                writer.write_table(arrow().Table.from_batches(held))
            footer |= {"summary": reader.summary, "problems": reader.problems}
            writer.add_key_value_metadata({_FOOTER_KEY: json.dumps(footer)})


def _delete(location: Location) -> None:
    system, path = location.resolve()
    with contextlib.suppress(OSError):
        system.delete_file(path)


def _convert_once(archive: Location, folder: Location, options: dict[str, Any]) -> Outcome:
    target = folder.child(parquet_name(archive))
    size = archive.status().size
    if footer := _read_footer(target):
        if footer["options"] != options:
            raise ValueError(f"{target} was written with the options {footer['options']}; use another --output")
        # An archive may have been deleted since, or have been read while it was still being downloaded.
        if size in (None, footer["size"]):
            return Outcome("kept", footer["summary"], footer["problems"])
    if size is None and not archive.exists():
        raise FileNotFoundError("no such file")

    footer = {"version": _FOOTER_VERSION, "size": size, "options": options}
    # Also on S3, where pyarrow completes an upload even if its stream is closed by an exception.
    draft = folder.child(f".{target.name}.{uuid.uuid4().hex}.tmp")
    system, path = draft.resolve()
    try:
        with system.open_output_stream(path, compression=None) as file:
            _write(archive, file, footer)
        if not draft.root:
            with open(path, "r+b") as written:  # Windows syncs only what is open for writing.
                os.fsync(written)
        system.move(path, target.resolve()[1])
    except BaseException:
        _delete(draft)
        raise
    return Outcome("written", footer["summary"], footer["problems"])


def convert(archive: Location, folder: Location, options: dict[str, Any]) -> Outcome:
    """Gives a failure as an outcome, because an exception would make Spark give up all other archives."""
    waits = list(_RETRY_SECONDS)
    while True:
        try:
            return _convert_once(archive, folder, options)
        except (OSError, ValueError) as error:
            if isinstance(error, _LASTING_ERRORS) or not waits:
                return Outcome("failed", {}, [f"{archive}: {str(error).removeprefix(f'{archive}: ')}"])
        time.sleep(waits.pop(0))


def prepare(folder: Location) -> None:
    """Makes the folder, and fails now if every task would."""
    if not folder.root:
        os.makedirs(folder.path, exist_ok=True)
    elif not folder.exists():
        system, path = folder.resolve()
        system.create_dir(path)
    probe = folder.child(f".{uuid.uuid4().hex}.tmp")
    system, path = probe.resolve()
    system.open_output_stream(path).close()
    system.delete_file(path)


def remove_drafts(folder: Location, archives: Iterable[Location]) -> None:
    """Removes what killed tasks left. Another job may be writing other archives to the same folder."""
    names = set(map(parquet_name, archives))
    system, path = folder.resolve()
    for file in system.get_file_info(arrow("pyarrow.fs").FileSelector(path, allow_not_found=True)):
        draft = re.fullmatch(r"\.(.*)\.[0-9a-f]{32}\.tmp", file.base_name)
        if draft and draft[1] in names:
            _delete(folder.child(file.base_name))
