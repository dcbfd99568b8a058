"""Statements for where segmentation, the label scheme or the labels' case makes much of the loss."""

import numpy as np

from treeviewer.analysis.breakdown import scored_gold_words
from treeviewer.analysis.causes import CAUSE_NAMES
from treeviewer.analysis.mistakes.costs import costs_by_cause
from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.base.errors import counted
from treeviewer.base.records import replace
from treeviewer.query.building import all_of, any_of, equals
from treeviewer.query.syntax import Node, unparse
from treeviewer.tables.analysis import Request
from treeviewer.tables.breakdowns import points_lost
from treeviewer.tables.statement import Statement
from treeviewer.treebank.problems import ProblemKind
from treeviewer.workspace.evaluation import Evaluation

_MUCH = 0.2


def reason_statements(request: Request) -> list[Statement]:
    return _reasons(request.evaluation)


def main_reason(evaluation: Evaluation) -> str:
    """These statements as one line, or nothing."""
    reason = " ".join(one.text for one in _reasons(evaluation))
    return reason and f"{reason} {points_lost.recall_note(evaluation.comparison)}".strip()


def _reasons(evaluation: Evaluation) -> list[Statement]:
    comparison, mistakes = evaluation.comparison, mistakes_of(evaluation.comparison)
    alignment, scored, wrong = comparison.alignment, scored_gold_words(comparison), int(mistakes.size.sum())
    if not wrong:
        return []
    sides = evaluation.sides
    system, gold = (sides.system, sides.gold) if sides.gold else ("The system", "the gold")

    def costing(start: str, query: Node) -> Statement:
        words = evaluation.select(unparse(query)).count
        points = 100 * words / scored
        text = f"{start} {points:.1f} of the {100 * wrong / scored:.1f} points lost."
        return Statement(text, unparse(query), words, points)

    problems = {group.kind for group in evaluation.problems}
    if ProblemKind.DIFFERENT_LABEL_SETS in problems:
        start = f"{system} seems to follow a different scheme from {gold}; labels alone cost"
        return [costing(start, equals("error", "label"))]
    # By cause, so that the points are those of the bar.
    words = dict(zip(CAUSE_NAMES, costs_by_cause(comparison, None).words, strict=True))
    sentences = alignment.system.sentence_count, alignment.gold.sentence_count
    # Where most breaks are wrong, the parser saw other sentences, which also costs it elsewhere.
    few_breaks = 2 * np.count_nonzero(alignment.sentences.gold) < sentences[1]
    cut_otherwise = float(np.mean((alignment.partner < 0) & ~alignment.missing))
    file = system if sides.gold else "The system file"
    starts = {
        "unparsed": f"{file} has missing text or heads, which costs",
        "tokenisation": f"{system} tokenised {cut_otherwise:.0%} of the words differently, which costs",
        "split": f"{system} has {counted(sentences[0], 'sentence')} for {gold}'s {sentences[1]:,}, "
        f"and arcs across {sides.say('wrong')} breaks cost",
    }
    much = [
        costing(starts[cause], equals("mistake.cause", cause))
        for cause in sorted(starts, key=lambda cause: -words[cause])
        if words[cause] >= _MUCH * wrong or (cause == "split" and few_breaks and words[cause])
    ]
    if much or ProblemKind.LABEL_CASE not in problems:
        return much
    lenient = replace(comparison, scoring=replace(comparison.scoring, ignore_case=True))
    gained = np.flatnonzero(lenient.right & comparison.wrong)
    if len(gained) < _MUCH / 2 * wrong:
        return []
    labels = (evaluation.column(f"{side}.deprel").gather(gained) for side in ("gold", "system"))
    pairs = [
        all_of(equals("gold.deprel", one), equals("system.deprel", other))
        for one, other in sorted(set(zip(*labels, strict=True)))
    ]
    return [costing("Labels that differ only in case cost", all_of(equals("error", "label"), any_of(*pairs)))]
