"""The keys by which a word of one treebank is matched with its like in another."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from treeviewer.base.columns import VALUE, gather, holds
from treeviewer.query.building import all_of, equals_or_missing
from treeviewer.query.syntax import Node
from treeviewer.query.word_fields import directions, lowered, markers, neighbours
from treeviewer.scoring import cache
from treeviewer.scoring.labels import compared_labels
from treeviewer.scoring.mwes import find_mwes, rewrite
from treeviewer.scoring.options import Scoring
from treeviewer.treebank.treebank import Treebank

K0 = ("word", "head_word", "marker", "side")
K1 = ("word", "head_tag", "marker", "side")
K2 = ("tag", "head_word", "marker", "side")
K3 = ("tag", "head_tag", "marker", "side")
KEYS = (K0, K1, K2, K3)
"""From the narrowest to the widest."""

_FIELDS = {
    "word": "lower",
    "tag": "upos",
    "head_word": "head.lower",
    "head_tag": "head.upos",
    "marker": "marker",
    "side": "direction",
    "before": "prev.lower",
    "after": "next.lower",
    "label": "rel",
}


def keys_of(treebank: Treebank, scoring: Scoring) -> pl.DataFrame:
    """A row for each word that has a head and is not tagged PUNCT, with its label as it is scored.

    `row` and `sentence` count from 0. The other columns are those of KEYS, `label`, and the words `before`
    and `after`. What a word lacks, such as a marker or a root's head, is missing: join with `nulls_equal`.
    """
    keys: pl.DataFrame = treebank.results.get(
        (keys_of, cache.arcs(scoring)), lambda: _keys(treebank, scoring)
    )
    return keys


def _keys(trees: Treebank, scoring: Scoring) -> pl.DataFrame:
    if cache.trees(scoring) and scoring.mwe != "collapsed":
        trees = rewrite(find_mwes(trees, trees, scoring), scoring)
    word, tag = lowered(trees), trees.words["upos"]
    columns = {
        "row": np.arange(len(trees), dtype=np.int32),
        "sentence": trees.sentence,
        "word": word,
        "tag": tag,
        "head_word": gather(word, trees.parent),
        "head_tag": gather(tag, trees.parent),
        "marker": markers(trees),
        "side": directions(trees),
        "before": gather(word, neighbours(trees, "prev.")),
        "after": gather(word, neighbours(trees, "next.")),
        "label": compared_labels(trees.words["deprel"], scoring),
    }
    return pl.DataFrame(columns).filter(~holds(tag, VALUE == "PUNCT"), pl.col("side").is_not_null())


def having(keys: pl.DataFrame, values: Mapping[str, str | None]) -> pl.DataFrame:
    """The rows with these values in these columns."""
    return keys.filter(
        pl.col(name).is_null() if value is None else pl.col(name) == value for name, value in values.items()
    )


def query_of(values: Mapping[str, str | None]) -> Node:
    """The query for the same words as `having` gives, but for those that `keys_of` leaves out."""
    return all_of(*(equals_or_missing(f"gold.{_FIELDS[name]}", value) for name, value in values.items()))
