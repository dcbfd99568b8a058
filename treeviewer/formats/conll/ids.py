"""The ID column: words, ranges and empty nodes."""

import numpy as np
import polars as pl

from treeviewer.base.columns import VALUE, Ints, Mask
from treeviewer.base.errors import quoted
from treeviewer.formats.conll.cells import BLANKS
from treeviewer.treebank.problems import ProblemKind, ProblemLog

MAX_WORDS = 10_000
WORD, RANGE, EMPTY_NODE = 0, 1, 2
BAD_ID = -1
_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]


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
            kind[odd], number[odd], last[odd] = self._parse(ids.gather(odd), lines[odd]).to_numpy().T
        if not self._is_gold and number.max() > MAX_WORDS:
            slips = (number > MAX_WORDS) & (np.diff(number, prepend=number[0] - 1) != 1)
            number[slips] = last[slips] = BAD_ID
        if (too_many := np.maximum(number, last) > MAX_WORDS).any():
            cause = f"The sentence is over the limit of {MAX_WORDS:,} words."
            remedy = "Split it, and number the words of each sentence from 1."
            raise self._log.refusal(int(lines[too_many.argmax()]), cause, remedy)
        columns = {
            "kind": kind,
            "number": number.astype(np.int16),
            "last": last.astype(np.int16),
            "line": lines,
        }
        return [pl.Series(name, values) for name, values in columns.items()]

    def _parse(self, ids: pl.Series, lines: Ints) -> pl.DataFrame:
        text = VALUE.str.strip_chars(BLANKS + '"').str.strip_suffix(".0")
        dated = text.str.replace_many(_MONTHS, [str(month) for month in range(1, 13)])
        pattern = r"^(?<first>[0-9]{1,9})(?:(?<sign>[-.])(?<second>[0-9]{1,9}))?$"
        parts = (
            ids.to_frame("value")
            .select(dated.str.extract_groups(pattern), is_date=dated != text)
            .unnest("value")
        )
        first, sign, second = pl.col("first").cast(pl.Int32), pl.col("sign"), pl.col("second").cast(pl.Int32)
        is_bad = parts.select(first.is_null() | (pl.col("is_date") & sign.ne_missing("-"))).to_series()
        if ids.str.ends_with(".0").any():
            self._log.irregular(int(lines[0]), "An ID is written with a decimal point.")
        if self._is_gold and len(bad := is_bad.arg_true()):
            cause = f"The row's ID, {quoted(ids[bad[0]])}, is not a word number, a range or an empty node."
            raise self._log.refusal(int(lines[bad[0]]), cause, "Correct the row.")
        parts = parts.select(pl.when(~is_bad).then(pl.all())).with_columns(first=first.fill_null(BAD_ID))
        dates = parts["is_date"].arg_true()
        cases = ((int(lines[row]), f"Read the date {quoted(ids[row])} as a range of words.") for row in dates)
        self._log.repaired_all(ProblemKind.SPREADSHEET, len(dates), cases)
        return parts.select(
            kind=pl.when(sign == "-").then(RANGE).when(sign == ".").then(EMPTY_NODE).otherwise(WORD),
            number=pl.when("is_date").then(pl.min_horizontal(first, second)).otherwise(first),
            last=pl.when("is_date").then(pl.max_horizontal(first, second)).otherwise(second.fill_null(first)),
        )

    def _count(self, parted: Mask) -> Ints:
        index = np.arange(len(parted))
        number: Ints = index - np.maximum.accumulate(np.where(parted, index, -self._run)) + 1
        self._run = int(number[-1])
        return number
