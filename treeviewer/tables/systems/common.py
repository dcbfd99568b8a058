"""The columns, notes and links that the tables of several systems share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from treeviewer.base.columns import Floats, Mask
from treeviewer.query.building import (
    equals,
    link_to,
)
from treeviewer.query.link import NO_LINK, Link
from treeviewer.query.syntax import Node
from treeviewer.scoring.counts import MEASURES, Counts, titled
from treeviewer.scoring.statistics.runs import MeanCounts
from treeviewer.tables.sheets.sheet import MEAN_AND_DEVIATION, Column
from treeviewer.workspace.system_comparison import SystemComparison

DAGGER = "†"
_FEW_RUNS = 5


def numbers(key: str, values: Floats) -> pl.Series:
    return pl.Series(key, values, pl.Float64).fill_nan(None)


def are_best(figures: Floats, *, is_cost: bool) -> Mask:
    """`figures` is by row and system. Where all systems are equal, none is the best."""
    gains = -figures if is_cost else figures
    best, worst = (extreme.reduce(gains, axis=1)[:, None] for extreme in (np.fmax, np.fmin))
    found: Mask = np.isclose(gains, best, 0, 1e-9) & ~np.isclose(best, worst, 0, 1e-9)
    return found


def span(interval: tuple[float, float] | None, sign: str = "") -> str | None:
    return interval and f"{interval[0]:{sign}.2f} to {interval[1]:{sign}.2f}"


def interval_column(title: str, help: str) -> Column:
    return Column("interval", title, "figure", help, bounds=("interval_low", "interval_high"))


def interval_cells(interval: tuple[float, float] | None, sign: str = "") -> dict[str, Any]:
    low, high = interval or (None, None)
    return {"interval": span(interval, sign), "interval_low": low, "interval_high": high}


def gap_columns(upper: float | None) -> list[Column]:
    help = f"Percent of the way from the first system to {upper}"
    return [] if upper is None else [Column("gap", "Gap closed", "difference", help)]


def score_column(compared: SystemComparison, metric: str) -> Column:
    return Column(
        metric,
        titled(metric, compared.measure),
        "score",
        MEASURES[compared.measure],
        deviation=f"{metric}_sd" if compared.workspace.groups else "",
    )


def score_cells(metrics: Mapping[str, Counts]) -> dict[str, Any]:
    deviations = {f"{name}_sd": one.sd for name, one in metrics.items() if isinstance(one, MeanCounts)}
    return {name: counts.score for name, counts in metrics.items()} | deviations


def runs_note(systems: Mapping[str, Sequence[str]], *, of_chart: bool = False) -> str:
    """What the numbers of groups are. Nothing where no system has several runs."""
    shown = "Mean" if of_chart else MEAN_AND_DEVIATION
    sizes = {name: len(runs) for name, runs in systems.items()}
    if set(sizes.values()) <= {1}:
        return ""
    if len(set(sizes.values())) == 1:
        return f"{shown} of {max(sizes.values())} runs."
    listed = ", ".join(f"{name}: {size}" for name, size in sizes.items())
    return f"{shown} of the runs ({listed})."


def runs_caution(systems: Mapping[str, Sequence[str]]) -> str:
    """What a test cannot know of the variance between training runs. It goes with every verdict."""
    fewest = min(map(len, systems.values()))
    if fewest == 1:
        return "A single run is taken as fixed, which makes its tests optimistic."
    return "So few runs say little about their variance." if fewest < _FEW_RUNS else ""


def pair_link(
    systems: Mapping[str, Sequence[str]], a: str, b: str, metric: str, meant: str | None, *changes: str
) -> Link:
    """A group opens its first run. `change` is by LAS, so only there do counts lead to their words."""
    before, after = systems[a][0], systems[b][0]
    return (
        change_link(before, after, changes, meant) if metric == "LAS" else Link(system=after, versus=before)
    )


def change_link(
    before: str,
    after: str,
    changes: Sequence[str],
    meant: str | None,
    *narrowing: Node,
    field: str = "change",
) -> Link:
    """Opens the words that changed so. A system that the selection is `meant` of stays the current one."""
    if meant in (None, after):
        return link_to(*narrowing, equals(field, *changes), system=after, versus=before)
    if meant != before:
        return NO_LINK
    backwards = ({"fixed": "broken", "broken": "fixed"}[change] for change in changes)
    return link_to(*narrowing, equals(field, *backwards), system=before, versus=after)
