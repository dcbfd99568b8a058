"""The relation filter, which is one term of the query and so never disagrees with it."""

from msgspec import Struct

from treeviewer.query.building import all_of, any_of, conjoin, equals
from treeviewer.query.syntax import Group, Node, Term, parse, unparse


class RelationFilter(Struct, frozen=True):
    relations: tuple[str, ...] = ()
    side: str = "gold"
    """gold, system or either"""

    def query(self) -> str:
        if not self.relations:
            return ""
        sides = ("gold", "system") if self.side == "either" else (self.side,)
        return unparse(any_of(*(equals(f"{side}.rel", *self.relations) for side in sides)))


def split_query(query: str) -> tuple[RelationFilter, str]:
    """The relation filter that a query holds, and the rest of the query."""
    node = parse(query)
    parts = list(node.parts) if isinstance(node, Group) and node.operator == "and" else [node]
    for index, part in enumerate(parts):
        if found := _as_filter(part):
            rest = parts[:index] + parts[index + 1 :]
            return found, unparse(all_of(*rest))
    return RelationFilter(), query


def with_filter(query: str, relations: RelationFilter) -> str:
    return conjoin(relations.query(), split_query(query)[1])


def _as_filter(node: Node) -> RelationFilter | None:
    if isinstance(node, Term) and node.operator == "=" and node.name.text in ("gold.rel", "system.rel"):
        if any("." in value.text and not value.quoted for value in node.values):
            return None  # It compares two fields.
        return RelationFilter(tuple(value.text for value in node.values), node.name.text.removesuffix(".rel"))
    if isinstance(node, Group) and node.operator == "or" and len(node.parts) == 2:
        first, second = map(_as_filter, node.parts)
        if (
            first
            and second
            and first.relations == second.relations
            and {first.side, second.side} == {"gold", "system"}
        ):
            return RelationFilter(first.relations, "either")
    return None
