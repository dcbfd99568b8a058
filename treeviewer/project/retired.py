"""The versions of notes that the user deleted, rewrote or declined, so that no old copy offers them again."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from treeviewer.project import homes
from treeviewer.project.change import Change
from treeviewer.project.file import Project
from treeviewer.project.notes import Note


def _log(home: Path | None) -> Path:
    return homes.folder("retired") / (homes.key_of(home) if home else "everywhere")


def _append(home: Path | None, lines: list[str]) -> None:
    if lines:
        with suppress(OSError):  # At worst, an old note is offered once more.
            _log(home).parent.mkdir(parents=True, exist_ok=True)
            with _log(home).open("a", encoding="ascii") as stream:
                stream.write("".join(f"{line}\n" for line in lines))


def versions(home: Path | None = None) -> set[str]:
    """Those retired everywhere, or those declined for one home."""
    try:
        lines = _log(home).read_text("ascii", "replace").split()
    except OSError:
        return set()
    return {version for version, sign in {line[1:]: line[0] for line in lines}.items() if sign == "-"}


def record(change: Change, before: Project) -> None:
    old, new = ({n.version for n in one.notes.values() if n} for one in (change.undoing(before), change))
    _append(None, [f"-{version}" for version in old - new] + [f"+{version}" for version in new - old])


def decline(home: Path, notes: Iterable[Note]) -> None:
    _append(home, [f"-{note.version}" for note in notes])
