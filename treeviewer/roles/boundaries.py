"""Boundary classes: the span of each predicted argument against the spans of the gold ones."""

import numpy as np
import polars as pl

from treeviewer.base.columns import Ints, ranges
from treeviewer.roles.features import Syntax

BOUNDARIES = {
    "exact": "The same words as a gold argument",
    "inside": "Inside a gold argument",
    "containing": "Containing a gold argument",
    "partial": "Overlapping a gold argument partly, both ways",
    "no-overlap": "Overlapping no gold argument",
}


def spans(syntax: Syntax, predicates: Ints, words: Ints) -> tuple[Ints, Ints]:
    """The pair and the word of each span's members: the yield, less the branch with the predicate."""
    forest = syntax.forest
    walk = np.argsort(forest.preorder)
    pair = np.repeat(np.arange(len(words)), forest.size[words])
    member = walk[ranges(forest.preorder[words], forest.size[words])]
    paths = syntax.paths(predicates, words)
    last = paths.rising & (forest.parent[paths.dependent] == words[paths.pair])
    branch = np.full(len(words), -1)
    branch[paths.pair[last]] = paths.dependent[last]
    kept = (branch[pair] < 0) | ~forest.dominates(branch[pair], member)
    return pair[kept], member[kept]


def boundary_classes(gold: pl.DataFrame, system: pl.DataFrame, size: int) -> Ints:
    """Each item's place in BOUNDARIES, or -1 where the system has no argument.

    Both frames have a row for each member of a span: item, predicate and member.
    """
    gold_members, system_members = (
        frame.with_columns(size=pl.len().over("item")) for frame in (gold, system)
    )
    inside, containing = pl.col("len") == pl.col("size"), pl.col("len") == pl.col("size_gold")
    kind = pl.when(inside & containing).then(0).when(inside).then(1).when(containing).then(2).otherwise(3)
    best = (
        system_members.join(gold_members, on=["predicate", "member"], suffix="_gold")
        .group_by("item", "item_gold", "size", "size_gold")
        .len()
        .with_columns(kind=kind)
        .group_by("item")
        .agg(pl.min("kind"))
    )
    classes = np.full(size, -1, np.int8)
    classes[system["item"].to_numpy()] = len(BOUNDARIES) - 1
    classes[best["item"].to_numpy()] = best["kind"].to_numpy()
    return classes
