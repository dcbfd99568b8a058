"""One sentence as plain objects, on which a correction can be tried and the rules of UD checked."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from treeviewer.base.lazy import lazy
from treeviewer.treebank.enhanced import deps_items


class TreeWord(Struct, frozen=True, order=True):
    id: int
    head: int
    """An ID, 0 for the root, or negative where the file has no usable head."""
    deprel: str
    rel: str
    """The label without its subtype."""
    lemma: str
    upos: str
    feats: str
    deps: str
    misc: str

    def feature(self, name: str) -> str:
        return _value(self.feats, name)

    def misc_item(self, name: str) -> str:
        return _value(self.misc, name)

    @property
    def tag(self) -> str:
        """The tag by which it acts in the sentence, which for an expression is its ExtPos."""
        return self.feature("ExtPos") or self.upos


def _value(cell: str, name: str) -> str:
    return f"|{cell}".partition(f"|{name}=")[2].partition("|")[0] if name in cell else ""


NO_WORD = TreeWord(0, -1, "", "", "", "", "_", "_", "_")
"""Stands for the head of a word that has none."""


class CheckedTree:
    def __init__(self, words: Sequence[TreeWord], empty_nodes: Mapping[str, str]) -> None:
        """`empty_nodes` has the DEPS of each empty node, by its ID."""
        self.words, self.empty_nodes = words, empty_nodes
        self._children: dict[int, list[TreeWord]] = defaultdict(list)
        for word in words:
            self._children[word.head].append(word)

    def head(self, word: TreeWord) -> TreeWord:
        return self.words[word.head - 1] if word.head > 0 else NO_WORD

    def children(self, word: TreeWord, *relations: str) -> list[TreeWord]:
        return [child for child in self._children.get(word.id, ()) if child.rel in relations]

    def above(self, word: TreeWord) -> set[int]:
        """The IDs on the way up, with 0 if it reaches the root, and with its own if it is on a cycle."""
        found: set[int] = set()
        while word.head >= 0 and word.head not in found:
            found.add(word.head)
            word = self.head(word)
        return found

    def between(self, word: TreeWord) -> Sequence[TreeWord]:
        low, high = sorted((word.id, word.head))
        return self.words[max(low, 0) : high - 1]

    def _below(self, top: int) -> Iterator[int]:
        waiting = [top]
        while waiting:
            ids = [child.id for child in self._children.get(waiting.pop(), ()) if child.id != top]
            waiting += ids
            yield from ids

    def is_projective(self, word: TreeWord) -> bool:
        """Whether all the words under its arc descend from its head."""
        if word.head <= 0 or abs(word.head - word.id) <= 1:
            return True
        return set(self._below(word.head)).issuperset(other.id for other in self.between(word))

    @lazy
    def first_unreached(self) -> int | None:
        """The ID of the first word that no path of the enhanced graph leads to, if there is such a graph."""
        if not self.empty_nodes and all(word.deps == "_" for word in self.words):
            return None
        cells = {str(word.id): word.deps for word in self.words} | dict(self.empty_nodes)
        below = defaultdict(list)
        for node, cell in cells.items():
            for head, _ in deps_items(cell):
                below[head].append(node)
        left, waiting = set(cells), ["0"]
        while waiting:
            reached = left.intersection(below[waiting.pop()])
            left -= reached
            waiting += reached
        return next((word.id for word in self.words if str(word.id) in left), None)
