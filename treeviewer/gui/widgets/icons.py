"""The window's icons, which are line drawings in resources/icons, in any colour."""

from functools import cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QLineEdit

from treeviewer.base.packaged import RESOURCES

SIZE = 16
_DRAWN_IN = "#7d8696"


@cache
def _pixmap(name: str, colour: str, ratio: float) -> QPixmap:
    drawing = (RESOURCES / "icons" / f"{name}.svg").read_text("utf-8").replace(_DRAWN_IN, colour)
    pixmap = QPixmap(round(SIZE * ratio), round(SIZE * ratio))
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing.encode()).render(painter)
    pixmap.setDevicePixelRatio(ratio)
    return pixmap


def add_clear_button(field: QLineEdit) -> None:
    """Qt's own would read the desktop's whole icon theme, for an icon that is then replaced."""
    icon = QIcon(str(RESOURCES / "icons" / "close.svg"))
    clear = field.addAction(icon, QLineEdit.ActionPosition.TrailingPosition)
    clear.setText("Clear")
    clear.setVisible(False)
    clear.triggered.connect(field.clear)
    clear.triggered.connect(lambda: field.textEdited.emit(""))
    field.textChanged.connect(lambda text: clear.setVisible(bool(text)))


def draw_icon(painter: QPainter, name: str, colour: QColor, left: float, middle: float) -> None:
    pixmap = _pixmap(name, colour.name(), painter.device().devicePixelRatioF())
    painter.drawPixmap(QPointF(round(left), round(middle - SIZE / 2)), pixmap)
