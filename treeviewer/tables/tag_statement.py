"""The statement on a confusion of tags that goes with much of the loss."""

import numpy as np

from treeviewer.analysis.mistakes.costs import costs_by
from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.analysis.mistakes.sorting import SORTINGS, of_parsing
from treeviewer.analysis.mistakes.tags import mistagged
from treeviewer.base.columns import codes
from treeviewer.query.building import equals
from treeviewer.query.syntax import unparse
from treeviewer.tables.analysis import Request
from treeviewer.tables.statement import Statement

_FEWEST_MISTAKES = 10
_LEAST_SHARE = 0.04
"""Of the loss."""
_LEAST_RISK = 1.5
"""How much more often the mistagged words must be wrong than the other words with their gold tag."""


def tag_statements(request: Request) -> list[Statement]:
    """The costliest confusion, if its mistakes cost more than the first kind of parsing mistake."""
    evaluation, by_tag = request.evaluation, SORTINGS["tag"]
    comparison = evaluation.comparison
    mistakes, found = mistakes_of(comparison), by_tag.of(comparison)
    if not found.headings:
        return []
    costs, parsing = costs_by(by_tag, comparison, None), of_parsing(comparison)
    at = int(np.argmax(costs.words))
    first_kind = np.bincount(SORTINGS["kind"].of(comparison).number[parsing], mistakes.size[parsing]).max()
    words, wrong = costs.words[at], int(mistakes.size.sum())
    if costs.mistakes[at] < _FEWEST_MISTAKES or words < max(first_kind, _LEAST_SHARE * wrong):
        return []
    word = mistakes.leader[np.argmax(found.number == at)]
    gold, system = (
        side.rows(codes(side.trees.words["upos"]), 0) for side in (comparison.gold, comparison.system)
    )
    same_class = comparison.scored & comparison.aligned & (gold == gold[word])
    confused, others = same_class & (system == system[word]), same_class & ~mistagged(comparison)
    risk = comparison.wrong[confused].mean()
    usual = comparison.wrong[others].mean() if others.any() else None
    if usual is not None and risk < _LEAST_RISK * usual:
        return []
    heading, points = found.headings[at], costs.points(at)
    is_neutral = evaluation.sides.are_neutral
    start = "Differences with another tag" if is_neutral else "Mistakes with a wrong tag"
    whole = f"{points * wrong / words:.1f} points" + ("" if is_neutral else " lost")
    text = f"{start}, {heading.labels}, hold {points:.1f} of the {whole}: "
    text += f"{risk:.0%} of the words tagged so have {'another' if is_neutral else 'a wrong'} arc"
    if usual is not None:
        text += f", against {usual:.0%} of those tagged {'alike' if is_neutral else 'correctly'}"
    return [Statement(f"{text}.", unparse(equals(by_tag.field, heading.name)), words, points)]
