"""Contexts that are sought in one half of the sentences and confirmed in the other."""

from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict

from treeviewer.analysis.contexts.confirmation import Confirmed, confirmed
from treeviewer.analysis.contexts.search import Candidate, Outcomes
from treeviewer.analysis.contexts.wording import title
from treeviewer.base.columns import Ints, Mask
from treeviewer.query.building import all_of
from treeviewer.query.selection import select
from treeviewer.query.syntax import parse, unparse
from treeviewer.query.word_table import WordTable
from treeviewer.scoring.punctuation import punctuation_rule


class Context(Struct, frozen=True):
    """The counts are of both halves, and the p of the held-out one."""

    title: str
    query: str
    """Matches its words, within the rows that were asked for."""
    words: int
    wrong: int
    expected: float
    """The wrong words at the rate of all words of the same relations and arc lengths."""
    p_holm: float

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
    comparison = table.comparison
    wanted = comparison.scored if rows is None else comparison.scored & rows
    found = _found(table, wanted[: len(table.gold)], comparison.aligned, comparison.wrong, contest=False)
    return [
        Context(title(one.candidate.conditions), query, one.words, one.hits, one.expected, one.p_holm)
        for one, query in found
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
        for one, query in _found(a, wanted, aligned, first.wrong, contest=True)
    ]


def _found(
    table: WordTable, wanted: Mask, aligned: Mask, outcome: Mask, *, contest: bool
) -> list[tuple[Confirmed, str]]:
    size = len(table.gold)
    by_tag = punctuation_rule(table.gold, "exclude") == "upos"
    is_word = "gold.upos!=PUNCT" if by_tag else r'not gold.form~"^\\p{P}+$"'
    limits = {is_word: select(table, is_word)[:size], "error!=unaligned": aligned[:size]}
    words = np.flatnonzero(np.logical_and.reduce([wanted, *limits.values()]))
    found = confirmed(table, Outcomes.of(table.comparison.gold, words, outcome), contest=contest)
    return [
        (one, _query(one.candidate, np.flatnonzero(wanted), limits))
        for one in sorted(found, key=lambda one: -one.surprise)
    ]


def _query(candidate: Candidate, wanted: Ints, limits: dict[str, Mask]) -> str:
    """The conditions, and those limits without which they would match more."""
    parts, matched = [condition.query for condition in candidate.conditions], wanted[candidate.holds(wanted)]
    for query, kept in limits.items():
        if not kept[matched].all():
            parts.append(parse(query))
            matched = matched[kept[matched]]
    return unparse(all_of(*parts))
