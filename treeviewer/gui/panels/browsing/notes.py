"""All notes, with the verdicts counted."""

import html

import numpy as np
import polars as pl
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLabel, QLineEdit, QWidget

from treeviewer.base.text import visible
from treeviewer.gui.dialogs.annotating import Annotator
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import column, padded, row
from treeviewer.gui.widgets.controls import Button
from treeviewer.gui.widgets.guard import Guarded
from treeviewer.gui.widgets.icons import add_clear_button
from treeviewer.gui.widgets.palette import GAP, TIGHT, colours
from treeviewer.gui.widgets.sheet_view import SheetView
from treeviewer.query.link import Link
from treeviewer.tables.listings import note_sheet, verdict_counts
from treeviewer.tables.sheets.sheet import Sheet


class NotesPanel(Guarded, QWidget):
    followed = Signal(object)

    def __init__(self, session: Session, annotator: Annotator) -> None:
        super().__init__()
        self._session, self._annotator = session, annotator
        self._sheet: Sheet | None = None
        self._queries: list[str] = []
        self.search = QLineEdit(placeholderText="Search notes")
        add_clear_button(self.search)
        self.search.setAccessibleName("Search the notes")
        self.search.textChanged.connect(lambda _: self._filter())
        self.table = SheetView("Notes", session)
        self.table.row_chosen.connect(self._go)
        self.verdicts = QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText, margin=GAP)
        self.verdicts.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        self.verdicts.linkActivated.connect(lambda at: self.followed.emit(Link(self._queries[int(at)])))
        self.edit = Button(
            "",
            "Edit the selected note",
            lambda: annotator.edit(self.table.chosen_id),
            icon="note",
            look="flat",
        )
        self.delete = Button("", "Delete the selected note (Del)", self._delete, icon="delete", look="flat")
        self.save = Button("", "Save the notes as a table", self.table.save, icon="export", look="flat")
        for key in ("Del", "Backspace"):  # The second is the Delete of a Mac's keyboard.
            QShortcut(QKeySequence(key), self.table, self._delete, context=Qt.ShortcutContext.WidgetShortcut)
        controls = padded(
            row(self.search, self.edit, self.delete, self.save, spacing=TIGHT, grow=self.search),
            GAP,
            TIGHT,
            0,
        )
        self.setLayout(column(controls, self.verdicts, self.table, grow=self.table))
        session.changed.connect(self._request)
        session.notes_changed.connect(self._request)
        session.looks.changed.connect(self._request)

    def showEvent(self, event: object) -> None:
        self._request()

    def _request(self) -> None:
        if self.isVisible():
            state = self._session.current

            def work() -> tuple[Sheet, list[tuple[str, int, str]]]:
                sheet = note_sheet(state.evaluation)
                once = np.flatnonzero([sheet.row_id(at) not in state.repeated for at in range(sheet.height)])
                return sheet.take(once), verdict_counts(state.evaluation)

            self._session.tasks.submit("notes", work, self._show)
        else:
            self._show((None, []))

    def _show(self, found: tuple[Sheet | None, list[tuple[str, int, str]]]) -> None:
        self._sheet, counts = found
        self._queries = [query for _, _, query in counts]
        style = f"color: {colours()['accent'].name()}; text-decoration: none"
        links = (
            f'<a href="{at}" style="{style}">{html.escape(visible(title))}: {count:,}</a>'
            for at, (title, count, _) in enumerate(counts)
        )
        self.verdicts.setText(" &nbsp; ".join(links))
        self.verdicts.setVisible(bool(counts))
        self._filter()

    def _filter(self) -> None:
        sheet, text = self._sheet, self.search.text().strip().lower()
        if sheet and text:
            keys = [entry.key for entry in sheet.columns if entry.kind == "text"]
            found = pl.any_horizontal(pl.col(keys).str.to_lowercase().str.contains(text, literal=True))
            sheet = sheet.filtered(found)
        hint = "No notes yet. Select a word and press A for a note, or 1, 2 or 3 for a verdict."
        self.table.set_empty_text("No note has this text." if text else hint)
        self.table.show_sheet(sheet, keep_place=True)
        for control in (self.edit, self.delete, self.save):
            control.setEnabled(bool(sheet and sheet.height))

    def _delete(self) -> None:
        if uid := self.table.chosen_id:
            self._annotator.delete(uid)

    def _go(self) -> None:
        note = self._annotator.find(self.table.chosen_id)
        if place := note and self._session.current.workspace.anchors.place(note):
            self._session.cursor.go_to(place.sentence, place.word)
        else:
            self._session.message.emit("This note's sentence is not in the gold file. The note is kept.")
