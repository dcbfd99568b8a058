"""Saving every change at once, so that neither a crash nor a second window loses one.

A save applies the changes to what is on disk, under a lock, and replaces the file whole.
"""

import os
import threading
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from functools import reduce
from pathlib import Path

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.files import WriteError, protect_inputs, write_file
from treeviewer.base.records import replace
from treeviewer.project import homes, retired, unsaved
from treeviewer.project.change import Change
from treeviewer.project.exports import moved
from treeviewer.project.file import MergeConflictError, Project, Setup, dumps


class ProjectGoneError(WriteError):
    """The project was moved, renamed or deleted while it was open."""


def _merged(changes: Iterable[Change]) -> Change:
    return reduce(Change.then, changes, Change())


class Store:
    """A project in memory and its file. With no path it is in memory only.

    `stage` and `refresh` wait for no save, so a window calls them while a worker is in `save` or `save_as`.
    """

    def __init__(self, path: Path | None = None, project: Project | None = None) -> None:
        self.path = path
        self.project = project or Project()
        self.open_files: Setup | None = None
        """The open files. Notes with no project are saved with these, to say which files they belong to."""
        self.losses = 0
        """How often the file was found to have lost notes. They were set aside, and can be offered."""
        self._staged: list[Change] = []
        """The changes that are not yet written anywhere."""
        self._rescued = False
        self._writes = 0
        self._memory = threading.Lock()

    @classmethod
    def open(cls, path: Path) -> "Store":
        """With whatever could not be saved to the file last time."""
        return cls._with_unsaved(Path(os.path.abspath(path)), homes.read(path))

    @classmethod
    def for_gold(cls, gold: Path | None, fingerprint: str) -> "Store":
        """A gold file's notes. They start afresh if that project is gone or has another gold."""
        path = homes.unnamed_path(gold, fingerprint)
        if named := homes.project_of(path):
            if os.path.isfile(named):
                store = cls.open(named)
                if not (gold and homes.golds_of(store.project)) or homes.has_gold(store.project, gold):
                    return store
            with homes.locked(path):
                homes.forward(path, None, Project())
        return cls._with_unsaved(path, homes.read(path) if os.path.exists(path) else Project())

    @classmethod
    def _with_unsaved(cls, path: Path, project: Project) -> "Store":
        waiting = unsaved.read(path)
        store = cls(path, waiting.applied_to(project))
        store._rescued = waiting != Change()
        return store

    @property
    def is_named(self) -> bool:
        return self.path is not None and homes.is_named(self.path)

    @property
    def is_saved(self) -> bool:
        return not (self._staged or self._rescued)

    @property
    def is_at_risk(self) -> bool:
        """Whether closing now would lose notes."""
        return any(change.has_work for change in self._staged)

    def give_up(self) -> None:
        """Stop trying to save. What is in the data folder stays there."""
        with self._memory:
            self._staged, self._rescued = [], False

    def stage(self, change: Change) -> None:
        with self._memory:
            before, self.project = self.project, change.applied_to(self.project)
            self._staged = [*self._staged, change]
        if self.path:
            retired.record(change, before)

    def apply(self, change: Change) -> None:
        self.stage(change)
        self.save()

    def save(self, wait: float = homes.LOCK_WAIT) -> None:
        """Raises where saving fails. The changes are then kept, and tried again with the next."""
        try:
            try:
                self._save(wait=0)
            except homes.BusyError:
                with suppress(TreeviewerError):
                    self._rescue()  # The program may be ended while it waits.
                self._save(wait)
        except TreeviewerError:
            with suppress(TreeviewerError):
                self._rescue()
            raise

    def _save(self, wait: float) -> None:
        while not self.is_saved and (path := self._home()):
            with homes.locked(path, wait), homes.locked(unsaved.path_for(path)):
                if self._home() == path:  # Else it was given a name during the wait.
                    self._write(path)

    def refresh(self) -> None:
        """Take in what another window saved."""
        writes, path = self._writes, self._home()
        if path and path.exists():
            waiting = unsaved.read(path)  # First, since a save moves these into the file.
            project = waiting.applied_to(self._read(path))
            if writes == self._writes:
                self._keep_what_vanished(path, project)
            with self._memory:
                if writes == self._writes:
                    self.project = _merged(self._staged).applied_to(project)

    def _read(self, path: Path) -> Project:
        try:
            return homes.read(path)
        except MergeConflictError:
            self.losses += 1
            raise

    def _keep_what_vanished(self, path: Path, stored: Project) -> None:
        """Notes that nobody deleted are gone where another file was put in the project's place."""
        with self._memory:
            before, after = self.project, _merged(self._staged).applied_to(stored)
        gone = {note.version for note in set(before.notes) - set(after.notes)}
        if gone and gone - {note.version for note in after.notes} - retired.versions():
            homes.set_aside(before, after, path)
            self.losses += 1

    def save_as(self, path: Path, setup: Setup, unnamed: Path | None = None) -> None:
        """Give the project a name. `unnamed` is where it is looked for when its gold file is opened."""
        path, old = Path(os.path.abspath(path)), self._home()
        protect_inputs(path, setup.paths)
        forwarded = {one for one in (old, unnamed) if one and not homes.is_named(one)}
        touched = {*forwarded, path, *([old] if old else [])}
        with ExitStack() as locks:
            for real in sorted(set(map(os.path.realpath, touched))):
                locks.enter_context(homes.locked(Path(real)))
            if old:
                locks.enter_context(homes.locked(unsaved.path_for(old)))
            with suppress(TreeviewerError):
                self.refresh()
            with self._memory:
                staged, project = self._staged, self.project
            waiting = unsaved.read(old) if old else Change()
            project = _merged([waiting, *staged, Change(setup=setup)]).applied_to(project)
            if old and homes.is_named(old):
                project = replace(project, exports=moved(project.exports, old.parent, path.parent))
                for export in project.exports:
                    with suppress(OSError):  # Writing the export says what is wrong.
                        export.parent.mkdir(parents=True, exist_ok=True)
            for replaced in (path, homes.copy_path(path)):
                with suppress(TreeviewerError):
                    homes.set_file_aside(replaced, project, path)
            write_file(path, dumps(project, path))
            if old:
                unsaved.forget(old)
            self._written(path, project, staged)
            for one in forwarded:
                with suppress(TreeviewerError):
                    homes.forward(one, path, project)

    def _home(self) -> Path | None:
        """Where the notes live now: another window may have saved them as a project."""
        path = self.path
        if path and not homes.is_named(path) and (named := homes.project_of(path)):
            with self._memory:
                if self.path == path:
                    waiting = unsaved.read(path)
                    self.path = named
                    if waiting != Change():
                        self._staged = [waiting, *self._staged]
        return self.path

    def _write(self, path: Path) -> None:
        with self._memory:
            staged, project = self._staged, self.project
        if path.exists():
            project = self._read(path)
            with suppress(TreeviewerError):  # Its last copy has what other windows saved, too.
                homes.set_file_aside(homes.copy_path(path), project, path)
        elif homes.is_named(path):
            raise ProjectGoneError(f"{path} is no longer there: it was moved, renamed or deleted.")
        project = unsaved.read(path).then(_merged(staged)).applied_to(project)
        self._keep_what_vanished(path, project)
        if homes.is_named(path):
            write_file(path, dumps(project, path))
        else:
            project = replace(project, setup=self.open_files or project.setup)
            homes.keep(path, dumps(project, path))
        unsaved.forget(path)
        self._written(path, project, staged)

    def _written(self, path: Path, project: Project, staged: list[Change]) -> None:
        with self._memory:
            self._unstage(staged)
            self.path, self.project, self._rescued = path, _merged(self._staged).applied_to(project), False
        if homes.is_named(path):
            with suppress(TreeviewerError):
                homes.keep_copy(path, project)

    def _unstage(self, done: list[Change]) -> None:
        written = set(map(id, done))
        self._staged = [change for change in self._staged if id(change) not in written]
        self._writes += 1

    def _rescue(self) -> None:
        """Put the notes that could not be saved in the data folder, where the next save finds them."""
        if self.is_at_risk and (path := self.path):
            with homes.locked(unsaved.path_for(path), 0.2):
                staged = [change for change in self._staged if change.has_work]
                if staged and path == self.path:
                    unsaved.add(path, _merged(staged), self.open_files or self.project.setup)
                    with self._memory:
                        self._unstage(staged)
                        self._rescued = True
