"""Changing the gold: corrections, proposals, the corrected copy and imported notes."""
