from tests.support import conllu, read
from treeviewer.treebank.problems import ProblemKind


def test_heads_shifted_by_a_bug_are_not_taken_for_heads_counted_from_zero():
    """Counted from 0, each sentence would be a tree with “d” as its root."""
    trees = read(conllu(*["a/3/nsubj b/0/root c/3/obj d/3/obl"] * 5))
    assert trees.words["head"].to_list()[:4] == [3, 0, 3, 3]
    assert ProblemKind.COUNTING not in {group.kind for group in trees.problems}
