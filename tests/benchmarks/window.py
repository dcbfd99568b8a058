"""Times the real program from inside. It runs on the display if there is one, and else offscreen."""

import importlib
import os
import sys
import time
from itertools import pairwise
from pathlib import Path

from treeviewer.base.tuning import tune_process
from treeviewer.cli import main

tune_process()  # The program does this before it imports its command, which imports polars.
command = importlib.import_module("treeviewer.cli.commands.window")

if not os.environ.get("DISPLAY"):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

MODE, STARTED, *FILES = sys.argv[1:]
QUERIES = [
    "gold.rel=obl",
    "gold.rel=obl system.rel=nmod error=head",
    "error=any",
    "gold.upos!=system.upos sentence.length<20",
]
QUERIES += ["gold.head.upos=VERB gold.length>3", "gold.form~^[A-Z]", "cause=pp", ""]


def heavy_work(window):
    """What takes long, by title. Files are saved as the menu does it, but with no dialog."""
    from treeviewer.gui import commands
    from treeviewer.gui.dialogs.exporting.figure import copy_figure
    from treeviewer.gui.widgets import prompts

    def show(name):
        return lambda: window.analysis.show_analysis(name)

    if MODE == "roles":
        return {"role scores": show("roles"), "role errors": show("role-errors")}
    folder = Path(os.environ["TREEVIEWER_HOME"])
    prompts.ask_save = lambda parent, title, suggested, formats, save: save(folder / suggested.name)
    return {
        "findings": lambda: window.session.change_scoring(labels="full"),
        "hard contexts": show("contexts"),
        "significance tests": show("pairs"),
        "a report": lambda: commands.save_report(window),
        "an export of the wrong words": lambda: commands.save_words(window),
        "an export of all sentences": lambda: commands.save_sentences(window, predicted=True),
        "a copy of the figure": lambda: copy_figure(window.session, window.diagram.built),
    }


def drive(window):
    from PySide6.QtCore import QEventLoop, Qt, QTimer
    from PySide6.QtWidgets import QApplication

    session, ticks = window.session, [time.perf_counter()]
    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()

    def until(condition):
        while not condition():
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        QApplication.processEvents()

    def timed(act, done=lambda: not session.tasks.is_busy("state"), clock=time.perf_counter):
        """Milliseconds until the result is painted."""
        start = clock()
        act()
        until(done)
        elapsed, painted = 1000 * (clock() - start), time.perf_counter()
        # The pause of a quick reader, who takes ten steps in a second.
        until(lambda: session.tasks.is_idle and time.perf_counter() > painted + 0.1)
        return elapsed

    def report(title, times):
        import statistics  # Not at the top, where it would count towards the start.

        print(
            (f"    {title}: median {statistics.median(times):.0f} ms, longest {max(times):.0f} ms"),
            *[[round(t) for t in times]] * bool(os.environ.get("EACH")),
        )

    def stall(title):
        gaps = [1000 * (later - earlier) for earlier, later in pairwise(ticks)]
        print(f"    longest stall {title}: {max(gaps):.0f} ms")
        ticks[:] = [time.perf_counter()]

    if MODE == "folders":
        until(lambda: window.overview.table.sheet is not None)
        print(f"    first row after {time.time() - float(STARTED):.2f} s")
        print(f"    processor time until then: {time.process_time():.2f} s")
        stall("until then")
        until(lambda: session.tasks.is_idle)
        print(f"    all rows after {time.time() - float(STARTED):.2f} s")
        stall("while the rows came")
        sys.stdout.flush()
        os._exit(0)
    until(lambda: window.diagram.view is not None)
    if MODE == "first":
        print(time.time() - float(STARTED), flush=True)
        os._exit(0)
    until(lambda: session.tasks.is_idle)
    stall("while loading")
    if MODE != "use":
        for title, act in heavy_work(window).items():
            timed(act, lambda: session.tasks.is_idle)
            stall(f"during {title}")
        sys.stdout.flush()
        os._exit(0)
    longest = int(session.current.workspace.gold.lengths.argmax())
    report(
        "next sentence",
        [timed(lambda: session.cursor.step_sentence(1)) for _ in range(200)]
        + [timed(lambda: session.cursor.go_to(longest))],
    )
    report("next mistake", [timed(lambda: session.cursor.step(1)) for _ in range(200)])
    report(
        "next mistake, processor time",
        [timed(lambda: session.cursor.step(1), clock=time.thread_time) for _ in range(200)],
    )
    report("query", [timed(lambda query=query: session.change(query=query)) for query in QUERIES])
    report(
        "sort",
        [
            timed(lambda key=key: session.change(sort=key))
            for key in ("las", "words", "head", "text", "number")
        ],
    )
    changes = [
        {"punct": "upos"},
        {"mwe": "exclude"},
        {"labels": "full"},
        {"punct": "include", "mwe": "annotated", "labels": "universal"},
    ]
    report(
        "scoring filter",
        [timed(lambda change=change: session.change_scoring(**change)) for change in changes],
    )
    panel = window.analysis
    tabs = ["causes", "confusions", "mwes", "metrics", "features", "subtypes", "factors"]
    report(
        "tab",
        [
            timed(lambda name=name: panel.show_analysis(name), lambda: panel.table.sheet is not None)
            for name in tabs
        ],
    )
    stall("during analysis")
    panel.show_analysis("findings")
    for title, clock in (
        ("correction", time.perf_counter),
        ("correction, processor time", time.process_time),
    ):
        times = []
        while len(times) < 25:
            timed(lambda: session.cursor.step(1))
            notes = session.store.project.notes
            elapsed = timed(window.corrector.take, clock=clock)
            times += [elapsed] * (session.store.project.notes != notes)
        report(title, times)
    window.annotator.undo_stack.setIndex(0)
    until(lambda: session.tasks.is_idle)
    sys.stdout.flush()
    os._exit(0)


def check_display_and_hook_in(meanwhile, display_problem=command.display_problem):
    """No earlier, so that the program imports its modules in its own order."""
    problem = display_problem(meanwhile)
    from treeviewer.gui import application

    show = application._show
    application._show = lambda window, open_in: (show(window, open_in), drive(window))
    return problem


command.display_problem = check_display_and_hook_in
sys.argv[1:] = FILES
main.run()
