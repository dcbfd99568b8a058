"""Paths from predicates to words, for any number of pairs at once."""

import numpy as np
import polars as pl

from treeviewer.base.columns import Ints, Mask, gather
from treeviewer.treebank.shape import Forest

MAX_ARCS = 50
"""Words further apart have no path, which bounds the work on a degenerate tree."""


class Paths:
    """For each pair, the arcs up from the predicate to the common ancestor and down to the word.

    A pair has no path where either is negative, or where they hang under different roots.
    """

    def __init__(self, forest: Forest, predicates: Ints, words: Ints) -> None:
        self._parent = forest.parent
        self._predicates = predicates
        self.found: Mask = (predicates >= 0) & (predicates == words)
        pair = np.flatnonzero((predicates >= 0) & (words >= 0) & (predicates != words))
        start, end = predicates[pair], words[pair]
        steps = []
        for step in range(MAX_ARCS):
            rising = forest.depth[start] >= forest.depth[end]
            below = np.where(rising, start, end)
            above = forest.parent[below]
            # The arcs down are met last to first.
            steps.append((pair, below, np.where(rising, step, 2 * MAX_ARCS - step)))
            start, end = np.where(rising, above, start), np.where(rising, end, above)
            self.found[pair[start == end]] = True
            going = (start != end) & (above >= 0)
            pair, start, end = pair[going], start[going], end[going]
            if not len(pair):
                break
        pairs, dependents, places = (np.concatenate(part) for part in zip(*steps, strict=True))
        order = np.lexsort((places, pairs))
        order = order[self.found[pairs[order]]]
        self.pair: Ints = pairs[order]
        """For each arc: its pair, its dependent, and whether the path climbs it."""
        self.dependent: Ints = dependents[order]
        self.rising: Mask = places[order] < MAX_ARCS

    def texts(self, labels: pl.Series) -> pl.Series:
        """Each path as in `↑xcomp↓nsubj`, or `self` where the word is the predicate."""
        arcs = pl.DataFrame({"pair": self.pair, "up": self.rising, "label": labels.gather(self.dependent)})
        arrow = pl.when("up").then(pl.lit("↑")).otherwise(pl.lit("↓"))
        joined = (
            arcs.with_columns(text=arrow + pl.col("label").cast(pl.String))
            .group_by("pair", maintain_order=True)
            .agg(pl.col("text").str.join(""))
        )
        place = np.where(self.found, joined.height, -1)
        place[joined["pair"].to_numpy()] = np.arange(joined.height)
        return gather(joined["text"].extend_constant("self", 1), place)

    def words(self, pair: int) -> Ints:
        """The words along one path, from the predicate to the argument."""
        arcs = slice(*np.searchsorted(self.pair, [pair, pair + 1]))
        reached = np.where(self.rising[arcs], self._parent[self.dependent[arcs]], self.dependent[arcs])
        return np.append(self._predicates[pair], reached) if self.found[pair] else reached

    def all_arcs(self, marked: Mask) -> Mask:
        """The pairs with a path on which every arc's dependent is marked."""
        result = self.found.copy()
        result[self.pair[~marked[self.dependent]]] = False
        return result
