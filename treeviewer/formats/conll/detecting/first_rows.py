"""The first rows of a file, cut into cells, and which of their columns count words or make trees."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby, islice, pairwise, zip_longest
from statistics import multimode

import numpy as np
from msgspec import Struct

from treeviewer.base.columns import Ints, Mask
from treeviewer.base.lazy import lazy
from treeviewer.formats.conll.counting import COUNTINGS, NO_NUMBER, tree_share
from treeviewer.formats.conll.irregular_lines import (
    BLANKS,
    CONTINUATION,
    EMPTY,
    NUMBER,
    ROW_ID,
    bare,
    extent,
    is_blank,
    is_comment,
    readings,
)
from treeviewer.formats.conll.running_ids import heads_in_sentence

_LINES = 500
_CLEAN_ROW = re.compile(f'[0-9][^{BLANKS}"]*(?:\t[^{BLANKS}"]+)+')
_NODE = re.compile(r"\d+(?:-\d+|\.[1-9]\d*)")


class FirstLine(Struct, frozen=True):
    number: int
    text: str
    cells: list[str]
    parted: bool
    """Whether a blank line stands above it."""


def _has_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell) or ROW_ID.fullmatch(cell))


def _cells(text: str, has_tabs: bool) -> list[str]:
    if has_tabs and _CLEAN_ROW.fullmatch(text):  # A shortcut, several times as fast.
        return text.split("\t")
    return [bare(cell) or cell.strip(BLANKS) for cell in readings(text, has_tabs)[0]]


def _has_tabs(texts: Sequence[str]) -> bool:
    """Whether tabs separate the cells of most lines, and do not just indent them."""
    is_indented = all(text.startswith("\t") for text in texts if "\t" in text)
    return not is_indented and 2 * sum("\t" in text.strip(BLANKS) for text in texts) > len(texts)


class FirstRows:
    def __init__(self, texts: Sequence[str], first_line: int) -> None:
        filled = (text for text in texts if not (is_blank(text) or is_comment(text) or text == CONTINUATION))
        plain = list(islice(filled, _LINES))
        self.has_tabs = _has_tabs(plain)
        self._tallies: dict[int, Counter[str]] = {}
        self.lines: list[FirstLine] = []
        parted = True
        for number, text in enumerate(texts if plain else (), first_line):
            if len(self.lines) == _LINES:
                break
            if text == CONTINUATION:
                continue
            if is_blank(text):
                parted = True
                continue
            cells = _cells(text, self.has_tabs)
            # A form or a header may start with # too.
            is_delimited = self.has_tabs and "\t" in text
            if not is_comment(text) or (is_delimited and extent(cells) >= 3 and " " not in cells[0]):
                self.lines.append(FirstLine(number, text, cells, parted))
                parted = False
        numbered = [line for line in self.lines if any(map(_has_number, line.cells))]
        tabular = [line for line in numbered if extent(line.cells) >= 2]
        # Wide rows with an ID decide the width, even among as many lines of prose.
        marked = [line for line in tabular if len(line.cells) >= 6 and ROW_ID.fullmatch(line.cells[0])]
        voters = marked if 3 * len(marked) > len(tabular) or (marked and not self.has_tabs) else tabular
        self.width = max(multimode(len(line.cells) for line in voters), default=0)
        self.rows = [line for line in voters if len(line.cells) >= min(self.width, 8)]
        self.filled = sorted(extent(row.cells) for row in self.rows)[len(self.rows) // 2] if self.rows else 0
        self.is_table = 2 * len(self.rows) > len(self.lines)

    def column(self, index: int, rows: Sequence[FirstLine] | None = None) -> list[str]:
        """Its cells in the rows that are words, unless others are given."""
        if rows:
            return [row.cells[index] if index < len(row.cells) else "" for row in rows]
        return self._columns[index] if index < len(self._columns) else [""] * len(self.words)

    @lazy
    def _columns(self) -> list[list[str]]:
        return _transposed(self.words)

    def mostly(self, index: int, test: Callable[[str], object]) -> bool:
        return 2 * sum(count for cell, count in self.tally(index).items() if test(cell)) > len(self.words)

    def tally(self, index: int) -> Counter[str]:
        if index not in self._tallies:
            self._tallies[index] = Counter(self.column(index))
        return self._tallies[index]

    def values(self, index: int) -> list[str]:
        return [cell for cell in self.column(index) if cell not in EMPTY]

    @lazy
    def _counters(self) -> dict[int, int]:
        """The columns that count up, each with how often it starts again."""
        found = {}
        for index, cells in enumerate(_transposed(self.rows)[: min(self.width, 64)]):
            tally = Counter(cells)
            if 2 * sum(count for cell, count in tally.items() if cell[:1].isdigit()) < len(cells):
                continue
            nodes = sum(count for cell, count in tally.items() if _NODE.fullmatch(cell))
            known = {cell: int(float(cell)) for cell in tally if NUMBER.fullmatch(cell)}
            numbers = [known[cell] for cell in cells if cell in known]
            if not numbers or len(numbers) < 0.8 * (len(cells) - nodes):
                continue
            first = 0 if numbers[0] == 0 else 1
            steps = sum(this == above + 1 for above, this in pairwise(numbers))
            restarts = numbers[1:].count(first)
            if steps + restarts + (numbers[0] == first) >= 0.85 * len(numbers) and 3 * steps >= restarts:
                found[index] = restarts
        return found

    @lazy
    def ids(self) -> list[int]:
        """The columns that number the words of each sentence, those that count from 1 first."""
        found = [index for index, restarts in self._counters.items() if restarts]
        if not found and not any(row.parted for row in self.rows[1:]) and not self._runs(self.rows):
            found = list(self._counters)
        return sorted(found, key=lambda index: self.column(index, self.rows)[0] in ("0", "0.0"))

    @lazy
    def words(self) -> list[FirstLine]:
        """The rows less multiword tokens and empty nodes."""
        cells = self.column(self.ids[0] if self.ids else 0, self.rows) if self.rows else []
        nodes = [bool(_NODE.fullmatch(cell)) for cell in cells]
        if not self.ids and (all(nodes) or 0 not in self._counters):
            return self.rows
        return [row for row, is_node in zip(self.rows, nodes, strict=True) if not is_node]

    def _runs(self, rows: Sequence[FirstLine]) -> list[int]:
        """The columns whose values each fill one long run of rows, those with most runs first."""
        found = {}
        for index in range(min(self.width, 64)):
            runs = [value for value, _ in groupby(filter(None, self.column(index, rows)))]
            if 1 < len(runs) == len(set(runs)) <= len(rows) / 2.5:
                found[index] = len(runs)
        return sorted(found, key=lambda index: -found[index])

    def numbers(self, index: int) -> Ints:
        cells = self.column(index)
        known = {cell: int(float(cell)) for cell in self.tally(index) if NUMBER.fullmatch(cell)}
        return np.array([known.get(cell, NO_NUMBER) for cell in cells], np.int64)

    def changes(self, index: int) -> Mask:
        """Where a column has another value than above. An empty cell repeats the value."""
        changed, above = [], None
        for cell in self.column(index):
            changed.append(above is None or cell not in ("", above))
            above = cell if changed[-1] else above
        return np.array(changed)

    @lazy
    def opens(self) -> Mask:
        """Which words start a sentence."""
        if self.ids:
            opens: Mask = np.diff(self.numbers(self.ids[0]), prepend=1 << 40) <= 0
            return opens
        opens = np.array([True, *(row.parted for row in self.words[1:])])
        # A sheet with a sentence column may also have a stray empty row.
        runs = self._runs(self.words)
        return self.changes(runs[0]) if runs and self.changes(runs[0]).sum() > opens.sum() else opens

    @lazy
    def positions(self) -> Ints:
        index = np.arange(len(self.words))
        positions: Ints = index - np.maximum.accumulate(np.where(self.opens, index, 0)) + 1
        return positions

    def is_of_sentences(self, index: int) -> bool:
        """Whether a column never changes inside a sentence."""
        return not self.opens.all() and not (self.changes(index) & ~self.opens).any()

    def is_counter(self, index: int) -> bool:
        return index in self._counters

    @lazy
    def file_counters(self) -> list[int]:
        """The columns that count through several sentences."""
        return [index for index, restarts in self._counters.items() if not restarts and self.opens.sum() > 1]

    def are_trees_of_sentences(self, heads: Ints) -> bool:
        """A stray blank line also splits a sentence, but then only one part has a root."""
        rooted = np.count_nonzero(np.bincount(np.cumsum(self.opens), heads == 0))
        return bool(rooted > 1) and tree_share(heads, self.positions, self.opens) > 0.8

    @lazy
    def trees(self) -> dict[int, Ints]:
        """The columns that make trees in some way of counting, with their heads as CoNLL-U has them."""
        return {index: heads for index, (heads, _) in self._head_columns.items()}

    @lazy
    def running_ids(self) -> dict[int, int]:
        """For each column of heads that count through the file, the column of IDs that they refer to."""
        return {index: ids for index, (_, ids) in self._head_columns.items() if ids is not None}

    @lazy
    def _head_columns(self) -> dict[int, tuple[Ints, int | None]]:
        found: dict[int, tuple[Ints, int | None]] = {}
        for index in range(min(self.width, 64)):
            if (
                self.is_counter(index)
                or not self.mostly(index, NUMBER.fullmatch)
                or self.is_of_sentences(index)
            ):
                continue
            written, best = self.numbers(index), 0.6
            for counting in COUNTINGS:
                heads = counting.standard(written, self.positions)
                if best < 0.95 and (share := tree_share(heads, self.positions, self.opens)) > best:
                    found[index], best = (heads, None), share
            for ids in self.file_counters:
                heads = heads_in_sentence(written, self.numbers(ids), self.opens)
                share = tree_share(heads, self.positions, self.opens)
                if share > best and self.are_trees_of_sentences(heads):
                    found[index], best = (heads, ids), share
        return found


def _transposed(rows: Sequence[FirstLine]) -> list[list[str]]:
    """The columns that at least one row has."""
    return [list(cells) for cells in zip_longest(*(row.cells for row in rows), fillvalue="")]
