"""Whatever two windows show, every kept file is what its recipe gives from the project's whole files."""

import csv
import json
from itertools import count

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from tests.support import conllu
from treeviewer.base.records import replace
from treeviewer.gui.application import settle
from treeviewer.gui.widgets import prompts
from treeviewer.jobs.kept import export_of
from treeviewer.project.exports import KeptTable
from treeviewer.project.file import load

WINDOWS = st.sampled_from([0, 1])
NOUNS = ("Cats", "Dogs", "Owls", "Bees")


def parse(wrong, sentences=4):
    """Each sentence has two words and a full stop. The first `wrong` have a wrong label."""
    labels = ["obj"] * wrong + ["nsubj"] * (4 - wrong)
    trees = [
        f"{noun}/2/{label}/NOUN sleep/0/root/VERB ./2/punct/PUNCT"
        for noun, label in zip(NOUNS, labels, strict=True)
    ]
    return conllu(*trees[:sentences])


def las(path):
    rows = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    return next(float(row["F1"]) for row in rows if row["Metric"] == "LAS")


@pytest.mark.slow
def test_every_kept_file_equals_what_its_recipe_gives(start, run, tmp_path, monkeypatch):
    numbers = count()
    monkeypatch.setattr(prompts, "present", lambda _: None)
    monkeypatch.setattr(prompts, "show_error", lambda *_: None)
    windows = [start().window for _ in range(2)]

    class Machine(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.folder = tmp_path / f"study{next(numbers)}"
            (self.folder / "other").mkdir(parents=True)
            for name, wrong in (("gold", 0), ("pred", 1), ("other/pred", 4)):
                (self.folder / f"{name}.conllu").write_text(parse(wrong))
            self.project, self.wrong, self.is_cut = self.folder / "p.treeviewer", 1, False
            stored = {"format_version": 3, "gold": "gold.conllu", "systems": ["pred.conllu"]}
            self.project.write_text(json.dumps(stored))
            self.words, self.expected, self.other = {}, {}, [False, False]
            for at in (0, 1):
                self.open(at, another_run=False)
            self.keep(0)
            self.change_scoring(1, "upos")
            self.keep(1)

        @rule(at=WINDOWS, another_run=st.booleans())
        def open(self, at, another_run):
            windows[at].files.stop()
            windows[at].files.open_paths(
                [str(self.project), *[str(self.folder / "other/pred.conllu")] * another_run]
            )
            settle(windows[at])
            self.other[at] = another_run

        @rule(at=WINDOWS, punct=st.sampled_from(["upos", "include"]))
        def change_scoring(self, at, punct):
            workspace = windows[at].session.current.workspace
            windows[at].session.change(
                workspace=replace(workspace, scoring=replace(workspace.scoring, punct=punct))
            )
            settle(windows[at])

        @rule(at=WINDOWS)
        def keep(self, at):
            if self.is_cut:
                return
            workspace, path = windows[at].session.current.workspace, self.folder / f"{next(numbers)}.csv"
            windows[at].keeper.keep(path, export_of(workspace, None, "", table=KeptTable("metrics")))
            settle(windows[at])
            assert path.exists() != self.other[at]
            if path.exists():
                self.words[path] = 12 if workspace.scoring.punct == "include" else 8
                self.expected[path] = 100 - 100 * self.wrong / self.words[path]

        @rule(wrong=st.sampled_from([2, 3]), is_cut=st.booleans())
        def parse_again(self, wrong, is_cut):
            self.wrong, self.is_cut = wrong, is_cut
            (self.folder / "pred.conllu").write_text(parse(wrong, 3 if is_cut else 4))

        @rule(at=WINDOWS)
        def write(self, at):
            windows[at].annotator.reload_notes()
            windows[at].keeper.write()
            settle(windows[at])
            if not self.is_cut:
                self.expected = {path: 100 - 100 * self.wrong / words for path, words in self.words.items()}
            by_window = [path.read_bytes() for path in self.words]
            assert run("export", self.project).status == self.is_cut
            assert [path.read_bytes() for path in self.words] == by_window

        @invariant()
        def every_kept_file_is_right(self):
            assert {path: las(path) for path in load(self.project).exports} == pytest.approx(self.expected)

        def teardown(self):
            self.open(1, another_run=True)
            self.write(1)
            self.parse_again(3, is_cut=True)
            self.write(0)
            self.every_kept_file_is_right()

    limits = settings(max_examples=3, stateful_step_count=14, phases=[Phase.generate])
    run_state_machine_as_test(Machine, settings=limits)
