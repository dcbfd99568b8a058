"""The ID column: words, ranges and empty nodes."""

import re

import numpy as np
import polars as pl

from treeviewer.base.columns import Ints, Mask
from treeviewer.base.errors import quoted
from treeviewer.formats.conll.irregular_lines import BLANKS
from treeviewer.treebank.problems import ProblemKind, ProblemLog

MAX_WORDS = 10_000
TOO_LONG = f"The sentence is over the limit of {MAX_WORDS:,} words."
WORD, RANGE, EMPTY_NODE = 0, 1, 2
BAD_ID = -1
_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
_MONTH = re.compile("|".join(_MONTHS))
_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")


def _parse_id(cell: str) -> tuple[int, int, int, bool]:
    """Kind, number, last, and whether a spreadsheet made a date of it."""
    text = cell.strip(BLANKS + '"').removesuffix(".0")
    dated, months = _MONTH.subn(lambda month: str(_MONTHS.index(month[0]) + 1), text)
    found = _ID.fullmatch(dated)
    if not found or (months and found[2] != "-"):
        return WORD, BAD_ID, BAD_ID, False
    first, last = int(found[1]), int(found[3] or found[1])
    if months:
        return RANGE, min(first, last), max(first, last), True
    return {"-": RANGE, ".": EMPTY_NODE}.get(found[2], WORD), first, last, False


class IdReader:
    def __init__(self, log: ProblemLog, *, is_gold: bool = True) -> None:
        """Outside the gold, an ID that is no number becomes BAD_ID."""
        self._log, self._is_gold = log, is_gold
        self._run = 0

    def read(self, ids: pl.Series | None, lines: Ints, parted: Mask) -> list[pl.Series]:
        """kind, number, last and line. In a format without IDs, words are counted from each break."""
        kind = np.full(len(lines), WORD, np.int8)
        number = (
            self._count(parted)
            if ids is None
            else ids.cast(pl.Int32, strict=False).fill_null(-1).to_numpy().copy()
        )
        last = number.copy()
        if ids is not None and len(odd := np.flatnonzero(number < 0)):
            kind[odd], number[odd], last[odd] = self._parse(
                ids.gather(odd).fill_null("").to_list(), lines[odd]
            )
        if not self._is_gold and number.max() > MAX_WORDS:
            slips = (number > MAX_WORDS) & (np.diff(number, prepend=number[0] - 1) != 1)
            number[slips] = last[slips] = BAD_ID
        if (too_many := np.maximum(number, last) > MAX_WORDS).any():
            remedy = "Split it, and number the words of each sentence from 1."
            raise self._log.refusal(int(lines[too_many.argmax()]), TOO_LONG, remedy)
        columns = {
            "kind": kind,
            "number": number.astype(np.int16),
            "last": last.astype(np.int16),
            "line": lines,
        }
        return [pl.Series(name, values) for name, values in columns.items()]

    def _parse(self, ids: list[str], lines: Ints) -> Ints:
        """Kind, number and last. Such IDs are few and repeat, so a query for each block would cost more."""
        known = {text: _parse_id(text) for text in set(ids)}
        if any(text.endswith(".0") for text in known):
            self._log.irregular(int(lines[0]), "An ID is written with a decimal point.")
        parsed = np.array([known[text] for text in ids], np.int32).T
        if self._is_gold and len(bad := np.flatnonzero(parsed[1] == BAD_ID)):
            cause = f"The row's ID, {quoted(ids[bad[0]])}, is not a word number, a range or an empty node."
            raise self._log.refusal(int(lines[bad[0]]), cause, "Correct the row.")
        dates = np.flatnonzero(parsed[3])
        cases = ((int(lines[row]), f"Read the date {quoted(ids[row])} as a range of words.") for row in dates)
        self._log.repaired_all(ProblemKind.SPREADSHEET, len(dates), cases)
        return parsed[:3]

    def _count(self, parted: Mask) -> Ints:
        index = np.arange(len(parted))
        number: Ints = index - np.maximum.accumulate(np.where(parted, index, -self._run)) + 1
        self._run = int(number[-1])
        return number
