"""What the window has to say: a banner for what needs an answer, and the status bar for the rest."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QApplication, QProgressBar, QPushButton, QStatusBar

from treeviewer.base.errors import counted
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import ElidedLabel, label, menu_text, padded, resized, row
from treeviewer.gui.widgets.controls import Button, Surface
from treeviewer.gui.widgets.flags import without_flags
from treeviewer.gui.widgets.keys import named_keys
from treeviewer.gui.widgets.palette import GAP, TIGHT, WIDE

_QUIET_MS = 250  # Work that is over sooner than this is not announced.
_MESSAGE_MS = 6000


class Banner(Surface):
    """A bar with one message and its buttons. A message is dismissed by its topic."""

    closed = Signal()

    def __init__(self) -> None:
        super().__init__(fill="note", below=True, line="note edge")
        self.topic = ""
        self.message = label(wrap=True)
        self.buttons: list[QPushButton] = []
        self._answers = row()
        close = Button("", "Close this message", self.hide, icon="close", look="flat")
        close.clicked.connect(self.closed)
        layout = row(self.message, self._answers, close, spacing=GAP, grow=self.message)
        self.setLayout(padded(layout, WIDE, TIGHT, TIGHT + 1))
        self.hide()

    def show_message(
        self,
        topic: str,
        text: str,
        answers: Mapping[str, Callable[[], object]] | None = None,
        *,
        stays: bool = False,
    ) -> None:
        """An answer closes it, unless it `stays`."""
        self.topic = topic
        self.message.setText(without_flags(text)[:600])
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self.buttons = [QPushButton(menu_text(title)) for title in answers or {}]
        for answer, act in zip(self.buttons, (answers or {}).values(), strict=True):
            if not stays:
                answer.clicked.connect(self.hide)
            answer.clicked.connect(lambda _=False, act=act: act())
            self._answers.addWidget(answer)
        self.show()

    def dismiss(self, topic: str) -> None:
        if topic == self.topic:
            self.hide()


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session = session
        self._sentence = 0
        self.signature, self.found, self.step = ElidedLabel(soft=True), label(soft=True), label()
        for small in (self, self.signature, self.found, self.step):
            small.setFont(resized(QApplication.font(), 0.92))
        self.bar = QProgressBar(textVisible=False)
        self.bar.setMaximumSize(140, 6)
        self.bar.setAccessibleName("Progress")
        self.cancel = Button("Cancel", "Cancel (Esc)", session.tasks.cancel, look="link")
        self.addWidget(self.signature, 1)
        self.setContentsMargins(GAP + 2, 0, GAP, 0)
        for widget in (self.step, self.bar, self.cancel, self.found):
            self.addPermanentWidget(widget)
        self._timer = QTimer(self, interval=_QUIET_MS)
        self._timer.timeout.connect(self._show_work)
        self._show_work()
        session.tasks.changed.connect(self._work_changed)
        session.cursor.moved.connect(self._clear_on_leaving)
        session.changed.connect(self._enter)
        session.notes_changed.connect(self._enter)
        session.review.changed.connect(self._enter)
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

    def _clear_on_leaving(self) -> None:
        if self._session.cursor.sentence != self._sentence:
            self._sentence = self._session.cursor.sentence
            self.clearMessage()

    def _enter(self) -> None:
        state = self._session.current
        if state.request.overview:
            self.signature.show_text("Click a number to see its sentences")
            self.found.setText(named_keys("Ctrl+K commands"))
            return
        alone, query, noun = state.evaluation.is_alone, state.selection.query, state.walks["next"].noun
        signature = state.evaluation.signature[:300].replace("|", " | ")
        self.signature.show_text("" if alone else signature)
        parts = [state.selection.summary()] if query else []
        if query and not alone and state.topic.name == "arcs":
            parts.append(counted(int(state.walks["mistakes"].per_sentence.sum()), "mistake"))
        if self._session.review.is_shown:
            parts.append("N next case")
        else:
            parts.append("J next sentence" if alone and not query else f"N next {noun}")
        if noun != "match" and state.selection.count > state.errors.sum() and query:
            parts.append("X next match")
        self.found.setText("   ·   ".join([*parts, named_keys("Ctrl+K commands")]))
