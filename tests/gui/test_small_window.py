"""The window as it opens on a screen of 1280x720."""

import pytest
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication, QStyleOptionViewItem

from tests.support import sample
from treeviewer.diagram.shapes import Text
from treeviewer.gui.application import settle
from treeviewer.gui.window import Window

pytestmark = pytest.mark.slow
SIZE = 1152, 648


@pytest.fixture
def small(start):
    def make(*systems):
        user = start()
        user.window.resize(*SIZE)
        return user.open(*(sample(f"english.{name}") for name in ("gold", "udpipe", *systems)))

    return make


def table_of(user, name):
    user.window.analysis.show_analysis(name)
    return user.wait().window.analysis.table


def painted(table, row, column):
    """The cell's text, as it is painted."""
    texts = []

    class Recorder(QPainter):
        def drawText(self, area, flags, text):
            texts.append(text)

    option, index, image = QStyleOptionViewItem(), table.model().index(row, column), table.grab()
    option.rect = table.visualRect(index)
    with Recorder(image) as painter:
        table.itemDelegate().paint(painter, option, index)
    return texts[-1]


def test_a_number_at_the_edge_is_whole_or_left_out(small):
    table = table_of(small("udpipe-swap", "udpipe-raw"), "relations")
    bar, number = table.horizontalScrollBar(), table.sheet.text(0, table.sheet.columns[1])
    end = table.columnViewportPosition(2)
    bar.setValue(end - 50)
    assert painted(table, 0, 1) == number
    bar.setValue(end - 18)
    assert painted(table, 0, 1) == "…"
    last = len(table.sheet.columns) - 1
    bar.setValue(bar.maximum())
    assert painted(table, 0, last) == table.sheet.text(0, table.sheet.columns[last])
    bar.setValue(bar.maximum() - 14)
    assert painted(table, 0, last) == "…"


def test_a_table_that_is_a_little_too_wide_fits(small):
    table = table_of(small(), "relations")
    assert table.horizontalScrollBar().maximum() == 0
    assert not any(map(table.isColumnHidden, range(len(table.sheet.columns))))


def test_the_names_at_the_edge_do_not_push_a_cell_out_of_view(small):
    table = table_of(small("udpipe-swap", "udpipe-raw"), "relations")
    table.keep_rows_named()
    table.scrollTo(last := table.model().index(0, len(table.sheet.columns) - 1))
    assert table.verticalHeader().isVisible()
    assert table.viewport().rect().contains(table.visualRect(last))


def test_the_first_finding_and_the_start_of_its_query_can_be_read(small):
    user = small()
    table, box = user.window.analysis.table, user.window.toolbar.query
    assert painted(table, 0, 0) == "An oblique of a verb is attached to a noun, as a nominal modifier"
    user.click_cell(table, 0, 0)
    assert box.text().startswith("mistake.kind") and box.cursorPosition() == 0


def test_the_findings_have_all_three_systems_in_view(small):
    user = small("udpipe-swap", "udpipe-raw")
    panel, table = user.window.analysis, user.window.analysis.table
    assert table.horizontalScrollBar().maximum() == 0
    assert [painted(table, 0, at) for at in (1, 2, 3)] == table.model().cells(0)[1:4]
    assert table.columnWidth(0) >= panel.group_by.sizeHint().width()
    assert panel.head.total.lines == [panel.head.total.text()]
    panel.head.setMinimumHeight(100)  # As with a long opening statement.
    user.wait()
    assert table.viewport().height() >= 2 * table.rowHeight(0)


def test_the_legend_says_that_arcs_are_hidden_and_its_keys_show_them(small):
    user = small()
    diagram = user.window.diagram

    def state():
        texts = [shape.text for shape in diagram.scene.legend.shapes if isinstance(shape, Text)]
        return len(diagram.view.trees[0].arcs), any("F3" in text and "U shows" in text for text in texts)

    assert state() == (9, False)
    user.press("L")
    assert state() == (1, True)
    for key in ("F3", "U"):
        user.press(key)
        assert state() == (9, False)
        user.press(key)


def test_the_list_shows_the_sentence_that_was_chosen_before_the_window_opened(start):
    window = Window(remember=False)
    window.resize(*SIZE)
    window.files.open_paths([str(sample("english.gold")), str(sample("english.udpipe"))])
    settle(window)
    window.session.cursor.go_to(8)
    window.showNormal()
    settle(window)
    sentences = window.browser.lists.sentences
    assert 0 <= sentences.rowViewportPosition(8) <= sentences.viewport().height() - sentences.rowHeight(8)
    window.close()


def test_a_table_comes_to_rest_at_every_height(user):
    """Its rows and columns follow the room, which its scroll bars change. That once froze the window."""
    table, changes, restless = user.window.analysis.table, [], []
    table.show_sheet(table.sheet.head(4))
    table.verticalScrollBar().rangeChanged.connect(lambda: changes.append(1))
    for height in range(100, 220, 2):
        table.setFixedSize(table.width(), height)
        for _ in range(6):
            changes.clear()
            QApplication.processEvents()
        if changes:
            restless.append(height)
    assert restless == []
