"""A sheet as plain text, within a terminal's width if one is given.

rich measures and wraps the cells. Its `Table` is not used: in a narrow terminal it cuts 12,345.67 to "12,…",
and it takes twelve times as long (1.7 s for 2,000 rows).
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import zip_longest

from msgspec import Struct
from rich.cells import cell_len

from treeviewer.base.terminal import wrapped
from treeviewer.base.text import visible
from treeviewer.tables.sheets.sheet import Sheet

_ROWS_ON_A_SCREEN = 30
_LONGEST_WORD = 24  # A longer one, such as a sentence id or an address, may lose its middle.
_ELIDED_WIDTH = 14


class _Column(Struct, frozen=True, dict=True):
    title: str
    cells: Sequence[str]
    is_text: bool

    @cached_property
    def _widths(self) -> Counter[int]:
        return Counter(map(cell_len, (self.title, *self.cells)))

    def natural(self) -> int:
        return max(self._widths)

    def longer_than(self, width: int) -> int:
        return sum(count for size, count in self._widths.items() if size > width)

    def least(self) -> int:
        """Numbers are never broken, and words seldom."""

        def longest_word(texts: Sequence[str]) -> int:
            return max((cell_len(word) for text in set(texts) for word in text.split()), default=1)

        if not self.is_text:
            return max([longest_word([self.title]), *map(cell_len, self.cells)])
        natural = self.natural()
        prose = min(natural // 3, 20)
        word = longest_word([self.title, *self.cells])
        return min(natural, _ELIDED_WIDTH if word > _LONGEST_WORD else max(word, prose))


def _total(widths: Sequence[int], gap: int = 2) -> int:
    return sum(widths) + gap * (len(widths) - 1)


def _blocks(least: Sequence[int], keys: int, room: int) -> Iterator[list[int]]:
    """The columns that fit beside one another. Each further block repeats the first `keys` columns."""
    block = list(range(keys))
    for index in range(keys, len(least)):
        if len(block) > keys and _total([least[at] for at in (*block, index)], 1) > room:
            yield block
            block = block[:keys]
        block.append(index)
    yield block


def _narrowed(columns: Sequence[_Column], least: Sequence[int], room: int, gap: int) -> list[int]:
    """Titles over numbers give way first, since they wrap only once; then wide text; then rare words."""
    widths = [column.natural() for column in columns]
    if _total(widths, gap) > room:
        widths = [
            min(w, room) if c.is_text else low for c, w, low in zip(columns, widths, least, strict=True)
        ]
    while _total(widths, gap) > room:
        texts = [at for at, column in enumerate(columns) if column.is_text and widths[at] > 3]
        if not texts:
            break
        if roomy := [at for at in texts if widths[at] > least[at]]:
            widths[max(roomy, key=widths.__getitem__)] -= 1
        else:
            widths[min(texts, key=lambda at: columns[at].longer_than(widths[at] - 1) / widths[at])] -= 1
    return widths


def _fitted(cell: str, width: int) -> list[str]:
    if len(cell) > max(width, _LONGEST_WORD) and cell.isascii() and " " not in cell:
        return [f"{cell[: (width - 1) // 2]}…{cell[-(width // 2) :]}"]
    return wrapped(cell, width)


def _table(columns: Sequence[_Column], widths: Sequence[int], gap: int, wraps: bool) -> Iterator[str]:
    def line(row: Sequence[str]) -> str:
        padded = (
            cell + " " * (width - cell_len(cell)) if column.is_text else " " * (width - cell_len(cell)) + cell
            for cell, width, column in zip(row, widths, columns, strict=True)
        )
        return (" " * gap).join(padded).rstrip()

    rules = ["-" * width for width in widths]
    for row in ([one.title for one in columns], rules, *zip(*(one.cells for one in columns), strict=True)):
        yield from map(line, zip_longest(*map(_fitted, row, widths), fillvalue="")) if wraps else [line(row)]


def as_text(sheet: Sheet, width: int | None = None) -> str:
    rows = sheet.cells()
    columns = [
        _Column(visible(column.title), [visible(row[at]) for row in rows], column.kind == "text")
        for at, column in enumerate(sheet.columns)
    ]
    lines, natural = wrapped(visible(sheet.title), width), [column.natural() for column in columns]
    footer = [
        line for text in (sheet.note, sheet.signature) if text for line in wrapped(visible(text), width)
    ]
    if not rows and sheet.note:  # The note says more than empty columns do.
        return "\n".join([*lines, *footer]) + "\n"
    if width is None or _total(natural) <= width:
        lines += ["", *_table(columns, natural, 2, False)]
    else:
        least = [column.least() for column in columns]
        names_a_pair = len(columns) > 2 and columns[1].is_text and _total(least[:2]) < width * 2 / 3
        # In a long table a second block would be far away, so words are broken first.
        is_long = len(rows) > _ROWS_ON_A_SCREEN
        needs = [
            min(low, 5) if is_long and one.is_text else low for one, low in zip(columns, least, strict=True)
        ]
        for block in _blocks(needs, 2 if names_a_pair else 1, width):
            shown, lows = [columns[at] for at in block], [least[at] for at in block]
            gap = 2 if _total(lows) <= width else 1
            lines += ["", *_table(shown, _narrowed(shown, lows, width, gap), gap, True)]
    return "\n".join([*lines, *(["", *footer] if footer else [])]) + "\n"
