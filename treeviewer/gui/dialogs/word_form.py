"""The form in which a gold word's head, label, lemma, tags and features are typed."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from treeviewer.base.columns import distinct_values
from treeviewer.base.errors import quoted, suggestion
from treeviewer.base.text import isolated, visible
from treeviewer.editing.making_corrections import CorrectionError
from treeviewer.gui.widgets import prompts
from treeviewer.gui.widgets.common import Chooser, label
from treeviewer.treebank.treebank import Treebank
from treeviewer.workspace.corrections import has_one_tag

_TITLES = {"deprel": "&Label", "lemma": "Le&mma", "upos": "&UPOS", "xpos": "&XPOS", "feats": "&Features"}
_CLOSED = ("deprel", "upos", "xpos")


class _Field(QLineEdit):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()  # It is for the form. Qt would spend it on the completion.
        else:
            super().keyPressEvent(event)


def _field(name: str, text: str, known: list[str]) -> QLineEdit:
    field = _Field(text)
    field.setObjectName(name)
    if name in _CLOSED:  # The shortest first, so that a whole label is not completed to a subtype.
        completer = QCompleter(sorted(known, key=lambda value: (len(value), value)), field)
        completer.setCompletionMode(QCompleter.CompletionMode.InlineCompletion)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseSensitive)
        field.setCompleter(completer)
    return field


def ask_for_cells(
    parent: QWidget,
    gold: Treebank,
    word: int,
    cells: Mapping[str, str],
    then: Callable[[Mapping[str, str]], object],
) -> None:
    """If `then` refuses, the form stays open and says why."""
    span = gold.span(int(gold.sentence[word]))
    forms = gold.forms(int(gold.sentence[word]))
    heads = {str(n): f"{n}  {isolated(visible(form[:40]))}" for n, form in enumerate(forms, 1)}
    head = Chooser("Head", lambda _: None, {"0": "0  the root", **heads})
    head.setCurrentIndex(head.findData(cells["head"]))
    names = [name for name in _TITLES if name != "xpos" or not has_one_tag(gold)]
    known = {name: distinct_values(gold.words[name]).to_list() for name in _CLOSED}
    fields = {name: _field(name, cells[name], known.get(name, [])) for name in names}
    rows: list[tuple[str, QWidget]] = [("&Head", head), *((_TITLES[name], fields[name]) for name in names)]
    title = f"Correct “{visible(forms[word - span.start][:40])}” in the Gold"
    reason = label(wrap=True)
    reason.hide()
    for field in fields.values():
        field.textEdited.connect(reason.hide)
    doubted: set[str] = set()

    def accept() -> None:
        typed = {name: field.text().strip() for name, field in fields.items()}
        try:
            for name, value in typed.items():
                if name in known and value not in (*known[name], *doubted, cells[name], ""):
                    doubted.add(value)
                    hint = suggestion(value, known[name])
                    raise CorrectionError(
                        f"The gold never has {quoted(value)}.{hint} Press Enter to use it anyway."
                    )
            then({**typed, "head": head.value()} if head.currentIndex() >= 0 else typed)
        except CorrectionError as error:
            reason.setText(visible(str(error)))
            reason.show()
        else:
            dialog.accept()

    dialog = prompts.Form(parent, title, [*rows, (None, reason)], accept, "Correct", stays=True)
    prompts.present(dialog)
    fields["deprel"].setFocus()
    fields["deprel"].selectAll()
