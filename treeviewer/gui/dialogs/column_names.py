"""Asking what the columns of a table are, with its first rows in view."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from treeviewer.base.errors import quoted
from treeviewer.formats.conll.column_names import UnclearColumns, column_list
from treeviewer.gui.widgets import prompts
from treeviewer.gui.widgets.common import Chooser, label
from treeviewer.gui.widgets.palette import GAP, TIGHT

_TITLES = {
    "": "Not read",
    "id": "ID",
    "form": "Form",
    "lemma": "Lemma",
    "upos": "UPOS",
    "xpos": "XPOS",
    "feats": "Features",
    "head": "Head",
    "deprel": "Label",
    "deps": "DEPS",
    "misc": "MISC",
    "sentence": "Sentence",
    "phead": "Predicted head",
    "pdeprel": "Predicted label",
}
_MAX_COLUMNS = 64


def ask_for_columns(window: QWidget, unclear: UnclearColumns, then: Callable[[str], object]) -> None:
    preview, grid = QWidget(), QGridLayout()
    preview.setLayout(grid)
    grid.setHorizontalSpacing(GAP)
    grid.setVerticalSpacing(TIGHT)
    choosers: list[Chooser] = []
    for index, name in enumerate(unclear.likeliest[:_MAX_COLUMNS]):
        choosers.append(chooser := Chooser(f"Column {index + 1}", lambda _: None, _TITLES))
        chooser.setCurrentIndex(list(_TITLES).index(name))
        chooser.currentIndexChanged.connect(lambda _: check())
        grid.addWidget(chooser, 0, index)
        for line, cells in enumerate(unclear.rows, 1):
            cell = label(quoted(cells[index], 24)[1:-1] if index < len(cells) else "")
            cell.setIndent(GAP)
            grid.addWidget(cell, line, index, Qt.AlignmentFlag.AlignLeft)
    grid.setRowStretch(len(unclear.rows) + 1, 1)
    grid.setColumnStretch(len(choosers), 1)
    scroller = QScrollArea(widgetResizable=True)
    scroller.setWidget(preview)
    scroller.setAccessibleName("The first rows")
    scroller.setMinimumHeight(preview.sizeHint().height() + 3 * GAP)
    hint = label(soft=True)
    question = label(f"{unclear.file}\n{unclear.cause} Say what each column holds.", wrap=True)
    fields = [(None, widget) for widget in (question, scroller, hint)]
    dialog = prompts.Form(window, "Name the Columns", fields, lambda: then(named()), "&Open")

    def named() -> str:
        return column_list([chooser.value() for chooser in choosers])

    def check() -> None:
        names = [chooser.value() for chooser in choosers if chooser.value()]
        twice = [name for name in names if names.count(name) > 1]
        fault = "" if "form" in names and {"head", "phead"} & set(names) else "Form and Head are needed."
        fault = f"Only one column can be {_TITLES[twice[0]]}." if twice else fault
        dialog.ok.setEnabled(not fault)
        hint.setText(fault or "A project remembers these names.")

    check()
    dialog.resize(min(max(preview.sizeHint().width() + 120, 640), 1100), dialog.sizeHint().height())
    prompts.present(dialog)
