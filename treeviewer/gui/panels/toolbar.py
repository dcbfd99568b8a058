"""The files, the selection and the export. The scoring is with the scores, and the rest in the menus."""

from collections.abc import Mapping
from pathlib import Path, PurePath

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolBar, QWidget

from treeviewer.base.text import visible
from treeviewer.gui.panels.query_box import QueryBox
from treeviewer.gui.panels.relation_filter import RelationButton
from treeviewer.gui.state.files import Files
from treeviewer.gui.state.following import Follower
from treeviewer.gui.state.history import Step
from treeviewer.gui.state.overview import treebank_choices
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import Chooser, label, padded, resized, row, tooltip
from treeviewer.gui.widgets.controls import Button
from treeviewer.gui.widgets.keys import named_keys
from treeviewer.gui.widgets.palette import EDGE, GAP, TIGHT
from treeviewer.workspace.naming import stem
from treeviewer.workspace.training_beside import training_beside

_LONGEST_NAME = 24
_SWITCH = "/"  # Among the treebanks, the choice of the other way to read the folders.


class Toolbar(QToolBar):
    def __init__(self, session: Session, files: Files, follower: Follower) -> None:
        super().__init__("Toolbar", movable=False)
        self._session, self._switch_pooling, self._show_step = (
            session,
            files.switch_pooling,
            follower.show_step,
        )
        self.gold, self._against = Button(icon="folder"), label("against", soft=True)
        self.treebank = Chooser("Show one treebank or all treebanks", self.choose_treebank, widest=230)
        self.system = Chooser("System (S)", self._choose_system, widest=230)
        for chooser in (self.treebank, self.system):
            chooser.setFont(resized(self.font(), 1, bold=True))
        self.add = Button("Add a system…")
        self.training = Button("", "", lambda: files.set_training(str(self._offered)), look="link")
        self.training.hide()
        self._offered: Path | None = None
        self._files = 0
        self.relation, self.query = RelationButton(session), QueryBox(session)
        self.back, self.forward = (
            Button("", title, icon=icon, look="flat")
            for title, icon in (("Back", "back"), ("Forward", "forward"))
        )
        self.export = Button("Export figure", icon="export", look="primary")
        self.table = Button("Export table", "Export the table or its chart", icon="export", look="primary")
        for field in (self.treebank, self.system, self.query):
            field.setFixedHeight(self.gold.sizeHint().height())
        inputs = row(
            self.gold, self.treebank, self._against, self.system, self.add, self.training, spacing=GAP
        )
        selection = row(
            self.relation, self.query, row(self.back, self.forward, spacing=0), spacing=GAP, grow=self.query
        )
        content, layout = (
            QWidget(),
            padded(row(inputs, selection, self.export, self.table, spacing=EDGE), GAP + 2, TIGHT, GAP),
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

    def choose_treebank(self, name: str) -> None:
        """No name stands for all."""
        state = self._session.current
        if name == _SWITCH:
            self._show()  # Until the files are read anew, and if they cannot be, the choice is as it was.
            self._switch_pooling()
        elif not state.workspace.inputs.is_pooled:
            self._show_step(Step(state.subject, name or None, state.evaluation.name))

    def _choose_system(self, name: str) -> None:
        if self._session.is_overview:
            self._show_step(Step(self._session.current.subject, None, name))
        else:
            self._session.change(system=name)

    def _show(self) -> None:
        if (state := self._session.state) is None:
            return
        workspace, history = state.workspace, self._session.history
        name = workspace.inputs.gold_name or stem(PurePath(workspace.gold.file).name)
        name = name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
        inputs, treebanks, is_overview = (
            workspace.inputs,
            treebank_choices(state.request),
            state.request.overview,
        )
        self.gold.setText("" if treebanks else visible(name))
        file = "" if is_overview else f"{workspace.gold.file}\n"
        self.gold.setToolTip(tooltip(f"{file}Open other files ({named_keys('Ctrl+O')})"))
        if inputs.is_pooled:
            treebanks = {"": "Pooled", _SWITCH: "A treebank for each file"}
        elif treebanks:
            treebanks |= {_SWITCH: "Pool as one corpus"}
        self.treebank.offer(treebanks)
        self.treebank.select(state.request.treebank or "")
        self.treebank.setVisible(bool(treebanks))
        self.export.setVisible(not is_overview)
        self.table.setVisible(is_overview)
        systems = inputs.lineup.systems(inputs.all_names) if is_overview else workspace.systems
        self.system.offer(
            {
                run: run if run.startswith(name) else f"{name}: {run}"
                for name, runs in systems.items()
                for run in runs
            }
        )
        self.system.select(state.evaluation.name)
        for widget in (self._against, self.system):
            widget.setVisible(bool(systems))
        self.add.setVisible(not systems)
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
            self.training.explain(f"Compare with {path.name}, which is in the same folder as the gold file")
