from tests.support import conllu, workspace
from treeviewer.diagram.sentence.building import sentence_view
from treeviewer.diagram.sentence.view import Status


def view_of(gold, system):
    return sentence_view(workspace(conllu(gold), conllu(system)).evaluation(), 0)


def test_an_arc_to_a_head_that_was_cut_otherwise_is_no_wrong_head_of_its_own():
    view = view_of(
        "an/4/det old/4/amod e/4/compound mail/5/nsubj came/0/root",
        "an/3/det old/4/amod email/4/nsubj came/0/root",
    )
    assert [[arc.status for arc in tree.arcs[:2]] for tree in view.trees] == [
        [Status.UNALIGNED, Status.MISSED],
        [Status.UNALIGNED, Status.HEAD],
    ]


def test_the_system_shows_only_the_features_that_differ():
    view = view_of("a/0/root/X/Case=Acc|Number=Sing|Person=3", "a/0/root/X/Case=Nom|Number=Sing")
    assert view.trees[1].words[0].cells["feats"] == "Case=Nom|Person=_"
