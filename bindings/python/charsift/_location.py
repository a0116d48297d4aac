"""Files on the local disk, or on any of pyarrow's file systems."""

from __future__ import annotations

import functools
import os
import re
import urllib.parse
from typing import IO, Any, NamedTuple

from charsift._arrow import arrow

_URI = re.compile(r"([A-Za-z][A-Za-z0-9+.-]+)://([^/?]*@)?([^/?]*)([^?]*)(\?.*)?", re.DOTALL)


@functools.cache
def _connect(uri: str) -> tuple[Any, str]:
    try:
        system, top = arrow("pyarrow.fs").FileSystem.from_uri(uri)
    except (ValueError, ImportError) as error:
        # pyarrow quotes the URI, which may hold a password.
        raise ValueError(re.sub(r"//[^/\s]*@", "//", str(error))) from None
    return system, top.rstrip("/")


def with_slashes(path: str) -> str:
    """As pyarrow spells a local path, also on Windows."""
    return path.replace(os.sep, "/")


class Location(NamedTuple):
    path: str
    """A local path, or the part of a URI behind its host or bucket, with no escapes undone."""
    root: str = ""
    """Such as "s3://bucket"; empty for the local disk."""
    connection: str = ""
    """The root with the URI's credentials and settings, which are never shown or stored."""

    @classmethod
    def parse(cls, typed: str | os.PathLike[str]) -> Location:
        typed = os.fsdecode(typed)
        uri = _URI.fullmatch(typed)
        if not uri:
            return cls(typed)
        scheme, user, host, path, query = uri.groups("")
        scheme = re.sub("^s3[an]$", "s3", scheme.lower())  # Hadoop's names for it.
        if scheme == "file" and os.path.splitdrive(host)[0].endswith(":"):  # file://C:/…, which Windows accepts.
            host, path = "", f"/{host}{path}"
        if scheme == "file" and host in ("", "localhost"):
            local = os.fsdecode(urllib.parse.unquote_to_bytes(os.fsencode(path)))
            return cls(local[1:] if os.path.splitdrive(local[1:])[0].endswith(":") else local)  # file:///C:/…
        return cls(re.sub("//+", "/", path).rstrip("/"), f"{scheme}://{host}", f"{scheme}://{user}{host}/{query}")

    def __str__(self) -> str:
        return os.fsencode(self.root + with_slashes(self.path)).decode(errors="replace")

    def typed(self) -> str:
        """What `parse` takes."""
        top, mark, query = self.connection.partition("?")
        return top.removesuffix("/") + self.path + mark + query

    @property
    def name(self) -> str:
        return os.path.basename(self.path)

    def child(self, relative: str) -> Location:
        return self._replace(path=f"{self.path.rstrip('/')}/{relative}")

    def absolute(self) -> Location:
        """The same for every way to spell it."""
        return self if self.root else Location(os.path.realpath(self.path))

    def resolve(self) -> tuple[Any, str | bytes]:
        """Its pyarrow file system, and its path there."""
        if not self.root:
            return arrow("pyarrow.fs").LocalFileSystem(), os.fsencode(with_slashes(os.path.abspath(self.path)))
        system, top = _connect(self.connection)
        return system, top + self.path

    def status(self) -> Any:
        """Its pyarrow `FileInfo`."""
        system, path = self.resolve()
        return system.get_file_info(path)

    def exists(self) -> bool:
        return bool(self.status().type != arrow("pyarrow.fs").FileType.NotFound)

    def is_folder(self) -> bool:
        return bool(self.status().type == arrow("pyarrow.fs").FileType.Directory)

    def open(self) -> IO[bytes]:
        if not self.root:
            return open(self.path, "rb")
        system, path = self.resolve()
        # Each read from an object store is a request.
        stream: IO[bytes] = system.open_input_stream(path, compression=None, buffer_size=16 << 20)
        return stream
