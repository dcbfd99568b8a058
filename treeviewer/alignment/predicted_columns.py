"""Telling where a system file with two trees has the system's own."""

import numpy as np

from treeviewer.alignment.alignment import Alignment
from treeviewer.base.columns import Ints, Mask, codes, take

# No parser comes this close, and a copy of the gold still does after a few corrections to the gold.
_COPIED = 0.99


def same_heads(alignment: Alignment, gold_words: Ints) -> Mask:
    """For these aligned words, whether the system has the gold's head."""
    parents, partner = alignment.gold.parent[gold_words], alignment.partner
    expected = np.where(parents >= 0, take(partner, parents, -1), parents)
    same: Mask = expected == alignment.system.parent[partner[gold_words]]
    return same


def parse_is_in_phead(alignment: Alignment) -> bool:
    """Whether HEAD, which was aligned, only repeats the gold, while PHEAD did not come with the gold file."""
    gold, system = alignment.gold, alignment.system
    if not system.has_prediction:
        return False
    gold_words = np.flatnonzero(alignment.partner >= 0)
    system_words = alignment.partner[gold_words]
    repeated = same_heads(alignment, gold_words)
    repeated &= codes(gold.relation)[gold_words] == codes(system.relation)[system_words]
    if repeated.sum() < _COPIED * len(repeated):
        return False
    return not gold.has_prediction or any(
        (codes(gold.words[name])[gold_words] != codes(system.words[name])[system_words]).any()
        for name in ("phead", "pdeprel")
        if name in gold.words.columns and name in system.words.columns
    )
