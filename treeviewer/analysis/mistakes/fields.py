"""The query fields of mistakes. All words of a mistake have its values."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from treeviewer.analysis.causes import CAUSE_NAMES, causes
from treeviewer.analysis.mistakes.following import Type
from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.analysis.mistakes.sorting import SORTINGS
from treeviewer.analysis.mistakes.tags import TAG_PLACES, tag_places
from treeviewer.base.columns import Ints, Mask, codes, dictionary, gather, named, optional
from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.query.fields import Field, flag
from treeviewer.query.word_table import WordTable
from treeviewer.scoring.comparison import Comparison

TYPE_NAMES = tuple(kind.name.lower() for kind in Type)


def same_arc(comparison: Comparison, other: Comparison, rows: Ints) -> Mask:
    """Whether another system gave these gold words the same head and label, or left them unaligned too."""
    size = len(comparison.alignment.gold)
    heads = [np.minimum(one.system_head[rows], size) for one in (comparison, other)]
    labels = [one.system.rows(codes(one.system.label), 0)[rows] for one in (comparison, other)]
    aligned = comparison.aligned[rows]
    same: Mask = (aligned == other.aligned[rows]) & (
        ~aligned | ((heads[0] == heads[1]) & (labels[0] == labels[1]))
    )
    return same


def in_most(runs: Sequence[Mask]) -> Mask:
    """Where something holds in more than half of a system's runs. Seeds are no independent witnesses."""
    holds: Mask = 2 * np.sum(runs, axis=0) > len(runs)
    return holds


def shared_by(comparison: Comparison, others: Iterable[Sequence[Comparison]]) -> Ints:
    """For each mistake, how many of the other systems make it too, each in most of its runs."""
    origin = mistakes_of(comparison).origin
    shared = np.zeros(len(origin), np.int32)
    for runs in others:
        shared += in_most([same_arc(comparison, run, origin) for run in runs])
    return shared


def random_numbers(comparison: Comparison, seed: int) -> Ints:
    """A different number for each mistake. It goes with the word, so the scoring does not change it."""
    return np.random.default_rng(seed).permutation(len(comparison.alignment.gold))[
        mistakes_of(comparison).origin
    ]


def number_column(comparison: Comparison, values: Ints) -> pl.Series:
    mistakes = mistakes_of(comparison)
    return optional(mistakes.by_row(values), mistakes.number >= 0)


def _sorted(by: str, table: WordTable, _: str) -> pl.Series:
    found = SORTINGS[by].of(table.comparison)
    names = pl.Series([heading.name for heading in found.headings], dtype=dictionary(f"mistake {by}"))
    return gather(names, mistakes_of(table.comparison).by_row(found.number))


def _tag(table: WordTable, _: str) -> pl.Series:
    return named(mistakes_of(table.comparison).by_row(tag_places(table.comparison)), TAG_PLACES)


def _type(table: WordTable, _: str) -> pl.Series:
    mistakes = mistakes_of(table.comparison)
    return named(mistakes.by_row(mistakes.type), TYPE_NAMES)


def _cause(table: WordTable, _: str) -> pl.Series:
    mistakes = mistakes_of(table.comparison)
    return named(mistakes.by_row(causes(table.comparison)[mistakes.leader]), CAUSE_NAMES)


def _random(table: WordTable, seed: str) -> pl.Series:
    if not seed.isdecimal() or len(seed) > 18:
        raise TreeviewerError(f"The seed {quoted(seed)} is not a whole number, as in mistake.random.1.")
    return number_column(table.comparison, random_numbers(table.comparison, int(seed)))


def _field(
    name: str, help: str, compute: Callable[[WordTable, str], pl.Series], **more: Any
) -> Field[WordTable]:
    return Field(f"mistake.{name}", help, compute, uses_system=True, **more)


MISTAKE_FIELDS: list[Field[WordTable]] = [
    flag(
        "knockon",
        "Whether the error follows from its mistake's leading word",
        lambda table: mistakes_of(table.comparison).follows,
        uses_system=True,
    ),
    _field("type", "The mistake's type, such as swap", _type, values=TYPE_NAMES),
    _field("kind", "The mistake's kind in the findings", partial(_sorted, "kind")),
    _field(
        "tag",
        "Where the mistake has a wrong UPOS: word, head or none",
        _tag,
        values=TAG_PLACES,
    ),
    _field("confusion", 'The leading word\'s gold and wrong UPOS, as in "AUX>VERB"', partial(_sorted, "tag")),
    _field("word", "The leading word, in lower case", partial(_sorted, "word")),
    _field(
        "size",
        "The mistake's number of wrong words",
        lambda table, _: number_column(table.comparison, mistakes_of(table.comparison).size),
        numeric=True,
    ),
    _field("cause", "The leading word's cause", _cause, values=CAUSE_NAMES),
    _field("random.SEED", "A random number for sampling mistakes", _random, numeric=True),
]
