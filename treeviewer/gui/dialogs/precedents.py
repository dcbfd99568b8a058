"""The selected word's precedents in the training file: their counts, and short examples."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec import Struct
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QBoxLayout, QDialog, QDialogButtonBox, QWidget

from treeviewer.analysis.training.precedents import Precedent, Precedents
from treeviewer.base.errors import counted
from treeviewer.base.text import visible
from treeviewer.diagram.figure import Figure
from treeviewer.diagram.options import FigureOptions
from treeviewer.diagram.qt.exporting import figure_of
from treeviewer.diagram.sentence.building import sentence_view
from treeviewer.diagram.sentence.focus import in_focus
from treeviewer.gui.dialogs.exporting.preview import Preview, preview_image
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets import prompts
from treeviewer.gui.widgets.common import column, label, left_to_right, padded, row
from treeviewer.gui.widgets.controls import Button
from treeviewer.gui.widgets.palette import EDGE, GAP
from treeviewer.query.link import Link
from treeviewer.tables.precedents import in_words, link_of
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.training_alone import training_alone

_ROOM = QSize(500, 230)
_OPTIONS = FigureOptions(
    crop="mistake", width="column", title=False, scores=False, legend=False, translation=False, highlight=True
)


class _Picture(Struct, frozen=True):
    word: int
    figure: Figure
    image: QImage
    text: str


def _picture(training: Evaluation, word: int, ratio: float) -> _Picture:
    sentence = int(training.gold.sentence[word])
    figure = figure_of(in_focus(sentence_view(training, sentence), word), _OPTIONS)
    return _Picture(
        word, figure, preview_image(figure, _OPTIONS, _ROOM, ratio), training.gold.texts[sentence]
    )


def show_precedents(
    parent: QWidget, session: Session, found: Precedents, follow: Callable[[Link], object]
) -> None:
    state, ratio = session.current, parent.devicePixelRatioF()
    sides = state.evaluation.sides
    whose = [f"as in {sides.gold or 'the gold'}", f"as in {state.evaluation.name}"]

    def draw() -> list[list[_Picture]]:
        training = training_alone(state.workspace).evaluation()
        return [[_picture(training, word, ratio) for word in one.examples] for one in found.shown]

    def show(pictures: list[list[_Picture]]) -> None:
        prompts.present(PrecedentsDialog(parent, found, whose, pictures, follow))

    session.tasks.submit("precedents", draw, show, step="Drawing examples")


class PrecedentsDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        found: Precedents,
        whose: Sequence[str],
        pictures: Sequence[Sequence[_Picture]],
        follow: Callable[[Link], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("In the Training File")
        self._found, self._follow = found, follow
        self.counts: list[Button] = []
        self.previews: list[Preview] = []
        self.statement = label(left_to_right(visible(in_words(found))), wrap=True, size=1.04, bold=True)
        parts = [self._part(*part) for part in zip(found.shown, whose, pictures, strict=False) if part[2]]
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        self.setLayout(padded(column(self.statement, *parts, buttons, spacing=GAP), EDGE, EDGE))
        self.statement.setMinimumWidth(_ROOM.width())
        buttons.buttons()[0].setFocus()

    def _part(self, one: Precedent, whose: str, pictures: Sequence[_Picture]) -> QBoxLayout:
        opens = partial(self._open, link_of(self._found, one))
        count = Button(counted(one.sentences, "sentence"), "Open them in the window", opens, look="link")
        self.counts.append(count)
        previews = [self._preview(one, picture) for picture in pictures]
        heading = row(label(left_to_right(visible(f"{one.label}, {whose}:"))), count, None, spacing=GAP)
        return column(heading, row(*previews, None, spacing=GAP), spacing=2)

    def _preview(self, one: Precedent, picture: _Picture) -> Preview:
        preview = Preview()
        preview.setFixedSize(_ROOM)
        preview.setAccessibleName(picture.text)
        preview.show_image(picture.image, picture.figure)
        preview.picked.connect(lambda _: self._open(link_of(self._found, one, picture.word)))
        self.previews.append(preview)
        return preview

    def _open(self, link: Link) -> None:
        self.accept()
        self._follow(link)
