from PySide6.QtGui import QFont, QFontDatabase, QFontInfo

from treeviewer.gui.widgets.palette import set_up_style


def test_the_dialog_font_of_windows_becomes_a_sans_serif_one(qapp):
    before, wanted = qapp.font(), [one for one in ("Segoe UI", "Noto Sans") if QFontDatabase.hasFamily(one)]
    qapp.setFont(QFont("MS Shell Dlg"))
    try:
        set_up_style()
        assert QFont.substitutes("MS Shell Dlg")[:2] == ["segoe ui", "noto sans"]
        assert not wanted or QFontInfo(qapp.font()).family() == wanted[0]
    finally:
        qapp.setFont(before)
