"""The arcs that systems prefer to the gold's."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from treeviewer.alignment.alignment import Alignment
from treeviewer.base import progress
from treeviewer.base.columns import Mask, codes, take
from treeviewer.scoring.labels import compared_labels
from treeviewer.scoring.options import Scoring
from treeviewer.treebank.shape import NO_HEAD, ROOT


def _ballots(alignment: Alignment, scoring: Scoring) -> tuple[Mask, pl.DataFrame]:
    """The words whose gold arc a system has, and its arcs for the others.

    It abstains where the word or its head is no word of that gold sentence.
    """
    gold, system, partner = alignment.gold, alignment.system, alignment.partner
    own = take(system.parent, partner, NO_HEAD)
    parent = np.where(own >= 0, take(alignment.gold_partner, own, -1), own)
    votes = (own == ROOT) | ((own >= 0) & (take(gold.sentence, parent, -1) == gold.sentence))
    gold_label, label = (codes(compared_labels(one.words["deprel"], scoring)) for one in (gold, system))
    label = take(label, partner, 0)
    agrees = votes & (parent == gold.parent) & (label == gold_label)
    word = np.flatnonzero(votes & ~agrees)
    sentence = take(system.sentence, partner, -1)
    head = gold.parent[word]
    return agrees, pl.DataFrame(
        {
            "word": word,
            "parent": parent[word],
            "label": label[word],
            "rel": system.words["deprel"].gather(partner[word]).cast(pl.String),
            "relabels": label[word] != gold_label[word],
            "is_cut": (head >= 0) & (take(sentence, head, -1) != sentence[word]),
        }
    )


def favourite_arcs(alignments: Sequence[Alignment], scoring: Scoring) -> pl.DataFrame:
    """A row for each word at which another arc has more votes than the gold's.

    word, parent and rel; `votes` and `gold_votes`; `voters`, by their places in `alignments`; and
    `is_cut`, where most of those split the text so that they could not have the gold's arc.
    """
    gold = alignments[0].gold
    gold_votes, against = np.zeros(len(gold), np.int32), []
    for number, alignment in enumerate(progress.track(alignments, "Counting the systems' votes")):
        agrees, others = _ballots(alignment, scoring)
        gold_votes += agrees
        against.append(others.with_columns(voter=number))
    arcs = (
        pl.concat(against)
        .with_columns(spelled=pl.len().over("word", "parent", "rel"))
        .group_by("word", "parent", "label", "relabels", maintain_order=True)
        .agg(
            rel=pl.col("rel").get(pl.col("spelled").arg_max()),
            votes=pl.len().cast(pl.Int32),
            voters="voter",
            is_cut=pl.col("is_cut").mean() > 0.5,
        )
        .filter(pl.col("votes") == pl.col("votes").max().over("word"))
        .unique("word", keep="first", maintain_order=True)
    )
    word = arcs["word"].to_numpy()
    # A new head alone keeps the gold's subtype, which the systems may never have been taught.
    rel = pl.when("relabels").then("rel").otherwise(gold.words["deprel"].gather(word).cast(pl.String))
    return (
        arcs.with_columns(rel=rel, gold_votes=gold_votes[word])
        .filter(pl.col("votes") > pl.col("gold_votes"))
        .drop("label", "relabels")
    )
