"""Trains the detector's language model."""
