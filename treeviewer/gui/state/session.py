"""What one window is looking at. Panels read it and listen to it, and never talk to each other."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QSignalBlocker, Signal

from treeviewer.base.errors import TreeviewerError
from treeviewer.gui.state.preferences import Preferences
from treeviewer.gui.state.tasks import Tasks
from treeviewer.gui.state.view_state import ViewRequest, ViewState
from treeviewer.project.store import Store
from treeviewer.query.syntax import QueryError
from treeviewer.sentence.building import sentence_view
from treeviewer.workspace.workspace import Workspace

_HISTORY = 200


class Session(QObject):
    changed = Signal()
    """The state is new. `moved` follows."""
    moved = Signal()
    """Another sentence is shown, or the same one anew."""
    pointed = Signal()
    """The selected or hovered word changed."""
    looks_changed = Signal()
    notes_changed = Signal()
    """The state is new, but differs only in its notes."""
    query_failed = Signal(object)
    refused = Signal()
    """A change did not take effect, so controls must show the state again."""
    told = Signal(str)

    def __init__(self, parent: QObject, preferences: Preferences) -> None:
        super().__init__(parent)
        self.tasks = Tasks(self)
        self.preferences = preferences
        self.store = Store()
        """Where the notes are saved. The workspace has a copy of them, which follows it."""
        self.state: ViewState | None = None
        self.request: ViewRequest | None = None
        """What was last asked for, which may still be being computed."""
        self.sentence = 0
        self.word: int | None = None
        self.span_start: int | None = None
        """The other end of a stretch of selected words."""
        self.hovered: int | None = None
        self.predicate: int | None = None
        self.enhanced = False
        self.also_shown: list[str] = []
        self._history, self._now = [""], 0
        self._arrive: Callable[[], None] | None = None

    @property
    def current(self) -> ViewState:
        assert self.state is not None, "Only the welcome view is usable before files are open."
        return self.state

    def show(self, request: ViewRequest, arrive: Callable[[], None] | None = None) -> None:
        """Move to a new state once it is computed. `arrive` may then choose the sentence and word."""
        earlier = self.state
        self.request, self._arrive = request, arrive or self._arrive

        def compute() -> tuple[ViewState, QueryError | None]:
            try:
                state, fault = ViewState(request, earlier), None
            except QueryError as error:
                # A faulty query leaves the selection as it was, if that still has a meaning.
                same_files = (
                    earlier and earlier.workspace.revisions.files == request.workspace.revisions.files
                )
                kept = (
                    earlier.request.query
                    if earlier and same_files and earlier.request.query != request.query
                    else ""
                )
                state, fault = ViewState(replace(request, query=kept), earlier), error
            if earlier is None or state.scores_key != earlier.scores_key:
                sentence_view(
                    state.evaluation, 0, others=state.workspace.evaluations[1:] * bool(self.also_shown)
                )
            return state.warm(), fault

        self.tasks.submit(
            "state", compute, self._enter, step="Scoring", failed=self._fail, stopped=self._give_up
        )

    def change(self, **changes: Any) -> None:
        if self.request:
            self.show(replace(self.request, **changes))

    def change_workspace(self, **changes: Any) -> None:
        if self.request and any(
            getattr(self.request.workspace, name) != value for name, value in changes.items()
        ):
            self.change(workspace=replace(self.request.workspace, **changes))

    def change_scoring(self, **changes: Any) -> None:
        if self.request:
            try:
                self.change_workspace(scoring=replace(self.request.workspace.scoring, **changes))
            except TreeviewerError as error:
                self.tasks.failed.emit(error)

    def follow_store(self) -> None:
        """Bring the store's notes into the workspace. While other files are being opened, that waits."""
        if self.state is None:
            return
        workspace, store = self.latest_workspace(), self.store
        same_work = workspace.revisions.opening == self.state.workspace.revisions.opening
        if same_work and (workspace.project, workspace.project_path) != (store.project, store.path):
            self.change(workspace=workspace.with_notes(store.project, store.path))

    def _give_up(self) -> None:
        self.request, self._arrive = self.state.request if self.state else None, None
        self.refused.emit()
        self.follow_store()

    def _fail(self, error: TreeviewerError) -> None:
        self._give_up()
        self.tasks.failed.emit(error)

    def _enter(self, outcome: tuple[ViewState, QueryError | None]) -> None:
        (state, fault), earlier, arrive = outcome, self.state, self._arrive
        self.state, self.request, self._arrive = state, state.request, None
        if state.request.query != self._history[self._now]:
            self._history = [*self._history[: self._now + 1][-_HISTORY:], state.request.query]
            self._now = len(self._history) - 1
        if earlier and earlier.key == state.key and not (arrive or fault):
            self.notes_changed.emit()
            return
        self.also_shown = [name for name in self.also_shown if name in state.workspace.names]
        self._settle(earlier)
        if arrive:
            with QSignalBlocker(self):  # Panels must hear of the new state first.
                arrive()
        self.changed.emit()
        self.moved.emit()
        if fault:
            self.query_failed.emit(fault)
        self.follow_store()

    def _settle(self, earlier: ViewState | None) -> None:
        """Stay on the sentence and word where they are still among those listed."""
        state = self.current
        same_words = (
            earlier is not None and earlier.workspace.revisions.files == state.workspace.revisions.files
        )
        self.hovered = self.span_start = None
        if not same_words or (state.rank[self.sentence] < 0 and len(state.order)):
            self._place(int(state.order[0]) if len(state.order) else 0, None)
        elif earlier and (
            self.word is None
            or self.word >= len(state.workspace.gold)
            or earlier.request.query != state.request.query
        ):
            self._place(self.sentence, None)

    def _place(self, sentence: int, word: int | None) -> None:
        stops = self.current.stops_in(sentence) or self.current.stops_in(sentence, errors=True)
        heads = [row for row in stops if not self.current.evaluation.comparison.right_head[row]]
        first = next(iter(stops if self.current.selection.query else heads or stops), None)
        self.sentence, self.word = sentence, first if word is None else word
        self.hovered = self.span_start = self.predicate = None

    def go_to(self, sentence: int, word: int | None = None) -> None:
        """Without a word, the sentence's first match or error is selected."""
        if sentence == self.sentence and word is not None:
            self.select(word)
        else:
            self._place(sentence, word)
            self.moved.emit()

    def select(self, word: int | None, *, extend: bool = False) -> None:
        self.span_start = (self.word if self.span_start is None else self.span_start) if extend else None
        self.word, self.hovered = word, None
        self.pointed.emit()

    def hover(self, word: int | None) -> None:
        if word != self.hovered:
            self.hovered = word
            self.pointed.emit()

    def step_sentence(self, direction: int) -> None:
        place = self.current.place_from(self.sentence, direction)
        if 0 <= place < len(self.current.order):
            self.go_to(int(self.current.order[place]))
        else:
            self.told.emit(f"This is the {'last' if direction > 0 else 'first'} sentence in the list.")

    def step(self, direction: int, *, errors: bool = False) -> None:
        if found := self.current.step(self.sentence, self.word, direction, errors=errors):
            self.go_to(*found)
        else:
            self.told.emit(
                "There is no error here."
                if errors or not self.current.selection.query
                else "Nothing matches."
            )

    def can_travel(self, direction: int) -> bool:
        return 0 <= self._now + direction < len(self._history)

    def travel(self, direction: int) -> None:
        """Back or forward through the queries."""
        if self.can_travel(direction):
            self._now += direction
            self.change(query=self._history[self._now])

    def change_looks(self, **changes: Any) -> None:
        """Set preferences, or what is shown of the open files."""
        for name, value in changes.items():
            setattr(self.preferences if hasattr(self.preferences, name) else self, name, value)
        self.looks_changed.emit()

    def latest_workspace(self) -> Workspace:
        return (self.request or self.current.request).workspace
