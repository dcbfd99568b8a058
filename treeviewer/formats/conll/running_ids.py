"""Tables whose word IDs and heads count through the whole file, as BookNLP's do."""

import numpy as np
import polars as pl

from treeviewer.base.columns import VALUE, Ints, Mask, dictionary, per_value
from treeviewer.base.errors import quoted
from treeviewer.formats.conll.counting import NO_NUMBER
from treeviewer.formats.conll.irregular_lines import BLANKS
from treeviewer.treebank.problems import ProblemKind, ProblemLog

RUNNING = "running"
"""The name of the column that holds such IDs."""
_NUMBER = VALUE.str.strip_chars(BLANKS + '"').str.strip_suffix(".0").cast(pl.Int32, strict=False)


def heads_in_sentence(heads: Ints, ids: Ints, opens: Mask) -> Ints:
    """Convert heads to CoNLL-U's numbers. A head outside its sentence becomes NO_NUMBER."""
    sentence = np.cumsum(opens, dtype=np.int64) - 1
    keys, wanted = (sentence << 32) + ids, (sentence << 32) + heads
    order = np.argsort(keys, kind="stable")
    rows = order[np.minimum(np.searchsorted(keys[order], wanted), len(keys) - 1)]
    found = (keys[rows] == wanted) & (heads >= 0)
    # The most common way to mark a root is the file's convention. The others are mistakes.
    roots = max((heads == -1, (heads == 0) & ~found, found & (heads == ids)), key=np.count_nonzero)
    positions = rows - np.flatnonzero(opens)[sentence] + 1
    return np.where(roots, 0, np.where(found, positions, NO_NUMBER))


def numbered_by_sentence(rows: pl.DataFrame, log: ProblemLog) -> pl.DataFrame:
    """The rows with IDs and heads that start at 1 in each sentence."""
    written = rows[RUNNING]
    ids = written.to_frame("value").select(_NUMBER).to_series()
    if ids.has_nulls():
        row = int(ids.is_null().arg_true()[0])
        cause = f"The IDs count through the file, but {quoted(written[row])} is not a whole number."
        remedy = "Correct the row, or number the words of each sentence from 1."
        raise log.refusal(rows["line"][row], cause, remedy)
    opens = np.diff(rows["number"].to_numpy().astype(np.int32), prepend=1 << 15) <= 0
    index = np.arange(len(rows))
    number = pl.Series(index - np.maximum.accumulate(np.where(opens, index, 0)) + 1, dtype=pl.Int16)
    for name in {"head", "phead"} & set(rows.columns):
        heads = per_value(rows[name], _NUMBER).fill_null(NO_NUMBER).to_numpy()
        local = pl.Series(heads_in_sentence(heads, ids.to_numpy(), opens))
        cell = pl.col(name).cast(pl.String)
        # With a prefix, a head in another sentence cannot be taken for a word of this one.
        unusable = pl.when(pl.Series(heads == NO_NUMBER)).then(cell).otherwise("ID " + cell)
        cells = pl.when(local >= 0).then(local.cast(pl.String)).otherwise(unusable)
        rows = rows.with_columns(cells.cast(dictionary("head")).alias(name))
    message = "IDs and heads count through the whole file. Each sentence was numbered from 1."
    log.repaired(ProblemKind.COUNTING, rows["line"][0], message)
    return rows.drop(RUNNING, "deps", strict=False).with_columns(number=number, last=number)
