from tests.support import conllu, workspace
from treeviewer.analysis.training.keys import K0, K3, KEYS, having, keys_of, query_of
from treeviewer.query.syntax import unparse

TEXT = conllu(
    "Cats/2/nsubj/NOUN sit/0/root/VERB And/5/cc/CCONJ on/5/case/ADP Mats/2/obl:arg/NOUN ./2/punct/PUNCT",
    "cats/2/nsubj/NOUN Sit/0/root/VERB mats/2/obj/NOUN a,b/3/dep/X",
)


def test_keys_are_in_lower_case_with_the_first_marker_and_no_punctuation():
    loaded = workspace(TEXT)
    keys = keys_of(loaded.gold, loaded.applied_scoring)
    assert keys["row"].to_list() == [0, 1, 2, 3, 4, 6, 7, 8, 9]
    assert keys.select(*K0, "label").row(4) == ("mats", "sit", "and", "left", "obl")
    assert keys.select(K3).row(1) == ("VERB", None, None, "root")


def test_the_query_of_a_key_finds_its_words():
    loaded = workspace(TEXT)
    keys = keys_of(loaded.gold, loaded.applied_scoring)
    for key in KEYS:
        for values in keys.select(key).to_dicts():
            found = loaded.evaluation().select(unparse(query_of(values))).rows.nonzero()[0]
            assert found.tolist() == having(keys, values)["row"].to_list()
