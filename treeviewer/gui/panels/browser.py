"""The left pane: sentences, words, notes and problems, one at a time."""

from PySide6.QtWidgets import QLineEdit, QStackedWidget, QTabBar, QWidget

from treeviewer.gui.dialogs.annotating import Annotator
from treeviewer.gui.panels.lists import Lists
from treeviewer.gui.panels.notes import NotesPanel
from treeviewer.gui.panels.problems import ProblemsPanel
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import column

SENTENCES, WORDS, NOTES, PROBLEMS = range(4)


class Browser(QWidget):
    def __init__(self, session: Session, annotator: Annotator) -> None:
        super().__init__()
        self._session = session
        self.tabs, self._pages = QTabBar(expanding=False, documentMode=True), QStackedWidget()
        self.tabs.setAccessibleName("Lists")
        self.lists, self.notes, self.problems = (
            Lists(session),
            NotesPanel(session, annotator),
            ProblemsPanel(session),
        )
        for title in ("Sentences", "Words", "Notes", "Problems"):
            self.tabs.addTab(title)
        for page in (self.lists, self.notes, self.problems):
            self._pages.addWidget(page)
        self.tabs.currentChanged.connect(self._turn)
        self.setLayout(column(self.tabs, self._pages))
        session.changed.connect(self._count)
        session.notes_changed.connect(self._count)

    def _turn(self, tab: int) -> None:
        self._pages.setCurrentIndex(max(tab - WORDS, 0))
        if tab <= WORDS:
            self.lists.stack.setCurrentIndex(tab)

    def _count(self) -> None:
        workspace = self._session.current.workspace
        notes, problems = len(workspace.project.notes), sum(group.count for group in workspace.problems)
        self.tabs.setTabText(NOTES, f"Notes ({notes:,})" if notes else "Notes")
        self.tabs.setTabText(PROBLEMS, f"Problems ({problems:,})")
        if not problems and self.tabs.currentIndex() == PROBLEMS:
            self.tabs.setCurrentIndex(SENTENCES)
        self.tabs.setTabVisible(PROBLEMS, bool(problems))

    def show_problems(self) -> None:
        self.tabs.setCurrentIndex(PROBLEMS)
        if first := self.problems.tree.topLevelItem(0):
            self.problems.tree.setCurrentItem(first)

    def step(self) -> None:
        self.tabs.setCurrentIndex(
            (self.tabs.currentIndex() + 1) % (PROBLEMS + self.tabs.isTabVisible(PROBLEMS))
        )

    def search_field(self) -> QLineEdit:
        if self.tabs.currentIndex() == PROBLEMS:
            self.tabs.setCurrentIndex(SENTENCES)
        return self.notes.search if self.tabs.currentIndex() == NOTES else self.lists.search

    def current_view(self) -> QWidget:
        views: list[QWidget] = [self.lists.sentences, self.lists.words, self.notes.table, self.problems.tree]
        return views[self.tabs.currentIndex()]
