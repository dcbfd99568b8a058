"""treeviewer suspects"""

import argparse
from pathlib import Path

from treeviewer.analysis.suspects import METHODS
from treeviewer.base.records import replace
from treeviewer.cli import options as shared
from treeviewer.cli import tables
from treeviewer.cli.output import print_json, top_of
from treeviewer.cli.unused import check_printing, only_for

_SHOWN = 50


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("train", metavar="TRAIN", help="a treebank that shows what is usual")
    parser.add_argument("parsed", metavar="PARSED", help="the parse to check")
    parser.add_argument("--gold", metavar="GOLD", help="also show how well each threshold finds the errors")
    parser.add_argument("--method", choices=list(METHODS), default="whole-rule", help="default: whole-rule")
    parser.add_argument(
        "--chart", type=Path, metavar="FILE", help="with --gold, save the chart of the thresholds"
    )
    shared.add_format(parser)
    shared.add_printing(parser, top=f"list N arcs (default: {_SHOWN} as text, else all)")
    shared.add_comparing(parser, train=False)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    with_gold = options.gold is not None
    options.gold, options.systems = (options.gold, [options.parsed]) if with_gold else (options.parsed, [])
    options.treebank = options.names = options.group = None
    workspace, current = shared.load(options, least=0)
    only_for(options, "--system --versus", "commands that take several systems", False)
    check_printing(options, tables=options.format != "json", top=True)
    listed = not (with_gold and options.format == "csv")
    only_for(options, "--where", "the list of arcs; with --gold, CSV has only the thresholds", listed)
    ranked = tables.sheet_for("suspects", workspace, current, options)
    ranked = ranked.top(top_of(options, _SHOWN))
    whole = argparse.Namespace(**{**vars(options), "where": ""})
    thresholds = [tables.sheet_for("thresholds", workspace, current, whole)] if with_gold else []
    sheets = [
        replace(sheet, signature=workspace.signature(f"method:{options.method}"))
        for sheet in (*thresholds, ranked)
    ]
    if options.format != "json":
        tables.print_tables(sheets[:1] if options.format == "csv" else sheets, workspace, options)
        return 0
    tables.save_chart(sheets[0], options, workspace.inputs)
    document = {"signature": sheets[0].signature, "method": options.method, "words": ranked.records()}
    print_json(
        document | ({"thresholds": thresholds[0].records()} if thresholds else {}),
        workspace.problems,
        options.where,
    )
    return 0
