"""A chart on screen. It is drawn by a worker, so that matplotlib never holds up the window."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import tooltip
from treeviewer.gui.widgets.guard import Guarded
from treeviewer.gui.widgets.palette import colours, current_theme
from treeviewer.tables.sheets.chart import Chart

if TYPE_CHECKING:
    from treeviewer.tables.charts.drawing import Hotspot
    from treeviewer.tables.charts.files import ChartImage


class ChartView(Guarded, QWidget):
    followed = Signal(object)

    def __init__(self, session: Session, channel: str = "chart") -> None:
        super().__init__()
        self._session, self._channel = session, channel
        self._chart: Chart | None = None
        self._image = QImage()
        self.targets: list[Hotspot] = []
        self._timer = QTimer(self, singleShot=True, interval=60)
        self._timer.timeout.connect(self._draw)
        self.setAccessibleName("Chart; the table has the same numbers")
        self.setMouseTracking(True)
        self.setMinimumSize(200, 90)

    def show_chart(self, chart: Chart | None, *, refined: bool = False) -> None:
        self._chart = chart
        if not refined:
            self._image, self.targets = QImage(), []
        self.update()
        self._draw()

    def _draw(self) -> None:
        chart, theme, ratio = self._chart, current_theme(), self.devicePixelRatioF()
        size = round(self.width() * ratio), round(self.height() * ratio)
        if chart is None or not self.isVisible():
            self._session.tasks.drop(self._channel)
            return

        def draw() -> "ChartImage":
            from treeviewer.tables.charts.files import chart_image

            return chart_image(chart, theme, *size, ratio)

        def show(drawn: "ChartImage") -> None:
            self._image = QImage(
                drawn.pixels, drawn.width, drawn.height, QImage.Format.Format_RGBA8888
            ).copy()
            self._image.setDevicePixelRatio(ratio)
            self.targets = drawn.targets
            self.update()

        self._session.tasks.submit(self._channel, draw, show)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._draw()
        elif event.type() in (QEvent.Type.Resize, QEvent.Type.PaletteChange) and self.isVisible():
            self._timer.start()
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colours()["paper"])
            painter.drawImage(0, 0, self._image)
            if self._image.isNull():
                painter.setPen(colours()["faint"])
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Drawing…")

    def _target_at(self, position: QPointF) -> "Hotspot | None":
        x, y = position.x() * self._image.devicePixelRatio(), position.y() * self._image.devicePixelRatio()
        hit = (target for target in self.targets if target.bounds.contains(x, y))
        return min(hit, key=lambda t: abs(t.centre[0] - x) + abs(t.centre[1] - y), default=None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        target = self._target_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if target else Qt.CursorShape.ArrowCursor)
        self.setToolTip(tooltip(target.text) if target else "")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (target := self._target_at(event.position())):
            self.followed.emit(target.link)
