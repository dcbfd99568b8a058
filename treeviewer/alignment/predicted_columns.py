"""Telling where a CoNLL-2009 system file with two trees has the system's own."""

import numpy as np

from treeviewer.alignment.alignment import Alignment
from treeviewer.base.columns import codes, take

# No parser comes this close, and a copy of the gold still does after a few corrections to the gold.
_COPIED = 0.99


def parse_is_in_phead(alignment: Alignment) -> bool:
    """Whether HEAD, which was aligned, only repeats the gold, while PHEAD did not come with the gold file."""
    gold, system = alignment.gold, alignment.system
    if not system.has_prediction:
        return False
    gold_words = np.flatnonzero(alignment.partner >= 0)
    system_words = alignment.partner[gold_words]
    parents = gold.parent[gold_words]
    repeated = (
        np.where(parents >= 0, take(alignment.partner, parents, -1), parents) == system.parent[system_words]
    )
    repeated &= codes(gold.relation)[gold_words] == codes(system.relation)[system_words]
    if repeated.sum() < _COPIED * len(repeated):
        return False
    return not gold.has_prediction or any(
        (codes(gold.words[name])[gold_words] != codes(system.words[name])[system_words]).any()
        for name in ("phead", "pdeprel")
        if name in gold.words.columns and name in system.words.columns
    )
