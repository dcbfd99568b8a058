import pytest

from tests.support import conllu, workspace
from treeviewer.diagram.layouts.layout import Room, Settings
from treeviewer.diagram.layouts.registry import LAYOUTS, VERTICAL
from treeviewer.diagram.sentence.building import sentence_view
from treeviewer.diagram.sentence.focus import in_focus
from treeviewer.diagram.shapes import estimated_width

GOLD = (
    "Sailors/2/nsubj watched/0/root a/5/det small/5/amod boat/2/obj with/12/case their/12/nmod "
    "rather/9/advmod new/12/amod long/12/amod brass/12/compound telescope/2/obl very/14/advmod well/2/advmod"
)
SYSTEM = GOLD.replace("telescope/2/obl", "telescope/5/nmod").replace("Sailors/2/nsubj", "Sailors/2/obj")
NEEDED = {"watched", "boat", "telescope"}


def fitted(layout, room, reach="all"):
    view = in_focus(sentence_view(workspace(conllu(GOLD), conllu(SYSTEM)).evaluation(), 0), 11)
    return layout.fit(view, Settings(estimated_width), room, reach).view.trees[0]


def unfolded(tree):
    return {word.form for word in tree.words if not word.fold}


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_preposition_is_the_first_word_to_be_unfolded(name):
    layout = LAYOUTS[name]
    rooms = [Room(height=size / 2) if layout.is_tall else Room(width=size) for size in range(260, 700, 20)]
    extras = [unfolded(fitted(layout, room)) - NEEDED for room in rooms]
    assert len({len(words) for words in extras}) > 2
    # A word that has a fold to itself may come out for nothing.
    assert all("with" in words for words in extras if words - {"Sailors"})


def test_rows_can_be_folded_to_the_errors_and_each_word_keeps_its_arc():
    tree = fitted(VERTICAL, Room(height=2000), "errors")
    assert unfolded(tree) == {*NEEDED, "with", "Sailors"}
    tree = fitted(VERTICAL, Room(height=300))
    assert {tree.words[arc.dependent].form for arc in tree.arcs} == unfolded(tree) > NEEDED
