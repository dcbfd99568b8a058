"""A colleague's notes: what is added, and what is a conflict."""

import pytest

from tests.support import conllu, workspace
from treeviewer.editing.importing import import_notes
from treeviewer.editing.making_corrections import correct
from treeviewer.workspace.verdicts import judge

GOLD = conllu("I/2/nsubj saw/0/root men/2/obj with/5/case hats/2/obl")


def after(opened, change):
    return opened.with_notes(change.applied_to(opened.project))


def corrected(asked):
    opened = workspace(GOLD)
    return after(opened, correct(opened, asked))


@pytest.mark.parametrize(
    ("imported", "added", "conflicts"),
    [
        ({4: {"head": 3}}, 0, 0),
        ({4: {"lemma": "hat"}}, 1, 0),
        ({0: {"head": 3}}, 1, 0),
        ({4: {"head": 1}}, 0, 1),
        ({4: {"deprel": "iobj"}}, 0, 1),
        ({2: {"head": 5}}, 0, 1),
    ],
)
def test_corrections_conflict_on_one_arc_or_where_they_make_a_cycle(imported, added, conflicts):
    own, other = corrected({4: {"head": 3}}), corrected(imported)
    found = import_notes(own, [other.project])
    assert (len(found.added.notes), len(found.conflicts)) == (added, conflicts)
    for conflict in found.conflicts:
        assert after(own, conflict.taking).corrections.edits == other.corrections.edits


def test_two_verdicts_on_one_error_conflict():
    opened = workspace(GOLD, GOLD.replace("obl", "nmod"))
    own, other = (
        after(opened, judge(opened, opened.runs[0].alignment, [4], tag)) for tag in ("gold", "parser")
    )
    found = import_notes(own, [other.project])
    assert (found.added.notes, [one.imported[0].text for one in found.conflicts]) == ({}, ["parser"])


def test_notes_with_no_place_are_kept_and_counted():
    found = import_notes(workspace(conllu("Other/0/root")), [corrected({4: {"head": 3}}).project])
    assert (len(found.added.notes), found.unplaced) == (1, 1)


def test_two_sets_may_contradict_each_other():
    found = import_notes(workspace(GOLD), [corrected({4: {"head": head}}).project for head in (3, 1)])
    assert (len(found.added.notes), len(found.conflicts)) == (1, 1)


def test_a_correction_replaces_only_a_version_that_the_user_rewrote():
    old = corrected({4: {"head": 3}})
    new = after(old, correct(old, {4: {"head": 1}}))
    assert len(import_notes(old, [new.project]).conflicts) == 1
    found = import_notes(old, [new.project], {old.project.notes[0].version})
    assert (after(old, found.added).project, found.conflicts) == (new.project, ())
