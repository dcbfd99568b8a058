from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QLineEdit

from treeviewer.gui.actions import MENUS
from treeviewer.gui.menus import actions_of


def test_dark_and_light(user):
    def paper():
        return user.window.diagram.grab().toImage().pixelColor(3, 60).lightness()

    assert user.menu("View", "Theme", "Dark") and paper() < 60
    assert user.menu("View", "Theme", "Light") and paper() > 240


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
