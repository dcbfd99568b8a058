"""One tree's arcs in box characters. The arcs from one head share a stem, which saves columns."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from msgspec import Struct

from treeviewer.diagram.layouts.rows import lanes

_LIGHT, _HEAVY = 1, 2
_UP, _DOWN, _LEFT, _RIGHT = range(4)
_WAYS = {
    "UP": (_UP,),
    "DOWN": (_DOWN,),
    "LEFT": (_LEFT,),
    "RIGHT": (_RIGHT,),
    "VERTICAL": (_UP, _DOWN),
    "HORIZONTAL": (_LEFT, _RIGHT),
}
_ROUNDED = str.maketrans("┌┐└┘", "╭╮╰╯")
_DASHED = str.maketrans("━┃─│", "╍╏╌╎")


class Pen(Struct, frozen=True):
    heavy: bool
    dashed: bool
    style: str


class Stroke(Struct, frozen=True):
    """An arc between two lines of text."""

    dependent: int
    head: int | None
    pen: Pen
    is_stub: bool = False


@cache
def _characters() -> dict[tuple[int, ...], str]:
    """By the weights of their four arms, read from names such as `DOWN LIGHT AND RIGHT HEAVY`."""
    found = {}
    for character in map(chr, range(0x2500, 0x2580)):
        name = unicodedata.name(character).removeprefix("BOX DRAWINGS ")
        if set(name.split()) <= {*_WAYS, "LIGHT", "HEAVY", "AND"}:
            arms, weight = [0] * 4, _LIGHT
            for part in map(str.split, name.split(" AND ")):
                weight = _HEAVY if "HEAVY" in part else _LIGHT if "LIGHT" in part else weight
                for way in (way for word in part for way in _WAYS.get(word, ())):
                    arms[way] = weight
            found[tuple(arms)] = character.translate(_ROUNDED)
    return found


def _depths(strokes: Sequence[Stroke]) -> dict[int, int]:
    """Lines that no root leads to, as in a cycle, have none."""
    under = defaultdict(list)
    for stroke in strokes:
        under[stroke.head].append(stroke.dependent)
    depths = dict.fromkeys(under[None], 0)
    queue = list(depths)
    for line in queue:
        for dependent in under[line]:
            if dependent not in depths:
                depths[dependent] = depths[line] + 1
                queue.append(dependent)
    return depths


def draw_arcs(strokes: Sequence[Stroke], lines: int, *, left: bool, step: int) -> list[list[tuple[str, str]]]:
    """For each line its characters with their styles. The arrows point away from the side given."""
    combs: dict[tuple[int, Pen], list[int]] = {}
    for stroke in strokes:
        if stroke.head is not None:
            combs.setdefault((stroke.head, stroke.pen), [stroke.head]).append(stroke.dependent)
    keys, depths = list(combs), _depths(strokes)
    spans = [(min(ends), max(ends)) for ends in combs.values()]
    # Deeper heads run nearer the words, so that the outermost stem on a line is that of the word's own head.
    order = sorted(
        range(len(keys)), key=lambda i: (-depths.get(keys[i][0], lines), spans[i][1] - spans[i][0])
    )
    columns = [lane * step for lane in lanes(spans, order)]
    width = max(columns, default=1) + 2
    inwards, outwards = (_RIGHT, _LEFT) if left else (_LEFT, _RIGHT)
    arms: dict[tuple[int, int], list[int]] = defaultdict(lambda: [0] * 4)
    pens: dict[tuple[int, int], Pen] = {}

    def mark(line: int, column: int, pen: Pen, *ways: int) -> None:
        for way in ways:
            arms[line, column][way] = max(arms[line, column][way], _HEAVY if pen.heavy else _LIGHT)
        if pen.heavy >= pens.get((line, column), pen).heavy:
            pens[line, column] = pen

    shafts = {s.dependent: (2 if s.is_stub else width, s.pen) for s in strokes if s.head is None}
    joins, feet = set[tuple[int, int]](), []
    for (head, pen), ends, (first, last), column in zip(keys, combs.values(), spans, columns, strict=True):
        for line in range(first, last):
            mark(line, column, pen, _DOWN)
            mark(line + 1, column, pen, _UP)
        joins |= {(line, column) for line in ends}
        shafts |= dict.fromkeys(ends[1:], (column, pen))
        feet.append((head, column, pen))
    # A stem that only passes a line is drawn over it, so that a crossing is not read as a join.
    passing = set(arms) - joins
    # An arrow's shaft keeps its own look, and the stems that leave its word start from it.
    runs = [(line, 0, reach, pen) for line, (reach, pen) in shafts.items()]
    runs += [(line, shafts.get(line, (0,))[0], reach, pen) for line, reach, pen in feet]
    for line, start, reach, pen in runs:
        for column in range(start, min(reach + 1, width)):
            ways = [inwards] if column > start or not start else []
            if column < reach:
                ways.append(outwards)
            if ways and (line, column) not in passing:
                mark(line, column, pen, *ways)
    grid = [[(" ", "")] * width for _ in range(lines)]
    for (line, column), found in arms.items():
        character, pen = _characters()[tuple(found)], pens[line, column]
        grid[line][column] = character.translate(_DASHED) if pen.dashed else character, pen.style
    for stroke in strokes:
        grid[stroke.dependent][0] = "►" if left else "◄", stroke.pen.style
    return [row[::-1] for row in grid] if left else grid
