"""treeviewer compare"""

import argparse

from treeviewer.cli import options as shared
from treeviewer.cli import tables
from treeviewer.cli.output import print_json
from treeviewer.measures.official import metric_names
from treeviewer.measures.resampling import SEED
from treeviewer.measures.significance import TESTS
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
    shared.add_comparing(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    if tables.print_collection(options) is not None:
        return 0
    workspace, current = shared.load(options)
    table = options.table or ("oracle" if len(workspace.runs) == 1 and workspace.inputs.k_best else None)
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
