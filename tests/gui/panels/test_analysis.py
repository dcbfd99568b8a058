import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.support import corpus, sample
from treeviewer.project.change import Change
from treeviewer.tables.catalogue import ANALYSES


@pytest.mark.slow
@pytest.mark.parametrize("system", ["udpipe", "udpipe-raw"])
@pytest.mark.parametrize(
    "name",
    [
        "relations",
        "subtypes",
        "confusions",
        "upos-confusions",
        "factors",
        "mwes",
        "mwe-categories",
        "features",
        "pairs",
        "changes",
        "change-causes",
        "agreement",
        "thresholds",
    ],
)
def test_a_clicked_count_is_the_count_found(start, system, name):
    user = start(sample("english.gold"), sample(f"english.{system}"), sample("english.udpipe-swap"))
    panel, clicks = user.window.analysis, 0
    if name == "thresholds":
        user.menu("File", "Add Training File").name_file(sample("roles.train"))
    panel.show_analysis(name)
    if baseline := user.wait().window.analysis.option_choosers.get("baseline"):
        user.choose(baseline, "")
    if user.wait() and panel.chart.isVisible():
        user.click(panel.chart_button)
    sheet = panel.table.sheet
    for row in range(0, sheet.frame.height, max(sheet.frame.height // 4, 1)):
        for at, column in enumerate(sheet.columns):
            if (
                column.kind == "count"
                and column.key not in ("net", "threshold")
                and sheet.link(row, column.key)
            ):
                user.click_cell(panel.table, row, at)
                assert user.session.current.selection.count == sheet.frame[column.key][row], (row, column.key)
                assert user.window.toolbar.query.text() == sheet.link(row, column.key).query
                clicks += 1
                if name in ("changes", "change-causes"):
                    user.session.change(workspace=user.session.current.workspace, system=None)
                    user.session.change_workspace(versus=None)
                    user.wait()
    assert clicks


@pytest.mark.slow
def test_clicked_counts_on_raw_text_output_with_pairs_of_fields(start):
    user = start(corpus("he_iahltwiki/gold.conllu"), corpus("he_iahltwiki/udpipe.raw.conllu"))
    panel = user.click_tab(user.window.analysis.tabs, "Factors").window.analysis
    user.click(panel.chart_button)
    for first, second in (("gold.form", ""), ("system.feats.Gender", "error"), ("length", "upos")):
        panel.option_choosers["by"].select(first)
        panel.option_choosers["and"].select(second)
        QTest.keyClick(panel.option_choosers["and"].lineEdit(), "\r")
        sheet = user.wait().window.analysis.table.sheet
        for row in range(4):
            assert (
                user.click_cell(panel.table, row, 1).session.current.selection.count
                == sheet.frame[sheet.columns[1].key][row]
            )


@pytest.mark.slow
@pytest.mark.parametrize("name", ["confusions", "factors", "curve", "ranking"])
def test_a_click_on_a_chart_follows_its_link(start, name):
    user = start(*(sample(f"english.{file}") for file in ("gold", "udpipe", "udpipe-swap")))
    panel = user.window.analysis
    panel.show_analysis(name)
    user.wait().press("F4")
    QTest.qWait(100)
    target = user.wait().window.analysis.chart.targets[1]
    user.click(panel.chart, QPointF(*target.centre).toPoint())
    assert (user.session.current.selection.query or None, user.session.current.request.system) == (
        target.link.query,
        target.link.system,
    )


@pytest.mark.slow
def test_every_analysis_shows_a_table(start):
    user = start(sample("roles.gold"), sample("roles.labelled"), sample("roles.labelled"))
    user.menu("File", "Add Training File").name_file(sample("roles.train"))
    panel = user.window.analysis
    for analysis in (one for one in ANALYSES.values() if one.covers != "treebanks" and one.name != "counts"):
        if analysis.reads_project:  # It is offered once a query is saved.
            continue
        panel.show_analysis(analysis.name)
        if analysis.slow:
            user.wait().click(panel.compute)
        assert "punct:include" in user.wait().window.analysis.table.sheet.signature, analysis.name


@pytest.mark.slow
def test_a_saved_query_becomes_a_row_that_opens_its_words(user):
    panel = user.window.analysis
    panel.show_analysis("factors")
    for name, query in {"Nouns": "gold.upos=NOUN", "Verbs": "gold.upos=VERB"}.items():
        user.window.annotator.do("Save Query", Change(queries={name: query}))
        user.wait().choose(panel.views, "queries")
    assert user.wait().window.analysis.table.sheet.frame["key"].to_list() == ["Nouns", "Verbs"]
    user.click_cell(panel.table, 1, 2)
    assert user.session.current.selection.query == "gold.upos=VERB"


def test_an_analysis_within_the_selection_counts_within_it(user):
    user.window.analysis.show_analysis("relations")
    panel = user.query("sentence.length>15").window.analysis
    panel.show_analysis("relations")
    count = user.wait().window.analysis.table.sheet.frame["gold"][0]
    assert user.click_cell(panel.table, 0, 2).session.current.selection.count == count < 46


@pytest.mark.slow
def test_whiskers_are_explained_while_they_are_shown(start):
    user = start(*(sample(f"english.{name}") for name in ("gold", "udpipe", "udpipe-swap")))
    panel, seen = user.window.analysis, set()
    panel.show_analysis("ranking")
    for _ in range(2):
        user.wait().click(panel.chart_button)
        seen.add((panel.chart.isVisible(), "Whiskers are 95% intervals" in panel.note.text()))
    assert seen == {(True, True), (False, False)}


@pytest.mark.slow
def test_five_tabs_are_in_view_and_the_rest_behind_more(start):
    user = start(sample("roles.gold"), sample("roles.labelled"), sample("roles.labelled"))
    panel = user.window.analysis
    bar = panel.tabs.bar

    def titles():
        return [bar.tabText(at) for at in range(bar.count())]

    user.click_tab(bar, "Findings")
    assert titles() == ["Findings", "Relations", "Confusions", "Factors", "Systems", "More ▾"]
    for shown, wanted in (("More", "Measures"), ("Measures", "MWEs")):
        user.click_tab(bar, shown)
        menu = QApplication.activePopupWidget()
        action = next(one for one in menu.actions() if one.text() == wanted)
        user.click(menu, menu.actionGeometry(action).center())
        assert (panel.analysis.tab, titles()[bar.currentIndex()]) == (wanted, f"{wanted} ▾")
    stepped = {user.press("]").window.analysis.analysis.tab for _ in panel.tabs.names}
    assert stepped == {*titles()[:5], "MWEs", "Measures", "Roles"}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["findings", "relations", "causes"])
def test_a_table_with_bars_has_no_chart_beside_it(user, name):
    panel = user.window.analysis
    panel.show_analysis(name)
    assert not user.wait().window.analysis.chart_button.isVisible()
    assert user.press("F4") and panel.table.isVisible() and not panel.chart.isVisible()
