"""How sentences and panels are shown. No score depends on any of it."""

from collections.abc import Sequence
from typing import Literal

from PySide6.QtCore import QObject, Signal

from treeviewer.diagram.sentence.cells import READING_AIDS
from treeviewer.gui.state.preferences import Preferences

Switch = Literal["focus", "inspector", "details", "unofficial"]


class Looks(QObject):
    """Changes the looks and announces that. Those that outlast the open files are kept in the preferences."""

    changed = Signal()

    def __init__(self, parent: QObject, preferences: Preferences) -> None:
        super().__init__(parent)
        self._preferences = preferences
        self.enhanced = False
        self.also_shown: list[str] = []
        """The systems that are drawn beside the current one."""

    def set_layout(self, layout: str) -> None:
        self._preferences.layout = layout
        self.changed.emit()

    def set_theme(self, theme: str) -> None:
        self._preferences.theme = theme
        self.changed.emit()

    def set_rows(self, names: Sequence[str]) -> None:
        self._preferences.rows = list(names)
        self._preferences.hidden_rows = [name for name in READING_AIDS if name not in names]
        self.changed.emit()

    def toggle_row(self, name: str, shown: Sequence[str]) -> None:
        """`shown` has the rows on screen, of which some may show by themselves."""
        preferences = self._preferences
        preferences.rows = [row for row in preferences.rows if row != name]
        preferences.hidden_rows = [row for row in preferences.hidden_rows if row != name]
        (preferences.hidden_rows if name in shown else preferences.rows).append(name)
        self.changed.emit()

    def toggle(self, name: Switch) -> None:
        preferences = self._preferences
        setattr(preferences, name, not getattr(preferences, name))
        if name == "details" and preferences.details:  # They stand in the mistake bar.
            preferences.inspector = True
        self.changed.emit()

    def toggle_enhanced(self) -> None:
        self.enhanced = not self.enhanced
        self.changed.emit()

    def toggle_system(self, name: str) -> None:
        others = [other for other in self.also_shown if other != name]
        self.also_shown = others if name in self.also_shown else [*others, name]
        self.changed.emit()
