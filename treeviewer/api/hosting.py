"""Using Qt inside someone else's process, which Qt aborts if it is started in the wrong place."""

import sys
import threading
from collections.abc import Callable
from typing import TypeVar

from treeviewer.api.drawing_process import DrawingProcess
from treeviewer.base.errors import TreeviewerError
from treeviewer.diagram.qt.display import display_can_be_lost, require_display, require_qt

T = TypeVar("T")
_drawing_process = DrawingProcess()


def _on_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def with_qt(draw: Callable[[], T]) -> T:
    """Draw here if Qt runs or may start, and else in a process of its own. `draw` must pickle.

    Qt starts only once in a process. Without the display it could show no window later, and with it, it
    would end the host once that display has gone.
    """
    require_qt()
    from PySide6.QtGui import QGuiApplication

    from treeviewer.diagram.qt.painter import ensure_application

    application = QGuiApplication.instance()
    if application is None and _on_main_thread() and not display_can_be_lost():
        ensure_application(display=sys.platform == "darwin")
    elif not isinstance(application, QGuiApplication):
        return _drawing_process.run(draw)
    return draw()


def require_window() -> None:
    if not _on_main_thread():
        raise TreeviewerError("The window can be opened only from the main thread.")
    require_display()
    from PySide6.QtWidgets import QApplication

    if not isinstance(QApplication.instance(), QApplication | None):
        raise TreeviewerError("The window cannot be opened: this program started Qt without widgets.")
