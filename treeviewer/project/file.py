"""The project file: readable JSON with a format version, and paths relative to itself."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import msgspec

from treeviewer.base.errors import InputError, TreeviewerError
from treeviewer.base.text import visible
from treeviewer.comparison.scoring import Scoring
from treeviewer.project.notes import KINDS, Note, digest

SUFFIX = ".treeviewer"
FORMAT_VERSION = 1
_MAX_BYTES = 200 << 20
_WORDING = {
    "Object contains unknown field": "it has the unknown key",
    "Object missing required field": "it lacks the key",
    "Expected": "a value has the wrong type, expected",
}


@dataclass(frozen=True)
class TreebankEntry:
    """One row of a table of treebanks by systems."""

    name: str
    gold: Path
    systems: Mapping[str, Path]
    scoring: Scoring | None = None


@dataclass(frozen=True)
class Setup:
    """The files and how they are scored."""

    gold: Path | None = None
    systems: tuple[Path, ...] = ()
    train: Path | None = None
    input_format: str | None = None
    encoding: str | None = None
    k_best: bool = False
    scoring: Scoring = field(default_factory=Scoring)
    treebanks: tuple[TreebankEntry, ...] = ()

    @property
    def paths(self) -> list[Path]:
        in_table = (path for entry in self.treebanks for path in (entry.gold, *entry.systems.values()))
        return [path for path in (self.gold, *self.systems, self.train, *in_table) if path]


@dataclass(frozen=True)
class Project:
    setup: Setup = field(default_factory=Setup)
    queries: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()


class _Header(msgspec.Struct):
    format_version: int


class _StoredTreebank(msgspec.Struct):
    name: str
    gold: str
    systems: dict[str, str]
    scoring: Scoring | None = None


class _StoredProject(_Header, forbid_unknown_fields=True):
    """The file's schema. An unknown key is refused, since the next save would drop it."""

    gold: str | None = None
    systems: tuple[str, ...] = ()
    train: str | None = None
    input_format: str | None = None
    encoding: str | None = None
    k_best: bool = False
    scoring: Scoring = msgspec.field(default_factory=Scoring)
    treebanks: tuple[_StoredTreebank, ...] = ()
    queries: dict[str, str] = msgspec.field(default_factory=dict)
    notes: tuple[Note, ...] = ()


def is_project(name: str | os.PathLike[str]) -> bool:
    return os.fspath(name).lower().endswith(SUFFIX)


def dumps(project: Project, path: Path) -> str:
    def relative(file: Path) -> str:
        try:
            return Path(os.path.relpath(file, os.path.abspath(path.parent))).as_posix()
        except ValueError:  # On Windows, a file on another drive has no relative path.
            return str(file)

    setup = project.setup
    stored = _StoredProject(
        FORMAT_VERSION,
        relative(setup.gold) if setup.gold else None,
        tuple(map(relative, setup.systems)),
        relative(setup.train) if setup.train else None,
        setup.input_format,
        setup.encoding,
        setup.k_best,
        setup.scoring,
        tuple(
            _StoredTreebank(
                entry.name,
                relative(entry.gold),
                {name: relative(file) for name, file in entry.systems.items()},
                entry.scoring,
            )
            for entry in setup.treebanks
        ),
        dict(project.queries),
        project.notes,
    )
    return json.dumps(msgspec.to_builtins(stored), indent=1, ensure_ascii=False) + "\n"


def load(path: Path) -> Project:
    remedy = "The file was left as it is. Mend it in an editor, or restore a copy."
    try:
        with path.open("rb") as stream:
            # Unlike msgspec, this gives the line of a slip, and allows a byte order mark.
            document = json.loads(stream.read(_MAX_BYTES))
        version = msgspec.convert(document, _Header).format_version
        if version > FORMAT_VERSION:
            cause = f"The project has format {version}, and this version reads up to {FORMAT_VERSION}."
            raise InputError(str(path), None, cause, "Update treeviewer. The file was left as it is.")
        return _project(_checked(document), path.parent)
    except InputError:
        raise
    except OSError as error:
        raise InputError(
            str(path), None, f"The project cannot be read ({error.strerror}).", "Check the path."
        ) from error
    except json.JSONDecodeError as error:
        raise InputError(str(path), error.lineno, f"The project is damaged: {error.msg}.", remedy) from error
    except (ValueError, msgspec.ValidationError, RecursionError, TreeviewerError) as error:
        cause = str(error).rstrip(".").replace("`$.", "`").replace(" - at ", " at ")
        for original, plain in _WORDING.items():
            cause = cause.replace(original, plain)
        raise InputError(str(path), None, f"The project is damaged: {visible(cause)}.", remedy) from error


def _checked(document: dict[str, Any]) -> _StoredProject:
    # NaN and halves of characters pass the JSON reader, but could not be saved again.
    json.dumps(document, allow_nan=False, ensure_ascii=False).encode()
    known = _StoredProject.__struct_fields__
    given = {key: value for key, value in document.items() if value is not None or key not in known}
    stored = msgspec.convert(given, _StoredProject)
    # msgspec passes over the unknown keys of a dataclass.
    records = [(Scoring, owner.get("scoring") or {}) for owner in (given, *given.get("treebanks", ()))]
    for kind, record in (*records, *((Note, note) for note in given.get("notes", ()))):
        if unknown := record.keys() - {entry.name for entry in fields(kind)}:
            raise ValueError(f"a {kind.__name__.lower()} has the unknown key `{min(unknown)}`")
    if any(note.kind not in KINDS or note.occurrence < 1 or note.length < 1 for note in stored.notes):
        raise ValueError("a note has an unknown kind or an impossible place")
    # Saves merge by uid, so a note that was typed without one needs the same at every reading.
    stored.notes = tuple(
        note if "uid" in record else replace(note, uid=digest(f"{at}{note.version}"))
        for at, (note, record) in enumerate(zip(stored.notes, given.get("notes", ()), strict=True))
    )
    return stored


def _project(stored: _StoredProject, folder: Path) -> Project:
    def file(name: str) -> Path:
        return Path(os.path.abspath(folder / name))

    treebanks = (
        TreebankEntry(
            entry.name,
            file(entry.gold),
            {name: file(path) for name, path in entry.systems.items()},
            entry.scoring,
        )
        for entry in stored.treebanks
    )
    setup = Setup(
        file(stored.gold) if stored.gold else None,
        tuple(map(file, stored.systems)),
        file(stored.train) if stored.train else None,
        stored.input_format,
        stored.encoding,
        stored.k_best,
        stored.scoring,
        tuple(treebanks),
    )
    return Project(setup, stored.queries, stored.notes)
