"""Fits the weights of the repair, and makes the damage and the awkward correct text that it is fitted and scored on."""
