"""A chart's bars, lines or cells on a matplotlib figure, with their labels, legend and places to click."""

import io
import textwrap
from collections.abc import Iterator
from itertools import pairwise
from math import ceil
from typing import Any

import numpy as np
from matplotlib import rc_context, rcParams
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap, PowerNorm
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.textpath import text_to_path
from matplotlib.ticker import FixedLocator
from matplotlib.transforms import Bbox
from msgspec import Struct

from treeviewer.base.colours import SERIES, Theme
from treeviewer.base.text import visible
from treeviewer.query.link import Link
from treeviewer.tables.charts.style import TYPE
from treeviewer.tables.sheets.chart import Chart, Dot, Series

# Seven markers against six colours, so that the pairs are long in coming round.
_MARKERS = "osD^vPX"
_DASHES = ("-", "--", ":", "-.")
_HATCHES = ("", "////", "....", "xxxx", "||||", "\\\\\\\\")
_SCREEN_DPI = 96
# In inches, at the usual type size.
_LETTER = 0.068
_LINE = 0.145
STRIP = 0.11
"""The height of one series' dots in a spread."""
_GOLDEN = 0.618


class Hotspot(Struct, frozen=True):
    """A bar, point or cell that can be clicked."""

    bounds: Bbox
    """In pixels, from the top left."""
    link: Link
    text: str

    @property
    def centre(self) -> tuple[float, float]:
        return (self.bounds.x0 + self.bounds.x1) / 2, (self.bounds.y0 + self.bounds.y1) / 2


def _text_width(text: str) -> float:
    """In inches at the usual type size, and in the font at hand: without Noto Sans, digits are wider."""
    font = FontProperties(size=TYPE)
    lines = text.split("\n")
    return float(max(text_to_path.get_text_width_height_descent(line, font, False)[0] for line in lines)) / 72


def _short(label: str, inches: float = 0) -> str:
    """It is cut in the middle, since long labels often differ only at their ends."""
    letters = max(int(inches / _LETTER), 36)
    half = letters // 2
    return visible(label if len(label) <= letters else f"{label[: half - 1]}…{label[-half:]}")


def _wrapped(label: str, inches: float) -> str:
    return textwrap.fill(visible(label), int(inches / _LETTER), max_lines=4, placeholder="…")


def bar_labels(chart: Chart, width: float) -> list[str]:
    sizes = [f" ({size:,})" for size in chart.sizes] or [""] * len(chart.labels)
    return [_wrapped(label + size, 0.55 * width) for label, size in zip(chart.labels, sizes, strict=True)]


class _Look(Struct, frozen=True):
    hue: int
    """Which colour and marker."""
    pattern: int
    """Which dashes or hatching."""


def _looks(chart: Chart) -> list[_Look]:
    # Bars have no markers, so in greyscale each needs a hatching of its own.
    hatched = chart.kind == "bars" and len(chart.series) <= len(_HATCHES)
    return [_Look(at, at if hatched else at % 2 + at // len(SERIES) * 2) for at in range(len(chart.series))]


def legend_shape(chart: Chart, width: float) -> tuple[int, int]:
    """Its rows and columns in so many inches."""
    if chart.kind == "heatmap" or len(chart.series) < 2:
        return 0, 0
    names = [series.name for series in chart.series]
    entry = (0.4 if chart.kind == "spread" else 0.6) + 0.07 * max(len(_short(name)) for name in names)
    rows = ceil(len(names) / max(int(width / entry), 1))
    return rows, ceil(len(names) / rows)


class _ChartFigure(Figure):
    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self._font_type = rcParams["pdf.fonttype"]

    def savefig(self, *arguments: Any, **keywords: Any) -> None:
        """With the chart's kind of font. matplotlib's default is Type 3, which publishers refuse."""
        with rc_context({"pdf.fonttype": self._font_type, "ps.fonttype": self._font_type}):
            super().savefig(*arguments, **keywords)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        """A notebook shows a plain figure only once pyplot has been used."""
        self.savefig(stream := io.BytesIO(), format="png", dpi=2 * _SCREEN_DPI)
        return stream.getvalue(), {"width": round(self.get_figwidth() * _SCREEN_DPI)}


class Drawing:
    def __init__(
        self, chart: Chart, theme: Theme, size: tuple[float, float], dpi: float, scale: float | None = None
    ) -> None:
        """With a `scale` it is for print: that much larger than `size`, and with no label cut or left out."""
        self.chart, self.theme, self.for_print, self.scale = chart, theme, scale is not None, scale or 1
        self.width, self.height = size
        self.figure = _ChartFigure(
            (self.width * self.scale, self.height * self.scale), dpi, layout="constrained"
        )
        self.canvas = FigureCanvasAgg(self.figure)
        self.axes: Axes = self.figure.add_subplot()
        self.cells: list[tuple[Bbox, Series, int]] = []
        """In data coordinates."""
        self._dots: list[tuple[float, Dot, str]] = []
        """Each with its height on the axis, and what it is of."""
        self.looks, names = _looks(chart), [series.name for series in chart.series]
        if chart.labels:
            {"lines": self._lines, "heatmap": self._heat_map}.get(chart.kind, self._bars)()
        if columns := legend_shape(chart, size[0])[1]:
            self.figure.legend(
                [
                    Patch(**self._style(look))
                    if chart.kind == "bars"
                    else Line2D([], [], **self._style(look))
                    for look in self.looks
                ],
                [_wrapped(name, self.width - 0.7) if self.for_print else _short(name) for name in names],
                loc="outside upper right",
                ncols=columns,
                frameon=False,
                columnspacing=1.2,
                handlelength=0.4 if chart.kind == "spread" else 2,
            )

    def _style(self, look: _Look) -> dict[str, Any]:
        colour = self.theme[SERIES[look.hue % len(SERIES)]]
        if self.chart.kind == "bars":
            hatch = _HATCHES[look.pattern % len(_HATCHES)]
            return {"facecolor": colour, "hatch": hatch, "edgecolor": self.theme["paper"], "linewidth": 0}
        marker = _MARKERS[look.hue % len(_MARKERS)]
        if self.chart.kind in ("dots", "spread"):
            return {"color": colour, "marker": marker, "markersize": 5 * self.scale, "linestyle": ""}
        dashes = _DASHES[look.pattern % len(_DASHES)]
        return {"color": colour, "marker": marker, "markersize": 4 * self.scale, "linestyle": dashes}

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
        count = len(chart.labels)
        line = max(_LINE, STRIP * 0.7 * len(chart.series)) if chart.kind == "spread" else _LINE
        count = count if self.for_print else min(count, max(int((self.height - 0.55) / line), 3))
        height = 0.8 / len(chart.series)
        for index, series in enumerate(chart.series):
            ys, errors = np.arange(count) - 0.4 + height * (index + 0.5), self._errors(series)
            values, errors = self._values(series)[:count], None if errors is None else errors[:, :count]
            if chart.kind == "spread":
                self._spread(series, self.looks[index], ys, height)
                continue
            style = {"xerr": errors, **self._style(self.looks[index])}
            if chart.kind == "dots":  # Close scores, which bars from zero would make look alike.
                axes.errorbar(values, ys, capsize=3, **style)
            else:
                axes.barh(
                    ys, values, height, error_kw={"ecolor": self.theme["ink"], "linewidth": 0.8}, **style
                )
            self.cells += [
                (Bbox.from_extents(0, y - height / 2, np.inf, y + height / 2), series, at)
                for at, y in enumerate(ys)
            ]
        sizes = [f" ({size:,})" for size in chart.sizes] or [""] * count
        room = 0.45 * self.width
        labels = [
            _short(label, room) + size for label, size in zip(chart.labels[:count], sizes, strict=False)
        ]
        axes.set_yticks(
            range(count), bar_labels(chart, self.width) if self.for_print else labels, linespacing=0.95
        )
        axes.set_ylim(count - 0.4, -0.6)
        more = f"   (the first {count} of {len(chart.labels)})" if count < len(chart.labels) else ""
        axes.set_xlabel(visible(chart.value_axis) + more)
        axes.grid(axis="x")
        axes.set_axisbelow(True)

    def _spread(self, series: Series, look: _Look, ys: Any, height: float) -> None:
        """The dots are set at different heights, so that equal ones do not hide each other."""
        name = f"{series.name}, " if len(self.chart.series) > 1 else ""
        placed = [
            (y + min(height * 0.55, 0.35) * ((at * _GOLDEN + 0.5) % 1 - 0.5), dot, f"{name}{label}")
            for y, dots, label in zip(ys, series.dots, self.chart.labels, strict=False)
            for at, dot in enumerate(dots)
        ]
        self._dots += placed
        strip = 72 * (self.height - 0.55) * height / len(ys)  # In points.
        size = min(max(strip / 3, 3), 6)
        style: dict[str, Any] = self._style(look) | {"markersize": size * self.scale, "clip_on": False}
        solid: dict[str, Any] = {"markeredgewidth": 0, "alpha": 0.65}
        hollow: dict[str, Any] = {"markeredgewidth": 0.5 * self.scale, "markerfacecolor": "none"}
        for is_hollow, fill in enumerate((solid, hollow)):
            chosen = [(dot.value, y) for y, dot, _ in placed if dot.is_hollow == is_hollow]
            # Unclipped and without points, a line would claim the figure's corner and flatten the axes.
            self.axes.plot(*np.reshape(chosen, (-1, 2)).T, **style, **fill, in_layout=False)
        means, reach = self._values(series)[: len(ys)], min(height / 2, 0.3)
        self.axes.vlines(
            means, ys - reach, ys + reach, self.theme["ink"], linewidth=1.3 * self.scale, zorder=3
        )
        if len(self.chart.series) > 1:
            for y in range(1, len(ys)):
                self.axes.axhline(y - 0.5, color=self.theme["rule"], linewidth=0.5, zorder=0)

    def _lines(self) -> None:
        chart, axes = self.chart, self.axes
        # Error bars are set apart, but all stay by their own label.
        gap = min(0.12, 0.45 / len(chart.series))
        for index, series in enumerate(chart.series):
            shift = (index - (len(chart.series) - 1) / 2) * gap if any(series.intervals) else 0
            xs = np.array(chart.positions) if chart.positions else np.arange(len(chart.labels)) + shift
            values = self._values(series)
            axes.errorbar(xs, values, self._errors(series), elinewidth=0.8, **self._style(self.looks[index]))
            self.cells += [
                (Bbox.from_extents(x, y, x, y), series, at)
                for at, (x, y) in enumerate(zip(xs, values, strict=True))
            ]
        axes.set_ylabel(visible(chart.value_axis))
        axes.grid(axis="y")
        (self._numeric_axis if chart.positions else self._named_axis)()

    def _numeric_axis(self) -> None:
        axes = self.axes
        if self.chart.logarithmic:
            axes.set_xscale("log")
            axes.minorticks_off()
            # Powers of ten may all lie outside the range, so the points themselves are the ticks.
            axes.xaxis.set_major_locator(FixedLocator(self.chart.positions, nbins=int(self.width * 2)))
        axes.xaxis.set_major_formatter("{x:,.10g}")
        axes.set_xlabel(visible(self.chart.label_axis))

    def _named_axis(self) -> None:
        chart, axes = self.chart, self.axes
        sizes = [f"\n{_compact(size)}" for size in chart.sizes] or [""] * len(chart.labels)
        labels = [_short(label) + size for label, size in zip(chart.labels, sizes, strict=True)]
        room = (self.width - 0.6) / len(labels) / 0.075
        with_sizes = bool(chart.sizes)
        if self.for_print and max(len(line) for label in labels for line in label.split("\n")) > room:
            # Every point keeps its name, so the sizes give way.
            labels, with_sizes = [_wrapped(label, 1.3) for label in chart.labels], False
        crowded = max(len(line) for label in labels for line in label.split("\n")) > room
        if self.for_print and not with_sizes:  # A long name may reach into the room of a short neighbour.
            apart = 0.95 * 0.075 * room  # In inches, less the axis's margins.
            crowded = any(left + right > 2 * apart for left, right in pairwise(map(_text_width, labels)))
            room *= 0.075 / _LETTER
        slanted = crowded and not with_sizes
        step = (
            max(int(np.ceil((1.5 if self.for_print else 2.5 if slanted else 4.5) / room)), 1)
            if crowded
            else 1
        )
        axes.set_xticks(
            range(0, len(labels), step),
            labels[::step],
            rotation=(60 if self.for_print and room < 3.5 else 30) * slanted,
            ha="right" if slanted else "center",
            rotation_mode="anchor" if slanted else "default",
        )
        axes.set_xlabel(visible(chart.label_axis) + (", with the number of words" if with_sizes else ""))

    def _heat_map(self) -> None:
        chart, axes, theme = self.chart, self.axes, self.theme
        count = min(len(chart.labels), max(int((self.height - 0.85) / 0.15), 3))
        count = min(count, int((self.width - 0.9) / 0.25)) if self.for_print else count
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
                size=7.5 * self.scale,
            )
            self.cells.append(
                (Bbox.from_extents(column, row, column + 1, row + 1), chart.series[row], column)
            )
        places, labels = np.arange(count) + 0.5, [_short(label) for label in chart.labels[:count]]
        axes.set_xticks(places, labels, rotation=35, ha="right", rotation_mode="anchor")
        axes.set_yticks(places, labels)
        axes.invert_yaxis()
        which = "" if self.for_print else f"   (the {count} in the largest confusions)"
        axes.set_xlabel(visible(chart.label_axis) + which)
        axes.set_ylabel(visible(chart.value_axis))

    def targets(self) -> Iterator[Hotspot]:
        height, reach = self.figure.bbox.height, self.figure.dpi / 12 if self.chart.kind == "lines" else 0
        for y, dot, about in self._dots:
            if dot.link:
                x, up = self.axes.transData.transform((dot.value, y)).tolist()
                bounds = Bbox.from_bounds(x, height - up, 0, 0).padded(self.figure.dpi / 24)
                yield Hotspot(bounds, dot.link, f"{about}, {dot.name}: {dot.value:,.2f}")
        for cell, series, at in self.cells:
            link, value = series.links[at] if series.links else None, series.values[at]
            if link and value is not None:
                corners = [(cell.x0, cell.y0), (min(cell.x1, self.axes.get_xlim()[1]), cell.y1)]
                (left, top), (right, bottom) = self.axes.transData.transform(corners).tolist()
                bounds = Bbox.from_extents(left, height - max(top, bottom), right, height - min(top, bottom))
                joint = " → " if self.chart.kind == "heatmap" else ", "
                yield Hotspot(
                    bounds.padded(reach),
                    link,
                    f"{series.name}{joint}{self.chart.labels[at]}: {value:,.2f}".removesuffix(".00"),
                )


def _compact(number: int) -> str:
    if number < 1000:
        return str(number)
    return f"{number / 1000:.1f}k" if number < 10_000 else f"{number / 1000:.0f}k"
