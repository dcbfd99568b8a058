import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QLineEdit

from tests.support import CASES, corpus, sample
from treeviewer.figures.shapes import Box
from treeviewer.gui.actions import MENUS
from treeviewer.gui.diagram.viewport import LEGIBLE
from treeviewer.gui.menus import actions_of
from treeviewer.tables.catalogue import ANALYSES


def selected_word_is_in_view(user):
    diagram = user.window.diagram
    return any(
        diagram.in_view().contains(*spot.bounds.centre)
        for spot in diagram.spots(user.session.cursor.word)
        if spot.kind == "word"
    )


def test_keys_walk_through_errors_sentences_and_words(user):
    assert user.press("P").place == ("en-01", "kids")
    assert user.press("N", "N").place == ("en-02", "telescope")
    assert user.press("J").place == ("en-03", False)
    assert user.press("Right", "Right").place == ("en-03", "saw")
    assert user.press("G").type("en-17").press("Return").place[0] == "en-17"
    assert user.window.browser.lists.sentences.currentIndex().row() == 16


def test_next_visits_every_error_once_and_centres_on_it(user):
    seen = []
    for _ in range(696 - 535):
        seen.append(user.press("N").session.cursor.word)
        assert selected_word_is_in_view(user)
    assert len(set(seen)) == len(seen)


def test_scoring_acts_on_numbers_list_and_diagram(user):
    user.choose(user.window.toolbar.punct, "upos")
    assert (user.las, user.window.metrics.las.other.text()) == ("76.79", "76.87 with punct.")
    assert user.window.diagram.view.trees[1].arcs[-1].status.name == "UNSCORED"
    assert user.window.browser.lists.sentences.model().index(0, 5).data() == "75"
    user.choose(user.window.toolbar.mwe, "flattened")
    assert "mwe:flattened" in user.window.metrics.signature.text()


def test_the_relation_filter_and_the_box_are_one_selection(user):
    toolbar = user.window.toolbar
    user.press("R").type("iobj").press("Space").type("obl").press("Return")
    assert toolbar.query.text() == "gold.rel=iobj,obl"
    assert [word.form for word in user.window.diagram.view.trees[0].words if word.matched] == ["kids"]
    assert user.las == "76.87"
    assert "Selection" in [column.title for column in user.window.metrics.table.sheet.columns]
    user.query("system.rel=nmod error=head")
    assert (toolbar.relation.text(), toolbar.relation.side.value()) == ("nmod ▾", "system")
    assert (
        user.press("Alt+Left").session.current.selection.query == toolbar.query.text() == "gold.rel=iobj,obl"
    )
    assert len(user.press("Esc").session.current.order) == 64


def test_a_faulty_query_is_pointed_at_and_changes_nothing(user):
    count = user.query("gold.rel=obl").session.current.selection.count
    user.query("error=any gold.rell=x")
    assert user.session.current.selection.count == count == 46
    assert user.window.toolbar.query.selectedText() == "gold.rell"
    assert "Did you mean gold.rel?" in user.window.banner.message.text()


def test_tab_completes_a_query(user):
    user.press("Ctrl+L").type("system.re").press("Tab")
    assert user.window.toolbar.query.text() == "system.rel="


def test_the_list_sorts_searches_and_keeps_errors_only(user):
    lists = user.window.browser.lists
    header = lists.sentences.horizontalHeader()
    user.click(
        header.viewport(), header.rect().translated(header.sectionViewportPosition(1) + 12, 8).topLeft()
    )
    assert user.place[0] == "en-17"
    assert (
        len(
            user.click(
                lists.errors_only, lists.errors_only.rect().translated(8, 8).topLeft()
            ).session.current.order
        )
        == 64 - 14
    )
    assert user.press("Ctrl+F").type("OWLS").place[0] == "en-01"
    assert lists.count.text().startswith("1 of 64")


def test_the_word_list_shows_matches_in_context(user):
    user.query("book").click_tab(user.window.browser.tabs, "Words")
    model = user.window.browser.lists.words.model()
    assert [model.index(0, column).data().strip() for column in range(1, 5)] == [
        "book",
        "about owls .",
        "obj",
        "nmod",
    ]


def test_pointing_at_a_word_lights_both_its_heads_and_explains_it(user):
    diagram = user.window.diagram
    assert "Attached to “kids" in user.window.inspector.explanation.toPlainText()
    for panel in (0, 1):
        outlined = {box.bounds for box in diagram.underlay(panel) if isinstance(box, Box) and box.dash}
        assert outlined == {
            spot.bounds for row in (1, 3) for spot in diagram.spots(row, panel) if spot.kind == "word"
        }
    QTest.mouseMove(diagram.viewport(), user.point_of(lambda spot: spot.kind == "word" and spot.row == 3))
    assert "iobj" in user.wait().window.inspector.fields.toPlainText()
    assert user.click_word(0).place == ("en-01", "She")


def test_layouts_zoom_and_focus(start):
    user = start(CASES / "long-sentence" / "gold.conllu", CASES / "long-sentence" / "system.conllu")
    diagram = user.window.diagram
    user.session.cursor.go_to(int(user.session.current.workspace.gold.lengths.argmax()))
    assert (len(user.wait().window.diagram.scene.panels), diagram.zoom) == (2, LEGIBLE)
    for _ in range(3):
        assert selected_word_is_in_view(user.press("L", "N"))
    assert user.press("+").window.diagram.zoom > LEGIBLE
    assert user.press("W").window.diagram.horizontalScrollBar().maximum() == 0
    user.press("Z", "L", "F")
    for _ in range(5):
        assert selected_word_is_in_view(user.press("N"))
        assert diagram.horizontalScrollBar().maximum() == 0 and diagram.zoom >= LEGIBLE


def test_dark_and_light(user):
    def paper():
        return user.window.diagram.grab().toImage().pixelColor(3, 60).lightness()

    assert user.menu("View", "Theme", "Dark") and paper() < 60
    assert user.menu("View", "Theme", "Light") and paper() > 240


@pytest.mark.parametrize("system", ["udpipe", "udpipe-raw"])
@pytest.mark.parametrize(
    "name",
    [
        "relations",
        "subtypes",
        "causes",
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


def test_the_counts_in_the_metrics_panel_and_the_list_agree(start):
    user = start(sample("hebrew.gold"), sample("hebrew.udpipe-raw"))
    table, listed = user.window.metrics.table, user.session.current.sentences
    for row, column in ((2, "head"), (3, "label"), (4, "unaligned")):
        assert (
            user.click_cell(table, row, 1).session.current.selection.count
            == listed[column].sum()
            == int(table.sheet.frame["Corpus"][row])
        )


@pytest.mark.parametrize("name", ["causes", "confusions", "factors", "curve", "ranking"])
def test_a_click_on_a_chart_follows_its_link(start, name):
    user = start(*(sample(f"english.{file}") for file in ("gold", "udpipe", "udpipe-swap")))
    panel = user.window.analysis
    panel.show_analysis(name)
    user.wait().press("F4")
    QTest.qWait(100)
    target = user.wait().window.analysis.chart.targets[1]
    user.click(panel.chart, QPointF(*target.bounds.centre).toPoint())
    assert (user.session.current.selection.query or None, user.session.current.request.system) == (
        target.link.query,
        target.link.system,
    )


def test_every_analysis_shows_a_table(start):
    user = start(sample("roles.gold"), sample("roles.labelled"), sample("roles.labelled"))
    user.menu("File", "Add Training File").name_file(sample("roles.train"))
    panel = user.window.analysis
    for analysis in (one for one in ANALYSES.values() if one.name != "treebanks"):
        panel.show_analysis(analysis.name)
        if analysis.slow:
            user.wait().click(panel.compute)
        assert "punct:include" in user.wait().window.analysis.table.sheet.signature, analysis.name


def test_an_analysis_within_the_selection_counts_within_it(user):
    panel = user.query("sentence.length>15").window.analysis
    panel.set_scope("sentence.length>15")
    count = user.wait().window.analysis.table.sheet.frame["gold"][0]
    assert user.click_cell(panel.table, 0, 2).session.current.selection.count == count < 46


def test_next_finds_role_errors_and_shows_their_predicate(start):
    user = start(sample("roles.gold"), sample("roles.labelled")).press("N")
    marked = [
        bracket
        for tree in user.window.diagram.view.trees
        for bracket in tree.brackets
        if bracket.status.is_error
    ]
    assert marked and all(bracket.kind == "role" for bracket in marked)
    assert "should be" in user.window.inspector.explanation.toPlainText()


def test_labelling_roles_from_the_menu(start, tmp_path):
    user = start(sample("roles.gold"))
    user.session.preferences.export_folder = str(tmp_path)
    user.menu("Tools", "Label Roles").type(str(sample("roles.train"))).press("Return")
    assert user.session.current.workspace.names == ["roles-labelled"]
    assert "Labeller:" in user.press("N").window.inspector.explanation.toPlainText()


def test_help_lists_every_key_once(user):
    keys = [key for menu in MENUS for action in actions_of(menu) for key in action.keys.split()]
    assert len(keys) == len(set(keys))
    text = user.press("F1").dialog.text
    assert "Ctrl+Shift+C" in text.toPlainText()
    assert text.verticalScrollBar().value() == 0


def test_controls_have_accessible_names(user):
    for kind in (QAbstractButton, QAbstractItemView, QComboBox, QLineEdit):
        for control in user.window.findChildren(kind):
            if control.isVisible() and control.focusPolicy().value & 1:
                assert control.accessibleName() or (kind is QAbstractButton and control.text()), control
