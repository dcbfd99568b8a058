"""The list of sentences, and the list of words in their context."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QModelIndex, QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QHeaderView, QLineEdit, QStackedWidget, QWidget

from treeviewer.base.text import is_right_to_left, isolated
from treeviewer.gui.state.session import Session
from treeviewer.gui.state.view_state import ViewState
from treeviewer.gui.widgets.common import TableView, column, label, row
from treeviewer.gui.widgets.models import LEFT, RIGHT, RowModel
from treeviewer.tables.listings import context_of

_SENTENCE_COLUMNS = {
    "id": ("Id", "The sent_id, or else the number; sorts in file order"),
    "words": ("Words", "Gold words"),
    "head": ("Head", "Wrong heads"),
    "label": ("Label", "Right heads with a wrong label"),
    "unaligned": ("Cut", "Gold words that the system lacks or cut differently"),
    "las": ("LAS", "Of this sentence"),
    "text": ("Sentence", ""),
}


class _Sentences(RowModel):
    state: ViewState

    def cells(self, row: int) -> list[str]:
        _, name, *counts, las, text = self.state.sentences.row(int(self.state.order[row]))
        # Long ids share their start, so it is their end that tells them apart.
        short = name if len(name) <= 8 else "…" + name[-7:]
        return [short, *map(str, counts), "" if las is None else f"{las:.0f}", isolated(text[:300])]

    def help(self, row: int, column: int) -> str:
        found = self.state.sentences.row(int(self.state.order[row]), named=True)
        return f"Sentence {found['number']:,}: {found['id']}\n{found['text']}"


class _Words(RowModel):
    state: ViewState

    def cells(self, row: int) -> list[str]:
        evaluation, word = self.state.evaluation, int(self.state.words[row])
        sides = evaluation.comparison.gold, evaluation.comparison.system
        labels = [
            side.trees.words["deprel"][int(side.word[word])] if side.word[word] >= 0 else "" for side in sides
        ]
        before, form, after = context_of(evaluation, word)
        if is_right_to_left([before, form, after]):
            # The first column is narrow, and must keep the end that touches the word.
            return [
                isolated(after if len(after) <= 16 else after[:15] + "…"),
                form,
                isolated(before if len(before) <= 16 else "…" + before[-15:]),
                *labels,
            ]
        return [before if len(before) <= 16 else "…" + before[-15:], form, after, *labels]

    def is_bold(self, row: int, column: int) -> bool:
        return column == 1


class Lists(QWidget):
    """The sentence list and the word list, with their shared search field and switch for errors."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.search = QLineEdit(placeholderText="Search text or id", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the sentences")
        self.search.textEdited.connect(lambda text: session.change(search=text))
        self.errors_only = QCheckBox("Errors only")
        self.errors_only.clicked.connect(lambda on: session.change(errors_only=on))
        self.count = label(soft=True)
        self.sentences, self._sentences = TableView("Sentences"), _Sentences(self)
        self._sentences.headers, self._sentences.alignments = (
            list(_SENTENCE_COLUMNS.values()),
            [LEFT, *[RIGHT] * 5, LEFT],
        )
        self.words, self._words = TableView("Words in context"), _Words(self)
        self._words.headers = [
            ("Left", "The words to its left"),
            ("Word", ""),
            ("Right", "The words to its right"),
            ("Gold", "Its relation"),
            ("Predicted", "Its relation"),
        ]
        self._words.alignments = [RIGHT, *[LEFT] * 4]
        self._set_up(self.sentences, self._sentences, ["…00-0000", "Words", "Head", "Label", "Cut", "100"], 6)
        self._set_up(self.words, self._words, ["n" * 14, "n" * 9, "", "compound", "compound"], 2)
        header = self.sentences.horizontalHeader()
        header.setSectionsClickable(True)
        header.sectionClicked.connect(self._sort)
        self.sentences.selectionModel().currentRowChanged.connect(self._choose_sentence)
        self.words.selectionModel().currentRowChanged.connect(self._choose_word)
        self.stack = QStackedWidget()
        self.stack.addWidget(self.sentences)
        self.stack.addWidget(self.words)
        self.stack.currentChanged.connect(lambda _: self._show_count())
        self.setLayout(
            column(row(self.search, self.errors_only, self.count, margin=3, grow=self.search), self.stack)
        )
        self._following = False
        session.changed.connect(self._refill)
        session.refused.connect(self._show_controls)
        session.cursor.moved.connect(self._follow)
        session.cursor.pointed.connect(self._follow_word)

    def _set_up(self, table: TableView, model: RowModel, samples: list[str], stretching: int) -> None:
        table.setModel(model)
        for at, sample in enumerate(samples):
            table.setColumnWidth(at, self.fontMetrics().horizontalAdvance(sample) + 11)
        table.horizontalHeader().setSectionResizeMode(stretching, QHeaderView.ResizeMode.Stretch)

    def _refill(self) -> None:
        state = self._sentences.state = self._words.state = self._session.current
        self._sentences.restart(len(state.order))
        self._words.restart(len(state.words))
        alone = state.evaluation.is_alone
        for at in (2, 3, 5):
            self.sentences.setColumnHidden(at, alone)
        self.sentences.setColumnHidden(4, not state.corpus.counts["Unaligned"])
        self.words.setColumnHidden(4, alone)
        self.errors_only.setVisible(not alone)
        narrowed = state.request.query or state.request.search or state.request.errors_only
        self.sentences.set_empty_text(
            "No sentence matches. Esc clears the query and the search."
            if narrowed
            else "No sentence is scored."
        )
        self.words.set_empty_text(
            "No word matches. Esc clears the query and the search." if narrowed else "There is no error."
        )
        self._show_controls()
        self._show_count()

    def _show_controls(self) -> None:
        if state := self._session.state:
            self.errors_only.setChecked(state.request.errors_only)
            if self.search.text() != state.request.search:
                with QSignalBlocker(self.search):
                    self.search.setText(state.request.search)

    def _show_count(self) -> None:
        state = self._session.current
        sentences = f"{len(state.order):,} of {state.workspace.gold.sentence_count:,} "
        self.count.setText(f"{len(state.words):,} words " if self.stack.currentIndex() else sentences)

    def _sort(self, section: int) -> None:
        request, key = self._session.current.request, list(_SENTENCE_COLUMNS)[section]
        key = "number" if key == "id" else key
        descending = (
            not request.descending if key == request.sort else key in ("words", "head", "label", "unaligned")
        )
        arrow = " ▾" if descending else " ▴"
        self._sentences.headers = [
            (title + arrow if at == section else title, help)
            for at, (title, help) in enumerate(_SENTENCE_COLUMNS.values())
        ]
        wide = self.fontMetrics().horizontalAdvance(self._sentences.headers[section][0]) + 11
        self.sentences.setColumnWidth(section, max(wide, self.sentences.columnWidth(section)))
        session = self._session
        session.show(
            replace(session.request or request, sort=key, descending=descending),
            lambda: (
                session.cursor.go_to(int(session.current.order[0])) if len(session.current.order) else None
            ),
        )

    def _choose_sentence(self, index: QModelIndex) -> None:
        if index.isValid() and not self._following:
            self._session.cursor.go_to(int(self._session.current.order[index.row()]))

    def _choose_word(self, index: QModelIndex) -> None:
        if index.isValid() and not self._following:
            state = self._session.current
            word = int(state.words[index.row()])
            if (sentence := int(state.evaluation.comparison.sentence[word])) >= 0:
                self._session.cursor.go_to(sentence, word)
            else:
                self._session.message.emit(
                    "The gold lacks this word's sentence, so there is nothing to draw it against."
                )

    def _mark(self, table: TableView, place: int) -> None:
        self._following = True
        if place < 0:
            table.clearSelection()
        elif table.currentIndex().row() != place or not table.selectionModel().hasSelection():
            index = table.model().index(place, 0)
            if not table.viewport().rect().intersects(table.visualRect(index)):
                table.scrollTo(index, TableView.ScrollHint.PositionAtCenter)
            table.setCurrentIndex(index)
        self._following = False

    def _follow(self) -> None:
        self._mark(self.sentences, int(self._session.current.rank[self._session.cursor.sentence]))
        self._follow_word()

    def _follow_word(self) -> None:
        if self.stack.currentIndex() and self._session.cursor.hovered is None:
            found = np.flatnonzero(self._session.current.words == self._session.cursor.word)
            self._mark(self.words, int(found[0]) if len(found) else -1)
