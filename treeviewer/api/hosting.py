"""Using Qt inside someone else's process, which Qt aborts if it is started in the wrong place."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import TypeVar

from treeviewer.base.errors import TreeviewerError
from treeviewer.figures.qt.display import display_problem, require_display, require_qt

T = TypeVar("T")


def _on_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def with_qt(draw: Callable[[], T]) -> T:
    """Draw here if Qt runs or may start, and else in a process of its own. `draw` must pickle."""
    require_qt()
    from PySide6.QtGui import QGuiApplication

    from treeviewer.figures.qt.painter import ensure_application

    application = QGuiApplication.instance()
    if application is None and _on_main_thread():
        # Qt starts only once in a process, so it gets the display now if `show` may want it later.
        ensure_application(display=display_problem() is None)
    elif not isinstance(application, QGuiApplication):
        return _in_another_process(draw)
    return draw()


def _in_another_process(draw: Callable[[], T]) -> T:
    # Not by multiprocessing, which would run the host's main script again.
    done = subprocess.run(
        [sys.executable, "-P", "-c", f"import {__name__} as hosting; hosting.serve()"],
        input=pickle.dumps(draw),
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
    )
    if done.returncode:
        raise TreeviewerError(f"Drawing failed: {done.stderr.decode(errors='replace')[-500:].strip()}")
    answer: T | TreeviewerError = pickle.loads(done.stdout)
    if isinstance(answer, TreeviewerError):
        raise answer
    return answer


def serve() -> None:
    """The other process's part."""
    from treeviewer.figures.qt.painter import ensure_application

    ensure_application()
    try:
        answer = pickle.load(sys.stdin.buffer)()
    except TreeviewerError as error:
        answer = error
    pickle.dump(answer, sys.stdout.buffer)


def require_window() -> None:
    if not _on_main_thread():
        raise TreeviewerError("The window can be opened only from the main thread.")
    require_display()
    from PySide6.QtWidgets import QApplication

    if not isinstance(QApplication.instance(), QApplication | None):
        raise TreeviewerError("The window cannot be opened: this program started Qt without widgets.")
