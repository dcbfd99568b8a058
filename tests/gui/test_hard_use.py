import random
import time

import pytest
from shiboken6 import isValid

from tests.gui.monkey import Monkey
from tests.support import conllu, sample
from treeviewer.gui.state.tasks import Tasks


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "race"), [(1, False), (2, True)])
def test_random_actions_leave_nothing_stale(start, tmp_path, monkeypatch, seed, race):
    monkeypatch.chdir(tmp_path)
    monkey = Monkey(start, tmp_path, seed, race=race)
    for _ in range(300):
        monkey.step()
    monkey.check()
    monkey.stop()
    assert isValid(monkey.user.window)


@pytest.mark.slow
def test_a_seed_gives_one_path_however_slow_the_workers(start, tmp_path, monkeypatch):
    def path(name):
        (folder := tmp_path / name).mkdir()
        monkeypatch.chdir(folder)
        monkeypatch.setenv("TREEVIEWER_HOME", str(folder))
        monkey, seen = Monkey(start, folder, 3), []
        for _ in range(80):
            monkey.step()
            cursor = monkey.user.session.cursor
            seen.append((cursor.sentence, cursor.word, type(monkey.user.dialog), monkey.rng.getstate()))
        monkey.user.wait()
        monkey.stop()
        monkey.user.window.close()
        return seen

    quick, run = path("1"), Tasks._run
    monkeypatch.setattr(Tasks, "_run", lambda *given: (time.sleep(0.03), run(*given)))
    assert path("2") == quick


def worst_shapes():
    rng = random.Random(0)
    chain = " ".join(f"w{n}/{n}/dep" for n in range(10_000))
    tangle = " ".join(f"w{n}/{rng.randrange(n + 1)}/dep" for n in range(10_000))
    labels = [f"a/0/root b/1/r{n}" for n in range(5000)]
    return {
        "a chain and a tangle of 10,000 words": ([chain], [tangle]),
        "no token boundary in common": (
            ["ab/0/root ab/1/dep"] * 500,
            ["a/0/root", *["ba/0/root ba/1/dep"] * 499, "ba/0/root b/1/dep"],
        ),
        "5,000 labels": (labels, labels[1:] + labels[:1]),
    }


@pytest.mark.slow
@pytest.mark.parametrize("shape", worst_shapes())
def test_worst_shapes(start, tmp_path, shape):
    for name, sentences in zip(("gold", "system"), worst_shapes()[shape], strict=True):
        (tmp_path / name).write_text(conllu(*sentences))
    user = start(tmp_path / "gold", tmp_path / "system").press("N", "]", "]", "R", "Esc")
    assert user.window.diagram.spots(user.session.cursor.word)
    assert user.window.analysis.table.sheet is not None


@pytest.mark.slow
def test_fifty_systems(start):
    user = start(sample("french.gold"), *[sample("french.udpipe")] * 50)
    user.window.analysis.show_analysis("ranking")
    assert user.wait().window.analysis.table.sheet.frame.height == 50
    assert user.press("S").session.current.evaluation.name == "french.udpipe (2)"


def test_an_exception_in_an_event_handler_is_reported_and_no_crash(user, qtbot):
    user.window.analysis.table._widths.append(10)
    with qtbot.capture_exceptions() as raised:
        user.window.analysis.table.resize(300, 200)
    user.window.analysis.table.show_sheet(None)
    assert raised[0][0] is IndexError
