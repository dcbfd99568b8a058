"""Files that count words or heads from 0, or that mark the root in a way of their own."""

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.base.columns import VALUE, Ints, Mask, dictionary, holds, per_value
from treeviewer.formats.conll.ids import WORD
from treeviewer.formats.conll.irregular_lines import BLANKS
from treeviewer.treebank.problems import ProblemKind, ProblemLog
from treeviewer.treebank.shape import NO_HEAD, ROOT, Forest

NO_NUMBER = -2
HEAD_NUMBER = VALUE.str.strip_chars(BLANKS + '"').str.strip_suffix(".0").cast(pl.Int16, strict=False)
_FIRST_ROWS = 2000


class Counting(Struct, frozen=True):
    first: int
    """The head that means a sentence's first word."""
    root: int | None
    """The root's head; None where it is its own."""

    def standard(self, heads: Ints, ids: Ints) -> Ints:
        """The heads as CoNLL-U has them. `ids` count from 1."""
        shifted = np.where(heads >= self.first, heads + 1 - self.first, NO_NUMBER)
        return np.where(shifted == ids if self.root is None else heads == self.root, 0, shifted)


STANDARD = Counting(1, 0)
COUNTINGS = (STANDARD, Counting(1, -1), Counting(1, None), Counting(0, -1), Counting(0, None))


def tree_share(heads: Ints, ids: Ints, opens: Mask) -> float:
    """The share of words that lead up to a root, in sentences that are not mostly roots."""
    sentence = np.cumsum(opens) - 1
    lengths = np.bincount(sentence)
    parent = np.arange(len(heads)) + heads - ids
    inside = (heads > 0) & (np.append(sentence, [-1])[np.clip(parent, -1, len(heads))] == sentence)
    parent = np.where(heads == 0, ROOT, np.where(inside, parent, NO_HEAD)).astype(np.int32)
    few_roots = np.bincount(sentence, heads == 0) <= np.maximum(1, lengths // 3)
    return float(((Forest(parent).depth >= 0) & few_roots[sentence]).mean())


def counted_from_one(rows: pl.DataFrame, log: ProblemLog) -> pl.DataFrame:
    """The rows with CoNLL-U's numbers. Only what the whole file does is taken for its way of counting."""
    if _is_standard(rows.head(_FIRST_ROWS)):
        return rows
    words, heads, ids, opens = _numbers(rows)
    from_zero = bool(ids[0] == 0 and 2 * np.count_nonzero(ids == 0) > np.count_nonzero(opens))
    line = rows["line"][int(words[0])]
    if from_zero:
        is_zero = pl.Series((rows["number"] == 0) & (rows["kind"] == WORD))
        if holds(rows["form"].filter(is_zero), VALUE.str.contains(r"(?i)^\W*_*root_*\W*$")).all():
            log.repaired(ProblemKind.COUNTING, line, "Left out row 0 of each sentence, which is the root.")
            parted = pl.col("parted") | is_zero.shift(fill_value=False)
            return rows.with_columns(parted=parted).filter(~is_zero) if not is_zero.all() else rows
        ids = ids + 1
        rows = rows.with_columns(pl.col("number", "last") + (pl.col("number") >= 0).cast(pl.Int16))
    possible = [one for one in COUNTINGS if _is_throughout(one, heads, ids, opens, rows["deprel"][words])]
    shares = {one: tree_share(one.standard(heads, ids), ids, opens) for one in possible}
    # Short sentences can be trees by two counts. Then the label says which word is the root.
    labelled = holds(rows["deprel"], VALUE.str.to_lowercase() == "root")[words]
    agreed = {one: np.count_nonzero(labelled & (one.standard(heads, ids) == 0)) for one in possible}
    # Heads that a bug shifted can make better trees by another count, which then loses the labelled roots.
    possible = [one for one in possible if agreed[one] >= agreed[STANDARD]]
    best = max(possible, key=lambda one: (shares[one], agreed[one], one.first != from_zero))
    if shares[best] <= 0.5:
        if from_zero and (heads != NO_NUMBER).any():
            cause = "The words are counted from 0, and the heads make no trees however they are counted."
            raise log.refusal(line, cause, "Count words from 1, and give the root the head 0.")
        best = STANDARD
    if found := _described(best, from_zero):
        log.repaired(
            ProblemKind.COUNTING, line, f"Throughout the file, {found}. The file was read accordingly."
        )
    if best == STANDARD:
        return rows
    standard = best.standard(heads, ids)
    usable = standard >= 0
    cells = rows["head"].cast(pl.String).scatter(words[usable], pl.Series(standard[usable]).cast(pl.String))
    cells = cells.scatter(words[~usable], "_")
    # DEPS may count either way.
    return rows.with_columns(head=cells.cast(dictionary("head")), deps=pl.lit("_", dictionary("deps")))


def _numbers(rows: pl.DataFrame) -> tuple[Ints, Ints, Ints, Mask]:
    """Which rows are words; their heads and IDs; and which of them open a sentence."""
    words = np.flatnonzero(rows["kind"].to_numpy() == WORD)
    heads = per_value(rows["head"], HEAD_NUMBER).fill_null(NO_NUMBER).to_numpy()[words].astype(np.int32)
    ids = rows["number"].to_numpy()[words].astype(np.int32)
    opens = (np.diff(ids, prepend=1 << 15) <= 0) | (rows["parted"] & rows["commented"]).to_numpy()[words]
    return words, heads, ids, opens


def _is_standard(rows: pl.DataFrame) -> bool:
    words, heads, ids, opens = _numbers(rows)
    return not len(words) or (ids[0] != 0 and tree_share(heads, ids, opens) > 0.9)


def _is_throughout(counting: Counting, heads: Ints, ids: Ints, opens: Mask, labels: pl.Series) -> bool:
    if counting == STANDARD:
        return True
    if counting.first == 1 and (heads == 0).any():
        return False
    roots = counting.standard(heads, ids) == 0
    # One sentence with a loop shows no habit, unless its label says so.
    if opens.sum() == 1 and not holds(labels, VALUE.str.to_lowercase() == "root")[roots].all():
        return False
    rooted = np.bincount(np.cumsum(opens) - 1, roots) > 0
    return bool(rooted.mean() >= 0.9)


def _described(counting: Counting, from_zero: bool) -> str:
    counts = [name for name, zero in (("words", from_zero), ("heads", counting.first == 0)) if zero]
    parts = [f"{' and '.join(counts)} are counted from 0"] if counts else []
    if counting.root != 0:
        parts.append("the root is its own head" if counting.root is None else "the root's head is -1")
    return ", and ".join(parts)
