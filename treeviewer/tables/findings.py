"""What a system does wrong again and again: its kinds of mistake, each with its cost and examples."""

from typing import Any

import numpy as np
from msgspec import Struct

from treeviewer.analysis.mistakes.costs import Costs, costs_by
from treeviewer.analysis.mistakes.fields import random_numbers, shared_by
from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.analysis.mistakes.sorting import SORTINGS, KindHeading
from treeviewer.analysis.mistakes.tags import WORD, has_tags, tag_places
from treeviewer.base.columns import Mask
from treeviewer.base.errors import TreeviewerError, counted
from treeviewer.base.records import replace
from treeviewer.query.building import all_of, compares, conjoin, equals, link_to
from treeviewer.query.link import Link
from treeviewer.query.syntax import Node, unparse
from treeviewer.scoring.counts import percent
from treeviewer.tables.analysis import Request, TableOption
from treeviewer.tables.breakdowns import points_lost
from treeviewer.tables.contexts import selected_contexts, selected_sentence_kinds
from treeviewer.tables.examples import Example, best_examples
from treeviewer.tables.kind_listing import ALL_KINDS, Listing
from treeviewer.tables.loss import gap_json, loss_by_cause
from treeviewer.tables.opening import opening
from treeviewer.tables.reasons import main_reason
from treeviewer.tables.sheets.chart import Chart
from treeviewer.tables.sheets.sheet import Column, PerRow, Row, Sheet
from treeviewer.tables.training import Preferred, preferred_labels, training_json
from treeviewer.workspace.evaluation import Evaluation

_CHARTED = 12
_EXAMPLES = 3
_FEWEST_ALIKE = 5
_LEADS = equals("knockon", "false")
_SUBJECTS = {"kind": "Kinds of mistake", "tag": "Mistakes by wrong tag", "word": "Mistakes by word"}
_LEFT_OUT = {
    "tag": (
        "Only mistakes whose leading word has a different UPOS. Segmentation and punctuation are left out."
    ),
    "word": "Segmentation and punctuation are left out.",
}

GROUP_BY = TableOption(
    "by", "Group by", lambda _: {name: sorting.title for name, sorting in SORTINGS.items()}
)
CAUSE = TableOption("cause", "Cause", takes="text")


class Commonest(Struct, frozen=True):
    """The confusion of tags, or the word, that many mistakes of a kind have."""

    text: str
    mistakes: int
    term: Node


class Finding(Struct, frozen=True):
    kind: KindHeading
    of_kind: Node
    mistakes: int
    words: int
    points: float
    shared: float | None
    """The percentage of these mistakes that another system makes too, on average."""
    wrong_tag: int | None
    """The mistakes whose leading word has a wrong UPOS."""
    commonest: Commonest | None
    preferred: Preferred | None
    examples: list[Example]

    def to_json(self, where: str = "") -> dict[str, Any]:
        def query(*terms: Node) -> str:
            return conjoin(where, unparse(all_of(self.of_kind, _LEADS, *terms)))

        most, preferred = self.commonest, self.preferred
        return {
            "title": self.kind.title,
            "kind": self.kind.name,
            "query": query(),
            "mistakes": self.mistakes,
            "words": self.words,
            "points": self.points,
            "shared": self.shared,
            "wrong_tag": self.wrong_tag,
            "commonest": most and {"title": most.text, "query": query(most.term), "mistakes": most.mistakes},
            "training_prefers": preferred and {"label": preferred.label, "train_query": preferred.link.query},
            "examples": [
                {"sentence": one.sentence, "sent_id": one.sent_id, "id": one.id, "text": one.text}
                for one in self.examples
            ],
        }


def find_kinds(
    evaluation: Evaluation, rows: Mask | None = None, listing: Listing = ALL_KINDS, *, examples: int = 1
) -> list[Finding]:
    """Costliest first, with lone punctuation last. A selection has its leading and wrong words."""
    comparison, others, sorting = evaluation.comparison, evaluation.other_systems, listing.sorting
    kinds, costs = sorting.of(comparison), costs_by(sorting, comparison, listing.rows(evaluation, rows))
    led, times, words = costs.led, costs.mistakes, costs.words
    shared = np.bincount(kinds.number[led], shared_by(comparison, others)[led], len(words)).tolist()
    with_wrong_tag = led[tag_places(comparison)[led] == WORD]
    wrong_tags = np.bincount(kinds.number[with_wrong_tag], minlength=len(words)).tolist()
    chosen, tagged = best_examples(evaluation, led, kinds.number, examples), has_tags(comparison)
    commonest = _commonest(evaluation, listing, costs)
    preferred = preferred_labels(evaluation) if listing.by == "kind" else {}
    found = [
        Finding(
            kind,
            all_of(equals(sorting.field, kind.name), *listing.terms),
            times[at],
            words[at],
            costs.points(at),
            percent(shared[at], times[at] * len(others)),
            wrong_tags[at] if tagged else None,
            commonest.get(at),
            preferred.get(kind.name),
            chosen.get(at, []),
        )
        for at, kind in enumerate(kinds.headings)
        if words[at]
    ]
    return sorted(found, key=lambda one: (one.kind.is_last, -one.words, -one.mistakes, one.kind.name))


def _commonest(evaluation: Evaluation, listing: Listing, costs: Costs) -> dict[int, Commonest]:
    """By kind, where one covers a third of it. A confusion of tags goes before a word."""
    kinds, found = listing.sorting.of(evaluation.comparison).number[costs.led], {}
    for by in (name for name in ("word", "tag") if name != listing.by):
        other = SORTINGS[by].of(evaluation.comparison)
        numbers, size = other.number[costs.led], max(len(other.headings), 1)
        pairs, counts = np.unique((kinds.astype(np.int64) * size + numbers)[numbers >= 0], return_counts=True)
        for count, pair in sorted(zip(counts.tolist(), pairs.tolist(), strict=True)):
            kind, heading = pair // size, other.headings[pair % size]
            if count >= max(costs.mistakes[kind] / 3, _FEWEST_ALIKE):
                text = f"tagged {heading.labels}" if by == "tag" else f"at {heading.title}"
                found[kind] = Commonest(f"{count:,} {text}", count, equals(SORTINGS[by].field, heading.name))
    return found


def kind_sheet(evaluation: Evaluation, rows: Mask | None = None, listing: Listing = ALL_KINDS) -> Sheet:
    found, say = find_kinds(evaluation, rows, listing), evaluation.sides.say

    def row(one: Finding) -> Row:
        cells: dict[str, str | float | None] = {
            "title": say(one.kind.brief_title or one.kind.title),
            "labels": one.kind.labels,
            "mistakes": one.mistakes,
            "words": one.words,
            "points": one.points,
            "shared": one.shared,
            "commonest": one.commonest.text if one.commonest else None,
            "preferred": f"training prefers {one.preferred.label}" if one.preferred else None,
            "example": one.examples[0].text if one.examples else None,
        }
        return Row(cells, id=one.kind.name)

    def links(*narrowing: Node) -> PerRow[Link]:
        def link(at: int) -> Link:
            example = next((one.row for one in found[at].examples), None)
            return replace(link_to(found[at].of_kind, *narrowing), word=example)

        return link

    def commonest_link(at: int) -> Link | None:
        most = found[at].commonest
        return link_to(found[at].of_kind, _LEADS, most.term) if most else None

    of_relation = evaluation.relation and not evaluation.sides.are_neutral
    heading = f"What goes wrong with {evaluation.relation.title}"
    columns = [
        Column("title", heading if of_relation else "What the parser does again and again"),
        Column(
            "labels",
            "Labels",
            help="The gold's label or tag, and the system's. For a swap, those of the new head "
            "and the old head",
        ),
        Column("mistakes", "Times", "count", "Mistakes of this kind"),
        Column(
            "words",
            "Words",
            "count",
            "The wrong words of these mistakes, including words that only follow from the leading word",
            links=links(),
        ),
        replace(points_lost.lost_column("points", evaluation.comparison), links=links()),
    ]
    if evaluation.other_systems:
        help = "The percentage of these mistakes that another system makes too"
        columns.append(
            Column("shared", "Shared", "score", help, links=links(_LEADS, compares("mistake.shared", ">", 0)))
        )
    if any(one.commonest for one in found):
        help = "The tag confusion, or else the leading word, that at least a third of these mistakes share"
        columns.append(Column("commonest", "Commonest", help=help, links=commonest_link))
    if any(one.preferred for one in found):
        help = (
            "Shown where similar words have the system's label much more often in the training file than "
            "in the gold"
        )
        in_training = [one.preferred.link if one.preferred else None for one in found]
        columns.append(Column("preferred", "Training", help=help, links=in_training.__getitem__))
    spans = [one.examples[0].span if one.examples else None for one in found]
    columns.append(Column("example", "Example", help="The leading word is marked", spans=spans.__getitem__))
    totals = _totals(evaluation, rows, listing, found)
    notes = totals, _LEFT_OUT.get(listing.by), listing.note, points_lost.recall_note(evaluation.comparison)
    note = " ".join(filter(None, notes))
    sheet = Sheet.of(_SUBJECTS[listing.by], columns, map(row, found), note=note)
    sheet = replace(sheet, row_links=links(_LEADS))
    top, lost = sheet.head(_CHARTED), points_lost.lost_title(evaluation.comparison)
    titles = [say(one.kind.title) for one in found[:_CHARTED]]
    chart = Chart("bars", titles, [top.series("points", lost)], listing.sorting.title, lost)
    return replace(sheet, chart=chart) if found else sheet


def _totals(evaluation: Evaluation, rows: Mask | None, listing: Listing, found: list[Finding]) -> str:
    """Accounts for every mistake that the selection's list has, also those that Times does not count."""
    comparison, say = evaluation.comparison, evaluation.sides.say
    total = led = sum(one.mistakes for one in found)
    if (selected := listing.rows(evaluation, rows)) is not None:
        mistakes = mistakes_of(comparison)
        kinds = listing.sorting.of(comparison).number[mistakes.number[mistakes.stops(selected)]]
        total = int(np.count_nonzero(kinds >= 0))
    words = sum(one.words for one in found)
    parts = [f"In all, {counted(total, say('mistake'))} with {counted(words, say('wrong word'))}."]
    if total > led:
        parts.append(f"Times omits {total - led:,} whose leading word is not selected.")
    if selected is not None and (
        subtypes := int(np.count_nonzero(selected & comparison.right & ~evaluation.hits))
    ):
        count = f"{subtypes:,} more" if total else counted(subtypes, say("mistake"))
        only_subtypes = f"In {count}, only the subtype differs, which {comparison.arc_metric} ignores."
        parts = [*parts, only_subtypes] if total else [only_subtypes]
    return " ".join(parts)


def findings_json(request: Request, top: int | None = None) -> dict[str, Any]:
    evaluation, rows = request.evaluation, request.rows
    listing, causes = Listing.of(request.options), loss_by_cause(request)
    found = find_kinds(evaluation, rows, listing, examples=_EXAMPLES)
    return {
        "signature": evaluation.signature,
        "system": evaluation.name,
        "mistakes": sum(part.mistakes for part in causes),
        "words": sum(part.words for part in causes),
        "reason": (main_reason(evaluation) if rows is None else "") or None,
        "opening": [one.to_json() for one in opening(request)],
        "causes": [part.to_json(request.where) for part in causes],
        "gap": gap_json(request, listing, top),
        "kinds": [one.to_json(request.where) for one in found[:top]],
        "sentences": [one.to_json() for one in selected_sentence_kinds(request)],
        "contexts": [one.to_json() for one in selected_contexts(request)],
        **training_json(request),
    }


def sample_query(evaluation: Evaluation, query: str, size: int, seed: int) -> str:
    """The selection, narrowed to a random sample of its mistakes. One with too few stays whole."""
    if not all(isinstance(number, int) and 0 <= number < 10**18 for number in (size, seed)):
        raise TreeviewerError("A sample's size and its seed must each be a whole number, 0 or more.")
    mistakes = mistakes_of(evaluation.comparison)
    chosen = mistakes.number[mistakes.stops(evaluation.select(query).rows)]
    numbers = np.sort(random_numbers(evaluation.comparison, seed)[chosen])[:size]
    name = f"mistake.random.{seed}"
    drawn = compares(name, "<=", int(numbers[-1])) if len(numbers) else compares(name, "<", 0)
    return conjoin(query, unparse(drawn))
