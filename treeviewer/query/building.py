"""Building queries as trees. Only `unparse` makes text of them, so quotes and brackets are always right."""

from collections.abc import Iterable
from typing import Literal

import polars as pl

from treeviewer.query.link import Link
from treeviewer.query.syntax import Group, Node, Piece, Structural, Term, parse, unparse


def equals(name: str, *values: str | int) -> Node:
    """The field has one of these values, each taken literally."""
    return Term(Piece(name), "=", tuple(Piece(str(value), quoted=True) for value in values))


def equals_whole(name: str, value: str) -> Node:
    """The field has this value and no other, where `equals` would also find it in a list such as Int,Rel."""
    return matches(name, f"^{pl.escape_regex(value)}$")


def matches(name: str, pattern: str) -> Node:
    return Term(Piece(name), "~", (Piece(pattern, quoted=True),))


def equals_or_missing(name: str, value: str | int | None) -> Node:
    return negate(has(name)) if value is None else equals(name, value)


def compares(name: str, operator: Literal["<", "<=", ">", ">="], number: float) -> Node:
    return Term(Piece(name), operator, (Piece(str(number)),))


def same(name: str, other: str) -> Node:
    """Two fields have the same value."""
    return Term(Piece(name), "=", (Piece(other),))


def differ(name: str, other: str) -> Node:
    """Two fields both have a value, and not the same."""
    return Term(Piece(name), "!=", (Piece(other),))


def has(name: str) -> Node:
    return Term(Piece(name), "has", ())


def related(name: str, query: Node) -> Node:
    """Some words in a relation such as `gold.child` meet a query, whose fields with no side are theirs."""
    return Structural(Piece(name), query)


def negate(query: Node) -> Node:
    return Group("not", (query,))


def all_of(*queries: Node) -> Node:
    """Of no queries, this is the empty query, which every row meets."""
    return _group("and", queries)


def any_of(first: Node, *others: Node) -> Node:
    return _group("or", (first, *others))


def _group(operator: str, queries: Iterable[Node]) -> Node:
    parts: list[Node] = []
    for query in queries:
        parts += query.parts if isinstance(query, Group) and query.operator == operator else [query]
    return parts[0] if len(parts) == 1 else Group(operator, tuple(parts))


def conjoin(*queries: str) -> str:
    """The query that holds where all these texts do. One that stands alone stays as it was typed."""
    given = [query.strip() for query in queries if query.strip()]
    return given[0] if len(given) == 1 else unparse(all_of(*map(parse, given)))


def conjuncts(query: str) -> tuple[Node, ...]:
    """The parts of a query that must all hold."""
    node = parse(query)
    return node.parts if isinstance(node, Group) and node.operator == "and" else (node,)


def link_to(*queries: Node, system: str | None = None, versus: str | None = None) -> Link:
    """A link to the rows that meet all these queries."""
    return Link(unparse(all_of(*queries)), system=system, versus=versus)
