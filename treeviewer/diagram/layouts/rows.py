"""A sentence with a word on each row, for the vertical layout and the terminal."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from msgspec import Struct

from treeviewer.base.records import replace
from treeviewer.diagram.folding.choosing import Reach, choose
from treeviewer.diagram.folding.priorities import Priorities, Step
from treeviewer.diagram.sentence.view import (
    NO_ROW,
    Arc,
    Bracket,
    SentenceView,
    Word,
    columns_of,
)

_SLACK = 0.0101  # A word that has no gold text under it reaches this far beyond its neighbour.


class WordRow(Struct):
    words: list[Word | None]
    """For each tree. A token that only some trees have gets a row of its own, as in a diff."""
    arcs: list[list[Arc]]
    """For each tree, the arcs that end here. Only an enhanced graph has several."""

    @property
    def word(self) -> Word:
        return next(word for word in self.words if word)

    def word_with(self, cell: str) -> Word:
        """An item of MISC, such as a parser's confidence, may be in a system's file alone."""
        return next((word for word in self.words if word and cell in word.cells), self.word)

    @property
    def is_wrong(self) -> bool:
        return any(word and word.status.is_error for word in self.words)

    @property
    def wrong_inside(self) -> int:
        return max((word.fold.wrong for word in self.words if word and word.fold), default=0)

    @property
    def lines(self) -> int:
        return max(1, *map(len, self.arcs))


class Rows:
    def __init__(self, view: SentenceView) -> None:
        self.view = view
        in_gold = {word.row for word in view.trees[0].words} - {NO_ROW}
        found: dict[object, WordRow] = {}
        by_tree: list[list[WordRow]] = []
        for number, tree in enumerate(view.trees):
            by_tree.append([])
            for word in tree.words:
                key = word.row if word.row in in_gold else (word.start, word.end, word.form)
                if key not in found:
                    found[key] = WordRow([None for _ in view.trees], [[] for _ in view.trees])
                found[key].words[number] = word
                by_tree[-1].append(found[key])
        self.rows = sorted(found.values(), key=_order)
        places = {id(row): place for place, row in enumerate(self.rows)}
        self.place = [[places[id(row)] for row in rows] for rows in by_tree]
        """For each tree, the row of each of its words."""
        for number, tree in enumerate(view.trees):
            for arc in sorted(tree.arcs, key=lambda arc: self._nesting(number, arc)):
                by_tree[number][arc.dependent].arcs[number].append(arc)

    def _nesting(self, tree: int, arc: Arc) -> tuple[int, int]:
        """The order in which a word's arcs arrive without crossing one another."""
        if arc.head is None:
            return 1, 0
        distance = self.place[tree][arc.head] - self.place[tree][arc.dependent]
        return 0 if distance < 0 else 2, -distance

    def words_that_fit(
        self, heights: Sequence[float], fold: float, room: float, reach: Reach = "all", *, notes: bool = True
    ) -> Step:
        """The gold words to keep, given each row's height and a fold's. Those with notes always stay."""
        priorities = Priorities(self.view)
        size = priorities.size
        if reach == "all" and sum(heights) <= room:
            return Step(range(size))
        kept = priorities.least(notes=notes)
        if priorities.here is not None:
            kept |= priorities.with_heads(priorities.here)
        rows = [(columns_of(row.word, size), height) for row, height in zip(self.rows, heights, strict=True)]

        def height_of(words: Step) -> float:
            folds = sum(after - before > 1 for before, after in pairwise([-1, *sorted(words), size]))
            return fold * folds + sum(height for columns, height in rows if not words.isdisjoint(columns))

        limit = max(room, height_of(kept))
        mistakes = priorities.mistakes(notes=notes, others=reach == "errors")
        others = priorities.context(kept) if reach == "all" else []
        return choose(priorities, kept, lambda words, _: height_of(words) <= limit, mistakes, others)[-1]

    def brackets(self, tree: int) -> list[Bracket]:
        """With rows as members. A system's are left out where the gold has the same, except for roles."""
        gold, own = (
            [
                replace(bracket, members=tuple(sorted(self.place[one][m] for m in bracket.members)))
                for bracket in self.view.trees[one].brackets
            ]
            for one in (0, tree)
        )
        return [
            bracket
            for bracket in own
            if not tree or bracket.kind in ("role", "predicate") or bracket not in gold
        ]

    def says_more(self, tree: int, bracket: Bracket) -> bool:
        """Whether a bracket's label is worth its room: that of an MWE is often on its arcs already."""
        labels = {arc.label.partition(":")[0] for m in bracket.members for arc in self.rows[m].arcs[tree]}
        return (
            bracket.kind != "mwe" or bracket.status.is_error or bracket.label.partition(":")[0] not in labels
        )


def _order(row: WordRow) -> tuple[int, int, float]:
    """A system's own tokens follow the gold words whose text they cover."""
    owner = next(tree for tree, word in enumerate(row.words) if word)
    return math.ceil(row.word.end - _SLACK), owner, row.word.start


def lanes(spans: Sequence[tuple[int, int]], order: Iterable[int] | None = None) -> list[int]:
    """From 1: each span runs outside all that it touches and that come before it, by default the shorter."""
    taken = np.zeros(max((last for _, last in spans), default=0) + 1, np.int32)
    result = [0] * len(spans)
    for index in order or sorted(range(len(spans)), key=lambda at: spans[at][1] - spans[at][0]):
        under = slice(spans[index][0], spans[index][1] + 1)
        taken[under] = result[index] = int(taken[under].max()) + 1
    return result
