"""The same words, annotated otherwise elsewhere in the gold or in a training file."""

import numpy as np
import polars as pl

from treeviewer.base import progress
from treeviewer.base.columns import VALUE, Ints, codes, dictionary, holds, per_value, take
from treeviewer.query.word_fields import neighbours
from treeviewer.scoring.labels import compared_labels
from treeviewer.scoring.options import Scoring
from treeviewer.treebank.shape import NO_HEAD
from treeviewer.treebank.treebank import Treebank

_ODDS = 2
"""How many times as often the other occurrences must have another arc as the word's own."""
_FAR = 0
"""In place of the distance to a head outside the phrase."""


def _lowered(column: pl.Series) -> Ints:
    """Codes for the texts in lower case; -1 where a cell is empty."""
    lowered = codes(per_value(column, VALUE.str.to_lowercase().cast(dictionary("lowered"))))
    return np.where(holds(column, VALUE == "_"), -1, lowered.astype(np.int32))


def _occurrences(trees: Treebank, scoring: Scoring, *, by_lemma: bool) -> dict[str, pl.DataFrame]:
    """Each word in its pair and in its phrase: keys for "the same words", and its arc as step and label."""
    form, parent = _lowered(trees.words["form"]), trees.parent
    lemma = _lowered(trees.words["lemma"]) if by_lemma else form
    lemma = np.where(lemma >= 0, lemma, np.where(form >= 0, -2 - form, -1))
    word, label = np.arange(len(trees)), codes(compared_labels(trees.words["deprel"], scoring))
    step, tag = parent - word, _lowered(trees.words["upos"])  # Tags keep homographs apart.
    markers = np.flatnonzero(holds(trees.relation, VALUE.is_in(["case", "mark", "cc"])) & (parent >= 0))
    # Chosen by position, because the order of the codes differs from run to run.
    last_marker = np.full(len(trees), -1)
    np.maximum.at(last_marker, parent[markers], markers)
    before, after = (take(form, neighbours(trees, which), -1) for which in ("prev.", "next."))
    is_near = (parent >= 0) & (np.abs(step) == 1)
    pairs = {"word": word, "step": np.sign(step), "label": label} | {
        "key_word": form,
        "key_tag": tag,
        "key_head": take(lemma, parent, -1),
        "key_head_tag": take(tag, parent, -1),
        "key_side": step > 0,
        "key_marker": take(form, last_marker, -1),
    }
    phrases = {"word": word, "step": np.where(is_near, step, _FAR), "label": label * is_near} | {
        "key_before": before,
        "key_word": form,
        "key_tag": tag,
        "key_after": after,
    }
    return {
        "pair": pl.DataFrame(pairs).filter((parent >= 0) & (form >= 0)),
        "phrase": pl.DataFrame(phrases).filter(
            (parent != NO_HEAD) & (before >= 0) & (after >= 0) & (form >= 0)
        ),
    }


def _outnumbered(occurrences: pl.DataFrame, words: int) -> pl.DataFrame:
    """The words below `words` whose like mostly have another arc; `example` is the first of those."""
    keys = [name for name in occurrences.columns if name.startswith("key")]
    arcs = (
        occurrences.group_by(*keys, "step", "label")
        .agg(own=pl.len().cast(pl.Int32), word="word", example=pl.col("word").min())
        .filter(pl.len().over(keys) > 1)
    )
    # A word's rival is one of the two commonest arcs, so no more need be paired.
    rivals = (
        arcs.filter(pl.col("step") != _FAR)
        .sort("own", "example", descending=[True, False])
        .group_by(keys)
        .head(2)
        .select(*keys, "example", to="step", times="own")
    )
    return (
        arcs.with_columns(total=pl.col("own").sum().over(keys))
        .rename({"example": "first"})
        .join(rivals, on=keys)
        .filter(pl.col("first") != pl.col("example"), pl.col("times") > _ODDS * (pl.col("own") - 1))
        .filter(2 * pl.col("times") >= pl.col("total"))
        .select("word", "to", "example", "times", "total")
        .explode("word")
        .filter(pl.col("word") < words)
    )


def variations(gold: Treebank, train: Treebank | None, scoring: Scoring) -> pl.DataFrame:
    """A row for each gold word whose like mostly have another arc.

    word, parent and rel; `unit`, pair or phrase; that arc's `times` among the `total`; and an `example`
    of it, a word of the gold or, counting on, of the training file.
    """
    files = [gold] if train is None else [gold, train]
    by_lemma = all(holds(one.words["lemma"], VALUE != "_").any() for one in files)
    own, *others = (_occurrences(one, scoring, by_lemma=by_lemma) for one in files)
    found = []
    for unit in progress.track(list(own), "Comparing the same words"):
        more = (other[unit].with_columns(pl.col("word") + len(gold)) for other in others)
        found.append(_outnumbered(pl.concat([own[unit], *more]), len(gold)).with_columns(unit=pl.lit(unit)))
    best = (
        pl.concat(found)
        .with_columns(share=pl.col("times") / (pl.col("total") + 1))
        .sort("share", "unit", "example", descending=[True, False, False])
        .unique("word", keep="first", maintain_order=True)
    )
    word, example = best["word"].to_numpy(), best["example"].to_numpy()
    parent = np.where((best["unit"] == "pair").to_numpy(), gold.parent[word], word + best["to"].to_numpy())
    labels = pl.concat([one.words["deprel"] for one in files])
    return best.drop("to").with_columns(parent=parent, rel=labels.gather(example).cast(pl.String))
