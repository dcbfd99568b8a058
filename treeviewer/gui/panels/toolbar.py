"""The files, the selection and the export. The scoring is with the scores, and the rest in the menus."""

from collections.abc import Mapping
from pathlib import Path, PurePath

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolBar, QWidget

from treeviewer.gui.panels.query_box import QueryBox
from treeviewer.gui.panels.relation_filter import RelationButton
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import Chooser, label, padded, resized, row, tooltip
from treeviewer.gui.widgets.controls import Button
from treeviewer.gui.widgets.keys import named_keys
from treeviewer.gui.widgets.palette import EDGE, GAP, TIGHT
from treeviewer.workspace.naming import stem
from treeviewer.workspace.training_beside import training_beside

_LONGEST_NAME = 24


class Toolbar(QToolBar):
    training_chosen = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__("Toolbar", movable=False)
        self._session = session
        self.gold, self._against = Button(icon="folder"), label("against", soft=True)
        self.system = Chooser("System (S)", lambda name: session.change(system=name), widest=230)
        self.system.setFont(resized(self.font(), 1, bold=True))
        self.add = Button("Add a system…")
        self.training = Button("", "", lambda: self.training_chosen.emit(str(self._offered)), look="link")
        self.training.hide()
        self._offered: Path | None = None
        self._files = 0
        self.relation, self.query = RelationButton(session), QueryBox(session)
        self.back, self.forward = (
            Button("", f"The {which} query", icon=icon, look="flat")
            for which, icon in (("previous", "back"), ("next", "forward"))
        )
        self.export = Button("Export figure", icon="export", look="primary")
        for field in (self.system, self.query):
            field.setFixedHeight(self.gold.sizeHint().height())
        files = row(self.gold, self._against, self.system, self.add, self.training, spacing=GAP)
        selection = row(
            self.relation, self.query, row(self.back, self.forward, spacing=0), spacing=GAP, grow=self.query
        )
        content, layout = (
            QWidget(),
            padded(row(files, selection, self.export, spacing=EDGE), GAP + 2, TIGHT, GAP),
        )
        layout.setStretch(1, 1)
        content.setLayout(layout)
        self.addWidget(content)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        for signal in (session.changed, session.refused):
            signal.connect(self._show)

    def take_actions(self, actions: Mapping[str, QAction]) -> None:
        buttons = {"open": self.gold, "add": self.add, "back": self.back, "forward": self.forward}
        for name, one in (buttons | {"export": self.export}).items():
            one.stand_for(actions[name])

    def _show(self) -> None:
        if (state := self._session.state) is None:
            return
        workspace, history = state.workspace, self._session.history
        name = workspace.inputs.gold_name or stem(PurePath(workspace.gold.file).name)
        self.gold.show_text(name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…")
        self.gold.setToolTip(tooltip(f"{workspace.gold.file}\nOpen other files ({named_keys('Ctrl+O')})"))
        self.system.offer(
            {
                run: run if run.startswith(name) else f"{name}: {run}"
                for name, runs in workspace.systems.items()
                for run in runs
            }
        )
        self.system.select(state.evaluation.name)
        for widget in (self._against, self.system):
            widget.setVisible(bool(workspace.runs))
        self.add.setVisible(not workspace.runs)
        for step in (self.back, self.forward):
            step.setVisible(history.can_step(-1) or history.can_step(1))
        if workspace.revisions.files != self._files:
            self._files = workspace.revisions.files
            self._offer_training(None)
            self._session.tasks.submit(
                "training offer", lambda: training_beside(workspace.inputs), self._offer_training
            )

    def _offer_training(self, path: Path | None) -> None:
        self._offered = path
        self.training.show_text("Add the training file" if path else "")
        if path:
            self.training.explain(f"Compare with {path.name}, which lies beside the gold")
