"""How sentences and panels are shown. No score depends on any of it."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from treeviewer.diagram.sentence.cells import READING_AIDS
from treeviewer.gui.state.preferences import Preferences


def _toggled(values: list[str], value: str) -> list[str]:
    return [other for other in values if other != value] if value in values else [*values, value]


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

    def toggle_focus(self) -> None:
        self._preferences.focus = not self._preferences.focus
        self.changed.emit()

    def toggle_inspector(self) -> None:
        self._preferences.inspector = not self._preferences.inspector
        self.changed.emit()

    def toggle_details(self) -> None:
        self._preferences.details = not self._preferences.details
        self._preferences.inspector |= self._preferences.details
        self.changed.emit()

    def toggle_unofficial(self) -> None:
        self._preferences.unofficial = not self._preferences.unofficial
        self.changed.emit()

    def toggle_enhanced(self) -> None:
        self.enhanced = not self.enhanced
        self.changed.emit()

    def toggle_system(self, name: str) -> None:
        self.also_shown = _toggled(self.also_shown, name)
        self.changed.emit()
