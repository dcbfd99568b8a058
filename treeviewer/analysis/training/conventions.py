"""Situations that the gold and the training file each annotate in one way, and not in the same."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.analysis.training.keys import K1, K2, K3, having
from treeviewer.base import progress
from treeviewer.base.columns import Floats, Ints
from treeviewer.base.records import replace
from treeviewer.scoring.statistics.significance import LEVEL

_SITUATIONS = (K3, K1, K2, ("word",), ("word", "before"), ("word", "after"))
"""Of two with the same p, the one that comes first here is kept."""
_FEWEST = 3
"""Sentences with an answer, and words of a convention."""


class Answer(Struct, frozen=True):
    label: str
    side: str


class Convention(Struct, frozen=True, eq=False):
    situation: Mapping[str, str | None]
    """Columns of `keys_of`, with their values."""
    gold: Answer
    train: Answer
    gold_sentences: tuple[int, int]
    """The gold's sentences with its own answer, and with that of the training file."""
    train_sentences: tuple[int, int]
    """The training file's sentences with the gold's answer, and with its own."""
    p: float
    words: Ints
    """The gold words in the situation that have the gold's answer, and are in no earlier convention."""

    def answered(self, answer: Answer) -> dict[str, str | None]:
        return {**self.situation, "label": answer.label, "side": answer.side}


class Conventions(Struct, frozen=True, eq=False):
    found: Sequence[Convention] = ()
    """By rising p."""
    compared: int = 0
    """The situations that both files have often enough."""


def find_conventions(gold: pl.DataFrame, train: pl.DataFrame) -> Conventions:
    """From the keys of the two files."""
    compared = 0
    differing: list[Convention] = []
    for key in progress.track(_SITUATIONS, "Comparing with the training file"):
        counts = _counts(gold, train, key)
        compared += counts["situation"].n_unique()
        differing += _differing(counts, key)
    differing.sort(key=lambda one: float(f"{one.p:.9e}"))  # Rounding errors must not break ties.
    passing = [rank for rank, one in enumerate(differing, 1) if one.p <= LEVEL * rank / compared]
    return Conventions(list(_distinct(differing[: max(passing, default=0)], gold)), compared)


def _counts(gold: pl.DataFrame, train: pl.DataFrame, key: Sequence[str]) -> pl.DataFrame:
    """The sentences of `gold` and `train` for each answer, in the situations that both have often enough."""
    columns = list(dict.fromkeys([*key, "label", "side"]))
    # This leaves out a root where the key has a head, and a word that lacks the key's neighbour.
    whole = pl.all_horizontal(pl.col(name).is_not_null() for name in key if name != "marker")

    def count(keys: pl.DataFrame, name: str) -> pl.DataFrame:
        once = keys.select(*columns, "sentence").filter(whole).unique()
        return once.group_by(columns).len(name).filter(pl.col(name).sum().over(key) >= _FEWEST)

    in_gold = count(gold, "gold")
    in_train = count(train.join(in_gold.select(key), on=key, how="semi", nulls_equal=True), "train")
    return (
        in_gold.join(in_train, on=columns, how="full", nulls_equal=True, coalesce=True)
        .with_columns(pl.col(columns).cast(pl.String), pl.col("gold", "train").fill_null(0).cast(pl.Int64))
        .filter(pl.col("train").sum().over(key) > 0)
        .sort(columns)
        .with_columns(situation=pl.struct(key).rle_id())
    )


def _differing(counts: pl.DataFrame, key: Sequence[str]) -> Iterator[Convention]:
    """The situations in which each file clearly has another answer, as yet without their words."""

    def usual(own: str) -> pl.DataFrame:
        return (
            counts.with_columns(total=pl.col(own).sum().over("situation"))
            .sort(own, descending=True, maintain_order=True)
            .unique("situation", keep="first")
            .filter(pl.col(own) >= _FEWEST, 2 * pl.col(own) >= pl.col("total"))
        )

    pairs = (
        usual("gold")
        .join(usual("train"), on="situation", suffix="_t")
        .filter(pl.col("gold") >= 2 * pl.col("gold_t"), pl.col("train_t") >= 2 * pl.col("train"))
        .sort("situation")
    )
    if pairs.is_empty():
        return
    values = _fisher(*(pairs[name].to_numpy() for name in ("gold", "gold_t", "train", "train_t")))
    for row, p in zip(pairs.iter_rows(named=True), values.tolist(), strict=True):
        yield Convention(
            {name: row[name] for name in key},
            Answer(row["label"], row["side"]),
            Answer(row["label_t"], row["side_t"]),
            (row["gold"], row["gold_t"]),
            (row["train"], row["train_t"]),
            p,
            np.zeros(0, np.int32),
        )


def _fisher(a: Ints, b: Ints, c: Ints, d: Ints) -> Floats:
    """One-sided and doubled, for the tables with the rows (a, b) and (c, d)."""
    from scipy.stats import hypergeom

    values: Floats = np.minimum(1.0, 2 * hypergeom.sf(a - 1, a + b + c + d, a + c, a + b))
    return values


def _distinct(confirmed: Sequence[Convention], gold: pl.DataFrame) -> Iterator[Convention]:
    """With their words, and without those that only retell earlier ones."""
    told = np.zeros(gold["row"].to_numpy().max(initial=0) + 1, bool)
    by_label = gold.partition_by("label", as_dict=True)
    for one in progress.track(confirmed, "Comparing with the training file"):
        words = having(by_label[one.gold.label,], one.answered(one.gold))["row"].to_numpy()
        new = words[~told[words]]
        if len(new) >= _FEWEST and 2 * len(new) > len(words):
            told[new] = True
            yield replace(one, words=new)
