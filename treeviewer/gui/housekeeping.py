"""Keeping the window's thread responsive beside workers, and memory steady over a long day."""

import gc
import sys

from PySide6.QtCore import QObject, QTimer

from treeviewer.base.tuning import release_memory
from treeviewer.gui.state.session import Session

_TICK_MS = 1500
_TICKS_BETWEEN_FULL = 80


class Housekeeper(QObject):
    """Collects garbage on the window's thread only, since a worker must never free a Qt object."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._ticks = 0
        self._workspace = 0
        # Each call from Qt into Python waits this long for a busy worker, and one paint makes hundreds.
        sys.setswitchinterval(0.0002)
        gc.freeze()
        gc.disable()
        timer = QTimer(self, interval=_TICK_MS)
        timer.timeout.connect(self._tick)
        timer.start()
        session.changed.connect(self._notice)

    def _notice(self) -> None:
        workspace = id(self._session.current.workspace)
        if self._workspace not in (0, workspace):  # The one before is garbage now, and large.
            self._ticks = _TICKS_BETWEEN_FULL
        self._workspace = workspace

    def _tick(self) -> None:
        self._ticks += 1
        if self._ticks > _TICKS_BETWEEN_FULL and self._session.tasks.is_idle:
            self._ticks = 0
            release_memory()
        else:
            gc.collect(0)
