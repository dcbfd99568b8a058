"""Changes that could not be written to their project. They wait in the data folder for the next save."""

import json
from contextlib import suppress
from pathlib import Path

from treeviewer.project import homes
from treeviewer.project.change import Change
from treeviewer.project.file import SUFFIX, Project, Setup, dumps, load
from treeviewer.project.notes import Note


def path_for(home: Path) -> Path:
    """Whoever changes this file holds its lock."""
    return homes.folder("unsaved") / f"{homes.key_of(home)}{SUFFIX}"


def read(home: Path) -> Change:
    path = path_for(home)
    if not path.exists():
        return Change()
    kept = load(path)
    removed: dict[str, Note | None] = {}
    with suppress(OSError, ValueError, TypeError):
        removed = dict.fromkeys(json.loads(path.with_suffix(".removed").read_bytes()))
    return Change(removed | {note.uid: note for note in kept.notes}, kept.queries, exports=kept.exports)


def add(home: Path, change: Change, setup: Setup) -> None:
    path, change = path_for(home), read(home).then(change)
    homes.keep(
        path.with_suffix(".removed"), json.dumps([uid for uid, note in change.notes.items() if not note])
    )
    homes.keep(path, dumps(change.applied_to(Project(setup)), path))
    homes.link(path, home)


def forget(home: Path) -> None:
    path = path_for(home)
    homes.remove(path)
    homes.remove(path.with_suffix(".removed"))
    homes.link(path, None)
