"""Patterns such as *.conllu, which the shells of Windows pass on as they are."""

import argparse
import glob
import os


def expand_patterns(options: argparse.Namespace) -> None:
    """Only where files are meant, since a query may have a * too."""
    if getattr(options, "systems", None) is not None and options.gold:
        options.gold, *options.systems = _files([options.gold, *options.systems])
    if getattr(options, "group", None):
        options.group = [[name, *_files(files)] for name, *files in options.group]


def _files(names: list[str]) -> list[str]:
    return [file for name in names for file in _matches(name) or [name]]


def _matches(name: str) -> list[str]:
    if os.path.exists(name):
        return []
    return sorted(glob.glob(name.replace("[", "[[]")))  # On Windows, a bracket is only a bracket.
