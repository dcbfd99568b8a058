"""Starting the window, and keeping it standing when something unforeseen goes wrong."""

import platform
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from types import TracebackType

from msgspec import Struct, field
from PySide6 import __version__ as qt_version
from PySide6.QtCore import (
    QEventLoop,
    Qt,
    QThread,
    QTimer,
    qInstallMessageHandler,
)
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QMessageBox

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.files import format_of
from treeviewer.base.outputs import write_output
from treeviewer.base.tuning import tune_for_workers
from treeviewer.base.version import __version__
from treeviewer.diagram.qt.exporting import png_bytes
from treeviewer.diagram.qt.painter import ensure_application, measure
from treeviewer.diagram.shapes import CELL, LABEL, STRONG_CELL, STRONG_LABEL, STRONG_WORD, WORD
from treeviewer.gui.file_events import Application
from treeviewer.gui.housekeeping import Housekeeper
from treeviewer.gui.state.loading import Read
from treeviewer.gui.state.tasks import Tasks
from treeviewer.gui.widgets import prompts
from treeviewer.gui.window import Window
from treeviewer.treebank.problems import ProblemGroup
from treeviewer.workspace.opening import Opening
from treeviewer.workspace.workspace import Workspace

_open_windows: list[Window] = []


class Start(Struct, frozen=True):
    opening: Opening | None = None
    sentence: str | None = None
    query: str = ""
    system: str | None = None
    versus: str | None = None
    word: int | None = None
    layout: str | None = None
    rows: tuple[str, ...] | None = None
    size: tuple[int, int] | None = None
    read: list[Read] = field(default_factory=list)
    """The files, if they have been read. They are handed over, so as not to outlast their use."""

    def open_in(self, window: Window) -> None:
        if self.size:
            window.setWindowState(Qt.WindowState.WindowNoState)
            window.resize(*self.size)
        if self.layout:
            window.session.looks.set_layout(self.layout)
        if self.rows is not None:
            window.session.looks.set_rows(self.rows)
        if self.opening:
            read = self.read.pop() if self.read else None
            with nullcontext() if read else window.session.tasks.after_paint():
                window.files.open(
                    self.opening,
                    self.sentence,
                    self.versus,
                    query=self.query,
                    system=self.system,
                    word=self.word,
                    read=read,
                )
            if read:
                _wait_for_state(window.session.tasks)


def _wait_for_state(tasks: Tasks) -> None:
    """Before the window is shown, or the welcome view would flash by."""
    _wait_while(lambda: tasks.is_busy("load"))
    with tasks.after_paint():
        _wait_while(lambda: tasks.is_busy("state"))


def _wait_while(busy: Callable[[], bool]) -> None:
    while busy():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def report_unexpected(
    window: Window, kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    versions = (
        f"treeviewer {__version__}, Python {platform.python_version()}, PySide6 {qt_version}, "
        f"{platform.platform()}"
    )
    report = f"{versions}\n\n{''.join(traceback.format_exception(kind, error, trace))}"
    print(report, file=sys.stderr)
    if window.findChild(QMessageBox, "unexpected"):  # A fault in painting would otherwise never stop asking.
        return
    text = "Something went wrong inside treeviewer. Your files are unchanged, and your notes are kept."
    box = prompts.message_box(
        window, QMessageBox.Icon.Critical, f"{text}\n\nPlease send the report with a bug report."
    )
    box.setObjectName("unexpected")
    box.setDetailedText(report)
    box.addButton("Copy Report", QMessageBox.ButtonRole.ActionRole).clicked.connect(
        lambda: QGuiApplication.clipboard().setText(report)
    )
    box.addButton(QMessageBox.StandardButton.Close)
    prompts.present(box)


def _event_loop_runs() -> bool:
    """Whether the host runs Qt's event loop, as a notebook does after `%gui qt`."""
    shell = sys.modules.get("IPython") and sys.modules["IPython"].get_ipython()
    in_shell = str(getattr(shell, "active_eventloop", "")).startswith("qt")
    return in_shell or QThread.currentThread().loopLevel() > 0


@contextmanager
def _closing_on_interrupt(window: Window) -> Iterator[None]:
    """Keep Ctrl+C out of Qt's calls into Python: it closes the window, and is raised afterwards."""
    handler, interrupted = signal.getsignal(signal.SIGINT), False
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return

    def close() -> None:
        nonlocal interrupted
        interrupted = window.close()

    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, close))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
    if interrupted:
        signal.raise_signal(signal.SIGINT)


@contextmanager
def _safeguards(window: Window) -> Iterator[None]:
    """Report unexpected errors in the window, and collect garbage on its thread only."""
    hook, housekeeper = sys.excepthook, Housekeeper(window.session)
    sys.excepthook = lambda *fault: report_unexpected(window, *fault)
    tune_for_workers(window, True)
    try:
        with _closing_on_interrupt(window):
            yield
    finally:
        housekeeper.timer.stop()
        tune_for_workers(window, False)
        sys.excepthook = hook


def _show(window: Window, open_in: Callable[[Window], None]) -> None:
    open_in(window)
    QGuiApplication.styleHints().colorSchemeChanged.connect(window.session.looks.changed)
    window.show()
    for font in (WORD, STRONG_WORD, LABEL, STRONG_LABEL, CELL, STRONG_CELL):
        measure("Ag", font)  # Load the fonts while the files are being read.


def run_window(open_in: Callable[[Window], None]) -> int:
    """Open a window and wait until it is closed. Under the host's event loop, return at once."""
    ensure_application(display=True, kind=Application)
    QApplication.setApplicationName("treeviewer")
    QApplication.setDesktopFileName("treeviewer")
    window = Window()
    _open_windows[:] = [*(other for other in _open_windows if other.isVisible()), window]
    if isinstance(application := QApplication.instance(), Application):
        application.files_given.connect(window.receive_files)
    if _event_loop_runs():
        # The host's code runs between events, so it keeps its hooks, and its collector while no task runs.
        tasks = window.session.tasks
        tasks.changed.connect(lambda: tune_for_workers(window, not tasks.is_idle))
        _show(window, open_in)
        return 0
    with _safeguards(window):
        _show(window, open_in)
        return QApplication.exec()


def show_workspace(workspace: Workspace, system: str | None, query: str) -> None:
    run_window(lambda window: window.files.adopt(workspace, system, query))


def settle(window: Window) -> None:
    """Run the event loop until no work is left."""
    QApplication.processEvents()
    _wait_while(lambda: not window.session.tasks.is_idle)
    for _ in range(3):  # A change of size takes a round for each layout around it.
        QApplication.processEvents()


def save_screenshot(start: Start, path: Path) -> list[ProblemGroup]:
    format_of(path, ["png"])
    ensure_application()
    qInstallMessageHandler(lambda *_: None)  # The offscreen platform complains of size hints.
    window, errors = Window(remember=False), list[TreeviewerError]()
    window.session.tasks.failed.connect(errors.append)
    window.session.query_failed.connect(errors.append)
    window.files.columns_needed.connect(lambda unclear, _: errors.append(unclear))
    window.files.encoding_needed.connect(lambda bad, _: errors.append(bad))
    window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen, QApplication.platformName() != "offscreen")
    start.open_in(window)
    window.show()
    settle(window)
    try:
        if errors:
            raise errors[0]
        workspace = window.session.state and window.session.state.workspace
        write_output(
            path, png_bytes(window.grab().toImage()), inputs=workspace.protected if workspace else ()
        )
        return workspace.problems if workspace else []
    finally:
        window.close()
        qInstallMessageHandler(None)
