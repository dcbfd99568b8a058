"""treeviewer search"""

import argparse

from treeviewer.base.errors import TreeviewerError
from treeviewer.cli import options as shared
from treeviewer.cli.output import print_json, print_sheets, say
from treeviewer.cli.unused import check_fields, check_printing
from treeviewer.tables.analysis import signed
from treeviewer.tables.search import Matches


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_files(parser)
    parser.add_argument(
        "--by",
        metavar="FIELD",
        action="append",
        default=[],
        help="count the matches by this field; repeatable",
    )
    shared.add_format(parser)
    shared.add_printing(parser)
    shared.add_comparing(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    if not options.where and not options.by:
        raise TreeviewerError('Say what to search for, as in --where "gold.child(rel=iobj)".')
    workspace, system = shared.load(options, least=0)
    check_printing(options, tables=options.format != "json", top=True)
    check_fields(options)
    if len(workspace.runs) > 1 and not options.system:
        say(f"the system is {system.name}; --system names another.")
    matches = Matches(system, options.where, options.by)
    if options.format == "json":
        print_json(
            {"signature": system.signature, **matches.to_json(options.top)}, workspace.problems, options.where
        )
    else:
        print_sheets([signed(matches.sheet(options.top), system.signature, options.where)], options)
    return 0
