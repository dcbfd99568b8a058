"""The tabs of the analyses: the everyday ones in view, and the others behind More."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker

from treeviewer.gui.widgets.common import popup_menu
from treeviewer.gui.widgets.controls import tab_bar

_IN_VIEW = ("Treebanks", "Findings", "Relations", "Confusions", "Factors", "Systems")
_MEANINGS = {
    "Findings": "The kinds of mistake that cost most, and their causes",
    "Relations": "Precision, recall and points lost for each relation",
    "Confusions": "Which label or tag was given in place of which",
    "Factors": "The scores by sentence length, arc length or any other field",
    "Systems": "The systems ranked, and tested against one another",
    "Counts": "How many words have each relation, tag or feature",
    "MWEs": "How well multiword expressions are found",
    "Measures": "Every official metric, features, kappa and whole trees",
    "Treebanks": "The scores on each treebank, and their average",
    "Training": "Where the training file is annotated differently from the gold, and what is missing from it",
    "Suspects": "The arcs that are unlikely according to the training file",
    "Roles": "The scores and errors of semantic roles",
}


class AnalysisTabs:
    """The last tab opens a menu of the others, and takes the name of the one that is chosen there."""

    def __init__(self, chosen: Callable[[], object]) -> None:
        self._chosen = chosen
        self.names: list[str] = []
        self.current = ""
        self._in_view: list[str] = []
        self.bar = tab_bar("Analyses", "[ and ]")
        self.bar.currentChanged.connect(self._enter)
        self.bar.tabBarClicked.connect(self._click_again)

    def offer(self, names: list[str], current: str) -> None:
        self._in_view = [name for name in names if name in _IN_VIEW] or names
        self.names = list(dict.fromkeys([*self._in_view, *names]))
        with QSignalBlocker(self.bar):
            while self.bar.count():
                self.bar.removeTab(0)
            for name in self._in_view:
                self.bar.setTabToolTip(self.bar.addTab(name), _MEANINGS.get(name, ""))
            if others := self.names[len(self._in_view) :]:
                self.bar.setTabToolTip(self.bar.addTab(""), ", ".join(others))
        self.choose(current if current in names else next(iter(self.names), ""))

    def choose(self, name: str) -> None:
        self.current = name
        self._mark_current()
        self._chosen()

    def step(self, direction: int) -> None:
        if self.names:
            self.choose(self.names[(self.names.index(self.current) + direction) % len(self.names)])

    def _mark_current(self) -> None:
        more, is_in_view = len(self._in_view), self.current in self._in_view
        with QSignalBlocker(self.bar):
            self.bar.setTabText(more, f"{'More' if is_in_view else self.current} ▾")
            self.bar.setCurrentIndex(self._in_view.index(self.current) if is_in_view else more)

    def _enter(self, at: int) -> None:
        if at < len(self._in_view):
            self.choose(self._in_view[at])
        else:
            self._mark_current()
            self._open_menu()

    def _click_again(self, at: int) -> None:
        if at == self.bar.currentIndex() == len(self._in_view):
            self._open_menu()

    def _open_menu(self) -> None:
        more = len(self._in_view)
        with popup_menu(self.bar, self.bar.mapToGlobal(self.bar.tabRect(more).bottomLeft())) as menu:
            for name in self.names[more:]:
                menu.addAction(name, partial(self.choose, name)).setToolTip(_MEANINGS.get(name, ""))
