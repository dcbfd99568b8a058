"""Where a gold file's notes live, and what the data folder keeps so that none is lost.

projects/  the notes of a gold file with no project, or a `.named` file that leads to its project
copies/    each project as a window last saw it, with a `.named` file that says where it was
unsaved/   changes that could not be written to their project yet
earlier/   sets of notes that would otherwise have vanished
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.files import WriteError, when_free, write_file
from treeviewer.base.folders import data_folder
from treeviewer.project.file import SUFFIX, MergeConflictError, Project, dumps, load
from treeviewer.project.notes import digest

LOCK_WAIT = 3.0
_NAMED = ".named"


class BusyError(WriteError):
    """Another window has the lock."""


def folder(name: str) -> Path:
    return Path(os.path.abspath(data_folder() / name))


def key_of(path: Path) -> str:
    return digest(os.path.realpath(path))


def is_named(path: Path) -> bool:
    return path.parent != folder("projects")


def unnamed_path(gold: Path | None, fingerprint: str) -> Path:
    """Found by the gold file's path. Pasted or piped trees have none, and are known by their words."""
    place, projects = key_of(gold) if gold else digest(fingerprint), folder("projects")
    found = sorted(projects.glob(f"{place}-*"))
    if gold and not found:  # The data folder may have moved along with the gold file.
        found = [one for one in sorted(projects.glob(f"*-{fingerprint}.*")) if _was_made_on(one, gold)]
    return (found[0] if found else projects / f"{place}-{fingerprint}").with_suffix(SUFFIX)


def _was_made_on(stored: Path, gold: Path) -> bool:
    with suppress(TreeviewerError):
        return has_gold(load(project_of(stored) or stored), gold)
    return False


def golds_of(project: Project) -> list[Path]:
    return [path for path in (project.setup.gold, *(one.gold for one in project.setup.treebanks)) if path]


def has_gold(project: Project, gold: Path) -> bool:
    """Also where the project pools the file with others, or has the files of a folder one by one."""
    golds = golds_of(project)
    folders = [one.gold.parent for one in project.setup.treebanks]
    own = [gold, gold.parent] if project.setup.options.pool else [gold]
    return not {*map(os.path.realpath, own)}.isdisjoint(map(os.path.realpath, golds + folders))


def project_of(stored: Path) -> Path | None:
    """The project that a file in the data folder stands for. It may be gone."""
    with suppress(OSError, ValueError):
        return Path(os.fsdecode(stored.with_suffix(_NAMED).read_bytes()))
    return None


def link(stored: Path, project: Path | None) -> None:
    if project is None:
        remove(stored.with_suffix(_NAMED))
    elif project_of(stored) != project:
        keep(stored.with_suffix(_NAMED), os.fsencode(project))


def keep(path: Path, content: bytes | str) -> None:
    """Write a file of the data folder."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = f"{path.parent}: cannot be made ({error.strerror})."
        raise WriteError(f"{cause} Save the project somewhere else.") from error
    write_file(path, content)


def remove(path: Path) -> None:
    with suppress(OSError):
        when_free(path.unlink)


def copy_path(path: Path) -> Path:
    return folder("copies") / f"{key_of(path)}{SUFFIX}"


def keep_copy(path: Path, project: Project) -> None:
    copy = copy_path(path)
    keep(copy, dumps(project, copy))
    link(copy, path)


def read(path: Path) -> Project:
    """A project. If git has left conflict marks in it, both sides are set aside before it is refused."""
    try:
        return load(path)
    except MergeConflictError as conflict:
        for side in conflict.sides:
            set_aside(side, Project(), path)
        raise


def set_aside(old: Project, successor: Project, home: Path) -> None:
    """Keep a project that has notes, queries or exports which its successor lacks."""
    versions = {note.version for note in old.notes}
    if versions - {note.version for note in successor.notes} or (
        old.queries.keys() - successor.queries.keys() or old.exports.keys() - successor.exports.keys()
    ):
        # Named by its content, since several windows may notice one loss.
        name = digest(ascii((str(home), sorted(versions), old.queries, old.exports)))
        earlier = folder("earlier") / f"{name}{SUFFIX}"
        keep(earlier, dumps(old, earlier))
        link(earlier, home if is_named(home) else None)


def set_file_aside(path: Path, successor: Project, home: Path | None = None) -> None:
    """Before a file is replaced. `home` is the project of which it is a copy."""
    if path.is_file():
        with suppress(MergeConflictError):
            set_aside(read(path), successor, home or path)


def forward(unnamed: Path, path: Path | None, project: Project) -> None:
    """Make a project the home of a gold file's notes; with no path they start afresh. Needs the lock."""
    set_file_aside(unnamed, project)
    link(unnamed, path)
    remove(unnamed)


@contextmanager
def locked(path: Path, wait: float = LOCK_WAIT) -> Iterator[None]:
    """The lock is in the data folder, so that nothing is left beside the user's files."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder("locks") / key_of(path))
    try:
        folder("locks").mkdir(parents=True, exist_ok=True)  # An older filelock does not.
        lock.acquire(timeout=wait, poll_interval=0.01)
    except Timeout as error:
        raise BusyError(f"{path}: another window has been saving it for too long.") from error
    except (OSError, NotImplementedError):
        pass  # A data folder that is unusable, or has no locks, must not keep the project from being saved.
    try:
        yield
    finally:
        lock.release()
