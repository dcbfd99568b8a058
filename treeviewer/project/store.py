"""Saving every change at once, so that neither a crash nor a second window loses one.

A save applies the changes to what is on disk, under a lock, and replaces the file whole.
"""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.files import WriteError, write_file
from treeviewer.base.folders import data_folder
from treeviewer.project.file import SUFFIX, Project, Setup, dumps, load
from treeviewer.project.notes import Note

_LOCK_WAIT = 3


@dataclass(frozen=True)
class Change:
    """Notes by their uid and queries by their name; None removes one."""

    notes: Mapping[str, Note | None] = field(default_factory=dict)
    queries: Mapping[str, str | None] = field(default_factory=dict)
    setup: Setup | None = None

    def then(self, later: "Change") -> "Change":
        return Change(
            {**self.notes, **later.notes}, {**self.queries, **later.queries}, later.setup or self.setup
        )

    def applied_to(self, project: Project) -> Project:
        notes = {**{note.uid: note for note in project.notes}, **self.notes}
        queries = {
            name: query for name, query in {**project.queries, **self.queries}.items() if query is not None
        }
        return Project(self.setup or project.setup, queries, tuple(note for note in notes.values() if note))

    def undoing(self, project: Project) -> "Change":
        """The change that takes this one back, once it has been applied to the project."""
        notes = {note.uid: note for note in project.notes}
        return Change(
            {uid: notes.get(uid) for uid in self.notes}, {n: project.queries.get(n) for n in self.queries}
        )


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:16]


class Store:
    """A project in memory and its file. With no path it is in memory only."""

    def __init__(self, path: Path | None = None, project: Project | None = None) -> None:
        self.path = path
        self.project = project or Project()
        self._unsaved = self._rescued = Change()

    @classmethod
    def open(cls, path: Path) -> "Store":
        """With whatever could not be saved to the file last time."""
        store = cls(Path(os.path.abspath(path)), load(path))
        store._recover()
        return store

    @classmethod
    def for_gold(cls, gold: Path | None, fingerprint: str) -> "Store":
        """The project last used with a gold file, found by its path or else by its text."""
        path = cls.unnamed_path(gold, fingerprint)
        with suppress(OSError, ValueError):
            named = Path(path.with_suffix(".named").read_text("utf-8"))
            if named.is_file():
                return cls.open(named)
        return cls.open(path) if os.path.exists(path) else cls(path)

    @staticmethod
    def unnamed_path(gold: Path | None, fingerprint: str) -> Path:
        folder = Path(os.path.abspath(data_folder() / "projects"))
        place = digest(os.path.realpath(gold) if gold else fingerprint)
        found = sorted(folder.glob(f"{place}-*{SUFFIX}")) or sorted(folder.glob(f"*-{fingerprint}{SUFFIX}"))
        return found[0] if found else folder / f"{place}-{fingerprint}{SUFFIX}"

    @property
    def is_named(self) -> bool:
        return self.path is not None and self.path.parent != Path(os.path.abspath(data_folder() / "projects"))

    @property
    def is_saved(self) -> bool:
        return self._unsaved == Change()

    @property
    def is_at_risk(self) -> bool:
        """Whether closing now would lose notes."""
        return bool(self._unsaved.notes or self._unsaved.queries) and self._unsaved != self._rescued

    def give_up(self) -> None:
        self._unsaved = Change()

    def apply(self, change: Change) -> None:
        """Raises where saving fails. The change then stays in memory, and is tried again with the next."""
        self.project = change.applied_to(self.project)
        self._unsaved = self._unsaved.then(change)
        self.save()

    def save(self) -> None:
        if self.path is None or self.is_saved:
            return
        try:
            with _locked(self.path):
                if not self.is_named:
                    _make_folder(self.path.parent)
                project = self._unsaved.applied_to(load(self.path)) if self.path.exists() else self.project
                write_file(self.path, dumps(project, self.path))
        except TreeviewerError:
            with suppress(TreeviewerError):
                self._rescue()
            raise
        self.project, self._unsaved = project, Change()
        self._forget_rescued()

    def refresh(self) -> None:
        """Take in what another window saved."""
        if self.path and self.path.exists():
            self.project = self._unsaved.applied_to(load(self.path))

    def save_as(self, path: Path, setup: Setup, unnamed: Path | None = None) -> None:
        """Give the project a name. `unnamed` is where it is looked for when its gold file is opened."""
        with suppress(TreeviewerError):
            self.refresh()
        path, project = Path(os.path.abspath(path)), replace(self.project, setup=setup)
        with _locked(path):
            write_file(
                path, dumps(project, path), inputs=filter(None, [setup.gold, setup.train, *setup.systems])
            )
        self._forget_rescued()
        self.path, self.project, self._unsaved = path, project, Change()
        if unnamed:
            with suppress(TreeviewerError):
                _make_folder(unnamed.parent)
                if not unnamed.exists():
                    write_file(unnamed, dumps(project, unnamed))
                write_file(unnamed.with_suffix(".named"), str(path))

    def _rescue_path(self) -> Path:
        return data_folder() / "unsaved" / f"{digest(os.path.realpath(self.path or ''))}{SUFFIX}"

    def _rescue(self) -> None:
        """Keep what could not be saved in the user's data folder, for the next time the project is opened."""
        path, change = self._rescue_path(), self._unsaved
        _make_folder(path.parent)
        removed = [uid for uid, note in change.notes.items() if note is None]
        kept = change.applied_to(load(path) if path.exists() else Project())
        write_file(path, dumps(replace(kept, setup=Setup()), path))
        write_file(path.with_suffix(".removed"), json.dumps(removed))
        self._rescued = change

    def _recover(self) -> None:
        path = self._rescue_path()
        if path.exists():
            rescued = load(path)
            notes: dict[str, Note | None] = {}
            with suppress(OSError, ValueError, TypeError):
                notes = dict.fromkeys(json.loads(path.with_suffix(".removed").read_bytes()))
            self._unsaved = Change(notes | {note.uid: note for note in rescued.notes}, rescued.queries)
            self.project = self._unsaved.applied_to(self.project)

    def _forget_rescued(self) -> None:
        """Only once the file holds them, since another window may have rescued notes too."""
        path = self._rescue_path()
        with suppress(OSError, TreeviewerError):
            if path.exists() and {n.uid for n in load(path).notes} <= {n.uid for n in self.project.notes}:
                path.unlink()
                path.with_suffix(".removed").unlink()


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WriteError(
            f"{folder}: cannot be made ({error.strerror}). Save the project somewhere else."
        ) from error


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """The lock is in the data folder, so that nothing is left beside the user's files."""
    from filelock import FileLock, Timeout

    lock = FileLock(data_folder() / "locks" / digest(os.path.realpath(path)), timeout=_LOCK_WAIT)
    try:
        lock.acquire()
    except Timeout as error:
        raise WriteError(f"{path}: another window has been saving it for too long. Try again.") from error
    except OSError:
        pass  # An unusable data folder must not keep the project from being saved elsewhere.
    try:
        yield
    finally:
        lock.release()
