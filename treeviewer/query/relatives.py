"""The words that stand in a relation to a word of a tree: its children, its siblings and so on.

Every word has a key, and a word's relatives are the other words with keys in one range.
So all five relations are counted and listed in the same way, and with no loop over words.
"""

from collections.abc import Callable, Iterator

import numpy as np
from msgspec import Struct

from treeviewer.base.columns import Ints, Mask, ranges
from treeviewer.treebank.shape import NO_HEAD, ROOT, Forest
from treeviewer.treebank.treebank import Treebank

_PAIRS_AT_ONCE = 1_000_000


class Relatives(Struct, frozen=True):
    key: Ints
    """From 0; -1 for a word that is nobody's relative."""
    low: Ints
    high: Ints
    """For each word, the keys from `low` up to `high`, which is left out."""

    def _before(self, members: Ints) -> Ints:
        """For each key, how many of the members have a lower one."""
        size = int(self.high.max(initial=0)) + 1
        return np.cumsum(np.bincount(self.key.take(members) + 1, minlength=size), dtype=np.int32)

    def count(self, among: Mask) -> Ints:
        """How many of the marked words are relatives of each word."""
        before = self._before(np.flatnonzero(among))
        itself = among & (self.low <= self.key) & (self.key < self.high)
        counts: Ints = before.take(self.high) - before.take(self.low) - itself
        return counts

    def pairs(self, words: Ints, among: Mask) -> Iterator[tuple[Ints, Ints]]:
        """In batches, of which there is at least one: places in `words`, each with a marked relative."""
        members = np.flatnonzero(among)
        members = members[np.argsort(self.key[members], kind="stable")]
        before = self._before(members)
        first = before[self.low[words]]
        sizes = before[self.high[words]] - first
        batch = np.cumsum(sizes) // _PAIRS_AT_ONCE
        for places in np.split(np.arange(len(words)), np.flatnonzero(np.diff(batch)) + 1):
            place, other = np.repeat(places, sizes[places]), members[ranges(first[places], sizes[places])]
            differs = other != words[place]
            yield place[differs], other[differs]


def _words(trees: Treebank) -> Ints:
    return np.arange(len(trees), dtype=np.int32)


def _one_key(key: Ints, wanted: Ints) -> Relatives:
    """A negative key is had by no relative."""
    return Relatives(np.maximum(key, -1), np.maximum(wanted, 0), np.maximum(wanted + 1, 0))


def _siblings(trees: Treebank) -> Relatives:
    """The roots of one sentence are siblings, as for the field `siblings`."""
    head = np.where(trees.parent == ROOT, len(trees) + trees.sentence, trees.parent)
    return _one_key(head, head)


def _between(trees: Treebank) -> Relatives:
    words = _words(trees)
    head = np.where(trees.parent >= 0, trees.parent, words)
    low = np.minimum(words, head) + 1
    return Relatives(words, low, np.maximum(np.maximum(words, head), low))


def _descendants(trees: Treebank) -> Relatives:
    forest = trees.forest
    if (forest.depth > 0).all():
        return Relatives(forest.preorder, forest.preorder, forest.preorder + forest.size)
    # Each cycle is cut at one word. All that then hangs under this word is under every word of the cycle.
    words, top = _words(trees), forest.topmost
    cut = Forest(np.where((trees.parent == NO_HEAD) | (top == words), ROOT, trees.parent))
    whole = np.where(forest.on_cycle, top, words)
    return Relatives(cut.preorder, cut.preorder[whole], (cut.preorder + cut.size)[whole])


RELATIVES: dict[str, Callable[[Treebank], Relatives]] = {
    "child": lambda trees: _one_key(trees.parent, _words(trees)),
    "parent": lambda trees: _one_key(_words(trees), trees.parent),
    "sibling": _siblings,
    "descendant": _descendants,
    "between": _between,
}
