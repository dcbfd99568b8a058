"""treeviewer findings"""

import argparse
from pathlib import Path

from treeviewer.analysis.mistakes.sorting import SORTINGS
from treeviewer.cli import options as shared
from treeviewer.cli import tables
from treeviewer.jobs.listings import KINDS_AS_TEXT


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_files(parser)
    parser.add_argument(
        "--chart", type=Path, metavar="FILE", help="also save a chart of the kinds of mistake"
    )
    parser.add_argument(
        "--by",
        choices=list(SORTINGS),
        help="group the mistakes by kind (the default), by their leading word's wrong UPOS (tag), or by its "
        "form (word)",
    )
    shared.add_baseline(parser)
    shared.add_format(parser)
    shared.add_printing(
        parser, top=f"list the first N kinds (default: {KINDS_AS_TEXT} in text output, all in other formats)"
    )
    shared.add_comparing(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    return tables.print_job("findings", options, least=0)
