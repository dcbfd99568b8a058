"""The ways to sort mistakes into the rows of the findings: by kind, by wrong tag, or by word."""

from collections.abc import Callable

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.analysis.mistakes.following import Type
from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.analysis.mistakes.kinds import TOP, kinds_of
from treeviewer.analysis.mistakes.tags import mistagged
from treeviewer.analysis.mistakes.titles import kind_labels, kind_title
from treeviewer.analysis.terms import TAGS, tag_name, with_article
from treeviewer.base.columns import VALUE, Ints, Mask, distinct_values, holds
from treeviewer.scoring import cache
from treeviewer.scoring.comparison import Comparison
from treeviewer.scoring.labels import UD_RELATIONS, has_ud_labels

_NOT_OF_PARSING = (Type.UNPARSED, Type.TOKENISATION, Type.SPLIT, Type.PUNCTUATION)


class KindHeading(Struct, frozen=True):
    """What the mistakes of one row have in common."""

    name: str
    """Its value in the sorting's field."""
    title: str
    labels: str = ""
    brief_title: str = ""
    """For where the labels stand beside it, if the title has them too."""
    is_last: bool = False
    terms: tuple[str, ...] = ()
    """The relation and the tag without which a gold cannot have such a mistake."""


class Sorted(Struct, frozen=True, eq=False):
    headings: list[KindHeading]
    number: Ints
    """Each mistake's place among them; -1 where it is left out."""


class Sorting(Struct, frozen=True):
    field: str
    title: str
    """What the window's switch says."""
    noun: str
    """What a row is."""
    of: Callable[[Comparison], Sorted]


@cache.per_comparison
def _by_kind(comparison: Comparison) -> Sorted:
    found = kinds_of(comparison)
    headings = [
        KindHeading(
            kind.name,
            kind_title(kind),
            kind_labels(kind),
            kind_title(kind, beside_labels=True),
            kind.type == Type.PUNCTUATION,
            tuple(filter(None, [(kind.gold_label or "").partition(":")[0], kind.gold_head])),
        )
        for kind in found.kinds
    ]
    return Sorted(headings, found.number)


def terms_in_gold(comparison: Comparison) -> frozenset[str]:
    """Its relations and tags. A treebank of UD need not use all that it could."""
    gold = comparison.gold.annotated
    relations = {label.partition(":")[0] for label in distinct_values(comparison.gold.label).drop_nulls()}
    tags = set(distinct_values(gold.words["upos"]))
    if has_ud_labels(gold, comparison.scoring):
        relations.update(UD_RELATIONS)
    if tags != {"_"} and tags <= {*TAGS, "_"}:
        tags.update(TAGS)
    return frozenset({*relations, *tags, TOP})


@cache.per_comparison
def of_parsing(comparison: Comparison) -> Mask:
    """The mistakes that are neither of segmentation nor of punctuation."""
    mistakes = mistakes_of(comparison)
    is_mark = holds(comparison.alignment.gold.words["upos"].gather(mistakes.leader), VALUE == "PUNCT")
    return ~np.isin(mistakes.type, _NOT_OF_PARSING) & ~is_mark


def _by_value(values: pl.Series, kept: Mask, heading: Callable[[str], KindHeading]) -> Sorted:
    """`values` has one for each of the kept mistakes."""
    number = np.full(len(kept), -1, np.int32)
    names, number[kept] = np.unique(values.cast(pl.String).to_numpy(), return_inverse=True)
    return Sorted(list(map(heading, names.tolist())), number)


def _tag_heading(gold: str, system: str) -> KindHeading:
    are_known = gold in TAGS and system in TAGS
    first, second = (with_article(tag_name(tag)) if are_known else tag for tag in (gold, system))
    title = f"{first[0].upper()}{first[1:]}" if are_known else first
    return KindHeading(
        f"{gold}>{system}", f"{title} is tagged as {second}", f"{gold} → {system}", terms=(gold,)
    )


@cache.per_comparison
def _by_tag(comparison: Comparison) -> Sorted:
    leader, alignment = mistakes_of(comparison).leader, comparison.alignment
    kept = of_parsing(comparison) & mistagged(comparison)[leader]
    gold = alignment.gold.words["upos"].gather(leader[kept]).cast(pl.String)
    system = alignment.system.words["upos"].gather(alignment.partner[leader[kept]]).cast(pl.String)
    pairs = dict(zip(names := gold + ">" + system, zip(gold, system, strict=True), strict=True))
    return _by_value(names, kept, lambda name: _tag_heading(*pairs[name]))


@cache.per_comparison
def _by_word(comparison: Comparison) -> Sorted:
    kept = of_parsing(comparison)
    forms = comparison.alignment.gold.words["form"].gather(mistakes_of(comparison).leader[kept])
    lower = forms.cast(pl.String).str.to_lowercase()
    return _by_value(lower, kept, lambda form: KindHeading(form, f"“{form}”"))


SORTINGS = {
    "kind": Sorting("mistake.kind", "Kind", "Kind of mistake", _by_kind),
    "tag": Sorting("mistake.confusion", "Wrong tag", "Confusion of tags", _by_tag),
    "word": Sorting("mistake.word", "Word", "Leading word", _by_word),
}
