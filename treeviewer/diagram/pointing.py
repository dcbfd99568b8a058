"""The marks behind a selected word: on it, along its arcs, and around its head in each tree."""

from collections.abc import Callable, Sequence

from treeviewer.diagram.sentence.view import NO_ROW, SentenceView
from treeviewer.diagram.shapes import Box, Line, Shape, Spot

SpotsOf = Callable[[int], Sequence[Spot]]
"""One panel's spots of a row."""


def glow(spots_of: SpotsOf, row: int, colour: str = "selected") -> list[Shape]:
    edge = "note edge" if colour == "selected" else "arc"
    bands: list[Shape] = [Box(spot.bounds, colour, None, 5) for spot in spots_of(row) if spot.kind == "row"]
    return bands + [
        Line(spot.line.points, colour, 8) if spot.line else Box(spot.bounds, colour, edge, 5)
        for spot in spots_of(row)
        if spot.kind in ("word", "label")
    ]


def reversed_arcs(view: SentenceView, spots_of: SpotsOf, row: int) -> list[Shape]:
    """Where a system made the word the head of its gold head, the explanation is about that arc."""
    gold = view.trees[0]
    heads = (
        gold.words[arc.head].row
        for arc in gold.arcs
        if arc.head is not None
        and gold.words[arc.dependent].row == row
        and gold.words[arc.head].mistake == row
    )
    return [
        Line(spot.line.points, "selected", 8)
        for head in heads
        for spot in spots_of(head)
        if spot.line and spot.head_row == row
    ]


def outlined_heads(spots_of: SpotsOf, row: int) -> list[Shape]:
    """Trees that share a row of words outline both heads in it."""
    found: list[Spot] = []
    for label in spots_of(row):
        if label.head_row is not None and label.head_row != NO_ROW:
            words = [spot for spot in spots_of(label.head_row) if spot.kind == "word"]
            found += [spot for spot in words if spot.tree == label.tree] or words[:1]
    return [outline(spot) for spot in dict.fromkeys(found)]


def outline(spot: Spot) -> Box:
    return Box(spot.bounds.grown(1, 1) if spot.kind == "fold" else spot.bounds, None, "note edge", 5, (3, 2))
