"""Finding out whether Qt can start, since it aborts the process where it cannot."""

import ctypes
import os
import sys
from pathlib import Path

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.packaged import RESOURCES


def _install_hint() -> str:
    packages = (RESOURCES / "debian-packages.txt").read_text("utf-8").split()
    return f"On Debian or Ubuntu: sudo apt-get install {' '.join(packages)}"


def qt_problem() -> str | None:
    try:
        import PySide6.QtSvg
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        return f"Qt cannot be loaded: {error}. {_install_hint()}"
    return None


def require_qt() -> None:
    if problem := qt_problem():
        raise TreeviewerError(problem)


def display_problem() -> str | None:
    """Why no window can be opened, where that can be told beforehand."""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if sys.platform in ("win32", "darwin") or platform not in ("", "xcb"):
        return qt_problem()
    if os.environ.get("WAYLAND_DISPLAY") and not platform:
        return qt_problem()
    if not os.environ.get("DISPLAY"):
        return "There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set."
    if problem := qt_problem():
        return problem
    from PySide6.QtCore import QLibraryInfo

    try:
        ctypes.CDLL(
            str(Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms", "libqxcb.so"))
        )
    except OSError as error:
        return f"A library that Qt needs is missing: {error}. {_install_hint()}"
    return None if _x_server_answers() else f"The display {os.environ['DISPLAY']} does not answer."


def _x_server_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    failed = xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    return not failed


def require_display() -> None:
    if problem := display_problem():
        raise TreeviewerError(f"The window cannot be opened. {problem}")
