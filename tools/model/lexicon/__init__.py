"""Builds the lexicon of `fix --guess`."""
