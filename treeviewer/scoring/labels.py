"""Relation labels: the official classes, and labels as the scoring compares them."""

import polars as pl

from treeviewer.base.columns import VALUE, dictionary, holds, per_value
from treeviewer.scoring.options import Scoring
from treeviewer.treebank.treebank import Treebank

CONTENT_RELATIONS = (
    "acl advcl advmod amod appos ccomp compound conj csubj dep discourse dislocated expl fixed flat goeswith "
    "iobj list nmod nsubj nummod obj obl orphan parataxis reparandum root vocative xcomp"
).split()
FUNCTIONAL_RELATIONS = ["aux", "case", "cc", "clf", "cop", "det", "mark"]
UD_RELATIONS = [*CONTENT_RELATIONS, *FUNCTIONAL_RELATIONS, "punct"]

MWE_SUFFIX = "+mwe"
_UD_SHARE = 0.98


def is_sud(treebank: Treebank) -> bool:
    """Whether the labels are those of Surface-syntactic UD, in which what follows the colon is no subtype."""
    return bool(holds(treebank.words["deprel"], VALUE.str.contains("^comp:(obj|obl|aux|pred)")).any())


def has_ud_labels(treebank: Treebank, scoring: Scoring) -> bool:
    """Whether the labels are those of UD v2, but for a few slips. Those of UD v1 are not."""
    labels = treebank.words["deprel"]
    labelled = holds(labels, VALUE != "_")
    known = holds(labels, cased(scoring).str.replace(":.*", "").is_in(UD_RELATIONS))
    return bool(labelled.any() and known.sum() >= _UD_SHARE * labelled.sum())


def cased(scoring: Scoring) -> pl.Expr:
    return VALUE.str.to_lowercase() if scoring.ignore_case else VALUE


def universal(scoring: Scoring) -> pl.Expr:
    """A label's plain relation, for looking it up in a list."""
    cut = cased(scoring).str.replace(":.*", "")
    return cut.str.strip_suffix(MWE_SUFFIX) if scoring.mwe == "labeled" else cut


def compared_labels(deprel: pl.Series, scoring: Scoring) -> pl.Series:
    if scoring.labels == "full" and not scoring.ignore_case:
        return deprel
    label = cased(scoring) if scoring.labels == "full" else cased(scoring).str.replace(":.*", "")
    return per_value(deprel, label.cast(dictionary("deprel")))
