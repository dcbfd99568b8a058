"""Naming groups of treebanks, which get averages of their own."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.records import replace
from treeviewer.base.text import visible
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets import prompts
from treeviewer.gui.widgets.common import Chooser, label
from treeviewer.workspace.treebank_groups import resolved_groups

_HINT = "Tick the group's treebanks. The tables give it an average of its own. Untick all to remove a group."


def _set_groups(session: Session, groups: Mapping[str, tuple[str, ...]]) -> None:
    workspace = session.latest_workspace()
    session.change(workspace=replace(workspace, inputs=replace(workspace.inputs, treebank_groups=groups)))


def ask_for_treebank_group(window: QWidget, session: Session) -> None:
    """It adds, changes or removes one group."""
    inputs = session.latest_workspace().inputs
    name, members = QLineEdit(placeholderText="Such as low-resource"), QListWidget()
    items = {entry.name: QListWidgetItem(visible(entry.name), members) for entry in inputs.treebanks}
    members.setMinimumHeight(260)
    message = label(_HINT, wrap=True, soft=True)

    def show_group(group: str) -> None:
        with QSignalBlocker(members), QSignalBlocker(name):
            name.setText(group)
            for treebank, item in items.items():
                is_member = treebank in inputs.treebank_groups.get(group, ())
                item.setCheckState(Qt.CheckState.Checked if is_member else Qt.CheckState.Unchecked)
        members.viewport().update()
        check()

    def chosen() -> dict[str, tuple[str, ...]]:
        ticked = [one for one, item in items.items() if item.checkState() == Qt.CheckState.Checked]
        old, new = which.value(), name.text().strip()
        if new != old and new in inputs.treebank_groups:
            raise TreeviewerError("Another group has this name.")
        groups: dict[str, Sequence[str]] = {
            new if group == old else group: listed for group, listed in inputs.treebank_groups.items()
        }
        groups[new] = ticked
        if old and not ticked:
            del groups[new]
        return resolved_groups(groups, inputs.treebanks)

    def check() -> None:
        fault = ""
        try:
            chosen()
        except TreeviewerError as error:
            fault = str(error)
        message.setText(fault if fault and name.text().strip() else _HINT)
        dialog.ok.setEnabled(not fault)

    def accept() -> None:
        if session.latest_workspace().inputs.treebanks == inputs.treebanks:
            _set_groups(session, chosen())

    which = Chooser("Group", show_group, {"": "A new group"} | {one: one for one in inputs.treebank_groups})
    fields = [("&Name", name), ("&Treebanks", members), ("", message)]
    if inputs.treebank_groups:
        fields.insert(0, ("&Group", which))
    dialog = prompts.Form(window, "Group Treebanks", fields, accept)
    show_group("")
    name.textChanged.connect(lambda _: check())
    members.itemChanged.connect(lambda _: check())
    name.setFocus()
    prompts.present(dialog)
