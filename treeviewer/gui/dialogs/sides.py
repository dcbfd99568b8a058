"""Giving the two sides neutral names."""

from PySide6.QtWidgets import QLineEdit, QWidget

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.records import replace
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets import prompts
from treeviewer.gui.widgets.common import label

_HINT = (
    "For two annotators or two releases: neither side is called gold or wrong. Clear the first name to use "
    "Gold and Predicted again."
)


def ask_for_sides(window: QWidget, session: Session) -> None:
    sides, opening = session.current.evaluation.sides, session.current.workspace.revisions.opening
    gold, system = QLineEdit(sides.gold or "", placeholderText="Gold"), QLineEdit(sides.system)

    def rename() -> None:
        workspace, name = session.latest_workspace(), system.text().strip() or sides.system
        if workspace.revisions.opening != opening or sides.system not in workspace.names:
            return
        try:
            renamed = workspace.with_sides(gold.text().strip() or None, sides.system, name)
        except TreeviewerError as error:
            prompts.show_error(window, error)
            return
        cursor = session.cursor
        place = cursor.sentence, cursor.word
        request = replace(session.latest_request, workspace=renamed, system=name)
        session.show(request, lambda: cursor.go_to(*place))

    fields = [("&First side", gold), ("&Second side", system), ("", label(_HINT, wrap=True, soft=True))]
    prompts.present(prompts.Form(window, "Name the Two Sides", fields, rename, "Name"))
