"""Parsing the arguments, and telling the options that were typed from their defaults."""

import argparse
from collections.abc import Iterator, Sequence


def _options_of(parser: argparse.ArgumentParser, arguments: Sequence[str]) -> Iterator[argparse.Action]:
    for action in parser._actions:
        if action.option_strings:
            yield action
        elif isinstance(action.choices, dict) and arguments and arguments[0] in action.choices:
            yield from _options_of(action.choices[arguments[0]], arguments[1:])


def parse(parser: argparse.ArgumentParser, arguments: Sequence[str], *, mixed: bool) -> argparse.Namespace:
    """With `mixed`, files may follow options. The result's `given` has the flag of each typed option."""
    defaults = {action: action.default for action in _options_of(parser, arguments)}
    for action in defaults:
        action.default = argparse.SUPPRESS
    options = parser.parse_intermixed_args(arguments) if mixed else parser.parse_args(arguments)
    typed = dict(vars(options))
    options.given = {}
    for action, default in defaults.items():
        if action.dest in typed:
            flag = action.option_strings[-1 if typed[action.dest] is False else 0]
            # Two flags may set one option, as --where and --relation do.
            if action.dest not in options.given or any(one.partition("=")[0] == flag for one in arguments):
                options.given[action.dest] = flag
        elif default is not argparse.SUPPRESS:
            setattr(options, action.dest, default)
    return options
