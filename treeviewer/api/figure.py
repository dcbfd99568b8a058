"""A sentence's figure, which a notebook shows and which can be saved."""

import os
import warnings
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from treeviewer.api.cells import NotebookCell
from treeviewer.api.examples import ShownSentence
from treeviewer.api.hosting import with_qt
from treeviewer.base.files import format_of
from treeviewer.base.outputs import write_output
from treeviewer.base.text import visible
from treeviewer.diagram.layouts.registry import layout_named
from treeviewer.diagram.sentence.view import SentenceView
from treeviewer.jobs.drawing import FigureJob, write_figure


class Figure:
    """Made by `Sentence.draw` without a path."""

    def __init__(self, view: SentenceView, job: FigureJob, inputs: Sequence[Path]) -> None:
        self._view, self._job, self._inputs = view, job, inputs
        self._example = ShownSentence(view, job.options, with_ids=False)  # It is shown as it is saved.
        self._has_warned = False

    def save(self, path: str | os.PathLike[str]) -> None:
        """Save as PNG, SVG, PDF or TikZ, by the name's ending."""
        self._warn(self._write(Path(path)), stacklevel=3)

    def _warn(self, warning: str | None, stacklevel: int) -> None:
        """Warn once for each figure, and name the keyword that helps."""
        if not warning or self._has_warned:
            return
        options = self._job.options
        if options.crop is None and not layout_named(options.style.layout).is_tall:
            warning += ' To fold it, pass crop="mistake" to draw().'
        self._has_warned = True
        warnings.warn(warning, stacklevel=stacklevel)

    def _write(self, path: Path) -> str | None:
        """Returns the warning, if there is one."""
        kind = format_of(path, ("png", "svg", "pdf", "tex"))
        made = with_qt(partial(write_figure, self._view, self._job, kind))
        write_output(path, made.content, inputs=self._inputs)
        return made.warning

    def __repr__(self) -> str:
        return f"<Figure of sentence {visible(self._view.name)}>"

    def _repr_html_(self) -> str:
        return NotebookCell(examples=lambda: [self._example]).html


def drawn(view: SentenceView, job: FigureJob, inputs: Sequence[Path], path: Path | None) -> Figure | None:
    """Without a path the figure is drawn at once too, so that a wrong option raises at the call."""
    figure = Figure(view, job, inputs)
    figure._warn(figure._write(path) if path else figure._example.picture.warning, stacklevel=4)
    return None if path else figure
