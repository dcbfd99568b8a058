"""Inputs on which two numbers for one thing once disagreed. The values were counted by hand."""

import pytest

import treeviewer
from tests.support import ROOT, corpus, sample, workspace
from treeviewer.tables.analysis import Request
from treeviewer.tables.catalogue import ANALYSES


def files(folder, *names):
    return [ROOT / "tests" / "faults" / folder / f"{name}.conllu" for name in names]


@pytest.mark.parametrize(
    ("query", "las"),
    [
        ("gold.upos!=NOUN", 40),
        ("not gold.upos=NOUN", 40),
        ("gold.upos=PUNCT", 57.14),
        ("gold.upos=PUNCT or verdict=gold", 57.14),
    ],
)
def test_a_word_of_the_systems_own_is_excluded_by_its_own_values(query, las):
    result = treeviewer.compare(*files("exclude-not", "gold", "sys"), exclude=query)
    assert round(result.scores["LAS"].f1, 2) == las


def test_common_sentences_are_those_of_all_systems():
    gold, a, b = files("common-sentences-disagree", "gold", "a", "b")
    both = treeviewer.compare(gold, b, a, sentences="common")
    assert both.analysis("pairs")["broken"].item() == both.analysis("changes")["broken"].sum() == 1
    assert both.analysis("agreement")["words"][1:].sum() == 6
    assert both.analysis("change-causes").select("key", "fixed", "broken").rows() == [("Label only", 0, 1)]
    alone = treeviewer.compare(gold, b, sentences="common")
    assert (both.scores["LAS"].f1, round(alone.scores["LAS"].f1, 2)) == (100, 88.89)
    assert "sentences-of:a,b" in both.signature != alone.signature


def test_a_word_that_is_left_out_for_one_system_has_not_changed():
    names = "english.gold", "english.udpipe", "english.udpipe-swap"
    result = treeviewer.compare(*map(sample, names), exclude="error=label")
    changes, pair = result.analysis("change-causes"), result.analysis("pairs")
    assert "Label only" not in changes["key"]
    assert changes["fixed", "broken"].sum().row(0) == pair["fixed", "broken"].row(0)


@pytest.mark.parametrize("name", ["full", "dropped"])
def test_dropping_a_wrong_sentence_does_not_raise_a_relations_f1(name):
    relations = treeviewer.compare(*files("dropping-raises-relation-f1", "gold", name)).analysis("relations")
    assert relations.filter(key="nsubj")["f1"].item() == 50


def test_the_group_without_a_value_opens_its_own_words():
    loaded = workspace(*files("drill-none-group", "gold", "sys"))
    sheet = ANALYSES["factors"].sheet(Request(loaded, options={"by": "feats.Number"}))
    assert sheet.values()["key", "gold", "system"].rows() == [("(none)", 4, 6)]
    assert [loaded.evaluation().select(sheet.link(0, side).query).count for side in ("gold", "system")] == [
        4,
        6,
    ]


def test_a_group_of_gold_words_shows_its_recall():
    loaded = workspace(
        *(corpus(f"conll2018/fr_sequoia/{name}.conllu") for name in ("gold", "conll18-baseline"))
    )
    sheet = ANALYSES["factors"].sheet(Request(loaded, options={"by": "gold.rel"}))
    det = sheet.values().filter(key="det").row(0, named=True)
    assert (det["words"], det["wrong"], round(det["LAS"], 2)) == (1458, 80, 94.51)
    assert "(none)" not in sheet.values()["key"]
    assert "LAS recall" in [column.title for column in sheet.columns]
