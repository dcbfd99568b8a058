"""Charts with matplotlib, for the screen, files and the report. Only its object interface is used."""

import io
import textwrap
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from msgspec import Struct

from treeviewer.base.colours import LIGHT, Theme
from treeviewer.base.records import replace
from treeviewer.base.text import visible
from treeviewer.project.printing import CENTIMETRES, Printing
from treeviewer.tables.charts.drawing import STRIP, Drawing, Hotspot, bar_labels, legend_shape
from treeviewer.tables.charts.style import TYPE, require_fonts, styled
from treeviewer.tables.sheets.chart import Chart
from treeviewer.tables.sheets.printing import shown_chart, with_selection_in_words
from treeviewer.tables.sheets.sheet import Sheet

_TYPES = {"column": 7.5, "page": TYPE, "slide": 16}
# One thread draws all charts: matplotlib's settings are global, and it loads and keeps fonts for each thread.
_chart_thread = ThreadPoolExecutor(1, "charts")


class ChartImage(Struct, frozen=True):
    pixels: bytes
    """RGBA"""
    width: int
    height: int
    targets: list[Hotspot]


def chart_image(chart: Chart, theme: Theme, width: int, height: int, ratio: float = 1) -> ChartImage:
    """A chart as pixels for the screen. The size and the targets are in device pixels."""
    return _chart_thread.submit(_image, chart, theme, width, height, ratio).result()


def _image(chart: Chart, theme: Theme, width: int, height: int, ratio: float) -> ChartImage:
    with styled(theme, chart):
        drawing = Drawing(chart, theme, (width / 96 / ratio, height / 96 / ratio), 96 * ratio)
        canvas: Any = drawing.canvas
        canvas.draw()
        pixels = np.asarray(canvas.buffer_rgba())
        return ChartImage(pixels.tobytes(), pixels.shape[1], pixels.shape[0], list(drawing.targets()))


def _printed_size(chart: Chart, width: str) -> tuple[float, float, float]:
    """The width and height before scaling, and the scale."""
    scale = _TYPES[width] / TYPE
    inches = CENTIMETRES[width] / 2.54 / scale
    if chart.kind == "lines":
        height = 2.4 if width == "column" else 2.8
    elif chart.kind == "heatmap":
        height = 3.0 if width == "column" else 3.3
    else:
        lines = max((label.count("\n") + 1 for label in bar_labels(chart, inches)), default=1)
        each = STRIP if chart.kind == "spread" else 0.09
        height = 0.6 + len(chart.labels) * max(0.16 * lines + 0.03, each * len(chart.series))
    return inches, height + 0.2 * legend_shape(chart, inches)[0], scale


@contextmanager
def _printed(chart: Chart, footer: str, width: str | None) -> Iterator[Figure]:
    inches, height, scale = _printed_size(chart, width or "page")
    smallest = 6 * max(scale, 1)
    footer = textwrap.fill(visible(footer).replace("|", " | "), int(inches * scale * 122 / smallest))
    height += len(footer.splitlines()) * smallest / 55 / scale
    with styled(LIGHT, chart, footer, scale):
        require_fonts(chart, footer)
        figure = Drawing(chart, LIGHT, (inches, height), 200, scale).figure
        if footer:
            figure.supxlabel(footer, size=smallest, color=LIGHT["soft"])
        yield figure


def chart_figure(chart: Chart, footer: str = "", width: str | None = None) -> Figure:
    def drawn() -> Figure:
        with _printed(chart, footer, width) as figure:
            figure.draw_without_rendering()  # Ticks are made late, and would take the user's settings.
            return figure

    return _chart_thread.submit(drawn).result()


def chart_file(chart: Chart, kind: str, footer: str, width: str | None = None, about: str = "") -> bytes:
    """`about` goes into the file's properties."""
    properties: dict[str, dict[str, str | None]] = {
        "svg": {"Date": None, "Creator": None, "Type": None, "Format": None},
        "pdf": {"CreationDate": None},
        "png": {},
    }
    if about:
        properties[kind]["Subject" if kind == "pdf" else "Description"] = visible(about)

    def saved() -> bytes:
        stream = io.BytesIO()
        with _printed(chart, footer, width) as figure:
            figure.savefig(stream, format=kind, metadata=properties[kind])
        return stream.getvalue()

    return _chart_thread.submit(saved).result()


def chart_caption(sheet: Sheet) -> str:
    sheet, title = with_selection_in_words(sheet), f"{sheet.title}."
    return f"{title} {sheet.chart_note.removeprefix(title).lstrip()}   {sheet.signature}".strip()


def sheet_chart(sheet: Sheet, kind: str, printing: Printing | None = None) -> bytes:
    """With its title, note and signature under it. At a set width, those are left to the paper's caption."""
    printing = printing or Printing()
    chart = shown_chart(sheet, printing)
    caption = chart_caption(replace(sheet, chart=chart))  # The part that is shown may have no whiskers.
    footer = caption if printing.signed or not printing.width else ""
    return chart_file(chart, kind, footer, printing.width, caption)
