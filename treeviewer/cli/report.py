"""treeviewer report"""

import argparse

from treeviewer.base.files import format_of, protect_inputs, write_file
from treeviewer.cli import options as shared
from treeviewer.cli.unused import check_fields
from treeviewer.figures.qt.display import require_qt


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_files(parser)
    shared.add_output(parser, "the report, as .html")
    shared.add_comparing(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    format_of(options.output, ["html", "htm"])
    workspace, current = shared.load(options, least=0)
    check_fields(options, pair=len(workspace.runs) > 1)
    protect_inputs(options.output, workspace.protected)
    require_qt()
    from treeviewer.figures.qt.exporting import draw_svg
    from treeviewer.figures.report import report_html

    write_file(options.output, report_html(workspace, draw_svg, current.name, options.where))
    return 0
