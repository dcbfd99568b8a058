"""treeviewer findings"""

import argparse
from pathlib import Path

from treeviewer.cli import options as shared
from treeviewer.cli import tables
from treeviewer.cli.output import print_json, say, top_of
from treeviewer.cli.unused import check_fields, check_printing, only_for
from treeviewer.tables.analysis import Request
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.findings import findings_json

_SHOWN = 15


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_files(parser)
    parser.add_argument("--chart", type=Path, metavar="FILE", help="also save the chart of the kinds")
    shared.add_baseline(parser)
    shared.add_format(parser)
    shared.add_printing(parser, top=f"list N kinds (default: {_SHOWN} as text, else all)")
    shared.add_comparing(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    workspace, current = shared.load(options)
    several = len(workspace.runs) > 1
    check_printing(options, tables=options.format != "json", top=True)
    check_fields(options, pair=several and options.format not in ("json", "csv"))
    only_for(options, "--baseline", "the table and the chart", options.format != "json" or options.chart)
    # Unless a baseline is asked for, also a group has the findings of one run.
    options.baseline = options.baseline or ""
    if several and not options.system and not options.baseline:
        say(f"these are the findings of {current.name}; --system names another.")
    if options.format == "json":
        if options.chart:
            tables.save_chart(
                tables.sheet_for("findings", workspace, current, options), options, workspace.inputs
            )
        document = findings_json(Request(workspace, current.name, options.where), options.top)
        print_json(document, workspace.problems, options.where)
        return 0
    # CSV is for programs, which expect one table.
    names = ["findings"] if options.format == "csv" else ["findings", "contexts", "context-differences"]
    kinds, *contexts = (
        tables.sheet_for(name, workspace, current, options)
        for name in names
        if ANALYSES[name].applies(workspace)
    )
    top = top_of(options, _SHOWN)
    tables.print_tables([kinds.top(top), *contexts], workspace, options)
    return 0
