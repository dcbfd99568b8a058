"""The hard contexts of words and the hard kinds of sentence, each with its counts and its query."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict

from treeviewer.analysis.contexts.confirmation import Confirmed, confirmed, surprise
from treeviewer.analysis.contexts.search import Outcomes
from treeviewer.analysis.contexts.sentence_conditions import sentence_conditions
from treeviewer.analysis.contexts.sentence_kinds import HardKind, hard_kinds
from treeviewer.analysis.contexts.wording import title
from treeviewer.base.columns import Ints, Mask
from treeviewer.query.building import all_of
from treeviewer.query.selection import select
from treeviewer.query.syntax import Node, parse, unparse
from treeviewer.query.word_table import WordTable
from treeviewer.scoring.punctuation import punctuation_rule


class Context(Struct, frozen=True):
    """The counts are of all sentences. For a context of words, the p is of the held-out half."""

    title: str
    query: str
    """Matches its words, within the rows that were asked for."""
    sentences: int
    words: int
    wrong: int
    expected: float
    """The wrong words at the rate of all words of the same relations and arc lengths."""
    p_holm: float

    @property
    def surprise(self) -> float:
        return surprise(self.words, self.wrong, self.expected)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


class ContextDifference(Struct, frozen=True):
    title: str
    query: str
    """With `change=broken`, matches the words that only the current system of the two has wrong."""
    only_a: int
    """The words that the first system has wrong and the second right."""
    only_b: int
    expected_a: float
    """`only_a`, if those words were split as all such words of the same relations and arc lengths are."""
    p_holm: float

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def hard_contexts(table: WordTable, rows: Mask | None = None) -> list[Context]:
    """The confirmed contexts, the most striking first.

    The rows must not depend on a system's output, or the test is biased.
    """
    words = _TestedWords.of_system(table, rows)
    sample = words.sample
    return [
        Context(
            title(one.candidate.conditions),
            query,
            len(np.unique(sample.sentence[one.candidate.holds(sample.words)])),
            one.words,
            one.hits,
            one.expected,
            one.p_holm,
        )
        for one, query in words.contexts(contest=False)
    ]


def hard_sentences(table: WordTable, rows: Mask | None = None) -> list[tuple[Context, HardKind]]:
    """The confirmed kinds of sentence, likewise."""
    words, gold = _TestedWords.of_system(table, rows), table.gold

    def context(kind: HardKind) -> Context:
        condition = kind.condition
        query = words.query([condition.query], lambda some: condition.holds[gold.sentence[some]])
        counts = kind.sentences, kind.words, kind.wrong, kind.expected
        return Context(f"A sentence {condition.phrase}", query, *counts, kind.p_holm)

    return [
        (context(kind), kind) for kind in hard_kinds(words.sample, sentence_conditions(gold), gold.lengths)
    ]


def context_differences(a: WordTable, b: WordTable, rows: Mask | None = None) -> list[ContextDifference]:
    """Among the words that just one of two systems has wrong, the contexts that tell which."""
    size, first, second = len(a.gold), a.comparison, b.comparison
    wanted = first.scored[:size] & second.scored[:size] & (first.right[:size] != second.right[:size])
    if rows is not None:
        wanted &= rows[:size]
    aligned = first.aligned[:size] & second.aligned[:size]
    return [
        ContextDifference(
            title(one.candidate.conditions), query, one.hits, one.words - one.hits, one.expected, one.p_holm
        )
        for one, query in _TestedWords(a, wanted, aligned, first.wrong).contexts(contest=True)
    ]


class _TestedWords:
    """The wanted gold words that are tested: those that are aligned and no punctuation."""

    def __init__(self, table: WordTable, wanted: Mask, aligned: Mask, outcome: Mask) -> None:
        size = len(table.gold)
        by_tag = punctuation_rule(table.gold, "exclude") == "upos"
        is_word = "gold.upos!=PUNCT" if by_tag else r'not gold.form~"^\\p{P}+$"'
        self._table, self._wanted = table, np.flatnonzero(wanted)
        self._limits = {is_word: select(table, is_word)[:size], "error!=unaligned": aligned[:size]}
        words = np.flatnonzero(np.logical_and.reduce([wanted, *self._limits.values()]))
        self.sample = Outcomes.of(table.comparison.gold, words, outcome)

    @classmethod
    def of_system(cls, table: WordTable, rows: Mask | None) -> "_TestedWords":
        comparison = table.comparison
        wanted = comparison.scored if rows is None else comparison.scored & rows
        return cls(table, wanted[: len(table.gold)], comparison.aligned, comparison.wrong)

    def contexts(self, *, contest: bool) -> list[tuple[Confirmed, str]]:
        found = sorted(confirmed(self._table, self.sample, contest=contest), key=lambda one: -one.surprise)
        return [
            (one, self.query([part.query for part in one.candidate.conditions], one.candidate.holds))
            for one in found
        ]

    def query(self, conditions: Sequence[Node], holds: Callable[[Ints], Mask]) -> str:
        """The conditions, and those limits without which they would match more."""
        parts, matched = list(conditions), self._wanted[holds(self._wanted)]
        for query, kept in self._limits.items():
            if not kept[matched].all():
                parts.append(parse(query))
                matched = matched[kept[matched]]
        return unparse(all_of(*parts))
