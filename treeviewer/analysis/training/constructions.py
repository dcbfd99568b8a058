"""Constructions that are frequent in the gold, near absent from the training file, and mostly wrong."""

import polars as pl

from treeviewer.analysis.training.evidence import TrainingEvidence
from treeviewer.base.columns import Mask

CONSTRUCTION = ("tag", "label", "head_tag")
FEWEST_SENTENCES = 5
RARER = 10
"""How many times as frequent a construction must be in the gold as in the training file."""


def lacking_constructions(evidence: TrainingEvidence, counted: Mask, wrong: Mask) -> pl.DataFrame:
    """CONSTRUCTION, with its `words` and `wrong` words among the counted gold words, and `train_words`."""
    gold, train = evidence.gold.clear() if evidence.obstacle else evidence.gold, evidence.train
    rows = gold["row"].to_numpy()
    return (
        gold.with_columns(counted=counted[rows], wrong=(counted & wrong)[rows])
        .group_by(CONSTRUCTION)
        .agg(
            in_gold=pl.len(),
            sentences=pl.col("sentence").n_unique(),
            words=pl.col("counted").sum(),
            wrong=pl.col("wrong").sum(),
        )
        .join(train.group_by(CONSTRUCTION).len("train_words"), on=CONSTRUCTION, how="left", nulls_equal=True)
        .with_columns(pl.col("train_words").fill_null(0), pl.col(CONSTRUCTION).cast(pl.String))
        .filter(
            pl.col("sentences") >= FEWEST_SENTENCES,
            pl.col("in_gold") / gold.height >= RARER * pl.col("train_words") / train.height,
            pl.col("in_gold") > pl.col("train_words"),  # A large file may have many examples of what is rare.
            2 * pl.col("wrong") > pl.col("words"),
        )
        .select(*CONSTRUCTION, "words", "wrong", "train_words")
        .sort(-pl.col("wrong").cast(pl.Int64), *CONSTRUCTION)
    )
