"""UAS and LAS large, and under them every metric of the corpus, the selection and the sentence."""

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPalette
from PySide6.QtWidgets import QWidget

from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import column, label, resized, row, tooltip
from treeviewer.gui.widgets.guard import Guarded
from treeviewer.gui.widgets.sheet_view import SheetView
from treeviewer.measures.counts import Counts
from treeviewer.measures.official import METRICS
from treeviewer.sheets.sheet import Column, Link
from treeviewer.tables.listings import without_gold_errors

_SCORE = Column("", "", "score")


class Headline(Guarded, QWidget):
    clicked = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        title, self.score, self.counts, self.other = label(name), label(), label(soft=True), label(soft=True)
        title.setFont(resized(self.font(), 1, bold=True))
        self.score.setFont(resized(self.font(), 2.3, bold=True))
        self.score.setAccessibleName(name)
        for small in (self.counts, self.other):
            small.setFont(resized(self.font(), 0.9))
        top = row(self.score, title, None, spacing=5)
        top.setAlignment(title, Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(column(top, self.counts, self.other))
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_counts(self, counts: Counts, other: Counts, punctuation_scored: bool) -> None:
        self.score.setText(_SCORE.show(counts.f1))
        totals = (
            f"{counts.gold:,} words"
            if counts.gold == counts.system
            else f"{counts.gold:,} | {counts.system:,}"
        )
        self.counts.setText(f"{counts.correct:,} of {totals}")
        self.other.setText(f"{_SCORE.show(other.f1)} {'without' if punctuation_scored else 'with'} punct.")
        self.setToolTip(
            tooltip(
                f"{METRICS[self.name].help}: {counts.correct:,} of {counts.gold:,} gold and "
                f"{counts.system:,} predicted words.\n"
                f"Precision {_SCORE.show(counts.precision)}, recall {_SCORE.show(counts.recall)}, "
                f"F1 {_SCORE.show(counts.f1)}, "
                f"aligned accuracy {_SCORE.show(counts.aligned_accuracy)}.\nClick to see the errors."
            )
        )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()


class MetricsPanel(QWidget):
    followed = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.uas, self.las = Headline("UAS"), Headline("LAS")
        self.uas.clicked.connect(lambda: self.followed.emit(Link("error=head,unaligned")))
        self.las.clicked.connect(lambda: self.followed.emit(Link("error=any")))
        self.table = SheetView("Metrics", session, sortable=False)
        self.table.followed.connect(self.followed)
        self.table.clicked.connect(lambda _: self.table.setCurrentIndex(QModelIndex()))
        self.caveat, self.unofficial = (
            label(wrap=True),
            label(wrap=True),
        )
        self.caveat.setFont(resized(self.font(), 0.9, bold=True))
        self.signature = label(wrap=True, soft=True)
        self.signature.setFont(resized(self.font(), 0.85))
        self.signature.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        top = column(row(self.uas, self.las), self.caveat, self.unofficial, spacing=2)
        top.setContentsMargins(8, 2, 4, 4)
        self.signature.setContentsMargins(6, 2, 2, 2)
        self.setLayout(column(top, self.table, self.signature, grow=self.table))
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        session.changed.connect(self._enter)
        session.cursor.moved.connect(self._show_table)
        for signal in (session.changed, session.notes_changed, session.looks.changed):
            signal.connect(self._show_unofficial)

    def _enter(self) -> None:
        state = self._session.current
        self.setVisible(not state.evaluation.is_alone)
        for headline in (self.uas, self.las):
            counts = state.corpus.metrics[headline.name], state.other_punctuation[headline.name]
            headline.show_counts(*counts, state.workspace.scoring.punct == "include")
        self.table.show_sheet(state.summary(self._session.cursor.sentence), keep_place=True)
        repaired = (
            "Scored after repairs; see Problems. "
            if state.workspace.is_repaired(state.evaluation.run)
            else ""
        )
        self.caveat.setText((repaired + state.evaluation.coverage).strip())
        self.caveat.setVisible(bool(self.caveat.text()))
        self.signature.setText(state.evaluation.signature[:300].replace("|", " | "))

    def _show_table(self) -> None:
        self.table.change_last_column(self._session.current.summary(self._session.cursor.sentence))

    def _show_unofficial(self) -> None:
        def show(scores: dict[str, Counts]) -> None:
            figures = ", ".join(f"{name} {_SCORE.show(counts.f1)}" for name, counts in scores.items())
            self.unofficial.setText(f"Unofficial, without the words where the gold is wrong: {figures}")

        session = self._session
        self.unofficial.setVisible(session.preferences.unofficial)
        if session.state and session.preferences.unofficial:
            evaluation = session.current.evaluation
            self.unofficial.setText("Unofficial: …")
            session.tasks.submit("unofficial", lambda: without_gold_errors(evaluation), show)
