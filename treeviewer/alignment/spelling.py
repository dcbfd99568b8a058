"""Giving a system the gold's name for the root, and the gold's column for a lone tag."""

import polars as pl

from treeviewer.base.columns import VALUE, dictionary, distinct_values, holds, respelled
from treeviewer.base.records import replace
from treeviewer.treebank.treebank import Treebank

_WITHOUT_A_SCORER = {"conllu-plus", "corenlp", "json", "malt-tab", "spacy", "typed-dependencies", "xml"}
"""In the other formats, an official scorer tells ROOT from root."""


def with_golds_root(gold: Treebank, system: Treebank, *, from_objects: bool) -> Treebank:
    """Some readers make ROOT into root, which must still equal the ROOT of the other file."""
    if not from_objects and _WITHOUT_A_SCORER.isdisjoint((gold.format, system.format)):
        return system
    spellings = {"ROOT", "root"} & set(distinct_values(gold.words["deprel"]))
    if len(spellings) != 1:
        return system
    labels = respelled(system.words["deprel"], pl.lit(spellings.pop()), "^(?:ROOT|root)$")
    return replace(system, words=system.words.with_columns(deprel=labels))


def with_tag_in_its_column(gold: Treebank, system: Treebank, *, from_objects: bool) -> Treebank:
    """A lone tag is read as both UPOS and XPOS. Scored as the kind that it is not, it would get 0."""
    if system.format in ("conllu", "conllx") and not from_objects:
        return system
    if not _has_one_tag(system) or _has_one_tag(gold):
        return system
    known = holds(system.words["upos"], VALUE.is_in(distinct_values(gold.words["upos"]).to_list()))
    other = "xpos" if 2 * known.sum() >= len(known) else "upos"
    return replace(system, words=system.words.with_columns(pl.lit("_", dictionary(other)).alias(other)))


def _has_one_tag(treebank: Treebank) -> bool:
    pairs = treebank.words.select("upos", "xpos").unique().cast(pl.String)
    return pairs["upos"].equals(pairs["xpos"])
