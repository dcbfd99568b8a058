"""One mistake, with its explanation and its kind."""

import numpy as np
from msgspec import Struct

from treeviewer.analysis.mistakes.costs import LEADS
from treeviewer.analysis.mistakes.fields import same_arc
from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.analysis.mistakes.kinds import kinds_of
from treeviewer.analysis.mistakes.titles import kind_title
from treeviewer.query.building import all_of, equals
from treeviewer.query.syntax import unparse
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.explanations import explain_mistake


class MistakeView(Struct, frozen=True):
    leader: int
    rows: list[int]
    """All its wrong words, the leading one too."""
    statement: str
    kind: str
    """The title of its kind."""
    alike: int
    """How many other mistakes are of that kind."""
    query: str
    """Finds the leading words of them all."""
    shared_with: list[str]
    """The other systems that do the same."""


def mistake_at(evaluation: Evaluation, row: int) -> MistakeView | None:
    """The mistake that a row belongs to, if it is a wrong and scored gold word."""
    comparison, mistakes = evaluation.comparison, mistakes_of(evaluation.comparison)
    if (number := int(mistakes.number[row])) < 0:
        return None
    kinds, origin = kinds_of(comparison), mistakes.origin[number : number + 1]
    kind = kinds.kinds[kinds.number[number]]
    return MistakeView(
        int(mistakes.leader[number]),
        mistakes.words(number, evaluation.gold.span(int(comparison.sentence[row]))),
        explain_mistake(evaluation, number),
        evaluation.sides.say(kind_title(kind)),
        int(np.count_nonzero(kinds.number == kinds.number[number])) - 1,
        unparse(all_of(equals("mistake.kind", kind.name), LEADS)),
        [
            name
            for name, other in evaluation.peers.items()
            if name != evaluation.name and same_arc(comparison, other, origin)[0]
        ],
    )
