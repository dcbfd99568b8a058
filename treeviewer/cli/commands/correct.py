"""treeviewer correct"""

import argparse

from treeviewer.base.errors import counted
from treeviewer.base.records import replace
from treeviewer.base.text import visible
from treeviewer.cli import options as shared
from treeviewer.cli.output import say, write
from treeviewer.cli.unused import PURPOSES, warn_of_unread
from treeviewer.editing.corrected_copy import write_corrected
from treeviewer.jobs.tables import read_by_fields
from treeviewer.query.building import conjoin
from treeviewer.tables.sheets.sheet import Column
from treeviewer.workspace.opening import with_stored_corrections


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_files(parser)
    parser.add_argument(
        "--take",
        metavar="QUERY",
        help="copy the system's analysis into the gold, for each mistake with a word that matches this query",
    )
    shared.add_output(
        parser, "the corrected copy (a folder with --pool); a name that ends in .patch gives a diff"
    )
    shared.add_comparing(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    takes = options.take is not None
    options.where = conjoin(options.take, options.where) if takes else ""
    workspace, system = shared.load(options, least=int(takes), of_one=True)
    read = {"system", *read_by_fields(options.where, workspace.scoring.exclude)}
    warn_of_unread(options, read, PURPOSES if takes else PURPOSES | {"where": "narrowing --take"})
    if (stored := with_stored_corrections(workspace)) is not workspace:
        say(f"using {counted(len(stored.project.corrections), 'correction')} made in the window.")
        workspace, system = stored, stored.evaluation(system.name)
    if takes and len(workspace.runs) > 1 and not options.system:
        say(f"the system is {system.name}; --system names another.")
    written, gold = write_corrected(system, options.output, options.where if takes else None)
    say(written.summary)
    if not (takes or workspace.project.corrections):
        say("warning: There are no corrections. Make some in the window, or give --take or a project.")
    for warning in written.warnings:
        say(f"warning: {warning}")
    if workspace.runs:
        corrected = replace(workspace.with_gold(gold), uncorrected=workspace.gold).evaluation(system.name)
        show = Column("", "", "score").show
        for title, one in (("the gold file", system), ("the corrected gold", corrected)):
            scores = one.scores.all(names=["UAS", "LAS"])
            figures = ", ".join(f"{name} {show(counts.f1)}" for name, counts in scores.items())
            write(f"{visible(one.name)} against {title}: {figures}  ({visible(one.signature)})\n")
    return 0
