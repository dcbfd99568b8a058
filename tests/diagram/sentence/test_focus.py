from tests.support import conllu, workspace
from treeviewer.diagram.sentence.building import sentence_view
from treeviewer.diagram.sentence.focus import in_focus

GOLD = "big/2/amod dogs/3/nsubj bark/0/root at/5/case cats/3/obl"
SYSTEM = "big/2/compound dogs/3/nsubj bark/0/root at/3/obl cats/4/pobj"


def pale(row):
    view = in_focus(sentence_view(workspace(conllu(GOLD), conllu(SYSTEM)).evaluation(), 0), row)
    return [[tree.words[arc.dependent].form for arc in tree.arcs if arc.pale] for tree in view.trees]


def test_other_mistakes_are_pale_in_both_trees():
    assert pale(0) == [["at", "cats"]] * 2
    assert pale(3) == pale(4) == [["big"]] * 2


def test_nothing_is_pale_while_no_wrong_word_is_selected():
    assert pale(1) == pale(None) == [[], []]
