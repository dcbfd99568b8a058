"""Whatever two windows and a file manager do, every note that was not deleted can be reached."""

import os
from itertools import count

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.support import conllu
from treeviewer.gui.application import settle
from treeviewer.gui.widgets import prompts
from treeviewer.project.file import load
from treeviewer.project.recovery import stored_sets

WINDOWS = st.sampled_from([0, 1])


def gold_text(typos):
    sentences = (
        f"Cats/2/nsubj chase/0/root little/4/amod mice{'e' * typos[0]}/2/obj",
        f"Hi{'i' * typos[1]}/0/root",
    )
    return "".join(f"# sent_id = s-{at}\n{conllu(one)}" for at, one in enumerate(sentences))


@pytest.mark.slow
def test_no_note_becomes_unreachable(start, tmp_path, monkeypatch):
    numbers, answers = count(), []
    # The dialogs have tests of their own. Here each is answered at once, and a question is declined.
    monkeypatch.setattr(prompts, "ask_save", lambda *given: given[-1](answers.pop()))
    monkeypatch.setattr(prompts, "ask_text", lambda *given: given[-1](answers.pop()))
    monkeypatch.setattr(prompts, "ask_choice", lambda *_: None)
    windows = [start().window for _ in range(2)]

    class Machine(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.root = tmp_path / f"run{next(numbers)}"
            monkeypatch.setitem(os.environ, "TREEVIEWER_HOME", str(self.root / "home"))
            self.folder, self.typos, self.alive = self.root / "data", [0, 0], set()
            self.folder.mkdir(parents=True)
            self.gold = self.folder / "gold.conllu"
            self.gold.write_text(gold_text(self.typos))
            for at in (0, 1):
                self.reopen(at, self.gold)

        def projects(self):
            return sorted(self.folder.glob("*.treeviewer"))

        def texts(self, at):
            return {note.text for note in windows[at].session.store.project.notes}

        def reopen(self, at, path):
            """As after a kill: nothing more is saved, and all that was only in memory is gone."""
            window = windows[at]
            window.files.stop()
            window.files.may_leave = lambda: True
            window.files.open_paths([str(path)])
            settle(window)

        def act(self, at, action):
            """What goes from view by the user's own step was deleted, and what comes is alive."""
            windows[at].annotator.reload_notes()
            before = self.texts(at)
            action(windows[at].annotator)
            after = self.texts(at)
            self.alive = (self.alive - (before - after)) | (after - before)
            settle(windows[at])

        @rule(at=WINDOWS)
        def annotate(self, at):
            window, text = windows[at], f"note {next(numbers)}"
            window.annotator._put("Add Note", window.session.current.workspace.anchors.on_word(0, 2, text))
            self.alive.add(text)
            settle(window)

        @rule(at=WINDOWS, delete=st.booleans())
        def edit(self, at, delete):
            def change(annotator):
                for note in annotator.store.project.notes[-1:]:
                    answers.append("" if delete else f"note {next(numbers)}")
                    annotator.edit(note.uid)

            self.act(at, change)

        @rule(at=WINDOWS, step=st.sampled_from(["undo", "undo", "redo"]))
        def undo(self, at, step):
            self.act(at, lambda annotator: getattr(annotator.undo_stack, step)())

        @rule(at=WINDOWS, name=st.sampled_from("pq"))
        def save_as(self, at, name):
            answers.append(self.folder / f"{name}.treeviewer")
            windows[at].annotator.save_as()
            settle(windows[at])

        @rule(sentence=st.sampled_from([0, 1]))
        def edit_gold(self, sentence):
            self.typos[sentence] = (self.typos[sentence] + 1) % 3
            self.gold.write_text(gold_text(self.typos))

        @rule()
        def move_folder(self):
            self.folder = self.folder.rename(self.root / f"data{next(numbers)}")
            self.gold = self.folder / self.gold.name

        @rule()
        def rename_gold(self):
            self.gold = self.gold.rename(self.folder / f"gold{next(numbers)}.conllu")

        @precondition(projects)
        @rule()
        def rename_project(self):
            self.projects()[0].rename(self.folder / f"r{next(numbers)}.treeviewer")

        @rule(at=WINDOWS)
        def kill_and_open_project(self, at):
            for path in [one for one in self.projects() if load(one).setup.gold == self.gold][:1]:
                self.reopen(at, path)

        @rule(at=WINDOWS, accept=st.booleans())
        def kill_and_open_gold(self, at, accept):
            self.reopen(at, self.gold)
            window = windows[at]
            offer = window.recoverer.offer
            assert window.notes_banner.isVisible() == bool(offer)
            in_reach = self.texts(at) | {note.text for note in (offer.notes if offer else ())}
            if window.session.store.is_named:  # Other projects are not offered to a project.
                in_reach |= {
                    n.text for one in stored_sets() if one.kind == "project" for n in one.project.notes
                }
            assert self.alive <= in_reach
            if accept and offer:
                window.recoverer.accept()
                settle(window)
                assert {note.text for note in offer.notes} <= self.texts(at)

        @invariant()
        def every_note_is_listed_by_recover_notes(self):
            assert self.alive <= {note.text for stored in stored_sets() for note in stored.project.notes}

        def teardown(self):
            self.kill_and_open_gold(0, accept=False)

    limits = settings(max_examples=12, stateful_step_count=25, phases=[Phase.generate])
    run_state_machine_as_test(Machine, settings=limits)
