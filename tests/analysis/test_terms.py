from treeviewer.analysis.terms import relation_name, tag_name, with_article


def test_ud_labels_have_plain_names():
    assert relation_name("nsubj") == "subject"
    assert relation_name("acl:relcl") == "relative clause"
    assert tag_name("PROPN") == "proper noun"


def test_other_labels_stand_for_themselves():
    assert relation_name("SBJ") == "SBJ"
    assert relation_name("obl:rare") == "obl:rare"
    assert tag_name("NNP") == "NNP"


def test_the_article_suits_the_name():
    assert with_article("oblique") == "an oblique"
    assert with_article("subject") == "a subject"
    assert with_article("OBJ") == "an OBJ"
