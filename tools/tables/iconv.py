"""The C library's iconv, one code or character at a time. The test that compares us with glibc uses it too."""

import ctypes
import errno
from collections.abc import Iterator

LIBC = ctypes.CDLL(None, use_errno=True)
LIBC.iconv_open.restype = ctypes.c_void_p


class Converter:
    def __init__(self, source: str, target: str) -> None:
        self._handle = ctypes.c_void_p(LIBC.iconv_open(target.encode(), source.encode()))
        if self._handle.value == ctypes.c_void_p(-1).value:
            raise LookupError(f"iconv cannot convert from {source} to {target}")
        self.was_incomplete = False

    def __call__(self, data: bytes) -> bytes | None:
        """Converts from the initial state and returns to it. None for any error."""
        output = ctypes.create_string_buffer(8 * len(data) + 32)
        room = ctypes.c_size_t(len(output))
        target = ctypes.byref(ctypes.c_void_p(ctypes.addressof(output))), ctypes.byref(room)
        source = ctypes.byref(ctypes.c_char_p(data)), ctypes.byref(ctypes.c_size_t(len(data)))
        failed = LIBC.iconv(self._handle, *source, *target) < 0
        self.was_incomplete = failed and ctypes.get_errno() == errno.EINVAL
        LIBC.iconv(self._handle, None, None, *target)
        return None if failed else output.raw[: len(output) - room.value]


def codes(name: str) -> Iterator[tuple[bytes, str]]:
    """Each shortest sequence of bytes that is text in a stateless encoding, with that text."""
    read = Converter(name, "UTF-8")

    def extend(prefix: bytes) -> Iterator[tuple[bytes, str]]:
        # Only EUC has codes of more than two bytes, and all their bytes are high.
        for byte in range(0xA1 if len(prefix) >= 2 else 0, 0x100):
            code = prefix + bytes([byte])
            if text := read(code):
                yield code, text.decode()
            elif read.was_incomplete and (not prefix or 0xA1 <= byte <= 0xFE) and len(code) < 4:
                yield from extend(code)

    return extend(b"")
