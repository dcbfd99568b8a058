"""A whole figure for export: the panels with their headings, the legend and the caption."""

from msgspec import Struct

from treeviewer.base.records import replace
from treeviewer.base.text import visible
from treeviewer.diagram.layouts.arc_drawing import heading_shapes
from treeviewer.diagram.layouts.columns import MARGIN
from treeviewer.diagram.layouts.layout import HEADING, Settings, rows_of
from treeviewer.diagram.layouts.registry import layout_named
from treeviewer.diagram.legend import legend
from treeviewer.diagram.options import PIXELS_PER_CM, READABLE_POINTS, FigureOptions
from treeviewer.diagram.pointing import glow, outlined_heads, reversed_arcs
from treeviewer.diagram.sentence.view import SentenceView, Tree
from treeviewer.diagram.shapes import (
    CELL,
    LABEL,
    NOTE,
    SMALLEST,
    TITLE,
    Font,
    Line,
    Measure,
    Shape,
    Spot,
    Text,
    TreeHeading,
    in_language,
    text_from,
    wrap,
)
from treeviewer.project.printing import CENTIMETRES

_LEAST_TEXT_WIDTH = 290  # Under a very narrow tree, legend and caption would take a line for every word.
_SCROLLED_WIDTH = 800  # A wider figure is scrolled on a web page, from where its sentence starts.


class Figure(Struct, frozen=True):
    width: float
    height: float
    parts: list[tuple[float, float, list[Shape]]]
    """Shapes, with how far they are moved."""
    title: str
    cjk_language: str = ""
    signature: str = ""
    spots: tuple[tuple[float, Spot], ...] = ()
    """With how far to the right their panels are."""
    trees: tuple[Tree, ...] = ()
    """As they are drawn."""

    @property
    def texts(self) -> list[Text]:
        return [shape for _, _, shapes in self.parts for shape in shapes if isinstance(shape, Text)]

    def scale(self, options: FigureOptions) -> float:
        """The factor that fits the preset width. Only on a slide is a figure enlarged, up to twice."""
        if options.width is None:
            return 1
        return min(
            CENTIMETRES[options.width] * PIXELS_PER_CM / self.width, 2 if options.width == "slide" else 1
        )

    def warning(self, options: FigureOptions) -> str | None:
        points = SMALLEST * 0.75 * self.scale(options)
        if options.width is None or points >= READABLE_POINTS[options.width]:
            return None
        has_columns = layout_named(options.style.layout).is_tall and options.style.rows != ()
        remedy = "Leave out the lemmas and tags" if has_columns else "Fold more of the sentence"
        return (
            f"At this width the smallest text is {points:.1f} pt, but readable text needs "
            f"{READABLE_POINTS[options.width]:.0f} pt. {remedy}, or choose a wider preset."
        )


def compose(view: SentenceView, options: FigureOptions, measure: Measure) -> Figure:
    view = options.cropped(view, measure)
    has_headings = options.title or any(tree.scores for tree in view.trees)
    if not options.title:
        view = replace(view, trees=tuple(replace(tree, name="") for tree in view.trees))
    style, heading_room = options.style, HEADING if has_headings else 4
    settings = Settings(measure, style.rows, style.notes, heading=heading_room, widest=options.widest)
    layout = layout_named(style.layout)
    panels, drawn = layout.lay_out(view, settings), layout.as_drawn(view)
    parts: list[tuple[float, float, list[Shape]]] = []
    spots: list[tuple[float, Spot]] = []
    width, y = 0.0, panels[0].height

    def indent(right: float, room: float) -> float:
        """Names, legend and captions are in view with the first words, also of a right-to-left sentence."""
        starts_at_right = view.right_to_left and not layout.is_tall and room > _SCROLLED_WIDTH
        return max(room - right, 0) if starts_at_right else 0

    for panel in panels:
        headings = [
            shape
            for heading in panel.headings
            for shape in _fitted(heading if options.title else replace(heading, name=""), options, measure)
        ]
        rule: list[Shape] = [Line(((0, 6), (0, y - 6)), "rule")] if width else []
        if (row := view.selected) is not None:
            panel.back += glow(panel.spots_of, row) + reversed_arcs(view, panel.spots_of, row)
            panel.back += outlined_heads(panel.spots_of, row)
        right = max((shape.bounds.right + MARGIN for shape in headings), default=0)
        parts += [(width, 0, [*rule, *panel.shapes]), (width + indent(right, panel.width), 0, headings)]
        spots += [(width - options.trim, spot) for spot in panel.spots]
        width += max(panel.width, right)
    room = max(width, _LEAST_TEXT_WIDTH)

    def write(text: str, font: Font, colour: str) -> None:
        nonlocal width, y
        for line in wrap(text, room - 2 * MARGIN, font, measure) if text else ():
            shape = text_from(MARGIN, font.size - 4, visible(line), font, colour, measure)
            parts.append((indent(shape.bounds.right + MARGIN, room), y, [shape]))
            width, y = max(width, shape.bounds.right + MARGIN), y + font.size + 5
        y += 4 if text else 0

    write(options.translation_of(view), NOTE, "ink")
    key = legend(drawn, room, measure, panels=panels, rows=rows_of(drawn, style.rows))
    if options.legend and key.shapes:
        parts.append((indent(key.width, room), y, key.shapes))
        width, y = max(width, key.width), y + key.height + 4
    write(view.caption if options.caption is None else options.caption, NOTE, "ink")
    write(options.footer(view), CELL, "soft")
    parts = [
        (left - options.trim, top, in_language(shapes, view.cjk_language)) for left, top, shapes in parts
    ]
    title = visible(f"Sentence {view.name}")
    width -= 2 * options.trim
    return Figure(
        width, y, parts, title, view.cjk_language, visible(view.signature), tuple(spots), drawn.trees
    )


def _fitted(heading: TreeHeading, options: FigureOptions, measure: Measure) -> list[Shape]:
    """A long heading is shortened before it makes the whole figure unreadable."""
    room = options.widest - 2 * MARGIN - measure(heading.scores, LABEL) - 10
    name = heading.name
    name = name if measure(name, TITLE) <= room else name.removesuffix(" where different")
    while len(name) > 12 and measure(name, TITLE) > room:
        name = name[:-2] + "…"
    return heading_shapes(replace(heading, name=name), MARGIN, heading.top, measure)
