"""The bar of the whole loss, the opening, and the groupings, as a user works them."""

import pytest
from PySide6.QtWidgets import QMenu

from tests.support import sample
from tests.tables.test_loss import files  # noqa: F401
from treeviewer.base.records import replace


@pytest.fixture
def reader(start, files):  # noqa: F811
    return start(files["gold"], files["tagger"])


def test_a_part_of_the_bar_narrows_the_kinds_and_lists_its_words(reader):
    panel = reader.window.analysis
    parts = panel.head.bar.parts
    assert [(part.share.name, part.share.points) for part in parts] == [("Root", 22.5), ("Labels", 2.5)]
    assert parts[0].width() == pytest.approx(9 * parts[1].width(), abs=9)
    assert reader.click(parts[1]).session.current.selection.count == 10
    assert panel.table.sheet.frame["words"].to_list() == [10]
    assert reader.click_cell(panel.table, 0, 0) and parts[1].isChecked()
    assert panel.as_export().table.options == {"cause": "label"}
    assert reader.click(parts[1]).session.current.selection.query == ""
    assert panel.table.sheet.height == 2 and not parts[1].isChecked()


@pytest.mark.slow
@pytest.mark.parametrize("key", ["Space", "Return"])
def test_the_bar_is_worked_by_keys(reader, key):
    panel = reader.window.analysis
    panel.head.bar.parts[0].setFocus()
    assert reader.press("Tab", key).window.analysis.table.sheet.frame["words"].to_list() == [10]
    assert reader.press("Esc").window.analysis.table.sheet.height == 2


@pytest.mark.slow
def test_a_statement_and_a_badge_open_what_they_count(reader):
    panel = reader.window.analysis
    line = panel.head.opening.lines[0]
    assert "AUX → VERB" in line.message.text() and line.link.text() == "90 words"
    assert reader.click(line.link).session.current.selection.count == 90 and line.isVisible()
    panel.table.grab()
    reader.click(panel.table.viewport(), panel.table.itemDelegate().badges[0].center().toPoint())
    assert "mistake.confusion" in reader.session.current.selection.query
    assert not reader.query("relation=obl").window.analysis.head.opening.isVisible()


def test_the_switch_groups_by_tag_and_the_export_keeps_it(reader):
    panel = reader.window.analysis
    reader.click(panel.group_by.switch.buttons["tag"])
    assert panel.table.sheet.frame["labels"].to_list() == ["AUX → VERB"]
    assert panel.as_export().table.options == {"by": "tag"}


def test_the_link_under_the_explanation_lists_the_same_confusion(reader):
    link = reader.window.bar.same_tags
    assert link.text() == "29 more tagged AUX → VERB"
    assert reader.click(link).session.current.selection.count == 30
    assert reader.query("error=label gold.rel=obl").window.bar.tags.text().count("correct UPOS: “")


def test_with_two_systems_the_bar_holds_the_gap(start, files):  # noqa: F811
    user = start(files["gold"], files["tagger"], files["labeller"])
    panel = user.window.analysis
    assert [part.share.points for part in panel.head.bar.parts] == [22.5, -7.5]
    assert panel.head.total.text() == "+15.00 labeller" and not panel.head.caveat.isVisible()
    user.click(panel.head.bar.parts[1])
    assert panel.table.sheet.frame["score:tagger", "score:labeller"].rows() == [(2.5, 10)]


@pytest.mark.slow
def test_the_bar_says_that_a_gap_may_be_chance(start):
    user = start(sample("english.gold"), sample("english.udpipe"), sample("english.udpipe-swap"))
    caveat = user.window.analysis.head.caveat
    assert caveat.isVisible() and caveat.text() == "not significant"


@pytest.mark.slow
def test_the_opening_stays_away_from_a_selection_however_it_was_left(reader):
    panel = reader.window.analysis
    reader.click_tab(panel.tabs, "Relations").query("gold.rel=obl").click_tab(panel.tabs, "Findings")
    assert not panel.head.opening.isVisible() and panel.head.bar.loss.total == "2.50"
    assert reader.press("Esc", "Esc").window.analysis.head.opening.isVisible()


def test_a_low_pane_keeps_three_kinds_in_view(reader):
    panel = reader.window.analysis
    assert panel.head.opening.isVisible()
    assert panel.table.viewport().height() >= 3 * panel.table.rowHeight(0)


def test_the_bar_makes_room_for_a_wider_total_at_once(reader):
    head = reader.window.analysis.head
    head._show(replace(head.bar.loss, of_what="points lost in these words"))
    assert head.total.geometry().right() < head.bar.x()


@pytest.mark.slow
def test_every_part_has_room_for_its_name_and_other_opens_the_small_causes(start):
    user = start(sample("english.gold"), sample("english.udpipe"))
    bar = user.window.analysis.head.bar
    assert all(part.width() > bar.fontMetrics().horizontalAdvance(part.share.name) for part in bar.parts)
    *named, other = bar.parts
    user.click(other)
    (menu,) = bar.findChildren(QMenu)
    assert other.share.name == "Other" and not other.isChecked()
    assert len(named) + len(menu.actions()) == len(bar.loss.shares)
    menu.close()
    menu.actions()[-1].trigger()
    assert user.wait().session.current.selection.count == bar.loss.shares[-1].words
    assert other.isChecked()
