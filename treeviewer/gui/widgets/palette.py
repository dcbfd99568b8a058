"""Light and dark. Only the palette tells reliably which one a window has."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from treeviewer.figures.theme import DARK, LIGHT, Theme

THEMES = {"system": "As the System", "light": "Light", "dark": "Dark"}
_Role = QPalette.ColorRole


def theme_of(widget: QWidget) -> Theme:
    return DARK if widget.palette().color(_Role.Window).lightness() < 128 else LIGHT


def apply_theme(name: str) -> None:
    scheme = QGuiApplication.styleHints().colorScheme()
    dark = name == "dark" or (name != "light" and scheme == Qt.ColorScheme.Dark)
    theme = DARK if dark else LIGHT
    window, button, stripe = ("#262a32", "#323741", "#21252c") if dark else ("#f1f2f5", "#f6f7f9", "#f7f8fa")
    palette = QPalette(QColor(button), QColor(window))
    colours = {
        _Role.Base: theme["paper"],
        _Role.AlternateBase: stripe,
        _Role.ToolTipBase: theme["note"],
        _Role.PlaceholderText: theme["soft"],
        _Role.Highlight: "#2f6fb5" if dark else "#2b78c4",
        _Role.Accent: theme["label"],
        _Role.HighlightedText: "#ffffff",
        _Role.Link: theme["label"],
    }
    texts = (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText)
    for role, colour in (colours | dict.fromkeys(texts, theme["ink"])).items():
        palette.setColor(role, QColor(colour))
    for role in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(theme["arc"]))
    if QApplication.style().name() != "fusion":
        QApplication.setStyle("Fusion")
    if palette != QApplication.palette():
        QApplication.setPalette(palette)
        # Fusion outlines tick boxes and menus in a darker shade of the window, which vanishes in the dark.
        palette.setColor(_Role.Window, QColor("#aab2c0" if dark else window))
        for outlined in ("QCheckBox", "QListWidget", "QMenu"):
            QApplication.setPalette(palette, outlined)  # type: ignore[arg-type]
