"""A job's tables from the catalogue, and the options that each of them reads."""

from functools import cache
from typing import Any

from treeviewer.analysis.breakdown import is_sideless
from treeviewer.base.records import replace
from treeviewer.jobs.job import Job, Table
from treeviewer.project.printing import Printing
from treeviewer.query.syntax import named_in
from treeviewer.tables.analysis import BASELINE, Analysis, Request
from treeviewer.tables.catalogue import analysis_named
from treeviewer.tables.needs import TRAINING
from treeviewer.tables.sheets.printing import shown_columns
from treeviewer.tables.sheets.sheet import Sheet
from treeviewer.workspace.workspace import Workspace


def request_of(workspace: Workspace, job: Job) -> Request:
    return Request(workspace, job.system, job.where, seed=job.seed)


def _options_for(analysis: Analysis, job: Job) -> dict[str, Any]:
    if job.command is None:
        return dict(job.options)
    given = dict(job.options)
    if job.by:
        given |= {"by": job.by[0], "and": ",".join(job.by[1:])}
    return {option.key: str(given[option.key]) for option in analysis.options if option.key in given}


def table_of(workspace: Workspace, job: Job, name: str, **options: str) -> Table:
    """The analysis of this name. `options` go before the job's own."""
    analysis = analysis_named(name)
    chosen = _options_for(analysis, job) | options
    baseline = chosen.get(BASELINE.key, BASELINE.default(workspace)) if analysis.counter else ""
    # The mistakes that recur are of one system. Those of several are set side by side in each treebank.
    has_across = analysis.across is not None and not (name == "findings" and baseline)
    is_across = workspace.inputs.is_study and has_across
    if is_across:
        analysis = analysis.for_treebanks()

    @cache
    def whole() -> Sheet:
        request = analysis.checked(request_of(workspace, job), chosen)
        sheet = (analysis.sheet_across(request) if is_across else analysis.sheet(request)).complete()
        if job.sort is None:
            return sheet
        (column,) = shown_columns(sheet, Printing(show=(job.sort,)))
        return sheet.sorted(column.key, descending=job.descending)

    reads = _reads(workspace, job, analysis, is_side_by_side=bool(baseline))
    if is_across and analysis.counter:  # Such a table has one measure, and no tests.
        reads = reads - {"seed"} | {option.key for option in analysis.options if option.of_systems}
    current = workspace.evaluation(job.system).name
    if name == "pairs":  # It has every pair, whichever its note describes.
        systems: tuple[str, ...] = ()
    elif "versus" in reads and len(workspace.runs) > 1:
        systems = workspace.pair(current)
    else:
        systems = (current,) if "system" in reads else ()
    is_of_study = is_across or analysis.covers == "treebanks"
    return Table(lambda _: whole(), reads, about=(name, systems, baseline), is_of_study=is_of_study)


def each_system(workspace: Workspace, job: Job, name: str, **options: str) -> list[Table]:
    """The table of the job's system, or else one for each system. CSV has only the first."""
    if job.system or len(workspace.runs) < 2:
        return [table_of(workspace, job, name, **options)]
    first, *others = (
        table_of(workspace, replace(job, system=run), name, **options) for run in workspace.names
    )
    return [
        replace(first, first_of_several=workspace.names[0]),
        *(replace(table, not_in=["csv"]) for table in others),
    ]


def shortened(table: Table, rows_as_text: int) -> Table:
    return replace(table, sheet=lambda top: table.sheet(top).top(top), rows_as_text=rows_as_text)


def records(workspace: Workspace, job: Job, name: str, **options: str) -> list[dict[str, Any]]:
    return table_of(workspace, job, name, **options).sheet(None).records()


def _reads(workspace: Workspace, job: Job, analysis: Analysis, *, is_side_by_side: bool) -> set[str]:
    reads = {option.key for option in analysis.options if is_side_by_side or not option.of_systems}
    if analysis.seeded or is_side_by_side:
        reads.add("seed")
    if analysis.covers == "system" and not is_side_by_side:
        reads.update(analysis.reads)
    if TRAINING in analysis.needs or analysis.name in ("findings", "contexts", "context-differences"):
        reads.add("train")
    current = workspace.evaluation(job.system)
    if analysis.name == "oracle" and not current.run.candidates:
        reads.discard("system")
    if "measure" in reads and job.by and not any(is_sideless(current, name) for name in job.by):
        reads.discard("measure")  # A field of one side has only a recall or a precision.
    if workspace.groups:
        reads.discard("test")  # Groups have a test of their own.
    return reads


def read_by_fields(*queries: str | None, by: list[str] | None = None) -> set[str]:
    """The options that act through the fields which these queries and breakdowns name."""
    names = [*(by or ()), *(name for query in queries for name in named_in(query or ""))]
    parts = {part for name in names for part in str(name).lower().split(".")}
    fields = {"train": {"frequency", "frequency_bin", "suspect", "seen", "convention"}, "versus": {"change"}}
    return {option for option, reading in fields.items() if parts & reading}
