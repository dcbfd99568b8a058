"""treeviewer search"""

import argparse

from treeviewer.base.errors import TreeviewerError
from treeviewer.cli import options as shared
from treeviewer.cli import tables


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_files(parser)
    parser.add_argument(
        "--by",
        metavar="FIELD",
        action="append",
        default=[],
        help="count the matches by this field; may be repeated",
    )
    shared.add_format(parser)
    shared.add_printing(parser)
    shared.add_comparing(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    if not options.where and not options.by:
        raise TreeviewerError('Say what to search for, as in --where "gold.child(rel=iobj)".')
    return tables.print_job("search", options, least=0)
