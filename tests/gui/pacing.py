"""A window whose workers and timers go on only when told to, so that nothing in it depends on the clock."""

import threading

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from tests.gui.driver import Driver

_NEVER_MS = 10**9


class PacedDriver(Driver):
    def __init__(self, window):
        super().__init__(window)
        self._tasks, self._gates = window.session.tasks, {}
        self._is_free = False
        run = self._tasks._run

        def held(task):
            if not self._is_free:
                self._gate(task).wait()
            run(task)

        self._tasks._run = held

    def _gate(self, task):
        return self._gates.setdefault(task, threading.Event())

    def _timers(self):
        """The program's own, not those inside Qt's widgets."""
        timers = self.window.findChildren(QTimer)
        return [one for one in timers if type(one.parent()).__module__.startswith("treeviewer")]

    def process_events(self):
        for _ in range(3):  # A change of size takes a round for each layout around it.
            for timer in self._timers():
                timer.setInterval(_NEVER_MS)
            QApplication.processEvents()

    def pending(self, *, polls=True):
        """What could happen next, each as a function."""
        timers = [one for one in self._timers() if one.isActive() and (polls or one.isSingleShot())]
        return [
            *(lambda task=task: self._finish(task) for task in self._tasks._running),
            *(lambda timer=timer: self._fire(timer) for timer in timers),
        ]

    def _finish(self, task):
        self._gate(task).set()
        self._tasks._running[task].join()
        del self._gates[task]
        self.process_events()

    def _fire(self, timer):
        if timer.isSingleShot():
            timer.stop()
        timer.timeout.emit()
        self.process_events()

    def wait(self):
        self.process_events()
        while pending := self.pending(polls=False):
            pending[0]()
        return super().wait()

    def release(self):
        """Let all workers run, now and from now on."""
        self._is_free = True
        for task in list(self._tasks._running):
            self._gate(task).set()
