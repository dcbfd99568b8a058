"""Accuracy for the part of speech and for each morphological feature."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.base import progress
from treeviewer.base.columns import Mask, gather
from treeviewer.base.records import replace
from treeviewer.query.word_table import SIDES, WordTable
from treeviewer.scoring.comparison import Comparison
from treeviewer.scoring.counts import percent
from treeviewer.scoring.lacking import lacking_columns

POS = "UPOS"


class FeatureScore(Struct, frozen=True):
    """The counts of one feature over the gold words. A word without a partner matches nothing."""

    words: int
    gold: int
    """The words with a value in the gold."""
    correct: int
    confused: int
    spurious: int
    null: int
    """The aligned words without a value in the gold."""
    lacking: bool = False
    """Whether either file leaves the column empty."""

    @property
    def matches(self) -> int:
        return self.correct + self.null - self.spurious

    @property
    def all(self) -> float | None:
        return None if self.lacking else percent(self.matches, self.words)

    @property
    def non_null(self) -> float | None:
        return None if self.lacking else percent(self.correct, self.gold)

    def to_json(self) -> dict[str, Any]:
        return {
            "all": {"correct": self.matches, "total": self.words, "accuracy": self.all},
            "non_null": {"correct": self.correct, "total": self.gold, "accuracy": self.non_null},
        }


def feature_scores(table: WordTable, rows: Mask | None = None) -> dict[str, FeatureScore]:
    """UPOS, then the features by name. As with the official tagging scores, punctuation always counts."""
    kept = table.comparison.kept
    return scores_within(table.comparison, kept if rows is None else kept & rows)


def scores_within(comparison: Comparison, rows: Mask) -> dict[str, FeatureScore]:
    progress.report("Scoring features")
    rows = rows & comparison.in_gold
    words, aligned = int(rows.sum()), int((rows & comparison.aligned).sum())
    right = int((rows & comparison.agree(*_columns(comparison, "upos"))).sum())
    lacking = lacking_columns(comparison)
    scores = {POS: FeatureScore(words, words, right, aligned - right, 0, 0, "upos" in lacking)}

    # Words by the million share a few thousand pairs of cells, and only those are taken apart.
    gold, system = _columns(comparison, "feats")
    cells = pl.DataFrame(
        {
            "gold": gather(gold, comparison.gold.word[rows]),
            "system": gather(system, comparison.system.word[rows]),
        }
    )
    pairs = cells.group_by(SIDES).len().with_row_index("pair")
    gold_value, system_value = pl.col("gold"), pl.col("system")
    counts = (
        _attributes(pairs, "gold")
        .join(_attributes(pairs, "system"), on=["pair", "name"], how="full", coalesce=True)
        .join(pairs.select("pair", "len", aligned=system_value.is_not_null()), on="pair")
        .group_by("name")
        .agg(
            gold=pl.col("len").filter(gold_value.is_not_null()).sum(),
            correct=pl.col("len").filter(gold_value == system_value).sum(),
            confused=pl.col("len").filter(gold_value != system_value).sum(),
            spurious=pl.col("len").filter(gold_value.is_null()).sum(),
            null=aligned - pl.col("len").filter(gold_value.is_not_null(), "aligned").sum(),
        )
        .sort("name")
    )
    for name, *values in counts.iter_rows():
        scores[f"feats.{name}" if name == POS else name] = replace(
            FeatureScore(words, *values), lacking="feats" in lacking
        )
    return scores


def _columns(comparison: Comparison, name: str) -> tuple[pl.Series, pl.Series]:
    return comparison.gold.annotated.words[name], comparison.system.annotated.words[name]


def _attributes(pairs: pl.DataFrame, side: str) -> pl.DataFrame:
    """pair, name and this side's value. Of a repeated name the first counts, as in queries."""
    return (
        pairs.select("pair", item=pl.col(side).cast(pl.String).str.split("|"))
        .explode("item")
        .select("pair", pl.col("item").str.extract_groups(f"^(?<name>[^=]+)=(?<{side}>.*)"))
        .unnest("item")
        .drop_nulls()
        .unique(["pair", "name"], keep="first")
    )


def feature_words(table: WordTable, rows: Mask | None = None) -> Iterator[tuple[str, Mask, Mask]]:
    """Each attribute of the gold, with the rows that have a value for it and those of them that are right."""
    comparison = table.comparison
    counted = comparison.kept & comparison.in_gold & (True if rows is None else rows)
    yield POS, counted, counted & comparison.agree(*_columns(comparison, "upos"))
    gold, system = _columns(comparison, "feats")
    words = pl.DataFrame(
        {"gold": gather(gold, comparison.gold.word), "system": gather(system, comparison.system.word)}
    )
    pairs = words.unique().with_row_index("pair")
    pair = words.join(pairs, SIDES, nulls_equal=True, maintain_order="left")["pair"].to_numpy()
    values = _attributes(pairs, "gold").join(_attributes(pairs, "system"), ["pair", "name"], "left")
    for (name,), found in values.group_by("name"):
        valued = counted & np.isin(pair, found["pair"])
        right = found.filter(pl.col("gold") == pl.col("system"))["pair"]
        if valued.any():
            yield f"feats.{name}" if name == POS else str(name), valued, valued & np.isin(pair, right)
