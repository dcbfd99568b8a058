"""Accuracy for the part of speech and for each morphological feature."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.base import progress
from treeviewer.base.columns import Mask, gather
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


class Attribute(Struct, frozen=True):
    """The part of speech or one feature, on some of the gold's words."""

    name: str
    in_gold: Mask
    """The rows that have a value in the gold."""
    in_system: Mask
    right: Mask


def column_of(attribute: str) -> str:
    return "upos" if attribute == POS else "feats"


def attributes(comparison: Comparison, rows: Mask | None) -> Iterator[Attribute]:
    """UPOS, then the features by name. As with the official tagging scores, punctuation always counts."""
    progress.report("Scoring features")
    counted = comparison.kept & comparison.in_gold & (True if rows is None else rows)
    yield Attribute(
        POS, counted, counted & comparison.aligned, counted & comparison.agree(*_columns(comparison, "upos"))
    )
    # Millions of words share a few thousand pairs of cells, so only the distinct pairs are parsed.
    gold, system = _columns(comparison, "feats")
    words = pl.DataFrame(
        {"gold": gather(gold, comparison.gold.word), "system": gather(system, comparison.system.word)}
    )
    pairs = words.filter(counted).unique().with_row_index("pair")
    pair = (
        words.join(pairs, SIDES, "left", nulls_equal=True, maintain_order="left")["pair"]
        .fill_null(0)
        .to_numpy()
    )

    def rows_with(values: pl.DataFrame, condition: pl.Expr) -> Mask:
        chosen = np.zeros(pairs.height, bool)
        chosen[values.filter(condition)["pair"].to_numpy()] = True
        return counted & chosen.take(pair)

    conditions = (
        pl.col("gold").is_not_null(),
        pl.col("system").is_not_null(),
        pl.col("gold") == pl.col("system"),
    )
    both = _values(pairs, "gold").join(_values(pairs, "system"), ["pair", "name"], "full", coalesce=True)
    for (name,), values in both.sort("name").group_by("name", maintain_order=True):
        masks = (rows_with(values, condition) for condition in conditions)
        yield Attribute(f"feats.{name}" if name == POS else str(name), *masks)


def feature_scores(table: WordTable, rows: Mask | None = None) -> dict[str, FeatureScore]:
    comparison, lacking = table.comparison, lacking_columns(table.comparison)
    found = attributes(comparison, rows)
    pos = next(found)  # Every word has a part of speech, so these are all the words, and the aligned ones.

    def score(one: Attribute) -> FeatureScore:
        return FeatureScore(
            words=_count(pos.in_gold),
            gold=_count(one.in_gold),
            correct=_count(one.right),
            confused=_count(one.in_gold & one.in_system & ~one.right),
            spurious=_count(one.in_system & ~one.in_gold),
            null=_count(pos.in_system & ~one.in_gold),
            lacking=column_of(one.name) in lacking,
        )

    return {one.name: score(one) for one in chain([pos], found)}


def _count(rows: Mask) -> int:
    return int(np.count_nonzero(rows))


def _columns(comparison: Comparison, name: str) -> tuple[pl.Series, pl.Series]:
    return comparison.gold.annotated.words[name], comparison.system.annotated.words[name]


def _values(pairs: pl.DataFrame, side: str) -> pl.DataFrame:
    """pair, name and this side's value. Of a repeated name the first counts, as in queries."""
    return (
        pairs.select("pair", item=pl.col(side).cast(pl.String).str.split("|"))
        .explode("item")
        .select("pair", pl.col("item").str.extract_groups(f"^(?<name>[^=]+)=(?<{side}>.*)"))
        .unnest("item")
        .drop_nulls()
        .unique(["pair", "name"], keep="first")
    )
