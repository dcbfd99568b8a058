"""Saving what the window shows to a file, off its thread and never over an input."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from treeviewer.base.outputs import write_output
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets import prompts
from treeviewer.jobs.job import Output
from treeviewer.jobs.writing import as_file
from treeviewer.project.printing import Printing
from treeviewer.tables.sheets.sheet import Sheet

_FORMATS = {"csv": "CSV", "md": "Markdown", "tex": "LaTeX"}


def save_folder(session: Session) -> Path:
    """Not the gold's by default, which is often a treebank that others share."""
    store = session.store
    project = store.path.parent if store.path and store.is_named else ""
    # A program started from the desktop may be in a folder of the system.
    folders = (session.preferences.export_folder, project, os.curdir)
    usable = (Path(one).absolute() for one in folders if os.path.isdir(one) and os.access(one, os.W_OK))
    return next(usable, None) or Path.home()


def suggested_path(session: Session, title: str, suffix: str) -> Path:
    name = re.sub(r"[^\w.]+", "-", title.lower()).strip("-.")[-60:] or "treeviewer"
    return save_folder(session) / f"{name}.{suffix}"


def save_in_background(session: Session, path: Path, content: Callable[[], bytes | str]) -> None:
    """The file dialog has asked before replacing a file."""
    workspace = session.current.workspace
    session.preferences.export_folder = str(path.parent)
    session.tasks.submit(
        f"export {path}",
        lambda: write_output(path, content(), inputs=workspace.protected, force=True),
        lambda _: session.message.emit(f"Saved {path}."),
        step=f"Saving {path.name}",
    )


def copy_table(session: Session, text: Callable[[], str]) -> None:
    def copied(table: str) -> None:
        QGuiApplication.clipboard().setText(table)
        session.message.emit("Copied the table.")

    session.tasks.submit("copy", text, copied, step="Copying")


def save_sheet(parent: QWidget, session: Session, sheet: Sheet) -> None:
    def save(path: Path) -> None:
        save_in_background(
            session, path, lambda: as_file(Output.of(sheet.complete(), Printing()), path).content
        )

    prompts.ask_save(parent, "Save Table", suggested_path(session, sheet.title, "csv"), _FORMATS, save)
