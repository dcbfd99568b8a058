"""A correction stays on its word when the gold changes, or is unplaced."""

from pathlib import Path

import pytest

import treeviewer
from tests.support import conllu, read, workspace
from treeviewer.editing.making_corrections import correct
from treeviewer.project.notes import Anchors, Place
from treeviewer.project.store import Store
from treeviewer.workspace.opening import Opening

FAULT = Path(__file__).parents[1] / "faults" / "correction-lands-on-another-word"
OSLO, VOSS = (f"Book the train from Bergen to {town} on Monday" for town in ("Oslo", "Voss"))


def gold(sentences):
    """From texts, which are numbered, or from texts by their ids."""
    named = sentences.items() if isinstance(sentences, dict) else enumerate(sentences, 1)
    return "".join(
        f"# sent_id = {name}\n"
        + conllu(
            " ".join(
                f"{form}/{int(at > 0)}/{'dep' if at else 'root'}" for at, form in enumerate(text.split())
            )
        )
        for name, text in named
    )


def test_corrections_of_format_2_are_unplaced_or_go_to_the_same_letters():
    opened = Opening(str(FAULT / "fix.treeviewer")).load()
    the_before_bread = Place(1, 19)
    assert [opened.anchors.place(note) for note in opened.project.notes] == [None, *[the_before_bread] * 2]
    assert opened.corrections.edits == {19: {"deprel": "nmod:poss"}}


@pytest.mark.parametrize("kind", ["correction", "verdict"])
@pytest.mark.parametrize(
    ("before", "place", "after", "expected"),
    [
        ([OSLO, VOSS], Place(0, 8), [VOSS], None),
        ([OSLO, VOSS], Place(1, 17), [VOSS], Place(0, 8)),
        ({"a-1-x": OSLO}, Place(0, 8), {"a-1-x": OSLO.replace("train", "trains")}, Place(0, 8)),
        (["Thanks", "Thanks"], Place(0, 0), ["Thanks"], None),
        (["Hi", "Thanks", "Thanks"], Place(1, 1), ["Thanks", "Thanks"], Place(0, 0)),
        ({"a": "Thanks", "b": "Thanks"}, Place(1, 1), {"b": "Thanks"}, Place(0, 0)),
        (["of-the-art in the oven"], Place(0, 2), ["of - the - art in the oven"], Place(0, 6)),
        (["of - the - art in the oven"], Place(0, 2), ["of-the-art in the oven"], None),
        (["a-b no no no"], Place(0, 3), ["a - b no no no"], Place(0, 5)),
    ],
)
def test_what_changes_scores_is_placed_only_where_that_is_certain(kind, before, place, after, expected):
    note = Anchors(read(gold(before))).note(kind, "", place)
    assert Anchors(read(gold(after))).place(note) == expected


def test_a_corrected_head_does_not_pass_to_another_word_of_its_form():
    before = workspace(gold(["go on a-b no no no"]))
    project = correct(before, {1: {"head": 6}}).applied_to(before.project)
    assert workspace(gold(["go on a - b no no no"])).with_notes(project).corrections.edits == {}


def test_python_uses_the_corrections_that_have_no_project(tmp_path):
    (path := tmp_path / "gold").write_text(gold([OSLO]))
    opened = Opening(str(path)).load()
    Store.for_gold(path, opened.fingerprint).apply(correct(opened, {8: {"deprel": "obl"}}))
    result = treeviewer.compare(path, gold([OSLO]))
    assert (result.scores["LAS"].correct, result.corrected().scores["LAS"].correct) == (9, 8)
    assert result.correct(tmp_path / "copy").corrected == (10,)
