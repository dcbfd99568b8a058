"""The words at which a key stops, sentence by sentence."""

import numpy as np
from msgspec import Struct

from treeviewer.analysis.mistakes.grouping import Mistakes
from treeviewer.base.columns import Ints, Mask, take
from treeviewer.base.lazy import lazy
from treeviewer.scoring.comparison import Comparison


class Walk(Struct, frozen=True, eq=False, dict=True):
    noun: str
    """What a stop is called."""
    comparison: Comparison
    rows: Mask
    mistakes: Mistakes | None = None
    """Where each stop is a whole mistake. In a sentence the largest then come first, heads before labels."""

    @lazy
    def per_sentence(self) -> Ints:
        return self.comparison.per_sentence(self.rows)

    def _in_order(self, rows: Ints) -> Ints:
        key = self.comparison.sentence[rows].astype(np.uint32).astype(np.int64)
        if self.mistakes:
            sizes = take(self.mistakes.size, self.mistakes.number[rows], 0)
            key = 2 * (key * (sizes.max(initial=0) + 1) - sizes) + self.comparison.right_head[rows]
        return rows[np.argsort(key, kind="stable")]

    @lazy
    def stops(self) -> Ints:
        """All of them, in the order of the file."""
        return self._in_order(np.flatnonzero(self.rows))

    def stops_in(self, sentence: int) -> list[int]:
        rows = self.comparison.sentence_rows(sentence)
        found: list[int] = self._in_order(rows[self.rows[rows]]).tolist()
        return found

    def place_of(self, row: int | None, stops: list[int]) -> int | None:
        """Which of a sentence's stops a word is, or belongs to."""
        if row in stops:
            return stops.index(row)
        if row is None or not self.mistakes or (number := self.mistakes.number[row]) < 0:
            return None
        return next((at for at, stop in enumerate(stops) if self.mistakes.number[stop] == number), None)

    def after(self, sentence: int, row: int | None, direction: int) -> int | None:
        """The next or previous stop within the sentence."""
        stops = self.stops_in(sentence)[::direction]
        if (at := self.place_of(row, stops)) is not None:
            return next(iter(stops[at + 1 :]), None)
        return next((stop for stop in stops if row is None or (stop - row) * direction > 0), None)
