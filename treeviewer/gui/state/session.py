"""The state of one window and its transitions. Panels read it and listen to it, never to each other."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from PySide6.QtCore import QObject, QSignalBlocker, Signal

from treeviewer.base import progress
from treeviewer.base.errors import TreeviewerError
from treeviewer.base.records import replace
from treeviewer.diagram.sentence.building import sentence_view
from treeviewer.gui.state.cursor import Cursor
from treeviewer.gui.state.history import QueryHistory, Step
from treeviewer.gui.state.looks import Looks
from treeviewer.gui.state.preferences import Preferences
from treeviewer.gui.state.prefetching import LARGE, Prefetcher
from treeviewer.gui.state.reviewing import Reviewing
from treeviewer.gui.state.tasks import Tasks
from treeviewer.gui.state.view_state import ViewRequest, ViewState
from treeviewer.project.store import Store
from treeviewer.query.syntax import QueryError
from treeviewer.scoring.options import Scoring
from treeviewer.workspace.workspace import Workspace

if TYPE_CHECKING:
    from treeviewer.roles.labeller.model import Labeller


class RequestChanges(TypedDict, total=False):
    workspace: Workspace
    system: str | None
    query: str
    search: str
    errors_only: bool | None
    scope: str | None
    overview: bool


class WorkspaceChanges(TypedDict, total=False):
    scoring: Scoring
    table_scoring: Scoring
    versus: str | None
    suspect_method: str
    labellers: Mapping[Path, "Labeller"]


class Session(QObject):
    changed = Signal()
    """The state is new. The cursor's `moved` follows."""
    notes_changed = Signal()
    """The state is new, but differs only in its notes."""
    query_failed = Signal(object)
    refused = Signal()
    """A change did not take effect, so controls must show the state again."""
    message = Signal(str)
    """For the status bar."""
    step_wanted = Signal(object)
    """A step of the history in a table of treebanks, for which other files may have to be opened."""

    def __init__(self, parent: QObject, preferences: Preferences) -> None:
        super().__init__(parent)
        self.tasks = Tasks(self)
        self.preferences = preferences
        self.cursor = Cursor(self)
        self.cursor.blocked.connect(self.message)
        self.review = Reviewing(self, self.tasks, self.cursor, self.with_latest_notes)
        self.changed.connect(self.review.follow)
        self.notes_changed.connect(self.review.follow)
        self.history = QueryHistory()
        self._prefetcher = Prefetcher(self.tasks)
        self.looks = Looks(self, preferences)
        self.store = Store()
        """Where the notes are saved. The workspace has a copy of them, which follows it."""
        self.state: ViewState | None = None
        self.request: ViewRequest | None = None
        """What was last asked for, which may still be being computed."""
        self._arrive: Callable[[], None] | None = None

    @property
    def current(self) -> ViewState:
        assert self.state is not None, "Only the welcome view is usable before files are open."
        return self.state

    @property
    def is_overview(self) -> bool:
        return self.state is not None and self.state.request.overview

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
                scope = earlier.request.scope if earlier and kept else None
                state, fault = ViewState(replace(request, query=kept, scope=scope), earlier), error
            if earlier is None or state.scores_key != earlier.scores_key:
                others = state.workspace.evaluations[1:] if self.looks.also_shown else []
                # The signature and totals are computed beside the diagram, which helps on large files.
                with progress.in_background([lambda: (state.evaluation.signature, state.corpus)]) as scores:
                    sentence_view(state.evaluation, 0, others=others)
                    scores[0].result()
            if state.corrected:
                sentence_view(state.evaluation, 0, corrected=state.workspace.corrected)
            return state.warm(), fault

        self.tasks.submit(
            "state", compute, self._enter, step="Scoring", failed=self._fail, stopped=self._keep_state
        )

    def change(self, **changes: Unpack[RequestChanges]) -> None:
        """A new query is what every panel is about, unless a `scope` is given with it."""
        if self.request:
            if "query" in changes:
                changes = {"scope": None, "errors_only": self.request.errors_only or None, **changes}
            self.show(replace(self.request, **changes))

    def change_workspace(self, **changes: Unpack[WorkspaceChanges]) -> None:
        if self.request and any(
            getattr(self.request.workspace, name) != value for name, value in changes.items()
        ):
            self.change(workspace=replace(self.request.workspace, **changes))

    def change_scoring(self, **changes: Any) -> None:
        if self.request:
            try:
                scoring = replace(self.request.scoring, **changes)
                if self.request.overview and self.request.workspace.table_scoring:
                    self.change_workspace(table_scoring=scoring)
                else:
                    self.change_workspace(scoring=scoring)
            except TreeviewerError as error:
                self.tasks.failed.emit(error)

    def choose_scoring(self, option: str, value: object) -> None:
        """Set an option that is named by data: a menu of choices, or a problem's offer."""
        self.change_scoring(**{option: value})

    def step_history(self, direction: int) -> None:
        if self.history.leave and self.history.leaves(direction):
            self.history.leave()
        elif self.request and self.history.can_step(direction):
            step = self.history.step(direction)
            if self.request.workspace.inputs.treebanks:
                self.step_wanted.emit(step)
            else:
                self.change(query=step.query)

    def follow_store(self) -> None:
        """Bring the store's notes into the workspace. While other files are being opened, that waits."""
        if self.state is None:
            return
        workspace, store = self.latest_workspace(), self.store
        same_work = workspace.revisions.opening == self.state.workspace.revisions.opening
        if same_work and (workspace.project, workspace.project_path) != (store.project, store.path):
            self.change(workspace=workspace.with_notes(store.project, store.path))

    def _keep_state(self) -> None:
        self.request, self._arrive = self.state.request if self.state else None, None
        self.refused.emit()
        self.follow_store()

    def _fail(self, error: TreeviewerError) -> None:
        self._keep_state()
        self.tasks.failed.emit(error)

    def _enter(self, outcome: tuple[ViewState, QueryError | None]) -> None:
        (state, fault), earlier, arrive = outcome, self.state, self._arrive
        self.state, self.request, self._arrive = state, state.request, None
        self.cursor.state = state
        self._prefetcher.follow(state)
        if earlier and earlier.key == state.key and not (arrive or fault):
            self.notes_changed.emit()
            return
        self.looks.also_shown = [name for name in self.looks.also_shown if name in state.workspace.names]
        self.cursor.keep_place(earlier)
        if arrive:
            with QSignalBlocker(self), QSignalBlocker(self.cursor):  # Panels must get the new state first.
                arrive()
        self.history.record(Step(state.request.query, state.request.treebank, state.evaluation.name))
        with self.tasks.after_paint() if len(state.workspace.gold) >= LARGE else nullcontext():
            self.changed.emit()
            self.cursor.moved.emit()
        if fault:
            self.query_failed.emit(fault)
        self.follow_store()

    def with_latest_notes(self) -> Workspace:
        """The workspace on screen, with the notes that it may not have caught up with yet."""
        return self.current.workspace.with_notes(self.store.project)

    @property
    def latest_request(self) -> ViewRequest:
        return self.request or self.current.request

    def latest_workspace(self) -> Workspace:
        return self.latest_request.workspace
