"""Tables show no count that the files, or the selection, cannot give."""

import treeviewer
from tests.support import conllu

GOLD = conllu("Cats/2/nsubj/NOUN chase/0/root/VERB mice/2/obj/NOUN")


def test_words_that_each_system_selects_for_itself_are_not_fixed_or_broken():
    wrong = GOLD.replace("obj", "obl")
    result = treeviewer.compare(GOLD, wrong, GOLD, names=["a", "b"]).system("b")
    assert result.where("gold.rel=obj").analysis("pairs")["fixed", "broken"].row(0) == (1, 0)
    assert result.where("system.rel=obj").analysis("pairs")["fixed", "broken"].row(0) == (None, None)
