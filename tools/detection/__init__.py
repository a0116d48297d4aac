"""Fits the weights with which the detector doubts its best reading."""
