"""What a layout is made of: plain shapes in pixels, with colours and fonts by name."""

import math
import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct, field

from treeviewer.base.records import replace
from treeviewer.diagram.sentence.view import EmptyNode


class Font(Struct, frozen=True):
    size: int
    bold: bool = False
    cjk_language: str = ""


Measure = Callable[[str, Font], float]
Point = tuple[float, float]

WORD = Font(15)
STRONG_WORD = Font(15, True)
LABEL = Font(12)
STRONG_LABEL = Font(12, True)
CELL = Font(11)
STRONG_CELL = Font(11, True)
TITLE = Font(13, True)
NOTE = Font(13)
SMALLEST = CELL.size
BASELINE = 0.35  # Under the middle of a text, in its size.
CORNER = 7.0
BOX_EDGE = 1.1
# Besides m and w: Armenian; Tamil to Sinhala; Myanmar, Georgian and Ethiopic.
_BROAD = re.compile("[mw\u0530-\u058f\u0b80-\u0dff\u1000-\u139f]")


@lru_cache(maxsize=20_000)
def estimated_width(text: str, font: Font) -> float:
    """A generous measure, for where the fonts are not known: in a terminal."""
    ems = (
        1.0 if unicodedata.east_asian_width(c) in "WF" else 0.72 if c.isupper() or _BROAD.match(c) else 0.52
        for c in text
    )
    return sum(ems) * font.size * (1.1 if font.bold else 1)


class Rect(NamedTuple):
    """A tuple, unlike the other records, so that numpy takes a list of them as an array."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, x: float, y: float, width: float, height: float) -> "Rect":
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def grown(self, x: float, y: float) -> "Rect":
        return Rect(self.left - x, self.top - y, self.right + x, self.bottom + y)

    def overlaps(self, other: "Rect") -> bool:
        return (
            self.left < other.right
            and other.left < self.right
            and self.top < other.bottom
            and other.top < self.bottom
        )

    def contains(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


class Text(Struct, frozen=True):
    """One line of text, filling its bounds."""

    bounds: Rect
    text: str
    font: Font
    colour: str
    from_left: bool = False
    """Whether it keeps to its left edge, and not its middle, in a font of another width."""


class Box(Struct, frozen=True):
    bounds: Rect
    fill: str | None
    stroke: str | None = None
    radius: float = 4
    dash: tuple[float, ...] = ()


class Line(Struct, frozen=True):
    """A line through the points, with rounded corners; an arrow's tip is the last point."""

    points: tuple[Point, ...]
    colour: str
    width: float = 1
    dash: tuple[float, ...] = ()
    arrow: bool = False

    @property
    def bounds(self) -> Rect:
        xs, ys = zip(*self.points, strict=False)
        return Rect(min(xs) - 5, min(ys) - 5, max(xs) + 5, max(ys) + 5)

    def shaft_and_head(self) -> tuple[tuple[Point, ...], tuple[Point, ...]]:
        """The points of the stroke, and those of any arrowhead's triangle."""
        if not self.arrow:
            return self.points, ()
        before, tip, size = self.points[-2], self.points[-1], 5 + self.width
        x, y = towards(tip, before, size, math.inf)
        dx, dy = (y - tip[1]) / 2, (tip[0] - x) / 2
        return (*self.points[:-1], towards(tip, before, size - 1, 1)), (
            tip,
            (x - dx, y - dy),
            (x + dx, y + dy),
        )


def towards(start: Point, end: Point, distance: float, most: float = 0.5) -> Point:
    """The point at this distance on the way, or at the `most` share of it."""
    length = math.dist(start, end)
    share = min(distance / length, most) if length else 0
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


Shape = Text | Box | Line


class Spot(Struct, frozen=True):
    """Something that can be pointed at: a word, a fold, an arc's label or a callout."""

    kind: str
    bounds: Rect
    row: int
    tree: int = 0
    head_row: int | None = None
    line: Line | None = None
    uid: str = ""
    columns: range = range(0)
    """The gold words, from 0, that a fold hides."""
    node: EmptyNode | None = None
    tree_name: str = ""
    """Whose word or arc it is. The difference layout draws several systems as one tree."""


class TreeHeading(Struct, frozen=True):
    """A tree's name. On screen it stays in view while the tree scrolls."""

    name: str
    scores: str
    top: float
    bottom: float


class Panel(Struct):
    width: float = 0
    height: float = 0
    back: list[Shape] = field(default_factory=list)
    lines: list[Shape] = field(default_factory=list)
    front: list[Shape] = field(default_factory=list)
    spots: list[Spot] = field(default_factory=list)
    headings: list[TreeHeading] = field(default_factory=list)

    @property
    def shapes(self) -> list[Shape]:
        return self.back + self.lines + self.front

    def spots_of(self, row: int) -> list[Spot]:
        return [spot for spot in self.spots if spot.row == row]


def text_at(x: float, y: float, text: str, font: Font, colour: str, measure: Measure) -> Text:
    """A text centred on a point."""
    return Text(Rect.around(x, y, measure(text, font), font.size + 2), text, font, colour)


def text_from(x: float, y: float, text: str, font: Font, colour: str, measure: Measure) -> Text:
    return replace(text_at(x + measure(text, font) / 2, y, text, font, colour, measure), from_left=True)


def in_language(shapes: list[Shape], cjk_language: str) -> list[Shape]:
    """With that language's shapes for Han characters. They are equally wide in all."""
    return [
        replace(shape, font=replace(shape.font, cjk_language=cjk_language))
        if cjk_language and isinstance(shape, Text)
        else shape
        for shape in shapes
    ]


def wrap(text: str, width: float, font: Font, measure: Measure) -> list[str]:
    """Break at spaces, and inside a word only where it is too long, as in Chinese or Thai."""
    lines: list[str] = []
    for paragraph in text.splitlines() or [""]:
        line = ""
        for word in paragraph.split(" "):
            if line and measure(f"{line} {word}", font) > width:
                lines.append(line)
                line = ""
            line = f"{line} {word}" if line else word
            while len(line) > 1 and measure(line[:400], font) > width:
                cut = next(n for n in range(2, len(line) + 1) if measure(line[:n], font) > width) - 1
                lines.append(line[:cut])
                line = line[cut:]
        lines.append(line)
    return lines
