import gc

import pytest
from PySide6.QtCore import QCoreApplication, QEvent
from shiboken6 import isValid

from tests.gui.driver import Driver
from tests.support import sample
from treeviewer.gui.window import Window


@pytest.fixture
def start(qtbot):
    """Makes windows at 1280x720, and closes them afterwards."""
    windows = []
    # As in the program itself: a collection in a worker must not free Qt objects.
    gc.disable()
    gc.freeze()  # The collection at the end then looks only at what the test made.

    def make(*paths):
        windows.append(window := Window())
        window.showNormal()
        window.resize(1280, 720)
        driver = Driver(window).wait()
        return driver.open(*paths) if paths else driver

    yield make
    for window in filter(isValid, windows):
        window.annotator.may_leave = lambda: True
        window.close()
        window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.unfreeze()
    gc.enable()


@pytest.fixture
def user(start):
    return start(sample("english.gold"), sample("english.udpipe"))
