"""Mistakes that are alike: of one type, and with the same labels and classes of heads."""

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.analysis.mistakes.following import Type
from treeviewer.analysis.mistakes.grouping import Mistakes, mistakes_of
from treeviewer.base.columns import VALUE, Ints, codes, gather, per_value, take
from treeviewer.base.lazy import lazy
from treeviewer.scoring import cache
from treeviewer.scoring.comparison import Comparison
from treeviewer.scoring.mwes import joins
from treeviewer.scoring.options import DEFAULT_MWE_RELATIONS
from treeviewer.treebank.shape import ROOT

TOP = "root"
"""In place of a word class, where the head is the root."""
_SAME_CLASS = {"PROPN": "NOUN", "PRON": "NOUN", "AUX": "VERB"}


class Kind(Struct, frozen=True, dict=True):
    type: Type
    detail: str | None
    """Which way an expression, a token or a sentence went wrong."""
    gold_label: str | None
    system_label: str | None
    """Of a swap, the deposed head's."""
    gold_head: str | None
    system_head: str | None
    """The heads' word classes."""

    @lazy
    def name(self) -> str:
        """Its value in the field `mistake.kind`."""
        parts = self.detail, self.gold_label, self.system_label, self.gold_head, self.system_head
        return "/".join([self.type.name.lower(), *(part for part in parts if part is not None)])


class Kinds(Struct, frozen=True, eq=False):
    kinds: list[Kind]
    number: Ints
    """Each mistake's place among them."""


@cache.per_comparison
def kinds_of(comparison: Comparison) -> Kinds:
    mistakes = mistakes_of(comparison)
    gold, system = comparison.gold, comparison.system

    def of(rows: Ints, *types: Type) -> Ints:
        return np.where(np.isin(list(Type), types).take(mistakes.type), rows, -1)

    relabelled = Type.LABEL, Type.ATTACHMENT, Type.EXPRESSION
    system_rows = np.where(mistakes.type == Type.SWAP, mistakes.deposed, of(mistakes.origin, *relabelled))
    attached = of(mistakes.origin, Type.ATTACHMENT)
    frame = pl.DataFrame(
        {
            "type": mistakes.type,
            "detail": _details(comparison, mistakes),
            "gold_label": gather(gold.label, of(mistakes.origin, Type.SWAP, *relabelled)),
            "system_label": gather(system.label, take(system.word, system_rows, -1)),
            "gold_head": _classes(comparison, attached, comparison.gold_head),
            "system_head": _classes(comparison, attached, comparison.system_head),
        }
    )
    groups = frame.with_row_index().group_by(frame.columns, maintain_order=True).agg("index")
    number = np.zeros(len(mistakes), np.int32)
    if len(mistakes):
        members = groups["index"]
        number[members.explode().to_numpy()] = np.repeat(
            np.arange(groups.height), members.list.len().to_numpy()
        )
    return Kinds([Kind(Type(kind), *parts) for kind, *parts in groups.drop("index").iter_rows()], number)


def _classes(comparison: Comparison, rows: Ints, heads: Ints) -> pl.Series:
    """The word class of each row's head, by the gold's tag where the gold has that word."""
    head = take(heads, rows, -2)
    gold, system = (
        gather(side.trees.words["upos"], take(side.word, head, -1))
        for side in (comparison.gold, comparison.system)
    )
    classes = per_value(gold.fill_null(system), VALUE.replace(_SAME_CLASS))
    return classes.set(pl.Series(head == ROOT), TOP)


def _details(comparison: Comparison, mistakes: Mistakes) -> pl.Series:
    rows, scoring = mistakes.origin, comparison.scoring
    in_gold = joins(comparison.gold.trees, scoring.mwe_relations or DEFAULT_MWE_RELATIONS, scoring)[rows]
    head = comparison.system_head[rows]
    joined = (head >= 0) & (take(comparison.sentence, head, -1) != comparison.sentence[rows])
    is_cut = mistakes.type == Type.TOKENISATION
    surplus = _surplus_words(comparison, rows) if is_cut.any() else np.zeros(len(rows), np.int32)
    cases = {
        (Type.EXPRESSION, "missed"): in_gold,
        (Type.EXPRESSION, "false"): ~in_gold,
        (Type.SPLIT, "joined"): joined,
        (Type.SPLIT, "cut"): ~joined,
        (Type.TOKENISATION, "more"): surplus > 0,
        (Type.TOKENISATION, "fewer"): surplus < 0,
        (Type.TOKENISATION, "other"): surplus == 0,
        (Type.UNPARSED, "missing"): comparison.missing[rows],
        (Type.UNPARSED, "headless"): ~comparison.missing[rows],
    }
    chosen = np.select(
        [(mistakes.type == kind) & holds for (kind, _), holds in cases.items()], range(len(cases)), -1
    )
    return gather(pl.Series([detail for _, detail in cases]), chosen)


def _surplus_words(comparison: Comparison, rows: Ints) -> Ints:
    """How many more words the system has than the gold, between the aligned words around each row."""
    alignment = comparison.alignment
    gold, system = alignment.gold, alignment.system
    order = np.arange(len(system)) if alignment.order is None else alignment.order
    aligned = alignment.partner >= 0, alignment.gold_partner[order] >= 0
    gaps = np.cumsum(aligned[0]), np.cumsum(aligned[1])
    left = ~aligned[0] & ~alignment.missing, ~aligned[1] & (alignment.home[order] >= 0)
    # A word that both have in one sentence, but in other places, is lacking from neither.
    words = (
        (gold.sentence.astype(np.int64) << 32 | codes(gold.words["form"]))[left[0]],
        (alignment.home.astype(np.int64) << 32 | codes(system.words["form"]))[order][left[1]],
    )
    in_gold, in_system = (
        np.bincount(gaps[side][left[side]][~np.isin(words[side], words[1 - side])], minlength=len(gold) + 1)
        for side in (0, 1)
    )
    surplus: Ints = (in_system - in_gold)[gaps[0][rows]]
    return surplus
