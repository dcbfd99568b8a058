"""Where a gold file's notes live, and what the data folder keeps so that none is lost.

projects/  the notes of a gold file with no project, or a `.named` file that leads to its project
copies/    each project as a window last saw it, with a `.named` file that says where it was
unsaved/   changes that could not be written to their project yet
earlier/   notes whose place was taken by others
"""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from treeviewer.base import progress
from treeviewer.base.errors import TreeviewerError
from treeviewer.base.files import WriteError, when_free, write_file
from treeviewer.base.folders import data_folder
from treeviewer.project.file import SUFFIX, Project, dumps, load
from treeviewer.project.notes import digest

LOCK_WAIT = 3.0
_NAMED = ".named"


def folder(name: str) -> Path:
    return Path(os.path.abspath(data_folder() / name))


def key_of(path: Path) -> str:
    return digest(os.path.realpath(path))


def is_named(path: Path) -> bool:
    return path.parent != folder("projects")


def unnamed_path(gold: Path | None, fingerprint: str) -> Path:
    """Found by the gold file's path, or else by its words."""
    place, projects = key_of(gold) if gold else digest(fingerprint), folder("projects")
    found = sorted(projects.glob(f"{place}-*")) or sorted(projects.glob(f"*-{fingerprint}.*"))
    return (found[0] if found else projects / f"{place}-{fingerprint}").with_suffix(SUFFIX)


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


def set_aside(path: Path, successor: Project) -> None:
    """Before a file is replaced, keep it if it has notes or queries that its successor lacks."""
    if not path.is_file():
        return
    old = load(path)
    if {note.version for note in old.notes} - {note.version for note in successor.notes} or (
        old.queries.keys() - successor.queries.keys() or old.exports.keys() - successor.exports.keys()
    ):
        earlier = folder("earlier") / f"{os.urandom(8).hex()}{SUFFIX}"
        keep(earlier, dumps(old, earlier))


def forward(unnamed: Path, path: Path | None, project: Project) -> None:
    """Make a project the home of a gold file's notes; with no path they start afresh. Needs the lock."""
    set_aside(unnamed, project)
    link(unnamed, path)
    remove(unnamed)


@contextmanager
def locked(
    path: Path, wait: float = LOCK_WAIT, before_waiting: Callable[[], object] | None = None
) -> Iterator[None]:
    """The lock is in the data folder, so that nothing is left beside the user's files."""
    from filelock import FileLock, Timeout

    lock, deadline = FileLock(folder("locks") / key_of(path)), time.monotonic() + wait
    while True:
        try:
            folder("locks").mkdir(parents=True, exist_ok=True)  # An older filelock does not.
            lock.acquire(timeout=0.05, poll_interval=0.01)
            break
        except Timeout as error:
            if time.monotonic() > deadline:
                raise WriteError(f"{path}: another window has been saving it for too long.") from error
        except OSError:
            break  # An unusable data folder must not keep the project from being saved elsewhere.
        if before_waiting:
            with suppress(TreeviewerError):
                before_waiting()
        progress.report("Saving")
    try:
        yield
    finally:
        lock.release()
