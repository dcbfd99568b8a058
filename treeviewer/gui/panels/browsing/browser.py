"""The left pane: sentences, mistakes, words, notes, problems and the review, one at a time."""

import numpy as np
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from treeviewer.base.errors import counted
from treeviewer.gui.dialogs.annotating import Annotator
from treeviewer.gui.dialogs.sampling import ask_for_sample, is_sample
from treeviewer.gui.panels.browsing.lists import Lists
from treeviewer.gui.panels.browsing.notes import NotesPanel
from treeviewer.gui.panels.browsing.problems import ProblemsPanel
from treeviewer.gui.panels.browsing.review import ReviewList
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import ElidedLabel, column, label, padded, row
from treeviewer.gui.widgets.controls import Button, Surface, tab_bar, tab_row
from treeviewer.gui.widgets.keys import named_keys
from treeviewer.gui.widgets.palette import GAP, TIGHT, WIDE

TABS = ("Sentences", "Mistakes", "Words", "Notes", "Problems", "Review")
SENTENCES, MISTAKES, WORDS, NOTES, PROBLEMS, REVIEW = range(6)


class Browser(Surface):
    def __init__(self, session: Session, annotator: Annotator) -> None:
        super().__init__()
        self._session = session
        self.tabs, self._pages = tab_bar("Lists", "M"), QStackedWidget()
        self.lists, self.notes, self.problems = (
            Lists(session),
            NotesPanel(session, annotator),
            ProblemsPanel(session),
        )
        for title in TABS:
            self.tabs.addTab(title)
        self.review, self._before_review = ReviewList(session), SENTENCES
        self.tabs.setTabVisible(REVIEW, False)
        for page in (self.lists, self.notes, self.problems, self.review):
            self._pages.addWidget(page)
        self.count, self.judged = label(soft=True), ElidedLabel(soft=True)
        self.filters = Button(
            "", named_keys("Search and sort the list (Ctrl+F)"), self._toggle, icon="search", look="flat"
        )
        self.filters.setCheckable(True)
        self.sample = Button("Random sample…", "Draw a random sample of these mistakes", look="link")
        self.sample.clicked.connect(lambda: ask_for_sample(self, session))
        self._judging = Surface(
            padded(row(self.judged, self.sample, grow=self.judged), WIDE, TIGHT + 1), above=True
        )
        self.tabs.currentChanged.connect(self._turn)
        top = tab_row(self.tabs, self.count, self.filters)
        self.setLayout(column(top, self._pages, self._judging, grow=self._pages))
        session.changed.connect(self._enter)
        session.notes_changed.connect(self._show_counts)
        session.review.changed.connect(self._show_counts)
        session.review.stopped.connect(self.toggle_review)

    def _turn(self, tab: int) -> None:
        self._pages.setCurrentIndex(max(tab - WORDS, 0))
        if tab <= WORDS:
            self.lists.stack.setCurrentIndex(tab)
        self.filters.setVisible(tab <= WORDS)
        self._session.review.show(tab == REVIEW)
        self._show_counts()

    def toggle_review(self) -> None:
        if self.tabs.currentIndex() == REVIEW:
            self.tabs.setCurrentIndex(self._before_review)
            self.tabs.setTabVisible(REVIEW, self._session.current.evaluation.is_alone)
        else:
            self._before_review = min(self.tabs.currentIndex(), NOTES)
            self.tabs.setTabVisible(REVIEW, True)
            self.tabs.setCurrentIndex(REVIEW)
        self._make_room()

    def _toggle(self) -> None:
        self.lists.controls.setVisible(self.filters.isChecked())
        if self.filters.isChecked():
            self.lists.search.setFocus()
        else:  # What narrows the list must not be out of sight.
            self._session.change(search="", errors_only=None)

    def _show_filters(self) -> None:
        self.filters.setChecked(True)
        self.lists.controls.show()

    def _enter(self) -> None:
        state = self._session.current
        problems = sum(group.count for group in state.workspace.problems)
        self.tabs.setTabText(MISTAKES, state.evaluation.sides.say(TABS[MISTAKES]))
        self.tabs.setTabToolTip(PROBLEMS, f"{problems:,} in the files")
        for tab, shown in ((PROBLEMS, bool(problems)), (MISTAKES, not state.evaluation.is_alone)):
            if not shown and self.tabs.currentIndex() == tab:
                self.tabs.setCurrentIndex(SENTENCES)
            self.tabs.setTabVisible(tab, shown)
        self.tabs.setTabVisible(REVIEW, state.evaluation.is_alone or self.tabs.currentIndex() == REVIEW)
        if state.request.search or (state.errors_only and not state.is_of_relation):
            self._show_filters()
        self._show_counts()

    def _show_counts(self) -> None:
        if (state := self._session.state) is None:
            return
        tab, mistakes = self.tabs.currentIndex(), len(state.listed_mistakes)
        notes = len(state.workspace.project.notes) - len(state.repeated)
        self.tabs.setTabText(NOTES, f"Notes ({notes:,})" if notes else "Notes")
        counts = {SENTENCES: len(state.order), MISTAKES: mistakes, WORDS: len(state.words)}
        self.count.setText(f"{counts[tab]:,} " if tab in counts else "")
        sample = is_sample(state.selection.query)
        self.judged.show_text(f"{'Sample: ' if sample else ''}{state.judged:,} of {mistakes:,} judged")
        self.sample.setVisible(state.topic.name == "arcs" and bool(mistakes))
        self._judging.setVisible(tab in (MISTAKES, REVIEW) or sample)
        if tab == REVIEW:
            self._show_progress()
        self._make_room()

    def _show_progress(self) -> None:
        cases, done = self._session.review.cases, list(self._session.review.done)
        ticked = 0 if cases is None else np.isin(cases.words, done).sum()
        self.judged.show_text(f"{ticked:,} of {counted(len(cases), 'word')} checked" if cases else "")
        self.sample.hide()

    def _make_room(self) -> None:
        beside = 0 if self.tabs.currentIndex() == REVIEW else self.filters.sizeHint().width()
        self.setMinimumWidth(self.tabs.sizeHint().width() + beside + 3 * GAP)
        needed = sum(part.sizeHint().width() for part in (self.tabs, self.count, self.filters))
        self.count.setVisible(needed + 3 * GAP <= self.width())

    def resizeEvent(self, event: object) -> None:
        self._make_room()

    def show_tab(self, title: str) -> None:
        if title in TABS and self.tabs.isTabVisible(TABS.index(title)):
            self.tabs.setCurrentIndex(TABS.index(title))

    def show_problems(self) -> None:
        self.tabs.setCurrentIndex(PROBLEMS)
        if first := self.problems.tree.topLevelItem(0):
            self.problems.tree.setCurrentItem(first)

    def step(self) -> None:
        shown = [tab for tab in range(len(TABS)) if self.tabs.isTabVisible(tab)]
        self.tabs.setCurrentIndex(next((tab for tab in shown if tab > self.tabs.currentIndex()), SENTENCES))

    def search_field(self) -> QLineEdit:
        if self.tabs.currentIndex() in (PROBLEMS, REVIEW):
            self.tabs.setCurrentIndex(SENTENCES)
        if self.tabs.currentIndex() == NOTES:
            return self.notes.search
        self._show_filters()
        return self.lists.search

    def current_view(self) -> QWidget:
        lists = self.lists
        views: list[QWidget] = [
            lists.sentences,
            lists.mistakes,
            lists.words,
            self.notes.table,
            self.problems.tree,
            self.review,
        ]
        return views[self.tabs.currentIndex()]
