"""What the window has to say: a banner for what needs an answer, and the status bar for the rest."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QProgressBar, QPushButton, QStatusBar, QWidget

from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import ElidedLabel, button, label, menu_text, row
from treeviewer.gui.widgets.guard import Guarded
from treeviewer.gui.widgets.palette import theme_of

_QUIET_MS = 250  # Work that is over sooner than this is not announced.
_MESSAGE_MS = 6000


class Banner(Guarded, QWidget):
    """A bar with one message and its buttons. A message is dismissed by its topic."""

    def __init__(self) -> None:
        super().__init__()
        self.topic = ""
        self.message = label(wrap=True)
        self.buttons: list[QPushButton] = []
        self._answers = row()
        close = button("✕", "Close this message", self.hide)
        close.setAutoRaise(True)
        layout = row(self.message, self._answers, close, grow=self.message)
        layout.setContentsMargins(10, 2, 4, 3)
        self.setLayout(layout)
        self.hide()

    def show_message(
        self, topic: str, text: str, answers: Mapping[str, Callable[[], object]] | None = None
    ) -> None:
        self.topic = topic
        self.message.setText(text[:600])
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self.buttons = [QPushButton(menu_text(title)) for title in answers or {}]
        for answer, act in zip(self.buttons, (answers or {}).values(), strict=True):
            answer.clicked.connect(self.hide)
            answer.clicked.connect(lambda _=False, act=act: act())
            self._answers.addWidget(answer)
        self.show()

    def dismiss(self, topic: str) -> None:
        if topic == self.topic:
            self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme_of(self)["note"]))
            painter.fillRect(0, self.height() - 1, self.width(), 1, QColor(theme_of(self)["note edge"]))


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session = session
        self._sentence = 0
        self.place, self.found, self.step = ElidedLabel(), label(), label()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setMaximumSize(140, 12)
        self.bar.setAccessibleName("Progress")
        self.cancel = button("Cancel", "Cancel (Esc)", session.tasks.cancel)
        self.cancel.setFixedHeight(self.fontMetrics().height() + 2)
        self.addWidget(self.place, 1)
        self.setContentsMargins(4, 0, 4, 0)
        for widget in (self.step, self.bar, self.cancel, self.found):
            self.addPermanentWidget(widget)
        self._timer = QTimer(self, interval=_QUIET_MS)
        self._timer.timeout.connect(self._show_work)
        self._show_work()
        session.tasks.changed.connect(self._work_changed)
        session.cursor.moved.connect(self._show_place)
        session.message.connect(lambda text: self.showMessage(text, _MESSAGE_MS))

    def _work_changed(self) -> None:
        if not self._session.tasks.announced:
            self._timer.stop()
            self._show_work()
        elif not self._timer.isActive():
            self._timer.start()

    def _show_work(self) -> None:
        tasks = self._session.tasks.announced
        for widget in (self.step, self.bar, self.cancel):
            widget.setVisible(bool(tasks))
        if tasks:
            self.step.setText(tasks[-1].step[:60])
            share = tasks[-1].share
            self.bar.setRange(0, 0 if share is None else 100)
            self.bar.setValue(round(100 * (share or 0)))

    def _show_place(self) -> None:
        state, sentence = self._session.current, self._session.cursor.sentence
        if sentence != self._sentence:
            self._sentence = sentence
            self.clearMessage()
        gold, place = state.workspace.gold, int(state.rank[sentence])
        parts = [f"Sentence {sentence + 1:,} of {gold.sentence_count:,}", gold.sent_ids[sentence]]
        if len(state.order) != gold.sentence_count:
            parts.append(f"{place + 1:,} of {len(state.order):,} listed" if place >= 0 else "not in the list")
        self.place.show_text("   ·   ".join(filter(None, parts)))
        hints = (
            "J next sentence   ·   F1 help"
            if state.evaluation.is_alone
            else "N next error   ·   F focus   ·   L layout   ·   F1 help"
        )
        self.found.setText(
            f"{state.selection.summary()}   ·   N next match" if state.selection.query else hints
        )
