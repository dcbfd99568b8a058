"""Where each arc of a tree leaves, runs and carries its label, so that no two labels overlap."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np
from msgspec import Struct

from treeviewer.base.text import visible
from treeviewer.diagram.sentence.view import Arc, Status, Tree
from treeviewer.diagram.shapes import CELL, LABEL, STRONG_LABEL, Box, Font, Measure, Rect, Shape, text_at
from treeviewer.diagram.theme import look_of

LEVEL = 21
TIGHT_LEVEL = 18
LABEL_HEIGHT = 17
NAME_LINE = 13
_PORT = 7
_FAN = 56  # The most room that a word's arcs take on one side of it.
_CORNER = 7
_CLEAR = 8  # Between a label and an arc that crosses its own, where there is room.
_LONG_ARC = 360
_OVERHANG = 20  # A wider label over the first or last word moves inwards.
_MAX_TEXT = 48


@lru_cache(maxsize=20_000)
def shown(text: str) -> str:
    return visible(text if len(text) <= _MAX_TEXT else text[: _MAX_TEXT - 1] + "…")


def label_font(status: Status) -> Font:
    return STRONG_LABEL if status.is_error else LABEL


def label_width(text: str, status: Status, measure: Measure) -> float:
    return measure(shown(text), label_font(status)) + (12 if status.is_error else 6)


def label_shapes(
    x: float, y: float, text: str, status: Status, measure: Measure, pale: bool = False
) -> tuple[Rect, list[Shape]]:
    look = look_of(status, pale)
    bounds = Rect.around(x, y, label_width(text, status, measure), LABEL_HEIGHT)
    if look.box == "none":
        box = Box(bounds.grown(0, -2), "paper")
    else:
        fill, dash = look.colour if look.box == "filled" else "paper", (2, 2) if look.box == "dotted" else ()
        box = Box(bounds, fill, look.colour, {"pill": LABEL_HEIGHT / 2, "square": 0}.get(look.box, 4), dash)
    return bounds, [box, text_at(x, y, shown(text), label_font(status), look.text, measure)]


class PlacedArc(Struct, frozen=True):
    arc: Arc
    head_x: float
    dependent_x: float
    level: int
    label_x: float


def level_heights(arcs: Sequence[PlacedArc], level: float = LEVEL) -> list[float]:
    """How far from the words each level runs, from level 0; and last, where the outermost's names end."""
    names = [0] * (max((placed.level for placed in arcs), default=0) + 1)
    for placed in arcs:
        names[placed.level] = max(names[placed.level], len(placed.arc.chosen_by))
    *heights, end = accumulate((level + NAME_LINE * count for count in names), initial=0.0)
    return [*heights, end - level]


def name_shapes(x: float, y: float, arc: Arc, direction: int, measure: Measure) -> list[Shape]:
    """The systems that chose an arc, on the outer side of its label."""
    shapes: list[Shape] = []
    for number, name in enumerate(arc.chosen_by[::direction]):
        middle = y + direction * (LABEL_HEIGHT / 2 + 1 + NAME_LINE * (number + 0.5))
        text = text_at(x, middle, shown(name), CELL, "faint" if arc.pale else "soft", measure)
        shapes += [Box(text.bounds.grown(2, 0), "paper"), text]
    return shapes


class ArcPlan:
    """The part of a tree's arcs that is known before the words have their places."""

    def __init__(self, tree: Tree, measure: Measure) -> None:
        self.tree = tree
        self.widths = [
            max(
                [
                    label_width(arc.text, arc.status, measure),
                    *(measure(shown(name), CELL) + 4 for name in arc.chosen_by),
                ]
            )
            for arc in tree.arcs
        ]
        self.ports = [[0.0, 0.0] for _ in tree.arcs]
        """For each arc, how far from their words' centres its head and dependent ends are."""
        self.reach = [0.0] * len(tree.words)
        middle = [word.start + word.end for word in tree.words]
        ends: dict[int, list[tuple[float, int, int]]] = defaultdict(list)
        for index, arc in enumerate(tree.arcs):
            if arc.head is None:
                ends[arc.dependent].append((0, index, 1))
                continue
            # Short arcs leave on the outside and long ones in the middle, so nested arcs never cross.
            pull = 1 / (middle[arc.head] - middle[arc.dependent] or 1e-9)
            ends[arc.dependent].append((pull, index, 1))
            ends[arc.head].append((-pull, index, 0))
        for word, found in ends.items():
            found.sort(key=lambda end: (end[0], end[1] if end[0] > 0 else -end[1]))
            centre = next((at for at, end in enumerate(found) if end[2]), (len(found) - 1) / 2)
            widest = max(centre, len(found) - 1 - centre, 1)
            step = min(_PORT, _FAN / widest)
            for at, (_, index, which) in enumerate(found):
                self.ports[index][which] = (at - centre) * step
            self.reach[word] = widest * step

    def distances(self, gap: float) -> list[tuple[int, int, float]]:
        """Pairs of words, the earlier first, with the distance that the label between them needs.

        `gap` is the room for the arc's two corners.
        """
        result = []
        for arc, width, (head, dependent) in zip(self.tree.arcs, self.widths, self.ports, strict=True):
            if arc.head is not None:
                forward = self.tree.words[arc.head].start < self.tree.words[arc.dependent].start
                room = width + gap + (head - dependent if forward else dependent - head)
                result.append((arc.head, arc.dependent, room) if forward else (arc.dependent, arc.head, room))
        return result

    def overhang(self) -> list[float]:
        """For each word, how far its root or stub label reaches to either side."""
        result = [0.0] * len(self.tree.words)
        for arc, width, ports in zip(self.tree.arcs, self.widths, self.ports, strict=True):
            if arc.head is None:
                result[arc.dependent] = max(result[arc.dependent], min(width / 2, _OVERHANG) + abs(ports[1]))
        return result

    def place(
        self, centres: Sequence[float], direction: int, margins: tuple[float, float]
    ) -> list[PlacedArc]:
        """Place the arcs, shortest first, each one level above all that it overlaps."""
        arcs, ends, extents = self.tree.arcs, [], []
        for arc, width, (head, dependent) in zip(arcs, self.widths, self.ports, strict=True):
            x = centres[arc.dependent] + direction * dependent
            start = x if arc.head is None else centres[arc.head] + direction * head
            ends.append((start, x))
            if arc.head is None:
                left = min(max(x - width / 2, margins[0]), margins[1] - width)
                extents.append((left - 1, left + width + 1))
            else:
                extents.append((min(start, x), max(start, x)))
        edges = sorted({x for extent in extents for x in extent})
        heights = np.zeros(len(edges), np.int32)
        levels = [0] * len(arcs)
        for index in sorted(
            range(len(arcs)), key=lambda i: (arcs[i].head is None, extents[i][1] - extents[i][0])
        ):
            under = slice(bisect_left(edges, extents[index][0]), bisect_right(edges, extents[index][1]))
            heights[under] = levels[index] = int(heights[under].max()) + 1
        uprights = sorted((x, level) for pair, level in zip(ends, levels, strict=True) for x in pair)
        return [
            PlacedArc(
                arc,
                *pair,
                level,
                sum(extent) / 2 if arc.head is None else _label_place(pair, level, width, uprights),
            )
            for arc, pair, extent, level, width in zip(arcs, ends, extents, levels, self.widths, strict=True)
        ]


def _label_place(
    ends: tuple[float, float], level: int, width: float, uprights: list[tuple[float, int]]
) -> float:
    """The middle of the arc, or near the dependent of a long one; aside where another arc would cut it."""
    head, dependent = ends
    if head == dependent:
        return head
    step = min(abs(head - dependent), max(_LONG_ARC, width + 2 * _CORNER)) / 2
    wanted = dependent + (step if head > dependent else -step)
    half = width / 2 + 2
    low, high = min(ends) + half, max(ends) - half
    near = uprights[
        bisect_left(uprights, (wanted - 3 * width, 0)) : bisect_right(uprights, (wanted + 3 * width, 0))
    ]
    crossing = [x for x, height in near if height > level]
    if not crossing or low > high:
        return wanted

    def clearance(x: float) -> float:
        return min(max(min(abs(x - other) for other in crossing) - width / 2, 0), _CLEAR)

    beside = (x + side * (width / 2 + _CLEAR) for x in crossing for side in (-1, 1))
    between = (sum(pair) / 2 for pair in pairwise(crossing))
    places = (min(max(x, low), high) for x in (wanted, *beside, *between))
    return min(places, key=lambda x: (-round(clearance(x), 3), abs(x - wanted)))
