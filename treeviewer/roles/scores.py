"""The scores of semantic roles."""

from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct

from treeviewer.base.columns import Mask
from treeviewer.roles.annotation import follows_conll09
from treeviewer.scoring.comparison import Comparison
from treeviewer.scoring.counts import Counts
from treeviewer.scoring.metrics import Scorer
from treeviewer.scoring.options import Scoring
from treeviewer.scoring.statistics.significance import Sample

if TYPE_CHECKING:
    from treeviewer.roles.role_table import RoleTable


class MacroScore(Struct, frozen=True):
    """Precision and recall are each the mean of the roles' and the trees', so it has no counts of its own."""

    roles: Counts
    trees: Counts

    def to_json(self) -> dict[str, float | None]:
        if self.trees.lacking:
            return dict.fromkeys(self.roles.to_json())
        precision = ((self.roles.precision or 0) + (self.trees.precision or 0)) / 2
        recall = ((self.roles.recall or 0) + (self.trees.recall or 0)) / 2
        f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
        return dict.fromkeys(self.roles.to_json()) | {"precision": precision, "recall": recall, "f1": f1}


def chosen_rows(table: "RoleTable", rows: Mask | None) -> Mask:
    return table.visible if rows is None else table.visible & rows


def _counts(among: Mask, correct: Mask, gold: Mask, system: Mask) -> Counts:
    return Counts(int((among & correct).sum()), int((among & gold).sum()), int((among & system).sum()))


def _sum(first: Counts, second: Counts) -> Counts:
    return Counts(first.correct + second.correct, first.gold + second.gold, first.system + second.system)


def role_metrics(table: "RoleTable", rows: Mask | None = None) -> dict[str, Counts]:
    """Each metric by its name. Under a selection, a predicate counts if one of its rows is selected."""
    matching, comparison = table.matching, table.words.comparison
    items, found = chosen_rows(table, rows), table.in_gold & table.predicted
    predicate_row = matching.predicates["predicate"].to_numpy()
    predicates = comparison.kept[predicate_row]
    if rows is not None:
        predicates &= np.bincount(matching.proposition[items], minlength=len(predicates)) > 0
    totals = matching.sides[0], matching.sides[1] | comparison.missing[predicate_row]
    roles = _counts(items, table.right, table.in_gold, table.in_system)
    arguments = _counts(items, found, table.in_gold, table.in_system)
    senses = _counts(predicates, matching.right_sense, *totals)
    return {
        "Roles": roles,
        "Arguments": arguments,
        "Roles with senses": _sum(roles, senses),
        "Arguments with senses": _sum(arguments, _counts(predicates, matching.matched, *totals)),
        "Senses": senses,
        "Role accuracy": _counts(items, table.right, found, found),
        "Perfect propositions": _counts(predicates, matching.perfect, *totals),
    }


def reported_metrics(table: "RoleTable", rows: Mask | None = None) -> dict[str, Counts | MacroScore]:
    """Those of `role_metrics`, and for the whole of a CoNLL-2009 file the macro scores of eval09.pl."""
    metrics, comparison = role_metrics(table, rows), table.words.comparison
    if rows is not None or not follows_conll09(comparison.alignment.gold):
        return {**metrics}
    trees = Scorer(Comparison(comparison.alignment, Scoring(labels="full"), strict=comparison.strict))
    return {
        **metrics,
        "Labelled macro": MacroScore(metrics["Roles with senses"], trees.counts("LAS", comparison.kept)),
        "Unlabelled macro": MacroScore(
            metrics["Arguments with senses"], trees.counts("UAS", comparison.kept)
        ),
    }


def role_sample(table: "RoleTable", rows: Mask | None = None) -> Sample:
    """The counts of Roles in each gold sentence, which the tests draw from."""
    items, size = chosen_rows(table, rows), table.words.gold.sentence_count
    # The first place is for the sentences that the gold lacks.
    correct, gold, system = (
        np.bincount(table.sentence[items & mask] + 1, minlength=size + 1)
        for mask in (table.right, table.in_gold, table.in_system)
    )
    return Sample(correct[1:], (gold + system)[1:], int(system[0]))
