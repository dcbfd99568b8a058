"""Ordered tree edit distance at unit costs. The full algorithm sees only what exact shortcuts leave."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct


class Node(Struct, frozen=True):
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
    """Names must be unique in a tree. Comparing nodes recurses, so callers bound the size."""
    first_rest, second_rest = _trimmed((first,), (second,))
    if not first_rest and not second_rest:
        return 0
    first, second = Node(-1, first_rest), Node(-1, second_rest)
    distance = _by_traversals(first, second)
    return _zhang_shasha(first, second) if distance is None else distance


class _Postorder:
    """A tree's nodes in postorder, or that of its mirror image, which has the same distances."""

    def __init__(self, tree: Node, step: int) -> None:
        self.names: list[int] = []
        self.leftmost: list[int] = []
        self._add(tree, step)
        self.keyroots = sorted({leaf: node for node, leaf in enumerate(self.leftmost)}.values())
        self.work = sum(node - self.leftmost[node] + 1 for node in self.keyroots)

    def _add(self, node: Node, step: int) -> None:
        leaf = len(self.names)
        for child in node.children[::step]:
            self._add(child, step)
        self.names.append(node.name)
        self.leftmost.append(leaf)


def _zhang_shasha(first: Node, second: Node) -> int:
    """On trees as flat as these it is several times faster than APTED, which the tests hold it to."""
    a, b = min(
        ((_Postorder(first, step), _Postorder(second, step)) for step in (1, -1)),
        key=lambda pair: pair[0].work * pair[1].work,
    )
    trees = [[0] * len(b.names) for _ in a.names]
    columns = [
        [(y, b.leftmost[y] - b.leftmost[root], b.names[y]) for y in range(b.leftmost[root], root + 1)]
        for root in b.keyroots
    ]
    for root in a.keyroots:
        start = a.leftmost[root]
        for nodes in columns:
            forests = [list(range(len(nodes) + 1))]
            for x in range(start, root + 1):
                above, known, name, offset = forests[-1], trees[x], a.names[x], a.leftmost[x] - start
                before, cost = forests[offset], above[0] + 1
                row = [cost]
                for at, (y, left, other) in enumerate(nodes):
                    cost = (cost if cost < above[at + 1] else above[at + 1]) + 1
                    if offset or left:
                        matched = before[left] + known[y]
                        cost = matched if matched < cost else cost
                    else:  # Both forests are whole trees.
                        cost = known[y] = min(cost, above[at] + (name != other))
                    row.append(cost)
                forests.append(row)
    return trees[-1][-1]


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
    from rapidfuzz.distance import Levenshtein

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
    from rapidfuzz.distance import Levenshtein

    for block in Levenshtein.opcodes(first, second):
        if block.tag in ("equal", "replace"):
            yield from zip(
                first[block.src_start : block.src_end], second[block.dest_start : block.dest_end], strict=True
            )
