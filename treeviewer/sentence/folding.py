"""Showing a part of a sentence: a span, or only what is wrong."""

import math
from collections.abc import Collection
from dataclasses import replace
from itertools import groupby

from treeviewer.base.errors import counted
from treeviewer.sentence.view import NO_ROW, Arc, SentenceView, Status, Tree, Word


def _columns(word: Word) -> range:
    """The gold words, from 0, that a word stands on."""
    first = max(math.floor(word.start), 0)
    return range(first, max(math.ceil(word.end), first + 1))


def gold_length(view: SentenceView) -> int:
    return sum(word.row != NO_ROW for word in view.trees[0].words)


def error_columns(view: SentenceView, also: Collection[int] = ()) -> dict[int, set[int]]:
    """For each column with an error, the columns that it takes to see it: the word and its heads."""
    needed: dict[int, set[int]] = {}
    for tree in view.trees:
        for arc in tree.arcs:
            own = _columns(tree.words[arc.dependent])
            if arc.status.is_error or own.start in also:
                heads = () if arc.head is None else _columns(tree.words[arc.head])
                needed.setdefault(own.start, set()).update(own, heads)
    return needed


def crop(view: SentenceView, first: int, last: int) -> SentenceView:
    """Only the gold words with these IDs. Arcs from outside become stubs."""
    return _keep(view, range(first - 1, last), None)


def crop_to_errors(view: SentenceView) -> SentenceView:
    needed = {column for columns in error_columns(view).values() for column in columns}
    return crop(view, min(needed) + 1, max(needed) + 1) if needed else view


def fold(view: SentenceView, errors: Collection[int] | None = None) -> SentenceView:
    """Only the words in these columns, or else all errors, with their heads. The rest folds away."""
    needed = error_columns(view, errors or ())
    shown = set(needed if errors is None else errors)
    if not shown:
        return view
    return _keep(view, {column for error in shown for column in needed.get(error, [error])}, shown)


def _keep(view: SentenceView, columns: Collection[int], errors: Collection[int] | None) -> SentenceView:
    wrong = error_columns(view)
    gaps = []
    for kept, group in groupby(range(gold_length(view)), columns.__contains__):
        if not kept:
            run = list(group)
            hidden = 0 if errors is None else sum(column in wrong for column in run)
            cells = {"note": counted(hidden, "error")} if hidden else {}
            gaps.append(Word(NO_ROW, "…", run[0] + 0.1, run[-1] + 0.9, Status.UNSCORED, cells))
    trees = tuple(_part(tree, columns, errors, gaps) for tree in view.trees)
    marks = tuple(
        m
        for m in view.marks
        if m.row is None or any(c in columns for c in range(int(m.start), math.ceil(m.end)))
    )
    return replace(view, trees=trees, marks=marks)


def _part(tree: Tree, columns: Collection[int], errors: Collection[int] | None, gaps: list[Word]) -> Tree:
    def visible(word: Word) -> bool:
        return any(column in columns for column in _columns(word))

    kept = [index for index, word in enumerate(tree.words) if visible(word)]
    place = {old: new for new, old in enumerate(kept)}
    arcs: list[Arc] = []
    for arc in tree.arcs:
        in_focus = errors is None or _columns(tree.words[arc.dependent]).start in errors
        if arc.dependent in place and in_focus:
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
