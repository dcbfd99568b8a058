"""The window's main actions, by keys."""

import gc
from collections import Counter
from pathlib import Path

from PySide6.QtCore import qInstallMessageHandler

from tests.gui.driver import Driver
from tests.gui.fresh import check_screen
from tests.sweep.running import Run
from tests.sweep.treebanks import Contents, official_counts
from treeviewer.diagram.layouts.registry import LAYOUTS
from treeviewer.diagram.qt.painter import ensure_application
from treeviewer.gui.window import Window
from treeviewer.tables.catalogue import ANALYSES


def window_runs(treebank):
    return [Run("parsers", _check_parsers, treebank), Run("gold alone", _check_alone, treebank)]


def _opened(*paths):
    ensure_application()
    qInstallMessageHandler(lambda *_: None)  # The offscreen platform complains of size hints.
    gc.disable()  # As in the program: a collection in a worker must not free Qt objects.
    window = Window()
    window.showNormal()
    window.resize(1280, 720)
    return Driver(window).wait().open(*paths)


def _check_alone(treebank, rng):
    user = _opened(treebank.gold)
    yield from _review(user)
    yield from _tabs(user, rng)


def _check_parsers(treebank, rng):
    systems = rng.sample(list(treebank.systems), 2)
    user = _opened(treebank.gold, *(treebank.systems[name] for name in systems))
    correct, gold, predicted = official_counts(treebank, systems[0])["LAS"]
    if user.las != f"{100 * (2 * correct / (gold + predicted)):.2f}":
        yield f"LAS is {user.las}, from the official counts {correct, gold, predicted}"
    yield from _review(user)
    yield from _mistakes(user)
    yield from _selections(user, Contents.of(treebank.gold), rng)
    yield from _tabs(user, rng)
    yield from _exports(user, rng)
    check_screen(user.window)


def _review(user):
    cases = user.press("Shift+R").session.review.cases
    if cases is None:
        yield "Shift+R gives no review"
    elif len(cases) and not user.window.bar.place.text().startswith("Case 1 of "):
        yield f"Shift+R shows no case, but {user.window.bar.place.text()!r}"
    user.press("N", "N", "Shift+R")


def _mistakes(user):
    cursor = user.session.cursor
    for layout in LAYOUTS:
        user.session.looks.set_layout(layout)
        before = cursor.sentence, cursor.word
        user.wait().press("N")
        if (cursor.sentence, cursor.word) == before or not user.said:
            yield f"N shows no further mistake after {before}, in the layout {layout}"
    user.session.looks.set_layout(next(iter(LAYOUTS)))
    user.wait()


def _selections(user, gold, rng):
    relation, count = rng.choice(Counter(gold.relations).most_common(5))
    user.press("R").type(relation).press("Return")
    state = user.session.current
    errors = next(entry.errors for entry in state.relations if entry.name == relation)
    if state.about.relation.relations != (relation,) or len(state.words) != errors:
        yield f"R, {relation} lists {len(state.words)} words for {errors} errors"
    user.press("N", "Esc")
    for query, expected in (("gold.feats.Absent=Yes", 0), (f"gold.rel={relation}", count)):
        selection = user.query(query).session.current.selection
        if (selection.query, selection.count) != (query, expected):
            yield f"{query} should match {expected} words: {selection.query} matches {selection.count}"
    user.press("Esc")


def _tabs(user, rng):
    """Each tab, with one of its tables."""
    panel, workspace = user.window.analysis, user.session.current.workspace
    offered = [one for one in ANALYSES.values() if one.applies(workspace) and not one.slow]
    for analysis in {one.tab: one for one in rng.sample(offered, len(offered))}.values():
        panel.show_analysis(analysis.name)
        user.wait()
        if panel.table.sheet is None:
            yield f"The table {analysis.name} is not shown"


def _exports(user, rng):
    kind = rng.choice(["png", "svg", "pdf", "tex"])
    figure, table = Path(f"figure.{kind}").resolve(), Path("table.tex").resolve()
    user.press("N", "Ctrl+E").choose(user.dialog.form.format, kind).press("Return").name_file(figure)
    user.window.analysis.show_analysis("relations")
    user.wait().press("Ctrl+T").click(user.dialog.save).name_file(table)
    yield from (f"{path.name} was not exported" for path in (figure, table) if not path.exists())
