"""Inside someone else's process, treeviewer neither aborts nor hangs."""

import os
import pickle
import shutil
import subprocess
import sys
from functools import partial

import polars as pl
import pytest

import treeviewer
from treeviewer.api.drawing_process import DrawingProcess

GOLD, SYSTEM, SWAP = (treeviewer.sample(f"english.{name}") for name in ("gold", "udpipe", "udpipe-swap"))
START = """
import os, pickle, sys, threading, treeviewer
from treeviewer import compare, sample
FILES = sample("english.gold"), sample("english.udpipe")
def attempt(call):
    try:
        print(call(), flush=True)
    except treeviewer.TreeviewerError as error:
        print(*str(error).split()[:4], flush=True)
"""


def host(code, *arguments, **environment):
    done = subprocess.run(
        [sys.executable, "-c", START + code, *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=180,
        env={name: value for name, value in (os.environ | environment).items() if value is not None},
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="X11 and Wayland are Linux's")
@pytest.mark.parametrize("stale", [{"WAYLAND_DISPLAY": "gone"}, {"DISPLAY": "unix:6543"}])
def test_drawing_survives_a_display_that_is_gone(tmp_path, stale):
    code = "result = compare(*FILES); result.sentence(1).draw(sys.argv[1]); attempt(result.show)"
    unset = dict.fromkeys(["QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"])
    said = host(code, tmp_path / "a.png", XDG_RUNTIME_DIR=str(tmp_path), **unset | stale)
    assert said == ["The window cannot be"]
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


LOSING_THE_DISPLAY = """
import subprocess
from PySide6.QtWidgets import QApplication
def display():
    command = ["timeout", "120", "Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    os.environ["DISPLAY"] = ":" + server.stdout.readline().decode().strip()
    return server
result = compare(*FILES)
with display() as server:
    attempt(lambda: result.sentence(1).draw(sys.argv[1]))
    server.terminate()
attempt(lambda: result.sentence(2).draw(sys.argv[1]))
with display() as server:
    application = QApplication.instance() or QApplication([])
    application.processEvents()
    print(application.platformName())
    application.shutdown()
    server.terminate()
"""


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("Xvfb"), reason="Xvfb is not installed")
def test_a_host_that_has_drawn_outlives_its_display_and_can_use_the_next(tmp_path):
    unset = dict.fromkeys(["QT_QPA_PLATFORM", "WAYLAND_DISPLAY"])
    assert host(LOSING_THE_DISPLAY, tmp_path / "a.png", **unset) == ["None", "None", "xcb"]
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_one_process_draws_until_it_ends_and_then_another():
    drawing = DrawingProcess()
    first = drawing.run(os.getpid)
    with pytest.raises(ValueError, match="invalid literal"):
        drawing.run(partial(int, "x"))
    assert drawing.run(os.getpid) == first != os.getpid()
    with pytest.raises(treeviewer.TreeviewerError, match="Drawing failed"):
        drawing.run(partial(os._exit, 1))
    assert drawing.run(partial(int, "7")) == 7


THREADS = """
result = compare(*FILES)
def draw(name):
    result.sentence(1).draw(os.path.join(sys.argv[1], name), notes={2: "A note"})
def in_thread(call):
    thread = threading.Thread(target=attempt, args=[call])
    thread.start()
    thread.join()
in_thread(lambda: draw("first.svg"))
in_thread(lambda: result.report(os.path.join(sys.argv[1], "report.html")))
in_thread(result.show)
from PySide6.QtCore import QCoreApplication
print(QCoreApplication.instance())
draw("main.svg")
in_thread(lambda: draw("later.svg"))
"""


@pytest.mark.slow
def test_a_worker_thread_draws_the_same_and_never_starts_qt(tmp_path):
    assert host(THREADS, tmp_path) == ["None", "None", "The window can be", "None", "None"]
    assert len({(tmp_path / f"{name}.svg").read_bytes() for name in ("first", "main", "later")}) == 1
    assert "76.87" in (tmp_path / "report.html").read_text("utf-8")


FORKS = """
import signal
def in_child(call):
    if not os.fork():
        signal.alarm(90)
        attempt(call)
        os._exit(0)
    assert os.wait()[1] == 0
las = lambda: compare(*FILES).scores["LAS"].correct
in_child(las)
result = compare(*FILES)
scores = result.scores
in_child(las)
in_child(result.table)
in_child(lambda: scores["LAS"].correct)
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="forks are Linux's")
def test_a_forked_child_works_or_is_told_why_not():
    assert host(FORKS) == ["535", "This process was forked", "This process was forked", "535"]


def test_dir_lists_what_is_public():
    assert {name for name in dir(treeviewer) if name[0] != "_"} == set(treeviewer.__all__) - {"__version__"}


UNPICKLING = """
compare(sample("hebrew.gold"), sample("hebrew.udpipe-raw"))  # Gives the codes to other texts.
with open(sys.argv[1], "rb") as file:
    result, sentence, scores = pickle.load(file)
print(result.name, scores["LAS"].correct, sentence.to_networkx("system").edges[4, 6]["deprel"])
print(result.where("sentence.id=en-01").table("gold.form", "system.rel", "cause").rows())
print(ascii(result.analysis("relations").rows()), ascii(dict(result.system("b").findings())))
"""


@pytest.mark.slow
def test_results_reach_another_process_without_their_files(tmp_path):
    (gold := tmp_path / "gold.conllu").write_bytes(GOLD.read_bytes())
    whole = treeviewer.compare(gold, SYSTEM.read_text("utf-8"), SWAP, names=["a", "b"])
    result = whole.where("error=any")
    expected = f"{result.analysis('relations').rows()!a} {dict(result.system('b').findings())!a}"
    (tmp_path / "kept").write_bytes(pickle.dumps((result, whole.sentence("en-01"), whole.scores)))
    gold.unlink()
    assert host(UNPICKLING, tmp_path / "kept") == [
        "a 535 nmod",
        "[('kids', 'obj', 'label'), ('book', 'nmod', 'argument')]",
        expected,
    ]


def test_groups_and_a_treebank_alone_pickle():
    for result in (treeviewer.compare(GOLD, groups={"g": [SYSTEM, SWAP]}), treeviewer.compare(GOLD)):
        assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


def test_an_interval_has_numeric_ends():
    pairs = treeviewer.compare(GOLD, SYSTEM, SWAP).analysis("pairs")
    assert pairs.schema["interval_low"] == pairs.schema["interval_high"] == pl.Float64
    assert pairs["interval_low"][0] < pairs["difference"][0] < pairs["interval_high"][0]


def test_a_notebooks_figure_is_small(qapp):
    words, heads = [[f"word{n}" for n in range(40)]], [list(range(40))]
    trees = [treeviewer.trees(words, heads, [["root"] + [label] * 39]) for label in ("obj", "obl")]
    assert len(treeviewer.compare(*trees).sentence(1)._repr_svg_()) < 200_000


@pytest.mark.slow
def test_qt_is_not_loaded_while_a_reader_may_import():
    """The reader of a system runs on when the gold is refused, and PySide aborts if `sys.modules` changes."""
    code = """
import time
from treeviewer.base.progress import in_background
from treeviewer.diagram.qt.display import require_qt
began, seen = threading.Event(), []
def slow(*arguments):
    began.set()
    time.sleep(1)
    seen.append("PySide6" in sys.modules)
with in_background([slow]): began.wait(10)
require_qt()
print(seen)
"""
    assert host(code)[-1] == "[False]"
