"""treeviewer review"""

import argparse

from treeviewer.cli import options as shared
from treeviewer.cli.output import print_json, print_sheets, top_of
from treeviewer.cli.unused import check_fields, check_printing, only_for
from treeviewer.tables.analysis import signed
from treeviewer.tables.review import review_gold, review_json, review_sheet

_SHOWN = 50


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_files(parser)
    shared.add_format(parser)
    shared.add_printing(parser, top=f"list N words (default: {_SHOWN} as text, else all)")
    shared.add_comparing(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    workspace, current = shared.load(options, least=0)
    check_printing(options, tables=options.format != "json", top=True)
    check_fields(options, training=True)
    queries = options.where, options.exclude or ""
    only_for(options, "--system", "queries about a system", any(map(current.depends_on_system, queries)))
    review, signature = (
        review_gold(workspace).within(current.select(options.where).rows),
        workspace.signature(),
    )
    if options.format == "json":
        document = {"signature": signature, **review_json(review, options.top)}
        print_json(document, workspace.problems, options.where)
    else:
        top = top_of(options, _SHOWN)
        print_sheets([signed(review_sheet(review, top), signature, options.where)], options)
    return 0
