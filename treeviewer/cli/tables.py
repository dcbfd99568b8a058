"""The option --table, by which a command prints any table that the window has."""

import argparse
from pathlib import Path

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.files import format_of
from treeviewer.base.outputs import write_output
from treeviewer.base.records import replace
from treeviewer.cli import options as shared
from treeviewer.cli.output import print_json, print_sheets, printing_of, say, warn
from treeviewer.cli.unused import check_fields, only_for
from treeviewer.scoring.statistics.resampling import SEED
from treeviewer.tables.analysis import Request, signed
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.sheets.overlay import overlay
from treeviewer.tables.sheets.printing import CHART_FORMATS
from treeviewer.tables.sheets.sheet import Sheet
from treeviewer.tables.systems.treebanks import collection_sheet, score_collection
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.inputs import Inputs
from treeviewer.workspace.workspace import Workspace


def add_table(parser: argparse.ArgumentParser, command: str) -> None:
    names = [name for name, analysis in ANALYSES.items() if analysis.command == command]
    parser.add_argument(
        "--table", choices=names, metavar="NAME", help=f"print this table instead: {', '.join(names)}"
    )
    parser.add_argument(
        "--chart", type=Path, metavar="FILE", help="also save the table's chart as PNG, SVG or PDF"
    )


def sheet_for(name: str, workspace: Workspace, system: Evaluation, options: argparse.Namespace) -> Sheet:
    """With those of the command's options that the analysis declares."""
    analysis = ANALYSES[name]
    given = vars(options) | {"by": None} | dict(zip(("by", "and"), getattr(options, "by", ()), strict=False))
    if options.system and not given.get("baseline"):
        given["baseline"] = ""
    values = {
        option.key: str(given[option.key]) for option in analysis.options if given.get(option.key) is not None
    }
    request = Request(workspace, system.name, options.where, values, getattr(options, "seed", SEED))
    return analysis.sheet(request).complete()


def save_chart(sheet: Sheet, options: argparse.Namespace, inputs: Inputs) -> None:
    if options.chart:
        from treeviewer.tables.charts.files import sheet_chart

        write_output(
            options.chart,
            sheet_chart(sheet, format_of(options.chart, CHART_FORMATS), printing_of(options)),
            inputs=inputs.protected,
        )


def with_all_charts(sheet: Sheet, parts: dict[str, Sheet], options: argparse.Namespace) -> Sheet:
    """The sheet with one chart of all the systems' parts, where --chart asks for it."""
    if not options.chart or len(parts) == 1:
        return sheet
    first = next(iter(parts))
    chart = overlay(parts)
    if chart and chart.kind == "heatmap":
        say(f"the heat map is of {first}; --system names another.")
    title = sheet.title.removesuffix(f", {first}")
    return replace(sheet, chart=chart, title=title)


def print_tables(sheets: list[Sheet], workspace: Workspace, options: argparse.Namespace) -> None:
    only_for(
        options, "--top", "tables that have rows", sheets[0].height or not getattr(options, "table", None)
    )
    save_chart(sheets[0], options, workspace.inputs)
    print_sheets(sheets, options, workspace.problems)


def print_collection(options: argparse.Namespace) -> list[float | None] | None:
    """Where the files are a table of treebanks by systems, print that, and give the LAS of each cell."""
    inputs, scoring, store = shared.opening(options).resolve()
    if not inputs.treebanks or options.treebank is not None:
        return None
    if options.table or getattr(options, "by", None) or getattr(options, "all", False):
        raise TreeviewerError("--table, --by and --all are for one treebank. Name it with --treebank.")
    check_fields(options, pair=True)
    only_for(
        options,
        "--system --versus --test --upper --baseline --measure --axis --scale --axis-title",
        "one treebank, which --treebank names",
        False,
    )
    collection = score_collection(
        inputs, scoring, store.project, options.metric, options.where, getattr(options, "seed", SEED)
    )
    warn(collection.problems)
    if not any(row.metrics for row in collection.rows):
        raise TreeviewerError("No pair of files could be scored; the warnings say why.")
    sheet = signed(collection_sheet(collection), "", options.where)
    save_chart(sheet, options, inputs)
    if options.format == "json":
        print_json(collection.to_json(), collection.problems, options.where)
    else:
        print_sheets([sheet], options)
    return [
        row.metrics[name]["LAS"].score if name in row.metrics else None
        for row in collection.rows
        for name in collection.systems
    ]
