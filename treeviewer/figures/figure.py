"""A whole figure for export: the panels with their headings, the legend and the caption."""

from dataclasses import dataclass, field, replace

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.text import visible
from treeviewer.figures.arcs import label_shapes, label_width
from treeviewer.figures.columns import MARGIN
from treeviewer.figures.layout import HEADING, Style, lay_out
from treeviewer.figures.shapes import (
    CELL,
    LABEL,
    NOTE,
    SMALLEST,
    TITLE,
    Box,
    Font,
    Heading,
    Line,
    Measure,
    Panel,
    Shape,
    in_language,
    text_from,
    wrap,
)
from treeviewer.figures.theme import LOOKS
from treeviewer.sentence.folding import crop, crop_to_errors, fold, gold_length
from treeviewer.sentence.view import SentenceView, Status

# Each width in centimetres, with the smallest type in points that is readable there.
WIDTHS = {"column": (7.7, 6.0), "page": (16.0, 6.0), "slide": (30.0, 12.0)}
WIDTH_TITLES = {"column": "ACL column (7.7 cm)", "page": "Page (16 cm)", "slide": "Slide (30 cm)"}
PIXELS_PER_CM = 96 / 2.54
_ROW = 24


@dataclass(frozen=True)
class FigureOptions:
    style: Style = field(default_factory=lambda: Style("stacked"))
    crop: str | int | tuple[int, int] | None = None
    """`errors`; `focus`; a gold word's ID, for it and its heads; or the IDs of the first and last word."""
    legend: bool = True
    scores: bool = True
    """With them come the sentence's id and the signature."""
    caption: str | None = None
    """In place of the sentence's own."""
    greyscale: bool = False
    transparent: bool = False
    dpi: int = 192
    width: str | None = None
    outlines: bool = True
    """Whether SVG draws the letters itself, and so needs no fonts."""
    matches: bool = True
    """Whether the words that a query matches are marked."""

    def __post_init__(self) -> None:
        if self.width not in (None, *WIDTHS):
            raise TreeviewerError(f"{self.width!r} is no width. Use {', '.join(WIDTHS)}.")
        if not isinstance(self.crop, tuple | int) and self.crop not in (None, "errors", "focus"):
            raise TreeviewerError(f"{self.crop!r} is no crop. Use errors, focus, or the first and last ID.")
        if not 10 <= self.dpi <= 100_000:
            raise TreeviewerError("The resolution must be between 10 and 100,000 dpi.")

    def cropped(self, view: SentenceView) -> SentenceView:
        if not self.matches:
            trees = (
                replace(tree, words=tuple(replace(w, matched=False) for w in tree.words))
                for tree in view.trees
            )
            view = replace(view, trees=tuple(trees))
        if not isinstance(self.crop, tuple | int):
            return view if self.crop is None else fold(view) if self.crop == "focus" else crop_to_errors(view)
        first, last = (self.crop, self.crop) if isinstance(self.crop, int) else self.crop
        if not 1 <= first <= last or first > gold_length(view):
            raise TreeviewerError(
                f"Cannot crop to words {first} to {last}: the sentence has {gold_length(view)}."
            )
        return fold(view, [first - 1]) if isinstance(self.crop, int) else crop(view, first, last)


@dataclass(frozen=True)
class Figure:
    width: float
    height: float
    parts: list[tuple[float, float, list[Shape]]]
    """Shapes, with how far they are moved."""
    title: str
    cjk_language: str = ""

    def scale(self, options: FigureOptions) -> float:
        """The factor that fits the preset width. Only on a slide is a figure enlarged, up to twice."""
        if options.width is None:
            return 1
        return min(
            WIDTHS[options.width][0] * PIXELS_PER_CM / self.width, 2 if options.width == "slide" else 1
        )

    def warning(self, options: FigureOptions) -> str | None:
        points = SMALLEST * 0.75 * self.scale(options)
        if options.width is None or points >= WIDTHS[options.width][1]:
            return None
        return (
            f"At this width the smallest text is {points:.1f} pt, under the "
            f"{WIDTHS[options.width][1]:.0f} pt "
            "that is readable. Crop the sentence, or choose a wider preset."
        )


def statuses_in(view: SentenceView) -> list[Status]:
    found = {arc.status for tree in view.trees for arc in tree.arcs}
    return [status for status in Status if status in found] if len(view.trees) > 1 else []


def legend(view: SentenceView, width: float, measure: Measure) -> Panel:
    """The legend. Each entry is a piece of its arc, with its name in its label's box."""
    panel = Panel(height=_ROW)
    x = float(MARGIN)

    def make_room(size: float) -> float:
        nonlocal x
        if x > MARGIN and x + size > width - MARGIN:
            x, panel.height = MARGIN, panel.height + _ROW
        panel.width = max(panel.width, x + size + MARGIN)
        return panel.height - _ROW / 2

    for status in statuses_in(view):
        look, size = LOOKS[status], label_width(status.value, status, measure) + 34
        y = make_room(size)
        panel.lines.append(Line(((x, y), (x + size, y)), look.colour, look.width, look.dash))
        panel.front += label_shapes(x + size / 2, y, status.value, status, measure)[1]
        x += size + 14
    if any(word.matched for tree in view.trees for word in tree.words):
        y = make_room(size := measure("matches the query", LABEL) + 10)
        text = text_from(x + 5, y, "matches the query", LABEL, "ink", measure)
        panel.front += [Box(text.bounds.grown(5, 2), "match", "label", 5), text]
        x += size + 14
    if any(tree.breaks for tree in view.trees):
        y = make_room(measure("system's sentence break", LABEL) + 10)
        panel.lines += [Line(((x + side, y - 8), (x + side, y + 8)), "unaligned", 1.2) for side in (0, 3)]
        panel.front.append(text_from(x + 10, y, "system's sentence break", LABEL, "soft", measure))
    return panel


def heading_shapes(
    heading: Heading, x: float, y: float, measure: Measure, *, scores: bool = True
) -> list[Shape]:
    name = text_from(x, y + HEADING / 2, heading.name, TITLE, "ink", measure)
    detail = text_from(name.bounds.right + 12, y + HEADING / 2, heading.scores, LABEL, "soft", measure)
    return [name, detail] if scores and heading.scores else [name]


def compose(view: SentenceView, options: FigureOptions, measure: Measure) -> Figure:
    view = options.cropped(view)
    if not options.scores:
        view = replace(view, trees=tuple(replace(tree, scores="") for tree in view.trees))
    panels = lay_out(view, options.style, measure)
    parts: list[tuple[float, float, list[Shape]]] = []
    width, y = 0.0, panels[0].height
    for panel in panels:
        headings = [
            shape
            for heading in panel.headings
            for shape in heading_shapes(heading, MARGIN, heading.top, measure, scores=options.scores)
        ]
        rule: list[Shape] = [Line(((0, 6), (0, y - 6)), "rule")] if width else []
        parts.append((width, 0, [*rule, *panel.shapes, *headings]))
        width += max([panel.width, *(shape.bounds.right + MARGIN for shape in headings)])
    if options.legend and (key := legend(view, width, measure)).shapes:
        parts.append((0, y, key.shapes))
        width, y = max(width, key.width), y + key.height
    texts: list[tuple[str, Font, str]] = [
        (view.caption if options.caption is None else options.caption, NOTE, "ink")
    ]
    if options.scores:
        texts.append((f"Sentence {view.name}   {view.signature.replace('|', ' | ')}".strip(), CELL, "soft"))
    for text, font, colour in texts:
        for line in wrap(text, width - 2 * MARGIN, font, measure) if text else ():
            parts.append((0, y, [text_from(MARGIN, font.size, visible(line), font, colour, measure)]))
            y += font.size + 5
    parts = [(left, top, in_language(shapes, view.cjk_language)) for left, top, shapes in parts]
    return Figure(width, y + 8, parts, visible(f"Sentence {view.name}"), view.cjk_language)
