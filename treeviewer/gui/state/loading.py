"""Reading the files of an opening for the window. It needs no Qt, and so can start before the window does."""

import os
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from treeviewer.base import progress
from treeviewer.gui.state.preferences import Preferences
from treeviewer.gui.state.view_state import ViewRequest, ViewState
from treeviewer.project.store import Store
from treeviewer.workspace.opening import Opening, load_workspace
from treeviewer.workspace.workspace import Workspace

Stamps = dict[Path, tuple[int, int] | None]


class Read(NamedTuple):
    workspace: Workspace
    store: Store
    stamps: Stamps


def stamps_of(paths: Sequence[Path]) -> Stamps:
    stamps: Stamps = dict.fromkeys(paths)
    for path in paths:
        with suppress(OSError, ValueError):
            status = path.stat()
            stamps[path] = (status.st_mtime_ns, status.st_size)
    return stamps


def read_opening(opening: Opening, preferences: Preferences) -> Read:
    inputs, scoring, store = opening.resolve()
    if not opening.is_project:
        scoring = replace(preferences.scoring_for(inputs.protected), **opening.scoring)
    stamps = stamps_of(inputs.paths)
    return Read(load_workspace(inputs, scoring, store), store, stamps)


class EarlyRead:
    """Files that are being read and scored while Qt is imported and the window is built."""

    def __init__(self, opening: Opening, preferences: Preferences) -> None:
        self._read: Future[Read] = Future()
        self._listener: progress.Listener = lambda step, done: None
        threading.Thread(target=self._run, args=(opening, preferences), daemon=True).start()

    @staticmethod
    def suits(opening: Opening) -> bool:
        """Not a pipe, which would be used up if no window can be opened."""
        names = filter(None, (opening.gold, *opening.runs, opening.train))
        return all(isinstance(name, str) and name != "-" and os.path.isfile(name) for name in names)

    def _run(self, opening: Opening, preferences: Preferences) -> None:
        try:
            with progress.listening(lambda step, done: self._listener(step, done)):
                read = read_opening(opening, preferences)
                ViewState(ViewRequest(read.workspace)).warm()  # The workspace's caches keep most of it.
            self._read.set_result(read)
        except BaseException as error:  # A panic in polars is no Exception.
            self._read.set_exception(error)

    def result(self) -> Read:
        """From now on the work reports to the caller's listener, which can cancel it. Ask only once."""
        self._listener = progress.current_listener() or self._listener
        try:
            return self._read.result()
        finally:
            del self._read  # Or the files would stay in memory after others were opened.
