"""The ways to open files in a window: other files, other systems, or another treebank of the folders."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Unpack

from msgspec.structs import asdict
from PySide6.QtCore import Qt, Signal

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.files import stamps_of
from treeviewer.base.packaged import SAMPLES
from treeviewer.base.records import replace
from treeviewer.formats.compression import uncompressed_name
from treeviewer.formats.reading import ReadOptions
from treeviewer.formats.source import Source
from treeviewer.gui.state.entering import StartingPlace, entry_at, place_named
from treeviewer.gui.state.history import QueryHistory
from treeviewer.gui.state.loading import Read, read_opening
from treeviewer.gui.state.overview import first_readable, first_request
from treeviewer.gui.state.session import Session, WorkspaceChanges
from treeviewer.gui.state.view_state import ViewRequest
from treeviewer.gui.state.watched_files import Loaded, WatchedFiles
from treeviewer.project.notes import Place
from treeviewer.project.store import Store
from treeviewer.workspace.earlier_run import RunChange, with_earlier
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
Arrival = tuple[ViewRequest, Callable[[], None] | None]
"""What to show, and what then chooses the sentence."""


class Files(WatchedFiles):
    resumed = Signal(object)
    """The bookmark of files that were opened where the user left them."""

    def __init__(self, session: Session, *, remember: bool) -> None:
        super().__init__(session, remember=remember)
        self.may_leave: Callable[[], bool] = lambda: True
        """Asked before other notes replace those in the window."""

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

        def load() -> tuple[Loaded, StartingPlace]:
            found = read or read_opening(opening, session.preferences)
            workspace = replace(found.workspace, versus=versus and found.workspace.system_named(versus))
            loaded = self._with_notes(workspace, found.store, workspace.stamps)
            bookmark = session.preferences.bookmark_for(workspace.inputs.protected)
            if bookmark and not (is_told or workspace.inputs.treebanks):
                return loaded, entry_at(loaded.workspace, bookmark)
            return loaded, StartingPlace(system, query, place_named(workspace, sentence, word))

        def done(outcome: tuple[Loaded, StartingPlace]) -> None:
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

    def adopt(self, workspace: Workspace, system: str | None, query: str) -> None:
        """Show files that are loaded already."""
        store = Store.open(workspace.project_path) if workspace.project_path else Store()
        loaded = self._with_notes(workspace, store, stamps_of(workspace.inputs.paths))
        self._start(loaded, first_request(loaded.workspace, system, query))

    def _start(self, loaded: Loaded, request: ViewRequest, then: Callable[[], object] = lambda: None) -> None:
        """Show other files. The history of a table of treebanks means nothing outside it."""
        session = self._session
        had_treebanks = bool(session.state and session.state.workspace.inputs.treebanks)

        def arrive() -> None:
            if had_treebanks or request.workspace.inputs.treebanks:
                session.history = QueryHistory(request.query)
            then()

        self._show(loaded, request, arrive)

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

        def load() -> Loaded:
            inputs = with_pooling(shown.inputs, not shown.inputs.is_pooled)
            own = (one for one in inputs.treebanks if uncompressed_name(one.gold.name) == bookmark.file)
            inputs = next(map(inputs.at, own), inputs)
            workspace = load_workspace(inputs, shown.table_scoring or shown.scoring, store)
            return self._with_notes(workspace, store, workspace.stamps)

        def done(loaded: Loaded) -> None:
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
        request = replace(session.latest_request, overview=False)
        old, is_open = request.workspace, names[0] == request.treebank
        if not (is_open or self.may_leave()):
            return
        store = session.store if session.store.is_named else Store()

        def load() -> tuple[Loaded | None, Arrival]:
            if is_open:
                return None, wanted(request)
            workspace = first_readable(old, names, store)
            versus = old.versus if old.versus in workspace.names else None
            workspace = replace(workspace, versus=versus, suspect_method=old.suspect_method)
            loaded = self._with_notes(workspace, store, workspace.stamps)
            system = request.system if request.system in workspace.names else None
            return loaded, wanted(
                ViewRequest(loaded.workspace, system, request.subject, chosen=request.chosen)
            )

        def done(outcome: tuple[Loaded | None, Arrival]) -> None:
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
