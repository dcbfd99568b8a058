"""The reader of CSV, with commas or semicolons. It hands on each row with tabs, under its own line number."""

import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from statistics import mode

from treeviewer.formats.conll.irregular_lines import (
    CONTINUATION,
    NUMBER,
    TORN_LINES,
    delimited,
    extent,
    is_blank,
    is_comment,
    note_torn_row,
)
from treeviewer.treebank.problems import ProblemLog

Blocks = Iterator[tuple[int, bytes]]

_SAMPLE_LINES = 500
_WORDY_COMMENT = re.compile(r"# +\S")


def with_tabs(blocks: Blocks, log: ProblemLog) -> Blocks:
    """The blocks of a CSV file as tab-separated text, and those of any other file as they are."""
    for first_line, block in blocks:
        texts = (line[0].decode() for line in re.finditer(rb".+", block))
        filled = (text for text in texts if not is_blank(text) and not is_comment(text))
        if sample := list(islice(filled, _SAMPLE_LINES)):
            rest, reader = chain([(first_line, block)], blocks), _reader_for(sample, log)
            yield from reader.read(rest) if reader else rest
            return
        yield first_line, block


def _reader_for(sample: list[str], log: ProblemLog) -> "_CsvReader | None":
    """A file is CSV if half of its first lines are rows with a number."""
    if 2 * sum("\t" in text.strip() for text in sample) > len(sample):
        return None
    for delimiter in ",;":
        cuts = (delimited(text, delimiter) for text in sample if delimiter in text)
        rows = [cells for cells in cuts if len(cells) >= 3 and any(map(NUMBER.fullmatch, cells))]
        if 2 * len(rows) >= len(sample):
            is_padded = 2 * sum(f"{delimiter} " in text for text in sample) > len(sample)
            return _CsvReader(delimiter, mode(map(len, rows)), is_padded, log)
    return None


class _CsvReader:
    """Lines go to `csv` one by one, so that a stray quote cannot swallow the rows below it."""

    def __init__(self, delimiter: str, width: int, is_padded: bool, log: ProblemLog) -> None:
        self._delimiter, self._width, self._is_padded = delimiter, width, is_padded
        self._log = log

    def read(self, blocks: Blocks) -> Blocks:
        continued = 0
        for (first_line, block), (_, following) in pairwise(chain(blocks, [(0, b"")])):
            lines = block.decode().split("\n")[:-1]
            ahead = lines + [line.decode() for line in following.split(b"\n", TORN_LINES)[:-1]]
            for at, text in enumerate(lines):
                if continued:
                    lines[at], continued = CONTINUATION, continued - 1
                    continue
                if text.count('"') % 2 and (continued := self._torn(ahead[at : at + 1 + TORN_LINES])):
                    note_torn_row(self._log, first_line + at, continued + 1)
                    text = " ".join(ahead[at : at + 1 + continued])
                lines[at] = self._tab_separated(text, first_line + at)
            yield first_line, ("\n".join(lines) + "\n").encode()

    def _torn(self, lines: list[str]) -> int:
        """How many more lines the row takes, if its first line ends inside a quoted cell."""
        closing = next((at for at, line in enumerate(lines) if at and line.count('"') % 2), 0)
        cells = delimited(" ".join(lines[: closing + 1]), self._delimiter)
        # Two stray quotes, as in two rows whose form is a quote, also enclose what looks like one cell.
        rows = sum(line.count(self._delimiter) >= self._width - 1 for line in lines[: closing + 1])
        return closing if len(cells) == self._width and rows <= 1 else 0

    def _tab_separated(self, text: str, number: int) -> str:
        """Comments and other text stay as they are."""
        cells = delimited(text.lstrip(" "), self._delimiter)
        if len(cells) < 2:
            return text
        if cells[0].startswith("#") and (len(cells) < self._width or _WORDY_COMMENT.match(cells[0])):
            # A spreadsheet fills a comment's row up with empty cells.
            return cells[0] if extent(cells) == 1 and len(cells) >= self._width else text
        if not self._is_row(text, cells):
            return text
        self._log.irregular(number, "The row has commas or semicolons between its fields.")
        return "\t".join([cell.replace("\t", " ") for cell in cells] if "\t" in text else cells)

    def _is_row(self, text: str, cells: list[str]) -> bool:
        if "\t" in text and len(cells) < self._width:
            return False
        if any(map(NUMBER.fullmatch, cells if len(cells) > 2 else cells[:1])):
            return True
        # A header has no number, and R gives its column of row numbers no name. Prose has spaces.
        return len(cells) >= self._width - 1 and (self._is_padded or f"{self._delimiter} " not in text)
