import conllu as conllu_library
import pytest

from tests.support import compare, conllu, corpus
from treeviewer.analysis.features import feature_scores
from treeviewer.query.selection import select
from treeviewer.query.word_table import WordTable
from treeviewer.tables.breakdowns.features import feature_sheet

GOLD = conllu("a/0/root/NOUN/Case=Nom b/1/dep/VERB c/1/dep/ADV d/1/punct/PUNCT/Case=Acc")
SYSTEM = conllu("a/0/root/NOUN/Case=Nom b/1/dep/VERB c/1/dep/NOUN/Case=Dat d/1/punct/PUNCT")


def test_the_worked_example():
    scores = feature_scores(WordTable(compare(GOLD, SYSTEM)))
    assert scores["Case"].to_json() == {
        "all": {"correct": 2, "total": 4, "accuracy": 50},
        "non_null": {"correct": 1, "total": 2, "accuracy": 50},
    }
    assert (scores["UPOS"].all, scores["UPOS"].non_null) == (75, 75)


def test_leaving_out_punctuation_changes_the_counts_and_not_the_accuracies():
    sheet = feature_sheet(WordTable(compare(GOLD, SYSTEM, punct="upos")))
    assert sheet.cells()[1] == ["Case", "50.00", "50.00", "1", "0", "0", "1"]
    assert "leave out" in sheet.note


def test_a_selection():
    table = WordTable(compare(GOLD, SYSTEM))
    case = feature_scores(table, select(table, "gold.form=b,c"))["Case"]
    assert (case.all, case.non_null) == (50, None)
    assert feature_sheet(table, select(table, "gold.form=z")).cells() == [["UPOS", "n/a", "n/a", *"0000"]]


def test_an_unaligned_word_matches_nothing_not_even_null():
    gold = conllu("a/0/root/X/Case=Nom b/1/dep/X c/1/dep/X/Case=Nom d/1/dep/X")
    system = conllu("a/0/root/X/Case=Nom bc/1/dep/X/Case=Nom d/1/dep/X")
    case = feature_scores(WordTable(compare(gold, system)))["Case"]
    assert (case.matches, case.words, case.correct, case.gold) == (2, 4, 1, 2)


def test_odd_features():
    text = conllu("a/0/root/X/m|UPOS=1|Number[psor]=Sing|a(b)=c|Case=Nom|Case=Acc")
    table = WordTable(compare(text, text))
    sheet = feature_sheet(table)
    links = {key: sheet.link(row, "gold") for row, key in enumerate(sheet.frame["key"])}
    assert list(links) == ["UPOS", "Case", "Number[psor]", "feats.UPOS", "a(b)"]
    assert links.pop("a(b)") is None
    assert all(select(table, link.query).sum() == 1 for link in links.values())
    assert sheet.frame["gold"].to_list() == [1] * 5


@pytest.mark.slow
def test_a_real_parse_against_a_recount():
    paths = corpus("fr_sequoia/gold.conllu"), corpus("fr_sequoia/udpipe.goldtok.conllu")
    gold, system = (
        [
            w["feats"] or {}
            for s in conllu_library.parse(p.read_text("utf-8"))
            for w in s
            if type(w["id"]) is int
        ]
        for p in paths
    )
    scores = feature_scores(WordTable(compare(*paths)))
    assert set(scores) == {"UPOS"}.union(*gold, *system)
    for name in set(scores) - {"UPOS"}:
        same = [name in a for a, b in zip(gold, system, strict=True) if a.get(name) == b.get(name)]
        assert (scores[name].matches, scores[name].correct) == (len(same), sum(same))
        assert (scores[name].words, scores[name].gold) == (len(gold), sum(name in a for a in gold))


@pytest.mark.slow
@pytest.mark.parametrize("punct", ["include", "upos"])
def test_every_count_is_what_its_query_finds(punct):
    paths = corpus("he_iahltwiki/gold.conllu"), corpus("he_iahltwiki/udpipe.raw.conllu")
    table = WordTable(compare(*paths, punct=punct))
    sheet, scores = feature_sheet(table), feature_scores(table, table.visible)
    assert all(column.help for column in sheet.columns)
    for row, record in enumerate(sheet.records()):
        score = scores[record["key"]]
        expected = {key: record[key] for key in ("gold", "confused", "missed", "spurious")}
        expected |= {"all": score.words - score.matches, "non_null": score.gold - score.correct}
        assert {key: select(table, sheet.link(row, key).query).sum() for key in expected} == expected
