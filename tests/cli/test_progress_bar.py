import io
import sys
import threading

import pytest

from treeviewer.base import progress
from treeviewer.cli import progress_bar
from treeviewer.cli.output import say


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.drawn = threading.Event()

    def isatty(self):
        return True

    def write(self, text):
        if "50%" in text:
            self.drawn.set()
        return super().write(text)


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress_bar, "_has_the_terminal", lambda: True)
    return Terminal()


def test_slow_work_shows_a_line_that_is_erased_before_a_message(terminal, monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(progress_bar, "DELAY", 0)
    with progress_bar.showing_progress():
        progress.report("Reading [red]\x1b[5m.conllu", 0.5)
        assert terminal.drawn.wait(60)
        say("done")
    shown = terminal.getvalue()
    assert "Reading [red]" in shown
    assert "\x1b[5m" not in shown
    assert shown.endswith("\x1b[2Ktreeviewer: done\n")


def test_quick_work_shows_nothing(terminal, monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(progress_bar, "DELAY", 600)
    with progress_bar.showing_progress():
        progress.report("Reading", 0.5)
    assert terminal.getvalue() == ""


def test_without_a_terminal_nothing_listens(capsys):
    with progress_bar.showing_progress():
        progress.report("Reading", 0.5)
        assert progress_bar._bar is None
    assert capsys.readouterr().err == ""
