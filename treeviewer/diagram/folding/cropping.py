"""Crops that cut words out of a figure and leave dots. A column is a gold word's place, from 0."""

from collections.abc import Collection
from itertools import groupby

from treeviewer.base.errors import counted
from treeviewer.base.records import replace
from treeviewer.diagram.folding.hiding import INSET, with_trees
from treeviewer.diagram.sentence.view import (
    NO_ROW,
    Arc,
    SentenceView,
    Status,
    Tree,
    Word,
    columns_of,
    gold_length,
    noted_columns,
)


def error_columns(view: SentenceView, also: Collection[int] = ()) -> dict[int, set[int]]:
    """For each column with an error, the columns that it takes to see it: the word and its heads."""
    needed: dict[int, set[int]] = {}
    for tree in view.trees:
        for arc in tree.arcs:
            own = columns_of(tree.words[arc.dependent])
            if arc.status.is_error or own.start in also:
                heads = () if arc.head is None else columns_of(tree.words[arc.head])
                needed.setdefault(own.start, set()).update(own, heads)
    return needed


def crop(view: SentenceView, first: int, last: int) -> SentenceView:
    """Only the gold words with these IDs. Arcs from outside become stubs."""
    return _keep(view, range(first - 1, last))


def crop_to_errors(view: SentenceView) -> SentenceView:
    needed = {column for columns in error_columns(view).values() for column in columns}
    shown = needed | noted_columns(view)
    return crop(view, min(shown) + 1, max(shown) + 1) if needed else view


def crop_to_words(view: SentenceView, errors: Collection[int] | None = None) -> SentenceView:
    """Only the words in these columns, or else all errors, with their heads. Dots stand for the rest."""
    needed = error_columns(view, errors or ())
    shown = set(needed if errors is None else errors)
    if not shown:
        return view
    columns = {column for error in shown for column in needed.get(error, [error])}
    return _keep(view, columns | noted_columns(view), with_counts=True)


def _keep(view: SentenceView, columns: Collection[int], *, with_counts: bool = False) -> SentenceView:
    wrong = error_columns(view)
    gaps = []
    for kept, group in groupby(range(gold_length(view)), columns.__contains__):
        if not kept:
            run = list(group)
            hidden = sum(column in wrong for column in run) if with_counts else 0
            cells = {"note": counted(hidden, "error")} if hidden else {}
            gaps.append(Word(NO_ROW, "…", run[0] + INSET, run[-1] + 1 - INSET, Status.UNSCORED, cells))
    trees = tuple(_part(tree, columns, gaps) for tree in view.trees)
    return with_trees(view, trees, columns)


def _part(tree: Tree, columns: Collection[int], gaps: list[Word]) -> Tree:
    def visible(word: Word) -> bool:
        return any(column in columns for column in columns_of(word))

    kept = [index for index, word in enumerate(tree.words) if visible(word)]
    place = {old: new for new, old in enumerate(kept)}
    arcs: list[Arc] = []
    for arc in tree.arcs:
        if arc.dependent in place:
            outside = arc.head is not None and arc.head not in place
            stub = tree.words[arc.head].form if outside and arc.head is not None else arc.stub
            arcs.append(
                replace(
                    arc,
                    dependent=place[arc.dependent],
                    head=place.get(-1 if arc.head is None else arc.head),
                    stub=stub,
                )
            )
    brackets = tuple(
        replace(bracket, members=tuple(place[member] for member in bracket.members))
        for bracket in tree.brackets
        if all(member in place for member in bracket.members)
    )
    words = [tree.words[index] for index in kept]
    # A system word can reach into folded text, and then takes the place of the dots.
    free = [gap for gap in gaps if not any(word.start < gap.end and gap.start < word.end for word in words)]
    breaks = tuple(place[index] for index in tree.breaks if index in place)
    return replace(tree, words=(*words, *free), arcs=tuple(arcs), brackets=brackets, breaks=breaks)
