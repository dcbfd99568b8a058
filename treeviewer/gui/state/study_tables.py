"""Computing a table over all treebanks, with what can be shown of it meanwhile."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import polars as pl
from msgspec import Struct

from treeviewer.base import progress
from treeviewer.base.files import stamps_of
from treeviewer.base.records import replace
from treeviewer.gui.state.relations import relation_entries
from treeviewer.jobs.job import Job
from treeviewer.jobs.running import run
from treeviewer.query.link import Link
from treeviewer.tables.analysis import Analysis, Request
from treeviewer.tables.sheets.sheet import Sheet
from treeviewer.tables.stacking import stacked
from treeviewer.tables.systems.treebanks import collection_of, collection_sheet
from treeviewer.treebank.problems import ProblemKind
from treeviewer.workspace.scope import reads_verdicts
from treeviewer.workspace.study import Study, Visit
from treeviewer.workspace.workspace import Workspace

_OWN_ROW = "row in its treebank"


class SoFar(Struct, frozen=True):
    done: int = 0
    left_out: tuple[str, ...] = ()
    """For each file or treebank that could not be used, the message that says why."""
    rows: Sheet | None = None
    """Those of the treebanks that are done, unless the table sums them up."""


def is_stacked(analysis: Analysis) -> bool:
    """Whether its table over treebanks is just the rows of each."""
    return analysis.covers != "treebanks" and analysis.across is None


def table_over_treebanks(analysis: Analysis, request: Request, advanced: Callable[[SoFar], None]) -> Sheet:
    """It is made as its export is. `advanced` is called after each treebank, in this thread."""
    names, done = [entry.name for entry in request.workspace.inputs.studied], dict[str, Visit[Any]]()

    def visited(visit: Visit[Any]) -> None:
        done[visit.entry.name] = visit
        visits = [done[name] for name in names if name in done]
        advanced(SoFar(len(visits), _left_out(visits), _rows(analysis, request, visits)))

    job = Job(analysis.name, request.options, request.system, request.where)
    with progress.watching(visited):
        sheet = run(request.workspace, job).tables[0].sheet(None).complete()
    return _numbered(sheet) if is_stacked(analysis) else sheet


def _numbered(sheet: Sheet) -> Sheet:
    """With each row's number in its own treebank's table, which sorting then keeps."""
    numbers = pl.int_range(pl.len()).over("treebank").alias(_OWN_ROW)
    return replace(sheet, frame=sheet.frame.with_columns(numbers))


def link_finder(
    analysis: Analysis, request: Request, sheet: Sheet, row: int, key: str
) -> Callable[[Workspace], Link]:
    """A table of each treebank's rows keeps no links. A cell finds its own in its treebank's table."""
    own_row = sheet.frame[_OWN_ROW][row]

    def find(workspace: Workspace) -> Link:
        own = analysis.sheet(replace(request, workspace=workspace))
        link = own.link(own_row, key) if own_row < own.height else None
        if link is None or link.in_training:
            return Link(system=request.system)
        return replace(link, system=link.system or request.system)

    return find


def _left_out(visits: Sequence[Visit[Any]]) -> tuple[str, ...]:
    messages = []
    for visit in visits:
        for group in visit.problems:
            if group.kind == ProblemKind.NOT_SCORED:
                messages.append(group.summary())
        if visit.refusal:
            messages.append(f"{visit.entry.name} is left out. {visit.refusal}")
    return tuple(dict.fromkeys(messages))


def _rows(analysis: Analysis, request: Request, visits: Sequence[Visit[Any]]) -> Sheet | None:
    if analysis.name == "treebanks":
        # Without samples, no time goes into testing averages, which are cut off.
        plain = [replace(one, result=one.result and replace(one.result, samples={})) for one in visits]
        found = collection_of(plain, Study.of(request.workspace), request.options["metric"], request.seed)
        return collection_sheet(found).head(len(visits))
    if not is_stacked(analysis):
        return None
    sheets = {one.entry.name: sheet for one in visits for sheet in (one.result or {}).values()}
    return _numbered(stacked(sheets, None)) if sheets else None


def relations_over_treebanks(workspace: Workspace) -> list[str]:
    """Those of any gold or system, by name."""
    visits = Study.of(workspace).results(_relation_names)
    return sorted({name for visit in visits for name in visit.result or ()})


def _relation_names(workspace: Workspace) -> set[str]:
    evaluations = workspace.evaluations or [workspace.evaluation()]
    return {entry.name for evaluation in evaluations for entry in relation_entries(evaluation)}


def files_key(workspace: Workspace) -> Hashable:
    inputs = workspace.inputs
    files = [path for entry in inputs.studied for path in (entry.gold, *entry.systems.values())]
    if inputs.train and inputs.train.path:
        files.append(inputs.train.path)
    return tuple(stamps_of(files).items())


def table_key(analysis: Analysis, request: Request) -> Hashable:
    """All that a table over the treebanks is computed from. Which of them is open is no part of it."""
    workspace, options = request.workspace, request.options
    inputs, scoring = workspace.inputs, workspace.table_scoring or workspace.scoring
    reads_system = analysis.covers == "system" or bool(request.where)
    reads_system |= analysis.covers == "treebanks" and "system" in analysis.reads
    saved = workspace.project.queries if analysis.reads_project else {}
    queries = [request.where, *saved.values()]
    return (
        (analysis.name, *queries, *saved, tuple(sorted(options.items()))),
        repr((inputs.studied, inputs.treebank_groups, inputs.lineup, inputs.options, inputs.gold_name)),
        (files_key(workspace), scoring, workspace.suspect_method),
        (request.system, workspace.versus) if reads_system else None,
        workspace.verdicts if reads_verdicts(scoring, queries, options.values()) else None,
    )
