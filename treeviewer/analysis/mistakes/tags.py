"""The wrong tags at each mistake."""

import numpy as np

from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.base.columns import Ints, Mask, take
from treeviewer.scoring import cache
from treeviewer.scoring.comparison import Comparison
from treeviewer.scoring.lacking import lacking_columns

TAG_PLACES = ("word", "head", "none")
WORD, HEAD, NONE = range(3)


def has_tags(comparison: Comparison) -> bool:
    return "upos" not in lacking_columns(comparison)


@cache.per_comparison
def mistagged(comparison: Comparison) -> Mask:
    """The aligned gold words whose UPOS is wrong, scored or not. None is, where a file has no tags."""
    if not has_tags(comparison):
        return np.zeros(len(comparison), bool)
    gold, system = comparison.alignment.gold, comparison.alignment.system
    differ: Mask = comparison.aligned & ~comparison.agree(gold.words["upos"], system.words["upos"])
    return differ


def tag_places(comparison: Comparison) -> Ints:
    """Each mistake's place in TAG_PLACES; -1 where a file has no tags."""
    leader, wrong = mistakes_of(comparison).leader, mistagged(comparison)
    if not has_tags(comparison):
        return np.full(len(leader), -1)
    gold_head, system_head = comparison.gold_head[leader], comparison.system_head[leader]
    at_head = take(wrong, gold_head, False) | take(wrong, system_head, False)
    return np.select([wrong[leader], at_head], [WORD, HEAD], NONE)
