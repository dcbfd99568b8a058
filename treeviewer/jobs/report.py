"""One HTML page that stands alone: scores, analyses, examples and, if asked for, the user's notes."""

from collections.abc import Callable, Iterator
from pathlib import PurePath

from msgspec import Struct

from treeviewer.analysis.mistakes.tags import has_tags
from treeviewer.base import progress
from treeviewer.base.errors import counted
from treeviewer.base.records import replace
from treeviewer.diagram.options import FigureOptions
from treeviewer.diagram.sentence.building import sentence_view
from treeviewer.diagram.sentence.focus import in_focus
from treeviewer.diagram.sentence.for_figure import notes_for_figure
from treeviewer.diagram.sentence.mistake import mistake_at
from treeviewer.diagram.sentence.view import SentenceView
from treeviewer.jobs.job import Job
from treeviewer.jobs.pages import Section, embedded, headline_scores, loss_bars, page
from treeviewer.jobs.running import run
from treeviewer.project.notes import GOLD_IS_WRONG
from treeviewer.tables.analysis import Request
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.charts.files import chart_file
from treeviewer.tables.findings import find_kinds
from treeviewer.tables.listings import notes_within
from treeviewer.tables.loss import rivals
from treeviewer.tables.opening import opening
from treeviewer.tables.sheets.sheet import Sheet
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.opening import treebank_name
from treeviewer.workspace.verdicts import current_verdicts
from treeviewer.workspace.workspace import Workspace

DrawSvg = Callable[[SentenceView, FigureOptions], bytes]

_KINDS = 12
_ILLUSTRATED = 6
_EXAMPLES = 2
_ROWS = 40
_NOTED_SENTENCES = 30
_FLAGGED_SENTENCES = 200
_SECTIONS: dict[str, list[dict[str, str]]] = {
    "findings": [{"baseline": ""}],
    "counts": [{"by": name} for name in ("rel", "upos", "length_bin", "sentence.length_bin")],
    "contexts": [{}],
    "conventions": [{}],
    "constructions": [{}],
    "ranking": [{}],
    "pairs": [{}],
    "matrix": [{}],
    "metrics": [{}],
    "kappa": [{}],
    "causes": [{}],
    "relations": [{}],
    "confusions": [{}],
    "upos-confusions": [{}],
    "factors": [{"by": "distance"}, {"by": "sentence.length_bin"}, {"by": "depth_bin"}],
    "roles": [{}],
}

_OF_STUDIES: list[tuple[str, dict[str, str]]] = [
    ("treebanks", {}),
    ("wins", {}),
    ("recurring", {}),
    ("peculiar", {}),
    ("causes-by-treebank", {}),
    ("relations-by-treebank", {}),
    ("factors-by-treebank", {"by": "distance"}),
]


class DrawnExample(Struct, frozen=True):
    picture: str
    description: str


def _section(sheet: Sheet, rows: int = _ROWS) -> Section:
    chart = embedded(chart_file(sheet.chart, "svg", "")) if sheet.chart and sheet.chart.labels else None
    return Section.of(sheet, rows, chart)


def _example(
    evaluation: Evaluation, draw: DrawSvg, sentence: int, row: int | None = None, *, with_notes: bool = True
) -> DrawnExample:
    notes = notes_for_figure(evaluation.snapshot.project.notes, with_private=with_notes)
    view = sentence_view(evaluation, sentence, notes=notes)
    view = view if row is None else in_focus(view, row)
    is_folded = row is not None or view.choices
    options = FigureOptions(
        crop="mistake" if is_folded else None, width="page" if is_folded else None, outlines=False
    )
    mistake = None if row is None else mistake_at(evaluation, row)
    return DrawnExample(
        embedded(draw(view, options)), mistake.statement if mistake else evaluation.gold.texts[sentence]
    )


def _examples(
    request: Request, draw: DrawSvg, *, with_notes: bool
) -> Iterator[tuple[str, list[DrawnExample]]]:
    """Those of each of the costliest kinds under its title, in the order of the findings."""
    evaluation = request.evaluation
    for kind in find_kinds(evaluation, request.rows, examples=_EXAMPLES)[:_ILLUSTRATED]:
        drawn = [
            _example(evaluation, draw, one.sentence - 1, one.row, with_notes=with_notes)
            for one in kind.examples
        ]
        yield evaluation.sides.say(kind.kind.title), drawn


def _flagged(evaluation: Evaluation, where: str) -> dict[int, int]:
    """The sentences with a correction or "Gold is wrong", each with its first such word."""
    snapshot, selected = evaluation.snapshot, evaluation.select(where).rows
    verdicts = current_verdicts(snapshot, evaluation.run.alignment)
    words = {*snapshot.corrections.edits, *(word for word, note in verdicts if note.text == GOLD_IS_WRONG)}
    found: dict[int, int] = {}
    for word in sorted(word for word in words if selected[word] or not where):
        found.setdefault(int(evaluation.gold.sentence[word]), word)
    return found


def _flagged_example(evaluation: Evaluation, draw: DrawSvg, sentence: int, word: int) -> DrawnExample:
    gold = evaluation.gold
    picture = _example(evaluation, draw, sentence, word).picture
    return DrawnExample(picture, f"Sentence {gold.name_of(sentence)}: {gold.texts[sentence]}")


def _study_html(workspace: Workspace, system: str | None, where: str, *, with_notes: bool) -> str:
    """The tables over the treebanks. Drawn examples are in the report of each one."""
    jobs = [
        Job(name, options, system, where)
        for name, options in _OF_STUDIES
        if ANALYSES[name].applies(workspace)
    ]
    if not workspace.runs:
        jobs = [Job("counts", options, system, where) for options in _SECTIONS["counts"]]
    if with_notes and workspace.project.notes:
        jobs.append(Job(None, {"notes": True}, system, where, command="errors"))
    outputs = [run(workspace, job) for job in jobs]
    sheets = [output.sheet for output in progress.track(outputs, "Writing the report")]
    rows = max(_ROWS, sheets[0].height)  # No table is cut that has a row for each treebank.
    sections = [
        _section(_without_authors(sheet), sheet.height if job.command else rows)
        for job, sheet in zip(jobs, sheets, strict=True)
    ]
    unused = ("size", "opening", "bars", "examples", "notes", "flagged", "undrawn")
    return page(
        "report.html",
        system=", ".join(workspace.systems),
        gold=counted(len(workspace.inputs.studied), "treebank"),
        where=where,
        signature=sheets[0].signature,
        headline={},
        problems=[group.summary() for group in outputs[0].problems],
        sections=sections,
        **dict.fromkeys(unused, "") | {"examples": {}},
    )


def _without_authors(sheet: Sheet) -> Sheet:
    return replace(sheet, columns=tuple(one for one in sheet.columns if one.key != "author"))


def report_html(
    workspace: Workspace,
    draw: DrawSvg,
    system: str | None = None,
    where: str = "",
    *,
    with_notes: bool = False,
) -> str:
    if workspace.inputs.is_study:
        return _study_html(workspace, system, where, with_notes=with_notes)
    evaluation = workspace.evaluation(system)
    wanted = [
        (name, options)
        for name, variants in _SECTIONS.items()
        for options in variants
        if ANALYSES[name].applies(workspace)
    ]
    whole = Request(workspace, system, where)
    gap = {"baseline": pair[0]} if (pair := rivals(whole)) else {}
    further = [gap] if gap else []
    if not evaluation.is_alone and has_tags(evaluation.comparison):
        further.append({"baseline": "", "by": "tag"})
    wanted[1:1] = [("findings", options) for options in further]
    sections: list[Section] = []
    examples = {}
    for name, options in progress.track(wanted, "Writing the report"):
        if (name == "roles" and not evaluation.has_roles) or (name == "kappa" and not evaluation.sides.gold):
            continue
        request = Request(workspace, system, where, options)
        sheet = ANALYSES[name].sheet(request).complete()
        if name != "findings":
            sections.append(_section(sheet))
            continue
        if not sections:
            examples = dict(_examples(request, draw, with_notes=with_notes))
        sections.append(_section(replace(sheet, chart=None), _KINDS))
    notes = _without_authors(notes_within(evaluation, where))
    notes = notes if with_notes else notes.head(0)
    listed = set(map(notes.row_id, range(notes.height)))
    places = (
        workspace.anchors.place(note)
        for note in workspace.project.notes
        if note.kind != "verdict" and note.uid in listed
    )
    flagged = _flagged(evaluation, where) if with_notes else {}
    noted = sorted({place.sentence for place in places if place} - set(flagged))[:_NOTED_SENTENCES]
    return page(
        "report.html",
        system=None if evaluation.is_alone else evaluation.name,
        gold=evaluation.sides.gold or treebank_name(workspace) or PurePath(workspace.gold.file).name,
        where=where,
        signature=workspace.signature(),
        headline=headline_scores(evaluation, where),
        size=evaluation.select(where).summary() if evaluation.is_alone else "",
        problems=[group.summary() for group in workspace.problems],
        opening=opening(whole),
        bars=loss_bars(whole),
        sections=sections,
        examples=examples,
        notes=_section(notes, notes.height) if notes.height else None,
        flagged=[
            _flagged_example(evaluation, draw, sentence, flagged[sentence])
            for sentence in progress.track(
                list(flagged)[:_FLAGGED_SENTENCES], "Drawing the flagged sentences"
            )
        ],
        undrawn=max(len(flagged) - _FLAGGED_SENTENCES, 0),
        noted=[_example(evaluation, draw, sentence) for sentence in noted],
    )
