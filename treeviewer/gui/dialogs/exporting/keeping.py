"""Keeping exports in the project, and the list from which they are written again or forgotten."""

import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from treeviewer.base.errors import TreeviewerError, counted
from treeviewer.gui.dialogs.annotating import Annotator
from treeviewer.gui.dialogs.choosing_rows import RowsDialog
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets import prompts
from treeviewer.jobs.kept import Exporter, Outcome, described
from treeviewer.project.change import Change
from treeviewer.project.exports import Export
from treeviewer.tables.sheets.sheet import Column, Row, Sheet


class Keeper:
    def __init__(self, window: QWidget, session: Session, annotator: Annotator) -> None:
        self._window, self._session, self._annotator = window, session, annotator

    def keep(self, path: Path, export: Export) -> None:
        """It is written as it will be later, and kept only if that works."""
        session, path = self._session, Path(os.path.abspath(path))
        workspace, store = session.current.workspace, session.store
        if len(workspace.own_runs) < len(workspace.runs):
            message = (
                "The earlier run is no longer in a file, so this export could not be written again. Press "
                "F5 to reload first."
            )
            session.tasks.failed.emit(TreeviewerError(message))
            return
        session.preferences.export_folder = str(path.parent)

        def work() -> tuple[Export, str | None]:
            # The file dialog has asked before replacing a file.
            return Exporter(store, workspace.inputs).keep(workspace, export, path, force=True)

        def done(outcome: tuple[Export, str | None]) -> None:
            kept, warning = outcome
            if session.store is store:
                self._annotator.do("Keep Export", Change(exports={path: kept}))
                advice = "" if store.is_named else "File > Save Project As gives the project a file."
                session.message.emit(f"Saved and kept {path}. {warning or advice}".strip())

        session.tasks.submit(f"export {path}", work, done, step=f"Saving {path.name}")

    def forget(self, path: Path) -> None:
        self._annotator.do("Forget Export", Change(exports={path: None}))

    def write(
        self, paths: list[Path] | None = None, then: Callable[[list[Outcome]], object] | None = None
    ) -> None:
        """The project's files are read anew, since the window may show others or hold one back."""
        session, shown, store = self._session, self._session.current.workspace, self._session.store

        def work() -> list[Outcome]:
            return list(Exporter(store, shown.inputs).write(paths))

        def done(outcomes: list[Outcome]) -> None:
            session.message.emit(f"Wrote {counted(sum(not one.failure for one in outcomes), 'export')}.")
            if then:
                then(outcomes)
            elif any(one.failure or one.warning for one in outcomes):
                self.show_list(outcomes)

        session.tasks.submit("kept exports", work, done, step="Writing the exports")

    def show_list(self, outcomes: list[Outcome] | None = None) -> None:
        prompts.present(KeptDialog(self._window, self._session, self, outcomes or []))


class KeptDialog(RowsDialog):
    def __init__(self, window: QWidget, session: Session, keeper: Keeper, outcomes: list[Outcome]) -> None:
        super().__init__(window, session, "Kept Exports")
        self._session, self._keeper = session, keeper
        self._outcomes: dict[Path, str] = {}
        self.table.set_empty_text("No exports are kept. Tick “Keep in the project” when you export.")
        self.write_one = self.add_button("&Write", lambda: keeper.write(self._chosen(), self._written))
        self.forget = self.add_button("&Forget", self._forget)
        self.write_all = self.add_button("Write &All", lambda: keeper.write(None, self._written))
        self.write_all.setDefault(True)
        self.table.selectionModel().currentChanged.connect(self._follow)
        self.finished.connect(lambda _: session.tasks.drop("kept exports"))
        self._written(outcomes)

    def _chosen(self) -> list[Path]:
        return [Path(self.table.chosen_id)] if self.table.chosen_id else []

    def _forget(self) -> None:
        for path in self._chosen():
            self._keeper.forget(path)
        self._written([])

    def _written(self, outcomes: list[Outcome]) -> None:
        for one in outcomes:
            said = f"Not written: {one.failure}" if one.failure else f"Written. {one.warning or ''}"
            self._outcomes[one.path] = said.strip()
        exports = self._session.store.project.exports
        rows = (
            Row(
                {"file": path.name, "what": described(one, path), "last": self._outcomes.get(path)},
                id=str(path),
            )
            for path, one in exports.items()
        )
        columns = [Column("file", "File"), Column("what", "What"), Column("last", "Outcome")]
        self.table.show_sheet(Sheet.of("Kept exports", columns, rows), keep_place=True)
        self.write_all.setEnabled(bool(exports))
        self._follow()

    def _follow(self) -> None:
        chosen = self._chosen()
        for button in (self.write_one, self.forget):
            button.setEnabled(bool(chosen))
        self.about.setText("".join(f"{path}\n{self._outcomes.get(path, '')}" for path in chosen).strip())
