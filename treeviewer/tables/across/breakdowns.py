"""A breakdown with a column for each treebank, and its chart with a dot for each."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from treeviewer.base.columns import Floats, Ints
from treeviewer.base.errors import counted
from treeviewer.base.records import replace
from treeviewer.query.link import NO_LINK
from treeviewer.tables.across.figures import FEW_WORDS, FiguresAcross
from treeviewer.tables.across.grid import left_out_note, other_settings_note
from treeviewer.tables.sheets.chart import DOTS_NOTE, Chart
from treeviewer.tables.sheets.sheet import Column, Sheet
from treeviewer.tables.systems.common import are_best, numbers, runs_note
from treeviewer.workspace.sides import Sides

_FEW = "?"
_CHARTED = 16
_IN_PAPER = 8
"""With more treebanks, a paper's table has only the means."""


def _means(found: FiguresAcross, treebanks: Sequence[str]) -> Floats:
    """By key and system."""
    return np.column_stack(
        [
            grid.mean(treebanks) if found.is_whole(system, treebanks) else np.full(len(found.keys), np.nan)
            for system, grid in found.grids.items()
        ]
    )


def _mean_column(
    key: str, title: str, help: str, means: Floats, *, is_cost: bool
) -> tuple[Column, pl.Series]:
    bold = are_best(means, is_cost=is_cost).ravel()
    return Column(key, title, "score", help, bold=lambda row: bool(bold[row])), numbers(key, means.ravel())


def _treebank_column(found: FiguresAcross, at: int, name: str) -> tuple[Column, pl.Series]:
    grids = list(found.grids.values())
    values = np.column_stack([grid.values[:, at] for grid in grids]).ravel()
    is_light = np.column_stack([grid.weights[:, at] < 1 for grid in grids]).ravel() & ~np.isnan(values)
    column = Column(
        f"treebank:{name}",
        name,
        "score",
        found.about.measure,
        links=lambda row: grids[row % len(grids)].link(row // len(grids), at),
        marks=lambda row: _FEW if is_light[row] else None,
        detail=len(found.treebanks) > _IN_PAPER,
    )
    return column, numbers(column.key, values)


def breakdown_sheet(found: FiguresAcross) -> Sheet:
    """With several systems, each key has a row for each."""
    about, systems, means = found.about, list(found.systems), _means(found, found.treebanks)
    say = Sides(found.study.inputs.gold_name, systems[0] if len(systems) == 1 else "the system").say
    about = replace(about, subject=say(about.subject), measure=say(about.measure))
    names = [key.label for key in found.keys.values()]
    if about.is_cost:  # These rows are named by the program, and not by values in the files.
        names = list(map(say, names))
    labels = [name for name in names for _ in systems]
    parts = [(Column("key", about.subject), pl.Series("key", labels, pl.String))]
    if len(systems) > 1:
        parts.append((Column("system", "System"), pl.Series("system", systems * len(found.keys), pl.String)))
    parts.append(_mean_column("mean", "Mean", "Over the treebanks", means, is_cost=about.is_cost))
    for name, members in found.study.inputs.studied_groups.items():
        help, of_group = f"The mean over {', '.join(members)}", _means(found, members)
        parts.append(_mean_column(f"group:{name}", name, help, of_group, is_cost=about.is_cost))
    if not about.is_cost:
        having = np.column_stack([(~np.isnan(grid.values)).sum(axis=1) for grid in found.grids.values()])
        column = Column("treebanks", "Treebanks", "count", "The treebanks that have a figure in this row")
        parts.append((column, pl.Series(column.key, having.ravel(), pl.Int64)))
    parts += [_treebank_column(found, at, name) for at, name in enumerate(found.treebanks)]
    subject = about.subject if about.subject.islower() else about.subject[0].lower() + about.subject[1:]
    shown = _charted(found)
    return Sheet(
        f"{about.measure} by {subject} and treebank",
        [column for column, _ in parts],
        pl.DataFrame([values for _, values in parts]),
        _note(
            found,
            f"{about.measure}, with the mean over {counted(len(found.scored), 'treebank')}.",
            f"A score marked {_FEW}",
        ),
        found.signature,
        Chart(
            "spread",
            [names[key] for key in shown],
            [
                grid.series(name, shown.tolist(), means[:, at])
                for at, (name, grid) in enumerate(found.grids.items())
            ],
            about.subject,
            about.measure if about.is_cost else f"{about.measure} (%)",
        ),
        system=systems[0] if len(systems) == 1 else "",
        own_chart_note=_note(found, DOTS_NOTE, "A hollow dot", shown),
        row_links=lambda _: NO_LINK,
        counted_by="key",
    )


def _charted(found: FiguresAcross) -> Ints:
    """The largest keys, in the table's order."""
    sizes = np.array([found.sizes[key] for key in found.keys], np.int64)
    return np.sort(np.argsort(-sizes, kind="stable")[:_CHARTED])


def _note(found: FiguresAcross, start: str, light: str, keys: Ints | slice = slice(None)) -> str:
    notes = [start, runs_note(found.systems, of_chart=True)]
    if any(grid.is_light[keys].any() for grid in found.grids.values()):
        notes.append(
            f"{light} is based on fewer than {FEW_WORDS} words, and has proportionally less weight in a mean."
        )
    notes.append(left_out_note(found.left_out))
    if partial := [name for name in found.systems if not found.is_whole(name, found.treebanks)]:
        notes.append(f"No mean for {', '.join(partial)}, since another system has more treebanks.")
    return " ".join(filter(None, [*notes, other_settings_note(found.signatures, found.signature)]))
