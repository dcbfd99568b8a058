"""When the window's workers start, and what they do ahead."""

import pytest

from tests.support import sample
from treeviewer.gui.state import prefetching

GOLD, SYSTEM = sample("english.gold"), sample("english.udpipe")


@pytest.mark.slow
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
