"""The review list on worked examples, and against a later release of a treebank."""

import pytest

import treeviewer
from tests.support import FAULTS, blocks, conllu, corpus, sample

SAW = "She/2/nsubj/PRON saw/0/root/VERB comets/2/obj/NOUN with/5/case/ADP tails/{} ./{}/punct/PUNCT"
OBL, NMOD = conllu(SAW.format("2/obl/NOUN", 2)), conllu(SAW.format("3/nmod/NOUN", 2))
FINE = ["Dogs/2/nsubj/NOUN bark/0/root/VERB"] * 10


def review(*files, **options):
    return treeviewer.compare(*files, **options).review()


def brief(words):
    return [
        (one["form"], one["proposal"] and tuple(one["proposal"].values()), one["reason"]) for one in words
    ]


@pytest.mark.parametrize("label", ["dobj", "comp:obj", "OBJ1"])
def test_other_schemes_are_not_held_to_the_rules(label):
    assert review(conllu(f"a/2/conj b/0/root c/2/{label}")) == []


@pytest.mark.slow
def test_systems_that_agree_against_the_gold():
    reason = "2 of 3 systems agree on another head and label; 1 has the gold's."
    assert brief(review(OBL, NMOD, OBL, NMOD)) == [("tails", (3, "nmod"), reason)]
    assert review(OBL, NMOD, OBL, NMOD, OBL) == review(OBL, NMOD) == review(OBL) == []


def test_the_runs_of_a_group_have_one_vote():
    assert review(OBL, OBL, groups={"seeds": [NMOD] * 3}) == []
    assert review(OBL, groups={"seeds": [NMOD] * 3}) == []


def test_a_new_head_keeps_the_subtype():
    gold, system = (conllu(SAW.format(arc, 2)) for arc in ("1/nmod:desc/NOUN", "3/nmod/NOUN"))
    assert brief(review(gold, system, system)) == [
        ("tails", (3, "nmod:desc"), "Both systems agree on another head.")
    ]


def test_punctuation_and_sentence_splits_come_last():
    gold = conllu("Go/0/root stay/1/parataxis", SAW.format("2/obl/NOUN", 2))
    split = conllu("Go/0/root", "stay/0/root", SAW.format("3/nmod/NOUN", 3))
    other = conllu("Go/0/root", "stay/0/root", SAW.format("2/obl/NOUN", 3))
    assert [one["form"] for one in review(gold, split, split, other)] == ["tails", "stay", "."]
    assert [one["form"] for one in review(gold, split, split, other, punct="upos")] == ["tails", "stay"]


def test_a_broken_rule_comes_first_and_one_system_gives_its_proposal():
    gold, system = (conllu(f"Eat/0/root it/1/obj today/1/{rel}") for rel in ("obj", "obl"))
    assert brief(review(gold, system, names=["mine"])) == [
        ("today", (1, "obl"), "In UD, a word has one object at most. mine has another label."),
        ("it", None, "In UD, a word has one object at most."),
    ]
    assert [one["form"] for one in review(OBL + gold, NMOD + gold, NMOD + gold)] == ["it", "today", "tails"]


def test_a_proposal_is_the_whole_mistake():
    gold, system = (FAULTS / "review-two-objects" / f"{name}.conllu" for name in ("gold", "pred"))
    first = review(gold, system)[0]
    assert (first["form"], first["proposal"]) == ("novel", {"head": 2, "rel": "obj"})
    assert first["also"] == [{"id": 4, "head": 3, "rel": "appos"}]


def test_what_would_break_a_rule_is_not_proposed():
    gold, system = (conllu(f"We/2/nsubj read/0/root books/2/{rel}") for rel in ("obj", "nsubj"))
    assert brief(review(gold, system, system)) == [("books", None, "Both systems agree on another label.")]


def test_punctuation_that_a_proposal_would_cross_is_attached_anew():
    gold, system = (conllu(f"see/0/root men/1/obj ,/1/punct armed/{arc}") for arc in ("1/advcl", "2/acl"))
    assert review(gold, system, system)[0]["also"] == [{"id": 3, "head": 2, "rel": "punct"}]


def test_the_same_pair_labelled_otherwise():
    usual, odd = "Go/0/root home/1/advmod", "go/0/root Home/1/obj"
    reason = "Elsewhere “Home” is advmod of “go”, 2 of 2 times, as in sentence 2."
    assert brief(review(conllu(odd, usual, usual))) == [("Home", (1, "advmod"), reason)]
    assert [one["sentence"] for one in review(conllu(odd, usual))] == [1, 2]
    assert review(conllu(odd, odd, usual, usual)) == []
    assert review(conllu("Go/0/root/VERB home/1/advmod/ADV", "Go/0/root/VERB home/1/obj/NOUN")) == []


def test_the_same_phrase_attached_otherwise_in_the_training_file():
    gold = conllu("a/4/det very/4/advmod old/4/amod dog/0/root")
    train = conllu("Hi/0/root", "a/4/det very/3/advmod old/4/amod cat/0/root")
    reason = "Elsewhere “very” in “a very old” is advmod of “old”, in training sentence 2."
    assert brief(review(gold, train=train)) == [("very", (3, "advmod"), reason)]


@pytest.mark.slow
def test_the_command_and_the_api_give_the_same_list(run):
    files = [sample(f"english.{name}") for name in ("gold", "udpipe", "udpipe-swap")]
    document = run("review", *files, "--top", 5, "--where", "gold.upos=NOUN", "--format", "json").json
    assert document["words"] == treeviewer.compare(*files).where("gold.upos=NOUN").review(5)
    first = {
        "sentence": 2,
        "sent_id": "en-02",
        "id": 8,
        "form": "telescope",
        "proposal": {"head": 4, "rel": "nmod"},
    }
    assert first.items() <= document["words"][0].items()
    assert "wrong" not in run("review", *files).out
    assert "0 words" in run("review", sample("chinese.gold"), "--where", "gold.rel=root").out


def test_odd_trees_are_reviewed():
    odd = conllu("a/2/conj b/1/obj c/_/_", *FINE)
    assert [one["form"] for one in review(odd, odd, odd)] == ["a"]


def arcs_by_sentence(path):
    for block in blocks(path):
        rows = [line.split("\t") for line in block.splitlines() if line.split("\t")[0].isdigit()]
        yield tuple(row[1] for row in rows), [(row[6], row[7].split(":")[0]) for row in rows]


@pytest.mark.slow
def test_a_later_release_changed_many_of_the_first_words(run):
    """A word of a sentence that was split into other words counts as unchanged, as does a new subtype."""
    gold = corpus("conll2018/fr_sequoia/gold.conllu")
    systems = sorted(path for path in gold.parent.glob("*.conllu") if path != gold)
    old, new = list(arcs_by_sentence(gold)), dict(arcs_by_sentence(corpus("fr_sequoia/gold.conllu")))
    words = run("review", gold, *systems, "--top", 100, "--format", "json").json["words"]
    changed = 0
    for word in words:
        (forms, arcs), at = old[word["sentence"] - 1], word["id"] - 1
        changed += new.get(forms, arcs)[at] != arcs[at]
    assert (len(systems), len(words)) == (8, 100)
    assert changed >= 30


def test_an_example_in_the_same_sentence_is_named_by_its_word():
    (first, _) = review(conllu("Go/0/root home/1/obj go/1/conj home/3/advmod"))
    assert first["reason"] == "Elsewhere “home” is advmod of “Go”, in word 4 of this sentence."
