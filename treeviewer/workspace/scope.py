"""The one place that decides which sentences and words are scored, for all systems at once."""

import operator
from collections.abc import Hashable, Iterable
from functools import reduce

import numpy as np
import polars as pl

from treeviewer.alignment.alignment import Alignment
from treeviewer.alignment.build import align
from treeviewer.base.errors import TreeviewerError
from treeviewer.base.lazy import lazy
from treeviewer.base.recent import Recent
from treeviewer.base.records import replace
from treeviewer.query.fields import KEPT_COLUMNS
from treeviewer.query.selection import select
from treeviewer.query.syntax import named_in
from treeviewer.scoring.cache import conversion, memoized
from treeviewer.scoring.comparison import Comparison, Side
from treeviewer.scoring.options import Scoring
from treeviewer.scoring.spacy_ud import spacy_to_ud, uses_spacy_labels
from treeviewer.workspace.fields import FIELDS, SystemWords
from treeviewer.workspace.snapshot import Snapshot

_NOTE_FIELDS = {entry.name for entry in FIELDS if entry.reads_notes}


def scope_key(snapshot: Snapshot, queries: Iterable[str] = (), fields: Iterable[str] = ()) -> Hashable:
    """All that the scores rest on, and whatever else is computed from these queries and fields."""
    revisions, scoring = snapshot.revisions, snapshot.scoring
    verdicts = revisions.verdicts if reads_verdicts(scoring, queries, fields) else None
    return revisions.files, revisions.gold, scoring, verdicts


def reads_verdicts(scoring: Scoring, queries: Iterable[str], fields: Iterable[str]) -> bool:
    named = {*fields, *(name for query in (scoring.exclude or "", *queries) for name in named_in(query))}
    return bool(named & _NOTE_FIELDS)


class Scope:
    """Each system's comparison as it is scored. Every table, list and score is made from these."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._gold, self._scoring = snapshot.gold, snapshot.applied_scoring
        strict = snapshot.inputs.options.strict
        whole = {
            run.name: Comparison(converted(run.alignment, self._scoring), self._scoring, strict=strict)
            for run in snapshot.runs
        }
        if snapshot.scoring.sentences != "all" and len(whole) > 1:
            shared = reduce(operator.and_, (comparison.kept_sentences for comparison in whole.values()))
            whole = {name: replace(comparison, only_sentences=shared) for name, comparison in whole.items()}
        self.comparisons = {
            name: with_exclusion(snapshot, name, comparison)
            for name, comparison in (whole or {snapshot.system_named(None): self.gold_alone}).items()
        }
        self.columns = {name: Recent[pl.Series](KEPT_COLUMNS) for name in self.comparisons}

    @lazy
    def gold_alone(self) -> Comparison:
        """The gold compared with itself, so that queries work where there is no system."""
        return Comparison(align(self._gold, self._gold), self._scoring)


def converted(alignment: Alignment, scoring: Scoring) -> Alignment:
    """With the system's trees as they are scored. A system that is not in the named scheme stays as it is."""
    if scoring.convert == "none" or not uses_spacy_labels(alignment.system):
        return alignment
    return memoized(
        Comparison(alignment, scoring),
        converted,
        conversion,
        lambda: replace(alignment, system=spacy_to_ud(alignment.system)),
    )


class _OwnValues(SystemWords):
    """Reads `gold.` as `system.`, for judging a system word that has no gold partner."""

    def side(self, name: str) -> Side:
        return self.comparison.system


def with_exclusion(snapshot: Snapshot, name: str, comparison: Comparison) -> Comparison:
    """The comparison without the words that its `exclude` matches."""
    query = comparison.scoring.exclude
    if not query:
        return comparison
    if any(
        field.partition(".")[0] in ("change", "systems", "runs") or field == "mistake.shared"
        for field in named_in(query)
    ):
        raise TreeviewerError(
            "Words cannot be left out by `change`, `systems.`, `runs.` or `mistake.shared`, because these "
            "fields depend on the scoring."
        )
    rows = select(SystemWords(snapshot, name, {name: comparison}), query)
    if not comparison.in_gold.all():
        own = select(_OwnValues(snapshot, name, {name: comparison}), query)
        rows = np.where(comparison.in_gold, rows, own)
    return replace(comparison, left_out=rows)
