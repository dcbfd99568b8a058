"""Adding imported or recovered notes, and the list of those that contradict the user's own."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from treeviewer.base.errors import counted
from treeviewer.editing.importing import Conflict, import_notes
from treeviewer.gui.dialogs.annotating import Annotator
from treeviewer.gui.dialogs.choosing_rows import RowsDialog
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets import prompts
from treeviewer.project import retired
from treeviewer.project.file import MergeConflictError, Project, load
from treeviewer.project.notes import Note
from treeviewer.tables.sheets.sheet import Column, Row, Sheet
from treeviewer.treebank.treebank import Treebank
from treeviewer.workspace.corrections import described
from treeviewer.workspace.sides import Sides


def _said(notes: Sequence[Note], sides: Sides) -> str:
    def text(note: Note) -> str:
        what = described(note) if note.cells else sides.text_of(note)
        return f"{note.form}: {what}" if len(notes) > 1 else what

    return "; ".join(map(text, notes))


def _sheet(gold: Treebank, sides: Sides, conflicts: Sequence[Conflict]) -> Sheet:
    titles = {"sentence": "Sentence", "form": "Word", "own": "Yours", "imported": "Imported", "by": "By"}
    rows = (
        Row(
            {
                "sentence": gold.name_of(one.place.sentence),
                "form": one.imported[0].form,
                "own": _said(one.own, sides),
                "imported": _said(one.imported, sides),
                "by": one.imported[0].author,
            },
            id=str(at),
        )
        for at, one in enumerate(conflicts)
    )
    return Sheet.of("Conflicts", [Column(key, title) for key, title in titles.items()], rows)


def _show_conflicts(
    window: QWidget, session: Session, annotator: Annotator, conflicts: list[Conflict], summary: str
) -> None:
    gold = session.current.workspace.gold
    dialog = RowsDialog(window, session, "Notes That Contradict Yours", "&Keep Yours")
    table = dialog.table
    dialog.about.setText(
        f"{summary} These notes contradict yours. Yours are kept unless you choose the imported ones."
    )

    def chosen() -> list[Conflict]:
        return [conflicts[int(table.chosen_id)]] if table.chosen_id else []

    def show() -> None:
        table.show_sheet(_sheet(gold, session.current.evaluation.sides, conflicts))
        table.selectRow(0)

    def take(some: list[Conflict]) -> None:
        for one in some:
            annotator.do("Take Imported", one.taking, signed=False)
            conflicts.remove(one)
        show() if conflicts else dialog.accept()

    def go() -> None:
        for one in chosen() if gold is session.current.workspace.gold else ():
            session.cursor.go_to(one.place.sentence, one.place.word)

    def keep() -> None:
        if home := annotator.store.path:  # So that they are not offered again.
            retired.decline(home, (note for one in conflicts for note in one.imported))

    dialog.add_button("&Take This One", lambda: take(chosen()))
    dialog.add_button("Take &All", lambda: take(list(conflicts)))
    dialog.close_button.clicked.connect(keep)
    table.row_chosen.connect(go)
    show()
    prompts.present(dialog)


def add_notes(window: QWidget, session: Session, annotator: Annotator, projects: Sequence[Project]) -> None:
    """Add the notes and queries that are missing here, and ask about those that contradict the user's."""
    workspace = session.with_latest_notes()
    found = import_notes(workspace, projects, retired.versions())
    if found.added.has_work:
        annotator.do("Add Notes", found.added, signed=False)
    summary = f"Added {counted(len(found.added.notes), 'note')}."
    if found.unplaced:
        summary += f" {found.unplaced:,} of them could not be matched to this gold file."
    session.message.emit(
        summary if found.added.notes or found.conflicts else "All these notes are here already."
    )
    if found.conflicts:
        _show_conflicts(window, session, annotator, list(found.conflicts), summary)


def _projects_in(path: Path) -> Sequence[Project]:
    try:
        return [load(path)]
    except MergeConflictError as conflict:
        if not conflict.sides:
            raise
        return conflict.sides


def ask_to_import(window: QWidget, session: Session, annotator: Annotator) -> None:
    def read(files: list[str]) -> None:
        add = partial(add_notes, window, session, annotator)
        session.tasks.submit("import", lambda: _projects_in(Path(files[0])), add, step="Importing")

    prompts.ask_files(window, "Import Notes from a Project", session.preferences.folder, read)
