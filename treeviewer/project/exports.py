"""A table, chart or figure that the project keeps, with all that is needed to make it again."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from treeviewer.base.files import same_file
from treeviewer.base.records import replace
from treeviewer.project.notes import Note
from treeviewer.project.printing import Printing
from treeviewer.scoring.options import Scoring


class KeptTable(Struct, frozen=True, forbid_unknown_fields=True):
    """An analysis. The file's ending tells whether it is written as a table or as a chart."""

    analysis: str
    options: dict[str, str] = field(default_factory=dict)
    printing: Printing = field(default_factory=Printing)
    seed: int | None = None
    sort: str | None = None
    """The key of the column that orders the rows, where they are not in the analysis's own order."""
    descending: bool = False


class KeptFigure(Struct, frozen=True, forbid_unknown_fields=True):
    place: Note
    """The sentence, and the selected word if any. They are found again as a note's are."""
    options: dict[str, Any] = field(default_factory=dict)
    """Those of `FigureOptions` that are not the default."""
    others: tuple[str, ...] = ()
    """The systems that are drawn beside the current one."""
    notes: tuple[tuple[int, str], ...] = ()
    """Callouts by gold ID."""
    enhanced: bool = False
    predicate: int | None = None
    standalone: bool = False
    forms: tuple[str, ...] = ()
    """The sentence's words when the figure was kept. Its IDs are of these, and follow them."""
    project_notes: tuple[Note, ...] = ()
    """Copies of those that it shows, so that a later note does not get into a paper unseen."""


class Export(Struct, frozen=True, forbid_unknown_fields=True):
    table: KeptTable | None = None
    figure: KeptFigure | None = None
    system: str | None = None
    versus: str | None = None
    where: str = ""
    treebank: str | None = None
    treebanks: tuple[str, ...] | None = None
    """For a table over several treebanks, their names; empty for all. `treebank` is then one of them."""
    scoring: Scoring = field(default_factory=Scoring)
    table_scoring: Scoring | None = None
    """Where its treebank has a scoring of its own, that of the other treebanks."""
    suspect_method: str = "whole-rule"
    baseline: str | None = None
    hidden: tuple[str, ...] = ()
    gaps: dict[str, int] | None = None
    """For each file that it reads, how many sentences were missing or cut short when it was kept."""
    pool: bool = False

    def __post_init__(self) -> None:
        if (self.table is None) == (self.figure is None):
            raise ValueError("an export needs either a table or a figure")

    def renamed(self, names: Mapping[str, str]) -> "Export":
        """With systems from their old names to their new ones."""

        def new(name: str) -> str:
            return names.get(name, name)

        def column(key: str) -> str:
            kind, colon, system = key.partition(":")
            return names.get(key, kind + colon + new(system))

        table, figure = self.table, self.figure
        if table:
            options = {
                key: new(value) if key == "baseline" else value for key, value in table.options.items()
            }
            printing = replace(table.printing, show=tuple(map(column, table.printing.show)))
            table = replace(table, options=options, printing=printing, sort=table.sort and column(table.sort))
        return replace(
            self,
            table=table,
            figure=figure and replace(figure, others=tuple(map(new, figure.others))),
            system=self.system and new(self.system),
            versus=self.versus and new(self.versus),
            baseline=self.baseline and new(self.baseline),
            hidden=tuple(map(new, self.hidden)),
        )


def moved(exports: Mapping[Path, Export], old: Path, new: Path) -> dict[Path, Export]:
    """For a copy of the project in the folder `new`. None is written to a file of the original's."""
    if same_file(old, new):
        return dict(exports)
    result: dict[Path, Export] = {}
    for path, export in exports.items():
        shared = next((folder for folder in (old, *old.parents) if path.is_relative_to(folder)), path.parent)
        target = new / path.relative_to(shared)
        while target in exports or target in result:
            target = target.with_stem(f"{target.stem}-copy")
        result[target] = export
    return result


def with_current_keys(export: Export, systems: Collection[str]) -> Export:
    """An export may choose or sort its columns by keys that have been renamed since it was kept."""
    if (table := export.table) is None:
        return export
    keys = {"smallest_detectable": "margin_of_error"}
    if table.analysis in ("causes", "oracle") and "own" not in systems:
        keys["own"] = "mistakes" if table.analysis == "causes" else "score"
    numbered = [
        key for key in (*table.printing.show, table.sort or "") if re.fullmatch(r"system\d{1,4}", key)
    ]
    if table.analysis == "treebanks" and not all(key in systems for key in numbered):
        # system0 was the key of column 2. Where systems have these very names, their columns are meant.
        keys |= {key: str(int(key.removeprefix("system")) + 2) for key in numbered}
    printing = replace(table.printing, show=tuple(keys.get(key, key) for key in table.printing.show))
    sort = table.sort and keys.get(table.sort, table.sort)
    return replace(export, table=replace(table, printing=printing, sort=sort))


def completed(export: dict[str, Any], project: dict[str, Any]) -> dict[str, Any]:
    """An export of format 2, which took from the project whatever it did not name."""
    departures, shared = export.get("scoring") or {}, project.get("scoring") or {}
    entries = (entry for entry in project.get("treebanks") or () if entry["name"] == export.get("treebank"))
    own = next((entry.get("scoring") for entry in entries), None)
    export = export | {
        "scoring": (own or shared) | departures,
        "table_scoring": shared | departures if own else None,
        "baseline": project.get("baseline"),
        "hidden": project.get("hidden") or (),
    }
    if figure := export.get("figure"):
        place = figure["place"]
        notes = [
            note | {"author": "", "date": ""}
            for note in project.get("notes") or ()
            if note["sentence"] == place["sentence"] or note.get("sent_id") == (place.get("sent_id") or "")
        ]
        export["figure"] = figure | {"project_notes": notes}
    return export
