import re

import pytest
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QLabel, QLineEdit, QMenu

from tests.support import CASES, sample
from treeviewer.gui.actions.changing import _MAC_CLIPBOARD
from treeviewer.gui.actions.menu_bar import MENUS
from treeviewer.gui.menus import actions_of
from treeviewer.gui.state.preferences import Bookmark
from treeviewer.workspace.opening import Opening


@pytest.mark.slow
def test_dark_and_light(user):
    def paper():
        return user.window.diagram.grab().toImage().pixelColor(3, 60).lightness()

    assert user.menu("View", "Theme", "Dark") and paper() < 60
    assert user.menu("View", "Theme", "Light") and paper() > 240


@pytest.mark.slow
def test_help_lists_every_key_once(user):
    keys = [key for menu in MENUS for action in actions_of(menu) for key in action.keys.split()]
    assert len(keys) == len(set(keys))
    text = user.press("F1").dialog.text
    assert "Ctrl+Shift+C" in text.toPlainText()
    assert text.verticalScrollBar().value() == 0


@pytest.mark.slow
def test_the_menus_are_short_and_every_key_is_heard(user):
    menus = user.window.menus.top.values()
    items = [one for menu in menus for one in menu.actions() if not one.isSeparator()]
    assert len(items) + len(_MAC_CLIPBOARD) <= 50
    heard = {key for one in user.window.findChildren(QAction) for key in one.shortcuts()}
    assert heard >= {
        QKeySequence(key) for menu in MENUS for one in actions_of(menu) for key in one.keys.split()
    }
    assert user.press("J").place[0] == "en-02"
    assert user.command("previous sentence").place[0] == "en-01"


@pytest.mark.slow
def test_one_way_of_folding_is_ticked_at_a_time(user):
    view = user.window.menus.top["View"]
    folding = next(one for one in view.findChildren(QMenu) if one.title() == "&Folding")
    for key, ticked in zip("FUFZWZ", "FUFZUZ", strict=True):
        user.press(key)
        assert [one.shortcut().toString() for one in folding.actions() if one.isChecked()] == [ticked]


@pytest.mark.slow
def test_controls_have_accessible_names(user):
    for kind in (QAbstractButton, QAbstractItemView, QComboBox, QLineEdit):
        for control in user.window.findChildren(kind):
            if control.isVisible() and control.focusPolicy().value & 1:
                assert control.accessibleName() or (kind is QAbstractButton and control.text()), control


@pytest.mark.slow
def test_the_palette_runs_a_command_or_opens_a_table(user):
    assert user.press("Ctrl+K").type("stack").press("Return").session.preferences.layout == "stacked"
    assert (
        user.press("Ctrl+K").type("table xpos").press("Return").window.analysis.analysis.name
        == "xpos-confusions"
    )
    assert user.press("Ctrl+K").type("no such thing").press("Return").dialog.found == []
    assert user.dialog.nothing.isVisible()


@pytest.mark.slow
def test_the_palette_gains_the_commands_of_files_that_finish_loading(start):
    user = start().press("Ctrl+K").type("table xpos")
    assert user.dialog.found == []
    user.open(sample("english.gold"), sample("english.udpipe"))
    assert not user.dialog.nothing.isVisible()
    assert user.press("Return").window.analysis.analysis.name == "xpos-confusions"
    assert user.query("gold.rel=obl").dialog is None


@pytest.mark.slow
def test_a_tall_diagram_has_the_panels_beside_it(user):
    def corner(widget):
        return widget.mapTo(window, widget.rect().topLeft())

    window = user.window
    before = window.analysis.size()
    user.click(window.header.layouts["vertical"])
    assert corner(window.browser).x() > window.diagram.width() and window.diagram.height() > 450
    assert user.press("F4") and window.analysis.width() == window.width()
    user.press("F4").click(window.header.layouts["stacked"])
    assert corner(window.browser).x() == 0 and window.analysis.size() == before


@pytest.mark.slow
def test_it_reopens_where_it_was_left(start):
    files = [sample(f"english.{name}") for name in ("gold", "udpipe", "udpipe-swap")]
    user = start(*files).press("S").query("gold.rel=obl").press("N", "N", "M")
    user.window.analysis.show_analysis("upos-confusions")
    place = user.wait().place
    user.window.close()
    later = start(*files)
    state, window = later.session.current, later.window
    assert (later.place, state.selection.query, state.evaluation.name) == (
        place,
        "gold.rel=obl",
        "english.udpipe-swap",
    )
    assert (window.browser.tabs.currentIndex(), window.analysis.analysis.name) == (1, "upos-confusions")
    window.files.open(Opening(files[0], files[1:]), "en-03", word=2)
    assert (later.wait().place, later.session.current.selection.query) == (("en-03", "saw"), "")


@pytest.mark.slow
def test_a_project_that_was_just_saved_reopens_where_it_was_left(user, start, tmp_path):
    user.press("Ctrl+S").name_file(tmp_path / "work").query("gold.rel=obl").press("N", "N")
    place = user.wait().place
    user.window.close()
    later = start(tmp_path / "work.treeviewer")
    assert (later.place, later.session.current.selection.query) == (place, "gold.rel=obl")


@pytest.mark.slow
@pytest.mark.parametrize("key", ["Ctrl+E", "Ctrl+T", "Ctrl+O"])
def test_no_two_controls_of_a_dialog_share_a_letter(user, key):
    dialog = user.press(key).dialog
    texts = [one.text() for kind in (QAbstractButton, QLabel) for one in dialog.findChildren(kind)]
    letters = [letter.lower() for text in texts for letter in re.findall(r"&(\w)", text)]
    assert letters and sorted(letters) == sorted(set(letters))


def test_a_bookmark_that_has_lost_its_meaning_is_dropped(start):
    user, files = start(), [sample("english.gold"), sample("english.udpipe")]
    user.session.preferences.keep_bookmark(files, Bookmark("gone", 99, "frequency>1", "other", "No", "none"))
    assert user.open(*files).place == ("en-01", "book")
    assert user.dialog is None and not user.window.banner.isVisible()


@pytest.mark.slow
def test_a_banner_names_no_flag(start):
    user = start(*(CASES / "missing-sentence" / f"{name}.conllu" for name in ("gold", "system")))
    assert "count as wrong" in (text := user.window.banner.message.text()) and "--" not in text


@pytest.mark.slow
def test_a_system_without_tags_has_no_scores_for_them(start, tmp_path):
    rows = (line.split("\t") for line in sample("english.udpipe").read_text("utf-8").split("\n"))
    bare = ([*row[:2], *"____", *row[6:]] if len(row) == 10 else row for row in rows)
    (tmp_path / "bare").write_text("\n".join(map("\t".join, bare)), "utf-8")
    user = start(sample("english.gold"), tmp_path / "bare")
    titles = {figure.title for figure in user.window.metrics.figures.figures}
    assert titles & {"UPOS", "CLAS", "MLAS", "BLEX"} == {"CLAS"}
    figures = {row[0]: row[3] for row in user.all_metrics().sheet.cells()}
    assert (figures["UPOS"], figures["MLAS"], figures["LAS"]) == ("n/a", "n/a", user.las)


@pytest.mark.slow
def test_the_palette_names_only_menus_that_list_the_command(start):
    user = start(sample("english.gold"), sample("english.udpipe"))
    listed = user.press("Ctrl+K").type("export").dialog.list
    items = map(listed.topLevelItem, range(listed.topLevelItemCount()))
    places = {item.text(0): item.text(1) for item in items}
    assert (places["Report…"], places["Export Listed Gold Sentences as CoNLL-U…"]) == ("Export", "")
