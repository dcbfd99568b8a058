"""treeviewer compare"""

import argparse
from typing import Any

from treeviewer.cli import options as shared
from treeviewer.cli import tables
from treeviewer.cli.output import print_json
from treeviewer.cli.unused import check_fields, check_printing, only_for
from treeviewer.scoring.metrics import metric_names
from treeviewer.scoring.statistics.resampling import SEED
from treeviewer.scoring.statistics.runs import deviation
from treeviewer.scoring.statistics.significance import TESTS
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.systems.curve import SCALES
from treeviewer.tables.systems.matrix import MANY_SYSTEMS
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.snapshot import Snapshot
from treeviewer.workspace.system_comparison import SystemComparison, all_pairs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_files(parser)
    parser.add_argument("--metric", choices=metric_names(), default="LAS", help="default: LAS")
    parser.add_argument(
        "--test", choices=list(TESTS), default="permutation", help="the test that is put in words"
    )
    parser.add_argument(
        "--seed", type=shared.natural, default=SEED, help=f"of the resampling (default: {SEED})"
    )
    parser.add_argument(
        "--upper", metavar="SCORE", type=shared.number, help="an upper bound, for the gap closed"
    )
    curve = parser.add_argument_group("the table curve")
    curve.add_argument("--axis", metavar="1,2,4", help="each system's place (default: a number in its name)")
    curve.add_argument("--scale", choices=list(SCALES), help="default: auto, which is log over a wide range")
    curve.add_argument("--axis-title", metavar="TEXT", help="what the places are, such as Epochs")
    tables.add_table(parser, "compare")
    shared.add_format(parser)
    shared.add_printing(parser)
    shared.add_comparing(parser)
    parser.set_defaults(run=run)


def _usual_tables(snapshot: Snapshot, options: argparse.Namespace) -> list[str]:
    if snapshot.groups and len(snapshot.systems) == 1:
        return ["ranking"]
    if options.format in ("csv", "json"):  # These are for programs, which expect one table.
        return ["pairs"]
    return ["ranking", "pairs" if len(snapshot.systems) < MANY_SYSTEMS else "matrix"]


def _entries(compared: SystemComparison) -> list[dict[str, Any]]:
    workspace, metric, entries = compared.workspace, compared.metric, []
    for name, interval in compared.intervals().items():
        runs = [workspace.evaluation(run) for run in workspace.systems[name]]
        score, files = compared.metrics(name, [metric])[metric].score, [one.run.source.name for one in runs]
        entry: dict[str, Any] = {
            "name": name,
            "file": files[0],
            "metric": metric,
            "score": score,
            "interval": interval,
        }
        if workspace.groups:
            scores = [compared.sample(run).score for run in runs]
            entry |= {
                "runs": len(runs),
                "mean": score,
                "sd": deviation(scores),
                "scores": scores,
                "files": files,
            }
        entries.append(entry)
    return entries


def _check_options(table: str | None, current: Evaluation, options: argparse.Namespace) -> None:
    ranking = table == "ranking" or (not table and options.format not in ("json", "csv"))
    pairs = table == "pairs" or (not table and options.format != "json")
    changes = table in ("changes", "change-causes", "context-differences")
    matrix = table == "matrix" or (not table and "matrix" in _usual_tables(current.snapshot, options))
    of_pair = changes or (pairs and not matrix and options.format != "csv")
    of_lists = current.run.candidates and (table == "oracle" or (not table and options.format == "json"))
    check_fields(options, pair=of_pair)
    only_for(options, "--upper", "the table ranking", ranking)
    only_for(
        options,
        "--test",
        "the tables pairs and matrix, of single runs",
        (pairs or table == "matrix") and not current.snapshot.groups,
    )
    only_for(options, "--axis --axis-title", "the table curve", table == "curve")
    only_for(options, "--scale", "the chart of the table curve", table == "curve" and options.chart)
    only_for(options, "--seed", "the tables with intervals or tests", table is None or ANALYSES[table].seeded)
    only_for(options, "--metric", "the tables of scores", not changes and table != "agreement")
    chooses = of_pair or of_lists or current.depends_on_system(options.where)
    only_for(options, "--system", "tables of two systems, and queries on a system's output", chooses)


def run(options: argparse.Namespace) -> int:
    check_printing(options, tables=options.table or options.format != "json")
    if tables.print_collection(options) is not None:
        return 0
    workspace, current = shared.load(options)
    table = options.table or ("oracle" if len(workspace.runs) == 1 and workspace.inputs.k_best else None)
    _check_options(table, current, options)
    if table or options.format != "json":
        names = [table] if table else _usual_tables(workspace, options)
        tables.print_tables(
            [tables.sheet_for(name, workspace, current, options) for name in names], workspace, options
        )
        return 0
    compared = SystemComparison(workspace, current, options.where, options.metric, options.seed)
    pairs = [pair.to_json() for pair in all_pairs(compared)]
    systems = _entries(compared)
    if options.chart:
        tables.save_chart(tables.sheet_for("ranking", workspace, current, options), options, workspace.inputs)
    oracle = tables.sheet_for("oracle", workspace, current, options).records()
    print_json(
        {"signature": compared.signature, "systems": systems, "pairs": pairs, "oracle": oracle},
        workspace.problems,
        options.where,
    )
    return 0
