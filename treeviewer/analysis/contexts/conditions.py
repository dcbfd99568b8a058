"""What can be said of a word from the gold tree alone, as a query and as a test of many words at once."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.base import progress
from treeviewer.base.columns import Ints, Mask, distinct, take
from treeviewer.query.building import compares, equals, related
from treeviewer.query.syntax import Node
from treeviewer.query.word_table import WordTable
from treeviewer.treebank.shape import ROOT

STEP = "Looking for hard contexts"
FEWEST_WORDS = 15
"""Of a condition, or a pair of them, among the words that are searched."""
MOST_VALUES = 150
"""Of one kind of condition, the commonest first."""

_FIELDS = (
    "rel",
    "deprel",
    "upos",
    "direction",
    "form",
    "head.upos",
    "head.rel",
    "head.lemma",
    "prev.upos",
    "next.upos",
)
_FEATURE = r"^[\w\[\]]+=.+$"


class Condition(Struct, frozen=True):
    kind: str
    """A field of the gold word, or `seen`, `feature`, `child`, `sibling` or `between`."""
    value: str
    holds: Callable[[Ints], Mask]
    """Which of these gold words meet it."""

    @property
    def query(self) -> Node:
        if self.kind == "degree":
            return compares("gold.degree", ">", 0)
        if self.kind == "seen":
            return equals("seen", self.value)
        if self.kind == "feature":
            name, _, value = self.value.partition("=")
            return equals(f"gold.feats.{name}", value)
        if self.kind in ("child", "sibling", "between"):
            other = equals("upos" if self.kind == "between" else "rel", self.value)
            return related(f"gold.{self.kind}", other)
        return equals(f"gold.{self.kind}", self.value)


def conditions(table: WordTable, searched: Ints) -> list[Condition]:
    """The conditions that enough of the searched words may meet."""
    found: list[Condition] = []
    for name in _FIELDS:
        progress.report(STEP)
        found += _of_field(table, name, searched)
    if "seen" in table.fields and table.field("seen").applies(table):
        found += _of_field(table, "seen", searched)
    side = table.comparison.gold
    trees = side.trees
    found.append(Condition("degree", "", lambda words: trees.forest.degree[words] > 0))
    found += _of_features(trees.words["feats"], searched)
    # The roots of one sentence are siblings.
    family = np.where(trees.parent == ROOT, len(trees) + trees.sentence, trees.parent)
    for kind, test, heads, column in (
        ("child", _has_child, trees.parent, side.label),
        ("sibling", _has_sibling, family, side.label),
        ("between", _has_between, trees.parent, trees.words["upos"]),
    ):
        values, slots = distinct(column)
        for value, slot in _common(values, slots, slice(None)):
            found.append(Condition(kind, value, partial(test, heads, slots, slot)))
    return found


def _common(values: pl.Series, slots: Ints, words: Ints | slice) -> list[tuple[str, int]]:
    """The commonest values with their slots. Ties go by spelling, as codes differ from run to run."""
    counts = np.bincount(slots[words], minlength=len(values))
    frame = pl.DataFrame({"value": values, "words": counts}).with_row_index("slot")
    frame = frame.filter(pl.col("words") >= FEWEST_WORDS, ~pl.col("value").is_in(["_", ""]))
    frame = frame.sort("words", "value", descending=[True, False]).head(MOST_VALUES)
    return list(zip(frame["value"], frame["slot"], strict=True))


def _of_field(table: WordTable, name: str, searched: Ints) -> Iterator[Condition]:
    values, slots = distinct(table.column(name if name == "seen" else f"gold.{name}"))
    for value, slot in _common(values, slots, searched):
        repeats_rel = (name == "deprel" and ":" not in value) or (name, value) == ("direction", "root")
        if not repeats_rel:
            yield Condition(name, value, partial(_has_value, slots, slot))


def _of_features(feats: pl.Series, searched: Ints) -> Iterator[Condition]:
    values, slots = distinct(feats)
    items = (
        pl.DataFrame(
            {"item": values.str.split("|"), "words": np.bincount(slots[searched], minlength=len(values))}
        )
        .with_row_index("slot")
        .explode("item")
        .filter(pl.col("item").str.contains(_FEATURE))
        # Of a feature that is given twice, a query reads the first.
        .filter(pl.struct("slot", pl.col("item").str.extract("^([^=]+)")).is_first_distinct())
        .with_columns(pl.col("item").str.splitn("=", 2).struct.rename_fields(["name", "value"]))
        .unnest("item")
        .with_columns(pl.col("value").str.split(",").list.unique())
        .explode("value")
        .filter(pl.col("value") != "")
        .group_by(item=pl.concat_str("name", "value", separator="="))
        .agg("slot", pl.col("words").sum())
        .filter(pl.col("words") >= FEWEST_WORDS)
        .sort("words", "item", descending=[True, False])
        .head(MOST_VALUES)
    )
    for item, having in zip(items["item"], items["slot"], strict=True):
        marked = np.zeros(len(values), bool)
        marked[having.to_numpy()] = True
        yield Condition("feature", item, partial(_has_marked_value, slots, marked))


def _has_value(slots: Ints, slot: int, words: Ints) -> Mask:
    result: Mask = slots[words] == slot
    return result


def _has_marked_value(slots: Ints, marked: Mask, words: Ints) -> Mask:
    return marked[slots[words]]


def _dependents(parent: Ints, slots: Ints, slot: int) -> Ints:
    """How many dependents with this value each head has."""
    heads = parent[slots == slot]
    return np.bincount(heads[heads >= 0], minlength=max(len(parent), parent.max() + 1))


def _has_child(parent: Ints, slots: Ints, slot: int, words: Ints) -> Mask:
    return _dependents(parent, slots, slot)[words] > 0


def _has_sibling(parent: Ints, slots: Ints, slot: int, words: Ints) -> Mask:
    result: Mask = take(_dependents(parent, slots, slot), parent[words], 0) > (slots[words] == slot)
    return result


def _has_between(parent: Ints, slots: Ints, slot: int, words: Ints) -> Mask:
    heads = np.where(parent[words] >= 0, parent[words], words)
    so_far = np.cumsum(slots == slot, dtype=np.int32)
    first, last = np.minimum(words, heads), np.maximum(words, heads)
    result: Mask = so_far[np.maximum(last - 1, first)] > so_far[first]
    return result
