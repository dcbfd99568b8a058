"""Drives the window with seeded random actions, without waiting for them.

python -m tests.gui.monkey STEPS [SEED] [--race]

The seed also decides when each worker finishes and each timer fires, so it gives the same path every time.
With --race they run freely beside the actions, which tries the threads too, but cannot be repeated.
"""

import gc
import os
import random
import shutil
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

from tests.gui.pacing import PacedDriver
from treeviewer.base.tuning import tune_process

if __name__ == "__main__":
    tune_process()  # As the program does, before the imports below.

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt, qInstallMessageHandler
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QWidget,
)

import treeviewer
from tests.gui.driver import LEFT, PLAIN, Driver
from tests.gui.fresh import check_screen
from tests.support import CASES, CHOICES, sample
from treeviewer.gui.actions.menu_bar import MENUS
from treeviewer.gui.dialogs.command_palette import CommandPalette
from treeviewer.gui.dialogs.help import HelpWindow
from treeviewer.gui.menus import actions_of
from treeviewer.gui.window import Window
from treeviewer.treebank.treebank import Treebank

LEFT_OUT = ("Ctrl+Q", "Ctrl+V")
TEXTS = ["3", "obl", "<i>x & y"]
KEYS = [
    key
    for menu in MENUS
    for action in actions_of(menu)
    for key in action.keys.split()[:1]
    if key not in LEFT_OUT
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
    def __init__(self, make_window, folder, seed, *, race=False):
        self.rng, self.folder, self._race = random.Random(seed), folder, race
        self._make = make_window if race else lambda: PacedDriver(make_window().wait().window)
        self.user = self._make()
        self.used, self.checks, self.rewritten = Counter(), 0, False
        self.changing = Path(shutil.copy(sample("english.udpipe"), folder / "changing.conllu"))
        self.files = [[sample("english.gold"), self.changing, sample("english.udpipe-raw")]] * 6
        self.files += [
            [sample("hebrew.gold"), sample("hebrew.udpipe-raw")],
            [sample("roles.gold"), sample("roles.labelled")],
        ] * 3
        for name in ("gold", "udpipe-raw"):
            (folder / name).mkdir()
            for language in ("english", "hebrew"):
                shutil.copy(sample(f"{language}.{name}"), folder / name / f"{language}.conllu")
        self.files += [[folder / "gold", folder / "udpipe-raw"]] * 3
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
            self.user.wait()  # Else, on a slow machine, each opening cancels the one before.
        else:
            acts = {
                self._key: 35,
                self._command: 25,
                self._annotate: 6,
                self._click: 20,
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
        self._process_events()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        pause = rng.choice([0, 0, 2, 20])
        if self._race:
            QTest.qWait(pause)
            return
        while pause and (pending := self.user.pending(polls=pause == 1)):
            rng.choice(pending)()
            pause -= 1

    def _process_events(self):
        QApplication.processEvents() if self._race else self.user.process_events()

    def _answer(self, dialog):
        rng = self.rng
        if isinstance(dialog, QFileDialog):
            if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
                path = self.folder / f"out{rng.getrandbits(40)}"
            elif dialog.fileMode() == QFileDialog.FileMode.Directory:
                return dialog.reject()
            else:
                path = rng.choice([sample("english.udpipe-swap"), *sorted(self.folder.glob("*.treeviewer"))])
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()
        elif isinstance(dialog, HelpWindow):  # Its links may start a browser.
            dialog.reject()
        elif isinstance(dialog, CommandPalette):
            QTest.keyClicks(dialog.search, rng.choice(["layout", "next", "fold", "sample", "e", "zzz"]))
            QTest.keyClick(dialog.search, Qt.Key.Key_Return if dialog.found else Qt.Key.Key_Escape)
        else:
            for _ in range(rng.randrange(3)):
                self._use_a_control(dialog)
            if self.user.dialog is dialog:
                if isinstance(self.user.focus, QLineEdit) and not self.user.focus.text():
                    QTest.keyClicks(self.user.focus, rng.choice(TEXTS))
                QTest.keyClick(
                    self.user.focus, Qt.Key.Key_Return if rng.random() < 0.75 else Qt.Key.Key_Escape
                )
        return None

    def _use_a_control(self, dialog):
        controls = [
            one
            for one in dialog.findChildren(QWidget)
            if isinstance(one, QAbstractButton | QAbstractItemView | QComboBox | QLineEdit)
            and one.window() is dialog
            and one.isVisible()
            and one.isEnabled()
            and getattr(one, "menu", lambda: None)() is None
        ]
        if not controls or self.user.dialog is not dialog:
            return
        rng, control = self.rng, self.rng.choice(controls)
        if isinstance(control, QLineEdit):
            control.selectAll()
            QTest.keyClicks(control, rng.choice(TEXTS))
        elif isinstance(control, QComboBox):
            QTest.keyClick(control, rng.choice([Qt.Key.Key_Down, Qt.Key.Key_Up]))
        elif isinstance(control, QAbstractItemView):
            point = QPoint(rng.randrange(control.width() + 1), rng.randrange(min(control.height(), 90) + 1))
            QTest.mouseClick(control.viewport(), LEFT, PLAIN, point)
        else:
            control.click()

    def _command(self):
        """Any entry of the menus, so also those with no key. The least used come first."""
        possible = [one for one in self.user.window.menus.commands() if one.keys not in LEFT_OUT]
        command = min(possible, key=lambda one: (self.used[one.place, one.title], self.rng.random()))
        self.used[command.place, command.title] += 1
        command.run()

    def _annotate(self):
        """Verdicts and corrections need a wrong word, which chance seldom selects."""
        self.user.wait().session.cursor.step(1)
        if self.user.wait().dialog is None and not self.user.session.is_overview:
            possible = [one for one in self.user.window.menus.commands() if one.place.startswith("Edit ›")]
            self.rng.choice(possible).run()

    def _open(self):
        self.user.window.files.open_paths([str(path) for path in self.rng.choice(self.files)])

    def _key(self):
        self.user.window.activateWindow()
        self._process_events()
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
        self.rewritten = True
        self._write(data[: self.rng.choice([None, None, 5000, 0])])

    def _write(self, data):
        self.changing.write_bytes(data)
        for _ in range(2):
            self.user.window.files.check_disk()

    def _resize(self):
        self.user.window.resize(self.rng.randrange(900, 1600), self.rng.randrange(560, 900))

    def _export(self):
        self.user.window.menus.named["export"].trigger()
        if not self.user.session.is_overview:
            self.user.dialog.save_all.click()

    def _close(self):
        if not self._race:  # Closing would wait for the workers that are held.
            self.user.wait()
        if self.user.window.close():
            self.stop()
            self.user.window.deleteLater()
            self.user = self._make()

    def stop(self):
        if not self._race:
            self.user.release()

    def check(self):
        """At rest, the screen must agree with the files and the stored notes."""
        window, session = self.user.wait().window, self.user.session
        if session.state is None:
            return
        assert session.request is session.state.request
        if session.is_overview:
            return
        if self.rewritten and self.changing in session.request.workspace.inputs.paths:
            # The window holds back a file that looks half written, and a reload may have been cancelled.
            self._write(sample("english.udpipe").read_bytes())
            self.user.wait()
            self.rewritten = False
        if not any(run.is_earlier for run in session.request.workspace.runs):  # That one is in no file.
            check_screen(window)
            self.checks += 1


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text("utf-8").split()[1]) * os.sysconf("SC_PAGE_SIZE") >> 20


def main(steps, seed, race):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application, faults = QApplication([treeviewer.__name__]), []
    sys.excepthook = lambda *fault: (faults.append(fault[0]), sys.__excepthook__(*fault))
    gc.disable()
    qInstallMessageHandler(lambda *_: None)  # The offscreen platform complains of all that it cannot do.

    def make():
        window = Window()
        window.showNormal()
        return Driver(window)

    # Its name is in messages, and digits have one width.
    folder = str(Path(tempfile.gettempdir()) / f"treeviewer-monkey-{os.getpid():010}")
    os.mkdir(folder)
    try:
        os.environ["TREEVIEWER_HOME"] = folder
        os.chdir(folder)
        monkey = Monkey(make, Path(folder), seed, race=race)
        for step in range(1, steps + 1):
            try:
                monkey.step()
            except Exception as fault:
                faults.append(type(fault))
                print(f"Step {step}: {traceback.format_exc()}", flush=True)
            if step % 100 == 0:
                gc.collect()
            if step % 500 == 0:
                held = sum(isinstance(one, Treebank) for one in gc.get_objects())
                print(
                    (
                        f"{step} steps: {resident_megabytes()} MB, {held} treebanks, "
                        f"{len(application.allWidgets())} "
                        f"widgets, {len(monkey.used)} commands, {monkey.checks} checks, {len(faults)} faults"
                    ),
                    flush=True,
                )
        monkey.stop()
        monkey.user.window.close()
        print(f"Path {monkey.rng.getrandbits(32):08x}", flush=True)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    os._exit(bool(faults))


if __name__ == "__main__":
    numbers = [int(one) for one in sys.argv[1:] if one != "--race"]
    main(numbers[0], numbers[1] if numbers[1:] else 0, "--race" in sys.argv)
