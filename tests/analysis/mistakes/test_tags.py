"""The wrong tags at mistakes."""

import pytest

from tests.support import conllu, corpus, workspace

GOLD = conllu(
    "Olympic/2/amod/ADJ games/0/root/NOUN", "old/2/amod/ADJ run/0/root/NOUN", "red/2/amod/ADJ car/0/root/NOUN"
)
SYSTEM = conllu(
    "Olympic/2/compound/PROPN games/0/root/NOUN",
    "old/2/advmod/ADJ run/0/root/VERB",
    "red/2/nmod/ADJ car/0/root/NOUN",
)


def test_a_wrong_tag_is_at_the_word_at_a_head_or_nowhere():
    evaluation = workspace(GOLD, SYSTEM).evaluation()
    assert evaluation.column("mistake.tag").to_list() == ["word", None, "head", None, "none", None]
    assert evaluation.column("mistake.confusion").to_list() == ["ADJ>PROPN", *[None] * 5]
    assert evaluation.column("mistake.word").to_list() == ["olympic", None, "old", None, "red", None]


def test_without_tags_the_field_is_missing():
    untagged = conllu("Olympic/2/obj games/0/root", "old/2/obj run/0/root", "red/2/obj car/0/root")
    evaluation = workspace(GOLD, untagged).evaluation()
    assert evaluation.select("error=any").count == 3
    assert evaluation.select("has(mistake.tag) or has(mistake.confusion)").count == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("system", "expected"),
    [("en_ewt/udpipe-projective.goldtok", [1219, 864, 2064]), ("fr_sequoia/udpipe.goldtok", [256, 233, 871])],
)
def test_the_counts_are_those_of_a_separate_recount(system, expected):
    path = corpus(f"{system}.conllu")
    evaluation = workspace(path.with_name("gold.conllu"), path).evaluation()
    queries = (f"knockon=false gold.upos!=PUNCT mistake.tag={place}" for place in ("word", "head", "none"))
    assert [evaluation.select(query).count for query in queries] == expected
