"""A figure's job as a project keeps it, and the job found again after the files have changed."""

from collections.abc import Mapping
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, get_type_hints

import msgspec

from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.base.files import format_of
from treeviewer.base.records import replace
from treeviewer.diagram.options import Crop, FigureOptions
from treeviewer.diagram.qt.display import require_qt
from treeviewer.jobs.drawing import FigureJob, run_figure, write_figure
from treeviewer.jobs.writing import Rendered
from treeviewer.project.exports import Export, KeptFigure
from treeviewer.project.notes import Note, Place
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.verdicts import FIXED, WRONG_OTHERWISE, fate_of, with_arcs
from treeviewer.workspace.workspace import Workspace


def _place(evaluation: Evaluation, sentence: int, row: int | None) -> Note:
    """A note that finds the figure's word again. It keeps the word's error, to warn once that is gone."""
    note = evaluation.snapshot.anchors.note("word", "", Place(sentence, row))
    is_wrong = row is not None and not evaluation.is_alone and not evaluation.comparison.right[row]
    return with_arcs(note, evaluation.run.alignment, row) if row is not None and is_wrong else note


def stored_options(options: FigureOptions) -> dict[str, Any]:
    """Those that are not the default. The crop is written as it is typed."""
    plain, defaults = (msgspec.to_builtins(one) for one in (options, FigureOptions()))
    crop: object = options.crop
    if isinstance(crop, frozenset):
        plain["crop"] = ",".join(map(str, sorted(crop))) + ","
    elif isinstance(crop, tuple):
        plain["crop"] = f"{crop[0]}-{crop[1]}"
    style = {key: value for key, value in plain["style"].items() if value != defaults["style"][key]}
    plain["style"] = {"layout": options.style.layout, **style}
    return {key: value for key, value in plain.items() if value != defaults[key]}


def _options(stored: Mapping[str, Any]) -> FigureOptions:
    kinds = get_type_hints(FigureOptions) | {"crop": str | int | None}
    try:
        given: dict[str, Any] = {key: msgspec.convert(value, kinds[key]) for key, value in stored.items()}
        return FigureOptions(**given)
    except (KeyError, msgspec.ValidationError) as error:
        raise TreeviewerError(
            f"An option of the figure is unknown or wrong ({error}). Keep the figure again."
        ) from error


def kept_figure(workspace: Workspace, job: FigureJob) -> KeptFigure:
    """With the sentence's words, and with copies of the notes that are on it."""
    places = ((note, workspace.anchors.place(note)) for note in job.notes)
    here = (note for note, place in places if place and place.sentence == job.sentence)
    return KeptFigure(
        _place(workspace.evaluation(job.system), job.sentence, job.row),
        stored_options(job.options),
        job.others,
        job.callouts,
        job.enhanced,
        job.predicate,
        job.standalone,
        workspace.gold.forms(job.sentence),
        tuple(replace(note, author="", date="") for note in here),
    )


class _Ids:
    """From the IDs that a figure was kept with to those that its words have now."""

    def __init__(self, figure: KeptFigure, workspace: Workspace, sentence: int) -> None:
        now = workspace.gold.forms(sentence)
        # A figure of format 2 has no words, so its IDs hold only while the text is the same.
        is_same = workspace.gold.texts[sentence] == figure.place.sentence
        self._forms = figure.forms or (now if is_same else ())
        self._new = {
            start + step + 1: new_start + step + 1
            for _, start, end, new_start, new_end in SequenceMatcher(
                None, self._forms, now, False
            ).get_opcodes()
            if end - start == new_end - new_start == 1 or self._forms[start:end] == now[new_start:new_end]
            for step in range(end - start)
        }

    def word(self, number: int) -> int:
        if number not in self._new:
            word = quoted(self._forms[number - 1]) if 0 < number <= len(self._forms) else number
            raise TreeviewerError(
                f"The figure's sentence has changed, and the word {word} is not found. Keep the figure again."
            )
        return self._new[number]

    def crop(self, crop: Crop) -> Crop:
        if crop is None or isinstance(crop, str):
            return crop
        if isinstance(crop, int):
            return self.word(crop)
        old = crop if isinstance(crop, frozenset) else range(crop[0], crop[1] + 1)
        left = [new for number, new in self._new.items() if number in old] or [self.word(min(old))]
        return frozenset(left) if isinstance(crop, frozenset) else (min(left), max(left))


def figure_file(workspace: Workspace, export: Export, figure: KeptFigure, path: Path) -> Rendered:
    require_qt()
    from treeviewer.diagram.qt.exporting import FORMATS

    kind, options = format_of(path, FORMATS), _options(figure.options)
    place = workspace.anchors.place(figure.place)
    if place is None:
        raise TreeviewerError(
            f"The gold file no longer has the figure's sentence, {quoted(figure.place.sentence)}."
        )
    current, ids = workspace.evaluation(export.system), _Ids(figure, workspace, place.sentence)
    job = FigureJob(
        place.sentence,
        replace(options, crop=ids.crop(options.crop)),
        export.system,
        export.where,
        figure.others,
        place.word,
        figure.project_notes,
        tuple((ids.word(word), text) for word, text in figure.notes),
        figure.enhanced,
        figure.predicate and ids.word(figure.predicate),
        figure.standalone,
    )
    made = write_figure(run_figure(workspace, job), job, kind)
    if place.word is not None:
        is_right = bool(current.comparison.right[place.word])
        fate = fate_of(current.run.alignment, figure.place, place.word, is_right=is_right)
        if fate in (FIXED, WRONG_OTHERWISE):
            warning = f"The error on {quoted(figure.place.form)} is now {fate}. {made.warning or ''}"
            return replace(made, warning=warning.strip())
    return made
