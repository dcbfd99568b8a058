"""Every set of notes that the data folder knows of, and those that may belong to a gold file."""

import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.records import replace
from treeviewer.formats.compression import uncompressed_name
from treeviewer.project import homes, retired
from treeviewer.project.file import SUFFIX, Project, load
from treeviewer.project.notes import Anchors, Note
from treeviewer.project.store import Store

_SAMPLE = 40  # So many of a set's notes are enough to tell whether it is about a gold file.


class StoredSet(Struct, frozen=True):
    path: Path
    project: Project
    saved: datetime
    kind: str
    """project, gone (the last copy of a project), unnamed, unsaved or earlier."""
    named: Path | None = None
    """The project that it is or was part of."""


class FoundNotes(Struct, frozen=True):
    """Notes for much the same sentences, which the open set lacks."""

    notes: tuple[Note, ...]
    sets: tuple[StoredSet, ...]

    @property
    def projects(self) -> list[Project]:
        """The sets, with only those notes that are offered."""
        offered = set(self.notes)
        return [
            replace(one.project, notes=tuple(note for note in one.project.notes if note in offered))
            for one in self.sets
        ]


def _files() -> Iterator[tuple[Path, str, Path | None]]:
    for name in ("projects", "copies", "unsaved", "earlier"):
        for path in sorted(homes.folder(name).glob(f"*{SUFFIX}")):
            named = homes.project_of(path)
            is_there = named is not None and os.path.isfile(named)
            if name in ("unsaved", "earlier"):
                yield path, name, named if named and homes.is_named(named) else None
            elif named is None:
                yield path, "unnamed", None
            elif name == "projects":
                yield path, "earlier", named
            elif not is_there:
                yield path, "gone", named
            if named and is_there and name != "unsaved":
                yield named, "project", named


def _stored(path: Path, kind: str, named: Path | None) -> StoredSet | None:
    with suppress(TreeviewerError, OSError):
        saved = datetime.fromtimestamp(path.stat().st_mtime).astimezone()
        return StoredSet(path, load(path), saved, kind, named)
    return None


def _versions(project: Project) -> set[str]:
    return {note.version for note in project.notes}


def stored_sets() -> list[StoredSet]:
    """The latest first. A project's last copy is listed too, if it has notes that the project lacks."""
    sets: list[StoredSet] = []
    for path, kind, named in dict.fromkeys(_files()):
        found = _stored(path, kind, named)
        copy = _stored(homes.copy_path(path), "earlier", named) if kind == "project" else None
        if found and copy and _versions(copy.project) <= _versions(found.project):
            copy = None
        sets += filter(None, [found, copy])
    return sorted((one for one in sets if one.project.notes), key=lambda one: one.saved, reverse=True)


def register(store: Store, gold: Path | None, fingerprint: str) -> None:
    """Keep a copy of a project that a window opened. If it has moved, its gold file leads to it again."""
    path, project = store.path, store.project
    if path is None or not store.is_named:
        return
    uids, versions = {note.uid for note in project.notes}, _versions(project)
    with suppress(TreeviewerError):
        with homes.locked(path):
            # Another project, or an older version of this one, may have been put in its place.
            stored = load(path)
            homes.set_file_aside(homes.copy_path(path), stored, path)
            homes.keep_copy(path, stored)
        for old in stored_sets():
            if old.kind == "gone" and uids & {note.uid for note in old.project.notes}:
                with homes.locked(unnamed := homes.unnamed_path(gold, fingerprint)):
                    if not unnamed.exists() and homes.project_of(unnamed) in (None, old.named):
                        homes.link(unnamed, path)
                if all(note.version in versions for note in old.project.notes):
                    homes.remove(old.path)
                    homes.link(old.path, None)


def find_offer(store: Store, anchors: Anchors, gold: Path | None) -> FoundNotes | None:
    """Stored notes on much the same sentences. One project's are never offered to another."""
    known = _versions(store.project) | retired.versions() | retired.versions(store.path)
    notes, sets, files = list[Note](), [], set(map(uncompressed_name, anchors.gold.file_spans))
    for stored in stored_sets():
        lacking = [note for note in stored.project.notes if note.version not in known]
        if anchors.files or any(note.file in files for note in stored.project.notes):
            lacking = [note for note in lacking if not note.file or note.file in files]
        if not lacking or stored.path == store.path or (stored.kind == "project" and store.is_named):
            continue
        sample = lacking[:: 1 + len(lacking) // _SAMPLE]
        is_own = (store.path and stored.named == store.path) or (
            gold and homes.has_gold(stored.project, gold)
        )
        if is_own or 2 * sum(map(anchors.is_about, sample)) >= len(sample):
            notes += lacking
            sets.append(stored)
            known |= {note.version for note in lacking}
    return FoundNotes(tuple(notes), tuple(sets)) if notes else None
