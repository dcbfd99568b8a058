"""The window as Python starts it. Each test has a process of its own, whose settings it watches."""

import subprocess
import sys

import pytest

SCRIPT = """
import gc, os, signal, sys
import treeviewer
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

def settings():
    collector = gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()
    hooks = sys.excepthook, signal.getsignal(signal.SIGINT)
    return collector, hooks, sys.getswitchinterval(), os.environ.get("_RJEM_MALLOC_CONF")

def when_idle(act):
    def look():
        (window,) = (one for one in application.topLevelWidgets() if one.inherits("QMainWindow"))
        if window.session.tasks.is_idle:
            timer.stop()
            act(window)
    timer = QTimer(application, interval=20, timeout=look)
    timer.start()

result = treeviewer.compare(treeviewer.sample("english.gold"), treeviewer.sample("english.udpipe"))
application, before = QApplication([]), settings()
"""

WAITING = """
def fail(window):
    QTimer.singleShot(0, lambda: interrupt(window))
    raise ValueError

def interrupt(window):
    print(gc.isenabled(), window.findChild(QMessageBox, "unexpected") is not None)
    signal.raise_signal(signal.SIGINT)

when_idle(fail)
try:
    result.show()
except KeyboardInterrupt:
    print(settings() == before)
"""

HOSTED = """
def show():
    result.show()
    print(gc.isenabled())
    when_idle(lambda window: (print(window.metrics.las.score.text(), settings() == before), window.close()))

QTimer.singleShot(0, show)
application.exec()
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "printed"),
    [(WAITING, "False True\nTrue\n"), (HOSTED, "False\n76.87 True\n")],
    ids=["waiting", "under the host's event loop"],
)
def test_show_guards_the_window_and_leaves_its_host_as_it_was(script, printed):
    done = subprocess.run([sys.executable, "-c", SCRIPT + script], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (0, printed), done.stderr
