"""The lists of sentences, mistakes and words, with their shared search, order and switch for errors."""

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QLineEdit, QStackedWidget, QWidget

from treeviewer.analysis.mistakes.kinds import kinds_of
from treeviewer.base.records import replace
from treeviewer.gui.panels.browsing.list_rows import EntryList, mistake_entry, sentence_entry
from treeviewer.gui.panels.browsing.word_list import WordList
from treeviewer.gui.panels.relation_filter import RelationParts
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import Chooser, column, row
from treeviewer.gui.widgets.controls import Surface
from treeviewer.gui.widgets.icons import add_clear_button
from treeviewer.gui.widgets.palette import GAP, TIGHT

# A column of the sentences, with a minus where the largest come first.
_ORDERS = {
    "number": "In file order",
    "-number": "Last first",
    "-mistakes": "Most mistakes",
    "las": "Lowest LAS",
    "-las": "Highest LAS",
    "-head": "Most wrong heads",
    "-label": "Most wrong labels",
    "-unaligned": "Most words tokenised differently",
    "words": "Shortest",
    "-words": "Longest",
    "text": "By their text",
}


class Lists(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.search = QLineEdit(placeholderText="Text or id")
        add_clear_button(self.search)
        self.search.setAccessibleName("Search the sentences")
        self.search.textEdited.connect(lambda text: session.change(search=text))
        self.order = Chooser("The order of the sentences", self._sort, _ORDERS, widest=150)
        self.errors_only = QCheckBox("Errors only")
        self.errors_only.setToolTip("List only sentences with an error (O)")
        self.errors_only.clicked.connect(lambda on: session.change(errors_only=on))
        self.parts = RelationParts(session)
        controls = row(self.search, self.order, self.errors_only, spacing=GAP, grow=self.search)
        controls.setContentsMargins(GAP, TIGHT, GAP, TIGHT + 1)
        self.controls = Surface(controls, below=True)
        self.controls.hide()
        self.sentences = EntryList("Sentences", sentence_entry)
        self.mistakes, self.words = EntryList("Mistakes", mistake_entry), WordList()
        self.mistakes.set_lines(2, 6)
        self.stack = QStackedWidget()
        for table in (self.sentences, self.mistakes, self.words):
            self.stack.addWidget(table)
        self.sentences.row_entered.connect(lambda at: session.cursor.go_to(int(session.current.order[at])))
        self.mistakes.row_entered.connect(lambda at: self._go_to(int(session.current.listed_mistakes[at])))
        self.words.row_entered.connect(lambda at: self._go_to(int(session.current.words[at])))
        self.stack.currentChanged.connect(lambda _: self._turn())
        self.setLayout(column(self.controls, self.parts, self.stack, grow=self.stack))
        session.changed.connect(self._refill)
        session.notes_changed.connect(self._fill_mistakes)
        session.refused.connect(self._show_controls)
        session.cursor.moved.connect(self._follow)
        session.cursor.pointed.connect(self._follow_word)

    def _refill(self) -> None:
        state = self._session.current
        self.sentences.entries.fill(state, len(state.order))
        self.words.fill(state)
        self.mistakes.entries.fill(state, 0)
        self._fill_mistakes()
        say = state.evaluation.sides.say
        for at, title in enumerate(_ORDERS.values()):
            self.order.setItemText(at, say(title))
        self.errors_only.setText(say("Errors only"))
        self.errors_only.setVisible(not (state.evaluation.is_alone or state.is_of_relation))
        narrowed = state.request.query or state.request.search or state.request.errors_only
        hint = "No {} matches. Press Esc to clear the query and the search."
        if state.is_of_relation and state.errors_only and state.selection.count and not state.errors.any():
            hint = say("This relation has no errors. Choose All to list its words.")
        self.sentences.set_empty_text(hint.format("sentence") if narrowed else "No sentence is scored.")
        self.words.set_empty_text(hint.format("word") if narrowed else "There is no error.")
        none = hint.format("mistake") if narrowed else "There is no mistake."
        self.mistakes.set_empty_text("" if len(state.listed_mistakes) else none)
        self._show_controls()

    def _turn(self) -> None:
        if self._session.state:
            self._fill_mistakes()
            self._follow_word()

    def _fill_mistakes(self) -> None:
        """Their statements need their kinds, which a worker finds once the list is looked at."""
        state, tasks = self._session.current, self._session.tasks

        def show(_: object) -> None:
            self.mistakes.entries.fill(state, len(state.listed_mistakes))
            self._follow_word()

        if self.stack.currentWidget() is self.mistakes:
            tasks.submit("mistakes", lambda: kinds_of(state.evaluation.comparison), show)
        else:
            tasks.drop("mistakes")

    def _show_controls(self) -> None:
        if state := self._session.state:
            request = state.request
            self.errors_only.setChecked(state.errors_only)
            self.order.select(f"-{request.sort}" if request.descending else request.sort)
            if self.search.text() != request.search:
                with QSignalBlocker(self.search):
                    self.search.setText(request.search)

    def _sort(self, order: str) -> None:
        session = self._session

        def arrive() -> None:
            if len(session.current.order):
                session.cursor.go_to(int(session.current.order[0]))

        request = session.latest_request
        session.show(replace(request, sort=order.lstrip("-"), descending=order.startswith("-")), arrive)

    def _go_to(self, word: int) -> None:
        if (sentence := int(self._session.current.evaluation.comparison.sentence[word])) >= 0:
            self._session.cursor.go_to(sentence, word)
        else:
            self._session.message.emit(
                "This word's sentence is missing from the gold, so it cannot be drawn."
            )

    def _follow(self) -> None:
        self.sentences.mark(int(self._session.current.rank[self._session.cursor.sentence]))
        self._follow_word()

    def _follow_word(self) -> None:
        state, cursor, table = self._session.current, self._session.cursor, self.stack.currentWidget()
        if cursor.hovered is not None or table is self.sentences:
            return
        if table is self.words:
            found = np.flatnonzero(state.words == cursor.word)
            self.words.mark(int(found[0]) if len(found) else -1)
            return
        walk = state.walks["mistakes"]
        at = walk.place_of(cursor.word, stops := walk.stops_in(cursor.sentence))
        found = np.flatnonzero(state.listed_mistakes == (-1 if at is None else stops[at]))
        self.mistakes.mark(int(found[0]) if len(found) else -1)
