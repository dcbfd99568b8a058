"""Metrics of columns that a system leaves empty. They have the official counts, but measure nothing."""

from collections.abc import Collection, Iterable

from treeviewer.base.columns import codes
from treeviewer.comparison import cache
from treeviewer.comparison.comparison import Comparison
from treeviewer.measures.counts import Counts
from treeviewer.treebank.treebank import Treebank

_TAGS = {"upos": "UPOS", "xpos": "XPOS", "feats": "features", "lemma": "lemmas"}
_TITLES = _TAGS | {"deps": "enhanced dependencies"}


def _empty_columns(treebank: Treebank) -> set[str]:
    columns = (treebank.words[name] for name in _TITLES)
    return {one.name for one in columns if len(one) and one[0] == "_" and (codes(one) == codes(one)[0]).all()}


def lacking_columns(comparison: Comparison) -> set[str]:
    """A tagger rightly leaves empty what the gold does, such as XPOS, so that is not lacking."""

    def find() -> set[str]:
        empty = _empty_columns(comparison.system.annotated)
        in_both = _empty_columns(comparison.gold.annotated) if empty else set()
        return empty - (in_both - set(_TAGS) if empty >= set(_TAGS) else in_both)

    return cache.memoized(comparison.alignment, lacking_columns, None, find)


def lacking_note(system: str, metrics: Iterable[Counts]) -> str:
    return columns_note(system, {column for counts in metrics for column in counts.lacking})


def columns_note(system: str, lacking: Collection[str]) -> str:
    if not (titles := [title for column, title in _TITLES.items() if column in lacking]):
        return ""
    return f"n/a: {system} has no {' or '.join(filter(None, [', '.join(titles[:-1]), titles[-1]]))}."
