"""A figure as TikZ source. It has the shapes that the painter draws, so it looks like the preview."""

import math
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from treeviewer.base.colours import GREY, LIGHT
from treeviewer.base.latex import Typesetting, latex_with_fonts
from treeviewer.base.text import runs_from_left, visible
from treeviewer.diagram.figure import Figure
from treeviewer.diagram.options import FigureOptions
from treeviewer.diagram.sentence.view import Tree
from treeviewer.diagram.shapes import BASELINE, BOX_EDGE, CORNER, Box, Point, Shape, Text

_MAX_SIDE = 16_000  # In points. TeX has no longer lengths.
# All text is set in 10 pt and scaled, since not every font has every size.
_MACROS = r"""\providecommand{\tvfont}{\ifdefined\fontspec\else\sffamily\fi\fontsize{10}{12}\selectfont}%
% A text is narrowed where your font would overrun the room that it has.
\providecommand{\tvfit}[2]{\tvfont\resizebox{\ifdim\width>#1pt #1pt\else\width\fi}{\height}{\strut#2}}%"""


def _in_line(text: str) -> str:
    """TeX neither orders the runs of a right-to-left text nor turns its brackets."""
    first = next(
        (kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL", "RLI")), "L"
    )
    text = text.replace("\u2067", "").replace("\u2069", "")
    return "{}".join(map(latex_with_fonts, [text] if first == "L" else runs_from_left(text)))


class _Writer:
    def __init__(self, points: float) -> None:
        """`points` is the size of a pixel of the layout."""
        self._points = points
        self.colours: dict[str, str] = {}

    def _colour(self, name: str) -> str:
        return self.colours.setdefault(name, "tv" + name.replace(" ", ""))

    def _length(self, pixels: float) -> str:
        return f"{pixels * self._points:.2f}bp"

    def _pen(self, colour: str, width: float, dash: tuple[float, ...]) -> str:
        pattern = ", dash pattern=on {} off {}".format(*map(self._length, dash)) if dash else ""
        return f"draw={self._colour(colour)}, line width={self._length(width)}{pattern}"

    def commands(self, shape: Shape, left: float, top: float) -> Iterator[str]:
        def at(*points: Point, joint: str = " -- ") -> str:
            return joint.join(f"({left + x:.1f},{top + y:.1f})" for x, y in points)

        box = shape.bounds
        if isinstance(shape, Text):
            size, (x, y) = shape.font.size, box.centre
            anchor, x = ("base west", box.left) if shape.from_left else ("base", x)
            look = f"anchor={anchor}, text={self._colour(shape.colour)}, scale={size * self._points / 10:.3f}"
            text = (r"\bfseries " if shape.font.bold else "") + _in_line(shape.text)
            room = min((box.right - box.left + 1) * 10 / size, _MAX_SIDE)
            yield rf"\node[{look}] at {at((x, y + BASELINE * size))} {{\tvfit{{{room:.1f}}}{{{text}}}}};"
        elif isinstance(shape, Box):
            looks = [f"fill={self._colour(shape.fill)}"] if shape.fill else []
            looks += [self._pen(shape.stroke, BOX_EDGE, shape.dash)] if shape.stroke else []
            radius = min(shape.radius, (box.right - box.left) / 2, (box.bottom - box.top) / 2)
            corners = at((box.left, box.top), (box.right, box.bottom), joint=" rectangle ")
            yield rf"\path[{', '.join(looks)}, rounded corners={self._length(radius)}] {corners};"
        else:
            shaft, head = shape.shaft_and_head()
            radius = min(CORNER, *(math.dist(*piece) / 2 for piece in pairwise(shaft)))
            pen = self._pen(shape.colour, shape.width, shape.dash)
            yield rf"\path[{pen}, rounded corners={self._length(radius)}] {at(*shaft)};"
            if head:
                yield rf"\fill[{self._colour(shape.colour)}] {at(*head)} -- cycle;"


def _for_tikz_dependency(tree: Tree) -> Iterator[str]:
    def escaped(text: str) -> str:
        return latex_with_fonts(text).replace(r"\&", r"\symbol{38}")  # There, `\&` separates the words.

    order = sorted(range(len(tree.words)), key=lambda at: tree.words[at].start)
    column = {at: number for number, at in enumerate(order, 1)}
    forms = (escaped("…" if tree.words[at].fold else tree.words[at].form) for at in order)
    yield r"\begin{dependency}"
    yield r"\begin{deptext} " + r" \& ".join(forms) + r" \\ \end{deptext}"
    for arc in tree.arcs:
        look = "[edge style=dashed]" if arc.status.is_error else ""
        start = rf"\deproot{look}" if arc.head is None else rf"\depedge{look}{{{column[arc.head]}}}"
        yield f"{start}{{{column[arc.dependent]}}}{{{escaped(arc.text)}}}"
    yield r"\end{dependency}"


def as_tikz(figure: Figure, options: FigureOptions, *, document: bool = False) -> str:
    points = min(0.75 * figure.scale(options), _MAX_SIDE / max(figure.width, figure.height))
    points = math.floor(points * 10_000) / 10_000
    writer, theme = _Writer(points), GREY if options.greyscale else LIGHT
    body = [line for x, y, shapes in figure.parts for one in shapes for line in writer.commands(one, x, y)]
    needs = Typesetting("\n".join(body), figure.cjk_language)
    snippet = [
        *([f"% {visible(figure.signature)}"] if figure.signature else []),
        _MACROS,
        rf"\begin{{tikzpicture}}[x={points}bp, y=-{points}bp, inner sep=0pt, outer sep=0pt]",
        *(
            rf"\definecolor{{{own}}}{{HTML}}{{{theme[name][1:].upper()}}}"
            for name, own in writer.colours.items()
        ),
        rf"\useasboundingbox (0,0) rectangle ({figure.width:.2f},{figure.height:.2f});",
        *body,
        r"\end{tikzpicture}%",
        "% The bare trees for the package tikz-dependency, to edit by hand:",
        *(f"% {line}" for tree in figure.trees if tree.words for line in _for_tikz_dependency(tree)),
    ]
    if not document:
        return "\n".join([rf"% Needs \usepackage{{tikz}}. {needs.advice()}", *needs.macros(), *snippet, ""])
    opening = [
        f"% !TEX program = {'xelatex' if needs.needs_unicode else 'pdflatex'}",
        r"\documentclass[border=4pt]{standalone}",
        *needs.preamble(),
        r"\usepackage{tikz}",
        r"\begin{document}%",
    ]
    return "\n".join([*opening, *snippet, r"\end{document}", ""])
