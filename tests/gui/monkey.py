"""Drives the window with seeded random actions, without waiting for them.

python -m tests.gui.monkey STEPS [SEED]
"""

import gc
import os
import random
import shutil
import sys
import tempfile
from pathlib import Path

from treeviewer.base.tuning import release_memory, tune_process

if __name__ == "__main__":
    tune_process()  # As the program does, before the imports below.

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt, qInstallMessageHandler
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit

import treeviewer
from tests.gui.driver import LEFT, PLAIN, Driver
from tests.support import CASES, sample
from treeviewer.comparison.scoring import CHOICES
from treeviewer.gui.actions import MENUS
from treeviewer.gui.menus import actions_of
from treeviewer.gui.window import Window
from treeviewer.treebank.treebank import Treebank

KEYS = [
    key
    for menu in MENUS
    for action in actions_of(menu)
    for key in action.keys.split()[:1]
    if key not in ("Ctrl+Q", "Ctrl+V")
]
KEYS += [
    "Left",
    "Right",
    "Down",
    "Up",
    "Shift+Right",
    "Ctrl+Left",
    "Tab",
    "Return",
    "N",
    "N",
    "J",
    "]",
    "]",
    ";",
    ";",
]
QUERIES = [
    "",
    "gold.rel=obl",
    "error=any",
    "cause=pp or cause=label",
    "change=fixed",
    "verdict=gold",
    "((",
    "frequency>1",
    "role.error=any",
    "nothing",
]


class Monkey:
    def __init__(self, make_window, folder, seed):
        self.rng, self.folder, self._make = random.Random(seed), folder, make_window
        self.user = make_window()
        self.changing = Path(shutil.copy(sample("english.udpipe"), folder / "changing.conllu"))
        self.files = [[sample("english.gold"), self.changing, sample("english.udpipe-raw")]] * 6
        self.files += [
            [sample("hebrew.gold"), sample("hebrew.udpipe-raw")],
            [sample("roles.gold"), sample("roles.labelled")],
        ] * 3
        self.files += [
            [sample("chinese.gold")],
            *([next(case.glob("gold*")), next(case.glob("system*"))] for case in sorted(CASES.glob("*/"))),
        ]

    def step(self):
        window, rng = self.user.window, self.rng
        if popup := QApplication.activePopupWidget():
            QTest.keyClick(self.user.focus, rng.choice([Qt.Key.Key_Down, Qt.Key.Key_Return]))
            if rng.random() < 0.5:
                popup.close()
        elif dialog := self.user.dialog:
            self._answer(dialog)
        elif window.session.state is None:
            self._open()
        else:
            acts = {
                self._key: 50,
                self._click: 25,
                self._query: 6,
                self._scoring: 4,
                self._open: 4,
                self._rewrite: 2,
            }
            acts |= {
                window.session.tasks.cancel: 2,
                self._resize: 1,
                self._export: 1,
                self._close: 0.3,
                self.check: 3,
            }
            rng.choices(list(acts), list(acts.values()))[0]()
        QApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        QTest.qWait(rng.choice([0, 0, 2, 20]))

    def _answer(self, dialog):
        if isinstance(dialog, QFileDialog):
            if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
                dialog.findChild(QLineEdit, "fileNameEdit").setText(
                    str(self.folder / f"out{self.rng.getrandbits(40)}")
                )
            else:
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(sample("english.udpipe-swap")))
            dialog.accept()
        elif type(dialog) is not QDialog or "Note" in dialog.windowTitle():
            if isinstance(self.user.focus, QLineEdit):
                QTest.keyClicks(self.user.focus, self.rng.choice(["3", "<i>x & y"]))
            QTest.keyClick(
                self.user.focus, Qt.Key.Key_Return if self.rng.random() < 0.7 else Qt.Key.Key_Escape
            )
        else:
            dialog.reject()

    def _open(self):
        self.user.window.files.open_paths([str(path) for path in self.rng.choice(self.files)])

    def _key(self):
        self.user.window.activateWindow()
        QApplication.processEvents()
        key = QKeySequence(self.rng.choice(KEYS))[0]
        QTest.keyClick(self.user.focus, key.key(), key.keyboardModifiers())

    def _click(self):
        window = self.user.window
        point = QPoint(
            self.rng.randrange(window.width()), self.rng.randrange(window.menuBar().height(), window.height())
        )
        widget = window.childAt(point)
        # A button's menu runs an event loop of its own.
        if widget and getattr(widget, "menu", lambda: None)() is None:
            QTest.mouseClick(widget, LEFT, PLAIN, widget.mapFrom(window, point))

    def _query(self):
        self.user.session.change(query=self.rng.choice(QUERIES))

    def _scoring(self):
        option = self.rng.choice(list(CHOICES))
        self.user.session.choose_scoring(option, self.rng.choice(list(CHOICES[option])))

    def _rewrite(self):
        data = sample(
            self.rng.choice(["english.udpipe", "english.udpipe-swap", "english.udpipe-raw"])
        ).read_bytes()
        self.changing.write_bytes(data[: self.rng.choice([None, None, 5000, 0])])
        for _ in range(2):
            self.user.window.files.check_disk()

    def _resize(self):
        self.user.window.resize(self.rng.randrange(900, 1600), self.rng.randrange(560, 900))

    def _export(self):
        self.user.window.menus.named["export"].trigger()
        self.user.dialog.save_all.click()

    def _close(self):
        if self.user.window.close():
            self.user.window.deleteLater()
            self.user = self._make()

    def check(self):
        """At rest, everything on screen must be what the state says."""
        window, session = self.user.wait().window, self.user.session
        if (state := session.state) is None:
            return
        scores = state.evaluation.scores
        las = scores.counts("LAS").f1
        assert session.request is state.request
        assert self.user.las == ("n/a" if las is None else f"{las:.2f}")
        assert window.diagram.view.sentence == session.cursor.sentence
        assert window.diagram.view.signature in ("", state.evaluation.signature)
        assert window.browser.lists.sentences.model().rowCount() == len(state.order)
        assert state.selection.count == state.evaluation.select(state.request.query).count
        assert window.metrics.punct.buttons["include"].isChecked() == (
            state.workspace.scoring.punct == "include"
        )
        sheet = window.analysis.table.sheet
        if sheet and sheet.title == "Relations" and "Within" not in sheet.note:
            assert sheet.frame["wrong"].sum() == scores.counts("LAS").gold - scores.counts("LAS").correct


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text("utf-8").split()[1]) * os.sysconf("SC_PAGE_SIZE") >> 20


def main(steps, seed):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application, faults = QApplication([treeviewer.__name__]), []
    sys.excepthook = lambda *fault: (faults.append(fault[0]), sys.__excepthook__(*fault))
    gc.disable()
    qInstallMessageHandler(lambda *_: None)  # The offscreen platform complains of all that it cannot do.

    def make():
        window = Window()
        window.showNormal()
        return Driver(window)

    with tempfile.TemporaryDirectory() as folder:
        os.environ["TREEVIEWER_HOME"] = folder
        monkey = Monkey(make, Path(folder), seed)
        for step in range(1, steps + 1):
            monkey.step()
            if step % 100 == 0:
                release_memory()
            if step % 1000 == 0:
                monkey.check()
                held = sum(isinstance(one, Treebank) for one in gc.get_objects())
                print(
                    (
                        f"{step} steps: {resident_megabytes()} MB, {held} treebanks, "
                        f"{len(application.allWidgets())} "
                        f"widgets, {len(faults)} faults"
                    ),
                    flush=True,
                )
        monkey.user.window.close()
    os._exit(bool(faults))


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 0)
