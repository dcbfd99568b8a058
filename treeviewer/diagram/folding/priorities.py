"""The order in which words come out of their folds. Words are given as columns: gold words, from 0."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from treeviewer.diagram.folding.clues import clues
from treeviewer.diagram.sentence.view import (
    NO_ROW,
    Bracket,
    SentenceView,
    Tree,
    Word,
    columns_of,
    gold_length,
    noted_columns,
)

Step = frozenset[int]

_FUNCTION_WORDS = ("case", "mark", "cc", "aux", "cop")
_FUNCTION_TAGS = {"ADP": "case", "SCONJ": "mark", "CCONJ": "cc", "AUX": "aux"}
_RELATIVE = re.compile(r"PronType=[\w,]*Rel")
_MOST_CLUES = 5
_FARTHEST = 120
"""No pane shows more words in a row."""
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
        """Those of the selected word, and of its mistake's leading word."""
        return self._function_words_of({self.view.selected, self._mistake}, kinds)

    def least(self, *, notes: bool) -> Step:
        """The words that are never folded. With no selection, those are the first mistake's."""
        first = self.essentials() or next(iter(self.other_mistakes()), Step({0}))
        return first | self._step(noted_columns(self.view) if notes else ())

    def needed_to_judge(self) -> list[Step]:
        """The function words of the selected word, then those of its two heads and of its leading word."""
        gold, essentials = zip(self.columns[0], self.view.trees[0].words, strict=True), self.essentials()
        heads = {word.row for own, word in gold if own.start in essentials}
        return [
            step
            for rows in ({self.view.selected}, heads, {self._mistake})
            for step in self._function_words_of(rows)
        ]

    def _function_words_of(
        self, rows: Collection[int | None], kinds: Iterable[str] = _FUNCTION_WORDS
    ) -> list[Step]:
        gold = self.view.trees[0]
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
        """The other systems' heads of the word; the words of its mistake; its clues; and its punctuation.

        A word comes with its heads, or alone where they do not fit.
        """
        if self.here is None:
            return []
        gold = zip(self.columns[0], self.view.trees[0].words, strict=True)
        words = {own.start: w for own, w in gold if self._mistake is not None and w.mistake == self._mistake}
        order = sorted(self._nearest_first(words), key=lambda at: words[at].row != self._mistake)
        marks = [at for at in order if words[at].row != self._mistake and _is_punctuation(words[at])]
        order = [self.here, *(at for at in order if at not in marks)]
        paths = (
            self._step([columns[arc.dependent].start, columns[arc.head].start])
            for tree, columns in zip(self.view.trees, self.columns, strict=True)
            for arc in tree.arcs
            if arc.on_path and arc.head is not None
        )
        return [
            *map(self.with_heads, order),
            *paths,
            *(self._step([column]) for column in (*order, *self._clues())),
            *map(self.with_heads, marks),
        ]

    def _clues(self) -> list[int]:
        """The nearest words that speak for or against the selected word's wrong arc, in either tree."""
        found = (
            self.columns[tree][clue].start
            for tree, at in self._selected
            if self._mistake is not None
            for clue in clues(self.view.trees[tree], at)
        )
        essentials = self.essentials()
        return self._nearest_first(column for column in found if column not in essentials)[:_MOST_CLUES]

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
        """The heads of the words with notes, and then the other mistakes."""
        return [
            *(self.noted() if notes else ()),
            *(self.other_mistakes() if others else ()),
        ]

    def context(self, kept: Step) -> list[Step]:
        """The words that link the selected word to its heads, its phrase, and then all words' neighbours.

        A step to a neighbour reaches back to where it started, so that the text that is shown has no holes.
        """
        starts = self._nearest_first(kept)
        here = starts[0] if self.here is None else self.here
        phrase = self._nearest_first(self._phrase(here)) if self.here is not None else []
        stretches = [(here, column) for column in phrase if abs(column - here) < _FARTHEST]
        stretches += [
            (start, end)
            for distance in range(1, min(self.size, _FARTHEST // len(starts) + 2))
            for start in starts
            for end in (start - distance, start + distance)
            if 0 <= end < self.size
        ]
        return [*self.links(), *(self._step(range(min(ends), max(ends) + 1)) for ends in stretches)]

    def links(self) -> list[Step]:
        """The relative pronoun of the selected word's clause, and the gold's way between its two heads."""
        if self.here is None:
            return []
        gold, heads = self.view.trees[0], self._gold_heads()
        found = [
            own.start
            for own, word in zip(self.columns[0], gold.words, strict=True)
            if heads.get(own.start) == self.here and _RELATIVE.search(word.cells.get("feats", ""))
        ]
        ways = []
        for head in self._heads[self.here]:
            way = {head}
            while (head := heads.get(head, head)) not in way:
                way.add(head)
            ways.append(way)
        if len(ways) > 1:
            found += self._nearest_first(set.union(*ways) - set.intersection(*ways))[:_FARTHEST]
        return [self._step([column]) for column in found]

    def _gold_heads(self) -> dict[int, int]:
        columns, arcs = self.columns[0], reversed(self.view.trees[0].arcs)
        return {columns[arc.dependent].start: columns[arc.head].start for arc in arcs if arc.head is not None}

    def _phrase(self, column: int) -> set[int]:
        """A word with all that hangs under it in the gold."""
        heads, found = self._gold_heads(), {column}
        while more := {dependent for dependent, head in heads.items() if head in found} - found:
            found |= more
        return found


def _is_punctuation(word: Word) -> bool:
    return not any(map(str.isalnum, word.form))
