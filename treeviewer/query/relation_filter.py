"""The relation filter, which is one term of the query and so never disagrees with it."""

from collections.abc import Sequence

from msgspec import Struct

from treeviewer.base.errors import TreeviewerError
from treeviewer.query.building import all_of, any_of, conjoin, conjuncts, equals, negate
from treeviewer.query.syntax import Node, Piece, Term, unparse

RELATION = "relation"
"""With no side, this field means either tree."""


class RelationFilter(Struct, frozen=True):
    relations: tuple[str, ...] = ()
    all_but: bool = False

    def __bool__(self) -> bool:
        return bool(self.relations)

    @property
    def title(self) -> str:
        return ("all but " if self.all_but else "") + ", ".join(self.relations)

    @property
    def has_subtype(self) -> bool:
        return any(":" in relation for relation in self.relations)

    def term(self, side: str = "") -> Node:
        """For the words that have it on this side, or else on either."""
        name = Piece(f"{side}.{RELATION}" if side else RELATION)
        values = tuple(Piece(relation, quoted=True) for relation in self.relations)
        return Term(name, "!=" if self.all_but else "=", values) if self else all_of()

    def errors(self, side: str) -> str:
        """The query for the missed words on the gold's side, and for the false ones on the system's."""
        wrong = equals("error", "any")
        if self.has_subtype:  # A wrong subtype alone may be no error.
            wrong = any_of(wrong, negate(self.term("system" if side == "gold" else "gold")))
        return unparse(all_of(self.term(side), wrong))


def split_query(query: str) -> tuple[RelationFilter, str]:
    """The relation filter that a query holds, and the rest of the query."""
    parts = conjuncts(query)
    for index, part in enumerate(parts):
        if isinstance(part, Term) and part.name.text == RELATION and part.operator in ("=", "!="):
            found = RelationFilter(tuple(value.text for value in part.values), part.operator == "!=")
            return found, unparse(all_of(*parts[:index], *parts[index + 1 :]))
    return RelationFilter(), query


def with_filter(query: str, relations: RelationFilter) -> str:
    return conjoin(unparse(relations.term()), split_query(query)[1])


def relation_query(relations: str | Sequence[str] | None) -> str:
    """For `--relation obl,aux:pass`, or a list of such names."""
    if relations is None:
        return ""
    names = relations.split(",") if isinstance(relations, str) else relations
    is_list = isinstance(names, list | tuple) and names
    if not (is_list and all(isinstance(name, str) and name.strip() for name in names)):
        raise TreeviewerError("The name of a relation is missing. Give one or several, as in obl,aux:pass.")
    return unparse(RelationFilter(tuple(name.strip() for name in names)).term())
