"""What the window remembers from one run to the next."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct, field
from msgspec.structs import asdict, fields

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.files import write_file
from treeviewer.base.folders import data_folder
from treeviewer.diagram.layouts.registry import LAYOUTS, SIDE_BY_SIDE
from treeviewer.diagram.sentence.cells import USUAL_ROWS, is_row, reading_aids
from treeviewer.scoring.options import Scoring
from treeviewer.treebank.treebank import Treebank
from treeviewer.workspace.inputs import Inputs

_RECENT = 8
_REMEMBERED = 200


def _key(files: Iterable[Path | str]) -> str:
    return "\n".join(sorted({ascii(os.path.realpath(file)) for file in files}))


class Bookmark(Struct, frozen=True):
    """Where the user left some files."""

    sentence: str = ""
    """Its id, or else its number."""
    word: int = 0
    """The gold word's ID."""
    query: str = ""
    system: str = ""
    list_tab: str = ""
    analysis: str = ""


class Preferences(Struct):
    layout: str = SIDE_BY_SIDE.name
    rows: list[str] = field(default_factory=lambda: list(USUAL_ROWS))
    hidden_rows: list[str] = field(default_factory=list)
    """Those that were switched off, and so no longer show by themselves."""
    theme: str = "system"
    focus: bool = False
    inspector: bool = True
    details: bool = False
    unofficial: bool = False
    scorings: dict[str, dict[str, object]] = field(default_factory=dict)
    """The scoring of the files that were not left with the official one."""
    bookmarks: dict[str, Bookmark] = field(default_factory=dict)
    recent: list[list[str]] = field(default_factory=list)
    """Each is a project, or a gold file and its systems."""
    figure: dict[str, str | bool | int] = field(default_factory=dict)
    geometry: str = ""
    splitters: list[str] = field(default_factory=list)
    pooled: list[str] = field(default_factory=list)
    """The gold folders that were last opened as one corpus."""
    folder: str = ""
    export_folder: str = ""
    author: str = ""
    """Who signs new notes, where not the login name."""

    @staticmethod
    def _path() -> Path:
        return data_folder() / "settings.json"

    @classmethod
    def load(cls) -> "Preferences":
        """A setting that cannot be read takes its default."""
        preferences = cls()
        try:
            stored = msgspec.convert(json.loads(cls._path().read_bytes()), dict[str, object])
        except (OSError, ValueError, msgspec.ValidationError, RecursionError):
            return preferences
        for setting in fields(cls):
            with suppress(KeyError, ValueError, msgspec.ValidationError):
                setattr(preferences, setting.name, msgspec.convert(stored[setting.name], setting.type))
        preferences.layout = preferences.layout if preferences.layout in LAYOUTS else cls().layout
        preferences.rows = list(filter(is_row, preferences.rows))
        preferences.recent = [files for files in preferences.recent if files]
        # Version 0.1.0 had one scoring for all files. It goes to the files that were opened last.
        if "scorings" not in stored and preferences.recent and isinstance(old := stored.get("scoring"), dict):
            with suppress(ValueError):
                preferences.scorings = {_key(preferences.recent[0]): old} if old else {}
        return preferences

    def save(self) -> None:
        with suppress(OSError, TreeviewerError):  # Losing a setting is not worth a dialog.
            self._path().parent.mkdir(parents=True, exist_ok=True)
            write_file(self._path(), json.dumps(msgspec.to_builtins(self), indent=1))

    def rows_for(self, gold: Treebank) -> tuple[str, ...]:
        return (
            *self.rows,
            *(name for name in reading_aids(gold) if name not in self.rows + self.hidden_rows),
        )

    def scoring_for(self, files: Iterable[Path]) -> Scoring:
        """As these very files were last scored. New files start with the official scoring."""
        try:
            return msgspec.convert(self.scorings.get(_key(files), {}), Scoring)
        except (ValueError, msgspec.ValidationError, TreeviewerError):
            return Scoring()

    def keep_scoring(self, files: Iterable[Path], scoring: Scoring) -> None:
        key = _key(files)
        self.scorings.pop(key, None)
        if key and scoring != Scoring():
            kept = [*self.scorings.items(), (key, json.loads(json.dumps(asdict(scoring))))]
            self.scorings = dict(kept[-_REMEMBERED:])

    def bookmark_for(self, files: Iterable[Path]) -> Bookmark | None:
        return self.bookmarks.get(_key(files))

    def keep_bookmark(self, files: Iterable[Path], bookmark: Bookmark) -> None:
        if key := _key(files):
            self.bookmarks.pop(key, None)
            self.bookmarks = dict([*self.bookmarks.items(), (key, bookmark)][-_REMEMBERED:])

    def keep_pooling(self, inputs: Inputs) -> None:
        if inputs.gold.path and (inputs.is_pooled or inputs.treebanks):
            folder = str(inputs.gold.path if inputs.is_pooled else inputs.gold.path.parent)
            others = [other for other in self.pooled if other != folder]
            self.pooled = [folder, *others][:_REMEMBERED] if inputs.is_pooled else others

    def opened(self, files: list[str]) -> None:
        self.recent = [files, *(other for other in self.recent if other != files)][:_RECENT]
        self.folder = str(Path(files[0]).parent)
