"""The systems along an axis, such as epochs or training sizes."""

import math
import re
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from treeviewer.base.errors import TreeviewerError, counted, quoted
from treeviewer.base.records import replace
from treeviewer.query.link import Link
from treeviewer.scoring.statistics.keyed import Interval
from treeviewer.tables.sheets.chart import Chart
from treeviewer.tables.sheets.sheet import Column, Row, Sheet
from treeviewer.tables.systems.average_ranking import average_ranking_sheet
from treeviewer.tables.systems.common import (
    interval_cells,
    interval_column,
    runs_note,
    score_cells,
    score_column,
)
from treeviewer.tables.systems.treebanks import Collection
from treeviewer.workspace.system_comparison import SystemComparison

SCALES = {"auto": "Automatic axis", "linear": "Linear", "log": "Logarithmic", "names": "By name"}
_NUMBER = re.compile(r"(\d+(?:\.\d+)?(?:[eE]-?\d+)?(?:[kKM](?![A-Za-z]))?)")
_DECIMAL_POINT = re.compile(r"(\.|\d[,p]|(?<![\d.])0[-_])$")
_FACTORS = {"k": 1e3, "K": 1e3, "M": 1e6}
_WIDE_RANGE = 20


def _number(text: str) -> float:
    return float(text[:-1]) * _FACTORS[text[-1]] if text[-1:] in _FACTORS else float(text)


def _is_ambiguous(before: str, written: Sequence[str]) -> bool:
    """Whether the digits may be decimals, as in drop.25, drop0_25 and drop025, or a version, as in v1.10."""
    is_padded = any(re.match(r"0\d|\d+\.\d+0$", text) for text in written)
    return bool(_DECIMAL_POINT.search(before)) or (is_padded and len(set(map(len, written))) > 1)


def numbers_in(names: Sequence[str]) -> list[float]:
    """Where the names differ in one number and in nothing else, that number."""
    parts = [_NUMBER.split(name) for name in names]
    if len(set(map(len, parts))) > 1:
        return []
    differing = [at for at, texts in enumerate(zip(*parts, strict=True)) if len(set(texts)) > 1]
    if len(differing) != 1 or differing[0] % 2 == 0:
        return []
    written = [texts[differing[0]] for texts in parts]
    if _is_ambiguous("".join(parts[0][: differing[0]]), written):
        return []
    numbers = list(map(_number, written))
    return numbers if all(map(math.isfinite, numbers)) else []


def _typed(axis: str, systems: int) -> list[float]:
    try:
        numbers = [_number(text.strip()) for text in axis.split(",")]
    except ValueError:
        numbers = [math.nan]
    if not all(map(math.isfinite, numbers)) or len(numbers) != systems:
        raise TreeviewerError(
            f"The axis {quoted(axis)} does not fit. Give {counted(systems, 'number')}, one for each system, "
            "with commas between them."
        )
    return numbers


def _axis(names: Sequence[str], axis: str, scale: str) -> tuple[list[float], bool]:
    """Each system's place, if it has one, and whether the scale is logarithmic."""
    places = _typed(axis, len(names)) if axis else numbers_in(names)
    if not places and scale in ("linear", "log"):
        raise TreeviewerError(
            "The names do not differ in just one plain number. Give the axis its values, as in 1,2,4."
        )
    if scale == "log" and min(places) <= 0:
        raise TreeviewerError("A logarithmic axis takes numbers above 0. Choose the linear scale.")
    is_wide = bool(places) and 0 < _WIDE_RANGE * min(places) <= max(places)
    return places, scale == "log" or (scale == "auto" and is_wide)


def curve_sheet(compared: SystemComparison, axis: str = "", scale: str = "auto", title: str = "") -> Sheet:
    """The rows are in the order in which the systems were given."""
    systems, metrics = compared.workspace.systems, list(dict.fromkeys([compared.metric, "UAS", "LAS"]))
    intervals = {metric: replace(compared, metric=metric).intervals() for metric in metrics}
    rows = [
        Row(
            {"name": name}
            | score_cells(compared.metrics(name, metrics))
            | interval_cells(intervals[compared.metric][name]),
            Link(system=runs[0]),
        )
        for name, runs in systems.items()
    ]
    columns = [
        Column("name", title if title and not (axis or numbers_in(list(systems))) else "System"),
        *(score_column(compared, name) for name in metrics),
        interval_column(
            f"{compared.metric}, 95%", "By the bootstrap over sentences, and over a group's runs"
        ),
    ]
    note = " ".join(filter(None, [runs_note(systems), compared.bias, *compared.unmeasured.values()]))
    sheet = Sheet.of("Curve", columns, rows, note=note, signature=compared.signature)
    return _along_axis(sheet, intervals, axis, scale, title)


def average_curve_sheet(
    collection: Collection, axis: str = "", scale: str = "auto", title: str = ""
) -> Sheet:
    """Of the averages over many treebanks, as in their ranking."""
    names, ranking = collection.systems, average_ranking_sheet(collection)
    ranked = ranking.frame["name"].to_list()
    sheet = replace(ranking.take(np.array([ranked.index(name) for name in names])), subject="Curve")
    intervals = {collection.metric: (collection.shared or collection).intervals}
    return _along_axis(sheet, intervals, axis, scale, title)


def _along_axis(
    sheet: Sheet, intervals: Mapping[str, Mapping[str, Interval]], axis: str, scale: str, title: str
) -> Sheet:
    """With each system's place, and a chart that has a line for each metric of `intervals`."""
    places, logarithmic = _axis(sheet.frame["name"].to_list(), axis, scale)
    if places:
        column = Column("x", title or "Axis", "number", "The system's value on the x-axis")
        frame = sheet.frame.with_columns(x=pl.Series(places, dtype=pl.Float64))
        sheet = replace(sheet, columns=[*sheet.columns, column], frame=frame)
    along = places if scale != "names" else []
    drawn = sheet.take(np.argsort(along, kind="stable")) if along else sheet
    labels = drawn.frame["name"].to_list()
    series = [
        drawn.series(metric, metric, [found.get(name) for name in labels])
        for metric, found in intervals.items()
    ]
    stem = _NUMBER.sub(" ", sheet.frame["name"][0]).strip(" -_.=/") if along and not axis else ""
    chart = Chart(
        "lines", labels, series, title or stem or "System", "Score (%)", (), sorted(along), logarithmic
    )
    return replace(sheet, chart=chart)
