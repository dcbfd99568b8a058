"""The cursor: the sentence on screen, and the selected and hovered words in it."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from treeviewer.diagram.sentence.view import EmptyNode
from treeviewer.diagram.shapes import Spot
from treeviewer.gui.state.view_state import ViewState, Way


class Cursor(QObject):
    moved = Signal()
    """Another sentence is shown, or the same one anew."""
    pointed = Signal()
    """The selected or hovered word changed."""
    blocked = Signal(str)
    """A step led nowhere, for this reason."""

    state: ViewState
    """What it moves in. The session sets it before any move."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.sentence = 0
        self.word: int | None = None
        self.span_start: int | None = None
        """The other end of a stretch of selected words."""
        self.node: EmptyNode | None = None
        """A selected empty node. `word` is then the one that it follows."""
        self.clicked: Spot | None = None
        """The word or label by which the selected word was picked. A new note goes there."""
        self.hovered: int | None = None
        self.predicate: int | None = None
        self.detour: Callable[[int], None] | None = None
        """What steps to the next mistake do instead, while another list is walked."""

    def keep_place(self, earlier: ViewState | None) -> None:
        """Stay on the sentence and word of an earlier state, where they are still among those listed."""
        state = self.state
        same_words = (
            earlier is not None and earlier.workspace.revisions.files == state.workspace.revisions.files
        )
        self.hovered = self.span_start = self.node = None
        if not same_words or (state.rank[self.sentence] < 0 and len(state.order)):
            self._place(state.first_sentence, None)
        elif earlier and (
            self.word is None
            or self.word >= len(state.workspace.gold)
            or state.request.query not in ("", earlier.request.query)
        ):
            self._place(self.sentence, None)

    def _place(self, sentence: int, word: int | None) -> None:
        first = next(iter(self.state.walks["next"].stops_in(sentence)), None)
        self.sentence, self.word = sentence, first if word is None else word
        self.hovered = self.span_start = self.predicate = self.node = self.clicked = None

    def go_to(self, sentence: int, word: int | None = None) -> None:
        """Show a sentence. Without a word, its first mistake or match is selected."""
        if sentence == self.sentence and word is not None:
            self.select(word)
        else:
            self._place(sentence, word)
            self.moved.emit()

    def select(self, word: int | None, *, extend: bool = False, node: EmptyNode | None = None) -> None:
        self.span_start = (self.word if self.span_start is None else self.span_start) if extend else None
        self.word, self.hovered, self.node, self.clicked = word, None, node, None
        self.pointed.emit()

    def hover(self, word: int | None) -> None:
        if word != self.hovered:
            self.hovered = word
            self.pointed.emit()

    def step_sentence(self, direction: int) -> None:
        place = self.state.place_from(self.sentence, direction)
        if 0 <= place < len(self.state.order):
            self.go_to(int(self.state.order[place]))
        else:
            self.blocked.emit(f"This is the {'last' if direction > 0 else 'first'} sentence in the list.")

    def step(self, direction: int, way: Way = "next") -> None:
        state = self.state
        if self.detour and way in ("next", "mistakes"):
            self.detour(direction)
        elif found := state.step(self.sentence, self.word, direction, way):
            self.go_to(*found)
        elif state.selection.query and not state.selection.count:
            self.blocked.emit("Nothing matches.")
        elif state.selection.query:
            self.blocked.emit("All the matches are correct. Press X to go through them.")
        else:
            self.blocked.emit("There is no error here.")

    def choose_predicate(self, row: int) -> None:
        self.word, self.predicate = None, row
        self.moved.emit()
        self.pointed.emit()
