"""Warnings of options that have no effect. They are not errors: a script may pass them to every call."""

import argparse
from collections.abc import Collection, Mapping

from treeviewer.base.options import options_of
from treeviewer.cli.output import say
from treeviewer.project.printing import Printing
from treeviewer.tables.catalogue import ANALYSES

_OUTPUTS = {"latex": "LaTeX", "chart": "charts"}
_TABLE_OPTIONS = {option.key for analysis in ANALYSES.values() for option in analysis.options}
PURPOSES = {
    key: "the tables "
    + ", ".join(name for name, one in ANALYSES.items() if any(option.key == key for option in one.options))
    for key in _TABLE_OPTIONS
} | {
    "measure": "systems side by side, by relation or with --by and a field that both trees have",
    "test": "the tables pairs and matrix, if the systems are single runs",
    "scale": "the chart of the table curve",
    "seed": "samples, and the tables with intervals or tests",
    "system": "the tables of one system or two, and queries on a system's output",
    "versus": "the field change, and tables of two systems",
    "train": "findings, the review, and the fields frequency, seen, convention and suspect",
    "corrected": "a single treebank with corrections that are not yet in its gold file",
    "notes": "a project with notes",
    **{
        name: " and ".join(_OUTPUTS.get(kind, kind) for kind in option.only_for) or "tables and charts"
        for name, option in options_of(Printing).items()
    },
    "decimals": "tables with scores, as text, CSV, Markdown or LaTeX",
    "transpose": "tables as text, CSV, Markdown or LaTeX",
    "deviation": "tables with groups of runs; small applies only to LaTeX",
    "signed": "LaTeX, and charts with --width",
}
"""What each option is for that only some outputs read."""


def warn_of_unread(
    options: argparse.Namespace, read: Collection[str], purposes: Mapping[str, str] = PURPOSES
) -> None:
    for name, flags in options.given.items():
        if name in purposes and name not in read:
            for flag in dict.fromkeys(flags):
                say(f"warning: {flag} has no effect here. It is for {purposes[name]}.")
