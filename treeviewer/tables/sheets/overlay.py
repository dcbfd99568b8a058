"""The charts of several systems as one."""

from collections.abc import Mapping

from treeviewer.base.records import replace
from treeviewer.tables.sheets.chart import Chart, Series
from treeviewer.tables.sheets.sheet import Sheet


def overlay(sheets: Mapping[str, Sheet]) -> Chart | None:
    """Each system's series under its name. A heat map has no room for more than the first system."""
    charts = {name: sheet.chart for name, sheet in sheets.items() if sheet.chart}
    if not charts:
        return None
    name, first = next(iter(charts.items()))
    if first.kind == "heatmap":
        return replace(first, label_axis=f"{first.label_axis} ({name})")
    labels: list[str] = []
    for chart in charts.values():
        at = 0
        for label in chart.labels:  # A new label goes after its predecessor, so that bins stay in order.
            if label not in labels:
                labels.insert(at, label)
            at = labels.index(label) + 1
    series = [
        _spread(one, name, sheets[name], chart, labels)
        for name, chart in charts.items()
        for one in chart.series
    ]
    same_sizes = all((chart.labels, chart.sizes) == (labels, first.sizes) for chart in charts.values())
    return replace(first, labels=labels, series=series, sizes=first.sizes if same_sizes else ())


def _spread(series: Series, system: str, sheet: Sheet, chart: Chart, labels: list[str]) -> Series:
    values = dict(zip(chart.labels, series.values, strict=True))
    if series.column and "key" in sheet.frame.columns:  # The table has the rows that its chart left out.
        values = dict(zip(sheet.frame["key"], sheet.frame[series.column], strict=True)) | values
    intervals = dict(zip(chart.labels, series.intervals, strict=False))
    alone = len(chart.series) == 1
    return Series(
        system if alone else f"{series.name}, {system}",
        [values.get(label) for label in labels],
        intervals=[intervals.get(label) for label in labels],
        of=None if alone else (system, series.name),
    )
