"""The words that have some relations, in the gold and in the system's output."""

import numpy as np
from msgspec import Struct

from treeviewer.base.columns import Mask
from treeviewer.scoring.comparison import Comparison


def follows_gold(comparison: Comparison) -> Mask:
    """The rows that count for the system under the gold's label.

    Those are text that its file lacks, right arcs that have no label, and right MWEs that are collapsed.
    """
    by_arc = comparison.scoring.mwe == "collapsed" or not comparison.has_labels
    return comparison.missing | (comparison.right & by_arc)


class RelationRows(Struct, frozen=True, eq=False):
    """The two totals of a relation's precision and recall."""

    gold: Mask
    system: Mask

    @classmethod
    def of(cls, comparison: Comparison, gold: Mask, system: Mask) -> "RelationRows":
        return cls(gold, np.where(follows_gold(comparison), gold, system))

    @property
    def both(self) -> Mask:
        """Only these can be hits, so a subtype must be right even where the scoring ignores subtypes."""
        return self.gold & self.system
