"""Showing a part of a sentence. A column is a gold word's place in it, from 0."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection
from itertools import groupby, pairwise

from treeviewer.base.errors import counted
from treeviewer.base.records import replace
from treeviewer.diagram.sentence.view import NO_ROW, Arc, Fold, SentenceView, Status, Tree, Word

_INSET = 0.1  # Of a fold on the shared axis, so that the tokens beside it can reach a little over their edge.
_LONGEST_FOLD_TEXT = 28


def columns_of(word: Word, size: float = math.inf) -> range:
    """The columns that a word stands on, of so many."""
    first = int(min(max(word.start, 0), size - 1))
    return range(first, int(min(max(math.ceil(word.end), first + 1), size)))


def gold_length(view: SentenceView) -> int:
    return sum(word.row != NO_ROW for word in view.trees[0].words)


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
            gaps.append(Word(NO_ROW, "…", run[0] + _INSET, run[-1] + 1 - _INSET, Status.UNSCORED, cells))
    trees = tuple(_part(tree, columns, errors, gaps) for tree in view.trees)
    return _with_trees(view, trees, columns)


def _with_trees(view: SentenceView, trees: tuple[Tree, ...], columns: Collection[int]) -> SentenceView:
    """Without the notes on words that are not shown."""
    marks = tuple(
        m
        for m in view.marks
        if m.row is None or any(c in columns for c in range(int(m.start), math.ceil(m.end)))
    )
    return replace(view, trees=trees, marks=marks)


def _part(tree: Tree, columns: Collection[int], errors: Collection[int] | None, gaps: list[Word]) -> Tree:
    def visible(word: Word) -> bool:
        return any(column in columns for column in columns_of(word))

    kept = [index for index, word in enumerate(tree.words) if visible(word)]
    place = {old: new for new, old in enumerate(kept)}
    arcs: list[Arc] = []
    for arc in tree.arcs:
        in_focus = errors is None or columns_of(tree.words[arc.dependent]).start in errors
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


def fold_to(
    view: SentenceView,
    kept: Collection[int],
    lines_of: Callable[[range], tuple[str, ...]],
    *,
    pale_arcs: bool = True,
) -> SentenceView:
    """Each run of other columns becomes a fold, on which the wrong arcs from its words start."""
    size, forms = gold_length(view), [word.form for word in view.trees[0].words]
    edges = [-1, *sorted(kept), size]
    folds = []
    for run in (range(before + 1, after) for before, after in pairwise(edges) if before + 1 < after):
        text = " ".join(forms[run.start : run.stop])
        form = (
            text
            if len(text) <= _LONGEST_FOLD_TEXT
            else f"{text[: _LONGEST_FOLD_TEXT // 2].rstrip()} … {text[-_LONGEST_FOLD_TEXT // 2 :].lstrip()}"
        )
        fold = Fold(run, lines_of(run), 0)
        folds.append(Word(NO_ROW, form, run.start + _INSET, run.stop - _INSET, Status.UNSCORED, fold=fold))
    return _with_trees(view, tuple(_folded(tree, kept, size, folds, pale_arcs) for tree in view.trees), kept)


def _folded(tree: Tree, kept: Collection[int], size: int, folds: list[Word], pale_arcs: bool) -> Tree:
    if not tree.words:
        return tree
    starts = [fold.start - _INSET for fold in folds]
    words, place, inside = list[Word](), dict[int, int](), dict[int, int]()
    for index, word in enumerate(tree.words):
        columns = columns_of(word, size)
        if (first := next((column for column in columns if column in kept), None)) is None:
            inside[index] = bisect_right(starts, columns.start) - 1
            continue
        if len(columns) > 1:  # A system's token may reach into a fold, and is drawn beside it.
            stop = next((column for column in range(first, columns.stop) if column not in kept), columns.stop)
            word = replace(
                word, start=max(word.start, first - _INSET / 2), end=min(word.end, stop + _INSET / 2)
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
        elif arc.status.is_error and (pale_arcs or not arc.pale):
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
