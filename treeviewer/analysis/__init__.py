"""Breakdowns, causes and suspects."""
