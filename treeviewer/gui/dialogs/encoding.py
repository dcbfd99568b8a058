"""Asking for a file's encoding, with the line that does not decode in view."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from treeviewer.base.errors import place
from treeviewer.formats.encoding import UndecodableLine, around_bad_byte
from treeviewer.gui.widgets import prompts
from treeviewer.gui.widgets.common import Chooser, label

CODE_PAGES = {
    "cp1252": "Western European",
    "iso8859-1": "Western European",
    "cp1250": "Central European",
    "iso8859-2": "Central European",
    "cp1257": "Baltic",
    "cp1254": "Turkish",
    "cp1251": "Cyrillic",
    "koi8-r": "Cyrillic",
    "cp1253": "Greek",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp932": "Japanese",
    "euc_jp": "Japanese",
    "cp949": "Korean",
}


def ask_for_encoding(window: QWidget, bad: UndecodableLine, then: Callable[[str], object]) -> None:
    choices = {bad.encoding: f"{bad.encoding.upper()}, with damaged bytes replaced"}
    if not bad.is_marked:
        choices |= {name: f"{script} ({name})" for name, script in CODE_PAGES.items()}
    chooser, line = Chooser("Encoding", lambda _: None, choices, 360), label()

    def show_line() -> None:
        line.setText(around_bad_byte(bad.text, "utf-8" if bad.is_marked else chooser.value()))

    chooser.currentIndexChanged.connect(lambda _: show_line())
    show_line()
    question = f"{place(bad.file, bad.line)}\nA byte is not valid {bad.encoding.upper()}."
    if not bad.is_marked:
        question += " Choose the encoding in which the line looks correct."
    fields = [(None, label(question, wrap=True)), ("&Encoding", chooser), (f"Line {bad.line}", line)]
    dialog = prompts.Form(window, "Choose the Encoding", fields, lambda: then(chooser.value()), "&Open")
    dialog.resize(640, dialog.sizeHint().height())
    prompts.present(dialog)
