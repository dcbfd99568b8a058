"""Python's lists, arrays, token lists and frames score as the files that they hold."""

import io
from array import array
from functools import cache

import conllu
import numpy as np
import polars as pl
import pytest

import treeviewer
from tests.formats import shapes
from tests.support import official, sample

GOLD, SYSTEM = (sample(name).read_text("utf-8") for name in ("english.gold", "english.udpipe"))
WORDS, HEADS, LABELS = [["Dogs", "bark"], ["Go"]], [[2, 0], [0]], [["nsubj", "root"], ["root"]]


def lists(text, *names):
    sentences = [rows for _, rows in shapes.sentences_of(text)]
    return [[shapes.column(rows, name) for rows in sentences] for name in names or ("text", "head", "deprel")]


def by_trees(text, convert=list):
    words, heads, labels, upos = lists(text, "text", "head", "deprel", "upos")
    return treeviewer.trees(words, [convert(row) for row in heads], labels, upos=upos)


def with_keys(text, *keys):
    for tokens in conllu.parse(text):
        yield conllu.TokenList([{key: token[key] for key in keys} for token in tokens], tokens.metadata)


def table(text):
    numbered = shapes.sentences_of(text)
    return [
        {"sent_id": comments["sent_id"]} | word
        for comments, rows in numbered
        for word in shapes.words_of(rows)
    ]


def pandas_frame(rows):
    return pytest.importorskip("pandas", reason="pandas is not a dependency").DataFrame(rows)


MAKERS = {
    "trees": by_trees,
    "tolist": lambda text: by_trees(text, lambda row: array("i", row)),
    "numpy scalars": lambda text: by_trees(text, lambda row: list(np.array(row, np.float32))),
    "arrays": lambda text: treeviewer.trees(*([np.array(row) for row in rows] for rows in lists(text))),
    "generator": lambda text: (sentence for sentence in by_trees(text)),
    "batch": lambda text: dict(zip(("words", "heads", "labels"), lists(text), strict=True)),
    "dictionaries": lambda text: [list(shapes.stanza_tokens(rows)) for _, rows in shapes.sentences_of(text)],
    "conllu's dictionaries": lambda text: [[dict(token) for token in s] for s in conllu.parse(text)],
    "one list of dictionaries": table,
    "some keys": lambda text: with_keys(text, "deprel", "id", "head", "form"),
    "all keys reordered": lambda text: with_keys(text, *reversed(conllu.parser.DEFAULT_FIELDS)),
    "parse_incr": lambda text: conllu.parse_incr(io.StringIO(text)),
    "json text": shapes.stanza,
    "polars": lambda text: pl.DataFrame(table(text)),
    "polars, by IDs": lambda text: pl.DataFrame(table(text)).drop("sent_id"),
    "polars, of sentences": lambda text: pl.DataFrame(by_trees(text)),
    "polars, of token lists": lambda text: pl.DataFrame(
        {"tokens": [shapes.words_of(rows) for _, rows in shapes.sentences_of(text)]}
    ),
    "polars series": lambda text: treeviewer.trees(*map(pl.Series, lists(text))),
    "pandas": lambda text: pandas_frame(table(text)).astype({"head": float}),
    "pandas, indexed": lambda text: pandas_frame(table(text)).set_index(["sent_id", "id"]),
    "pandas, of sentences": lambda text: pandas_frame(by_trees(text, np.array)),
}


@cache
def expected():
    return official(GOLD, SYSTEM)


@pytest.mark.slow
@pytest.mark.parametrize("maker", MAKERS)
def test_each_has_the_official_counts(maker):
    result = treeviewer.compare(MAKERS[maker](GOLD), MAKERS[maker](SYSTEM))
    for name in ("UAS", "LAS"):
        counts = result.scores[name]
        assert (counts.correct, counts.gold, counts.system) == expected()[name]
    assert result.problems == []


@pytest.mark.parametrize("maker", ["some keys", "polars", "pandas, indexed"])
def test_sentence_ids_carry_over(maker):
    assert treeviewer.compare(MAKERS[maker](GOLD), SYSTEM).sentence(2).sent_id == "en-02"


def test_every_column_of_a_token_list_is_read_by_name():
    scores = treeviewer.compare(GOLD, MAKERS["all keys reordered"](SYSTEM)).scores
    assert {name: scores[name].correct for name in expected()} == {n: c[0] for n, c in expected().items()}


def test_a_matrix_and_the_optional_columns():
    trees = treeviewer.trees(
        np.array([["Hi", "!"]]),
        np.array([[0, 1]]),
        [("root", "punct")],
        sent_id=["a"],
        spaces=[[False, True]],
    )
    sentence = treeviewer.compare(trees, trees, strict=True).sentence(1)
    assert (sentence.sent_id, sentence.text) == ("a", "Hi!")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((WORDS, np.array([[2, 0], [0, -100]]), LABELS), "Sentence 2: It has 1 word, but 2 values for head"),
        ((WORDS, HEADS[:1], LABELS), "2 sentences, but `heads` has 1"),
        ((WORDS[0], HEADS[0], LABELS[0]), "Sentence 1: `words` has .*not a list"),
        ((WORDS, [[2, 0], [0.4]], LABELS), "Sentence 2: A word's head is '0.4'"),
        ((WORDS, [np.eye(2), [0]], LABELS), "Sentence 1: A word's head"),
        ((WORDS, HEADS, [LABELS[0], np.array([3])]), "Sentence 2: A label is the number 3"),
        ((WORDS, None, LABELS), "Give `heads` as a list"),
    ],
)
def test_trees_refuses_a_wrong_shape(arguments, words):
    with pytest.raises(treeviewer.TreeviewerError, match=words):
        treeviewer.trees(*arguments)


GO = {"words": ["Go"], "heads": [0], "labels": ["root"]}


@pytest.mark.parametrize(
    ("trees", "words"),
    [
        ([GO, {"words": ["Go"]}], "Sentence 2: The words have no heads"),
        ([GO, GO | {"words": "Go"}], "Sentence 2: The words are not a list"),
        ([GO, GO | {"pred_heads": [0]}], "Sentence 2: There are two trees"),
        ([GO, None], "Sentence 2: .*holds no trees"),
        (HEADS, "Sentence 1: .*holds no trees"),
        (WORDS, "Sentence 1: A list of words"),
        ([GO, [{"form": "Go", "head": 0}, 3]], "Sentence 2: Among the tokens"),
        ([GO, GO | {"words": [None]}], "Sentence 2: Word 1 has no form"),
        ([[{"id": 1, "form": "a", "head": 0}, {"id": 3, "form": "b", "head": 1}]], "Sentence 1: The ID '3'"),
        (pl.DataFrame({"form": ["Go", "Go"], "head": [0, 0]}), "where sentences end"),
    ],
)
def test_compare_refuses_a_wrong_shape(trees, words):
    with pytest.raises(treeviewer.InputError, match=f"system: .*{words}"):
        treeviewer.compare(GOLD, trees)
