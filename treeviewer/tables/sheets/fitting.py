"""How a table is laid out in a paper: its widths, and where it breaks into columns and pages."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import lru_cache
from math import ceil

from msgspec import Struct

from treeviewer.base.text import visible
from treeviewer.project.printing import CENTIMETRES, Printing
from treeviewer.tables.sheets.sheet import Column, Sheet

# Lengths are in TeX's points, for \footnotesize in an 11 pt paper.
_POINTS_PER_CM = 28.45
_EM = 9.25
_LINE = 11
_RULES = 14
_GAP, _TIGHT_GAP = 8, 5
BETWEEN_BLOCKS = 16
_HEIGHTS = {"column": 640, "page": 640, "slide": 400}
"""An ACL page is 703 high. The rest is left for the caption."""
_NARROWEST_TEXT = 85
_BOLD = 1.16
_SMALL = 0.8
# Letters of Computer Modern in ems, rounded up. Times is narrower, so what fits in the one fits in both.
_EMS = {
    character: ems
    for characters, ems in {
        "ijl.,:;!'|[]": 0.28,
        " -fI": 0.36,
        "rst()": 0.4,
        "cez†‡": 0.45,
        "0123456789ago/*": 0.5,
        "bdhknpquvxyJS_": 0.56,
        "w": 0.73,
        "m%": 0.84,
        "MW@→←…—": 1.03,
    }.items()
    for character in characters
}
DEVIATION = re.compile(r" ± ([\d.]+)")


@lru_cache(4096)
def _width(text: str) -> float:
    def ems(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF":
            return 1
        return _EMS.get(unicodedata.normalize("NFD", character)[0], 0.79)

    return _EM * sum(map(ems, text))


def _lines(pieces: Sequence[str], width: float) -> list[str]:
    """Each piece ends in its space, if it has one."""
    lines: list[str] = []
    for piece in pieces:
        if lines and _width((lines[-1] + piece).rstrip()) <= width + 0.01:
            lines[-1] += piece
        else:
            lines.append(piece)
    return [line.rstrip() for line in lines]


def _pieces(title: str) -> list[str]:
    """A title breaks at spaces, and at a hyphen or slash before a letter. B − A stays together."""
    return re.split(r"(?<=[^−±] )(?![−±])|(?<=\w\w[-/])(?=[^\W\d_])", title)


def _minus(text: str, column: Column) -> str:
    return text if column.kind == "text" else re.sub(r"(?<!\w)-(?=\d)", "−", text)


class SetColumn:
    """A column with the widths that it needs and gets."""

    def __init__(self, column: Column, cells: list[str], bold: list[bool], *, small: bool) -> None:
        """`small` is about deviations."""
        self.column, self.cells, self.bold = column, cells, bold
        title, self.is_text = column.title, column.kind == "text"
        self.small = small and not self.is_text
        distinct = set(zip(cells, bold, strict=True))
        self.body = max((self._measure(cell, is_bold) for cell, is_bold in distinct), default=0)
        unbroken = self.body
        if self.is_text and self.body > _NARROWEST_TEXT:
            words = {word for cell, _ in distinct for word in cell.split()}
            unbroken = max(_NARROWEST_TEXT, *map(_width, words))
        self.least = max([unbroken, *(_width(piece.rstrip()) for piece in _pieces(title))])
        self.natural = max(self.body, _width(title))
        self.width = self.least

    def _measure(self, cell: str, is_bold: bool) -> float:
        weight = _BOLD if is_bold else 1
        cell = cell if self.is_text else cell.rstrip("†‡")  # A dagger hangs into the gap.
        if self.small and (found := DEVIATION.search(cell)):
            return (_width(DEVIATION.sub("", cell)) + _SMALL * _width(f"±{found[1]}")) * weight + 1
        return _width(cell) * weight

    @property
    def wraps(self) -> bool:
        return self.width < self.body

    @property
    def title_lines(self) -> list[str]:
        return _lines(_pieces(self.column.title), self.width)

    def lines(self, row: int) -> list[str]:
        cell = self.cells[row]
        return _lines([f"{word} " for word in cell.split()], self.width) if self.wraps else [cell]


class TableBlock(Struct, frozen=True):
    """Some rows of some columns, under their own heading."""

    columns: Sequence[SetColumn]
    rows: range
    height: float


Page = list[list[TableBlock]]
"""Bands from top to bottom, each with its blocks from left to right."""


class Fit(Struct, frozen=True):
    width: str
    gap: int
    pages: list[Page]
    is_too_wide: bool = False


def fitted(sheet: Sheet, printing: Printing, footer: Sequence[str]) -> Fit:
    """The first of these that works: one block, blocks side by side, blocks of columns, several pages.

    Each is tried at full size, then with small deviations, and then with narrower gaps too.
    """
    cells = sheet.cells()

    def measured(*, small: bool) -> list[SetColumn]:
        return [
            SetColumn(
                column,
                [_minus(visible(row[at]), column) for row in cells],
                [sheet.is_bold(row, column) for row in range(sheet.height)],
                small=small,
            )
            for at, column in enumerate(sheet.columns)
        ]

    full = measured(small=printing.deviation == "small")
    small = full if printing.deviation else measured(small=True)
    styles = [(full, _GAP), (small, _GAP), (small, _TIGHT_GAP)]
    widths = [printing.width] if printing.width else ["column", "page"]
    several_pages = []
    for width in widths:
        height = _height(width, footer)
        for columns, gap in styles:
            most = int((_points(width) + BETWEEN_BLOCKS) // (_least(columns, gap) + BETWEEN_BLOCKS))
            for abreast in range(1, most + 1):
                fit = Fit(width, gap, _pages(_bands(columns, gap, width, height, abreast), height))
                if len(fit.pages) == 1:
                    return fit
                several_pages.append(fit)
    if several_pages:
        narrowest = (fit for fit in several_pages if fit.width == several_pages[0].width)
        return min(narrowest, key=lambda fit: len(fit.pages))
    width = widths[-1]
    groups, height = _groups(small, _points(width)), _height(width, footer)
    bands = [band for group in groups for band in _bands(group, _GAP, width, height, 1)]
    is_too_wide = any(_least(group, _GAP) > _points(width) for group in groups)
    return Fit(width, _GAP, _pages(bands, height), is_too_wide)


def _points(width: str) -> float:
    return CENTIMETRES[width] * _POINTS_PER_CM - 2


def _height(width: str, footer: Sequence[str]) -> float:
    """What the notes leave of a page."""
    lines = sum(ceil(_width(text) / _points(width)) for text in footer)
    return max(_HEIGHTS[width] - lines * _LINE, _HEIGHTS[width] / 2)


def _least(columns: Sequence[SetColumn], gap: int) -> float:
    return sum(one.least for one in columns) + gap * (len(columns) - 1)


def _groups(columns: Sequence[SetColumn], room: float) -> list[list[SetColumn]]:
    """As few groups as fit, of about as many columns each. All begin with the first column."""

    def grouped(most: int) -> list[list[SetColumn]]:
        groups = [list(columns[:2])]
        for column in columns[2:]:
            if len(groups[-1]) > most or _least([*groups[-1], column], _GAP) > room:
                groups.append([columns[0]])
            groups[-1].append(column)
        return groups

    fewest = len(grouped(len(columns)))
    tried = map(grouped, range(len(columns) // fewest, len(columns) + 1))
    return next(groups for groups in tried if len(groups) == fewest)


def _bands(
    columns: Sequence[SetColumn], gap: int, width: str, height: float, abreast: int
) -> Iterator[list[TableBlock]]:
    columns = [copy(one) for one in columns]
    _share(columns, (_points(width) + BETWEEN_BLOCKS) / abreast - BETWEEN_BLOCKS - _least(columns, gap))
    heading = _RULES + _LINE * max(len(one.title_lines) for one in columns)
    wrapping = [one for one in columns if one.wraps]
    lines = [max([1, *(len(one.lines(row)) for one in wrapping)]) for row in range(len(columns[0].cells))]
    most = int((height - heading) // _LINE)
    # Blocks that share one page are of about the same height.
    even = (_cut(lines, limit) for limit in range(ceil(sum(lines) / abreast), most))
    parts = next((parts for parts in even if len(parts) <= abreast), None) or _cut(lines, most)
    blocks = [
        TableBlock(columns, rows, heading + _LINE * sum(lines[rows.start : rows.stop])) for rows in parts
    ]
    return (blocks[at : at + abreast] for at in range(0, len(blocks), abreast))


def _cut(lines: Sequence[int], most: int) -> list[range]:
    """Runs of rows with at most so many lines."""
    starts, used = [0], 0
    for row, count in enumerate(lines):
        if used and used + count > most:
            starts.append(row)
            used = 0
        used += count
    return list(map(range, starts, [*starts[1:], len(lines)]))


def _pages(bands: Iterable[list[TableBlock]], height: float) -> list[Page]:
    pages: list[Page] = []
    left = 0.0
    for band in bands:
        needed = max(block.height for block in band)
        if not pages or needed > left:
            pages.append([])
            left = height
        pages[-1].append(band)
        left -= needed + _LINE
    return pages


def _share(columns: Sequence[SetColumn], room: float) -> None:
    """What room is left goes to the texts, and then to the titles; first to those that need least."""
    texts = sorted((one for one in columns if one.wraps), key=lambda one: one.body - one.width)
    for at, one in enumerate(texts):
        wider = min(one.body, one.width + max(room, 0) / (len(texts) - at))
        one.width, room = wider, room - (wider - one.width)
    for one in sorted(columns, key=lambda one: one.natural - one.width):
        if one.natural - one.width <= room:
            one.width, room = one.natural, room - (one.natural - one.width)
