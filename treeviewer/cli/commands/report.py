"""treeviewer report"""

import argparse

from treeviewer.base.files import format_of, protect_inputs
from treeviewer.base.outputs import write_output
from treeviewer.cli import options as shared
from treeviewer.cli.unused import warn_of_unread
from treeviewer.diagram.qt.display import require_qt
from treeviewer.jobs.tables import read_by_fields


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_files(parser)
    shared.add_output(parser, "the .html file to write")
    parser.add_argument(
        "--notes", action="store_true", help="include the project's notes, verdicts and corrections"
    )
    shared.add_comparing(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    format_of(options.output, ["html", "htm"])
    workspace, current = shared.load(options, least=0)
    read = {"system", "train", *read_by_fields(options.where, workspace.scoring.exclude)}
    if len(workspace.runs) > 1:
        read.add("versus")
    if workspace.project.notes:
        read.add("notes")
    warn_of_unread(options, read)
    protect_inputs(options.output, workspace.protected)
    require_qt()
    from treeviewer.diagram.qt.exporting import draw_svg
    from treeviewer.jobs.report import report_html

    write_output(
        options.output,
        report_html(workspace, draw_svg, current.name, options.where, with_notes=options.notes),
    )
    return 0
