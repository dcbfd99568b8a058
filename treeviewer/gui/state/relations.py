"""What the window says of relations: their list in the filter, and the errors of those that are chosen."""

from collections import Counter, defaultdict
from itertools import accumulate

import polars as pl
from msgspec import Struct

from treeviewer.base.columns import Mask
from treeviewer.scoring.counts import percent
from treeviewer.scoring.relation_rows import follows_gold
from treeviewer.workspace.evaluation import Evaluation


class RelationEntry(Struct, frozen=True):
    name: str
    words: int
    """With the relation in either tree."""
    errors: int
    f1: float | None


def _with_supertypes(label: str | None) -> set[str]:
    return set(accumulate(label.split(":"), "{}:{}".format)) if label else set()


def relation_entries(evaluation: Evaluation) -> list[RelationEntry]:
    """The costliest first. Each has the figures that choosing it alone gives."""
    comparison = evaluation.comparison
    gold, system = (evaluation.column(f"{side}.deprel") for side in ("gold", "system"))
    words = pl.DataFrame([gold, gold.zip_with(pl.Series(follows_gold(comparison)), system).alias("system")])
    pairs = words.with_columns(right=comparison.right).filter(comparison.scored).group_by(pl.all()).len()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for gold_label, system_label, right, count in pairs.rows():
        in_gold, in_system = _with_supertypes(gold_label), _with_supertypes(system_label)
        for name in in_gold | in_system:
            sides = (name in in_gold) + (name in in_system)
            counts[name].update(words=count, totals=count * sides, hits=count * (right and sides == 2))
    entries = (
        RelationEntry(
            name,
            one["words"],
            one["words"] - one["hits"],
            percent(2 * one["hits"], one["totals"]) if comparison.has_labels else None,
        )
        for name, one in counts.items()
    )
    return sorted(entries, key=lambda entry: (-entry.errors, -entry.words, entry.name))


class SideErrors(Struct, frozen=True):
    """A relation's missed words, or its false ones."""

    count: int
    instead: str = ""
    """The label that the other tree most often has there, of those that are not chosen."""
    times: int = 0


def side_errors(evaluation: Evaluation, side: str, within: Mask) -> SideErrors:
    relation, other = evaluation.relation, "system" if side == "gold" else "gold"
    rows = within & evaluation.select(relation.errors(side)).rows
    assert evaluation.relation_rows
    labels = evaluation.column(f"{other}.{'deprel' if relation.has_subtype else 'rel'}")
    confused = labels.filter(rows & ~evaluation.relation_rows.both).drop_nulls().cast(pl.String)
    commonest = confused.alias("label").value_counts().sort("count", "label", descending=[True, False])
    return SideErrors(int(rows.sum()), *(commonest.row(0) if commonest.height else ()))
