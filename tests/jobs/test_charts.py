from itertools import pairwise

import pytest
from matplotlib import font_manager
from matplotlib.text import Text

import treeviewer
from tests.support import sample
from treeviewer.tables.charts import style as chart_style
from treeviewer.tables.charts.files import chart_figure
from treeviewer.tables.sheets.chart import Chart, Series


@pytest.fixture(scope="module")
def result():
    return treeviewer.compare(sample("english.gold"), sample("english.udpipe"))


def texts(figure):
    ticks = [tick for axes in figure.axes for axis in (axes.xaxis, axes.yaxis) for tick in axis.majorTicks]
    unused = {tick.label1 for tick in ticks} - {
        tick.label1
        for axes in figure.axes
        for axis in (axes.xaxis, axes.yaxis)
        for tick in axis._update_ticks()
    }
    return [one for one in figure.findobj(Text) if one.get_visible() and one.get_text() and one not in unused]


def test_bars_are_the_first_rows_of_the_table(result):
    table, (axes,) = result.analysis("relations").head(5), result.chart("relations", top=5).axes
    assert [bar.get_width() for bar in axes.patches] == table["lost"].to_list()
    assert [label.get_text() for label in axes.get_yticklabels()] == table["key"].to_list()


@pytest.mark.slow
def test_lines_are_the_chosen_columns(result):
    table = result.analysis("factors", by="distance")
    (axes,) = result.chart("factors", by="distance", show="recall", width="column").axes
    (line,) = axes.containers
    assert line.lines[0].get_ydata().tolist() == pytest.approx(table["recall"].to_numpy(), nan_ok=True)
    labels = axes.get_xticklabels()
    assert [label.get_text() for label in labels] == table["key"].to_list()
    bars = [segment[:, 1].tolist() for segment in line.lines[2][0].get_segments() if len(segment)]
    ends = table.select("recall_interval_low", "recall_interval_high").drop_nulls().rows()
    assert bars == [pytest.approx(pair) for pair in ends] != []


@pytest.mark.slow
@pytest.mark.parametrize(("font", "slant"), [("Noto Sans", 0), ("DejaVu Sans", 60)])
def test_labels_stand_upright_as_long_as_they_do_not_touch(result, monkeypatch, font, slant):
    if font not in font_manager.get_font_names():
        pytest.skip(f"{font} is not installed")
    monkeypatch.setattr(chart_style, "_FAMILIES", [font])
    (axes,) = result.chart("factors", by="distance", show="recall", width="column").axes
    labels = axes.get_xticklabels()
    assert {label.get_rotation() for label in labels} == {slant}
    boxes = [label.get_window_extent() for label in labels]
    assert slant or all(left.x1 < right.x0 for left, right in pairwise(boxes))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "width", "centimetres", "smallest"),
    [
        ("findings", "column", 7.7, 6),
        ("confusions", "column", 7.7, 6),
        ("factors", "column", 7.7, 6),
        ("causes", "page", 16, 6),
        ("factors", "slide", 30, 11),
    ],
)
def test_a_chart_is_readable_at_its_width(result, name, width, centimetres, smallest):
    figure = result.chart(name, width=width, signed=True)
    assert figure.get_figwidth() * 2.54 == pytest.approx(centimetres)
    for text in texts(figure):
        box = text.get_window_extent()
        assert text.get_fontsize() >= smallest, text
        assert figure.bbox.padded(1).contains(*box.min) and figure.bbox.padded(1).contains(*box.max), text


def test_long_labels_are_wrapped_whole_and_series_differ_without_colour():
    label = "A prepositional phrase is attached to a noun instead of to the verb"
    series = [Series(name, [1, 2]) for name in ("first", "second", "third")]
    figure = chart_figure(Chart("bars", [label, "short"], series, "Kind", "Words"), width="column")
    shown = figure.axes[0].get_yticklabels()[0].get_text()
    assert ("\n" in shown, shown.split()) == (True, label.split())
    assert len({bar.get_hatch() for bar in figure.axes[0].patches}) == 3
    assert [text.get_text() for text in figure.legends[0].get_texts()] == ["first", "second", "third"]


def test_a_notebook_shows_a_chart_without_pyplot():
    figure = treeviewer.compare(sample("english.gold"), sample("english.udpipe")).chart("relations", top=3)
    png, shown = figure._repr_png_()
    assert png.startswith(b"\x89PNG")
    assert int.from_bytes(png[16:20]) == pytest.approx(2 * shown["width"], abs=2)
