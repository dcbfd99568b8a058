"""treeviewer review"""

import argparse

from treeviewer.cli import options as shared
from treeviewer.cli import tables
from treeviewer.jobs.listings import WORDS_AS_TEXT


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_files(parser)
    shared.add_format(parser)
    shared.add_printing(
        parser, top=f"list the first N words (default: {WORDS_AS_TEXT} in text output, all in other formats)"
    )
    shared.add_comparing(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    return tables.print_job("review", options, least=0)
