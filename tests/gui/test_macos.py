"""What macOS does differently, with events made by hand."""

import subprocess
import sys

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice
from PySide6.QtWidgets import QApplication

from tests.support import sample
from treeviewer.gui.actions import changing
from treeviewer.gui.dialogs.help import HelpWindow
from treeviewer.gui.widgets import keys


@pytest.mark.slow
def test_help_and_hints_say_cmd(start, monkeypatch):
    monkeypatch.setattr(keys, "ON_MAC", True)
    window = start(sample("english.gold"), sample("english.udpipe")).window
    window.show_help("keys")
    page = window.findChild(HelpWindow).text.toPlainText()
    hints = [window.toolbar.gold.toolTip(), window.toolbar.query.toolTip(), window.status.found.text()]
    hints += [one.keys for one in window.menus.commands() if one.title == "Open…"]
    assert all("Cmd+" in text and "Ctrl" not in text for text in (page, *hints))
    assert "Option+Left" in page


@pytest.mark.slow
@pytest.mark.parametrize("key", ["Del", "Backspace"])
def test_either_key_deletes_a_note(user, key):
    user.press("A").type("gone").press("Return")
    assert len(user.notes) == 1
    user.click_tab(user.window.browser.tabs, "Notes").click_cell(user.window.browser.notes.table, 0, 0)
    assert user.press(key).notes == []


@pytest.mark.slow
def test_the_clipboard_items_act_on_what_has_the_focus(user):
    items = {action.title: action for action in changing._MAC_CLIPBOARD}
    box = user.press("Ctrl+L").type("gold").window.toolbar.query
    for title in ("Select All", "Cut", "Paste", "Paste"):
        items[title].run(user.window)
    assert (box.text(), QApplication.clipboard().text()) == ("goldgold", "gold")


def test_a_pinch_zooms(user):
    diagram, point = user.window.diagram, QPointF(200, 100)
    before, device = diagram.zoom, QPointingDevice.primaryPointingDevice()
    places = point, point, diagram.viewport().mapToGlobal(point)
    pinch = QNativeGestureEvent(Qt.NativeGestureType.ZoomNativeGesture, device, 2, *places, 0.25, QPointF())
    QApplication.sendEvent(diagram.viewport(), pinch)
    assert diagram.zoom == pytest.approx(before * 1.25)


FINDER = """
import os, sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication
from treeviewer.gui.application import run_window

def send(window):
    def report():
        print(window.session.current.corpus.metrics["LAS"].correct, flush=True)
        os._exit(0)
    window.session.changed.connect(report)
    for path in (sys.argv[1], *sys.stdin.read().splitlines()):
        QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(path))

run_window(lambda window: QTimer.singleShot(0, lambda: send(window)))
"""


@pytest.mark.slow
def test_files_from_the_finder_open_together_without_the_words_of_the_command_line():
    files = f"{sample('english.udpipe')}\n{sample('english.gold')}"
    command = [sys.executable, "-c", FINDER, "typed"]
    done = subprocess.run(command, input=files, capture_output=True, text=True, timeout=120)
    assert done.stdout == "535\n", done.stderr
