import pytest
from PySide6.QtWidgets import QApplication

from treeviewer.diagram.shapes import Panel
from treeviewer.gui.diagram.viewport import Scene, Viewport


@pytest.mark.parametrize("before", [(100, 2000), (2000, 100), (2000, 2000)])
def test_a_scene_that_just_fits_loses_its_scroll_bars(qtbot, before):
    """Each bar makes the other needed. They once took turns for ever, which froze the window on Windows."""
    qtbot.addWidget(view := Viewport())
    view.resize(600, 300)
    view.show()
    view.zoom_to(1)
    for size in (before, (598, 298)):
        view.show_scene(Scene([Panel(*size)]))
        for _ in range(4):
            QApplication.processEvents()
    assert not view.horizontalScrollBar().isVisible() and not view.verticalScrollBar().isVisible()
