import random

import pytest

from tests.support import compare, conllu, corpus, read
from treeviewer.scoring.metrics import Scorer
from treeviewer.scoring.mwes import find_mwes, rewrite
from treeviewer.scoring.options import Scoring

REST = "got/0/root a/5/det letter/3/obj of/8/case good/8/amod standing/5/nmod"


def with_column(sentence, cells, at):
    """A sentence with cells put in at a column, in place of what is there."""
    rows = [line.split("\t") for line in conllu(sentence).strip().splitlines()]
    return (
        "".join("\t".join([*r[:at], c, *r[at + 1 :]]) + "\n" for r, c in zip(rows, cells, strict=True)) + "\n"
    )


def cupt(sentence, marks):
    return with_column(sentence, marks.split(), 10)


def found(content, **scoring):
    """Each MWE as its category and word numbers, through the whole file."""
    treebank = read(content)
    members = find_mwes(treebank, treebank, Scoring(**scoring)).members
    groups = members.group_by("mwe", "category", maintain_order=True).agg("word")
    return sorted(([word + 1 for word in words], category) for _, category, words in groups.rows())


def arcs(treebank):
    return " ".join(f"{head}/{label}" for head, label in treebank.words["head", "deprel"].rows())


GOLD = cupt(f"Ann/3/nsubj Lee/1/flat {REST}", "1:N 1 * * 2:N 2 2 2")
SYSTEM = cupt(f"Ann/2/flat Lee/3/nsubj {REST}", "1:N 1 * * * * * *")


@pytest.mark.parametrize(
    ("mode", "uas", "las", "total"),
    [
        ("annotated", 6, 6, 8),
        ("collapsed", 4, 4, 4),
        ("flattened", 6, 5, 8),
        ("labeled", 8, 5, 8),
        ("structured", 8, 8, 8),
    ],
)
@pytest.mark.parametrize("system", [SYSTEM, conllu(f"Ann/2/flat Lee/3/nsubj {REST}")], ids=["marks", "arcs"])
def test_the_worked_example(system, mode, uas, las, total):
    counts = Scorer(compare(GOLD, system, mwe=mode)).all(names=["UAS", "LAS"]).values()
    assert [(c.correct, c.gold, c.system) for c in counts] == [(uas, total, total), (las, total, total)]


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("flattened", "3/nsubj 1/mwe 0/root 5/det 3/obj 5/mwe 5/mwe 5/mwe"),
        ("structured", "3/nsubj 1/mwe 0/root 5/det 3/obj 8/case 8/amod 5/nmod"),
        ("labeled", "3/nsubj 1/mwe 0/root 5/det 3/obj 8/case+mwe 8/amod+mwe 5/nmod+mwe"),
    ],
)
def test_the_rewritten_trees(mode, expected):
    assert arcs(compare(GOLD, SYSTEM, mwe=mode).gold.trees) == expected


@pytest.mark.parametrize(
    ("system", "uas", "las"),
    [
        ("Ann/3/nsubj Lee/1/flat left/0/root ,/2/punct", 3, 3),
        ("Ann/3/nsubj Lee/3/nsubj left/0/root ,/1/punct", 3, 3),
        ("Ann/3/nsubj Lee/3/obj left/0/root ,/1/punct", 3, 2),
        ("Ann/3/nsubj Lee/4/nsubj left/0/root ,/1/punct", 2, 2),
    ],
    ids=["on another member", "two equal exits", "an exit with another label", "an exit to another unit"],
)
def test_a_collapsed_unit_is_judged_by_its_exits(system, uas, las):
    gold = conllu("Ann/3/nsubj Lee/1/flat left/0/root ,/1/punct")
    scores = Scorer(compare(gold, conllu(system), mwe="collapsed"))
    assert [scores.counts(name).correct for name in ("UAS", "LAS")] == [uas, las]


def test_a_collapsed_unit_is_punctuation_only_if_all_its_words_are():
    text = conllu("#/0/root/PUNCT 1/1/flat/NUM -/1/punct/PUNCT -/3/fixed/PUNCT")
    assert compare(text, text, mwe="collapsed", punct="upos").scored.tolist() == [True, False, False, False]


def test_flattening_always_gives_a_tree():
    rng = random.Random(3)
    sentences = []
    for _ in range(300):
        order = rng.sample(range(1, 10), 9)
        heads = {word: rng.choice(order[:at] or [0]) for at, word in enumerate(order)}
        marks = rng.choices(["*", "*", "*", "1:X", "2:X", "3:X", "1:X;2:X"], k=9)
        sentences.append(cupt(" ".join(f"w/{heads[word]}/dep" for word in range(1, 10)), " ".join(marks)))
    treebank, scoring = read("".join(sentences)), Scoring(mwe="flattened")
    assert rewrite(find_mwes(treebank, treebank, scoring), scoring).parsed.all()


def test_relations_make_connected_groups():
    text = conllu(
        "as/0/root/ADV/ExtPos=CCONJ well/1/fixed as/2/fixed New/5/compound York/1/obj Jr/5/flat:name"
    )
    assert found(text) == [([1, 2, 3], "CCONJ"), ([5, 6], "flat")]
    assert found(text, mwe_relations="compound*,flat") == [([4, 5, 6], "compound")]


def test_cupt_marks_with_a_gap_an_overlap_and_one_word():
    text = cupt("a/0/root b/1/dep c/1/dep d/1/dep e/1/fixed", "1:VID;2:LVC.full * 1 2 3:IRV")
    assert found(text) == [([1, 3], "VID"), ([1, 4], "LVC.full"), ([5], "IRV")]
    assert found(text, mwe_relations="fixed") == [([1, 5], "fixed")]
    assert compare(text, text).gold.mwes.top.tolist() == [0, -1, 0, 0, -1]


def test_flat_spmrl_mwes_come_from_the_arcs():
    text = conllu("en/3/mod/P/mwehead=ADV+ effet/1/dep_cpd/N/pred=y part/0/root/V")
    assert found(text) == [([1, 2], "ADV")]
    assert found(conllu("en/3/mod/P effet/1/dep_cpd_ADV/N part/0/root/V")) == [([1, 2], "dep_cpd_ADV")]


def test_structured_spmrl_mwes_come_from_the_features():
    text = conllu(
        "en/4/mod/P/mwehead=ADV+ effet/1/dep_cpd/N/pred=y un/4/det/D abus/0/root/N/g=m|regmwehead=N "
        "de/4/dep/P/regcomponent=y biens/5/obj.p/N/regcomponent=y sociaux/6/mod/A/regcomponent=y"
    )
    assert found(text) == [([1, 2], "ADV"), ([4, 5, 6, 7], "N")]


def test_streusle_misc_keys_with_a_gap_and_a_weak_expression():
    misc = [
        "MWECat=V.LVC.full|MWELemma=have <2> experience|MWELen=4",
        "MWECat=ADJ|MWELemma=top notch|MWELen=2",
        "_",
        "SpaceAfter=No",
        "MWECat[weak]=V|MWELemma[weak]=highly recommend|MWELen[weak]=2",
        "_",
    ]
    words = "had/0/root top/3/amod notch/4/compound experiences/1/obj highly/6/advmod recommend/1/parataxis"
    assert found(with_column(words, misc, 9)) == [([1, 4], "V.LVC.full"), ([2, 3], "ADJ")]


def test_streusle_has_284_strong_mwes():
    mwes = found(corpus("streusle/streusle.ud_test.conllulex"))
    assert len(mwes) == 284
    assert sum(category == "N" for _, category in mwes) == 130
    assert all(len(words) > 1 for words, _ in mwes)
