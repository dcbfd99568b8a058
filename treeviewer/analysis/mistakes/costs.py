"""What the mistakes of each cause or kind cost. A wrong word is charged to its mistake."""

import numpy as np

from treeviewer.analysis.breakdown import scored_gold_words
from treeviewer.analysis.causes import CAUSES, causes
from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.analysis.mistakes.sorting import Sorting
from treeviewer.base.columns import Ints, Mask
from treeviewer.query.building import equals
from treeviewer.query.syntax import Node
from treeviewer.scoring.comparison import Comparison
from treeviewer.scoring.statistics.keyed import Entries

LEADS = equals("knockon", "false")


class Costs:
    def __init__(self, comparison: Comparison, rows: Mask | None, group: Ints, groups: int) -> None:
        """`group` has a number for each mistake, below `groups`; one with -1 is left out."""
        mistakes = mistakes_of(comparison)
        self._scored = scored_gold_words(comparison)
        self.wrong: Mask = comparison.wrong if rows is None else comparison.wrong & rows
        self.counted: Ints = np.flatnonzero(mistakes.having(self.wrong) & (group >= 0))
        """The mistakes that have a selected word."""
        self.is_led: Mask = self.wrong[mistakes.leader[self.counted]]
        """For each of those, whether its leading word is selected."""
        self.lost = Entries.of(comparison.sentence, mistakes.by_row(group), self.wrong)
        self.words: list[int] = self.lost.totals(groups).astype(np.int64).tolist()
        self.mistakes: list[int] = np.bincount(group[self.counted], minlength=groups).tolist()
        self.unled: Ints = np.bincount(group[self.counted[~self.is_led]], minlength=groups)
        """By group, the mistakes of which only knock-on words are selected."""

    def leading(self, group: int) -> list[Node]:
        """What narrows a link to the group's leading words, unless the selection lacks some of them."""
        return [] if self.unled[group] else [LEADS]

    def points(self, group: int) -> float:
        return 100 * self.words[group] / self._scored


def costs_by_cause(comparison: Comparison, rows: Mask | None) -> Costs:
    """A mistake has the cause of its leading word."""
    return Costs(comparison, rows, causes(comparison)[mistakes_of(comparison).leader], len(CAUSES))


def costs_by(sorting: Sorting, comparison: Comparison, rows: Mask | None) -> Costs:
    found = sorting.of(comparison)
    return Costs(comparison, rows, found.number, len(found.headings))
