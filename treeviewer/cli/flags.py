"""Flags from the annotated fields of a record."""

import argparse
from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from treeviewer.base.options import options_of


def add_flags(
    group: "argparse._ActionsContainer",
    record: type[Struct],
    *,
    overriding: bool = False,
    helps: Mapping[str, str] | None = None,
) -> None:
    """With `overriding`, a flag that is not given is None, so that a project's own value can stand.

    `helps` has a command's own help for an option. An empty one leaves the flag out.
    """
    for name, option in options_of(record).items():
        if not (help := (helps or {}).get(name, option.help)):
            continue
        how: dict[str, Any]
        if option.is_switch and option.default is None:
            how = {"action": argparse.BooleanOptionalAction}
        elif option.is_switch:
            how = {"action": "store_false" if option.default else "store_true"}
        else:
            how = {"type": option.parse, "choices": list(option.choices) or None, "metavar": option.metavar}
            if option.default and isinstance(option.default, str | int):
                help += f" (default: {option.default})"
            help += "".join(f". {value}: {meaning}" for value, meaning in option.meanings.items())
        default = None if overriding else option.default
        group.add_argument(option.flags[0], dest=name, default=default, help=help, **how)
