"""What each result of the API puts into a notebook's cell."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from treeviewer.analysis.causes import CAUSES
from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.api.cells import NotebookCell
from treeviewer.api.examples import ShownSentence, example_at
from treeviewer.api.scores import Scores
from treeviewer.base.errors import counted
from treeviewer.base.records import replace
from treeviewer.jobs.job import Document, Job, Output
from treeviewer.jobs.pages import headline_scores, loss_bars
from treeviewer.jobs.running import run
from treeviewer.query.building import conjoin
from treeviewer.query.syntax import named_in
from treeviewer.tables.analysis import Request
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.loss import Loss, Share, cause_query
from treeviewer.tables.opening import opening
from treeviewer.tables.sheets.sheet import Column, Row, Sheet
from treeviewer.workspace.study import Study
from treeviewer.workspace.workspace import Workspace

_KINDS = 10
_DRAWN_KINDS = 3
_DRAWN_OF_SELECTION = 3
_DRAWN_OF_SAMPLE = 20
_TREEBANKS = 300
_REVIEWED = 20


def is_sample(where: str) -> bool:
    return any(name.startswith("mistake.random.") for name in named_in(where))


def _stops(workspace: Workspace, system: str, where: str) -> list[int]:
    """A word of each selected mistake. For a gold file alone, the first match of each sentence."""
    evaluation = workspace.evaluation(system)
    selected = evaluation.select(where).rows
    if not evaluation.is_alone:
        return list(map(int, mistakes_of(evaluation.comparison).stops(selected)))
    rows = np.flatnonzero(selected[: len(workspace.gold)])
    return list(map(int, rows[np.unique(workspace.gold.sentence[rows], return_index=True)[1]]))


def _with_examples(
    cell: NotebookCell, workspace: Workspace, system: str, where: str, rows: list[int], most: int
) -> NotebookCell:
    examples = cache(lambda: [example_at(workspace, system, where, row) for row in rows[:most]])
    return replace(cell, examples=examples, further_examples=max(len(rows) - most, 0))


def sample_cell(workspace: Workspace, system: str, where: str) -> NotebookCell:
    """It has no scores, since they say nothing about words that were chosen for being wrong."""
    rows, evaluation = _stops(workspace, system, where), workspace.evaluation(system)
    mistakes = counted(len(rows), evaluation.sides.say("mistake"))
    cell = NotebookCell(f"A sample of {mistakes} of {evaluation.name}", problems=workspace.problems)
    return _with_examples(cell, workspace, system, where, rows, _DRAWN_OF_SAMPLE)


def gold_cell(workspace: Workspace, system: str, where: str) -> NotebookCell:
    if not where:
        return NotebookCell(
            counted(workspace.gold.sentence_count, "gold sentence"), problems=workspace.problems
        )
    title = f"{where}: {workspace.evaluation(system).select(where).summary()}"
    cell = NotebookCell(title, hint="search() lists all matches.", problems=workspace.problems)
    return _with_examples(
        cell, workspace, system, where, _stops(workspace, system, where), _DRAWN_OF_SELECTION
    )


def _side_by_side(workspace: Workspace, system: str, where: str) -> Sheet:
    """Without the significance tests, which take seconds."""
    baseline = workspace.inputs.lineup.baseline
    baseline = baseline if baseline in workspace.systems else next(iter(workspace.systems))
    sheet = ANALYSES["metrics"].sheet(Request(workspace, system, where, {"baseline": baseline}))
    columns = [one for one in sheet.columns if not one.key.startswith(("interval:", "p:"))]
    note = f"Δ is the difference from {baseline}. {sheet.own_chart_note}".strip()
    return replace(sheet, columns=columns, own_note=note, signature=workspace.signature())


def scores_cell(workspace: Workspace, system: str, where: str, scores: Scores) -> NotebookCell:
    """All systems side by side, or else these scores. A selection also has its first mistakes."""
    evaluation = workspace.evaluation(system)
    cell = NotebookCell(sheets=[scores._sheet], problems=workspace.problems)
    if len(workspace.systems) > 1:
        hint = (
            f"scores, findings() and sample() are for {system}; system(name) selects another system. "
            'analysis("pairs") tests the differences.'
        )
        cell = replace(cell, sheets=[_side_by_side(workspace, system, where)], hint=hint)
    elif where and system not in workspace.groups:  # A group's mean needs the table's note.
        headline = {name: scores[name] for name in ("UAS", "LAS")}
        cell = replace(cell, title=f"{system}, within {where}", headline=headline, sheets_are_closed=True)
    if not where or not (rows := _stops(workspace, system, where)):
        return cell
    mistakes = counted(len(rows), evaluation.sides.say("mistake"))
    cell = replace(cell, examples_title=f"{mistakes} of {evaluation.name}")
    return _with_examples(cell, workspace, system, where, rows, _DRAWN_OF_SELECTION)


def treebanks_cell(workspace: Workspace, system: str, where: str) -> NotebookCell:
    names = [entry.name for entry in workspace.inputs.studied]
    hint = f"treebank({names[0]!r}) gives the result for one treebank."
    if not workspace.runs:
        return NotebookCell(counted(len(names), "gold treebank"), hint=hint)
    output = run(workspace, Job(None, {}, system, where, command="score"))
    return NotebookCell(sheets=[output.sheet], hint=hint, problems=output.problems, rows=_TREEBANKS)


def _mean_loss(document: Document, where: str) -> list[Loss]:
    causes = {conjoin(where, cause_query([cause.name])): cause.name for cause in CAUSES}
    shares = [Share(causes[one["query"]], one["points"]) for one in document["causes"] if one["points"]]
    total = f"{sum(share.points for share in shares):.2f}"
    shares.sort(key=lambda share: -share.points)
    return [Loss(total, "points lost, as the mean over the treebanks", shares)] if shares else []


def findings_cell(workspace: Workspace, output: Output, document: Document) -> NotebookCell:
    job, (first, *others) = output.job, output.tables
    cell = NotebookCell(
        sheets=[first.sheet(None)],
        further=lambda: [sheet for table in others if (sheet := table.sheet(None)).height],
        hint=f"This is a dictionary with the keys {', '.join(document)}.",
        rows=_KINDS,
    )
    if "kinds" not in document:  # A gold file and a training file, with no system.
        return cell
    system = document["system"]

    @cache
    def treebank(name: str | None) -> Workspace:
        return workspace if name is None else Study.of(workspace).workspace(name)

    def example(kind: Mapping[str, Any]) -> ShownSentence:
        found = kind["examples"][0]
        own = treebank(name := found.get("treebank"))
        row = own.gold.span(found["sentence"] - 1)[found["id"] - 1]
        drawn = example_at(own, system, job.where, row, own.evaluation(system).sides.say(kind["title"]))
        return replace(drawn, place=f"{drawn.place}, in {name}") if name else drawn

    kinds = [kind for kind in document["kinds"] if kind["examples"]][:_DRAWN_KINDS]
    title = f"Findings for {system}, within {job.where}" if job.where else f"Findings for {system}"
    cell = replace(cell, title=title, examples_title="Examples", examples=lambda: list(map(example, kinds)))
    if workspace.inputs.is_study:
        return replace(cell, bars=_mean_loss(document, job.where))
    request = Request(workspace, job.system, job.where)
    return replace(
        cell,
        headline=headline_scores(request.evaluation, job.where),
        opening=opening(request),
        bars=loss_bars(request),
    )


def review_cell(output: Output) -> NotebookCell:
    hint = "This is a list with a dictionary for each word."
    return NotebookCell(sheets=[output.sheet], hint=hint, rows=_REVIEWED)


def precedents_cell(found: Mapping[str, Any]) -> NotebookCell:
    columns = [Column("label", "Relation"), Column("sentence", "Sentence"), Column("id", "Word", "count")]
    rows = [
        Row({**one, "label": side["label"], "sentence": one["sent_id"] or str(one["sentence"])})
        for side in filter(None, (found["gold"], found["system"]))
        for one in side["examples"]
    ]
    examples = Sheet.of("Examples from the training file", [*columns, Column("text", "Text")], rows)
    return NotebookCell(found["text"], sheets=[examples] if rows else [])
