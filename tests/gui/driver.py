"""Working the window as a user does: by keys and clicks."""

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit

from treeviewer.gui.application import settle

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Driver:
    def __init__(self, window):
        self.window, self.session = window, window.session

    def wait(self):
        settle(self.window)
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if self.dialog is None and not self.window.isActiveWindow() and not QApplication.activePopupWidget():
            self.window.activateWindow()
            QTest.qWaitForWindowActive(self.window, 1000)
        return self

    @property
    def dialog(self):
        return next((one for one in reversed(self.window.findChildren(QDialog)) if one.isVisible()), None)

    @property
    def focus(self):
        popup = QApplication.activePopupWidget()
        top = popup or self.dialog or self.window
        return top.focusWidget() or top

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(self.focus, combination.key(), combination.keyboardModifiers())
            self.wait()
        return self

    def type(self, text):
        QTest.keyClicks(self.focus, text)
        return self.wait()

    def query(self, text):
        self.press("Ctrl+L")
        QTest.keyClicks(self.window.toolbar.query, text)
        QTest.keyClick(self.window.toolbar.query, Qt.Key.Key_Return)
        return self.wait()

    def click(self, widget, point=None, modifier=PLAIN):
        QTest.mouseClick(widget, LEFT, modifier, point or widget.rect().center())
        return self.wait()

    def click_cell(self, table, row, column):
        index = table.model().index(row, column)
        table.scrollTo(index)
        return self.click(
            table.viewport(), table.visualRect(index).intersected(table.viewport().rect()).center()
        )

    def click_tab(self, tabs, title):
        tabs = getattr(tabs, "bar", tabs)
        at = next(at for at in range(tabs.count()) if tabs.tabText(at).startswith(title))
        return self.click(tabs, tabs.tabRect(at).center())

    def choose(self, chooser, value):
        """Step through a combo box with the arrow keys."""
        for _ in range(abs(steps := chooser.findData(value) - chooser.currentIndex())):
            QTest.keyClick(chooser, Qt.Key.Key_Down if steps > 0 else Qt.Key.Key_Up)
            self.wait()
        assert chooser.value() == value
        return self

    def command(self, text):
        self.press("Ctrl+K").dialog.search.setText(text)
        assert self.dialog.found, text
        return self.press("Return").wait()

    def menu(self, *titles):
        """What the menu does not list is run from the palette."""
        holder = self.window.menuBar()
        for title in titles:
            listed = (one for one in holder.actions() if one.text().replace("&", "").startswith(title))
            if (action := next(listed, None)) is None:
                return self.command(" ".join(titles))
            assert action.isEnabled(), title
            if holder := action.menu():
                holder.aboutToShow.emit()
        action.trigger()
        return self.wait()

    def name_file(self, path):
        assert isinstance(self.dialog, QFileDialog)
        field = self.dialog.findChild(QLineEdit, "fileNameEdit")
        field.setText(str(path))
        QTest.keyClick(field, Qt.Key.Key_Return)
        return self.wait()

    def open(self, *paths):
        self.window.files.open_paths([str(path) for path in paths])
        return self.wait()

    def point_of(self, wanted) -> QPoint:
        diagram = self.window.diagram
        panel, spot = next(
            (at, s) for at, panel in enumerate(diagram.scene.panels) for s in panel.spots if wanted(s)
        )
        return (diagram.origin(panel) + QPointF(*spot.bounds.centre) * diagram.zoom).toPoint()

    def click_word(self, row, modifier=PLAIN):
        return self.click(
            self.window.diagram.viewport(),
            self.point_of(lambda s: s.kind == "word" and s.row == row),
            modifier,
        )

    @property
    def place(self):
        """The sentence's id and the selected word."""
        state, word = self.session.current, self.session.cursor.word
        return state.workspace.gold.name_of(
            self.session.cursor.sentence
        ), word is not None and state.evaluation.column("gold.form")[word]

    @property
    def said(self):
        """What the bar under the trees says."""
        bar = self.window.bar
        return f"{bar.statement.text()} {bar.remarks.text()}".replace("\u200e", "").strip()

    def all_metrics(self):
        self.click(self.window.metrics.all)
        if baseline := self.window.analysis.option_choosers.get("baseline"):
            self.choose(baseline, "")
        return self.window.analysis.table

    @property
    def las(self):
        return self.window.metrics.las.score.text()

    @property
    def notes(self):
        return [(note.kind, note.form, note.text) for note in self.window.annotator.store.project.notes]
