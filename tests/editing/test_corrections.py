"""Corrections: what is refused, what they make of the gold, and their state once the file changes."""

import pytest

from tests.support import conllu
from treeviewer.editing.making_corrections import CorrectionError, correct, system_cells, withdraw
from treeviewer.formats.source import Source
from treeviewer.project.file import dumps, load
from treeviewer.scoring.options import Scoring
from treeviewer.workspace.inputs import Inputs
from treeviewer.workspace.workspace import Workspace

GOLD = conllu("I/2/nsubj saw/0/root men/2/obj with/5/case hats/2/obl")
SYSTEM = conllu("I/2/nsubj saw/0/root men/2/obj with/5/case hats/3/nmod")
HATS = {4: {"head": 3, "deprel": "nmod"}}


def opened(gold=GOLD, system=SYSTEM):
    return Workspace.load(Inputs(Source.from_text(gold, "g"), (Source.from_text(system, "s"),)), Scoring())


def after(workspace, change):
    return workspace.with_notes(change.applied_to(workspace.project))


def corrected(asked):
    workspace = opened()
    return after(workspace, correct(workspace, asked))


def las(workspace):
    return workspace.evaluation().scores.all(names=["LAS"])["LAS"].correct


def test_the_official_score_stays_and_the_corrected_one_is_marked():
    workspace = corrected(HATS)
    assert (las(workspace), las(workspace.corrected)) == (4, 5)
    assert "gold:corrected" in workspace.corrected.signature()
    assert "gold:corrected" not in workspace.signature()


def test_taking_gives_the_same_as_typing():
    workspace = opened()
    taken = after(workspace, correct(workspace, {4: system_cells(workspace.runs[0].alignment, 4)}))
    assert (
        taken.corrections.edits == corrected(HATS).corrections.edits == {4: {"head": "3", "deprel": "nmod"}}
    )


@pytest.mark.parametrize(
    ("asked", "reason"),
    [
        ({1: {"head": 3}}, "cycle"),
        ({2: {"head": 3}}, "cycle"),
        ({2: {"head": 0}}, "second root"),
        ({2: {"head": 6}}, "1 to 5"),
        ({2: {"deprel": "a\tb"}}, "cannot be"),
        ({2: {"deprel": ""}}, "cannot be"),
        ({2: {"feats": "Plur"}}, "Number=Plur"),
        ({2: {"feats": "Case=Nom|"}}, "not a feature"),
        ({2: {"form": "man"}}, "Only these"),
    ],
)
def test_refusals_give_the_reason(asked, reason):
    with pytest.raises(CorrectionError, match=reason):
        correct(opened(), asked)


def test_a_cycle_with_an_earlier_correction_is_refused():
    with pytest.raises(CorrectionError, match="cycle"):
        correct(corrected(HATS), {2: {"head": 5}})


def test_a_word_has_one_correction_which_goes_when_it_says_what_the_file_does():
    workspace = corrected(HATS)
    workspace = after(workspace, correct(workspace, {4: {"deprel": "obl", "lemma": "hat"}}))
    assert len(workspace.project.notes) == 1
    assert workspace.corrections.edits == {4: {"head": "3", "lemma": "hat"}}
    lemma = workspace.gold.words["lemma"][4]
    assert not after(workspace, correct(workspace, {4: {"head": 2, "lemma": lemma}})).project.notes


@pytest.mark.parametrize(
    ("gold", "state"),
    [
        (GOLD, "to apply"),
        (SYSTEM, "applied"),
        (conllu("I/2/nsubj saw/0/root men/2/obj with/5/case hats/1/obl"), "outdated"),
        (conllu("I/2/nsubj saw/0/root m/2/obj en/2/obj with/6/case hats/2/obl"), "outdated"),
        (conllu("I/2/nsubj saw/0/root men/5/obj with/5/case hats/2/obl"), "held back"),
        (conllu("Other/0/root"), "unplaced"),
    ],
)
def test_the_state_follows_the_file(gold, state):
    later = opened(gold, gold).with_notes(corrected(HATS).project)
    assert list(later.corrections.states.values()) == [state]
    assert (later.corrected is later) == (state != "to apply")


def test_half_of_a_change_of_root_is_not_withdrawn_alone():
    workspace = corrected({1: {"head": 3}, 2: {"head": 0}, 0: {"lemma": "me"}})
    left = after(workspace, withdraw(workspace, workspace.project.notes[:1]))
    assert (left.corrections.edits, len(left.project.notes)) == ({0: {"lemma": "me"}}, 1)


def test_corrections_are_stored_whole(tmp_path):
    project, path = corrected(HATS).project, tmp_path / "p.treeviewer"
    path.write_text(dumps(project, path))
    assert load(path) == project
