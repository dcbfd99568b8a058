"""treeviewer score"""

import argparse
from dataclasses import replace
from typing import Any

from treeviewer.analysis.breakdown import groups_json
from treeviewer.analysis.factors import factor_sheet
from treeviewer.base.columns import Mask
from treeviewer.base.errors import TreeviewerError
from treeviewer.cli import options as shared
from treeviewer.cli import tables
from treeviewer.cli.output import print_json, say
from treeviewer.cli.unused import check_fields, check_printing, only_for
from treeviewer.measures.counts import Counts
from treeviewer.measures.features import feature_scores
from treeviewer.measures.mwe_recognition import mwe_scores
from treeviewer.measures.official import metric_names
from treeviewer.sheets.sheet import Column, Sheet
from treeviewer.tables.analysis import named, signed
from treeviewer.tables.listings import metric_sheet
from treeviewer.tables.paper import for_paper
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.workspace import Workspace

BELOW_THRESHOLD = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_files(parser)
    parser.add_argument(
        "--by", metavar="FIELD", action="append", default=[], help="break down by a field; twice for pairs"
    )
    parser.add_argument(
        "--all", action="store_true", help="add the slower measures: features, MWEs and whole trees"
    )
    parser.add_argument(
        "--fail-under", metavar="LAS", type=shared.number, help="exit with 1 if a system's LAS is lower"
    )
    parser.add_argument(
        "--metric",
        choices=metric_names(),
        default="LAS",
        help="the score in a table of treebanks; LAS or UAS with --by",
    )
    tables.add_table(parser, "score")
    shared.add_format(parser)
    shared.add_printing(parser)
    shared.add_comparing(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    if options.table and (options.by or options.all):
        raise TreeviewerError("--table prints one table. Leave out --by and --all, or --table.")
    check_printing(options, tables=options.table or options.format != "json")
    scores = tables.print_collection(options)
    if scores is None:
        workspace, current = shared.load(options)
        _check_options(current, options)
        scores = print_scores(workspace, current, options)
    if options.fail_under is not None and any(
        score is None or score < options.fail_under for score in scores
    ):
        lowest = "undefined" if None in scores else f"{min(score or 0 for score in scores):.4f}"
        say(f"LAS is {lowest}, under {options.fail_under:g}.")
        return BELOW_THRESHOLD
    return 0


def _check_options(current: Evaluation, options: argparse.Namespace) -> None:
    check_fields(options)
    drawn_or_printed = options.by and (options.format != "json" or options.chart)
    purpose = "a table of treebanks, and as LAS or UAS for the table or chart of --by"
    only_for(options, "--metric", purpose, drawn_or_printed and options.metric in ("LAS", "UAS"))
    chooses = options.table or current.depends_on_system(options.where)
    only_for(options, "--system", "--table, and queries on a system's output", chooses)


def print_scores(
    workspace: Workspace, current: Evaluation, options: argparse.Namespace
) -> list[float | None]:
    rows = {system: system.rows_as_in(current, options.where) for system in workspace.evaluations}
    results = {
        system.name: system.scores.all(slice(None) if mask is None else mask) for system, mask in rows.items()
    }
    if options.format == "json" and not options.table:
        if options.chart:
            tables.save_chart(
                _sheets(workspace, current, rows, results, options)[0], options, workspace.inputs
            )
        entries = [_entry(system, results[system.name], mask, options) for system, mask in rows.items()]
        print_json(
            {"signature": workspace.signature(), "systems": entries}, workspace.problems, options.where
        )
    else:
        tables.print_tables(_sheets(workspace, current, rows, results, options), workspace, options)
    return [metrics["LAS"].f1 for metrics in results.values()]


def _entry(
    system: Evaluation, metrics: dict[str, Counts], rows: Mask | None, options: argparse.Namespace
) -> dict[str, Any]:
    entry: dict[str, Any] = {"name": system.name, "file": system.run.source.name}
    entry["metrics"] = {name: counts.to_json() for name, counts in metrics.items()}
    kept = system.comparison.kept_sentences
    entry["sentences"] = {"scored": int(kept.sum()), "gold": len(kept)}
    if options.all:
        from treeviewer.measures.trees import tree_scores

        entry["metrics"] |= {
            name: score.to_json() for name, score in tree_scores(system.comparison, rows).items()
        }
        entry["features"] = {name: score.to_json() for name, score in feature_scores(system, rows).items()}
        if rows is None:
            entry["mwes"] = {name: counts.to_json() for name, counts in mwe_scores(system.comparison).items()}
    if options.by:
        entry["groups"] = groups_json(system, system.scores, options.by, rows)
    return entry


def _joined(sheets: dict[str, Sheet], signature: str, options: argparse.Namespace) -> Sheet:
    """One table for several systems, with their names in a first column."""
    first = next(iter(sheets.values()))
    if len(sheets) == 1:
        return first
    name = next(iter(sheets))
    title = first.title.removesuffix(f", {name}").removesuffix(f" of {name}")
    stacked = replace(Sheet.stack(sheets, Column("of system", "Name")), title=title, signature=signature)
    return tables.with_all_charts(stacked, sheets, options)


def _sheets(
    workspace: Workspace,
    current: Evaluation,
    rows: dict[Evaluation, Mask | None],
    results: dict[str, dict[str, Counts]],
    options: argparse.Namespace,
) -> list[Sheet]:
    signature = workspace.signature()

    def of_all(name: str) -> Sheet:
        return _joined(
            {system.name: tables.sheet_for(name, workspace, system, options) for system in rows},
            signature,
            options,
        )

    if options.table:
        return [
            tables.sheet_for(options.table, workspace, current, options)
            if options.system
            else of_all(options.table)
        ]
    if options.by:
        labelled = options.metric != "UAS"
        main = _joined(
            {
                one.name: named(
                    for_paper("factors", factor_sheet(one, options.by, mask, labelled=labelled)).complete(),
                    one.name,
                )
                for one, mask in rows.items()
            },
            signature,
            options,
        )
    else:
        main = replace(
            for_paper("metrics", metric_sheet(results)),
            note=" ".join(filter(None, (one.coverage for one in rows))),
        )
    slower = ["trees", "features"] if options.all else []
    if options.all and not options.where:
        slower.append("mwes")
    return [signed(main, signature, options.where), *map(of_all, slower)]
