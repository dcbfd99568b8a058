"""The warnings by kind. A click shows the sentence and the line as it stands in the file."""

from pathlib import PurePath

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit, QPushButton, QTreeWidget, QTreeWidgetItem, QWidget

from treeviewer.base.errors import place
from treeviewer.base.records import replace
from treeviewer.base.text import visible
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import column, label, padded, tooltip
from treeviewer.gui.widgets.flags import without_flags
from treeviewer.gui.widgets.palette import GAP, TIGHT
from treeviewer.treebank.problems import Offer, Problem, ProblemGroup
from treeviewer.workspace.locating import place_of, source_line


class ProblemsPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._groups: list[ProblemGroup] = []
        self._offer: Offer | None = None
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setObjectName("plain")
        self.tree.setAccessibleName("Problems")
        self.tree.setIndentation(14)
        self.tree.itemExpanded.connect(self._fill)
        self.tree.currentItemChanged.connect(self._choose)
        self.message = label(wrap=True)
        self.offer = QPushButton()
        self.offer.clicked.connect(
            lambda: self._offer and session.choose_scoring(self._offer.option, self._offer.value)
        )
        self.source = QPlainTextEdit(
            readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap, tabChangesFocus=True
        )
        self.source.setAccessibleName("The line in the file")
        self.source.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.source.setTabStopDistance(20)
        self.source.setFixedHeight(self.source.fontMetrics().lineSpacing() + 22)
        below = padded(column(self.message, self.source, self.offer, spacing=TIGHT), GAP, 0, TIGHT)
        self.setLayout(column(self.tree, below, grow=self.tree))
        session.changed.connect(self._enter)

    def _enter(self) -> None:
        groups = self._session.current.workspace.problems
        if groups == self._groups:
            return
        self._groups = groups
        self.tree.clear()
        for group in groups:
            item = QTreeWidgetItem(
                self.tree, [visible(f"{group.title} ({group.count:,})  in {PurePath(group.file).name}")]
            )
            item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
        self._choose(None)

    def _fill(self, item: QTreeWidgetItem) -> None:
        group = self._groups[self.tree.indexOfTopLevelItem(item)]
        for problem in [] if item.childCount() else group.listed():
            where = f"Line {problem.line:,}: " if problem.line else ""
            if problem.file != group.file:  # The group is of a pooled folder.
                where = f"{place(PurePath(problem.file).name, problem.line)}: "
            child = QTreeWidgetItem(item, [visible(where + without_flags(problem.message))])
            child.setToolTip(0, tooltip(without_flags(problem.message)))

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        self._session.tasks.drop("source")
        for widget in (self.message, self.source, self.offer):
            widget.hide()
        if item is None:
            return
        parent = item.parent()
        group = self._groups[self.tree.indexOfTopLevelItem(parent or item)]
        self._offer = group.offer
        if group.offer:
            self.offer.setText(group.offer.label)
            self.offer.show()
        self._show(group.listed()[parent.indexOfChild(item) if parent else 0])

    def _show(self, problem: Problem) -> None:
        session, workspace = self._session, self._session.current.workspace
        self.message.setText(without_flags(problem.message))
        self.message.show()
        if problem.line is None:
            return
        if found := place_of(workspace, problem):
            system, sentence, word = found
            if system in (None, session.current.evaluation.name):
                session.cursor.go_to(sentence, word)
            else:
                session.show(
                    replace(session.current.request, system=system),
                    lambda: session.cursor.go_to(sentence, word),
                )
        self.source.setPlainText("")
        self.source.show()
        session.tasks.submit(
            "source",
            lambda: source_line(workspace, problem),
            self.source.setPlainText,
            failed=lambda error: self.source.setPlainText(str(error)),
        )
