"""The shape of all trees of a file at once. Nothing here recurses, and cycles are allowed."""

import numpy as np

from treeviewer.base.columns import Ints, Mask, ranges
from treeviewer.base.lazy import lazy

ROOT = -1
NO_HEAD = -2

_LONGEST_PATH_BITS = 14  # A sentence has at most 10,000 words.
_PAIRS_AT_ONCE = 2_000_000


class Forest:
    """Built from each word's parent: another word, ROOT or NO_HEAD."""

    def __init__(self, parent: Ints) -> None:
        self.parent = parent

    @lazy
    def _climb(self) -> tuple[Ints, Ints]:
        """By pointer doubling: the arcs climbed from each word, and where that ends."""
        above = self.parent.copy()
        steps = np.ones(len(above), np.int32)
        climbing = np.flatnonzero(above >= 0)
        for _ in range(_LONGEST_PATH_BITS):
            reached = above[climbing]
            steps[climbing] += steps[reached]
            above[climbing] = reached = above[reached]
            climbing = climbing[reached >= 0]
        return steps, above

    @lazy
    def depth(self) -> Ints:
        """Arcs up to node 0, so 1 for a root word; -1 under a cycle or an unusable head."""
        steps, end = self._climb
        return np.where(end == ROOT, steps, -1).astype(np.int16)

    @lazy
    def on_cycle(self) -> Mask:
        _, end = self._climb
        result = np.zeros(len(end), bool)
        result[end[end >= 0]] = True
        return result

    @lazy
    def topmost(self) -> Ints:
        """The highest word above each word, or the word itself; for a cycle, its first word."""
        words = np.arange(len(self.parent), dtype=np.int32)
        above = np.where(self.parent >= 0, self.parent, words)
        lowest = np.where(self.on_cycle | (self.parent < 0), words, len(words))
        moving = np.flatnonzero(self.parent >= 0)
        for _ in range(_LONGEST_PATH_BITS):
            reached = above[moving]
            lowest[moving] = np.minimum(lowest[moving], lowest[reached])
            above[moving] = above[reached]
            moving = moving[self.parent[reached] >= 0]
        return lowest

    @lazy
    def children(self) -> Ints:
        """How many dependents each word has."""
        return np.bincount(self.parent[self.parent >= 0], minlength=len(self.parent)).astype(np.int32)

    @lazy
    def levels(self) -> list[Ints]:
        """The words at depth 1, 2 and so on."""
        order = np.argsort(self.depth, kind="stable")
        bounds = np.searchsorted(self.depth[order], np.arange(1, int(self.depth.max(initial=0)) + 1))
        return list(np.split(order, bounds)[1:])

    @lazy
    def size(self) -> Ints:
        """The words in each word's yield, itself included."""
        size = np.ones(len(self.parent), np.int32)
        for level in reversed(self.levels[1:]):
            np.add.at(size, self.parent[level], size[level])
        return size

    @lazy
    def preorder(self) -> Ints:
        """Each word's rank in a walk of the trees, in which every yield is one stretch."""
        rank = np.full(len(self.parent), -1, np.int32)
        for level in self.levels:
            words = level[np.argsort(self.parent[level], kind="stable")]
            heads = self.parent[words]
            before = np.cumsum(self.size[words]) - self.size[words]
            first_sibling = np.searchsorted(heads, heads)
            rank[words] = np.where(heads >= 0, rank[heads] + 1, 0) + before - before[first_sibling]
        return rank

    def dominates(self, heads: Ints, words: Ints) -> Mask:
        """Whether each word is in the yield of its head. False where either is not part of a tree."""
        offset = self.preorder[words] - self.preorder[heads]
        result: Mask = (offset >= 0) & (offset < self.size[heads])
        return result & (self.depth[heads] > 0) & (self.depth[words] > 0)

    @lazy
    def degree(self) -> Ints:
        """Non-projective degree: words under an arc that neither descend from its head nor hang under it.

        -1 for a word that is not part of a tree.
        """
        parent = self.parent
        degree = np.where(self.depth > 0, 0, -1).astype(np.int32)
        between = np.abs(parent - np.arange(len(parent))) - 1
        arcs = np.flatnonzero((self.depth > 1) & (between > 0))
        batch = np.cumsum(between[arcs]) // _PAIRS_AT_ONCE
        for chunk in np.split(arcs, np.flatnonzero(np.diff(batch)) + 1):
            arc = np.repeat(chunk, between[chunk])
            word = ranges(np.minimum(chunk, parent[chunk]) + 1, between[chunk])
            above, head = parent[word], parent[arc]
            outside = (above < np.minimum(arc, head)) | (above > np.maximum(arc, head))
            arc, word = arc[outside], word[outside]
            np.add.at(degree, arc[~self.dominates(parent[arc], word)], 1)
        return degree
