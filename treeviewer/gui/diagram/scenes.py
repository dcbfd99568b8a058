"""From what the window is set to show, to the scene of one sentence."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from treeviewer.base.text import visible
from treeviewer.figures.figure import legend
from treeviewer.figures.layout import Style, lay_out
from treeviewer.figures.qt.painter import measure
from treeviewer.figures.shapes import NOTE, text_from
from treeviewer.gui.diagram.viewport import LEGIBLE, Scene
from treeviewer.gui.state.session import Session
from treeviewer.gui.state.view_state import ViewState
from treeviewer.sentence.building import sentence_view
from treeviewer.sentence.folding import error_columns, fold
from treeviewer.sentence.roles import choose_proposition, sentence_propositions, with_roles
from treeviewer.sentence.view import SentenceView

_AT_ONCE = 150


@dataclass(frozen=True)
class Subject:
    """What the window shows of its sentences, as a value that a worker or an export can take along."""

    state: ViewState
    also_shown: tuple[str, ...]
    enhanced: bool
    predicate: int | None
    word: int | None

    @classmethod
    def of(cls, session: Session) -> "Subject":
        return cls(
            session.current,
            tuple(session.looks.also_shown),
            session.looks.enhanced,
            session.cursor.predicate,
            session.cursor.word,
        )

    def view(self, sentence: int) -> SentenceView:
        state, current = self.state, self.state.evaluation
        others = [state.workspace.evaluation(name) for name in self.also_shown if name != current.name]
        view = sentence_view(
            current, sentence, others=others, matches=state.selection.filter, enhanced=self.enhanced
        )
        found = choose_proposition(
            sentence_propositions(current, sentence), self.predicate, self.word, state.selection.role_rows
        )
        return with_roles(view, found, self.word) if found else view


def _focused(view: SentenceView, word: int | None, fits: Callable[[SentenceView], bool]) -> SentenceView:
    """The view folded to as many errors as fit legibly, from the selected word outwards."""
    here = next((w.start for tree in view.trees for w in tree.words if w.row == word), 0)
    errors = sorted(error_columns(view), key=lambda column: abs(column + 0.01 - here))
    low, high = 1, min(len(errors), 60)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if fits(fold(view, errors[:middle])) else (low, middle - 1)
    return fold(view, errors[:low])


@dataclass(frozen=True)
class Recipe:
    """The inputs of a scene. Equal recipes give equal scenes."""

    subject: Subject
    sentence: int
    style: Style
    focus: bool
    room: int

    @classmethod
    def of(cls, session: Session, sentence: int, room: int) -> "Recipe":
        preferences, subject = session.preferences, Subject.of(session)
        if (
            not preferences.focus and session.cursor.predicate is None
        ):  # Then the selected word changes nothing.
            subject = replace(subject, word=None)
        style = Style(preferences.layout, tuple(preferences.rows))
        return cls(subject, sentence, style, preferences.focus, room)

    @property
    def is_quick(self) -> bool:
        """Whether it is short enough to be laid out on the window's thread."""
        words = len(self.subject.state.evaluation.comparison.sentence_rows(self.sentence))
        return words * (1 + len(self.subject.also_shown)) <= _AT_ONCE

    def _fits(self, view: SentenceView) -> bool:
        panels = lay_out(view, self.style, measure)
        return panels[0].width * LEGIBLE < self.room / len(panels) - 1

    def build(self) -> tuple[SentenceView, Scene]:
        view = self.subject.view(self.sentence)
        view = _focused(view, self.subject.word, self._fits) if self.focus else view
        key = legend(view, self.room, measure)
        if view.caption:
            key.front.append(text_from(14, key.height + 8, visible(view.caption), NOTE, "ink", measure))
            key.height += 22
        return view, Scene(lay_out(view, self.style, measure), key, view.right_to_left)
