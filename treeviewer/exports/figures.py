"""A figure's options as a project keeps them, and the figure made from those."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_type_hints

import msgspec

from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.base.files import format_of
from treeviewer.exports.tables import ExportFile
from treeviewer.figures.options import FigureOptions
from treeviewer.figures.qt.display import require_qt
from treeviewer.project.exports import Export, KeptFigure
from treeviewer.project.notes import Note, Place
from treeviewer.sentence.for_figure import figure_view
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


def figure_file(workspace: Workspace, export: Export, figure: KeptFigure, path: Path) -> ExportFile:
    require_qt()
    from treeviewer.figures.qt.exporting import FORMATS, figure_of, render

    kind, options = format_of(path, FORMATS), _options(figure.options)
    place = workspace.anchors.place(figure.place)
    if place is None:
        raise TreeviewerError(f"The gold file no longer has its sentence, {quoted(figure.place.sentence)}.")
    current = workspace.evaluation(export.system)
    view = figure_view(
        current,
        place.sentence,
        current.select(export.where),
        others=[workspace.evaluation(name) for name in figure.others],
        notes=[workspace.anchors.on_word(place.sentence, *note) for note in figure.notes],
        enhanced=figure.enhanced,
        predicate=figure.predicate,
        row=place.word,
    )
    warning = figure_of(view, options).warning(options) if options.width else None
    if place.word is not None:
        is_right = bool(current.comparison.right[place.word])
        fate = fate_of(current.run.alignment, figure.place, place.word, is_right=is_right)
        if fate in (FIXED, WRONG_OTHERWISE):
            warning = f"The error on {quoted(figure.place.form)} is now {fate}. {warning or ''}".strip()
    return ExportFile(render(view, options, kind, document=figure.standalone), warning)
