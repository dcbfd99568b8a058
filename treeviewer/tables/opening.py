"""The opening of the findings: the two or three statements that matter most, or none."""

from collections.abc import Callable, Iterable

import numpy as np

from treeviewer.base.columns import Mask
from treeviewer.base.records import replace
from treeviewer.tables.analysis import Request
from treeviewer.tables.contexts import sentence_statements
from treeviewer.tables.gap_statement import gap_statements
from treeviewer.tables.reasons import reason_statements
from treeviewer.tables.statement import Statement
from treeviewer.tables.tag_statement import tag_statements
from treeviewer.tables.training import convention_statements

SOURCES: list[Callable[[Request], Iterable[Statement]]] = [
    reason_statements,
    tag_statements,
    convention_statements,
    sentence_statements,
]
"""Each gives only what is remarkable, so most give nothing. The request has a system and no selection."""

MOST = 3
_SAME_WORDS = 0.5
"""The share of a statement's wrong words that those before it may already be about."""


def opening(request: Request) -> list[Statement]:
    """The gap between two systems, then the weightiest.

    It is about the whole corpus, so a selection has none.
    """
    if request.where or request.evaluation.is_alone:
        return []
    chosen = gap_statements(request)
    # What is remarkable in the system that is behind may well be where the gap lies.
    runs = dict.fromkeys([request.evaluation.name, *(one.system for one in chosen if one.system)])
    found = [statement for run in runs for statement in _about(replace(request, system=run))]
    told = np.zeros(request.evaluation.comparison.alignment.gold.sentence.size, bool)
    for statement in sorted(found, key=lambda one: -(one.weight or one.points)):
        wrong = _wrong_words(request, statement)[: len(told)]
        is_new = all(statement.query != one.query for one in chosen)
        if is_new and np.count_nonzero(wrong & told) <= _SAME_WORDS * np.count_nonzero(wrong):
            chosen.append(statement)
            told |= wrong
        if len(chosen) == MOST:
            break
    return chosen


def _about(request: Request) -> list[Statement]:
    """Beside other systems, a statement has to say which one it is about."""
    found, name = [one for source in SOURCES for one in source(request)], request.evaluation.name
    if len(request.workspace.runs) < 2:
        return found
    return [replace(one, text=f"{name}: {one.text}", system=name) for one in found]


def _wrong_words(request: Request, statement: Statement) -> Mask:
    evaluation = request.workspace.evaluation(statement.system or request.system)
    return evaluation.select(statement.query).rows & evaluation.comparison.wrong
