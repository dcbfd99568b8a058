"""The project file: readable JSON with a format version, and paths relative to itself."""

import json
import os
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, field

from treeviewer.base.errors import InputError, TreeviewerError, quoted
from treeviewer.base.files import when_free
from treeviewer.base.options import changed
from treeviewer.base.records import replace
from treeviewer.base.text import visible
from treeviewer.formats.reading import ReadOptions
from treeviewer.project.exports import Export, completed, with_current_keys
from treeviewer.project.notes import CORRECTED_COLUMNS, CORRECTION, KINDS, Note, digest, is_cell_value
from treeviewer.scoring.options import Scoring
from treeviewer.scoring.tag_differences import CELLS

Record = TypeVar("Record", bound=Struct)

SUFFIX = ".treeviewer"
FORMAT_VERSION = 3
_ALWAYS_WRITTEN = "gold systems train input_format encoding k_best scoring treebanks queries".split()
"""The other keys are written only where they do not have their default."""
_OPTIONAL_IN_NOTES = ("kept", "cells", "author", "date", "column", "words", "twins", "system", "file")
"""These keys are written only where they are used."""
_CONFLICT = re.compile(
    r"^<{7}[^\n]*\n(?P<ours>.*?)(?:^\|{7}.*?)?^={7}\r?\n(?P<theirs>.*?)^>{7}[^\n]*\n?", re.M | re.S
)
_MEND = "The file was not changed. Fix it in an editor, or restore a copy."
_MAX_BYTES = 200 << 20
_CHUNK = 1 << 16
_WORDING = {
    "Object contains unknown field": "it has the unknown key",
    "Object missing required field": "it lacks the key",
    "JSON is malformed": "it is not valid JSON",
    "Input data was truncated": "it ends too early",
    "Expected": "a value has the wrong type, expected",
}


class TreebankEntry(Struct, frozen=True):
    """One row of a table of treebanks by systems."""

    name: str
    gold: Path
    systems: Mapping[str, Path]
    scoring: Scoring | None = None


class Lineup(Struct, frozen=True):
    """How runs make up systems, and which of those stand side by side. A run in no group is a system."""

    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The names of each group's runs."""
    baseline: str | None = None
    hidden: tuple[str, ...] = ()

    def systems(self, runs: Sequence[str]) -> dict[str, list[str]]:
        """Each system with those of these runs that it has. A group stands where its first run does."""
        group_of = {run: group for group, members in self.groups.items() for run in members}
        systems: dict[str, list[str]] = {}
        for run in runs:
            systems.setdefault(group_of.get(run, run), []).append(run)
        return systems

    def among(self, runs: Sequence[str]) -> "Lineup":
        """Without what it says of other runs."""
        systems = self.systems(runs)
        return Lineup(
            {name: tuple(members) for name, members in systems.items() if name in self.groups},
            self.baseline if self.baseline in systems else None,
            tuple(name for name in self.hidden if name in systems),
        )


def check_names(runs: Sequence[str], lineup: Lineup) -> None:
    names = [*runs, *lineup.groups]
    if not all(isinstance(name, str) and name.strip() for name in names):
        raise TreeviewerError("A system's name is empty or is not text. Give each system a name.")
    if twice := [name for name in names if names.count(name) > 1]:
        raise TreeviewerError(f"Two systems are called {quoted(twice[0])}. Give each a different name.")
    members = [run for group in lineup.groups.values() for run in group]
    if strays := [run for run in members if run not in runs or members.count(run) > 1]:
        raise TreeviewerError(f"The run {quoted(strays[0])} is in two groups, or is not one of the systems.")
    systems = lineup.systems(runs)
    if unknown := [name for name in (lineup.baseline, *lineup.hidden) if name and name not in systems]:
        raise TreeviewerError(f"No system is called {quoted(unknown[0])}. There are: {', '.join(systems)}.")


class FileSettings(Struct, frozen=True, kw_only=True):
    """How the files are named, grouped and read. A project stores each field as it is."""

    treebanks: tuple[TreebankEntry, ...] = ()
    """Where the files are one row of a table of treebanks by systems, that table."""
    treebank_groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The names of each group's treebanks. A group has averages of its own."""
    names: tuple[str, ...] = ()
    """One for each system file, where they are not called after their files."""
    lineup: Lineup = field(default_factory=Lineup)
    gold_name: str | None = None
    """Where the gold is one of two equals, such as annotators, what it is called."""
    options: ReadOptions = field(default_factory=ReadOptions)

    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in FileSettings.__struct_fields__}


class Setup(FileSettings, frozen=True):
    """The files by their paths, and how they are scored."""

    gold: Path | None = None
    systems: tuple[Path, ...] = ()
    train: Path | None = None
    scoring: Scoring = field(default_factory=Scoring)

    @property
    def paths(self) -> list[Path]:
        in_table = (path for entry in self.treebanks for path in (entry.gold, *entry.systems.values()))
        return [path for path in (self.gold, *self.systems, self.train, *in_table) if path]


class Project(Struct, frozen=True):
    setup: Setup = field(default_factory=Setup)
    queries: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
    exports: Mapping[Path, Export] = field(default_factory=dict)
    """By the file that each is written to."""

    @property
    def corrections(self) -> tuple[Note, ...]:
        return tuple(note for note in self.notes if note.kind == CORRECTION)


class MergeConflictError(InputError):
    """A project in which git has left its conflict marks."""

    sides: tuple[Project, ...] = ()
    """The project as each branch has it."""


class _Header(Struct):
    format_version: int


_PARTS: dict[str, type[Struct]] = {"setup": Setup, "lineup": Lineup, "options": ReadOptions}
"""The file is flat: the fields of these records are its own keys."""


def _is_key(name: str) -> bool:
    return name not in _PARTS and name != "strict"  # That option holds for one run only.


def is_project(name: str | os.PathLike[str]) -> bool:
    return os.fspath(name).lower().endswith(SUFFIX)


def _relative(file: Path, project: Path) -> str:
    """The way from the project's real folder, so that it holds through whichever link that is reached."""
    real_folder = Path(os.path.realpath(project)).parent
    try:
        name = os.path.relpath(file, os.path.abspath(project.parent))
        if os.path.realpath(real_folder / name) != os.path.realpath(file):
            name = os.path.relpath(Path(os.path.realpath(file.parent), file.name), real_folder)
    except ValueError:  # On Windows, a file on another drive has no relative path.
        return str(file)
    return Path(name).as_posix()


def _absolute(name: str, project: Path, version: int) -> Path:
    """Spelled as the project's own path is, unless a link makes that another file."""
    spelled = Path(os.path.abspath(project.parent / name))
    real = Path(os.path.abspath(Path(os.path.realpath(project)).parent / name))
    # Before format 3, a path was counted from the folder as it was spelled.
    is_meant = os.path.realpath(spelled) == os.path.realpath(real) or (
        version < 3
        and (os.path.exists(spelled) or (not os.path.exists(real) and os.path.isdir(spelled.parent)))
    )
    return spelled if is_meant else real


def _keys_of(record: Struct) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    used = changed(record)
    for name in record.__struct_fields__:
        if name in _PARTS:
            keys |= _keys_of(getattr(record, name))
        elif _is_key(name) and (name in used or name in _ALWAYS_WRITTEN):
            keys[name] = getattr(record, name)
    return keys


def _take(record: type[Record], keys: dict[str, Any], path_of: Callable[[type, Any], Path]) -> Record:
    """A record from those of the keys that are its own, which are removed. Null stands for the default."""
    names = record.__struct_fields__
    own = {name: value for name in filter(_is_key, names) if (value := keys.pop(name, None)) is not None}
    parts = {name: _take(_PARTS[name], keys, path_of) for name in names if name in _PARTS}
    return msgspec.structs.replace(msgspec.convert(own, record, dec_hook=path_of), **parts)


def dumps(project: Project, path: Path) -> str:
    keys = (
        {"format_version": FORMAT_VERSION}
        | dict.fromkeys(_ALWAYS_WRITTEN)
        | _keys_of(replace(project, notes=()))
    )
    document = msgspec.to_builtins(keys, enc_hook=lambda file: _relative(file, path))
    rest = json.dumps(document, indent=1, ensure_ascii=False).removesuffix("\n}")
    return f'{rest},\n "notes": [{_note_lines(project.notes)}\n ]\n}}\n'


def _note_lines(notes: Sequence[Note]) -> str:
    """One line for each note, by author and uid. Git cannot merge two branches that both add at the end."""
    lines, order = [], 0
    for note in notes:
        order = note.order or order + 1
        # As they are read, or the line would change at the next save.
        keys = msgspec.to_builtins(replace(note, order=order, dx=float(note.dx), dy=float(note.dy)))
        used = {key: value for key, value in keys.items() if value or key not in _OPTIONAL_IN_NOTES}
        lines.append((note.author, note.uid, json.dumps(used, ensure_ascii=False)))
    return ",".join(f"\n  {line}" for _, _, line in sorted(lines))


def load(path: Path) -> Project:
    try:
        with when_free(lambda: path.open("rb")) as stream:
            # One read would set aside the whole limit, and Windows commits all that is asked for.
            content = b"".join(islice(iter(lambda: stream.read(_CHUNK), b""), _MAX_BYTES // _CHUNK))
        text = content.decode(json.detect_encoding(content))
    except OSError as error:
        raise InputError(
            str(path), None, f"The project cannot be read ({error.strerror}).", "Check the path."
        ) from error
    except ValueError as error:
        raise InputError(str(path), None, f"The project is damaged: {error}.", _MEND) from error
    if (mark := text.find("\n<<<<<<<")) >= 0 or text.startswith("<<<<<<<"):
        raise _merge_conflict(text, path, line=text.count("\n", 0, mark + 1) + 1)
    return _parsed(text, path)


def _merge_conflict(text: str, path: Path, line: int) -> MergeConflictError:
    cause = "The project has git's conflict marks: two branches changed the same lines."
    remedy = (
        "Keep one side, as with git checkout --ours, and open the project in the window. "
        "It then offers the notes of the other side."
    )
    sides = []
    for side in ("ours", "theirs"):
        with suppress(InputError):
            sides.append(_parsed(_CONFLICT.sub(rf"\g<{side}>", text), path))
    error = MergeConflictError(str(path), line, cause, remedy if len(sides) == 2 else _MEND)
    error.sides = tuple(sides)
    return error


def _parsed(text: str, path: Path) -> Project:
    try:
        document = msgspec.json.decode(text, type=dict[str, Any])
        version = msgspec.convert(document, _Header).format_version
        if version > FORMAT_VERSION:
            cause = f"The project has format {version}, and this version reads up to {FORMAT_VERSION}."
            raise InputError(str(path), None, cause, "Update treeviewer. The file was left as it is.")
        return _project(document, path, version)
    except InputError:
        raise
    except (ValueError, msgspec.DecodeError, RecursionError, TreeviewerError) as error:
        cause, line = str(error).rstrip(".").replace("`$.", "`").replace(" - at ", " at "), None
        if byte := re.search(r" \(byte (\d+)\)$", cause):
            cause, line = cause[: byte.start()], text.encode().count(b"\n", 0, int(byte[1])) + 1
        elif cause == "Input data was truncated":
            line = text.count("\n") + 1
        for original, plain in _WORDING.items():
            cause = cause.replace(original, plain)
        raise InputError(str(path), line, f"The project is damaged: {visible(cause)}.", _MEND) from error


def _project(document: dict[str, Any], path: Path, version: int) -> Project:
    def path_of(_: type, name: object) -> Path:
        if not isinstance(name, str):
            raise TypeError("Expected `str`")
        return _absolute(name, path, version)

    empty = [key for key in ("gold", "train", "gold_name") if document.get(key) == ""]
    keys = {key: value for key, value in document.items() if key not in ("format_version", *empty)}
    if version < 3:  # Then `encoding` was of whichever files are not Unicode.
        keys["gold_encoding"] = keys.get("gold_encoding") or keys.get("encoding")
    project = _take(Project, keys, path_of)
    if keys:  # The next save would drop the key.
        raise ValueError(f"it has the unknown key `{next(iter(keys))}`")
    if version < 3 and project.exports:
        exports = {name: completed(export, document) for name, export in document["exports"].items()}
        project = replace(project, exports=msgspec.convert(exports, dict[Path, Export], dec_hook=path_of))
    setup = project.setup
    in_table = list(dict.fromkeys(name for entry in setup.treebanks for name in entry.systems))
    systems = {*in_table, *setup.names, *setup.lineup.groups, *(file.stem for file in setup.systems)}
    # msgspec 0.22 leaves the keys of a mapping as text.
    by_path = {path_of(Path, os.fspath(file)): one for file, one in project.exports.items()}
    project = replace(
        project, exports={file: with_current_keys(one, systems) for file, one in by_path.items()}
    )
    if setup.names or setup.lineup != Lineup():
        if not in_table and len(setup.names) != len(setup.systems):
            raise ValueError("`names` must have a name for each of `systems`")
        check_names(in_table or setup.names, setup.lineup)
    return replace(project, notes=_checked_notes(project.notes, document.get("notes") or ()))


def _checked_notes(stored: Sequence[Note], records: Sequence[Mapping[str, Any]]) -> tuple[Note, ...]:
    """In their order, each with a uid of its own. `records` are the same notes as the file has them."""
    if any(note.kind not in KINDS or note.occurrence < 1 or note.length < 1 for note in stored):
        raise ValueError("a note has an unknown kind or an impossible place")
    for cell in (cell for note in stored for cell in note.cells):
        if cell.column not in CORRECTED_COLUMNS or not is_cell_value(cell.column, cell.value):
            raise ValueError(f"a correction cannot put {quoted(cell.value)} into {quoted(cell.column)}")
    if any(note.column and (note.column not in CELLS or note.kind != "verdict") for note in stored):
        raise ValueError(f"a note's `column` is only for verdicts, and must be one of {', '.join(CELLS)}")
    notes: dict[str, Note] = {}
    for at, (note, record) in enumerate(zip(stored, records, strict=True)):
        # Saves merge by uid, so a note that lacks one of its own needs the same at every reading.
        uid = note.uid if "uid" in record and note.uid not in notes else digest(f"{at}{note.version}")
        notes[uid] = (
            note if uid == note.uid and note.order else replace(note, uid=uid, order=note.order or at + 1)
        )
    return tuple(sorted(notes.values(), key=lambda note: note.order))
