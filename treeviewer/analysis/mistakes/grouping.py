"""The mistakes of a system: sets of wrong, scored gold words, each with one leading word."""

import numpy as np
from msgspec import Struct

from treeviewer.analysis.mistakes.following import find_following
from treeviewer.base.columns import Ints, Mask, take
from treeviewer.scoring import cache
from treeviewer.scoring.comparison import Comparison


class Mistakes(Struct, frozen=True, eq=False):
    """Mistakes are numbered in the order of their leading words. All but `number` is by mistake."""

    number: Ints
    """Each row's mistake, or -1."""
    leader: Ints
    origin: Ints
    """The word that the decision was about. Where that is not scored, the first scored word leads."""
    type: Ints
    deposed: Ints
    """Of a swap, the word that should have been the head."""
    size: Ints

    def __len__(self) -> int:
        return len(self.leader)

    @property
    def follows(self) -> Mask:
        """The rows that are wrong, and do not lead."""
        follows: Mask = self.number >= 0
        follows[self.leader] = False
        return follows

    def by_row(self, values: Ints, fill: int = -1) -> Ints:
        """A value of each mistake, on all its words."""
        return take(values, self.number, fill)

    def words(self, mistake: int, sentence: range) -> list[int]:
        """The rows of a mistake in its gold sentence."""
        return [row for row in sentence if self.number[row] == mistake]

    def having(self, rows: Mask) -> Mask:
        """The mistakes that have one of these rows."""
        return np.bincount(self.number[rows & (self.number >= 0)], minlength=len(self)) > 0

    def stops(self, rows: Mask) -> Ints:
        """One of these rows for each mistake that has any: its leading word, or else the first."""
        chosen = np.flatnonzero(rows & (self.number >= 0))[::-1]
        stop = np.full(len(self), -1, np.int32)
        stop[self.number[chosen]] = chosen
        stop = np.where(rows[self.leader], self.leader, stop)
        return np.sort(stop[stop >= 0], kind="stable")  # The fastest, since they are nearly in order.


@cache.per_comparison
def mistakes_of(comparison: Comparison) -> Mistakes:
    following = cache.memoized(
        comparison, find_following, cache.arcs_and_mwes, lambda: find_following(comparison)
    )
    rows = np.flatnonzero(comparison.wrong)
    origins = following.origin[rows]
    first = np.full(len(comparison), -1, np.int32)
    first[origins[::-1]] = rows[::-1]
    leaders = np.where(comparison.scored[origins], origins, first[origins])
    leader = rows[leaders == rows]
    number = np.full(len(comparison), -1, np.int32)
    number[leader] = np.arange(len(leader))
    number[rows] = number[leaders]
    origin = following.origin[leader]
    size = np.bincount(number[rows], minlength=len(leader))
    return Mistakes(number, leader, origin, following.type[origin], following.deposed[origin], size)
