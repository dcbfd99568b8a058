"""What a system does wrong again and again: its kinds of mistake, each with its cost and examples."""

from typing import Any

import numpy as np
from msgspec import Struct

from treeviewer.analysis.mistakes.costs import costs_by_kind
from treeviewer.analysis.mistakes.fields import random_numbers, shared_by
from treeviewer.analysis.mistakes.following import Type
from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.analysis.mistakes.kinds import Kind, kinds_of
from treeviewer.analysis.mistakes.titles import kind_labels, kind_title
from treeviewer.base.columns import Mask
from treeviewer.base.errors import TreeviewerError, counted
from treeviewer.base.records import replace
from treeviewer.query.building import all_of, compares, conjoin, equals, link_to
from treeviewer.query.link import Link
from treeviewer.query.syntax import Node, unparse
from treeviewer.scoring.counts import percent
from treeviewer.tables.analysis import Request
from treeviewer.tables.breakdowns import points_lost
from treeviewer.tables.contexts import selected_contexts, selected_sentence_kinds
from treeviewer.tables.examples import Example, best_examples
from treeviewer.tables.opening import opening
from treeviewer.tables.reasons import main_reason
from treeviewer.tables.sheets.chart import Chart
from treeviewer.tables.sheets.sheet import Column, PerRow, Row, Sheet
from treeviewer.tables.training import training_json
from treeviewer.workspace.evaluation import Evaluation

_CHARTED = 12
_EXAMPLES = 3
_LEADS = equals("knockon", "false")


class Finding(Struct, frozen=True):
    kind: Kind
    mistakes: int
    words: int
    points: float
    shared: float | None
    """The percentage of these mistakes that another system makes too, on average."""
    examples: list[Example]

    @property
    def of_kind(self) -> Node:
        return equals("mistake.kind", self.kind.name)

    def to_json(self, where: str = "") -> dict[str, Any]:
        return {
            "title": kind_title(self.kind),
            "kind": self.kind.name,
            "query": conjoin(where, unparse(all_of(self.of_kind, _LEADS))),
            "mistakes": self.mistakes,
            "words": self.words,
            "points": self.points,
            "shared": self.shared,
            "examples": [
                {"sentence": one.sentence, "sent_id": one.sent_id, "id": one.id, "text": one.text}
                for one in self.examples
            ],
        }


def find_kinds(evaluation: Evaluation, rows: Mask | None = None, *, examples: int = 1) -> list[Finding]:
    """Costliest first, with lone punctuation last. A selection has its leading and wrong words."""
    comparison, others = evaluation.comparison, evaluation.other_systems
    kinds, costs = kinds_of(comparison), costs_by_kind(comparison, rows)
    led, times, words = costs.led, costs.mistakes, costs.words
    shared = np.bincount(kinds.number[led], shared_by(comparison, others)[led], len(words)).tolist()
    chosen = best_examples(evaluation, led, examples)
    found = [
        Finding(
            kind,
            times[at],
            words[at],
            costs.points(at),
            percent(shared[at], times[at] * len(others)),
            chosen.get(at, []),
        )
        for at, kind in enumerate(kinds.kinds)
        if words[at]
    ]
    return sorted(
        found, key=lambda one: (one.kind.type == Type.PUNCTUATION, -one.words, -one.mistakes, one.kind.name)
    )


def kind_sheet(evaluation: Evaluation, rows: Mask | None = None) -> Sheet:
    found, say = find_kinds(evaluation, rows), evaluation.sides.say

    def row(one: Finding) -> Row:
        cells: dict[str, str | float | None] = {
            "title": say(kind_title(one.kind, beside_labels=True)),
            "labels": kind_labels(one.kind),
            "mistakes": one.mistakes,
            "words": one.words,
            "points": one.points,
            "shared": one.shared,
            "example": one.examples[0].text if one.examples else None,
        }
        return Row(cells, id=one.kind.name)

    def links(*narrowing: Node) -> PerRow[Link]:
        def link(at: int) -> Link:
            example = next((one.row for one in found[at].examples), None)
            return replace(link_to(found[at].of_kind, *narrowing), word=example)

        return link

    of_relation = evaluation.relation and not evaluation.sides.are_neutral
    heading = f"What goes wrong with {evaluation.relation.title}"
    columns = [
        Column("title", heading if of_relation else "What the parser does again and again"),
        Column(
            "labels",
            "Labels",
            help="The gold's and the system's; of a swap, the new head's over the old one's",
        ),
        Column("mistakes", "Times", "count", "Mistakes of this kind"),
        Column("words", "Words", "count", "Their wrong words, with those that only follow", links=links()),
        replace(points_lost.lost_column("points", evaluation.comparison), links=links()),
    ]
    if evaluation.other_systems:
        help = "The percentage of these mistakes that another system makes too"
        columns.append(
            Column("shared", "Shared", "score", help, links=links(_LEADS, compares("mistake.shared", ">", 0)))
        )
    spans = [one.examples[0].span if one.examples else None for one in found]
    columns.append(Column("example", "Example", help="The leading word is marked", spans=spans.__getitem__))
    mistakes, words = sum(one.mistakes for one in found), sum(one.words for one in found)
    totals = f"In all, {counted(mistakes, say('mistake'))} with {counted(words, say('wrong word'))}."
    reason = main_reason(evaluation) if rows is None else ""
    note = f"{reason} {totals} {'' if reason else points_lost.recall_note(evaluation.comparison)}".strip()
    sheet = Sheet.of("Kinds of mistake", columns, map(row, found), note=note)
    sheet = replace(sheet, row_links=links(_LEADS))
    top, lost = sheet.head(_CHARTED), points_lost.lost_title(evaluation.comparison)
    titles = [say(kind_title(one.kind)) for one in found[:_CHARTED]]
    chart = Chart("bars", titles, [top.series("points", lost)], "Kind", lost)
    return replace(sheet, chart=chart) if found else sheet


def findings_json(request: Request, top: int | None = None) -> dict[str, Any]:
    evaluation, rows = request.evaluation, request.rows
    found = find_kinds(evaluation, rows, examples=_EXAMPLES)
    return {
        "signature": evaluation.signature,
        "system": evaluation.name,
        "mistakes": sum(one.mistakes for one in found),
        "words": sum(one.words for one in found),
        "reason": (main_reason(evaluation) if rows is None else "") or None,
        "opening": [one.to_json() for one in opening(request)],
        "kinds": [one.to_json(request.where) for one in found[:top]],
        "sentences": [one.to_json() for one in selected_sentence_kinds(request)],
        "contexts": [one.to_json() for one in selected_contexts(request)],
        **training_json(request),
    }


def sample_query(evaluation: Evaluation, query: str, size: int, seed: int) -> str:
    """The selection, narrowed to a random sample of its mistakes. One with too few stays whole."""
    if not all(isinstance(number, int) and 0 <= number < 10**18 for number in (size, seed)):
        raise TreeviewerError("A sample's size and its seed are each a whole number, from 0.")
    mistakes = mistakes_of(evaluation.comparison)
    chosen = mistakes.number[mistakes.stops(evaluation.select(query).rows)]
    numbers = np.sort(random_numbers(evaluation.comparison, seed)[chosen])[:size]
    name = f"mistake.random.{seed}"
    drawn = compares(name, "<=", int(numbers[-1])) if len(numbers) else compares(name, "<", 0)
    return conjoin(query, unparse(drawn))
