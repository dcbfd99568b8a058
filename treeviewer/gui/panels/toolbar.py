"""The settings that are changed all the time. The rest are in the menus."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolBar, QToolButton, QWidget

from treeviewer.comparison.scoring import CHOICES
from treeviewer.figures.layout import LAYOUTS
from treeviewer.gui.panels.query_box import QueryBox
from treeviewer.gui.panels.relation_filter import RelationButton
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import Chooser, label, row


class Toolbar(QToolBar):
    def __init__(self, session: Session) -> None:
        super().__init__("Toolbar", movable=False)
        self._session = session
        self.system = Chooser("System", lambda name: session.change(system=name), widest=210)
        self.punct = Chooser(
            "Punctuation", lambda value: session.change_scoring(punct=value), CHOICES["punct"]
        )
        self.mwe = Chooser(
            "Multiword expressions", lambda value: session.change_scoring(mwe=value), CHOICES["mwe"]
        )
        self.relation, self.query = RelationButton(session), QueryBox(session)
        self.layouts = Chooser("Layout (L)", session.looks.set_layout, LAYOUTS)
        self.buttons = {
            name: QToolButton(autoRaise=True) for name in ("back", "forward", "previous", "next", "export")
        }
        self._labels = {self.punct: label("Punctuation"), self.mwe: label("MWEs")}
        back, forward, previous, following, export = self.buttons.values()
        content = QWidget()
        labelled = [widget for chooser, title in self._labels.items() for widget in (title, chooser)]
        parts = (
            self.system,
            *labelled,
            label("Relation"),
            self.relation,
            row(back, forward, spacing=0),
            self.query,
        )
        content.setLayout(
            row(
                *parts,
                row(previous, following, spacing=0),
                self.layouts,
                export,
                margin=2,
                spacing=5,
                grow=self.query,
            )
        )
        self.addWidget(content)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        for signal in (session.changed, session.refused, session.looks.changed):
            signal.connect(self._show)

    def take_actions(self, actions: Mapping[str, QAction]) -> None:
        for (name, tool), text in zip(
            self.buttons.items(), ("‹", "›", "Previous", "Next", "Export"), strict=True
        ):
            actions[name].setIconText(text)
            tool.setDefaultAction(actions[name])
            tool.setAccessibleName(actions[name].text().replace("&", ""))
        for name, arrow in (("back", Qt.ArrowType.LeftArrow), ("forward", Qt.ArrowType.RightArrow)):
            self.buttons[name].setArrowType(arrow)
            self.buttons[name].setFixedSize(20, 20)

    def _show(self) -> None:
        self.layouts.select(self._session.preferences.layout)
        if state := self._session.state:
            workspace = state.workspace
            self.system.offer({name: name for name in workspace.names})
            self.system.select(state.evaluation.name)
            self.punct.select(workspace.scoring.punct)
            self.mwe.select(workspace.scoring.mwe)
            for chooser, title in self._labels.items():
                for widget in (chooser, title):
                    widget.setVisible(bool(workspace.runs))
            self.system.setVisible(len(workspace.runs) > 1)
            self.layouts.setVisible(bool(workspace.runs))
