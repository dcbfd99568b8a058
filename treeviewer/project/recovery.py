"""Every set of notes that the data folder knows of, and those that may belong to a gold file."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.records import replace
from treeviewer.project import homes, retired
from treeviewer.project.change import Change
from treeviewer.project.file import SUFFIX, Project, load
from treeviewer.project.notes import Anchors, Note, new_uid
from treeviewer.project.store import Store

_SAMPLE = 40  # So many of a set's notes are enough to tell whether it is about a gold file.


class StoredSet(NamedTuple):
    path: Path
    project: Project
    saved: datetime
    kind: str
    """project, gone (the last copy of a project), unnamed, unsaved or earlier."""
    named: Path | None = None
    """The project that it is or was part of."""


class Offer(NamedTuple):
    """Notes for much the same sentences, which the open set lacks."""

    notes: tuple[Note, ...]
    sets: tuple[StoredSet, ...]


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


def stored_sets() -> list[StoredSet]:
    """The latest first. A project that cannot be read is listed by its last copy."""
    sets = []
    for path, kind, named in dict.fromkeys(_files()):
        for file, state in [(path, kind), *[(homes.copy_path(path), "earlier")] * (kind == "project")]:
            with suppress(TreeviewerError, OSError):
                saved = datetime.fromtimestamp(file.stat().st_mtime).astimezone()
                sets.append(StoredSet(file, load(file), saved, state, named))
                break
    return sorted((one for one in sets if one.project.notes), key=lambda one: one.saved, reverse=True)


def register(store: Store, gold: Path | None, fingerprint: str) -> None:
    """Keep a copy of a project that a window opened. If it has moved, its gold file leads to it again."""
    path, project = store.path, store.project
    if path is None or not store.is_named:
        return
    uids, versions = {note.uid for note in project.notes}, {note.version for note in project.notes}
    known = versions | retired.versions()
    with suppress(TreeviewerError):
        # Another project, or an older version of this one, may have been put in its place.
        if (copy := homes.copy_path(path)).exists() and any(n.version not in known for n in load(copy).notes):
            homes.set_aside(copy, project)
        homes.keep_copy(path, project)
        for old in stored_sets():
            if old.kind == "gone" and uids & {note.uid for note in old.project.notes}:
                with homes.locked(unnamed := homes.unnamed_path(gold, fingerprint)):
                    if not unnamed.exists() and homes.project_of(unnamed) in (None, old.named):
                        homes.link(unnamed, path)
                if all(note.version in versions for note in old.project.notes):
                    homes.remove(old.path)
                    homes.link(old.path, None)


def find_offer(store: Store, anchors: Anchors, gold: Path | None) -> Offer | None:
    """Stored notes on much the same sentences. One project's are never offered to another."""
    known = {note.version for note in store.project.notes} | retired.versions() | retired.versions(store.path)
    notes, sets = list[Note](), []
    for stored in stored_sets():
        lacking = [note for note in stored.project.notes if note.version not in known]
        if not lacking or stored.path == store.path or (stored.kind == "project" and store.is_named):
            continue
        sample = lacking[:: 1 + len(lacking) // _SAMPLE]
        if (gold and stored.project.setup.gold == gold) or 2 * sum(map(anchors.is_about, sample)) >= len(
            sample
        ):
            notes += lacking
            sets.append(stored)
            known |= {note.version for note in lacking}
    return Offer(tuple(notes), tuple(sets)) if notes else None


def taking_in(notes: Iterable[Note], sets: Iterable[StoredSet], project: Project) -> Change:
    """Adds the notes and queries that a project lacks. A note replaces only a version that was rewritten."""
    present, old = {note.uid: note.version for note in project.notes}, retired.versions()
    versions, added = set(present.values()), dict[str, Note | None]()
    for note in notes:
        if note.version not in versions:
            clashes = note.uid in added or (note.uid in present and present[note.uid] not in old)
            uid = new_uid() if clashes else note.uid
            added[uid] = replace(note, uid=uid)
            versions.add(note.version)
    queries = {name: query for stored in sets for name, query in stored.project.queries.items()}
    return Change(added, {name: query for name, query in queries.items() if name not in project.queries})
