"""Finding the rows of a table that a query matches."""

import operator
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import groupby

import numpy as np

from treeviewer.base import progress
from treeviewer.base.columns import Ints, Mask, take
from treeviewer.base.records import replace
from treeviewer.query.building import all_of, any_of
from treeviewer.query.fields import FieldTable
from treeviewer.query.matching import OPERATORS, Matcher, names_field
from treeviewer.query.relation_filter import RELATION
from treeviewer.query.relatives import RELATIVES
from treeviewer.query.syntax import (
    RELATIONS,
    Group,
    Node,
    QueryError,
    Search,
    Structural,
    Term,
    named_in,
    parse,
    terms,
)
from treeviewer.query.tree_tables import PairTable, TreeTable
from treeviewer.query.word_table import SIDES

MOST_PAIRS = 10_000_000
MOST_PAIRS_PER_ROW = 20
"""The limit on pairs grows with large files."""

_SYSTEM_RELATIONS = {f"system.{relation}" for relation in RELATIONS}


def select(table: FieldTable, query: str) -> Mask:
    try:
        return _Selector(table).rows(table, parse(query)) & table.visible
    except QueryError as error:
        error.text = query
        raise


def uses_system(table: FieldTable, query: str) -> bool:
    """Whether the rows that a query matches depend on what a system predicted."""
    names = named_in(query)
    return (
        in_either_tree(parse(query))
        or not _SYSTEM_RELATIONS.isdisjoint(names)
        or any(entry[0].uses_system for entry in map(table.find, names) if entry)
    )


def in_either_tree(node: Node) -> bool:
    """In the brackets of a structural term, `relation` is the other word's."""
    if isinstance(node, Group):
        return any(map(in_either_tree, node.parts))
    return isinstance(node, Term) and node.name.text == RELATION


def _owners(pairs: PairTable, node: Node) -> set[FieldTable]:
    """What a query in brackets reads: the table of the selected word, that of the other word, or both."""
    if isinstance(node, Group):
        return {owner for part in node.parts for owner in _owners(pairs, part)}
    if isinstance(node, Structural):
        return {pairs.tree.selected} if node.side else {pairs.tree} | _owners(pairs, node.query)
    if isinstance(node, Search):
        return {pairs.tree}
    fields = [node.name, *(value for value in node.values if names_field(pairs, node, value))]
    return {pairs.owner(name.text) for name in fields}


class _Selector:
    """What reads one word only is found once for all words. Only the rest is tried on pairs of words."""

    def __init__(self, selected: FieldTable) -> None:
        self._selected = selected
        self._pairs_tried = 0
        self._found: dict[tuple[str, FieldTable], Mask] = {}
        self._trees: dict[str, PairTable] = {}

    def rows(self, table: FieldTable, node: Node) -> Mask:
        if isinstance(table, PairTable):
            owners = _owners(table, node)
            if table.tree not in owners:
                return self._once(self._selected, node).take(table.row)
            if self._selected not in owners:
                return self._once(table.tree, node).take(table.other)
        if isinstance(node, Search):
            return Matcher(table).search(node)
        if isinstance(node, Term):
            if table is self._selected and node.name.text == RELATION:
                names = (replace(node.name, text=f"{side}.{RELATION}") for side in SIDES)
                return self.rows(table, any_of(*(replace(node, name=name) for name in names)))
            return Matcher(table).term(node)
        if isinstance(node, Structural):
            counts = self._counts(table, node)
            met: Mask = (counts >= 0) & OPERATORS[node.operator](counts, node.count)
            return met
        parts: Iterator[Mask] = (self.rows(table, part) for part in node.parts)
        if node.operator == "not":
            return ~next(parts)
        if node.operator == "or":
            return reduce(operator.or_, parts)
        if table is self._selected:
            parts = self._with_phrases(node.parts)
        return reduce(operator.and_, parts, np.ones(len(table.visible), bool))

    def _with_phrases(self, parts: Sequence[Node]) -> Iterator[Mask]:
        """Bare words side by side are a phrase, which is looked for in either tree."""
        for _, group in groupby(parts, type):
            run = list(group)
            if len(run) > 1 and isinstance(run[0], Search):
                yield reduce(operator.or_, (self._phrase(side, run) for side in SIDES))
            else:
                yield from (self.rows(self._selected, part) for part in run)

    def _phrase(self, side_name: str, words: Sequence[Node]) -> Mask:
        side, word = self._selected.words_on(side_name)
        trees, table = side.trees, TreeTable(self._selected, side)
        starts = np.flatnonzero(trees.position + len(words) - 1 <= trees.lengths[trees.sentence])
        for offset, one in enumerate(words):
            starts = starts[self.rows(table, one)[starts + offset]]
        inside = np.zeros(len(trees), bool)
        inside[starts[:, None] + np.arange(len(words))] = True
        return take(inside, word, False)

    def _once(self, table: FieldTable, node: Node) -> Mask:
        """Pairs come in batches, and each asks for the same."""
        key = repr(node), table  # Equal nodes may differ in their quotes.
        if key not in self._found:
            self._found[key] = self.rows(table, node)
        return self._found[key]

    def _counts(self, table: FieldTable, node: Structural) -> Ints:
        """For each row, the relatives of its word that meet the query; -1 where that side has no word."""
        progress.report("Searching the trees")
        side, word = table.words_on(node.side)
        if side.name not in self._trees:
            self._trees[side.name] = PairTable(TreeTable(self._selected, side))
        fields = self._trees[side.name]
        query = node.query
        parts = query.parts if isinstance(query, Group) and query.operator == "and" else (query,)
        paired = [part for part in parts if self._selected in _owners(fields, part)]
        alone = all_of(*(part for part in parts if self._selected not in _owners(fields, part)))
        among = (
            self._once(fields.tree, alone) if isinstance(table, PairTable) else self.rows(fields.tree, alone)
        )
        relatives = RELATIVES[node.relation](side.trees)
        counts = take(relatives.count(among), word, -1)
        if not paired:
            return counts
        rest, rows = all_of(*paired), np.flatnonzero(counts > 0)
        self._allow(node, int(counts[rows].sum(dtype=np.int64)) * len(list(terms(rest))))
        counts[rows] = 0
        selected = table.row[rows] if isinstance(table, PairTable) else rows
        for place, other in relatives.pairs(word[rows], among):
            met = self.rows(PairTable(fields.tree, selected[place], other), rest)
            counts[rows] += np.bincount(place[met], minlength=len(rows))
        return counts

    def _allow(self, node: Structural, pairs: int) -> None:
        self._pairs_tried += pairs
        limit = max(MOST_PAIRS, MOST_PAIRS_PER_ROW * len(self._selected.visible))
        if self._pairs_tried > limit:
            raise node.name.fault(
                f"This would take more than {limit:,} comparisons between two words. Add a term without "
                "gold. or system. in the brackets, such as upos=NOUN, or use fewer nested brackets."
            )
