"""The window's own buttons, switches and surfaces. They paint themselves, so no state restyles anything."""

from collections.abc import Callable, Mapping
from typing import Literal

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QLayout, QMenu, QSizePolicy, QTabBar, QToolButton, QWidget

from treeviewer.base.text import visible
from treeviewer.gui.widgets import icons
from treeviewer.gui.widgets.common import popup_menu, resized, row, tooltip
from treeviewer.gui.widgets.guard import Guarded
from treeviewer.gui.widgets.palette import GAP, TIGHT, colours

Look = Literal["outline", "flat", "primary", "link", "segment", "pill"]
MIDDLE = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute
CENTRE = Qt.AlignmentFlag.AlignCenter
_PADDING = {"outline": 10, "flat": 6, "primary": 12, "link": 0, "segment": 9, "pill": 10}
_ROOM_ABOVE_AND_BELOW = {"link": 0, "segment": 4, "pill": 4, "flat": 10}
_KEY_CAP = 18
_BETWEEN = 6


def rounded(painter: QPainter, area: QRectF, fill: QColor | None, edge: QColor | None, radius: float) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(edge or Qt.PenStyle.NoPen)
    painter.setBrush(fill or Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5) if edge else area, radius, radius)


class Button(Guarded, QToolButton):
    """An icon, a text, the cap of its key and an arrow, each of which it may lack."""

    def __init__(
        self,
        text: str = "",
        help: str = "",
        clicked: Callable[[], object] | None = None,
        *,
        icon: str = "",
        key: str = "",
        arrow: str = "",
        look: Look = "outline",
    ) -> None:
        super().__init__()
        self.drawing, self.key, self.arrow, self.look = icon, key, arrow, look
        self.setText(text)
        self.explain(help or text)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        if look == "primary":
            self.setFont(resized(self.font(), 1, bold=True))
        if look in ("link", "pill"):
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        if clicked:
            self.clicked.connect(lambda: clicked())

    def explain(self, help: str) -> None:
        self.setAccessibleName(help)
        self.setToolTip(tooltip(help))

    def show_text(self, text: str) -> None:
        """It is hidden while it has none."""
        if (text := visible(text)) != self.text():
            self.setText(text)
        self.setVisible(bool(text))

    def stand_for(self, action: QAction) -> None:
        """Run an action of the menus, and follow its state."""

        def follow() -> None:
            self.setEnabled(action.isEnabled())
            if action.isCheckable():
                self.setCheckable(True)
                self.setChecked(action.isChecked())

        self.clicked.connect(action.trigger)
        self.clicked.connect(follow)
        action.changed.connect(follow)
        key = action.shortcut().toString()
        self.explain((self.accessibleName() or action.iconText()) + (f" ({key})" if key else ""))
        follow()

    def open_menu(self, fill: Callable[[QMenu], object]) -> None:
        with popup_menu(self, self.mapToGlobal(self.rect().bottomLeft())) as menu:
            fill(menu)

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        widths = [
            icons.SIZE * bool(self.drawing),
            metrics.horizontalAdvance(self.text()),
            _KEY_CAP * bool(self.key),
            (icons.SIZE - TIGHT) * bool(self.arrow),
        ]
        width = sum(width + _BETWEEN for width in widths if width) - _BETWEEN + 2 * _PADDING[self.look]
        return QSize(width, metrics.height() + _ROOM_ABOVE_AND_BELOW.get(self.look, 11))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def _colour_names(self) -> tuple[str, str, str]:
        """Of its fill, its edge and its text."""
        on, enabled = self.isChecked(), self.isEnabled()
        over = "pressed" if self.isDown() else "hover" if enabled and self.underMouse() else ""
        fill, edge, ink = {
            "outline": ("tint", "accent", "accent") if on else (over or "field", "edge", "ink"),
            "flat": ("tint", "", "accent") if on else (over and "pressed", "", "ink"),
            "primary": ("primary_hover" if over else "primary", "", "on primary"),
            "link": ("", "", "accent"),
            "pill": ("tint", over and "accent", "accent"),
            "segment": ("field", "edge", "ink") if on else ("", "", "ink" if over else "soft"),
        }[self.look]
        return fill, "accent" if self.hasFocus() else edge, ink if enabled else "arc"

    def paintEvent(self, event: QPaintEvent) -> None:
        found, area, (fill, edge, ink) = colours(), QRectF(self.rect()), self._colour_names()
        faint, middle = found["soft" if ink == "ink" else ink], area.center().y()
        left = _PADDING[self.look] + max(self.width() - self.sizeHint().width(), 0) / 2
        with QPainter(self) as painter:
            radius = area.height() / 2 if self.look == "pill" else 6
            rounded(painter, area, found.get(fill), found.get(edge), radius)
            if self.drawing:
                icons.draw_icon(painter, self.drawing, faint, left, middle)
                left += icons.SIZE + _BETWEEN
            if text := self.text():
                font = self.font()
                font.setUnderline(self.look == "link" and self.underMouse())
                painter.setFont(font)
                painter.setPen(found[ink])
                painter.drawText(area.adjusted(left, 0, 0, 0), MIDDLE, text)
                left += self.fontMetrics().horizontalAdvance(text) + _BETWEEN
            if self.key:
                cap = QRectF(round(left) + 2, round(middle - _KEY_CAP / 2), _KEY_CAP, _KEY_CAP)
                rounded(painter, cap, found["chrome"], found["edge"], 4)
                painter.setFont(resized(self.font(), 0.85))
                painter.setPen(faint)
                painter.drawText(cap, CENTRE, self.key)
            if self.arrow:
                icons.draw_icon(painter, self.arrow, faint, left - 2, middle)


class Surface(Guarded, QWidget):
    """A plain ground for a layout, with hairlines above or below it, or rounded with an edge."""

    def __init__(
        self,
        layout: QLayout | None = None,
        fill: str = "paper",
        *,
        above: bool = False,
        below: bool = False,
        edge: str = "",
        line: str = "rule",
    ) -> None:
        super().__init__()
        self._fill, self._lines, self._edge, self._line = fill, (above, below), edge, line
        if layout:
            self.setLayout(layout)

    def paintEvent(self, event: QPaintEvent) -> None:
        found = colours()
        with QPainter(self) as painter:
            if self._edge:
                rounded(painter, QRectF(self.rect()), found[self._fill], found[self._edge], 7)
                return
            painter.fillRect(event.rect(), found[self._fill])
            for wanted, y in zip(self._lines, (0, self.height() - 1), strict=True):
                if wanted:
                    painter.fillRect(0, y, self.width(), 1, found[self._line])


class Switch(Surface):
    """A few values side by side, of which one at most is on."""

    def __init__(self, name: str, chosen: Callable[[str], object], choices: Mapping[str, str]) -> None:
        self.buttons = {
            value: Button(title, f"{name}: {title.lower()}", look="segment")
            for value, title in choices.items()
        }
        super().__init__(row(*self.buttons.values(), margin=1, spacing=0), "pressed", edge="pressed")
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        for value, one in self.buttons.items():
            one.setCheckable(True)
            one.clicked.connect(lambda _=False, value=value: self.select(value))
            one.clicked.connect(lambda _=False, value=value: chosen(value))

    def select(self, value: str) -> None:
        for other, one in self.buttons.items():
            one.setChecked(other == value)


def tab_bar(name: str, keys: str) -> QTabBar:
    tabs = QTabBar(expanding=False, documentMode=True, usesScrollButtons=True)
    tabs.setAccessibleName(name)
    tabs.setToolTip(f"{name} ({keys})")
    tabs.setElideMode(Qt.TextElideMode.ElideNone)
    return tabs


def tab_row(tabs: QTabBar, *others: QWidget) -> Surface:
    """Flat tabs on a hairline, with small controls at the right."""
    layout = row(tabs, None, *others, spacing=2)
    layout.setContentsMargins(GAP, 0, GAP, 0)
    layout.setAlignment(tabs, Qt.AlignmentFlag.AlignBottom)
    return Surface(layout, below=True)
