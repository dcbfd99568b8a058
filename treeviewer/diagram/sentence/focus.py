"""Putting one word's mistake in focus, so that the others can be drawn paler."""

from treeviewer.base.records import replace
from treeviewer.diagram.sentence.view import SentenceView, Tree


def in_focus(view: SentenceView, row: int | None) -> SentenceView:
    """With this word selected. If no system has it wrong, nothing is pale."""
    mistakes = [next((word.mistake for word in tree.words if word.row == row), None) for tree in view.trees]
    if len(mistakes) > 1:  # Either of the gold and the current system may lack the word.
        mistakes[:2] = [mistakes[1] if mistakes[0] is None else mistakes[0]] * 2
    any_wrong = any(mistake is not None for mistake in mistakes)
    trees = (_paled(tree, mistake, any_wrong) for tree, mistake in zip(view.trees, mistakes, strict=True))
    return replace(view, trees=tuple(trees), selected=row)


def _paled(tree: Tree, mistake: int | None, any_wrong: bool) -> Tree:
    pale = [any_wrong and word.mistake not in (None, mistake) for word in tree.words]
    words = (
        w if w.pale == is_pale else replace(w, pale=is_pale)
        for w, is_pale in zip(tree.words, pale, strict=True)
    )
    arcs = (a if a.pale == pale[a.dependent] else replace(a, pale=not a.pale) for a in tree.arcs)
    return replace(tree, words=tuple(words), arcs=tuple(arcs))
