"""A job over many treebanks: the table of scores, or each treebank's rows and documents joined."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from functools import cache, partial
from typing import TypeVar

import numpy as np

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.records import replace
from treeviewer.jobs.job import Document, Job, Output, Table
from treeviewer.tables.analysis import signed
from treeviewer.tables.sheets.sheet import Sheet
from treeviewer.tables.stacking import detached, stacked
from treeviewer.tables.systems.treebanks import Collection as Scored
from treeviewer.tables.systems.treebanks import collection_sheet, score_collection
from treeviewer.treebank.problems import ProblemGroup
from treeviewer.workspace.signatures import joint_signature
from treeviewer.workspace.study import Study, Visit, noting_problems
from treeviewer.workspace.workspace import Workspace

T = TypeVar("T")
Runner = Callable[[Workspace, Job], Output]
_ROWS_OF_EACH_AS_TEXT = 10


def is_table_of_scores(job: Job) -> bool:
    return job.command in ("score", "compare") and not (job.table or job.by or job.options.get("all"))


def table_of_scores(workspace: Workspace, job: Job) -> Output:
    @cache
    def scored(every_metric: bool = False) -> Scored:
        metric = job.options.get("metric", "LAS")
        found = score_collection(Study.of(workspace), metric, job.where, job.seed, every_metric=every_metric)
        if not any(row.metrics for row in found.rows):
            raise TreeviewerError("No pair of files could be scored; the warnings say why.")
        return found

    table = Table(lambda _: signed(collection_sheet(scored()), "", job.where), is_of_study=True)
    return Output(
        job, [table], lambda: scored(every_metric=True).to_json(), reads=["metric", "seed"], is_of_study=True
    )


def over_treebanks(workspace: Workspace, job: Job, run: Runner) -> Output:
    """The job's output for the open treebank, of which nothing is computed, tells which tables there are."""
    pattern = run(workspace, job)
    if not pattern.is_of_study:
        pattern = _joined(Study.of(workspace), job, pattern, run)
    problems: list[ProblemGroup] = []

    def noting(function: Callable[..., T]) -> Callable[..., T]:
        return lambda *arguments: noting_problems(problems, lambda: function(*arguments))

    return replace(
        pattern,
        tables=[replace(table, sheet=noting(table.sheet)) for table in pattern.tables],
        document=pattern.document and noting(pattern.document),
        problems=problems,
    )


def _joined(study: Study, job: Job, pattern: Output, run: Runner) -> Output:
    wanted = {(pattern.system, table.about) for table in pattern.tables if not table.is_of_study}

    @cache
    def visits() -> list[Visit[dict[Hashable, Sheet]]]:
        return study.results(partial(_sheets, job=job, wanted=wanted, run=run))

    def joined(table: Table) -> Table:
        def sheet(top: int | None) -> Sheet:
            key = pattern.system, table.about
            found = {one.entry.name: one.result[key] for one in visits() if one.result and key in one.result}
            if not found:
                raise TreeviewerError("No treebank has the files for this table; the warnings say why.")
            if job.options.get("notes"):
                found = _each_note_once(found)
            return stacked(found, top, _left_out(visits(), found))

        rows_as_text = table.rows_as_text and min(table.rows_as_text, _ROWS_OF_EACH_AS_TEXT)
        return replace(table, sheet=sheet, rows_as_text=rows_as_text, is_stacked=True)

    def document() -> Document:
        return _document(study.results(partial(_own_document, job=job, system=pattern.system, run=run)))

    tables = [table if table.is_of_study else joined(table) for table in pattern.tables]
    return replace(pattern, job=job, tables=tables, document=pattern.document and document, opening=tuple)


def _sheets(
    workspace: Workspace, job: Job, wanted: Collection[Hashable], run: Runner
) -> dict[Hashable, Sheet]:
    """Where a system's file is missing, another would take its place. Such a table is not wanted."""
    output = run(workspace, job)
    tables = {(output.system, table.about): table for table in output.tables}
    top = None if job.options.get("notes") else job.printing.top
    return {key: detached(table.sheet(top)) for key, table in tables.items() if key in wanted}


def _left_out(visits: Sequence[Visit[T]], found: Collection[str]) -> list[str]:
    def reason(visit: Visit[T]) -> str:
        if visit.failures:
            return f"has no usable file for {', '.join(visit.failures)}"
        return "does not have what this table needs"

    return [
        f"{one.entry.name} {reason(one)}{'' if one.entry.name in found else ', and is left out'}."
        for one in visits
        if one.failures or one.entry.name not in found
    ]


def _each_note_once(sheets: Mapping[str, Sheet]) -> dict[str, Sheet]:
    """Every treebank lists all the project's notes, and those of the others as unplaced."""
    homes: dict[str | None, str] = {}
    for unplaced in (False, True):
        for name, sheet in sheets.items():
            for row, state in enumerate(sheet.frame["state"]):
                if (state == "unplaced") == unplaced:
                    homes.setdefault(sheet.row_id(row), name)
    return {
        name: sheet.take(np.flatnonzero([homes[sheet.row_id(row)] == name for row in range(sheet.height)]))
        for name, sheet in sheets.items()
    }


def _own_document(workspace: Workspace, job: Job, system: str | None, run: Runner) -> Document:
    output = run(workspace, job)
    if output.system != system or output.document is None:
        raise TreeviewerError(f"It has no usable file for {system}.")
    return output.document()


def _document(visits: Sequence[Visit[Document]]) -> Document:
    """Each treebank's own document. Lists of words become one, in which each word names its treebank."""
    treebanks, words = [], []
    for visit in visits:
        own = dict(visit.result or {})
        words += [{"treebank": visit.entry.name, **word} for word in own.pop("words", ())]
        error = str(visit.refusal) if visit.refusal else " ".join(dict.fromkeys(visit.failures.values()))
        treebanks.append({"name": visit.entry.name, "error": error or None, **own})
    found = [visit.result for visit in visits if visit.result]
    document = {"signature": joint_signature([one["signature"] for one in found]), "treebanks": treebanks}
    return document | {"words": words} if any("words" in one for one in found) else document
