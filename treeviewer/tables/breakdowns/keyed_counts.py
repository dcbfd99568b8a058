"""What each breakdown counts in one run, by key and sentence, so that systems can be set side by side."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.analysis.breakdown import is_sideless, sided_breakdown, word_sides
from treeviewer.analysis.causes import CAUSES, causes
from treeviewer.analysis.factors import FACTORS, plain_totals
from treeviewer.analysis.features import feature_words
from treeviewer.analysis.mistakes.following import Type
from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.analysis.mistakes.kinds import kinds_of
from treeviewer.analysis.mistakes.titles import kind_title
from treeviewer.base.columns import Ints, Mask
from treeviewer.base.errors import TreeviewerError
from treeviewer.base.records import replace
from treeviewer.query.building import equals, has, link_to
from treeviewer.query.grouping import KEY_JOINT, group_by
from treeviewer.query.link import Link
from treeviewer.query.selection import select
from treeviewer.query.syntax import Node
from treeviewer.scoring.counts import MEASURES, Measure
from treeviewer.scoring.lacking import lacking_note
from treeviewer.scoring.metrics import METRICS
from treeviewer.scoring.statistics.keyed import Entries, Shares
from treeviewer.tables.breakdowns.features import feature_link, lacking_attributes
from treeviewer.tables.examples import Example, examples_by_kind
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
    """Whether the keys themselves rest on which words a system has right."""
    void: Sequence[Hashable] = ()
    """The keys whose scores measure nothing in this run."""
    why_void: str = ""
    last: Sequence[Hashable] = ()
    """The keys that come last however large they are."""
    examples: Callable[[], Mapping[Any, Example]] | None = None
    """By key."""


Counter = Callable[[Evaluation, Mask | None], KeyedCounts]


def _check_labels(run: Evaluation) -> None:
    """A system that is judged by its heads alone would beat those whose labels count too."""
    if not run.comparison.has_labels and any(
        one.has_labels for runs in run.runs_by_system.values() for one in runs
    ):
        raise TreeviewerError(
            f"{run.name} has no labels, so it cannot stand beside systems that have them in this table. "
            "Look at one system at a time, or break the scores down by UAS."
        )


def by_fields(
    run: Evaluation,
    rows: Mask | None,
    names: Sequence[str],
    metric: str,
    measure: str,
    right: Mask | None = None,
    within: Measure = "f1",
) -> KeyedCounts:
    """`within` is the measure of the selection."""
    comparison, sentence = run.comparison, run.comparison.sentence
    if metric == "LAS":
        _check_labels(run)
    metric = metric if comparison.has_labels else "UAS"
    if right is None:
        right = comparison.right if metric == "LAS" else comparison.right_head
    links: PerRow[Link]
    word_links: PerRow[Link] | None
    if any(is_sideless(run, name) for name in names):
        breakdown = sided_breakdown(run, names, word_sides(run, rows), right)
        frame, ordered = breakdown.frame, breakdown.gold.grouping.ordered or breakdown.system.grouping.ordered
        sides = {"recall": (breakdown.gold, "gold"), "precision": (breakdown.system, "system")}
        shares = []
        for side, name in sides.values() if measure == "f1" else [sides[measure]]:
            groups = frame.with_row_index().drop_nulls(f"{name}_group").sort(f"{name}_group")["index"]
            key = np.append(groups.to_numpy().astype(np.int64), -1)[side.grouping.group]
            shares += [
                Entries.of(sentence, key, side.counted & right),
                Entries.of(sentence, key, side.counted),
            ]
        word_links = breakdown.gold_link
        links = breakdown.system_link if measure == "precision" else breakdown.link
        sizes, title = frame["gold"].to_numpy(), f"{metric} {'F1' if measure == 'f1' else measure}"
    else:
        words, totals, fixed = plain_totals(run, names, comparison.scored if rows is None else rows, within)
        grouping = group_by(run, names, words.rows)
        frame, ordered, whole = grouping.frame, grouping.ordered, totals[0].astype(np.int8) + totals[1]
        shares = [
            Entries.of(sentence, grouping.group, right, 2),
            Entries.of(sentence, grouping.group, whole > 0, whole),
        ]

        def narrowed(*narrowing: Node) -> PerRow[Link]:
            return lambda row: link_to(words.find(grouping.query, frame["keys"][row].to_list()), *narrowing)

        links = narrowed()
        word_links = {"recall": links, "F1": narrowed(has("gold.form"))}.get(fixed)
        sizes, title = grouping.count(totals[0]), f"{metric} {fixed}"
    of_outcome = (name for name in names if not is_sideless(run, name) and not name.startswith("system."))
    return KeyedCounts(
        KEY_JOINT.join((FACTORS | {"deprel": "Relation"}).get(name, name) for name in names),
        title,
        [tuple(keys) for keys in frame["keys"].to_list()],
        frame["key"].to_list(),
        links,
        shares,
        sizes,
        frame.select(pl.col("rank").struct.unnest()).rows() if ordered else None,
        word_links,
        on_a_scale=ordered,
        is_biased=any(run.field(name).uses_system for name in of_outcome),
    )


def by_relation(run: Evaluation, rows: Mask | None, measure: str, *, subtypes: bool = False) -> KeyedCounts:
    right = run.comparison.right & select(run, "gold.deprel=system.deprel") if subtypes else None
    return by_fields(run, rows, ["deprel" if subtypes else "rel"], "LAS", measure, right)


def _of_mistakes(
    run: Evaluation, rows: Mask | None, subject: str, field: str, titles: dict[str, str], place: Ints
) -> KeyedCounts:
    """`place` has each mistake's place in `titles`, which has the field's values."""
    _check_labels(run)
    comparison, names = run.comparison, list(titles)
    wrong = comparison.wrong if rows is None else comparison.wrong & rows
    lost = Entries.of(comparison.sentence, mistakes_of(comparison).by_row(place), wrong)
    sizes = lost.totals(len(names)).astype(np.int64)
    made = np.flatnonzero(sizes)
    return KeyedCounts(
        subject,
        f"{comparison.arc_metric} points lost",
        [names[at] for at in made],
        [titles[names[at]] for at in made],
        lambda row: link_to(equals(field, names[made[row]])),
        [
            lost.rekeyed(np.cumsum(sizes > 0) - 1),
            Entries.of(comparison.sentence, None, comparison.scored & comparison.in_gold),
        ],
        sizes[made],
        is_cost=True,
    )


def by_cause(run: Evaluation, rows: Mask | None) -> KeyedCounts:
    place = causes(run.comparison)[mistakes_of(run.comparison).leader]
    return _of_mistakes(run, rows, "Cause", "mistake.cause", {one.name: one.title for one in CAUSES}, place)


def by_kind(run: Evaluation, rows: Mask | None) -> KeyedCounts:
    found = kinds_of(run.comparison)
    titles = {kind.name: kind_title(kind) for kind in found.kinds}
    return replace(
        _of_mistakes(run, rows, "Kind of mistake", "mistake.kind", titles, found.number),
        last=[kind.name for kind in found.kinds if kind.type == Type.PUNCTUATION],
        examples=lambda: examples_by_kind(run, rows),
    )


def by_feature(run: Evaluation, rows: Mask | None) -> KeyedCounts:
    comparison, rights, totals, names = run.comparison, [], [], []
    for name, valued, right in feature_words(run, rows):
        names.append(name)
        rights.append(Entries.of(comparison.sentence, None, right))
        totals.append(Entries.of(comparison.sentence, None, valued))
    void, why_void = lacking_attributes(comparison, run.name, names)
    return KeyedCounts(
        "Attribute",
        "Non-null accuracy",
        names,
        names,
        lambda row: feature_link(names[row]),
        [Entries.joined(rights), Entries.joined(totals)],
        np.array([len(one.sentence) for one in totals]),
        void=void,
        why_void=why_void,
    )


def by_metric(run: Evaluation, rows: Mask | None, measure: Measure) -> KeyedCounts:
    samples = {name: run.scores.sample(name, rows, measure) for name in run.scores.names}
    sentence, names = np.arange(-1, run.gold.sentence_count), list(samples)
    rights = [Entries(sentence[1:], None, 2 * one.correct) for one in samples.values()]
    totals = [Entries(sentence, None, np.append(one.beyond, one.total)) for one in samples.values()]
    void = [name for name in names if run.scores.lacking(name)]
    return KeyedCounts(
        "Metric",
        MEASURES[measure],
        names,
        names,
        lambda row: Link(METRICS[names[row]].losses),
        [Entries.joined(rights), Entries.joined(totals)],
        np.zeros(len(names), np.int64),
        range(len(names)),
        void=void,
        why_void=lacking_note({run.name: [lack for name in void for lack in run.scores.lacking(name)]}),
    )
