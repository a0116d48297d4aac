"""For programs that import the class from chardet's module of this name."""

from charsift._chardet import UniversalDetector

__all__ = ["UniversalDetector"]
