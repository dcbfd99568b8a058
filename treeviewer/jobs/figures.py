"""A figure's options as a project keeps them, and the figure made from those."""

from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, get_type_hints

import msgspec

from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.base.files import format_of
from treeviewer.base.records import replace
from treeviewer.diagram.options import Crop, FigureOptions
from treeviewer.diagram.qt.display import require_qt
from treeviewer.diagram.sentence.for_figure import figure_view
from treeviewer.jobs.tables import ExportFile
from treeviewer.project.exports import Export, KeptFigure
from treeviewer.project.notes import Note, Place
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.verdicts import FIXED, WRONG_OTHERWISE, fate_of, with_arcs
from treeviewer.workspace.workspace import Workspace


def place_of(evaluation: Evaluation, sentence: int, row: int | None) -> Note:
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
            f"An option of the figure is unknown or wrong ({error}). Keep it anew."
        ) from error


def tied(figure: KeptFigure, workspace: Workspace, sentence: int, notes: Sequence[Note]) -> KeptFigure:
    """With the sentence's words, and with those of the notes that are on it."""
    places = ((note, workspace.anchors.place(note)) for note in notes)
    here = (
        replace(note, author="", date="") for note, place in places if place and place.sentence == sentence
    )
    return replace(figure, forms=_forms(workspace, sentence), project_notes=tuple(here))


def _forms(workspace: Workspace, sentence: int) -> tuple[str, ...]:
    span = workspace.gold.span(sentence)
    return tuple(workspace.gold.words["form"].slice(span.start, len(span)))


class _Ids:
    """From the IDs that a figure was kept with to those that its words have now."""

    def __init__(self, figure: KeptFigure, workspace: Workspace, sentence: int) -> None:
        now = _forms(workspace, sentence)
        # A figure of format 2 has no words, so its IDs hold only while the text is the same.
        is_same = workspace.gold.texts[sentence] == figure.place.sentence
        self._forms = figure.forms or now * is_same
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
                f"Its sentence has changed, and the word {word} is not found. Keep it anew."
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


def figure_file(workspace: Workspace, export: Export, figure: KeptFigure, path: Path) -> ExportFile:
    require_qt()
    from treeviewer.diagram.qt.exporting import FORMATS, figure_of, render

    kind, options = format_of(path, FORMATS), _options(figure.options)
    place = workspace.anchors.place(figure.place)
    if place is None:
        raise TreeviewerError(f"The gold file no longer has its sentence, {quoted(figure.place.sentence)}.")
    current, ids = workspace.evaluation(export.system), _Ids(figure, workspace, place.sentence)
    options = replace(options, crop=ids.crop(options.crop))
    callouts = [
        workspace.anchors.on_word(place.sentence, ids.word(word), text) for word, text in figure.notes
    ]
    view = figure_view(
        current,
        place.sentence,
        current.select(export.where),
        others=[workspace.evaluation(name) for name in figure.others],
        notes=[*figure.project_notes, *callouts],
        enhanced=figure.enhanced,
        predicate=figure.predicate and ids.word(figure.predicate),
        row=place.word,
    )
    warning = figure_of(view, options).warning(options) if options.width else None
    if place.word is not None:
        is_right = bool(current.comparison.right[place.word])
        fate = fate_of(current.run.alignment, figure.place, place.word, is_right=is_right)
        if fate in (FIXED, WRONG_OTHERWISE):
            warning = f"The error on {quoted(figure.place.form)} is now {fate}. {warning or ''}".strip()
    return ExportFile(render(view, options, kind, document=figure.standalone), warning)
