"""treeviewer suspects"""

import argparse
from pathlib import Path

from treeviewer.analysis.suspects import METHODS
from treeviewer.cli import options as shared
from treeviewer.cli import tables
from treeviewer.cli.unused import PURPOSES
from treeviewer.jobs import running
from treeviewer.jobs.listings import WORDS_AS_TEXT

_PURPOSES = PURPOSES | {
    "system": "commands that take several systems",
    "versus": "commands that take several systems",
    "where": "the list of arcs; with --gold, CSV has only the thresholds",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("train", metavar="TRAIN", help="a treebank from which to learn which arcs are usual")
    parser.add_argument("parsed", metavar="PARSED", help="the parse to check")
    parser.add_argument(
        "--gold",
        metavar="GOLD",
        help="a gold file for PARSED, to show how well each threshold finds the errors",
    )
    parser.add_argument(
        "--method",
        choices=list(METHODS),
        default="whole-rule",
        help="how the arcs are scored (default: whole-rule)",
    )
    parser.add_argument(
        "--chart", type=Path, metavar="FILE", help="with --gold, save the chart of the thresholds"
    )
    shared.add_format(parser)
    shared.add_printing(
        parser, top=f"list the first N arcs (default: {WORDS_AS_TEXT} in text output, all in other formats)"
    )
    shared.add_comparing(parser, train=False)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    with_gold = options.gold is not None
    options.gold, options.systems = (options.gold, [options.parsed]) if with_gold else (options.parsed, [])
    options.treebank = options.names = options.group = None
    workspace, _ = shared.load(options, least=0)
    output = running.run(workspace, tables.job_of("suspects", options))
    tables.print_output(output, options, workspace.protected, purposes=_PURPOSES)
    return 0
