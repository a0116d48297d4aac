"""Writes src/base/tables/*.inc from pinned packages. Run `python3 -m tools.tables` in the project's root."""
