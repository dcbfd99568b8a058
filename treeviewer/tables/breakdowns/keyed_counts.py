"""One run's breakdown by key and sentence: the form in which systems are set side by side and tested."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.analysis.breakdown import grouped_measure, is_sideless, word_breakdown, word_sides
from treeviewer.analysis.causes import CAUSE_TITLES
from treeviewer.analysis.features import POS, attributes, column_of
from treeviewer.analysis.metric_breakdown import BY_ARCS, scored_breakdown
from treeviewer.analysis.mistakes.costs import Costs, costs_by_cause
from treeviewer.base.columns import Ints, Mask
from treeviewer.base.errors import TreeviewerError
from treeviewer.base.records import replace
from treeviewer.query.building import equals, link_to
from treeviewer.query.link import Link
from treeviewer.query.syntax import Node
from treeviewer.query.titles import fields_title
from treeviewer.scoring.counts import MEASURES, Measure
from treeviewer.scoring.lacking import columns_note, lacking_columns, lacking_note
from treeviewer.scoring.metrics import METRICS
from treeviewer.scoring.statistics.keyed import Entries, Shares
from treeviewer.scoring.statistics.significance import Sample
from treeviewer.tables.breakdowns.factors import measure_name
from treeviewer.tables.breakdowns.features import feature_link
from treeviewer.tables.breakdowns.overviews import relation_field
from treeviewer.tables.examples import Example
from treeviewer.tables.kind_listing import KindCosts, Listing
from treeviewer.tables.sheets.sheet import PerRow
from treeviewer.workspace.evaluation import Evaluation


class KeyedCounts(Struct, frozen=True):
    subject: str
    """What the keys are, as in "Relation"."""
    measure: str
    keys: Sequence[Hashable]
    labels: Sequence[str]
    links: PerRow[Link | None]
    shares: Shares
    sizes: Ints
    """The words behind each key. The keys with the most come first, and are tested."""
    ranks: Sequence[Any] | None = None
    """Where the keys have an order of their own, something that sorts so."""
    word_links: PerRow[Link] | None = None
    """Where the sizes are numbers of scored gold words, the links to those."""
    on_a_scale: bool = False
    is_cost: bool = False
    """Whether less is better."""
    is_biased: bool = False
    """Whether the keys depend on a system's output, which would bias a test."""
    why_unmeasured: str = ""
    """Why some scores are missing, if they are."""
    last: Sequence[Hashable] = ()
    """The keys that come last however large they are."""
    by_difference: bool = False
    """Whether the keys on which the systems differ most come first."""
    examples: Callable[[], Mapping[Any, Example]] | None = None
    """By key."""


Counter = Callable[[Evaluation, Mask | None], KeyedCounts]


def sample_shares(samples: Sequence[Sample]) -> Shares:
    """With a key for each sample."""
    sentence = np.arange(-1, len(samples[0].correct))
    rights = [Entries(sentence[1:], None, 2 * one.correct) for one in samples]
    totals = [Entries(sentence, None, np.append([one.beyond], one.total)) for one in samples]
    return [Entries.joined(rights), Entries.joined(totals)]


def _check_labels(evaluation: Evaluation) -> None:
    """A system that is judged by its heads alone would beat those whose labels count too."""
    if not evaluation.comparison.has_labels and any(
        one.has_labels for runs in evaluation.runs_by_system.values() for one in runs
    ):
        raise TreeviewerError(
            f"{evaluation.name} has no labels, so this table cannot compare it with systems that have "
            "labels. Look at one system at a time, or break the scores down by UAS."
        )


def by_fields(
    evaluation: Evaluation,
    rows: Mask | None,
    names: Sequence[str],
    metric: str,
    measure: Measure,
    right: Mask | None = None,
    within: Measure = "f1",
) -> KeyedCounts:
    """`within` is the measure of the selection."""
    comparison = evaluation.comparison
    if metric == "LAS":
        _check_labels(evaluation)
        metric = metric if comparison.has_labels else "UAS"
    grouped = grouped_measure(names, within)
    words = word_breakdown(evaluation, names, rows, grouped)
    breakdown, hits = scored_breakdown(
        evaluation, evaluation.scores, words, metric, within if words.is_sided else grouped
    )
    right = hits if right is None else right
    lacking = () if metric in BY_ARCS else evaluation.scores.lacking(metric)
    frame, ordered = breakdown.frame, breakdown.ordered
    word_links: PerRow[Link] | None = breakdown.gold_links()
    sizes = frame["gold"]
    if not breakdown.is_sided:  # The fields and the selection leave no choice of measure.
        measure = grouped
        in_gold = word_sides(evaluation, rows).gold.query
        word_links = {"recall": word_links, "f1": breakdown.gold_links(in_gold)}.get(measure)
        sizes = breakdown.sizes(measure)
    of_outcome = (
        name for name in names if not is_sideless(evaluation, name) and not name.startswith("system.")
    )
    return KeyedCounts(
        fields_title(names),
        f"{metric} {measure_name(measure)}",
        [tuple(keys) for keys in frame["keys"].to_list()],
        frame["key"].to_list(),
        breakdown.system_link if measure == "precision" else breakdown.link,
        breakdown.shares(comparison.sentence, right, measure),
        sizes.to_numpy(),
        frame.select(pl.col("rank").struct.unnest()).rows() if ordered else None,
        word_links,
        on_a_scale=ordered,
        is_biased=any(evaluation.field(name).uses_system for name in of_outcome),
        why_unmeasured=lacking_note({evaluation.name: lacking}),
    )


def by_relation(
    evaluation: Evaluation, rows: Mask | None, measure: Measure, *, subtypes: bool = False
) -> KeyedCounts:
    name, right = relation_field(evaluation, subtypes=subtypes)
    return by_fields(evaluation, rows, [name], "LAS", measure, right if subtypes else None)


def _of_mistakes(
    evaluation: Evaluation, costs: Costs, subject: str, titles: dict[str, str], query: Callable[[str], Node]
) -> KeyedCounts:
    """`titles` is by the values that `query` takes, in the order of the costs."""
    _check_labels(evaluation)
    comparison, names, sizes = evaluation.comparison, list(titles), np.array(costs.words, np.int64)
    made = np.flatnonzero(sizes)
    return KeyedCounts(
        subject,
        f"{comparison.arc_metric} points lost",
        [names[at] for at in made],
        [titles[names[at]] for at in made],
        lambda row: link_to(query(names[made[row]])),
        [
            costs.lost.rekeyed(np.cumsum(sizes > 0) - 1),
            Entries.of(comparison.sentence, None, comparison.scored & comparison.in_gold),
        ],
        sizes[made],
        is_cost=True,
    )


def by_cause(evaluation: Evaluation, rows: Mask | None) -> KeyedCounts:
    costs = costs_by_cause(evaluation.comparison, rows)
    return _of_mistakes(evaluation, costs, "Cause", CAUSE_TITLES, partial(equals, "mistake.cause"))


def by_kind(evaluation: Evaluation, rows: Mask | None, listing: Listing) -> KeyedCounts:
    kinds = KindCosts(evaluation, rows, listing)
    titles = {heading.name: heading.title for heading in kinds.headings}
    return replace(
        _of_mistakes(evaluation, kinds.costs, listing.sorting.noun, titles, listing.query),
        last=[heading.name for heading in kinds.headings if heading.is_last],
        by_difference=True,
        why_unmeasured=listing.note,
        examples=lambda: {name: best[0] for name, best in kinds.examples().items()},
    )


def by_feature(evaluation: Evaluation, rows: Mask | None) -> KeyedCounts:
    comparison, lacking = evaluation.comparison, lacking_columns(evaluation.comparison)
    names, rights, totals, sizes = [], [], [], []
    for attribute in attributes(comparison, rows):
        if attribute.name == POS or attribute.in_gold.any():
            # With no word counted, an attribute of an empty column gets neither a score nor a test.
            counted = attribute.in_gold & (column_of(attribute.name) not in lacking)
            names.append(attribute.name)
            rights.append(Entries.of(comparison.sentence, None, attribute.right & counted))
            totals.append(Entries.of(comparison.sentence, None, counted))
            sizes.append(np.count_nonzero(attribute.in_gold))
    return KeyedCounts(
        "Attribute",
        "Non-null accuracy",
        names,
        names,
        lambda row: feature_link(names[row]),
        [Entries.joined(rights), Entries.joined(totals)],
        np.array(sizes),
        why_unmeasured=columns_note(comparison, evaluation.name, set(map(column_of, names))),
    )


def by_metric(evaluation: Evaluation, rows: Mask | None, measure: Measure) -> KeyedCounts:
    samples = {
        name: evaluation.scores.sample(name, rows, measure)
        for name in evaluation.scores.names
        if not evaluation.relation or METRICS[name].measure_for_relation(measure) == measure
    }
    names = list(samples)
    return KeyedCounts(
        "Metric",
        MEASURES[measure],
        names,
        names,
        lambda row: Link(METRICS[names[row]].losses),
        sample_shares(list(samples.values())),
        np.zeros(len(names), np.int64),
        range(len(names)),
        why_unmeasured=lacking_note(
            {evaluation.name: [lack for name in names for lack in evaluation.scores.lacking(name)]}
        ),
    )
