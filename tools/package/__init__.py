"""Builds the packages that need nothing installed: an archive and wheels for Linux and for Windows."""
