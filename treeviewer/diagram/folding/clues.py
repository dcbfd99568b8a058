"""The words by which a reader judges an arc, beside its ends and their function words."""

from collections.abc import Iterator

from treeviewer.diagram.sentence.view import Tree

_CLAUSES = ("acl", "advcl", "ccomp", "csubj", "parataxis", "xcomp")
_ARGUMENTS = ("nsubj", "csubj", "obj", "iobj", "expl")


def clues(tree: Tree, word: int) -> Iterator[int]:
    """The rest of a word's coordination, the adverb that opens its clause, and its head's other arguments.

    Words are places in the tree.
    """
    heads = {arc.dependent: arc.head for arc in reversed(tree.arcs)}
    relations = {arc.dependent: arc.label.partition(":")[0].lower() for arc in reversed(tree.arcs)}

    def dependents(head: int | None, *wanted: str) -> list[int]:
        return [at for at in heads if head is not None and heads[at] == head and relations[at] in wanted]

    relation = relations.get(word)
    conjunct = heads[word] if relation == "cc" else word
    first = heads[conjunct] if conjunct is not None and relations.get(conjunct) == "conj" else conjunct
    if first is not None and (others := dependents(first, "conj")):
        for one in (first, *others):
            yield from (one, *dependents(one, "cc"))
    if relation in _CLAUSES:
        yield from sorted(at for at in dependents(word, "advmod") if at < word)[:1]
    if relation in _ARGUMENTS:
        yield from dependents(heads[word], *_ARGUMENTS)
