"""Opening files in a window, and reloading them when they change on disk."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Unpack

from msgspec import Struct
from msgspec.structs import asdict
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.packaged import SAMPLES
from treeviewer.base.records import replace
from treeviewer.formats.compression import uncompressed_name
from treeviewer.formats.conll.column_names import UnclearColumns
from treeviewer.formats.encoding import UndecodableLine
from treeviewer.formats.reading import ReadOptions
from treeviewer.formats.source import Source
from treeviewer.gui.state.entering import StartingPlace, entry_at, place_named
from treeviewer.gui.state.history import QueryHistory
from treeviewer.gui.state.loading import Read, Stamps, read_opening, stamps_of
from treeviewer.gui.state.overview import first_readable, first_request
from treeviewer.gui.state.session import Session, WorkspaceChanges
from treeviewer.gui.state.view_state import ViewRequest
from treeviewer.project.notes import Place
from treeviewer.project.store import Store
from treeviewer.treebank.problems import ProblemKind
from treeviewer.workspace.earlier_run import RunChange, changes_since, with_earlier
from treeviewer.workspace.inputs import Inputs
from treeviewer.workspace.opening import Opening, load_workspace
from treeviewer.workspace.pooling import with_pooling
from treeviewer.workspace.workspace import Workspace

SAMPLE_FILES = {
    "English": ("english.gold", "english.udpipe"),
    "English, Three Systems": ("english.gold", "english.udpipe", "english.udpipe-swap", "english.udpipe-raw"),
    "French": ("french.gold", "french.udpipe"),
    "Russian, with Glosses": ("russian.gold", "russian.simulated"),
    "Hebrew, from Raw Text": ("hebrew.gold", "hebrew.udpipe-raw"),
    "Chinese, from Raw Text": ("chinese.gold", "chinese.udpipe-raw"),
    "Semantic Roles": ("roles.gold", "roles.labelled"),
}
_POLL_MS = 600
_SIGNS_OF_A_CUT = (
    ProblemKind.MISSING_SENTENCE,
    ProblemKind.EXTRA_SENTENCE,
    ProblemKind.SENTENCE_CUT_SHORT,
    ProblemKind.ROW_CUT_SHORT,
)

Arrival = tuple[ViewRequest, Callable[[], None] | None]
"""What to show, and what then chooses the sentence."""


class _Loaded(Struct, frozen=True):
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


class Files(QObject):
    opened = Signal()
    held_back = Signal(str)
    """A file changed on disk, and the last good state stays in view for this reason."""
    columns_needed = Signal(object, object)
    """Why a table was refused, and what to call with the names of its columns."""
    encoding_needed = Signal(object, object)
    """The line that does not decode, and what to call with the name of the file's encoding."""
    resumed = Signal(object)
    """The bookmark of files that were opened where the user left them."""
    run_changed = Signal()
    """A system's file has other trees now; `changes` says how they differ."""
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
        self.may_leave: Callable[[], bool] = lambda: True
        """Asked before other notes replace those in the window."""
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self.check_disk)
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()

    def open(
        self,
        opening: Opening,
        sentence: str | None = None,
        versus: str | None = None,
        *,
        query: str = "",
        system: str | None = None,
        word: int | None = None,
        read: Read | None = None,
    ) -> None:
        """Unless told where to start, it goes on where the user left these files. `read` has them already."""
        if not self.may_leave():
            return
        session, is_told = self._session, bool(sentence or word or query or system or versus)

        def load() -> tuple[_Loaded, StartingPlace]:
            found = read or read_opening(opening, session.preferences)
            workspace, store, stamps = found.workspace, found.store, found.stamps
            workspace = replace(workspace, versus=versus and workspace.system_named(versus))
            loaded = self._with_notes(workspace, store, stamps)
            bookmark = session.preferences.bookmark_for(workspace.inputs.protected)
            if bookmark and not (is_told or workspace.inputs.treebanks):
                return loaded, entry_at(loaded.workspace, bookmark)
            return loaded, StartingPlace(system, query, place_named(workspace, sentence, word))

        def done(outcome: tuple[_Loaded, StartingPlace]) -> None:
            loaded, entry = outcome

            def arrive() -> None:
                session.looks.enhanced = False
                names = [Source.of(name).path for name in (opening.gold, *opening.systems)]
                if all(names) and not opening.groups and SAMPLES not in Path(str(names[0])).parents:
                    session.preferences.opened([str(name) for name in names])
                if entry.place:
                    session.cursor.go_to(entry.place.sentence, entry.place.word)
                if entry.bookmark:  # Once the panels have the state, which is before any of them is painted.
                    session.changed.connect(
                        lambda: self.resumed.emit(entry.bookmark), Qt.ConnectionType.SingleShotConnection
                    )

            request = first_request(loaded.workspace, entry.system, entry.query)
            self._start(loaded, replace(request, overview=False) if sentence or word else request, arrive)

        session.tasks.drop("reload")

        def again(options: ReadOptions) -> None:
            self.open(
                replace(opening, options=options), sentence, versus, query=query, system=system, word=word
            )

        session.tasks.submit("load", load, done, step="Opening", failed=self._asking(opening.options, again))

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

    def adopt(self, workspace: Workspace, system: str | None, query: str) -> None:
        """Show files that are loaded already."""
        store = Store.open(workspace.project_path) if workspace.project_path else Store()
        loaded = self._with_notes(workspace, store, stamps_of(workspace.inputs.paths))
        self._start(loaded, first_request(loaded.workspace, system, query))

    def _start(
        self, loaded: _Loaded, request: ViewRequest, then: Callable[[], object] = lambda: None
    ) -> None:
        """Show other files. The history of a table of treebanks means nothing outside it."""
        session = self._session
        had_treebanks = bool(session.state and session.state.workspace.inputs.treebanks)

        def arrive() -> None:
            if had_treebanks or request.workspace.inputs.treebanks:
                session.history = QueryHistory(request.query)
            then()

        self._show(loaded, request, arrive)

    def detour(
        self, workspace: Workspace, query: str, then: Callable[[], object]
    ) -> Callable[[Callable[[], object]], None]:
        """Show another treebank that is loaded already. The result goes back, and then calls its argument."""
        session = self._session
        request, changes = session.current.request, self.changes
        left = _Loaded(request.workspace, session.store, self._shown)
        stamps = {path: self._shown.get(path) for path in workspace.inputs.paths}
        loaded = self._with_notes(workspace, Store(), stamps)
        self._show(loaded, ViewRequest(loaded.workspace, None, query), then)

        def go_back(then: Callable[[], object]) -> None:
            def arrive() -> None:
                self.changes = changes
                then()

            self._show(left, request, arrive)

        return go_back

    def _show(self, loaded: _Loaded, request: ViewRequest, then: Callable[[], object] = lambda: None) -> None:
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

    def _with_notes(self, workspace: Workspace, store: Store, stamps: Stamps) -> _Loaded:
        """With no project, the notes are those last made on this gold file."""
        trouble = None
        if store.path is None and self._remember:
            try:
                store = Store.for_gold(workspace.inputs.gold.path, workspace.fingerprint)
            except TreeviewerError as error:
                remedy = "New notes are not saved until you choose File > Save Project As."
                trouble = TreeviewerError(f"{error}\n\n{remedy}")
        return _Loaded(workspace.with_notes(store.project, store.path), store, stamps, trouble)

    def open_paths(self, paths: Sequence[str]) -> None:
        """A folder that was last opened pooled is pooled again."""
        pool = os.path.abspath(paths[0]) in self._session.preferences.pooled
        self.open(Opening(paths[0], paths[1:], options=ReadOptions(pool=pool or None)))

    def switch_pooling(self) -> None:
        """Between one corpus and a table of treebanks. The same sentence stays open."""
        if not self.may_leave():
            return
        session = self._session
        shown, request = session.latest_workspace(), session.current.request
        store = session.store if session.store.is_named else Store()
        spot = Place(session.cursor.sentence, None)
        bookmark = session.current.workspace.anchors.note("sentence", "", spot)

        def load() -> _Loaded:
            inputs = with_pooling(shown.inputs, not shown.inputs.is_pooled)
            own = (one for one in inputs.treebanks if uncompressed_name(one.gold.name) == bookmark.file)
            inputs = next(map(inputs.at, own), inputs)
            stamps = stamps_of(inputs.paths)
            workspace = load_workspace(inputs, shown.table_scoring or shown.scoring, store)
            return self._with_notes(workspace, store, stamps)

        def done(loaded: _Loaded) -> None:
            workspace = loaded.workspace

            def arrive() -> None:
                if place := workspace.anchors.place(bookmark):
                    session.cursor.go_to(place.sentence, None)

            system = request.system if request.system in workspace.names else None
            self._start(loaded, first_request(workspace, system, request.query), arrive)

        session.tasks.drop("reload")
        session.tasks.submit("load", load, done, step="Opening")

    def open_sample(self, name: str = "English") -> None:
        self.open_paths([str(SAMPLES / f"{file}.conllu") for file in SAMPLE_FILES[name]])

    def swap(self) -> None:
        state = self._session.current
        inputs, system = state.workspace.inputs, state.evaluation.run.source
        systems = [inputs.gold if source is system else source for source in inputs.systems]
        formats = inputs.options.input_format and ",".join(inputs.options.input_format.split(",")[::-1])
        options = replace(
            inputs.options,
            input_format=formats,
            columns=inputs.options.gold_columns,
            gold_columns=inputs.options.columns,
            encoding=inputs.options.gold_encoding or inputs.options.encoding,
            gold_encoding=inputs.options.encoding or inputs.options.gold_encoding,
            k_best=False,
        )
        opening = Opening(system, systems, inputs.train, options, scoring=asdict(state.workspace.scoring))
        if inputs.gold_name:
            current = state.evaluation.name
            names = (inputs.gold_name if name == current else name for name in inputs.run_names)
            opening = replace(opening, sides=(current, *names))
        self.open(opening)

    def set_systems(self, sources: Sequence[Source], **changes: Unpack[WorkspaceChanges]) -> None:
        """Replace the systems. The last becomes the current one."""
        inputs = self._session.latest_workspace().inputs.with_systems(sources)
        self.reopen(inputs, choose=lambda names: names[-1] if names else None, **changes)

    def add_systems(self, files: Sequence[str | Source], **changes: Unpack[WorkspaceChanges]) -> None:
        added = [Source.of(file) for file in files]
        paths = {source.path for source in added if source.path}
        kept = [
            run.source for run in self._session.latest_workspace().own_runs if run.source.path not in paths
        ]
        self.set_systems(kept + added, **changes)

    def remove_system(self) -> None:
        state = self._session.current
        self.set_systems(
            [run.source for run in state.workspace.own_runs if run.name != state.evaluation.name]
        )

    def set_training(self, file: str) -> None:
        self.reopen(replace(self._session.latest_workspace().inputs, train=Source.of(file)))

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
                raise TreeviewerError("It lacks sentences, as if it were still being written.")
            rewritten = {path for path, stamp in stamps.items() if seen.get(path, stamp) != stamp}
            return workspace, *changes_since(old, old.with_files(workspace), rewritten, kept)

        def done(outcome: tuple[Workspace, dict[str, RunChange], bool]) -> None:
            loaded, run_changes, has_news = outcome
            request, shown = session.request or session.current.request, session.current.workspace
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
                _Loaded(workspace, session.store, stamps),
                replace(request, workspace=workspace, system=system, overview=overview),
                arrive,
            )
            if by_itself and not has_news:  # A banner has the news.
                session.message.emit("A file changed on disk and was reloaded.")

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
        notes_seen, self._notes_seen = self._notes_seen, stamps_of(list(filter(None, [session.store.path])))
        if self._notes_seen != notes_seen:
            self.notes_touched.emit()
        inputs = session.current.workspace.inputs
        seen, self._seen = self._seen, stamps_of(inputs.paths)
        if self._seen == seen != self._loaded:
            self.reopen(inputs, by_itself=True)

    def compare_with_earlier(self, change: RunChange, *changes: str) -> None:
        """Show the words that were fixed or broken, with the earlier run beside the system."""
        session = self._session
        workspace = replace(
            with_earlier(session.latest_workspace(), change.earlier), versus=change.earlier.name
        )
        session.looks.also_shown = [change.earlier.name]
        query = change.link(*changes).query or ""
        session.change(
            workspace=workspace, system=change.system, query=query, search="", errors_only=None, scope=""
        )

    def open_treebank(self, names: Sequence[str], wanted: Callable[[ViewRequest], Arrival]) -> None:
        """Open the first readable one of these treebanks. In a worker, `wanted` says what to show."""
        session = self._session
        request = replace(session.request or session.current.request, overview=False)
        old, is_open = request.workspace, names[0] == request.treebank
        if not (is_open or self.may_leave()):
            return
        store = session.store if session.store.is_named else Store()

        def load() -> tuple[_Loaded | None, Arrival]:
            if is_open:
                return None, wanted(request)
            stamps, workspace = stamps_of(old.inputs.protected), first_readable(old, names, store)
            versus = old.versus if old.versus in workspace.names else None
            workspace = replace(workspace, versus=versus, suspect_method=old.suspect_method)
            loaded = self._with_notes(
                workspace, store, {path: stamps[path] for path in workspace.inputs.paths}
            )
            system = request.system if request.system in workspace.names else None
            return loaded, wanted(
                ViewRequest(loaded.workspace, system, request.subject, chosen=request.chosen)
            )

        def done(outcome: tuple[_Loaded | None, Arrival]) -> None:
            loaded, (there, arrive) = outcome
            if loaded:
                session.tasks.drop("reload")
                self._show(loaded, there, arrive or (lambda: None))
            else:
                session.show(there, arrive)

        def failed(error: TreeviewerError) -> None:
            session.refused.emit()
            session.tasks.failed.emit(error)

        session.tasks.submit("load", load, done, step="Opening", failed=failed, stopped=session.refused.emit)
