import random
from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest

from tests.support import compare, conllu, corpus, read, workspace
from treeviewer.analysis import rules
from treeviewer.analysis.suspects import METHODS, suspect_column, suspect_scores
from treeviewer.base.errors import TreeviewerError
from treeviewer.query.fields import Field
from treeviewer.query.selection import select
from treeviewer.query.word_table import BASE_FIELDS, WordTable
from treeviewer.scoring.options import Scoring
from treeviewer.tables.analysis import Request
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.suspects import suspect_sheet, threshold_sheet

TRAIN = conllu(
    *["a/2/det/DET b/0/obj/NOUN"] * 3,
    *["a/3/det/DET b/3/amod/ADJ c/0/obj/NOUN"] * 2,
    "a/3/det/DET b/3/amod/ADJ c/0/nsubj/NOUN",
    # As a leaf, the second noun would add a rule that ends in NOUN, which the example does not have.
    "a/2/det/DET b/0/nsubj/NOUN c/2/nmod/NOUN d/3/case/ADP",
)
GOLD = conllu("a/2/det b/0/root c/2/obj d/2/obl e/2/punct/PUNCT")
SYSTEM = conllu("a/2/det b/0/root c/2/iobj d/3/obl e/2/punct/PUNCT")
SCORES = np.array([7.0, 12345, 0, 3, 3])


def scored(train, parsed, method, **scoring):
    return suspect_scores(read(train), read(parsed, is_gold=False), method, Scoring(**scoring)).tolist()


def table_of(comparison, scores):
    field = Field("suspect", "", lambda table, _: suspect_column(table, scores), numeric=True)
    return WordTable(comparison, [*BASE_FIELDS, field])


@pytest.mark.parametrize(
    ("modifier", "method", "expected"),
    [
        ("advmod/ADV", rules.whole_rule, [4, 0, 4]),
        ("advmod/ADV", rules.bigram, [7, 0, 6]),
        ("advmod/ADV", rules.frequency, [0, 0, 0]),
        ("amod/ADJ", rules.whole_rule, [7, 6, 7]),
        ("amod/ADJ", rules.bigram, [10, 6, 9]),
        ("amod/ADJ", rules.frequency, [2, 2, 2]),
    ],
)
def test_the_worked_example(modifier, method, expected):
    text = conllu(f"a/3/det/DET b/3/{modifier} c/0/obj/NOUN")
    train, parsed = (rules.Rules(rules.Arcs.of(read(one), "upos", Scoring())) for one in (TRAIN, text))
    assert method(train, parsed)[parsed.rule == 2].tolist() == expected
    assert scored(TRAIN, text, method.__name__.replace("_", "-"))[:2] == expected[:2]


def random_sentence(rng):
    """Its words as head, label and tag."""
    order = rng.sample(range(1, (size := rng.randint(1, 7)) + 1), size)
    heads = {word: rng.choice([0, *order[:at], *order[:at]]) for at, word in enumerate(order)}
    return [(heads[word], rng.choice("xy"), rng.choice("ABC")) for word in range(1, size + 1)]


def spelled_rules(words):
    """Each node's left side, tag, right side, and the words of that."""
    nodes = [(None, "TOP", "root"), *words]
    for node, (_, label, tag) in enumerate(nodes):
        members = [at for at, word in enumerate(nodes) if at == node or word[0] == node]
        yield label, tag, tuple(tag if at == node else nodes[at][1:] for at in members), members


def spelled_pairs(words):
    nodes = [(None, "TOP", "root"), *words]
    for (i, a), (j, b) in combinations(enumerate(nodes), 2):
        link = (j, b[1], "left") if b[0] == i else (i, a[1], "right") if a[0] == j else (None, "NIL", "")
        yield link[0], (a[2], b[2]), link[1:]


def by_definition(train, words, method):
    def parts(side):
        if method == "bigram":
            return list(pairwise(["start", *side, "end"]))
        return [side[:at] + side[at + 1 :] for at in range(len(side))]

    if method == "pos-pair":
        seen = [pair for sentence in train for pair in spelled_pairs(sentence)]
        totals, links = Counter(tags for _, tags, _ in seen), Counter(pair[1:] for pair in seen)
        found = {word: links[tags, link] / (totals[tags] or 1) for word, tags, link in spelled_pairs(words)}
        return [found[word] for word in range(1, len(words) + 1)]
    seen = [rule for sentence in train for rule in spelled_rules(sentence)]
    counts = Counter((group, part) for *groups, side, _ in seen for group in groups for part in parts(side))
    scores = []
    for word, (head, _, _) in enumerate(words, 1):
        label, tag, side, members = list(spelled_rules(words))[head]
        at, pieces = members.index(word), parts(side)
        used = pieces[at : at + 2] if method == "bigram" else pieces[:at] + pieces[at + 1 :]
        whole = sum((rule[0], rule[2]) == (label, side) for rule in seen)
        best = max(sum(counts[group, part] for part in used) for group in (label, tag))
        scores.append(whole if method == "frequency" else best)
    return scores


@pytest.mark.slow
@pytest.mark.parametrize("method", METHODS)
def test_scores_equal_their_definitions_on_random_trees(method):
    rng = random.Random(5)
    train, parsed = ([random_sentence(rng) for _ in range(size)] for size in (150, 30))
    files = (conllu(*(" ".join(f"w/{h}/{r}/{t}" for h, r, t in s) for s in side)) for side in (train, parsed))
    expected = [score for words in parsed for score in by_definition(train, words, method)]
    assert scored(*files, method) == pytest.approx(expected)


@pytest.mark.parametrize("method", METHODS)
def test_broken_trees_are_scored_and_a_word_without_a_head_has_0(method):
    scores = scored(TRAIN, conllu("a/_/det/DET b/3/obj/NOUN c/2/obj/NOUN d/4/det/DET"), method)
    assert len(scores) == 4
    assert scores[0] == 0


def test_labels_follow_the_scoring():
    parsed = conllu("a/2/DET:poss/DET b/0/obj/NOUN")
    options = [{}, {"ignore_case": True}, {"ignore_case": True, "labels": "full"}]
    assert [scored(TRAIN, parsed, "frequency", **option)[0] for option in options] == [0, 3, 0]


def test_fine_tags_stand_in_where_a_file_has_no_coarse_ones():
    def fine(tag):
        return f"1\ta\t_\t_\t{tag}\t_\t0\troot\t_\t_\n\n"

    assert scored(fine("NN"), fine("NN") + fine("VB"), "frequency") == [1, 0]


def test_an_unknown_method_is_refused():
    with pytest.raises(TreeviewerError, match="Use whole-rule, bigram"):
        scored(TRAIN, TRAIN, "trigram")


def test_arcs_are_ranked_lowest_first():
    table = table_of(compare(GOLD, SYSTEM, punct="upos"), SCORES)
    sheet = suspect_sheet(table, SCORES, with_gold=True)
    assert [row[1:-1] for row in sheet.cells()] == [
        ["3", "c", "iobj", "2", "b", "0", "label"],
        ["4", "d", "obl", "3", "c", "3", "head"],
        ["1", "a", "det", "2", "b", "7", "none"],
        ["2", "b", "root", "0", "", "12,345", "none"],
    ]
    assert sheet.link(0).query == "sentence.number=1 system.position=3"
    assert all(column.help for column in sheet.columns)


def test_without_gold_and_within_a_selection():
    table = table_of(compare(SYSTEM, SYSTEM), SCORES)
    sheet = suspect_sheet(table, SCORES, with_gold=False, rows=select(table, "suspect>3"))
    assert [record["form"] for record in sheet.records()] == ["a", "b"]
    assert "error" not in sheet.records()[0]
    assert suspect_sheet(table, SCORES, with_gold=False, rows=select(table, "suspect<0")).cells() == []


def test_a_row_opens_one_word_where_the_system_splits_or_adds_a_sentence():
    comparison = compare(GOLD, conllu("a/2/det b/0/root", "c/0/root d/1/obl e/1/punct", "Extra/0/root"))
    scores = np.arange(6.0)
    table = table_of(comparison, scores)
    sheet = suspect_sheet(table, scores, with_gold=True)
    queries = [sheet.link(row).query for row in range(sheet.height)]
    assert [np.flatnonzero(select(table, query)).tolist() for query in queries] == [[n] for n in range(6)]


def test_the_thresholds_of_a_small_parse():
    sheet = threshold_sheet(table_of(compare(GOLD, SYSTEM), SCORES), SCORES)
    assert [" ".join(row) for row in sheet.cells()] == [
        "0 1 100.00 0.00 4 75.00 75.00 100.00 50.00 66.67 83.33",
        "3 3 66.67 33.33 2 100.00 100.00 66.67 100.00 80.00 71.43",
        "7 4 75.00 50.00 1 100.00 100.00 50.00 100.00 66.67 55.56",
        "12,345 5 80.00 60.00 0 n/a n/a 40.00 100.00 57.14 45.45",
    ]
    assert sheet.chart.labels == ["0", "3", "7", "12,345"]
    assert all(column.help for column in sheet.columns)


def test_no_scored_word_gives_no_threshold():
    assert threshold_sheet(table_of(compare(GOLD, SYSTEM, mwe="only"), SCORES), SCORES).cells() == []


def ewt(system, method, **scoring):
    comparison = compare(corpus("en_ewt/gold.conllu"), corpus(f"en_ewt/{system}.conllu"), **scoring)
    train = read(corpus("en_ewt/dev.gold.conllu"))
    scores = suspect_scores(train, comparison.alignment.system, method, comparison.scoring)
    return table_of(comparison, scores), scores


@pytest.mark.parametrize("method", METHODS)
def test_the_lowest_tenth_of_arcs_has_a_clearly_lower_las(method):
    table, scores = ewt("udpipe-projective.goldtok", method)
    right = (suspect_sheet(table, scores, with_gold=True).frame["error"] == "none").to_numpy()
    assert (right.sum(), len(right)) == (17_843, 25_094)
    assert right[:2509].mean() < right[2509:].mean() - 0.1


@pytest.mark.slow
@pytest.mark.parametrize("method", METHODS)
def test_the_ranking_opens_on_arcs_that_are_mostly_wrong(method):
    names = "gold", "udpipe-projective.goldtok", "dev.gold"
    gold, system, train = (corpus(f"en_ewt/{name}.conllu") for name in names)
    request = Request(workspace(gold, system, train=train), options={"suspect_method": method})
    frame = ANALYSES["suspects"].sheet(request).frame
    assert frame["score"].is_sorted()
    assert (frame["error"].head(100) != "none").sum() >= 80


@pytest.mark.parametrize("method", ["whole-rule", "pos-pair"])
def test_every_count_of_a_threshold_is_what_its_query_finds(method):
    table, scores = ewt("udpipe-projective.raw", method, punct="upos")
    sheet = threshold_sheet(table, scores)
    records = sheet.records()
    assert 15 <= len(records) <= 20
    for row, record in enumerate(records):
        below, above, caught = (
            select(table, sheet.link(row, k).query).sum() for k in ("below", "above", "recall")
        )
        assert (below, above) == (record["below"], record["above"])
        assert record["precision"] == pytest.approx(100 * caught / below)
    # Flagging everything has precision 1 - LAS.
    assert records[-1]["below"] == 21_905
    assert records[-1]["precision"] == pytest.approx(100 * (1 - 14_994 / 21_905))
