"""Charts with matplotlib, for the screen, files and the report. Only its object interface is used."""

import io
import logging
import textwrap
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from math import ceil
from typing import Any

import numpy as np
from matplotlib import font_manager, rc_context
from matplotlib import style as styles
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap, PowerNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.text import visible
from treeviewer.base.writing_systems import CJK_FONTS, cjk_language, has_cjk, noto_font, scripts_in
from treeviewer.figures.shapes import Rect
from treeviewer.figures.theme import LIGHT, SERIES, Theme
from treeviewer.sheets.sheet import Chart, Link, Series, Sheet

CHART_FORMATS = ("png", "svg", "pdf")
_FAMILIES = ["Noto Sans", "DejaVu Sans"]
# Fonts of Windows and macOS that have many scripts.
_FALLBACKS = ["Segoe UI", "Nirmala UI", "Ebrima", "Leelawadee UI", "Arial Unicode MS"]
# Seven markers against six colours, so that the pairs are long in coming round.
_MARKERS = "osD^vPX"
_DASHES = ("-", "--", ":", "-.")
_HATCHES = ("", "////", "....", "xxxx", "||||", "\\\\\\\\")
_FILE_WIDTH = 6.3
# One thread draws all charts: matplotlib's settings are global, and it loads and keeps fonts for each thread.
_chart_thread = ThreadPoolExecutor(1, "charts")


@dataclass(frozen=True)
class Target:
    """A bar, point or cell that can be clicked."""

    bounds: Rect
    link: Link
    text: str


@dataclass(frozen=True)
class ChartImage:
    pixels: bytes
    """RGBA"""
    width: int
    height: int
    targets: list[Target]


def _families(text: str) -> list[str]:
    """The installed fonts that this text needs, best first."""
    language, scripts = cjk_language([text]), scripts_in(text)
    wanted = [_FAMILIES[0], *(noto_font(script, language) for script in scripts), *_FAMILIES[1:]]
    if language:
        wanted += [*CJK_FONTS[language], *chain(*CJK_FONTS.values())]
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return [name for name in dict.fromkeys(wanted + (_FALLBACKS if scripts else [])) if name in installed]


@contextmanager
def _styled(theme: Theme, chart: Chart, footer: str = "") -> Iterator[None]:
    names = (series.name for series in chart.series)
    text = " ".join([*chart.labels, *names, chart.label_axis, chart.value_axis, footer])
    settings: Any = {
        "font.family": _families(text),
        "font.size": 8.5,
        "text.parse_math": False,
        # Type 42 holds TrueType outlines only, which the CJK fonts of Noto and macOS do not have.
        "pdf.fonttype": 3 if has_cjk(text) else 42,
    }
    settings |= dict.fromkeys(
        ["text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"], theme["ink"]
    )
    settings |= dict.fromkeys(["axes.edgecolor", "xtick.color", "ytick.color"], theme["arc"])
    settings |= dict.fromkeys(["figure.facecolor", "axes.facecolor", "savefig.facecolor"], theme["paper"])
    settings |= {
        "grid.color": theme["rule"],
        "axes.spines.top": False,
        "axes.spines.right": False,
        "svg.hashsalt": "treeviewer",
    }
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    # The user's own settings, such as text.usetex, are for their own plots.
    with styles.context("default"), rc_context(settings), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # Lacking glyphs, or too little room for the layout.
        yield


def _short(label: str) -> str:
    return visible(label if len(label) <= 36 else label[:35] + "…")


@dataclass(frozen=True)
class _Look:
    hue: int | None
    """Which colour and marker; None for plain ink."""
    pattern: int
    """Which dashes or hatching."""


def _looks(chart: Chart) -> tuple[list[_Look], list[tuple[str, _Look]]]:
    """For each series, and the legend. With several of both, hues are systems and patterns are measures."""
    pairs = [series.of for series in chart.series if series.of]
    if len(pairs) < len(chart.series):
        looks = [_Look(at, at % 2 + at // len(SERIES) * 2) for at in range(len(chart.series))]
        return looks, [(series.name, look) for series, look in zip(chart.series, looks, strict=True)]
    systems, measures = (list(dict.fromkeys(pair[part] for pair in pairs)) for part in (0, 1))

    def look(system: int, measure: int) -> _Look:
        # Bars have no markers, so their hatching changes once the colours run out.
        lap = system // len(SERIES) if chart.kind == "bars" else 0
        return _Look(system, measure + lap * len(measures))

    legend = [(name, look(at, 0)) for at, name in enumerate(systems)]
    legend += [(name, _Look(None, at)) for at, name in enumerate(measures)]
    return [look(systems.index(system), measures.index(measure)) for system, measure in pairs], legend


def _legend_shape(chart: Chart, width: float) -> tuple[int, int]:
    """Its rows and columns in so many inches."""
    if chart.kind == "heatmap" or len(chart.series) < 2:
        return 0, 0
    names = [name for name, _ in _looks(chart)[1]]
    entry = 0.6 + 0.07 * max(len(_short(name)) for name in names)
    rows = ceil(len(names) / max(int(width / entry), 1))
    return rows, ceil(len(names) / rows)


class _Drawing:
    def __init__(self, chart: Chart, theme: Theme, size: tuple[float, float], dpi: float) -> None:
        self.chart, self.theme = chart, theme
        self.figure = Figure(size, dpi, layout="constrained")
        self.canvas = FigureCanvasAgg(self.figure)
        self.axes: Axes = self.figure.add_subplot()
        self.cells: list[tuple[Rect, Series, int]] = []
        """In data coordinates."""
        self.looks, legend = _looks(chart)
        if chart.labels:
            {"lines": self._lines, "heatmap": self._heat_map}.get(chart.kind, self._bars)()
        if columns := _legend_shape(chart, size[0])[1]:
            self.figure.legend(
                [
                    Patch(**self._style(look))
                    if chart.kind == "bars"
                    else Line2D([], [], **self._style(look))
                    for _, look in legend
                ],
                [_short(name) for name, _ in legend],
                loc="outside upper right",
                ncols=columns,
                frameon=False,
            )

    def _style(self, look: _Look) -> dict[str, Any]:
        colour = self.theme["ink" if look.hue is None else SERIES[look.hue % len(SERIES)]]
        if self.chart.kind == "bars":
            hatch = _HATCHES[look.pattern % len(_HATCHES)]
            return {"facecolor": colour, "hatch": hatch, "edgecolor": self.theme["paper"], "linewidth": 0}
        marker = "" if look.hue is None else _MARKERS[look.hue % len(_MARKERS)]
        if self.chart.kind == "dots":
            return {"color": colour, "marker": marker, "markersize": 5, "linestyle": ""}
        dashes = _DASHES[look.pattern % len(_DASHES)]
        return {"color": colour, "marker": marker, "markersize": 4, "linestyle": dashes}

    @staticmethod
    def _values(series: Series) -> Any:
        return np.array([np.nan if value is None else value for value in series.values], float)

    def _errors(self, series: Series) -> Any:
        if not any(series.intervals):
            return None
        bounds = np.array([interval or (np.nan, np.nan) for interval in series.intervals], float).T
        return np.abs(bounds - self._values(series))

    def _bars(self) -> None:
        chart, axes = self.chart, self.axes
        # As many bars as there is room to name.
        count = min(len(chart.labels), max(int((self.figure.get_figheight() - 0.55) / 0.145), 3))
        height = 0.8 / len(chart.series)
        for index, series in enumerate(chart.series):
            ys, errors = np.arange(count) - 0.4 + height * (index + 0.5), self._errors(series)
            values, errors = self._values(series)[:count], None if errors is None else errors[:, :count]
            style = {"xerr": errors, **self._style(self.looks[index])}
            if chart.kind == "dots":  # Close scores, which bars from zero would make look alike.
                axes.errorbar(values, ys, capsize=3, **style)
            else:
                axes.barh(
                    ys, values, height, error_kw={"ecolor": self.theme["ink"], "linewidth": 0.8}, **style
                )
            self.cells += [
                (Rect(0, y - height / 2, np.inf, y + height / 2), series, at) for at, y in enumerate(ys)
            ]
        sizes = [f" ({size:,})" for size in chart.sizes] or [""] * count
        axes.set_yticks(
            range(count),
            [_short(label) + size for label, size in zip(chart.labels[:count], sizes, strict=False)],
        )
        axes.set_ylim(count - 0.4, -0.6)
        more = f"   (the first {count} of {len(chart.labels)})" if count < len(chart.labels) else ""
        axes.set_xlabel(visible(chart.value_axis) + more)
        axes.grid(axis="x")
        axes.set_axisbelow(True)

    def _lines(self) -> None:
        chart, axes = self.chart, self.axes
        # Error bars are set apart, but all stay by their own label.
        gap = min(0.12, 0.45 / len(chart.series))
        for index, series in enumerate(chart.series):
            shift = (index - (len(chart.series) - 1) / 2) * gap if any(series.intervals) else 0
            xs = np.arange(len(chart.labels)) + shift
            values = self._values(series)
            axes.errorbar(xs, values, self._errors(series), elinewidth=0.8, **self._style(self.looks[index]))
            self.cells += [
                (Rect(x, y, x, y), series, at) for at, (x, y) in enumerate(zip(xs, values, strict=True))
            ]
        sizes = [f"\n{_compact(size)}" for size in chart.sizes] or [""] * len(chart.labels)
        labels = [_short(label) + size for label, size in zip(chart.labels, sizes, strict=True)]
        room = (self.figure.get_figwidth() - 0.6) / len(labels) / 0.075
        crowded = max(len(line) for label in labels for line in label.split("\n")) > room
        slanted = crowded and not chart.sizes
        step = max(int(np.ceil((2.5 if slanted else 4.5) / room)), 1) if crowded else 1
        axes.set_xticks(
            range(0, len(labels), step),
            labels[::step],
            rotation=30 * slanted,
            ha="right" if slanted else "center",
        )
        axes.set_xlabel(visible(chart.label_axis) + (", with the number of words" if chart.sizes else ""))
        axes.set_ylabel(visible(chart.value_axis))
        axes.grid(axis="y")

    def _heat_map(self) -> None:
        chart, axes, theme = self.chart, self.axes, self.theme
        count = min(len(chart.labels), max(int((self.figure.get_figheight() - 0.85) / 0.15), 3))
        values = np.array([self._values(series)[:count] for series in chart.series[:count]])
        highest = float(np.nan_to_num(values).max()) or 1
        colours = LinearSegmentedColormap.from_list("heat", [theme["paper"], theme["label"]])
        axes.pcolormesh(
            np.nan_to_num(values),
            cmap=colours,
            norm=PowerNorm(0.5, 0, highest),
            edgecolors=theme["rule"],
            linewidth=0.3,
        )
        for row, column in np.argwhere(values > 0).tolist():
            colour = theme["paper" if values[row, column] > 0.4 * highest else "ink"]
            axes.text(
                column + 0.5,
                row + 0.55,
                _compact(int(values[row, column])),
                ha="center",
                va="center",
                color=colour,
                size=7.5,
            )
            self.cells.append((Rect(column, row, column + 1, row + 1), chart.series[row], column))
        places, labels = np.arange(count) + 0.5, [_short(label) for label in chart.labels[:count]]
        axes.set_xticks(places, labels, rotation=35, ha="right", rotation_mode="anchor")
        axes.set_yticks(places, labels)
        axes.invert_yaxis()
        axes.set_xlabel(f"{visible(chart.label_axis)}   (the {count} in the largest confusions)")
        axes.set_ylabel(visible(chart.value_axis))

    def targets(self) -> Iterator[Target]:
        height, reach = self.figure.bbox.height, self.figure.dpi / 12 if self.chart.kind == "lines" else 0
        for cell, series, at in self.cells:
            link, value = series.links[at] if series.links else None, series.values[at]
            if link and value is not None:
                corners = [(cell.left, cell.top), (min(cell.right, self.axes.get_xlim()[1]), cell.bottom)]
                (left, top), (right, bottom) = self.axes.transData.transform(corners).tolist()
                bounds = Rect(left, height - max(top, bottom), right, height - min(top, bottom)).grown(
                    reach, reach
                )
                joint = " → " if self.chart.kind == "heatmap" else ", "
                yield Target(
                    bounds,
                    link,
                    f"{series.name}{joint}{self.chart.labels[at]}: {value:,.2f}".removesuffix(".00"),
                )


def _compact(number: int) -> str:
    return (
        str(number)
        if number < 1000
        else f"{number / 1000:.1f}k"
        if number < 10_000
        else f"{number / 1000:.0f}k"
    )


def chart_image(chart: Chart, theme: Theme, width: int, height: int, ratio: float = 1) -> ChartImage:
    """A chart as pixels for the screen. The size and the targets are in device pixels."""
    return _chart_thread.submit(_image, chart, theme, width, height, ratio).result()


def _image(chart: Chart, theme: Theme, width: int, height: int, ratio: float) -> ChartImage:
    with _styled(theme, chart):
        drawing = _Drawing(chart, theme, (width / 96 / ratio, height / 96 / ratio), 96 * ratio)
        canvas: Any = drawing.canvas
        canvas.draw()
        pixels = np.asarray(canvas.buffer_rgba())
        return ChartImage(pixels.tobytes(), pixels.shape[1], pixels.shape[0], list(drawing.targets()))


def chart_file(chart: Chart, kind: str, signature: str) -> bytes:
    return _chart_thread.submit(_file, chart, kind, signature).result()


def _file(chart: Chart, kind: str, signature: str) -> bytes:
    bars = max(0.2, 0.07 * len(chart.series)) * len(chart.labels)
    height = {"lines": 3.2, "heatmap": 4.6}.get(chart.kind, 1.1 + bars)
    height += 0.22 * max(_legend_shape(chart, _FILE_WIDTH)[0] - 1, 0)
    stream = io.BytesIO()
    with _styled(LIGHT, chart, signature):
        figure = _Drawing(chart, LIGHT, (_FILE_WIDTH, height), 200).figure
        if signature:
            figure.supxlabel(
                textwrap.fill(visible(signature).replace("|", " | "), 130), size=6, color=LIGHT["soft"]
            )
        undated = {
            "svg": {"Date": None, "Creator": None, "Type": None, "Format": None},
            "pdf": {"CreationDate": None},
        }
        figure.savefig(stream, format=kind, metadata=undated.get(kind))
    return stream.getvalue()


def sheet_chart(sheet: Sheet, kind: str) -> bytes:
    """A sheet's chart, with its title, note and signature under it."""
    if sheet.chart is None:
        raise TreeviewerError(f"The table “{sheet.title}” has no chart. Choose one with --table or --by.")
    return chart_file(sheet.chart, kind, f"{sheet.title}. {sheet.note}   {sheet.signature}".strip())
