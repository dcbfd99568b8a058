"""Parsing the arguments, and telling the options that were typed from their defaults."""

import argparse
from collections.abc import Sequence
from typing import Any


def _note_flags(parser: argparse.ArgumentParser, given: dict[str, list[str]]) -> None:
    """argparse tells an action the flag that called it. Two may set one option, as --where and --relation."""

    def noting(kind: Any) -> type:
        def call(action: argparse.Action, *arguments: Any) -> None:
            given.setdefault(action.dest, []).append(arguments[-1])
            kind.__call__(action, *arguments)

        return type(kind.__name__, (kind,), {"__call__": call})

    for action in parser._actions:
        if action.option_strings:
            action.__class__ = noting(type(action))
        elif isinstance(action.choices, dict):
            for command in action.choices.values():
                _note_flags(command, given)


def parse(parser: argparse.ArgumentParser, arguments: Sequence[str], *, mixed: bool) -> argparse.Namespace:
    """With `mixed`, files may follow options. The result's `given` has the flags of each typed option."""
    given: dict[str, list[str]] = {}
    _note_flags(parser, given)
    options = parser.parse_intermixed_args(arguments) if mixed else parser.parse_args(arguments)
    options.given = given
    return options
