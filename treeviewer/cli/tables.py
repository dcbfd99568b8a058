"""From a command's arguments to its job, and from the job's output to the terminal."""

import argparse
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.files import format_of
from treeviewer.base.outputs import write_output
from treeviewer.cli import options as shared
from treeviewer.cli import output as terminal
from treeviewer.cli.unused import PURPOSES, warn_of_unread
from treeviewer.jobs.job import Job, Output, Table
from treeviewer.jobs.running import run
from treeviewer.jobs.tables import read_by_fields
from treeviewer.jobs.writing import options_read, write
from treeviewer.project.printing import Printing
from treeviewer.scoring.statistics.resampling import SEED
from treeviewer.tables.analysis import signed
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.sheets.printing import CHART_FORMATS
from treeviewer.tables.systems.treebanks import collection_sheet, score_collection
from treeviewer.workspace.study import Study

_OF_ONE_TREEBANK = dict.fromkeys(
    PURPOSES.keys() - {"train", *Printing.__struct_fields__}, "one treebank, which --treebank names"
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
    warn_of_unread(
        options, {*read, *options_read(output, kind), *options_read(output, chart_kind or kind)}, purposes
    )
    if output.notice:
        terminal.say(output.notice)
    if chart and chart_kind:
        write_output(chart, write(output, chart_kind).content, inputs=inputs)
        if system := output.tables[0].first_of_several:
            terminal.say(f"the chart is of {system}; --system names another.")
    if kind == "csv":
        for system in {table.first_of_several for table in output.tables_in(kind)} - {None}:
            terminal.say(f"where a table is of one system, CSV has that of {system}; --system names another.")
    made = write(output, kind, terminal.terminal_width())
    if made.warning and options.width:
        terminal.say(f"warning: --width: {made.warning}")
    terminal.write(made.text)


def print_collection(job: Job, options: argparse.Namespace) -> list[float | None] | None:
    """Where the files are a table of treebanks by systems, print that, and give the LAS of each cell."""
    inputs, scoring, store = shared.opening(options).resolve()
    if not inputs.is_study:
        return None
    if job.table or job.by or job.options.get("all"):
        raise TreeviewerError("--table, --by and --all are for one treebank. Name it with --treebank.")
    collection = score_collection(Study(inputs, scoring, store.project), options.metric, job.where, job.seed)
    terminal.warn(collection.problems)
    if not any(row.metrics for row in collection.rows):
        raise TreeviewerError("No pair of files could be scored; the warnings say why.")
    table = Table(lambda _: signed(collection_sheet(collection), "", job.where))
    reads = {"metric", "seed", *read_by_fields(job.where, scoring.exclude)} - {"versus"}
    output = Output(job, [table], collection.to_json, reads=reads, problems=collection.problems)
    print_output(output, options, inputs.protected, purposes=PURPOSES | _OF_ONE_TREEBANK)
    return [
        row.metrics[name]["LAS"].score if name in row.metrics else None
        for row in collection.rows
        for name in collection.systems
    ]
