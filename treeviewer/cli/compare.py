"""treeviewer compare"""

import argparse

from treeviewer.cli import options as shared
from treeviewer.cli import tables
from treeviewer.cli.output import print_json
from treeviewer.cli.unused import check_fields, check_printing, only_for
from treeviewer.measures.official import metric_names
from treeviewer.measures.resampling import SEED
from treeviewer.measures.significance import TESTS
from treeviewer.workspace.evaluation import Evaluation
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
    tables.add_table(parser, "compare")
    shared.add_format(parser)
    shared.add_printing(parser)
    shared.add_comparing(parser)
    parser.set_defaults(run=run)


def _check_options(table: str | None, current: Evaluation, options: argparse.Namespace) -> None:
    ranking = table == "ranking" or (not table and options.format not in ("json", "csv"))
    pairs = table == "pairs" or (not table and options.format != "json")
    changes = table in ("changes", "change-causes", "context-differences")
    of_pair = changes or (pairs and options.format != "csv")
    of_lists = current.run.candidates and (table == "oracle" or (not table and options.format == "json"))
    check_fields(options, pair=of_pair)
    only_for(options, "--upper", "the table ranking", ranking)
    only_for(options, "--test", "the table pairs", pairs)
    only_for(options, "--seed", "the tables ranking and pairs", table in (None, "ranking", "pairs"))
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
        # CSV is for programs, which expect one table.
        names = [table] if table else ["pairs"] if options.format == "csv" else ["ranking", "pairs"]
        tables.print_tables(
            [tables.sheet_for(name, workspace, current, options) for name in names], workspace, options
        )
        return 0
    compared = SystemComparison(workspace, current, options.where, options.metric, options.seed)
    pairs = [pair.to_json() for pair in all_pairs(compared)]
    samples = {system: compared.sample(system) for system in compared.systems}
    systems = [
        {"name": system.name, "file": system.run.source.name, "metric": options.metric, "score": sample.score}
        | {"interval": None if compared.is_biased else sample.interval(options.seed)}
        for system, sample in samples.items()
    ]
    if options.chart:
        tables.save_chart(tables.sheet_for("ranking", workspace, current, options), options, workspace.inputs)
    oracle = tables.sheet_for("oracle", workspace, current, options).records()
    print_json(
        {"signature": compared.signature, "systems": systems, "pairs": pairs, "oracle": oracle},
        workspace.problems,
        options.where,
    )
    return 0
