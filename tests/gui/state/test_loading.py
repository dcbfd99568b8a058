"""Reading before the window is there, and working ahead in it."""

import threading

import pytest

from tests.support import official, sample
from treeviewer.base import progress
from treeviewer.base.errors import InputError
from treeviewer.gui.state import loading, prefetching
from treeviewer.gui.state.loading import EarlyRead
from treeviewer.gui.state.preferences import Preferences
from treeviewer.workspace.opening import Opening

GOLD, SYSTEM = sample("english.gold"), sample("english.udpipe")
PAIR = Opening(str(GOLD), [str(SYSTEM)])


def test_files_that_were_read_early_are_not_read_again(start, monkeypatch):
    reads, read = [], loading.load_workspace
    monkeypatch.setattr(loading, "load_workspace", lambda *given: reads.append(1) or read(*given))
    user = start()
    user.window.files.open(PAIR, early=EarlyRead(PAIR, Preferences()))
    las = user.wait().window.session.current.corpus.metrics["LAS"]
    assert (las.correct, las.gold) == official(GOLD.read_text("utf-8"), SYSTEM.read_text("utf-8"))["LAS"][:2]
    assert reads == [1]


def test_a_fault_in_files_that_were_read_early_is_raised_for_whoever_asks(tmp_path):
    (empty := tmp_path / "empty.conllu").write_text("")
    with pytest.raises(InputError, match=r"empty\.conllu"):
        EarlyRead(Opening(str(empty)), Preferences()).result()


def test_whoever_waits_for_an_early_read_can_cancel_it(monkeypatch):
    def endless(*_):
        while not threading.Event().wait(0.001):
            progress.report("Reading")

    def cancel(*_):
        raise progress.Cancelled

    monkeypatch.setattr(loading, "load_workspace", endless)
    early = EarlyRead(PAIR, Preferences())
    with progress.listening(cancel), pytest.raises(progress.Cancelled):
        early.result()


def test_standard_input_is_not_read_early():
    assert EarlyRead.suits(PAIR)
    assert not EarlyRead.suits(Opening(str(GOLD), ["-"]))


def test_whole_labels_are_grouped_ahead_in_a_large_file_with_the_same_result(start, monkeypatch):
    def mistakes_by_whole_labels(user):
        user.window.session.change_scoring(labels="full")
        found = user.wait().window.session.current.mistakes.number.tolist()
        user.window.session.change_scoring(labels="universal")
        user.wait()
        return found

    expected = mistakes_by_whole_labels(start(GOLD, SYSTEM))
    monkeypatch.setattr(prefetching, "LARGE", 1)
    user = start(GOLD, SYSTEM)
    monkeypatch.setattr("treeviewer.analysis.mistakes.following._Rules", None)
    assert mistakes_by_whole_labels(user) == expected


def test_work_that_a_result_calls_for_starts_after_it_is_delivered(start):
    user, running = start(), []
    tasks = user.window.session.tasks

    def done(_):
        tasks.submit("second", lambda: "second", running.append)
        running.extend(task.channel for task in tasks._running)

    tasks.submit("first", lambda: None, done)
    user.wait()
    assert running == ["second"]
