"""The way back to stored notes: the offer on opening a gold file, and File > Recover Notes."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from treeviewer.base.errors import counted
from treeviewer.base.text import visible
from treeviewer.gui.dialogs.annotating import Annotator
from treeviewer.gui.dialogs.choosing_rows import RowsDialog
from treeviewer.gui.dialogs.importing import add_notes
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets import prompts
from treeviewer.project import recovery, retired
from treeviewer.project.recovery import FoundNotes, StoredSet
from treeviewer.tables.sheets.sheet import Column, Row, Sheet

_KEPT = {
    "project": "In {}",
    "gone": "Last copy of {}",
    "unnamed": "With the gold file",
    "unsaved": "Not yet saved to {}",
    "earlier": "Earlier copy",
}


def _describe(offer: FoundNotes) -> str:
    stored = offer.sets[0]
    gold = stored.project.setup.gold
    if stored.kind == "gone":
        source = f"in the last copy of {stored.named}, which is no longer there"
    elif stored.kind == "unsaved" and stored.named:
        source = f"that could not be saved to {stored.named}"
    elif stored.kind == "project":
        source = f"in {stored.named}"
    elif stored.named:
        source = f"in another version of {stored.named}"
    else:
        source = f"made on {gold or 'pasted or piped trees'}"
    more = f", and in {counted(len(offer.sets) - 1, 'other set')}" if len(offer.sets) > 1 else ""
    found = f"Found {counted(len(offer.notes), 'note')} for almost the same sentences"
    return visible(f"{found}, {source} ({stored.saved:%Y-%m-%d %H:%M}){more}.")


def _sheet(sets: list[StoredSet]) -> Sheet:
    columns = [
        Column("gold", "Gold file"),
        Column("notes", "Notes", "count"),
        Column("saved", "Saved"),
        Column("kept", "Kept"),
    ]
    rows = (
        Row(
            {
                "gold": visible(str(stored.project.setup.gold or "(no file)")),
                "notes": len(stored.project.notes),
                "saved": f"{stored.saved:%Y-%m-%d %H:%M}",
                "kept": visible(_KEPT[stored.kind].format(stored.named.name if stored.named else "its file")),
            },
            None,
            visible(str(stored.named or stored.path)),
            id=str(at),
        )
        for at, stored in enumerate(sets)
    )
    return Sheet.of("Stored Notes", columns, rows)


class Recoverer(QObject):
    found = Signal(str)
    """There is an offer, in these words."""

    def __init__(self, session: Session, annotator: Annotator, window: QWidget) -> None:
        super().__init__(session)
        self._session, self._annotator, self._window = session, annotator, window
        self.offer: FoundNotes | None = None
        self._losses_seen = 0

    def look_after_loss(self) -> None:
        """Offer the notes that the open project has lost on disk, as by a git checkout."""
        if self._session.store.losses > self._losses_seen:
            self.look()

    def look(self) -> None:
        """Look for notes that the files just opened may have lost."""
        store, workspace, self.offer = self._session.store, self._session.current.workspace, None
        gold, self._losses_seen = workspace.inputs.gold.path, store.losses

        def search() -> FoundNotes | None:
            recovery.register(store, gold, workspace.fingerprint)
            return recovery.find_offer(store, workspace.anchors, gold)

        def done(offer: FoundNotes | None) -> None:
            if offer and store is self._session.store:
                self.offer = offer
                self.found.emit(_describe(offer))

        self._session.tasks.submit("offer", search, done)

    def accept(self) -> None:
        if offer := self.offer:
            self.offer = None
            add_notes(self._window, self._session, self._annotator, offer.projects)

    def decline(self) -> None:
        if self.offer and (home := self._session.store.path):
            retired.decline(home, self.offer.notes)
            self._session.message.emit("File > Recover Notes still has them.")
        self.offer = None

    def show_sets(self) -> None:
        self._session.tasks.submit("sets", recovery.stored_sets, self._show_sets, step="Looking for notes")

    def _show_sets(self, sets: list[StoredSet]) -> None:
        dialog = RowsDialog(self._window, self._session, "Recover Notes")
        table, is_open = dialog.table, self._session.state is not None
        table.set_empty_text("No notes are stored yet.")
        table.show_sheet(_sheet(sets))
        table.selectRow(0)
        hint = "Adding a set copies the notes that are missing here. It can be undone, and the set is kept."
        dialog.about.setText(hint if is_open else "Open a gold file first, to add one of these sets to it.")
        add = dialog.add_button("&Add to the Open Files", dialog.accept)
        add.setEnabled(is_open and bool(sets))
        add.setDefault(True)

        def take() -> None:
            if table.chosen_id:
                add_notes(self._window, self._session, self._annotator, [sets[int(table.chosen_id)].project])

        for key in ("Return", "Enter"):  # The table would take them for itself.
            QShortcut(QKeySequence(key), table, add.click, context=Qt.ShortcutContext.WidgetShortcut)
        dialog.accepted.connect(take)
        prompts.present(dialog)
