"""The files in a window with their notes, and reloading them when they change on disk."""

import os
from collections import Counter
from collections.abc import Callable
from typing import Unpack

from msgspec import Struct
from PySide6.QtCore import QObject, QTimer, Signal

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.files import Stamps, stamps_of
from treeviewer.base.records import replace
from treeviewer.formats.conll.column_names import UnclearColumns
from treeviewer.formats.encoding import UndecodableLine
from treeviewer.formats.reading import ReadOptions
from treeviewer.gui.state.session import Session, WorkspaceChanges
from treeviewer.gui.state.view_state import ViewRequest
from treeviewer.project.notes import Place
from treeviewer.project.store import Store
from treeviewer.treebank.problems import ProblemKind
from treeviewer.workspace.earlier_run import RunChange, changes_since
from treeviewer.workspace.inputs import Inputs
from treeviewer.workspace.workspace import Workspace

_POLL_MS = 600
_SIGNS_OF_A_CUT = (
    ProblemKind.MISSING_SENTENCE,
    ProblemKind.EXTRA_SENTENCE,
    ProblemKind.SENTENCE_CUT_SHORT,
    ProblemKind.ROW_CUT_SHORT,
)


class Loaded(Struct, frozen=True):
    workspace: Workspace
    store: Store
    stamps: Stamps
    trouble: TreeviewerError | None = None
    """Why the notes could not be read."""


def _looks_half_written(new: Workspace, old: Workspace) -> bool:
    def signs(workspace: Workspace) -> Counter[tuple[str, ProblemKind]]:
        """In a pool they are counted by folder, since a group may be of one file or of several."""
        found: Counter[tuple[str, ProblemKind]] = Counter()
        for group in workspace.problems:
            if group.kind in _SIGNS_OF_A_CUT:
                file = group.examples[0].file
                found[os.path.dirname(file) if workspace.gold.parts else file, group.kind] += group.count
        return found

    before, after = signs(old), signs(new)
    ends_early = (
        len(new.gold) < len(old.gold) and new.gold.irregularity is not None and old.gold.irregularity is None
    )
    return bool(after - before) or ends_early


class WatchedFiles(QObject):
    opened = Signal()
    held_back = Signal(str)
    """A file changed on disk, and the last good state stays in view for this reason."""
    columns_needed = Signal(object, object)
    """Why a table was refused, and what to call with the names of its columns."""
    encoding_needed = Signal(object, object)
    """The line that does not decode, and what to call with the name of the file's encoding."""
    run_changed = Signal()
    """A system's file has other trees now; `changes` says how they differ."""
    polled = Signal()
    """It is time to look at the files that are not open."""
    notes_touched = Signal()
    """The file with the notes changed on disk."""

    def __init__(self, session: Session, *, remember: bool) -> None:
        super().__init__(session)
        self._session, self._remember = session, remember
        self._loaded: Stamps = {}
        self._seen: Stamps = {}
        self._shown: Stamps = {}
        """The stamps of the files in view. `_loaded` also takes those of a reload that was held back."""
        self._has_news = False
        self._notes_seen: Stamps = {}
        self.changes: dict[str, RunChange] = {}
        """For each system whose file has changed, the run before the last change."""
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self.check_disk)
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()

    def _asking(
        self, options: ReadOptions, again: Callable[[ReadOptions], None]
    ) -> Callable[[TreeviewerError], None]:
        """Reports a failure, unless naming the columns or the encoding would mend it."""

        def failed(error: TreeviewerError) -> None:
            if isinstance(error, UndecodableLine):
                option = "gold_encoding" if error.is_gold else "encoding"
                self.encoding_needed.emit(error, lambda name: again(replace(options, **{option: name})))
            elif not isinstance(error, UnclearColumns):
                self._session.tasks.failed.emit(error)
            elif error.is_gold:
                self.columns_needed.emit(error, lambda names: again(replace(options, gold_columns=names)))
            else:
                self.columns_needed.emit(error, lambda names: again(replace(options, columns=names)))

        return failed

    def detour(
        self, workspace: Workspace, query: str, then: Callable[[], object]
    ) -> Callable[[Callable[[], object]], None]:
        """Show another treebank that is loaded already. The result goes back, and then calls its argument."""
        session = self._session
        request, changes = session.current.request, self.changes
        left = Loaded(request.workspace, session.store, self._shown)
        stamps = {path: self._shown.get(path) for path in workspace.inputs.paths}
        loaded = self._with_notes(workspace, Store(), stamps)
        self._show(loaded, ViewRequest(loaded.workspace, None, query), then)

        def go_back(then: Callable[[], object]) -> None:
            def arrive() -> None:
                self.changes = changes
                then()

            self._show(left, request, arrive)

        return go_back

    def _show(self, loaded: Loaded, request: ViewRequest, then: Callable[[], object] = lambda: None) -> None:
        def arrive() -> None:
            self._loaded, self._session.store = loaded.stamps, loaded.store
            self._shown, self.changes, self._has_news = loaded.stamps, {}, False
            self._session.preferences.keep_pooling(loaded.workspace.inputs)
            then()
            self.opened.emit()
            if self._has_news:
                self.run_changed.emit()

        self._session.show(request, arrive)
        if loaded.trouble:
            self._session.tasks.failed.emit(loaded.trouble)

    def _with_notes(self, workspace: Workspace, store: Store, stamps: Stamps) -> Loaded:
        """With no project, the notes are those last made on this gold file."""
        trouble = None
        if store.path is None and self._remember:
            try:
                store = Store.for_gold(workspace.inputs.gold.path, workspace.fingerprint)
            except TreeviewerError as error:
                remedy = "New notes are not saved until you choose File > Save Project As."
                trouble = TreeviewerError(f"{error}\n\n{remedy}")
        return Loaded(workspace.with_notes(store.project, store.path), store, stamps, trouble)

    def reload(self) -> None:
        self.reopen(self._session.latest_workspace().inputs)

    def reopen(
        self,
        inputs: Inputs,
        *,
        choose: Callable[[list[str]], str | None] | None = None,
        by_itself: bool = False,
        **changes: Unpack[WorkspaceChanges],
    ) -> None:
        """Read the same gold file anew, with these other files. The user's place and notes are kept."""
        session, old = self._session, self._session.latest_workspace()
        stamps = stamps_of(inputs.paths)

        seen, kept = self._shown, dict(self.changes)

        def load() -> tuple[Workspace, dict[str, RunChange], bool]:
            workspace = Workspace.load(inputs, old.scoring)
            if by_itself and _looks_half_written(workspace, old):
                raise TreeviewerError("Sentences are missing from it, as if it were still being written.")
            rewritten = {path for path, stamp in stamps.items() if seen.get(path, stamp) != stamp}
            return workspace, *changes_since(old, old.with_files(workspace), rewritten, kept)

        def done(outcome: tuple[Workspace, dict[str, RunChange], bool]) -> None:
            loaded, run_changes, has_news = outcome
            request, shown = session.latest_request, session.current.workspace
            if (
                request.workspace.revisions.opening != old.revisions.opening
            ):  # Other files were opened meanwhile.
                return
            system = (
                choose(loaded.names) if choose else request.system if request.system in loaded.names else None
            )
            word = (
                session.cursor.word
                if session.cursor.word is not None and session.cursor.word < len(shown.gold)
                else None
            )
            sentence, bookmark = (
                session.cursor.sentence,
                shown.anchors.note("word", "", Place(session.cursor.sentence, word)),
            )

            def arrive() -> None:
                place = loaded.anchors.place(bookmark) or Place(
                    min(sentence, loaded.gold.sentence_count - 1), None
                )
                session.cursor.go_to(place.sentence, place.word)
                self.changes, self._has_news = run_changes, has_news

            workspace = replace(request.workspace.with_files(loaded), **changes)
            overview = request.overview and bool(inputs.treebanks)
            self._show(
                Loaded(workspace, session.store, stamps),
                replace(request, workspace=workspace, system=system, overview=overview),
                arrive,
            )
            if by_itself and not has_news:  # A banner has the news.
                session.message.emit("A file changed on disk and was reloaded.")
            elif inputs.train and not old.inputs.train:
                session.message.emit("The training file was added. See the Training tab.")

        def hold_back(error: TreeviewerError) -> None:
            self.held_back.emit(f"A file changed on disk; its last good state is shown. {error}")

        def again(options: ReadOptions) -> None:
            self.reopen(replace(inputs, options=options), choose=choose, **changes)

        failed = hold_back if by_itself else self._asking(inputs.options, again)
        if by_itself:
            self._loaded = stamps
        channel = "reload" if by_itself else "load"
        session.tasks.drop("reload")
        session.tasks.submit(channel, load, done, step="Reloading", failed=failed)

    def check_disk(self) -> None:
        """Reload changed files once they rest. Polling also sees replaced files, and network drives."""
        session = self._session
        if session.state is None or session.tasks.is_busy("load") or session.tasks.is_busy("state"):
            return
        self.polled.emit()
        notes_seen, self._notes_seen = self._notes_seen, stamps_of(list(filter(None, [session.store.path])))
        if self._notes_seen != notes_seen:
            self.notes_touched.emit()
        inputs = session.current.workspace.inputs
        seen, self._seen = self._seen, stamps_of(inputs.paths)
        if self._seen == seen != self._loaded:
            self.reopen(inputs, by_itself=True)
