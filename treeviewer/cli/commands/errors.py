"""treeviewer errors"""

import argparse

from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.base.records import replace
from treeviewer.base.text import visible
from treeviewer.cli import options as shared
from treeviewer.cli import tables
from treeviewer.cli.output import say, warn, write
from treeviewer.cli.unused import warn_of_unread
from treeviewer.jobs import running
from treeviewer.jobs.job import Job
from treeviewer.scoring.statistics.resampling import SEED
from treeviewer.scoring.tag_differences import CELLS
from treeviewer.tables.analysis import treebank_note
from treeviewer.tables.listings import error_rows
from treeviewer.workspace.study import Study
from treeviewer.workspace.workspace import Workspace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_files(parser)
    parser.add_argument(
        "--notes", action="store_true", help="list the project's notes and verdicts instead of the errors"
    )
    parser.add_argument(
        "--of",
        type=shared.name_list,
        metavar="LIST",
        help="list the differences in these columns instead of the arcs: lemma, upos, xpos, feats",
    )
    parser.add_argument(
        "--trees", action="store_true", help="explain each mistake in one sentence, and draw it in its tree"
    )
    parser.add_argument(
        "--sample", type=shared.natural, metavar="N", help="list only a random sample of N mistakes"
    )
    parser.add_argument(
        "--seed", type=shared.natural, default=SEED, help=f"the random seed for the sample (default: {SEED})"
    )
    shared.add_format(parser)
    shared.add_printing(parser, top="list only the first N rows (with --trees, the first N mistakes)")
    shared.add_comparing(parser)
    parser.set_defaults(run=run)


def _cells(options: argparse.Namespace) -> tuple[str, ...]:
    cells = tuple(dict.fromkeys(name.lower() for name in options.of or ()))
    if unknown := [name for name in cells if name not in CELLS]:
        raise TreeviewerError(f"--of takes {', '.join(CELLS)}, and not {quoted(unknown[0])}.")
    if cells and (options.trees or options.notes or options.sample is not None):
        raise TreeviewerError(
            "--of lists words, so it cannot be combined with --trees, --notes or --sample. Leave out "
            "one of them."
        )
    return cells


def run(options: argparse.Namespace) -> int:
    cells = _cells(options)
    if options.trees and (options.notes or options.format != "text"):
        raise TreeviewerError(
            "--trees draws mistakes as text, so it cannot be combined with --notes or --format. Leave "
            "out one of them."
        )
    options.of = cells
    workspace, system = shared.load(options, least=0 if options.notes else 1)
    job = tables.job_of("errors", options)
    output = running.run(workspace, job)
    if not options.trees:
        tables.print_output(output, options, workspace.protected)
        return 0
    warn_of_unread(options, [*output.reads, "train"])
    if output.notice:
        say(output.notice)
    if not workspace.inputs.is_study:
        _print_trees(workspace, job)
        return 0
    study = Study.of(workspace)
    for entry in workspace.inputs.studied:
        try:
            one = study.workspace(entry.name)
            warn(one.problems)
            _print_trees(one, replace(job, system=system.name))
        except TreeviewerError as error:
            say(f"warning: {entry.name} is left out. {error}")
    return 0


def _print_trees(workspace: Workspace, job: Job) -> None:
    from treeviewer.cli.trees import print_mistakes  # rich is slow to import.

    system, where = workspace.evaluation(job.system), running.run(workspace, job).job.where
    if note := treebank_note(workspace):
        write(visible(note) + "\n")
    print_mistakes(system, error_rows(system, where, ()), job.printing.top, where)
