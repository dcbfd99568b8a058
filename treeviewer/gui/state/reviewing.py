"""The review of the gold in one window. While its list is shown, the keys walk it."""

from collections.abc import Callable, Hashable

from PySide6.QtCore import QObject, Signal

from treeviewer.analysis.review.ranking import Review
from treeviewer.base.recent import Recent
from treeviewer.editing.proposals import dealt_with, proposed_edits
from treeviewer.gui.state.cursor import Cursor
from treeviewer.gui.state.tasks import Tasks
from treeviewer.tables.review import review_gold
from treeviewer.workspace.corrections import Edits
from treeviewer.workspace.workspace import Workspace


class Reviewing(QObject):
    changed = Signal()
    stopped = Signal()
    """The user cancelled the search, or opened other files."""

    def __init__(
        self, parent: QObject, tasks: Tasks, cursor: Cursor, latest: Callable[[], Workspace]
    ) -> None:
        """`latest` has the notes that the state on screen may still lack."""
        super().__init__(parent)
        self._tasks, self._cursor, self._latest = tasks, cursor, latest
        self.is_shown = False
        self.cases: Review | None = None
        """Those within the selection; None while the list is hidden or being made."""
        self.done: dict[int, str | None] = {}
        self._whole: Recent[Review] = Recent(1)
        self._key: Hashable = None
        self._opening = 0
        self._last = -1
        """The word of the latest case, from which N goes on after a look at other words."""

    def show(self, shown: bool) -> None:
        if shown != self.is_shown:
            self.is_shown, self.cases, self._key = shown, None, None
            self._cursor.detour = self.step if shown else None
            self._tasks.drop("review")
            self.follow(arrive=True)
            self.changed.emit()

    def follow(self, *, arrive: bool = False) -> None:
        """The list is of the gold file, so corrections tick its entries and never reorder them."""
        state = self._cursor.state
        if (opening := state.workspace.revisions.opening) != self._opening:
            self._opening, self._last = opening, -1
            if self.is_shown:
                self.stopped.emit()
        if not self.is_shown:
            return
        workspace, self.done = state.workspace, dealt_with(state.workspace)

        def work() -> Review:
            return self._whole.get(workspace.key(), lambda: review_gold(workspace)).within(
                state.selection.rows
            )

        def enter(cases: Review) -> None:
            self.cases = cases
            self.changed.emit()
            if arrive and (place := cases.place_of(self._last)) is not None:
                self.go_to(place)
            elif arrive and len(cases):
                self.step(1, start=-1)

        if state.key != self._key:
            self._key, self.cases = state.key, None
            self._tasks.submit("review", work, enter, step="Reviewing the gold", stopped=self.stopped.emit)
        self.changed.emit()

    def place_of(self, word: int | None) -> int | None:
        return None if self.cases is None else self.cases.place_of(word)

    @property
    def place(self) -> int | None:
        return self.place_of(self._last)

    def go_to(self, place: int) -> None:
        if self.cases is not None:
            self._last = word = int(self.cases.words[place])
            self._cursor.go_to(int(self.cases.gold.sentence[word]), word)

    def step(self, direction: int, start: int | None = None) -> None:
        """Forwards to the next open case; backwards to the one before, so that it can be changed."""
        if self.cases is None:
            return
        words, here = self.cases.words, self.place if start is None else start
        here = -1 if here is None else here
        done = dealt_with(self._latest())
        ahead = (at for at in range(here + 1, len(words)) if words[at] not in done)
        place = next(ahead, -1) if direction > 0 else here - 1
        if place >= 0:
            self.go_to(place)
        else:
            self._cursor.blocked.emit(
                "There is no open case after this one." if direction > 0 else "This is the first case."
            )

    def likely_heads(self, word: int | None) -> tuple[int, ...]:
        """Where a case has no proposal, most faults are mended one step up."""
        if self.cases is None or (place := self.place_of(word)) is None:
            return ()
        case, gold = self.cases.case(place), self.cases.gold
        head = int(gold.parent[case.word])
        return (int(gold.parent[head]),) if head >= 0 and gold.parent[head] >= 0 else ()

    def proposal(self, word: int | None) -> Edits | None:
        if self.cases is None or (place := self.place_of(word)) is None:
            return None
        return proposed_edits(self._latest(), self.cases.case(place))
