"""Small files are read before the window is built."""

import io

from tests.support import official, sample
from treeviewer.gui.application import Start
from treeviewer.gui.state import loading
from treeviewer.gui.state.loading import read_if_small
from treeviewer.gui.state.preferences import Preferences
from treeviewer.workspace.opening import Opening

GOLD, SYSTEM = sample("english.gold"), sample("english.udpipe")
PAIR = Opening(str(GOLD), [str(SYSTEM)])


def test_the_window_has_them_at_once_and_does_not_read_them_again(start, monkeypatch):
    window, begin = start().window, Start(PAIR, sentence="3", read=[read_if_small(PAIR, Preferences())])
    monkeypatch.setattr(loading, "load_workspace", None)
    begin.open_in(window)
    las = window.session.current.corpus.metrics["LAS"]
    assert (las.correct, las.gold) == official(GOLD.read_text("utf-8"), SYSTEM.read_text("utf-8"))["LAS"][:2]
    assert (window.session.cursor.sentence, begin.read) == (2, [])


def test_larger_files_are_left_to_the_window(monkeypatch):
    monkeypatch.setattr(loading, "SMALL_BYTES", GOLD.stat().st_size + SYSTEM.stat().st_size - 1)
    assert read_if_small(PAIR, Preferences()) is None


def test_a_fault_is_left_to_the_window(tmp_path):
    (empty := tmp_path / "empty.conllu").write_text("")
    for gold in (empty, tmp_path / "absent.conllu"):
        assert read_if_small(Opening(str(gold)), Preferences()) is None


def test_standard_input_is_not_used_up(monkeypatch):
    monkeypatch.setattr("sys.stdin", stream := io.TextIOWrapper(io.BytesIO(SYSTEM.read_bytes())))
    assert read_if_small(Opening(str(GOLD), ["-"]), Preferences()) is None
    assert stream.buffer.tell() == 0
