"""Ordered tree edit distance at unit costs. APTED is slow, so it sees only what exact shortcuts leave."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein


class Node(NamedTuple):
    """A tree node, with the two attributes that APTED reads."""

    name: int
    children: "tuple[Node, ...]"


Trees = tuple[Node, ...]


def build_tree(heads: Sequence[int], names: Sequence[int]) -> Node:
    """The tree under node 0, whose name is 0. Both lists are by word, and heads are CoNLL-U's numbers."""
    children: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word, head in enumerate(heads, 1):
        children[head].append(word)
    order = [0]
    for word in order:
        order.extend(children[word])
    nodes: dict[int, Node] = {}
    for word in reversed(order):
        nodes[word] = Node(names[word - 1] if word else 0, tuple(nodes[child] for child in children[word]))
    return nodes[0]


def tree_distance(first: Node, second: Node) -> int:
    """Names must be unique in a tree. Comparing nodes and APTED both recurse, so callers bound the size."""
    first_rest, second_rest = _trimmed((first,), (second,))
    if not first_rest and not second_rest:
        return 0
    first, second = Node(-1, first_rest), Node(-1, second_rest)
    distance = _by_traversals(first, second)
    if distance is not None:
        return distance
    from apted import APTED

    return int(APTED(first, second).compute_edit_distance())


def _trimmed(first: Trees, second: Trees) -> tuple[Trees, Trees]:
    """Some cheapest script leaves alone an equal first or last tree, and an equal root over all the rest."""
    while first and second:
        if first[0] == second[0]:
            first, second = first[1:], second[1:]
        elif first[-1] == second[-1]:
            first, second = first[:-1], second[:-1]
        elif len(first) == len(second) == 1 and first[0].name == second[0].name:
            first, second = first[0].children, second[0].children
        else:
            break
    return first, second


def _preorder(tree: Node, *, mirrored: bool) -> list[int]:
    """Mirrored, this is the postorder backwards."""
    names, stack = [], [tree]
    while stack:
        node = stack.pop()
        names.append(node.name)
        stack.extend(node.children if mirrored else reversed(node.children))
    return names


def _by_traversals(first: Node, second: Node) -> int | None:
    """The distance, where the strings of the trees' names settle it.

    A tree mapping is a pairing of nodes that keeps both preorder and postorder. So a cheapest alignment
    of the strings in one order, if it happens to keep the other, is a cheapest tree mapping too.
    """
    orders = [[_preorder(tree, mirrored=mirrored) for tree in (first, second)] for mirrored in (False, True)]
    for (first_names, second_names), others in (orders, orders[::-1]):
        first_rank, second_rank = ({name: at for at, name in enumerate(names)} for names in others)
        for step in (1, -1):  # Ties fall differently from the other end.
            pairs = sorted(
                (first_rank[a], second_rank[b])
                for a, b in _aligned(first_names[::step], second_names[::step])
            )
            if all(before[1] < after[1] for before, after in pairwise(pairs)):
                return Levenshtein.distance(first_names, second_names)
    return None


def _aligned(first: list[int], second: list[int]) -> Iterator[tuple[int, int]]:
    for block in Levenshtein.opcodes(first, second):
        if block.tag in ("equal", "replace"):
            yield from zip(
                first[block.src_start : block.src_end], second[block.dest_start : block.dest_end], strict=True
            )
