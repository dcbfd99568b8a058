"""treeviewer keep"""

import argparse
import os
from pathlib import Path
from typing import Any

from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.base.records import replace
from treeviewer.cli import options as shared
from treeviewer.cli.output import say, warn
from treeviewer.cli.tables import printing_of
from treeviewer.cli.unused import warn_of_unread
from treeviewer.jobs import running
from treeviewer.jobs.job import Job
from treeviewer.jobs.kept import Exporter, export_of
from treeviewer.jobs.writing import kind_of, options_read
from treeviewer.project.change import Change
from treeviewer.project.exports import Export, KeptTable
from treeviewer.project.file import SUFFIX, Setup, is_project
from treeviewer.project.store import Store
from treeviewer.scoring.statistics.resampling import SEED
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.treebank.problems import ProblemGroup
from treeviewer.workspace.study import noting_problems
from treeviewer.workspace.workspace import Workspace

_TABLES_ONLY: dict[str, Any] = {"decimals": None, "transpose": False, "deviation": None}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_files(parser)
    shared.add_output(
        parser, "the file to write: .tex, .csv or .md for the table, or .pdf, .svg or .png for its chart"
    )
    parser.add_argument(
        "--table",
        choices=list(ANALYSES),
        required=True,
        metavar="NAME",
        help=f"the table to write: {', '.join(ANALYSES)}",
    )
    parser.add_argument(
        "--option",
        metavar="KEY=VALUE",
        action="append",
        default=[],
        help="an option of the table, as in by=distance or metric=UAS; may be repeated",
    )
    parser.add_argument(
        "--seed", type=shared.natural, help=f"the random seed for resampling (default: {SEED})"
    )
    parser.add_argument(
        "--project",
        type=Path,
        metavar=f"FILE{SUFFIX}",
        help="create this project from the given files, if GOLD is not a project",
    )
    shared.add_printing(parser)
    shared.add_comparing(parser)
    parser.set_defaults(run=run)


def _option(argument: str) -> tuple[str, str]:
    key, sign, value = argument.partition("=")
    if not sign:
        raise TreeviewerError(f"--option {quoted(argument)}: write KEY=VALUE, as in by=distance.")
    return key.strip(), value


def run(options: argparse.Namespace) -> int:
    workspace, current = shared.load(options, least=0)
    chosen, printing = dict(map(_option, options.option)), printing_of(options)
    job = Job(options.table, chosen, current.name, options.where, printing=printing)
    read = options_read(running.run(workspace, job), kind_of(options.output))
    # The project keeps the systems and the training file, whether this table reads them or not.
    warn_of_unread(options, read | {"system", "versus", "train"})
    if "width" not in read:
        printing = replace(printing, width=None, signed=False)
    unread = {name: default for name, default in _TABLES_ONLY.items() if name not in read}
    printing = replace(printing, **unread)
    table = KeptTable(options.table, chosen, printing, options.seed if "seed" in read else None)
    export = export_of(workspace, current.name, options.where, table=table)
    if workspace.inputs.is_study:
        export = replace(export, treebanks=workspace.inputs.chosen)
    problems: list[ProblemGroup] = []
    noting_problems(problems, lambda: keep(workspace, export, options, options.project))
    warn(problems)
    return 0


def _with_settings_of(setup: Setup, export: Export, options: argparse.Namespace) -> Export:
    """The project's settings, and over them the scoring options that were given."""
    given: dict[str, Any] = shared.scoring_overrides(options)
    own = next((entry.scoring for entry in setup.treebanks if entry.name == export.treebank), None)
    return replace(
        export,
        scoring=replace(own or setup.scoring, **given),
        table_scoring=own and replace(setup.scoring, **given),
        baseline=setup.lineup.baseline,
        hidden=setup.lineup.hidden,
    )


def keep(
    workspace: Workspace, export: Export, options: argparse.Namespace, project: Path | None = None
) -> None:
    """Write the export, and keep it. It must come out the same from the project's own files."""
    inputs, path = workspace.inputs, Path(os.path.abspath(options.output))
    if project is None and not is_project(options.gold):
        raise TreeviewerError(
            "Exports are kept in a project. Give a project as GOLD, or create one with `keep --project`."
        )
    project = Path(os.path.abspath(project or options.gold))
    if not is_project(project):
        raise TreeviewerError(f"{project}: a project's name must end in {SUFFIX}.")
    if not all(source.path for source in (inputs.gold, *inputs.systems, inputs.train) if source):
        raise TreeviewerError("Standard input cannot be read again. Save it as a file.")
    setup = inputs.setup(workspace.table_scoring or workspace.scoring)
    exists = project.exists()
    store = Store.open(project) if exists else Store(project=workspace.project)
    if exists:
        export = _with_settings_of(store.project.setup, export, options)
    export, warning = Exporter(store, inputs).keep(workspace, export, path)
    if warning:
        say(f"warning: {options.output}: {warning}")
    change = Change(exports={path: export})
    if exists:
        store.apply(change)
    else:
        store = Store(project=change.applied_to(workspace.project))
        store.save_as(project, setup)
    say(f"wrote {options.output}, and kept it in {project.name}.")
