"""Sentences as a notebook shows them: drawn if Qt and the fonts are installed, and else as text."""

import math
from collections.abc import Sequence
from functools import partial

from msgspec import Struct

from treeviewer.api.hosting import with_qt
from treeviewer.base.errors import NotInstalledError
from treeviewer.base.lazy import lazy
from treeviewer.base.records import replace
from treeviewer.diagram.layouts.layout import rows_of
from treeviewer.diagram.options import FigureOptions
from treeviewer.diagram.sentence.for_figure import notes_for_figure
from treeviewer.diagram.sentence.mistake import mistake_at
from treeviewer.diagram.sentence.view import SentenceView
from treeviewer.jobs.drawing import FigureJob, run_figure
from treeviewer.jobs.pages import embedded
from treeviewer.workspace.workspace import Workspace

_LARGEST_SVG = 500_000
_TEXT_WIDTH = 110
_TEXT_LINES = 80
_EXCERPT = FigureOptions(
    crop="mistake", width="page", highlight=True, scores=False, translation=False, outlines=False
)


class Picture(Struct, frozen=True):
    svg: bytes = b""
    width: int = 0
    """In pixels, before any scaling to the width of a column or a page."""
    warning: str | None = None
    """Why it will not look good in a paper."""
    lines: Sequence[str] = ()
    """The trees as text, if there is no SVG."""
    obstacle: str = ""
    """Why there is no SVG."""

    @property
    def source(self) -> str:
        return embedded(self.svg) if self.svg else ""


def _drawn(view: SentenceView, options: FigureOptions) -> Picture:
    from treeviewer.diagram.qt.exporting import as_svg, figure_of
    from treeviewer.diagram.qt.painter import require_fonts

    figure = figure_of(view, options)
    # The browser draws the letters, but they overlap unless they were measured in a font that has them.
    require_fonts(figure.texts)
    return Picture(as_svg(figure, options), math.ceil(figure.width), figure.warning(options))


def _as_text(view: SentenceView, options: FigureOptions, obstacle: str) -> Picture:
    from treeviewer.diagram.terminal import as_lines

    lines = [line.plain for line in as_lines(view, options, _TEXT_WIDTH)]
    lines = lines if len(lines) <= _TEXT_LINES else [*lines[:_TEXT_LINES], "…"]
    lines += filter(None, [options.translation_of(view)])
    return Picture(lines=lines, obstacle=f"The trees are shown as text. {obstacle}")


def picture_of(view: SentenceView, options: FigureOptions, *, with_ids: bool) -> Picture:
    # A notebook keeps every figure in its file, and outlines of letters are most of a figure's size.
    options = replace(options, outlines=False)
    style = options.style
    if with_ids:
        style = replace(style, rows=(*rows_of(view, style.rows), "id"))
    try:
        picture = with_qt(partial(_drawn, view, replace(options, style=style)))
    except NotInstalledError as error:
        return _as_text(view, options, str(error))
    if len(picture.svg) > _LARGEST_SVG:
        return _as_text(
            view, options, "The figure is too large for a cell. Draw a part with crop=, or save it."
        )
    return picture


class ShownSentence(Struct, frozen=True, dict=True):
    view: SentenceView
    options: FigureOptions
    heading: str = ""
    statements: Sequence[str] = ()
    """The explanations of its mistakes."""
    text: str = ""
    translation: str = ""
    place: str = ""
    with_ids: bool = True
    """Whether the words have the gold IDs by which `draw` takes notes."""

    @lazy
    def picture(self) -> Picture:
        return picture_of(self.view, self.options, with_ids=self.with_ids)


def example_at(workspace: Workspace, system: str, where: str, row: int, heading: str = "") -> ShownSentence:
    """A gold word's sentence, folded around the word and its mistake."""
    evaluation, gold = workspace.evaluation(system), workspace.gold
    sentence = int(gold.sentence[row])
    notes = tuple(notes_for_figure(workspace.project.notes, with_private=False))
    options = replace(_EXCERPT, matches=evaluation.is_alone)
    view = run_figure(workspace, FigureJob(sentence, options, system, where, row=row, notes=notes))
    mistake = None if evaluation.is_alone else mistake_at(evaluation, row)
    return ShownSentence(
        view,
        options,
        heading or (mistake.kind if mistake else ""),
        [mistake.statement] if mistake else [],
        gold.texts[sentence],
        view.translation,
        f"Sentence {gold.name_of(sentence)}, word {gold.position[row]}",
    )
