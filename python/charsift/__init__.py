"""Turns any web bytes into the right Unicode."""

from charsift import _native

__version__: str = _native.version
