"""Mending the word numbers of a system file, so that a slip spoils at most its sentence."""

import numpy as np
import polars as pl

from treeviewer.base.columns import Ints, Mask, codes, dictionary
from treeviewer.formats.conll.ids import BAD_ID, RANGE, WORD
from treeviewer.treebank.problems import ProblemKind, ProblemLog

SPOILED = "spoiled"
"""In place of a head that cannot be told, and has had its warning."""


def mend_ids(rows: pl.DataFrame, log: ProblemLog) -> pl.DataFrame:
    is_word = rows["kind"].to_numpy() == WORD
    words = np.flatnonzero(is_word)
    ids = rows["number"].to_numpy()[words]
    if not len(words) or (ids[0] >= 1 and ((ids[1:] == ids[:-1] + 1) | (ids[1:] == 1)).all()):
        return rows
    parted = np.diff(np.cumsum(rows["parted"].to_numpy())[words], prepend=0) > 0
    # Under a range, the rows are taken whatever their IDs say.
    ranged = np.zeros(len(rows) + 1, bool)
    for row in np.flatnonzero(rows["kind"].to_numpy() == RANGE).tolist():
        ranged[row + 1 : row + 2 + max(rows["last"][row] - rows["number"][row], -1)] = True
    mender = _Mender(ids.tolist(), parted, codes(rows["form"])[words], rows["line"].to_numpy()[words], log)
    mender.mend(ranged[words] & (ids != BAD_ID))
    number, kept = rows["number"].to_numpy().copy(), np.ones(len(rows), bool)
    number[words], kept[words[mender.dropped]] = mender.ids, False
    head = rows["head"].cast(pl.String).scatter(words[mender.spoiled], SPOILED).cast(dictionary("head"))
    parting = pl.col("parted") | (pl.col("parted") & ~pl.Series(kept)).shift(fill_value=False)
    return rows.with_columns(number=number, head=head, parted=parting).filter(kept)


class _Mender:
    def __init__(self, ids: list[int], parted: Mask, forms: Ints, lines: Ints, log: ProblemLog) -> None:
        self.ids, self._parted, self._forms, self._lines, self._log = ids, parted, forms, lines, log
        self.dropped: list[int] = []
        self.spoiled: list[int] = []

    def mend(self, trusted: Mask) -> None:
        ids, parted = self.ids, [*self._parted.tolist(), True]
        sentence: list[int] = []
        above, is_spoiled = 0, False
        for at, written in enumerate(ids):
            below = None if parted[at + 1] else ids[at + 1]
            is_slip = above > 0 and not parted[at] and below == above + 2
            if (written == 1 and not is_slip) or (parted[at] and written != above + 1):
                self._close(sentence, is_spoiled)
                sentence, above, is_spoiled = [], 0, False
            expected = above + 1
            if trusted[at] and written != expected:
                above = expected
                sentence.append(at)
                continue
            is_repeat = bool(sentence) and written == above and self._forms[at] == self._forms[sentence[-1]]
            if written == expected:
                pass
            elif below == expected + 1 or (written < expected and below in (None, 1) and not is_repeat):
                ids[at] = expected
                self._warn(
                    at, written, f"appears where word {expected} should be, and was read as that number."
                )
            elif is_repeat or (written == BAD_ID and below == expected):
                self.dropped.append(at)
                self._warn(at, written, "is on an extra row, which was left out.")
                continue
            elif written < expected and not is_spoiled:
                is_spoiled = True
                self._warn(
                    at,
                    written,
                    f"appears where word {expected} should be. All arcs of its sentence count as wrong.",
                )
            above = ids[at] if ids[at] > 0 else expected
            sentence.append(at)
        self._close(sentence, is_spoiled)

    def _close(self, sentence: list[int], is_spoiled: bool) -> None:
        if is_spoiled:
            self.spoiled += sentence
            for number, at in enumerate(sentence, 1):
                self.ids[at] = number

    def _warn(self, at: int, written: int, what: str) -> None:
        subject = "An ID that is not a word number" if written == BAD_ID else f"The ID {written}"
        self._log.repaired(ProblemKind.WRONG_ID, int(self._lines[at]), f"{subject} {what}")
