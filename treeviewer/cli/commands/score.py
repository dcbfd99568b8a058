"""treeviewer score"""

import argparse
from typing import Any

from treeviewer.analysis.breakdown import groups_json, is_sideless
from treeviewer.analysis.factors import factor_sheet
from treeviewer.analysis.features import feature_scores
from treeviewer.base.columns import Mask
from treeviewer.base.errors import TreeviewerError
from treeviewer.base.records import replace
from treeviewer.cli import options as shared
from treeviewer.cli import tables
from treeviewer.cli.output import print_json, say
from treeviewer.cli.unused import check_fields, check_printing, only_for
from treeviewer.scoring.counts import MEASURES, Counts
from treeviewer.scoring.measures.kappa import kappas
from treeviewer.scoring.measures.mwe_recognition import mwe_scores
from treeviewer.scoring.measures.trees import tree_scores
from treeviewer.scoring.metrics import metric_names
from treeviewer.scoring.statistics.resampling import SEED
from treeviewer.scoring.statistics.runs import mean_metrics
from treeviewer.tables.analysis import BASELINE, named, seed_parts, signed, treebank_note
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.metrics import metric_sheet
from treeviewer.tables.paper import for_paper
from treeviewer.tables.sheets.sheet import Column, Sheet
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.opening import with_stored_corrections
from treeviewer.workspace.system_comparison import SystemComparison
from treeviewer.workspace.workspace import Workspace

BELOW_THRESHOLD = 1
_BREAKDOWNS = [name for name, analysis in ANALYSES.items() if analysis.counter and analysis.command]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_files(parser)
    parser.add_argument(
        "--by", metavar="FIELD", action="append", default=[], help="break down by a field; twice for pairs"
    )
    parser.add_argument(
        "--all", action="store_true", help="add the slower measures: features, MWEs, whole trees and kappa"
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
    parser.add_argument(
        "--corrected", action="store_true", help="against the gold with your corrections; not official"
    )
    shared.add_baseline(parser)
    parser.add_argument(
        "--measure", choices=list(MEASURES), help="of relations or --by side by side (default: f1)"
    )
    parser.add_argument(
        "--seed", type=shared.natural, default=SEED, help=f"of the resampling (default: {SEED})"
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
    only_for(options, "--corrected", "one treebank", scores is None)
    if scores is None:
        workspace, current = shared.load(options)
        if options.corrected:
            workspace = with_stored_corrections(workspace)
            only_for(options, "--corrected", "corrections that the gold lacks", workspace.corrections.edits)
            workspace = workspace.corrected
            current = workspace.evaluation(current.name)
        _check_options(workspace, current, options)
        scores = print_scores(workspace, current, options)
    if options.fail_under is not None and any(
        score is None or score < options.fail_under for score in scores
    ):
        lowest = "undefined" if None in scores else f"{min(score or 0 for score in scores):.4f}"
        say(f"LAS is {lowest}, under {options.fail_under:g}.")
        return BELOW_THRESHOLD
    return 0


def _side_by_side(workspace: Workspace, options: argparse.Namespace) -> str | None:
    """The analysis that sets the systems side by side, if that is what is asked for."""
    name = options.table or ("factors" if options.by else "metrics")
    wanted = options.baseline or (BASELINE.default(workspace) and not (options.system and options.table))
    if wanted and len(options.by) > 2:
        raise TreeviewerError(
            "Systems side by side are broken down by one field or two. Leave out the third --by."
        )
    return name if wanted and ANALYSES[name].counter else None


def _with_baseline(
    name: str, workspace: Workspace, current: Evaluation, options: argparse.Namespace
) -> Sheet:
    given = vars(options) | {"baseline": BASELINE.default(workspace)}
    given["metric"] = "UAS" if options.metric == "UAS" else "LAS"
    return tables.sheet_for(name, workspace, current, argparse.Namespace(**given))


def _check_options(workspace: Workspace, current: Evaluation, options: argparse.Namespace) -> None:
    check_fields(options)
    beside = _side_by_side(workspace, options)
    only_for(options, "--baseline", "the scores, --by, and the tables " + ", ".join(_BREAKDOWNS), beside)
    sided = beside in ("relations", "subtypes") or any(is_sideless(current, name) for name in options.by)
    only_for(
        options, "--measure", "relations, and --by with a field of both sides, side by side", beside and sided
    )
    drawn_or_printed = options.by and (options.format != "json" or options.chart or beside)
    only_for(options, "--seed", "the tables with intervals or tests", beside or drawn_or_printed)
    purpose = "a table of treebanks, and as LAS or UAS for the table or chart of --by"
    only_for(options, "--metric", purpose, drawn_or_printed and options.metric in ("LAS", "UAS"))
    chooses = (options.table and not beside) or current.depends_on_system(options.where)
    only_for(options, "--system", "--table, and queries on a system's output", chooses)


def print_scores(
    workspace: Workspace, current: Evaluation, options: argparse.Namespace
) -> list[float | None]:
    compared = SystemComparison(workspace, current, options.where)
    rows = {system: compared.rows(system) for system in workspace.evaluations}
    results = {name: compared.metrics(name) for name in workspace.names}
    means = {
        name: mean_metrics([results[run] for run in runs]) if workspace.groups else results[name]
        for name, runs in workspace.systems.items()
    }
    if options.format == "json" and not options.table:
        if options.chart:
            tables.save_chart(
                _sheets(workspace, current, rows, results, options)[0], options, workspace.inputs
            )
        entries = {one.name: _entry(one, results[one.name], mask, options) for one, mask in rows.items()}
        document: dict[str, Any] = {"signature": workspace.signature()}
        document["systems"] = (
            _group_entries(workspace, entries, means) if workspace.groups else [*entries.values()]
        )
        if beside := _side_by_side(workspace, options):
            document["side_by_side"] = _with_baseline(beside, workspace, current, options).records()
        print_json(document, workspace.problems, options.where)
    else:
        tables.print_tables(_sheets(workspace, current, rows, results, options), workspace, options)
    return [metrics["LAS"].score for metrics in means.values()]


def _group_entries(
    workspace: Workspace, entries: dict[str, dict[str, Any]], means: dict[str, dict[str, Counts]]
) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "runs": len(runs),
            "metrics": {metric: counts.to_json() for metric, counts in means[name].items()},
            "each_run": [entries[run] for run in runs],
        }
        for name, runs in workspace.systems.items()
    ]


def _entry(
    system: Evaluation, metrics: dict[str, Counts], rows: Mask | None, options: argparse.Namespace
) -> dict[str, Any]:
    entry: dict[str, Any] = {"name": system.name, "file": system.run.source.name}
    entry["metrics"] = {name: counts.to_json() for name, counts in metrics.items()}
    kept = system.comparison.kept_sentences
    entry["sentences"] = {"scored": int(kept.sum()), "gold": len(kept)}
    if options.all:
        entry["metrics"] |= {
            name: score.to_json() for name, score in tree_scores(system.comparison, rows).items()
        }
        entry["features"] = {name: score.to_json() for name, score in feature_scores(system, rows).items()}
        if rows is None:
            entry["mwes"] = {name: counts.to_json() for name, counts in mwe_scores(system.comparison).items()}
    if options.all or system.sides.are_neutral:
        entry["kappa"] = {name: one.to_json() for name, one in kappas(system.comparison, rows).items()}
    if options.by:
        entry["groups"] = groups_json(
            system, system.scores, options.by, rows, system.measure_of(options.where)
        )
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


def _factors(system: Evaluation, rows: Mask | None, options: argparse.Namespace) -> Sheet:
    measure, labelled = system.measure_of(options.where), options.metric != "UAS"
    sheet = factor_sheet(system, options.by, rows, measure, labelled=labelled, seed=options.seed)
    return named(system.sides.headed(for_paper("factors", sheet)).complete(), system.name)


def _sheets(
    workspace: Workspace,
    current: Evaluation,
    rows: dict[Evaluation, Mask | None],
    results: dict[str, dict[str, Counts]],
    options: argparse.Namespace,
) -> list[Sheet]:
    signature = workspace.signature()

    beside = _side_by_side(workspace, options)

    def of_all(name: str) -> Sheet:
        if beside and ANALYSES[name].counter:
            return _with_baseline(name, workspace, current, options)
        return _joined(
            {system.name: tables.sheet_for(name, workspace, system, options) for system in rows},
            signature,
            options,
        )

    if options.table:
        return [
            tables.sheet_for(options.table, workspace, current, options)
            if options.system and not beside
            else of_all(options.table)
        ]
    slower = ["trees", "features"] if options.all else []
    if options.all and not options.where:
        slower.append("mwes")
    if options.all or (current.sides.are_neutral and options.format == "text" and not options.by):
        slower.append("kappa")
    if beside:
        return [of_all(name) for name in (beside, *slower)]
    if options.by:
        factors = {one.name: _factors(one, mask, options) for one, mask in rows.items()}
        main = signed(_joined(factors, "", options), workspace.signature(*seed_parts(options.seed)))
    else:
        remarks = SystemComparison(workspace, current).remarks(results)
        main = for_paper("metrics", metric_sheet(results, remarks))
        main = current.sides.headed(main) if len(rows) == 1 else main
    return [signed(main, signature, options.where, treebank_note(workspace)), *map(of_all, slower)]
