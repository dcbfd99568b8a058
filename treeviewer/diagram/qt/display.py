"""Finding out whether Qt can start, since it aborts the process where it cannot."""

import os
import re
import subprocess
import sys
from collections.abc import Callable

from treeviewer.base.errors import NotInstalledError, TreeviewerError, how_to_install
from treeviewer.base.packaged import RESOURCES
from treeviewer.base.progress import wait_for_readers

# Starts Qt and prints its messages. It leaves before an abort, which would dump core.
TRIAL = """
import os
from PySide6.QtCore import QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QGuiApplication

def log(kind, context, message):
    os.write(1, message.encode() + b"\\n")
    if kind == QtMsgType.QtFatalMsg:
        os._exit(1)

qInstallMessageHandler(log)
application = QGuiApplication([])
os._exit(0)
"""
TRIAL_FLAG = "--try-display"
"""Makes the stand-alone bundle, which has no interpreter to call, run the trial."""
DRAWING_PACKAGES = "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon0 fonts-noto-core"
"""What Qt needs to draw without a display. The window needs more."""


def _window_hint() -> str:
    packages = (RESOURCES / "debian-packages.txt").read_text("utf-8").split()
    return how_to_install(" ".join(packages), also_colab=False)


def qt_problem(*, for_window: bool = True) -> str | None:
    if "PySide6" not in sys.modules:
        wait_for_readers(5)  # PySide aborts the process if another thread imports a module while it loads.
    try:
        import PySide6.QtSvg
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        hint = _window_hint() if for_window else how_to_install(DRAWING_PACKAGES)
        return f"Qt cannot be loaded: {error}. {hint}"
    return None


def require_qt() -> None:
    if problem := qt_problem(for_window=False):
        raise NotInstalledError(problem)


def display_can_be_lost() -> bool:
    """Whether Qt would connect to a display server, which may go while the process lives on."""
    if sys.platform in ("win32", "darwin") or os.environ.get("QT_QPA_PLATFORM") == "offscreen":
        return False
    return any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))


def display_problem(meanwhile: Callable[[], object] = lambda: None) -> str | None:
    """Why no window can be opened, found by starting Qt in another process. `meanwhile` fills the wait."""
    if sys.platform in ("win32", "darwin"):
        return qt_problem()
    display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY") or ""
    if not display and os.environ.get("QT_QPA_PLATFORM", "") in ("", "xcb"):
        return "There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set."
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
        "QT_LOGGING_RULES": "qt.core.library.debug=true",
    }
    with subprocess.Popen(
        [sys.executable, *([TRIAL_FLAG] if hasattr(sys, "frozen") else ["-P", "-c", TRIAL])],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=environment,
    ) as trial:
        if not (problem := qt_problem()):
            meanwhile()
        log = trial.communicate()[0].decode(errors="replace")
    if problem or trial.returncode == 0:
        return problem
    if "could not connect to display" in log:
        return f"The display {display} does not answer."
    if missing := re.search(r"Cannot load library .*?: (.*)", log):
        return f"A library that Qt needs is missing: {missing[1]}. {_window_hint()}"
    return f"Qt cannot use the display {display}: is its server running?"


def require_display() -> None:
    if problem := display_problem():
        raise TreeviewerError(f"The window cannot be opened. {problem}")
