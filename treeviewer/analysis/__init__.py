"""Breakdowns, causes, mistakes, hard contexts, suspects and the review of the gold."""
