import shutil

import pytest
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QDialog, QDoubleSpinBox, QLineEdit

from tests.support import sample
from treeviewer.gui.widgets import icons, prompts
from treeviewer.gui.widgets.common import WrappedLabel


def test_a_field_offers_to_be_cleared_only_while_it_has_text(qtbot):
    qtbot.addWidget(field := QLineEdit())
    icons.add_clear_button(field)
    (clear,) = field.actions()
    assert not clear.isVisible()
    field.setText("obl")
    assert clear.isVisible()
    with qtbot.waitSignal(field.textEdited):
        clear.trigger()
    assert (field.text(), clear.isVisible()) == ("", False)


def test_a_dialog_writes_a_decimal_point_on_a_german_desktop(qapp):
    before = QLocale()
    QLocale.setDefault(QLocale(QLocale.Language.German))
    try:
        box = QDoubleSpinBox(dialog := QDialog(), value=0.5)
        assert box.text() == "0,50"
        prompts.present(dialog)
        assert box.text() == "0.50"
        dialog.close()
    finally:
        QLocale.setDefault(before)


@pytest.mark.slow
def test_the_window_fits_a_full_hd_screen_at_scale_factor_2(user):
    window = user.window
    for layout in ("side-by-side", "vertical"):
        user.session.looks.set_layout(layout)
        window.resize(960, 480)
        assert user.wait().window.size().toTuple() == (960, 480)
        window.resize(1280, 720)
        assert not user.wait().window.scroller.verticalScrollBar().isVisible()


@pytest.mark.slow
def test_the_note_under_the_measures_of_three_systems_is_whole(start):
    user = start(*(sample(f"english.{name}") for name in ("gold", "udpipe", "udpipe-swap", "udpipe-raw")))
    user.window.analysis.show_analysis("metrics")
    note = user.wait().window.analysis.note
    assert note.text().count("no enhanced dependencies") == 1
    assert note.heightForWidth(note.width()) <= note.height()


@pytest.mark.slow
@pytest.mark.parametrize("size", [(1280, 720), (1024, 640)])
def test_no_note_or_choice_of_a_table_is_clipped(start, size, tmp_path):
    long_name = shutil.copy(sample("english.udpipe"), tmp_path / "conll18-baseline.conllu")
    user = start(sample("english.gold"), long_name, sample("english.udpipe-swap"))
    user.window.resize(*size)
    panel = user.window.analysis
    for name in ("findings", "contexts", "relations", "factors", "metrics"):
        panel.show_analysis(name)
        user.wait()
        note = panel.note
        assert note.heightForWidth(note.width()) <= note.height(), name
        for part in (note, panel.others, *panel.option_choosers.values()):
            assert part.isHidden() or part.visibleRegion().boundingRect() == part.rect(), name
        for chooser in panel.option_choosers.values():
            assert chooser.width() >= chooser.fontMetrics().horizontalAdvance(chooser.currentText()) + 30


@pytest.mark.slow
def test_the_interval_of_two_systems_moves_to_the_tooltip_so_that_p_is_in_view(start, tmp_path):
    long_name = shutil.copy(sample("english.udpipe"), tmp_path / "conll18-baseline.conllu")
    user = start(sample("english.gold"), sample("english.udpipe-swap"), long_name)
    panel = user.window.analysis
    panel.show_analysis("factors")
    table = user.wait().click(panel.chart_button).window.analysis.table
    interval = next(column for column in table.sheet.columns if column.bounds)
    for _ in range(10):  # How much room the table needs depends on the fonts.
        if not table.isColumnHidden(table.sheet.columns.index(interval)):
            table.setFixedWidth(table.width() - 10)
            user.wait()
    assert table.isVisible() and table.horizontalScrollBar().maximum() == 0
    assert table.sheet.columns[-1].kind == "p" and not table.isColumnHidden(len(table.sheet.columns) - 1)
    assert table.sheet.text(1, interval) in table.model().help(1, 0)


def test_a_wrapped_note_keeps_the_dagger_with_its_meaning(qtbot):
    qtbot.addWidget(note := WrappedLabel())
    note.resize(note.fontMetrics().horizontalAdvance("Points of LAS recall lost. † Dif"), 40)
    note.show_text("Points of LAS recall lost. † Differs at p < 0.05.")
    assert note.lines == ["Points of LAS recall lost.", "† Differs at p < 0.05."]
