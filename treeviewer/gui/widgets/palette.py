"""Light and dark: the window's colours, its font and its style sheet."""

from functools import cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from treeviewer.base.colours import DARK, LIGHT, Theme
from treeviewer.base.packaged import RESOURCES

THEMES = {"system": "As the System", "light": "Light", "dark": "Dark"}
TIGHT, GAP, WIDE, EDGE = 4, 8, 12, 16
"""The spacing scale, in pixels."""

# Beside the colours of the figures: each in light and in dark.
_COLOURS = {
    "chrome": ("#f4f5f8", "#23272f"),
    "field": ("#ffffff", "#2b303a"),
    "edge": ("#d5d9e0", "#434a57"),
    "pressed": ("#e6e8ee", "#383e4a"),
    "accent": ("#2456cc", "#82aaff"),
    "primary": ("#2456cc", "#3b6ce0"),
    "primary_hover": ("#1c47ad", "#4d7bea"),
    "on primary": ("#ffffff", "#ffffff"),
    "tint": ("#e4ebfb", "#293755"),
    "badge": ("#fce9e0", "#452b20"),
    "amount": ("#e58a62", "#d9784a"),
}
_POINTS = 9.75
_Role = QPalette.ColorRole


def _is_dark() -> bool:
    """Only the palette tells this reliably."""
    return QGuiApplication.palette().color(_Role.Window).lightness() < 128


def current_theme() -> Theme:
    return DARK if _is_dark() else LIGHT


@cache
def _colours(dark: bool) -> dict[str, QColor]:
    names = (DARK if dark else LIGHT) | {name: pair[dark] for name, pair in _COLOURS.items()}
    return {name: QColor(value) for name, value in names.items()}


def colours() -> dict[str, QColor]:
    return _colours(_is_dark())


@cache
def _style_sheet(dark: bool) -> str:
    names = {name: colour.name() for name, colour in _colours(dark).items()}
    template = Template((RESOURCES / "window.qss").read_text("utf-8"))
    return template.substitute(names, icons=(RESOURCES / "icons").as_posix())


def _palette(dark: bool) -> QPalette:
    found = _colours(dark)
    palette = QPalette(found["field"], found["chrome"])
    texts = (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText)
    roles = dict.fromkeys(texts, "ink") | {
        _Role.Base: "paper",
        _Role.AlternateBase: "chrome",
        _Role.ToolTipBase: "field",
        _Role.PlaceholderText: "soft",
        _Role.Highlight: "primary",
        _Role.HighlightedText: "on primary",
        _Role.Accent: "accent",
        _Role.Link: "accent",
    }
    for role, name in roles.items():
        palette.setColor(role, found[name])
    for role in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, role, found["arc"])
    return palette


def set_up_style() -> None:
    """Before any widget is made. A font that the desktop chose stays, if it is large enough."""
    font = QFont(QApplication.font())
    if font.family() in ("Sans Serif", "DejaVu Sans"):
        font.setFamilies(["Noto Sans", font.family()])
    if font.family().startswith("MS Shell Dlg"):  # An alias that Qt cannot resolve: it would take any font.
        QFont.insertSubstitutions(font.family(), ["Segoe UI", "Noto Sans", "Tahoma"])
    font.setPointSizeF(max(font.pointSizeF(), _POINTS))
    if font != QApplication.font():
        QApplication.setFont(font)
    if QApplication.style().name() != "fusion":
        QApplication.setStyle("Fusion")


def apply_theme(window: QWidget, name: str) -> None:
    """Restyling is slow, so nothing is set that has not changed."""
    scheme = QGuiApplication.styleHints().colorScheme()
    dark = name == "dark" or (name != "light" and scheme == Qt.ColorScheme.Dark)
    windows = [window]
    if (palette := _palette(dark)) != QApplication.palette():
        QApplication.setPalette(palette)
        windows += [other for other in QApplication.topLevelWidgets() if type(other) is type(window)]
    for one in windows:
        if one.styleSheet() != _style_sheet(dark):
            one.setStyleSheet(_style_sheet(dark))
