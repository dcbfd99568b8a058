from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np
import pytest
from matplotlib.backends import backend_agg

from treeviewer.base.colours import LIGHT
from treeviewer.tables.charts.drawing import Drawing
from treeviewer.tables.charts.files import chart_figure, chart_file, chart_image
from treeviewer.tables.sheets.chart import Chart, Dot, Series


@pytest.mark.slow
def test_new_workers_load_no_fonts_again(monkeypatch):
    chart = Chart("bars", ["obl", "nmod"], [Series("LAS", [60, 70])], "Relation", "LAS")
    fonts, get_font, together = set(), backend_agg.get_font, Barrier(3)

    def noting(*arguments, **options):
        fonts.add(font := get_font(*arguments, **options))
        return font

    def draw():
        chart_image(chart, LIGHT, 400, 300)
        chart_file(chart, "png", "")

    monkeypatch.setattr(backend_agg, "get_font", noting)
    draw()
    first = set(fonts)
    with ThreadPoolExecutor(3) as workers:
        list(workers.map(lambda _: (together.wait(), draw()), range(3)))
    assert first
    assert fonts == first


def test_a_hebrew_label_starts_on_the_right():
    """This is why matplotlib 3.11 is required. Lamed, the first letter, is much taller than yod."""
    figure = chart_figure(Chart("bars", ["ל" + "י" * 8], [Series("LAS", [60])], "Form", "LAS"))
    figure.canvas.draw()
    label = figure.axes[0].get_yticklabels()[0].get_window_extent()
    ink = np.asarray(figure.canvas.buffer_rgba())[:, : int(label.x1) + 1, 0] < 128
    _, column_of_highest_ink = np.argwhere(ink)[0]
    assert column_of_highest_ink > (label.x0 + label.x1) / 2


def of_systems(kind, count):
    series = [Series(f"run {at}", [60, 70], intervals=[(55, 65), (65, 75)]) for at in range(count)]
    return Drawing(Chart(kind, ["1", "2"], series, "Length", "LAS"), LIGHT, (6.3, 4), 100)


@pytest.mark.parametrize("kind", ["lines", "bars"])
def test_no_two_series_look_alike(kind):
    drawing = of_systems(kind, 14)
    if kind == "lines":
        lines = [container.lines[0] for container in drawing.axes.containers]
        looks = [(line.get_color(), line.get_marker(), line.get_linestyle()) for line in lines]
        assert all(abs(line.get_xdata()[0]) < 0.25 for line in lines)
    else:
        looks = [(bar.get_facecolor(), bar.get_hatch()) for bar in drawing.axes.patches[::2]]
    assert len(set(looks)) == len(looks) == 14


@pytest.mark.parametrize("footer", ["", "A long caption. " * 20])
def test_a_spread_without_hollow_dots_keeps_its_height(footer):
    dots = [[Dot("x", 20), Dot("y", 80)]] * 3
    chart = Chart("spread", ["a", "b", "c"], [Series("LAS", [50] * 3, dots=dots)], "System", "LAS")
    figure = chart_figure(chart, footer)
    figure.draw_without_rendering()
    first, second, third = (label.get_window_extent() for label in figure.axes[0].get_yticklabels())
    assert first.y0 > second.y1 and second.y0 > third.y1


def test_labels_that_differ_at_their_ends_are_told_apart_on_screen():
    labels = [f"A nominal modifier of a noun is attached to {head}" for head in ("a verb", "another noun")]
    drawing = Drawing(Chart("bars", labels, [Series("LAS", [1, 2])], "Kind", "LAS"), LIGHT, (5, 3), 96)
    first, second = (one.get_text() for one in drawing.axes.get_yticklabels())
    assert first.startswith("A nominal") and first.endswith("a verb") and second.endswith("another noun")
