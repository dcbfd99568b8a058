"""What the window remembers from one run to the next."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path

import msgspec

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.files import write_file
from treeviewer.base.folders import data_folder
from treeviewer.comparison.scoring import Scoring
from treeviewer.figures.layout import LAYOUTS
from treeviewer.sentence.view import CELLS

_RECENT = 8


@dataclass
class Preferences:
    layout: str = "side-by-side"
    rows: list[str] = field(default_factory=lambda: ["upos"])
    theme: str = "system"
    focus: bool = False
    inspector: bool = True
    unofficial: bool = False
    scoring: dict[str, str | bool] = field(default_factory=dict)
    recent: list[list[str]] = field(default_factory=list)
    """Each is a project, or a gold file and its systems."""
    figure: dict[str, str | bool | int] = field(default_factory=dict)
    geometry: str = ""
    splitters: list[str] = field(default_factory=list)
    folder: str = ""
    export_folder: str = ""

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
        preferences.layout = preferences.layout if preferences.layout in LAYOUTS else cls.layout
        preferences.rows = [name for name in CELLS if name in preferences.rows]
        preferences.recent = [files for files in preferences.recent if files]
        return preferences

    def save(self) -> None:
        with suppress(OSError, TreeviewerError):  # Losing a setting is not worth a dialog.
            self._path().parent.mkdir(parents=True, exist_ok=True)
            write_file(self._path(), json.dumps(asdict(self), indent=1))

    def default_scoring(self) -> Scoring:
        try:
            return msgspec.convert(self.scoring, Scoring)
        except (msgspec.ValidationError, TreeviewerError):
            return Scoring()

    def keep_scoring(self, scoring: Scoring) -> None:
        """Only the conventions that suit any treebank."""
        self.scoring = {name: getattr(scoring, name) for name in ("punct", "mwe", "labels", "ignore_case")}

    def opened(self, files: list[str]) -> None:
        self.recent = [files, *(other for other in self.recent if other != files)][:_RECENT]
        self.folder = str(Path(files[0]).parent)
