from PySide6.QtCore import QObject

from treeviewer.gui.state.tasks import Tasks


def test_tasks_that_wait_for_a_paint_start_by_themselves_and_only_the_latest(qtbot):
    owner, started, delivered = QObject(), [], []
    tasks = Tasks(owner)
    with tasks.after_paint():
        for channel, name in (("one", "old"), ("one", "new"), ("two", "other")):
            tasks.submit(channel, lambda name=name: started.append(name) or name, delivered.append)
    assert not tasks._running and not tasks.is_idle
    qtbot.waitUntil(lambda: tasks.is_idle)
    assert sorted(started) == sorted(delivered) == ["new", "other"]
