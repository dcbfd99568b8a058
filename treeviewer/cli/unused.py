"""Warnings of options that have no effect. They are no errors: a script may pass them to every call."""

import argparse
from collections.abc import Sequence
from itertools import takewhile


def flags_in(arguments: Sequence[str]) -> set[str]:
    """The long options that were typed, which a parsed default cannot tell."""
    words = takewhile(lambda word: word != "--", arguments)
    return {word.partition("=")[0] for word in words if word.startswith("--")}


def only_for(options: argparse.Namespace, flags: str, purpose: str, applies: object) -> None:
    """Warn of each of these flags that was given, unless it applies."""
    for flag in flags.split():
        if flag in options.given and not applies:
            from treeviewer.cli.output import say  # Only now, since it loads polars.

            say(f"warning: {flag} has no effect here. It is for {purpose}.")


def check_fields(options: argparse.Namespace, *, training: bool = False, pair: bool = False) -> None:
    """--train and --versus act through fields, unless the command itself uses the training file or a pair."""
    from treeviewer.query.syntax import named_in

    queries = options.where, options.exclude or ""
    names = {*getattr(options, "by", ()), *(name for query in queries for name in named_in(query))}
    parts = {part for name in names for part in name.lower().split(".")}
    trained = training or parts & {"frequency", "frequency_bin", "suspect"}
    only_for(options, "--train", "the fields frequency and suspect", trained)
    only_for(options, "--versus", "the field change, and tables of two systems", pair or "change" in parts)


def check_printing(options: argparse.Namespace, *, tables: object, top: object = False) -> None:
    """`tables` is whether any is printed as a table, and `top` whether --top acts even without."""
    chart, latex = getattr(options, "chart", None), tables and options.format == "latex"
    only_for(options, "--top", "tables and charts", tables or chart or top)
    only_for(options, "--show", "tables and charts", tables or chart)
    only_for(options, "--width", "LaTeX and charts", latex or chart)
    only_for(options, "--signed", "LaTeX, and charts with --width", latex or (chart and options.width))
