"""Messages and questions. None blocks: each calls back, so no event loop runs inside another."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QInputDialog,
    QMessageBox,
    QWidget,
)

from treeviewer.base.errors import TreeviewerError
from treeviewer.formats.compression import COMPRESSED_SUFFIXES
from treeviewer.formats.registry import suffixes
from treeviewer.gui.widgets.flags import without_flags
from treeviewer.gui.widgets.palette import EDGE, GAP, WIDE

_FILE_DIALOG = (820, 520)


def present(dialog: QDialog) -> None:
    from PySide6.QtCore import QLocale  # Not at the start, since PySide then makes a thousand enums.

    dialog.setLocale(QLocale(QLocale.Language.English))  # Its numbers are written as the tables' are.
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def message_box(parent: QWidget | None, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle("treeviewer")
    box.setIcon(icon)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setText(without_flags(text))
    return box


def show_error(parent: QWidget, error: TreeviewerError) -> None:
    present(message_box(parent, QMessageBox.Icon.Warning, str(error)))


def ask_choice(parent: QWidget, question: str, choices: Mapping[str, Callable[[], object]]) -> None:
    box = message_box(parent, QMessageBox.Icon.Question, question)
    buttons = {box.addButton(title, QMessageBox.ButtonRole.AcceptRole): act for title, act in choices.items()}
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(next(iter(buttons)))
    box.finished.connect(lambda _: buttons.get(box.clickedButton(), lambda: None)())  # type: ignore[call-overload]
    present(box)


def ask_text(parent: QWidget, title: str, question: str, text: str, then: Callable[[str], object]) -> None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(question)
    dialog.setTextValue(text)
    dialog.resize(460, dialog.sizeHint().height())
    dialog.accepted.connect(lambda: then(dialog.textValue().strip()))
    present(dialog)


def ask_files(
    parent: QWidget,
    title: str,
    folder: str,
    then: Callable[[list[str]], object],
    *,
    several: bool = False,
    folders: bool = False,
) -> None:
    dialog = QFileDialog(parent, title, folder)
    dialog.resize(*_FILE_DIALOG)
    mode = QFileDialog.FileMode
    dialog.setFileMode(mode.Directory if folders else mode.ExistingFiles if several else mode.ExistingFile)
    if not folders:
        patterns = " ".join(f"*{suffix}" for suffix in (*suffixes(), *COMPRESSED_SUFFIXES, ".treeviewer"))
        dialog.setNameFilters(["All files (*)", f"Treebanks and projects ({patterns})"])
    dialog.accepted.connect(lambda: then(dialog.selectedFiles()))
    present(dialog)


def ask_to_replace(parent: QWidget, paths: Iterable[Path], then: Callable[[], object]) -> None:
    """Go on at once if none of the files exists."""
    existing = [path for path in paths if os.path.lexists(path)]
    if not existing:
        then()
    elif len(existing) == 1:
        ask_choice(parent, f"{existing[0]} exists already.", {"Replace It": then})
    else:
        ask_choice(
            parent, f"{existing[0]} and {len(existing) - 1:,} more exist already.", {"Replace Them": then}
        )


def ask_save(
    parent: QWidget, title: str, suggested: Path, formats: Mapping[str, str], then: Callable[[Path], object]
) -> None:
    """`formats` has each suffix with its title. A name with none of them gets the chosen format's."""
    dialog = QFileDialog(parent, title, str(suggested.parent))
    dialog.resize(*_FILE_DIALOG)
    filters = {f"{name} (*.{suffix})": suffix for suffix, name in formats.items()}
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(filters))
    dialog.selectFile(suggested.name)

    def save() -> None:
        path = Path(dialog.selectedFiles()[0])
        if path.suffix.lower()[1:] in formats:
            then(path)
        else:  # The dialog has asked only about the name as it was typed.
            named = Path(f"{path}.{filters.get(dialog.selectedNameFilter(), next(iter(formats)))}")
            ask_to_replace(parent, [named], lambda: then(named))

    dialog.accepted.connect(save)
    present(dialog)


class Form(QDialog):
    """Named fields, with OK and Cancel. A field whose name is None takes the whole width."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        fields: Sequence[tuple[str | None, QWidget]],
        then: Callable[[], object],
        accept: str = "OK",
        *,
        stays: bool = False,
    ) -> None:
        """`then` is called once the form has closed. If the form `stays`, `then` has to close it."""
        super().__init__(parent)
        self.setWindowTitle(title)
        self.rows = QFormLayout(self)
        self.rows.setHorizontalSpacing(WIDE)
        self.rows.setVerticalSpacing(GAP)
        self.rows.setContentsMargins(EDGE, EDGE, EDGE, EDGE)
        for name, widget in fields:
            if name is None:
                self.rows.addRow(widget)
            else:
                self.rows.addRow(name, widget)
                widget.setAccessibleName(widget.accessibleName() or name.replace("&", ""))
        self.box = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self.ok = self.box.button(QDialogButtonBox.StandardButton.Ok)
        self.ok.setText(accept)
        self.box.rejected.connect(self.reject)
        if stays:
            self.box.accepted.connect(then)
        else:
            self.box.accepted.connect(self.accept)
            self.accepted.connect(then)
        self.rows.addRow(self.box)
        self.setMinimumWidth(520)
