"""Hiding runs of a sentence's words in folds. A column is a gold word's place, from 0."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection
from itertools import pairwise

from treeviewer.base.records import replace
from treeviewer.diagram.sentence.view import (
    NO_ROW,
    Fold,
    SentenceView,
    Status,
    Tree,
    Word,
    columns_of,
    gold_length,
)

INSET = 0.1  # Of a fold on the shared axis, so that the tokens beside it can reach a little over their edge.


def fold_to(
    view: SentenceView,
    kept: Collection[int],
    lines_of: Callable[[range], tuple[str, ...]],
) -> SentenceView:
    """Each run of other columns becomes a fold. An arc from a folded head starts on it."""
    size, forms = gold_length(view), [word.form for word in view.trees[0].words]
    edges = [-1, *sorted(kept), size]
    folds = []
    for run in (range(before + 1, after) for before, after in pairwise(edges) if before + 1 < after):
        form, fold = " ".join(forms[run.start : run.stop]), Fold(run, lines_of(run), 0)
        folds.append(Word(NO_ROW, form, run.start + INSET, run.stop - INSET, Status.UNSCORED, fold=fold))
    return with_trees(view, tuple(_folded(tree, kept, size, folds) for tree in view.trees), kept)


def _folded(tree: Tree, kept: Collection[int], size: int, folds: list[Word]) -> Tree:
    if not tree.words:
        return tree
    starts = [fold.start - INSET for fold in folds]
    words, place, inside = list[Word](), dict[int, int](), dict[int, int]()
    for index, word in enumerate(tree.words):
        columns = columns_of(word, size)
        if (first := next((column for column in columns if column in kept), None)) is None:
            inside[index] = bisect_right(starts, columns.start) - 1
            continue
        if len(columns) > 1:  # A system's token may reach into a fold, and is drawn beside it.
            stop = next((column for column in range(first, columns.stop) if column not in kept), columns.stop)
            word = replace(
                word, start=max(word.start, first - INSET / 2), end=min(word.end, stop + INSET / 2)
            )
        place[index] = len(words)
        words.append(word)
    arcs, wrong = [], Counter[int]()
    for arc in tree.arcs:
        if arc.dependent in inside:
            wrong[inside[arc.dependent]] += arc.status.is_error
        elif arc.head is None or arc.head in place:
            head = None if arc.head is None else place[arc.head]
            arcs.append(replace(arc, dependent=place[arc.dependent], head=head))
        else:
            arcs.append(replace(arc, dependent=place[arc.dependent], head=len(words) + inside[arc.head]))
    brackets = []
    for bracket in tree.brackets:
        if (hidden := next((inside[member] for member in bracket.members if member in inside), None)) is None:
            brackets.append(replace(bracket, members=tuple(place[member] for member in bracket.members)))
        else:
            wrong[hidden] += bracket.status.is_error
    matched = {at for index, at in inside.items() if tree.words[index].matched}
    words += [
        replace(word, matched=at in matched, fold=word.fold and replace(word.fold, wrong=wrong[at]))
        for at, word in enumerate(folds)
    ]
    breaks = tuple(place[index] for index in tree.breaks if index in place)
    return replace(tree, words=tuple(words), arcs=tuple(arcs), brackets=tuple(brackets), breaks=breaks)


def with_trees(view: SentenceView, trees: tuple[Tree, ...], columns: Collection[int]) -> SentenceView:
    """The view with these trees, and without the notes on words that are not shown."""
    marks = tuple(
        m
        for m in view.marks
        if m.row is None or any(c in columns for c in range(int(m.start), math.ceil(m.end)))
    )
    return replace(view, trees=trees, marks=marks)
