"""The order in which words come out of their folds. Words are given as columns: gold words, from 0."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from treeviewer.diagram.sentence.view import (
    NO_ROW,
    Bracket,
    SentenceView,
    Tree,
    Word,
    columns_of,
    gold_length,
)

Step = frozenset[int]

_FUNCTION_WORDS = ("case", "mark", "cc", "cop")
_FUNCTION_TAGS = {"ADP": "case", "SCONJ": "mark", "CCONJ": "cc"}
_WIDEST_TOKEN = 6
"""A system's token over more gold words than this is shown without them."""


def first_mistake(view: SentenceView) -> int | None:
    """The row to select where none is given: a match, or else a leading word, a wrong head's first."""

    def rank(found: tuple[Tree, int]) -> tuple[bool, ...]:
        tree, word = found[0], found[0].words[found[1]]
        is_wrong = word.status.is_error or _has_other_fault(view, tree, found[1])
        return word.matched, is_wrong, word.mistake == word.row, word.status.name == "HEAD"

    places = [
        (tree, at) for tree in view.trees[:2] for at, word in enumerate(tree.words) if word.row != NO_ROW
    ]
    best = max(places, key=rank, default=None)
    return best[0].words[best[1]].row if best and any(rank(best)[:2]) else None


def _has_other_fault(view: SentenceView, tree: Tree, at: int) -> bool:
    return not tree.words[at].differs.isdisjoint(view.judged) or any(
        bracket.status.is_error and at in bracket.members for bracket in tree.brackets
    )


class Priorities:
    def __init__(self, view: SentenceView) -> None:
        self.view, self.size = view, gold_length(view)
        self.columns = [[columns_of(word, self.size) for word in tree.words] for tree in view.trees]
        self._mates = [{column} for column in range(self.size)]
        """The columns that share a token with each."""
        self._heads: list[set[int]] = [set() for _ in range(self.size)]
        for tree, columns in zip(view.trees, self.columns, strict=True):
            for own in columns:
                for column in own if 1 < len(own) <= _WIDEST_TOKEN else ():
                    self._mates[column].update(own)
            for arc in tree.arcs:
                if arc.head is not None:
                    self._heads[columns[arc.dependent].start].add(columns[arc.head].start)
        self._selected = [
            (tree, at)
            for tree, one in enumerate(view.trees[:2])
            for at, word in enumerate(one.words)
            if word.row == view.selected
        ]
        self.here = next((self.columns[tree][at].start for tree, at in self._selected), None)
        self._mistake = next((view.trees[tree].words[at].mistake for tree, at in self._selected), None)

    def _step(self, columns: Iterable[int]) -> Step:
        return frozenset(mate for column in columns for mate in self._mates[column])

    def with_heads(self, column: int) -> Step:
        return self._step([column, *self._heads[column]])

    def _members(self, tree: int, bracket: Bracket) -> list[int]:
        """With a role comes its predicate."""
        roles = (
            b for b in self.view.trees[tree].brackets if b.kind == "predicate" and bracket.kind == "role"
        )
        return [self.columns[tree][at].start for one in (bracket, *roles) for at in one.members]

    def essentials(self) -> Step:
        """The selected word with its gold and predicted heads, and its wrong expression or its predicate."""
        gold = zip(self.columns[0], self.view.trees[0].words, strict=True)
        found = [own.start for own, word in gold if word.row in self.view.needed]
        for tree, at in self._selected:
            one, columns = self.view.trees[tree], self.columns[tree]
            found.append(columns[at].start)
            found += [columns[a.head].start for a in one.arcs if a.dependent == at and a.head is not None]
            for bracket in one.brackets:
                if at in bracket.members and (bracket.status.is_error or bracket.kind == "role"):
                    found += self._members(tree, bracket)
        return self._step(found)

    def function_words(self, kinds: Iterable[str] = _FUNCTION_WORDS) -> list[Step]:
        """The preposition, conjunction or copula of the selected word, and of its mistake's leading word."""
        gold, rows = self.view.trees[0], {self.view.selected, self._mistake}
        found = defaultdict(list)
        for arc in gold.arcs:
            if arc.head is not None and gold.words[arc.head].row in rows:
                kind = arc.label.partition(":")[0].lower()
                tagged = _FUNCTION_TAGS.get(gold.words[arc.dependent].cells.get("upos", ""))
                found[kind if kind in _FUNCTION_WORDS else tagged].append(
                    self._step([self.columns[0][arc.dependent].start, self.columns[0][arc.head].start])
                )
        return [step for kind in kinds for step in found[kind]]

    def noted(self) -> list[Step]:
        ends = (
            (int(mark.start), min(int(mark.end), self.size - 1))
            for mark in self.view.marks
            if mark.row is not None
        )
        return [self.with_heads(first) | self._step(range(first, last + 1)) for first, last in ends]

    def _nearest_first(self, columns: Iterable[int]) -> list[int]:
        return sorted(set(columns), key=lambda column: (abs(column - (self.here or 0)), column))

    def _words(self) -> Iterator[tuple[int, Word]]:
        for tree, columns in zip(self.view.trees, self.columns, strict=True):
            yield from ((own.start, word) for own, word in zip(columns, tree.words, strict=True))

    def own_mistake(self) -> list[Step]:
        """The other systems' heads of the word; then the words of its mistake, each with its heads."""
        if self.here is None:
            return []
        gold = zip(self.columns[0], self.view.trees[0].words, strict=True)
        words = {own.start: w for own, w in gold if self._mistake is not None and w.mistake == self._mistake}
        order = sorted(
            self._nearest_first(words),
            key=lambda at: (words[at].row != self._mistake, _is_punctuation(words[at])),
        )
        paths = (
            self._step([columns[arc.dependent].start, columns[arc.head].start])
            for tree, columns in zip(self.view.trees, self.columns, strict=True)
            for arc in tree.arcs
            if arc.on_path and arc.head is not None
        )
        return [*map(self.with_heads, [self.here, *order]), *paths]

    def other_mistakes(self) -> list[Step]:
        """Each wrong or matching word with its heads, and each wrong bracket, the nearest first."""
        steps: dict[int, Step] = {}
        for column, word in self._words():
            if word.status.is_error or word.matched or not word.differs.isdisjoint(self.view.judged):
                steps[column] = self.with_heads(column)
        for tree, one in enumerate(self.view.trees):
            for bracket in one.brackets:
                if bracket.status.is_error or bracket.kind in ("role", "predicate"):
                    members = self._members(tree, bracket)
                    steps[members[0]] = steps.get(members[0], Step()) | self._step(members)
        return [steps[column] for column in self._nearest_first(steps)]

    def mistakes(self, *, notes: bool, others: bool) -> list[Step]:
        """The words with notes, the selected word's mistake, and then the other mistakes."""
        return [
            *(self.noted() if notes else ()),
            *self.own_mistake(),
            *(self.other_mistakes() if others else ()),
        ]

    def neighbours(self, kept: Step) -> list[Step]:
        """All gold words, the nearest to any of these first."""
        order = sorted(
            self._nearest_first(range(self.size)), key=lambda at: min(abs(at - one) for one in kept)
        )
        return [self._step([column]) for column in order]

    def right_words(self) -> list[Step]:
        """All gold words from the top of the tree down, each with its head."""
        gold, columns = self.view.trees[0], self.columns[0]
        heads = {
            columns[arc.dependent].start: columns[arc.head].start
            for arc in reversed(gold.arcs)
            if arc.head is not None
        }
        below = defaultdict(list)
        for column in range(self.size):
            below[heads.get(column)].append(column)
        order, level = list[int](), below[None]
        while level:
            order += self._nearest_first(level)
            level = [column for head in level for column in below[head]]
        order.sort(key=lambda column: _is_punctuation(gold.words[column]))
        return [self._step([column, heads.get(column, column)]) for column in order]


def _is_punctuation(word: Word) -> bool:
    return not any(map(str.isalnum, word.form))
