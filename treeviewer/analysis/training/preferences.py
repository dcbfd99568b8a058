"""Which of two labels the training file prefers, where its words are like the gold's."""

import math
from collections.abc import Mapping

import polars as pl
from msgspec import Struct

from treeviewer.analysis.training.keys import K3

_LEAST_ODDS = 3
_LEAST_Z = 3


class Preference(Struct, frozen=True):
    odds: float
    """Mantel and Haenszel's ratio: the odds of the label in the training file, over those in the gold."""
    z: float
    """With sentences as units."""
    situation: Mapping[str, str | None] = {}
    """The value of K3 that shows it best."""

    @property
    def is_clear(self) -> bool:
        return self.odds >= _LEAST_ODDS and self.z >= _LEAST_Z


def preference(gold: pl.DataFrame, train: pl.DataFrame, label: str, over: str) -> Preference:
    """From the keys of the two files. Words are compared only within one value of K3."""
    trained, chosen = pl.col("trained"), pl.col("chosen")
    words = pl.concat(
        keys.filter(pl.col("label").is_in([label, over])).select(
            *K3, "sentence", trained=pl.lit(is_train), chosen=pl.col("label") == label
        )
        for keys, is_train in ((gold, False), (train, True))
    )
    strata = words.group_by(K3).agg(
        agreeing=(trained & chosen).sum().cast(pl.Float64) * (~trained & ~chosen).sum() / pl.len(),
        opposed=(trained & ~chosen).sum().cast(pl.Float64) * (~trained & chosen).sum() / pl.len(),
    )
    agreeing, opposed = (float(strata[name].sum()) for name in ("agreeing", "opposed"))
    if not agreeing:
        return Preference(0.0, 0.0)
    # A stratum that one file lacks adds nothing, since all its words are at its mean.
    term = (trained - trained.mean().over(K3)) * (chosen - chosen.mean().over(K3))
    sums = words.with_columns(term=term).group_by("trained", "sentence").agg(pl.col("term").sum())["term"]
    spread = math.sqrt((sums**2).sum())
    clearest = strata.with_columns(pl.col(K3).cast(pl.String)).sort(
        pl.col("opposed") - pl.col("agreeing"), *K3
    )
    return Preference(
        agreeing / opposed if opposed else math.inf,
        float(sums.sum()) / spread if spread else 0.0,
        clearest.select(K3).row(0, named=True),
    )
