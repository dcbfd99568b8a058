"""The project file: readable JSON with a format version, and paths relative to itself."""

import json
import math
import os
from collections.abc import Mapping
from dataclasses import MISSING, asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

from treeviewer.base.errors import InputError, TreeviewerError
from treeviewer.comparison.scoring import Scoring
from treeviewer.project.notes import KINDS, Note

SUFFIX = ".treeviewer"
FORMAT_VERSION = 1
_MAX_BYTES = 200 << 20
_JSON_TYPES: dict[object, tuple[type, ...]] = {
    str: (str,),
    str | None: (str, type(None)),
    int: (int,),
    float: (int, float),
    bool: (bool,),
}

T = TypeVar("T", Note, Scoring)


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


@dataclass(frozen=True)
class Project:
    setup: Setup = field(default_factory=Setup)
    queries: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()


def is_project(name: str | os.PathLike[str]) -> bool:
    return os.fspath(name).lower().endswith(SUFFIX)


def dumps(project: Project, path: Path) -> str:
    def relative(file: Path | None) -> str | None:
        try:
            return Path(os.path.relpath(file, os.path.abspath(path.parent))).as_posix() if file else None
        except ValueError:  # On Windows, a file on another drive has no relative path.
            return str(file)

    setup = project.setup
    document = {
        "format_version": FORMAT_VERSION,
        "gold": relative(setup.gold),
        "systems": [relative(file) for file in setup.systems],
        "train": relative(setup.train),
        "input_format": setup.input_format,
        "encoding": setup.encoding,
        "k_best": setup.k_best,
        "scoring": asdict(setup.scoring),
        "treebanks": [
            {
                "name": entry.name,
                "gold": relative(entry.gold),
                "systems": {name: relative(file) for name, file in entry.systems.items()},
                "scoring": entry.scoring and asdict(entry.scoring),
            }
            for entry in setup.treebanks
        ],
        "queries": dict(project.queries),
        "notes": [vars(note) for note in project.notes],
    }
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"


def load(path: Path) -> Project:
    remedy = "The file was left as it is. Mend it in an editor, or restore a copy."
    try:
        with path.open("rb") as stream:
            document = json.loads(stream.read(_MAX_BYTES))
        version = _typed(_typed(document, dict).get("format_version"), int, "format_version")
        if version > FORMAT_VERSION:
            cause = f"The project has format {version}, and this version reads up to {FORMAT_VERSION}."
            raise InputError(str(path), None, cause, "Update treeviewer. The file was left as it is.")
        return _project(document, path.parent)
    except InputError:
        raise
    except OSError as error:
        raise InputError(
            str(path), None, f"The project cannot be read ({error.strerror}).", "Check the path."
        ) from error
    except json.JSONDecodeError as error:
        raise InputError(str(path), error.lineno, f"The project is damaged: {error.msg}.", remedy) from error
    except (ValueError, RecursionError, OverflowError, TreeviewerError) as error:
        raise InputError(
            str(path), None, f"The project is damaged: {str(error).rstrip('.')}.", remedy
        ) from error


def _typed(value: Any, kinds: type | tuple[type, ...], name: str = "its top level") -> Any:
    if not isinstance(value, kinds) or (isinstance(value, float) and not math.isfinite(value)):
        raise ValueError(f"{name} is lacking or of the wrong type")
    if isinstance(value, str):
        value.encode()
    return value


def _record(kind: type[T], values: Any, name: str) -> T:
    """An unknown key is refused, since the next save would drop it."""
    known = {entry.name: entry for entry in fields(kind)}
    for key, value in _typed(values, dict, name).items():
        if key not in known:
            raise ValueError(f"{name} has the unknown key {key!r}")
        _typed(value, _JSON_TYPES.get(known[key].type, (list, type(None))), f"{key} in {name}")
        for item in value if isinstance(value, list) else ():
            _typed(item, str, f"{key} in {name}")
    for key, entry in known.items():
        if key not in values and entry.default is MISSING and entry.default_factory is MISSING:
            raise ValueError(f"{name} lacks {key}")
    return kind(**values)


def _project(document: dict[str, Any], folder: Path) -> Project:
    unread = set(document) - {"format_version"}

    def get(key: str, kind: type, default: Any = None) -> Any:
        unread.discard(key)
        return default if document.get(key) is None else _typed(document[key], kind, key)

    def file(name: Any) -> Path:
        return Path(os.path.abspath(folder / _typed(name, str, "a file name")))

    def treebank(entry: Any) -> TreebankEntry:
        systems = _typed(_typed(entry, dict, "a treebank").get("systems"), dict, "a treebank's systems")
        return TreebankEntry(
            _typed(entry.get("name"), str, "a treebank's name"),
            file(entry.get("gold")),
            {name: file(path) for name, path in systems.items()},
            None if entry.get("scoring") is None else _record(Scoring, entry["scoring"], "scoring"),
        )

    gold, train = get("gold", str), get("train", str)
    setup = Setup(
        file(gold) if gold else None,
        tuple(map(file, get("systems", list, []))),
        file(train) if train else None,
        get("input_format", str),
        get("encoding", str),
        get("k_best", bool, False),
        _record(Scoring, get("scoring", dict, {}), "scoring"),
        tuple(map(treebank, get("treebanks", list, []))),
    )
    notes = tuple(_record(Note, note, "a note") for note in get("notes", list, []))
    if any(note.kind not in KINDS or note.occurrence < 1 or note.length < 1 for note in notes):
        raise ValueError("a note has an unknown kind or an impossible place")
    queries = {name: _typed(query, str, "a query") for name, query in get("queries", dict, {}).items()}
    if unread:
        raise ValueError(f"it has the unknown key {min(unread)!r}")
    return Project(setup, queries, notes)
