import pytest

from tests.support import CORPUS, conllu, corpus, workspace
from treeviewer.tables.breakdowns.overviews import cause_sheet

PAIRS = sorted(
    p.relative_to(CORPUS)
    for p in CORPUS.glob("**/*.conll*")
    if "gold." not in p.name and any(p.parent.glob("gold.*"))
)


def explained(gold, system):
    table = workspace(conllu(*gold.split(" | ")), conllu(*system.split(" | "))).evaluation()
    columns = (table.column(name).to_list() for name in ("gold.form", "cause", "knockon"))
    return {
        form: cause + "*" * (follows == "true")
        for form, cause, follows in zip(*columns, strict=True)
        if cause
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("gold", "system", "expected"),
    [
        ("saw/0/root man/1/obj", "saw/0/root man/1/obl", {"man": "label"}),
        ("saw/0/root man/1/obj", "saw/0/root man/_/obj", {"man": "unparsed"}),
        ("saw/0/root man/1/obj ./1/punct", "saw/0/root man/1/obj ./2/punct", {".": "punctuation"}),
        (
            "saw/0/root man/1/obj with/4/case it/1/obl",
            "saw/0/root man/1/obj with/4/case it/2/nmod",
            {"it": "pp"},
        ),
        (
            "eat/0/root fish/1/obj and/4/cc chips/2/conj",
            "eat/0/root fish/1/obj and/4/cc chips/1/conj",
            {"chips": "coordination"},
        ),
        (
            "met/0/root New/1/obj York/2/flat",
            "met/0/root New/3/compound York/1/obj",
            {"New": "mwe*", "York": "mwe"},
        ),
        (
            "the/2/det e-mail/0/root",
            "the/3/det e-/3/compound mail/0/root",
            {"the": "tokenisation*", "e-mail": "tokenisation"},
        ),
        (
            "need/0/root opt/1/xcomp out/2/compound:prt",
            "need/0/root opt/1/xcomp out/1/cc",
            {"out": "function"},
        ),
        ("go/0/root now/1/advmod", "go/0/root | now/0/root", {"now": "split"}),
        ("go/0/root | now/0/root", "go/0/root now/1/advmod", {"now": "split"}),
        (
            "see/0/root the/4/det dog/4/compound house/1/obj",
            "see/0/root the/3/det dog/1/obj house/3/appos",
            {"the": "np*", "dog": "reversed", "house": "reversed*"},
        ),
        (
            "it/3/nsubj is/3/cop red/0/root",
            "it/2/nsubj is/0/root red/2/xcomp",
            {"it": "argument*", "is": "root", "red": "root*"},
        ),
        ("a/0/PRED b/1/OBJ c/2/ATR", "a/0/PRED b/1/OBJ c/1/ATR", {"c": "other"}),
    ],
)
def test_cause_and_knock_on(gold, system, expected):
    assert explained(gold, system) == expected


@pytest.mark.slow
@pytest.mark.parametrize("name", PAIRS or ["absent"], ids=str)
def test_causes_add_up_to_the_wrong_gold_words(name):
    system = corpus(name)
    table = workspace(next(system.parent.glob("gold.*")), system).evaluation()
    las, frame = table.scores.counts("LAS"), cause_sheet(table).frame
    assert frame["wrong"].sum() == frame["charged"].sum() == las.gold - las.correct
    assert frame["lost"].sum() == pytest.approx(100 - las.recall)
    if "en_ewt/udpipe" in name.as_posix():
        assert table.select("cause=other").count < 0.05 * frame["wrong"].sum()
