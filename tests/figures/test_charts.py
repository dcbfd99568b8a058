from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from matplotlib.backends import backend_agg

from treeviewer.figures.charts import chart_file, chart_image
from treeviewer.figures.theme import LIGHT
from treeviewer.sheets.sheet import Chart, Series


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
