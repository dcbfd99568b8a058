"""Whatever two windows and a file manager do, no note is lost and no correction moves to another word."""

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
from PySide6.QtWidgets import QDialog

from tests.support import workspace
from treeviewer.editing.making_corrections import correct
from treeviewer.gui.application import settle
from treeviewer.gui.widgets import prompts
from treeviewer.project.file import load
from treeviewer.project.recovery import stored_sets

WINDOWS = st.sampled_from([0, 1])


SENTENCES = (
    "Cats chase little mice",
    "Book the train from Bergen to Oslo on Monday",
    "Book the train from Bergen to Voss on Monday",
    "Thanks again",
    "Thanks again",
    "A state-of-the-art oven bakes the bread",
)
ANY_SENTENCE = st.sampled_from(range(len(SENTENCES)))


class Gold:
    """A treebank that is being edited. Each word has a name in MISC, which stays with it."""

    def __init__(self):
        self.ids = {sentence: sentence + 1 for sentence in range(len(SENTENCES))}
        self.typos, self.splits_hyphens = [0] * len(SENTENCES), False

    def words(self, sentence):
        text = SENTENCES[sentence] + "e" * self.typos[sentence]
        for at, form in enumerate(text.split()):
            parts = form.replace("-", " - ").split() if self.splits_hyphens else [form]
            yield from ((part, f"Name={sentence}.{at}.{number}") for number, part in enumerate(parts))

    def text(self):
        lines = []
        for sentence, number in self.ids.items():
            lines.append(f"# sent_id = s-{number}")
            for at, (form, name) in enumerate(self.words(sentence), 1):
                arc = "0\troot" if at == 1 else "1\tdep"
                lines.append(f"{at}\t{form}\t{form}\tX\t_\t_\t{arc}\t_\t{name}")
            lines.append("")
        return "\n".join(lines) + "\n"


def said(notes):
    """Each note's text, or the lemma that a correction gives. No two are the same."""
    return {note.cells[0].value if note.cells else note.text for note in notes}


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
            self.folder, self.treebank, self.alive = self.root / "data", Gold(), set()
            self.versions, self.corrected = [], {}
            self.folder.mkdir(parents=True)
            self.gold = self.folder / "gold.conllu"
            self.write_gold()
            for at in (0, 1):
                self.reopen(at, self.gold)

        def write_gold(self):
            self.gold.write_text(self.treebank.text())

        def projects(self):
            return sorted(self.folder.glob("*.treeviewer"))

        def texts(self, at):
            return said(windows[at].session.store.project.notes)

        def reopen(self, at, path):
            """As after a kill: nothing more is saved, and all that was only in memory is gone."""
            window = windows[at]
            window.files.stop()
            window.files.may_leave = lambda: True
            for dialog in window.findChildren(QDialog):
                dialog.reject()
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
            window.annotator._put("Add Note", window.session.current.workspace.anchors.on_word(0, 1, text))
            self.alive.add(text)
            settle(window)

        @rule(at=WINDOWS, delete=st.booleans())
        def edit(self, at, delete):
            def change(annotator):
                for note in [one for one in annotator.store.project.notes if not one.cells][-1:]:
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

        @rule(at=WINDOWS, words=st.lists(st.integers(0, 40), min_size=1, max_size=12))
        def correct_words(self, at, words):
            def change(annotator):
                shown = windows[at].session.current.workspace.with_notes(annotator.store.project)
                lemmas = {word % len(shown.gold): f"lemma{next(numbers)}" for word in words}
                self.corrected |= {lemma: shown.gold.words["misc"][row] for row, lemma in lemmas.items()}
                annotator.do("Correct", correct(shown, {row: {"lemma": one} for row, one in lemmas.items()}))

            self.act(at, change)

        @rule(sentence=ANY_SENTENCE)
        def edit_gold(self, sentence):
            # Twins are respelled together. Without lasting ids, nothing tells two that swap their texts.
            for twin, text in enumerate(SENTENCES):
                if text == SENTENCES[sentence]:
                    self.treebank.typos[twin] = (self.treebank.typos[twin] + 1) % 3
            self.write_gold()

        @rule(sentence=ANY_SENTENCE, renumber=st.booleans())
        def delete_sentence(self, sentence, renumber):
            if len(self.treebank.ids) > 1:
                self.treebank.ids.pop(sentence, None)
            self.renumber() if renumber else self.write_gold()

        @rule()
        def renumber(self):
            self.treebank.ids = {sentence: at for at, sentence in enumerate(self.treebank.ids, 1)}
            self.write_gold()

        @rule()
        def retokenise(self):
            self.treebank.splits_hyphens = not self.treebank.splits_hyphens
            self.write_gold()

        @rule(at=WINDOWS)
        def open_another_file_with_the_same_words(self, at):
            other = self.folder / f"other{next(numbers)}.conllu"
            other.write_text(self.treebank.text())
            self.reopen(at, other)
            assert not self.texts(at) and not windows[at].session.store.is_named

        @precondition(projects)
        @rule(which=st.integers(0, 9), look=st.booleans())
        def replace_project(self, which, look):
            """With an earlier state of it or of another project, as git checkout does."""
            self.projects()[0].write_bytes(self.versions[which % len(self.versions)])
            for window in windows if look else ():
                window.files.notes_touched.emit()
                settle(window)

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
            in_reach = self.texts(at) | said(offer.notes if offer else ())
            if window.session.store.is_named:  # Other projects are not offered to a project.
                in_reach |= said(
                    n for one in stored_sets() if one.kind == "project" for n in one.project.notes
                )
            assert self.alive <= in_reach
            if accept and offer:
                window.recoverer.accept()
                settle(window)
                assert said(note for note in offer.notes if not note.cells) <= self.texts(at)

        @invariant()
        def every_note_is_listed_by_recover_notes(self):
            assert self.alive <= said(note for stored in stored_sets() for note in stored.project.notes)

        @invariant()
        def remember_versions(self):
            self.versions += {path.read_bytes() for path in self.projects()} - set(self.versions)

        @invariant()
        def no_correction_moves_to_another_word(self):
            now = workspace(self.treebank.text())
            for stored in stored_sets():
                for row, cells in now.with_notes(stored.project).corrections.edits.items():
                    assert now.gold.words["misc"][row] == self.corrected[cells["lemma"]]

        def teardown(self):
            self.kill_and_open_gold(0, accept=False)

    limits = settings(max_examples=9, stateful_step_count=25, phases=[Phase.generate])
    run_state_machine_as_test(Machine, settings=limits)
