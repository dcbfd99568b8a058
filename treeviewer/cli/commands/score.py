"""treeviewer score"""

import argparse
from functools import partial

from treeviewer.base.errors import TreeviewerError
from treeviewer.cli import options as shared
from treeviewer.cli import tables
from treeviewer.cli.output import say
from treeviewer.jobs import running
from treeviewer.jobs.job import Job
from treeviewer.jobs.tables import request_of
from treeviewer.scoring.counts import MEASURES
from treeviewer.scoring.metrics import metric_names
from treeviewer.scoring.statistics.resampling import SEED
from treeviewer.workspace.opening import with_stored_corrections
from treeviewer.workspace.study import Study
from treeviewer.workspace.workspace import Workspace

BELOW_THRESHOLD = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_files(parser)
    parser.add_argument(
        "--by",
        metavar="FIELD",
        action="append",
        default=[],
        help="break the scores down by a field; give it twice for a pair of fields",
    )
    parser.add_argument(
        "--all", action="store_true", help="add the slower measures: features, MWEs, whole trees and kappa"
    )
    parser.add_argument(
        "--fail-under",
        metavar="LAS",
        type=shared.number,
        help="exit with status 1 if a system's LAS is below this value",
    )
    parser.add_argument(
        "--metric",
        choices=metric_names(),
        default="LAS",
        help="the metric for --by, for --table queries, and for a table of treebanks (default: LAS)",
    )
    parser.add_argument(
        "--queries",
        metavar="LIST",
        help="the rows of --table queries, separated by semicolons: names of saved queries, or NAME: QUERY",
    )
    parser.add_argument(
        "--corrected",
        action="store_true",
        help="score against the gold with your corrections; these scores are not official",
    )
    shared.add_baseline(parser)
    parser.add_argument(
        "--measure",
        choices=list(MEASURES),
        help="the measure in breakdowns that show several systems side by side (default: f1)",
    )
    parser.add_argument(
        "--seed", type=shared.natural, default=SEED, help=f"the random seed for resampling (default: {SEED})"
    )
    tables.add_table(parser, "score")
    shared.add_format(parser)
    shared.add_printing(parser)
    shared.add_comparing(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    if options.table and (options.by or options.all):
        raise TreeviewerError(
            "--table prints one table, so it cannot be combined with --by or --all. Leave out one of them."
        )
    job = tables.job_of("score", options)
    scores = _print_scores(job, options)
    if options.fail_under is not None and any(
        score is None or score < options.fail_under for score in scores
    ):
        lowest = "undefined" if None in scores else f"{min(score or 0 for score in scores):.4f}"
        say(f"LAS is {lowest}, under {options.fail_under:g}.")
        return BELOW_THRESHOLD
    return 0


def _print_scores(job: Job, options: argparse.Namespace) -> list[float | None]:
    """Gives the LAS of each system on each treebank, if --fail-under needs it."""
    workspace, _ = shared.load(options)
    read = []
    if options.corrected and not workspace.inputs.is_study:
        workspace = with_stored_corrections(workspace)
        if workspace.corrections.edits:
            read.append("corrected")
        workspace = workspace.corrected
    tables.print_output(running.run(workspace, job), options, workspace.protected, read)
    if options.fail_under is None:
        return []
    if not workspace.inputs.is_study:
        return _las(workspace, job)
    visits = Study.of(workspace).results(partial(_las, job=job))
    return [
        score for visit in visits for score in (*(visit.result or [None]), *(None for _ in visit.failures))
    ]


def _las(workspace: Workspace, job: Job) -> list[float | None]:
    compared = request_of(workspace, job).systems
    return [compared.metrics(name, ["LAS"])["LAS"].score for name in workspace.systems]
