"""Collecting garbage while the collector is paused for the workers."""

import gc

from PySide6.QtCore import QObject, QTimer

from treeviewer.gui.state.session import Session

_TICK_MS = 1500
_TICKS_BETWEEN_FULL = 80


class Housekeeper(QObject):
    """A timer that collects on the window's thread, and in full only while no task runs."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._ticks = 0
        self._scores: object = None
        self.timer = QTimer(self, interval=_TICK_MS)
        self.timer.timeout.connect(self._tick)
        self.timer.start()
        session.changed.connect(self._note_new_scores)

    def _note_new_scores(self) -> None:
        scores = self._session.current.workspace.key()
        if self._scores not in (None, scores):  # The earlier scores are garbage now, and large.
            self._ticks = _TICKS_BETWEEN_FULL
        self._scores = scores

    def _tick(self) -> None:
        self._ticks += 1
        if self._ticks > _TICKS_BETWEEN_FULL and self._session.tasks.is_idle:
            self._ticks = 0
            gc.collect()
        else:
            gc.collect(0)
