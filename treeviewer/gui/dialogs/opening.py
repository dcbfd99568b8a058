"""Asking which files to open, and what dropped or pasted ones are meant as."""

import os
import re
from collections.abc import Sequence
from pathlib import Path, PurePath

from PySide6.QtWidgets import (
    QCheckBox,
    QDialogButtonBox,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from treeviewer.formats.reading import ReadOptions
from treeviewer.formats.registry import input_formats
from treeviewer.formats.source import Source
from treeviewer.gui.state.files import Files
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets import prompts
from treeviewer.gui.widgets.common import Chooser, column, row
from treeviewer.project.file import is_project
from treeviewer.workspace.opening import Opening

_GOLD_NAMES = (r"gold|(?<![a-z])ref(erence)?(?![a-z])|truth", r"-ud-(test|dev|train)\.conllu$")
_SYSTEM_NAME = r"goldtok|goldsent|pred|pars|system|output"


def with_browser(
    parent: QWidget, session: Session, field: QLineEdit | QPlainTextEdit, title: str, *, folders: bool = False
) -> QWidget:
    """A field for paths with a button that fills it. A field of several lines takes one path on each."""

    def chosen(paths: list[str]) -> None:
        session.preferences.folder = str(Path(paths[0]).parent)
        field.setText(paths[0]) if isinstance(field, QLineEdit) else field.appendPlainText("\n".join(paths))

    def browse() -> None:
        several = isinstance(field, QPlainTextEdit)
        prompts.ask_files(
            field.window(), title, session.preferences.folder, chosen, several=several, folders=folders
        )

    both, choose = QWidget(parent), QPushButton("Choose…", autoDefault=False)
    choose.setAccessibleName(f"Choose: {title}")
    choose.clicked.connect(browse)
    field.setAccessibleName(title)
    both.setLayout(row(field, column(choose, None), grow=field))
    both.setFocusProxy(field)
    return both


def _side_by_side(first: QWidget, second: QWidget) -> QWidget:
    both = QWidget()
    both.setLayout(row(first, second))
    both.setFocusProxy(first)
    return both


def ask_to_open(window: QWidget, session: Session, files: Files, *, folders: bool = False) -> None:
    """The dialog stays until the files are open, so that a mistake in it can be mended."""
    noun = "folder" if folders else "file"
    hints = (
        ("A folder with a file for each treebank or fold", "A folder with the parser's output for each")
        if folders
        else ("The gold file, or a project", "The parser's output, or nothing to view the gold alone")
    )
    gold, predicted = (QLineEdit(placeholderText=hint) for hint in hints)
    others = QPlainTextEdit(tabChangesFocus=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
    others.setMaximumHeight(84)
    others.setPlaceholderText(f"One {noun} on each line")
    formats = [
        Chooser(
            f"Format of the {side.lower()} files",
            lambda _: None,
            {"auto": f"{side}: automatic"} | input_formats(),
            260,
        )
        for side in ("Gold", "Predicted")
    ]
    gold_encoding, encoding = (QLineEdit(placeholderText=f"{side}: UTF-8") for side in ("Gold", "Predicted"))
    gold_encoding.setAccessibleName("Encoding of the gold files")
    encoding.setAccessibleName("Encoding of the predicted files")
    k_best, strict = QCheckBox("Predicted files are &k-best lists"), QCheckBox("&Strict: make no repairs")
    fields = [
        ("&Gold", with_browser(window, session, gold, f"Gold {noun}", folders=folders)),
        ("&Predicted", with_browser(window, session, predicted, f"Predicted {noun}", folders=folders)),
    ]
    pool = QCheckBox("Pool the files: each folder is one &corpus")
    systems = (
        "&More systems",
        with_browser(window, session, others, f"More predicted {noun}s", folders=folders),
    )
    if folders:  # Systems cannot be added to open folders, so this field must be in sight.
        fields += [systems, ("", pool)]
    options: list[tuple[str, QWidget]] = [
        *([] if folders else [systems]),
        ("&Formats", _side_by_side(*formats)),
        ("&Encodings", _side_by_side(gold_encoding, encoding)),
        ("", k_best),
        ("", strict),
    ]
    title = "Open Folders" if folders else "Open"
    dialog = prompts.Form(window, title, fields + options, lambda: open_them(), "&Open", stays=True)
    dialog.ok.setEnabled(False)
    dialog.ok.setShortcut("Ctrl+Return")
    gold.textChanged.connect(lambda text: dialog.ok.setEnabled(bool(text.strip())))
    more = dialog.box.addButton("Op&tions", QDialogButtonBox.ButtonRole.ResetRole)
    more.setAutoDefault(False)

    def show_options(shown: bool) -> None:
        for _, field in options:
            dialog.rows.setRowVisible(field, shown)
        more.setVisible(not shown)  # An option that is set must not go out of sight.
        (options[0][1] if shown else gold).setFocus()
        dialog.resize(640, dialog.sizeHint().height())

    def open_them() -> None:
        lines = [gold.text(), predicted.text(), *others.toPlainText().splitlines()]
        paths = [os.path.expanduser(line.strip()) for line in lines if line.strip()]
        given = ",".join(chooser.value() for chooser in formats)
        reading = ReadOptions(
            None if given == "auto,auto" else given,
            encoding=encoding.text().strip() or None,
            gold_encoding=gold_encoding.text().strip() or None,
            strict=strict.isChecked(),
            k_best=k_best.isChecked(),
            pool=pool.isChecked() or None,
        )
        files.opened.connect(dialog.accept)
        dialog.rejected.connect(lambda: session.tasks.drop("load"))
        files.open(Opening(paths[0], paths[1:], options=reading))

    more.clicked.connect(lambda: show_options(True))
    show_options(False)
    prompts.present(dialog)


def gold_first(paths: Sequence[str]) -> list[str]:
    """Dropped files, with the one whose name looks most like a gold first. File > Swap mends a bad guess."""

    def likeness(path: str) -> tuple[bool, ...]:
        name = PurePath(path).name.lower()
        return (
            is_project(path),
            not re.search(_SYSTEM_NAME, name),
            *(bool(re.search(p, name)) for p in _GOLD_NAMES),
        )

    gold = max(paths, key=likeness)
    return [gold, *(path for path in paths if path != gold)]


def receive(window: QWidget, session: Session, files: Files, given: Sequence[str] | Source) -> None:
    """Open dropped files or pasted text, asking in which role where that is unclear."""
    sources: list[str | Source] = [given] if isinstance(given, Source) else list(gold_first(given))
    first = sources[0]

    def as_gold() -> None:
        files.open(Opening(first, sources[1:]))

    if session.state is None or len(sources) > 1 or (isinstance(first, str) and is_project(first)):
        as_gold()
        return
    choices = {"As the Prediction": lambda: files.set_systems([Source.of(first)])}
    if session.current.workspace.runs:
        choices["As Another System"] = lambda: files.add_systems([first])
    name = "the pasted trees" if isinstance(first, Source) else PurePath(first).name
    prompts.ask_choice(window, f"How should {name} be opened?", choices | {"As the Gold": as_gold})
