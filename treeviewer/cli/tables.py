"""From a command's arguments to its job, and from the job's output to the terminal."""

import argparse
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from treeviewer.base.files import format_of
from treeviewer.base.outputs import write_output
from treeviewer.cli import options as shared
from treeviewer.cli import output as terminal
from treeviewer.cli.unused import PURPOSES, warn_of_unread
from treeviewer.jobs.job import Job, Output
from treeviewer.jobs.running import run
from treeviewer.jobs.writing import options_read, write
from treeviewer.project.printing import Printing
from treeviewer.scoring.statistics.resampling import SEED
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.sheets.printing import CHART_FORMATS

_OF_ONE_TREEBANK = dict.fromkeys(
    PURPOSES.keys() - {"train", *Printing.__struct_fields__},
    "another table, or a single treebank chosen with --treebank",
)


def add_table(parser: argparse.ArgumentParser, command: str) -> None:
    names = [name for name, analysis in ANALYSES.items() if analysis.command == command]
    parser.add_argument(
        "--table", choices=names, metavar="NAME", help=f"print this table instead: {', '.join(names)}"
    )
    parser.add_argument(
        "--chart", type=Path, metavar="FILE", help="also save the table's chart as PNG, SVG or PDF"
    )


def printing_of(options: argparse.Namespace) -> Printing:
    return Printing(
        **{name: getattr(options, name) for name in Printing.__struct_fields__ if name in options.given}
    )


def job_of(command: str, options: argparse.Namespace) -> Job:
    given = {name: getattr(options, name) for name in options.given}
    seed, printing = given.get("seed", SEED), printing_of(options)
    return Job(given.get("table"), given, options.system, options.where, seed, printing, command=command)


def print_job(command: str, options: argparse.Namespace, *, least: int = 1) -> int:
    """Read the files, with at `least` so many systems, and print the command's output."""
    workspace, _ = shared.load(options, least=least)
    print_output(run(workspace, job_of(command, options)), options, workspace.protected)
    return 0


@contextmanager
def warning_of(output: Output) -> Iterator[None]:
    """Warns of the problems that turn up as the output is computed, also if that fails."""
    known = len(output.problems)
    try:
        yield
    finally:
        terminal.warn(output.problems[known:])


def print_output(
    output: Output,
    options: argparse.Namespace,
    inputs: Sequence[Path],
    read: Collection[str] = (),
    purposes: Mapping[str, str] = PURPOSES,
) -> None:
    """`read` has the options that the command itself has used."""
    kind, chart = options.format, getattr(options, "chart", None)
    chart_kind = format_of(chart, CHART_FORMATS) if chart else None
    purposes = {**purposes, **_OF_ONE_TREEBANK} if output.is_of_study else purposes
    warn_of_unread(
        options, {*read, *options_read(output, kind), *options_read(output, chart_kind or kind)}, purposes
    )
    if output.notice:
        terminal.say(output.notice)
    with warning_of(output):
        if chart and chart_kind:
            write_output(chart, write(output, chart_kind).content, inputs=inputs)
            if system := output.tables[0].first_of_several:
                terminal.say(f"the chart is of {system}; --system names another.")
        made = write(output, kind, terminal.terminal_width())
    if kind == "csv":
        for system in {table.first_of_several for table in output.tables_in(kind)} - {None}:
            terminal.say(f"for a table of one system, the CSV shows {system}; --system names another.")
    if made.warning and options.width:
        terminal.say(f"warning: --width: {made.warning}")
    terminal.write(made.text)
