import pytest
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QDialog, QDoubleSpinBox, QLineEdit

from tests.support import sample
from treeviewer.gui.widgets import icons, prompts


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
