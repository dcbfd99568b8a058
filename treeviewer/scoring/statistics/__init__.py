"""Intervals and significance tests, from counts by sentence."""
