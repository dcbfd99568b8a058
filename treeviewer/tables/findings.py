"""What a system does wrong again and again: its kinds of mistake, each with its cost and examples."""

from typing import Any

import numpy as np
from msgspec import Struct

from treeviewer.analysis.mistakes.fields import random_numbers
from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.analysis.mistakes.sorting import SORTINGS, KindHeading
from treeviewer.base.columns import Mask
from treeviewer.base.errors import TreeviewerError, counted
from treeviewer.base.records import replace
from treeviewer.query.building import all_of, compares, conjoin, equals, link_to
from treeviewer.query.link import Link
from treeviewer.query.syntax import Node, unparse
from treeviewer.scoring.counts import percent
from treeviewer.tables.analysis import Request, TableOption
from treeviewer.tables.breakdowns import points_lost
from treeviewer.tables.contexts import selected_contexts
from treeviewer.tables.examples import Example
from treeviewer.tables.kind_listing import ALL_KINDS, KindCosts, Listing
from treeviewer.tables.loss import gap_json, loss_by_cause
from treeviewer.tables.opening import opening
from treeviewer.tables.reasons import main_reason
from treeviewer.tables.sheets.chart import Chart
from treeviewer.tables.sheets.sheet import Column, Row, Sheet
from treeviewer.tables.training import Preferred, preferred_labels, training_json
from treeviewer.workspace.evaluation import Evaluation

_CHARTED = 12
_EXAMPLES = 3
_FEWEST_ALIKE = 5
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
    leading: list[Node]
    """What narrows its query to the words that stand for its mistakes."""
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
            return conjoin(where, unparse(all_of(self.of_kind, *self.leading, *terms)))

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
    """Costliest first, with lone punctuation last. A mistake counts if any of its words is selected."""
    kinds, others = KindCosts(evaluation, rows, listing), len(evaluation.other_systems)
    costs, shared, wrong_tags = kinds.costs, kinds.shared, kinds.wrong_tags
    chosen, commonest = kinds.examples(examples), _commonest(evaluation, listing, kinds)
    preferred = preferred_labels(evaluation) if listing.by == "kind" else {}

    def finding(at: int) -> Finding:
        kind = kinds.headings[at]
        return Finding(
            kind,
            listing.query(kind.name),
            costs.leading(at),
            costs.mistakes[at],
            costs.words[at],
            costs.points(at),
            None if shared is None else percent(float(shared[at]), costs.mistakes[at] * others),
            None if wrong_tags is None else int(wrong_tags[at]),
            commonest.get(at),
            preferred.get(kind.name),
            chosen[kind.name],
        )

    return list(map(finding, kinds.order))


def _commonest(evaluation: Evaluation, listing: Listing, counted: KindCosts) -> dict[int, Commonest]:
    """By kind, where one covers a third of it. A confusion of tags goes before a word."""
    kinds, costs, found = counted.of_counted, counted.costs, {}
    for by in (name for name in ("word", "tag") if name != listing.by):
        other = SORTINGS[by].of(evaluation.comparison)
        numbers, size = other.number[costs.counted], max(len(other.headings), 1)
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
            "example": one.examples[0].text,
        }
        return Row(cells, id=one.kind.name)

    def word_link(at: int, *narrowing: Node) -> Link:
        return replace(link_to(found[at].of_kind, *narrowing), word=found[at].examples[0].row)

    def mistake_link(at: int, *narrowing: Node) -> Link:
        return word_link(at, *found[at].leading, *narrowing)

    def shared_link(at: int) -> Link:
        return mistake_link(at, compares("mistake.shared", ">", 0))

    def commonest_link(at: int) -> Link | None:
        most = found[at].commonest
        return link_to(found[at].of_kind, *found[at].leading, most.term) if most else None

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
        Column("mistakes", "Times", "count", "Mistakes of this kind that have a selected word"),
        Column(
            "words",
            "Words",
            "count",
            "The wrong words of these mistakes, including words that only follow from the leading word",
            links=word_link,
        ),
        replace(points_lost.lost_column("points", evaluation.comparison), links=word_link),
    ]
    if evaluation.other_systems:
        help = "The percentage of these mistakes that another system makes too"
        columns.append(Column("shared", "Shared", "score", help, links=shared_link))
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
    spans = [one.examples[0].span for one in found]
    columns.append(Column("example", "Example", help="The leading word is marked", spans=spans.__getitem__))
    totals = _totals(evaluation, rows, listing, found)
    notes = totals, _LEFT_OUT.get(listing.by), listing.note, points_lost.recall_note(evaluation.comparison)
    note = " ".join(filter(None, notes))
    sheet = Sheet.of(_SUBJECTS[listing.by], columns, map(row, found), note=note)
    sheet = replace(sheet, row_links=mistake_link)
    top, lost = sheet.head(_CHARTED), points_lost.lost_title(evaluation.comparison)
    titles = [say(one.kind.title) for one in found[:_CHARTED]]
    chart = Chart("bars", titles, [top.series("points", lost)], listing.sorting.title, lost)
    return replace(sheet, chart=chart) if found else sheet


def _totals(evaluation: Evaluation, rows: Mask | None, listing: Listing, found: list[Finding]) -> str:
    """Accounts for the numbers of the selection's lists: its mistakes, and a relation's missed words."""
    comparison, say = evaluation.comparison, evaluation.sides.say
    total, words = sum(one.mistakes for one in found), sum(one.words for one in found)
    parts = [f"In all, {counted(total, say('mistake'))} with {counted(words, say('wrong word'))}."]
    selected = listing.rows(evaluation, rows)
    if words and evaluation.relation and rows is not None and selected is not None:
        is_listed = mistakes_of(comparison).by_row(listing.sorting.of(comparison).number) >= 0
        parts.append(_by_side(evaluation, rows, selected & is_listed))
    if selected is not None and (
        subtypes := int(np.count_nonzero(selected & comparison.right & ~evaluation.hits))
    ):
        count = f"{subtypes:,} more" if total else counted(subtypes, say("mistake"))
        only_subtypes = f"In {count}, only the subtype differs, which {comparison.arc_metric} ignores."
        parts = [*parts, only_subtypes] if total else [only_subtypes]
    return " ".join(parts)


def _by_side(evaluation: Evaluation, rows: Mask, listed: Mask) -> str:
    """A relation's errors are in either tree, so the listed words are not just the missed ones."""
    missed, sides = rows & evaluation.select(evaluation.relation.errors("gold")).rows, evaluation.sides
    in_gold, others = np.count_nonzero(listed & missed), np.count_nonzero(listed & ~missed)
    count = f"{in_gold:,}" if in_gold == missed.sum() else f"{in_gold:,} of {missed.sum():,}"
    if sides.are_neutral:
        return f"These words: {count} with the relation in {sides.gold}, {others:,} only in {sides.system}."
    return f"These words: {count} missed, {others:,} with the relation only in the system's output."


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
        "sentences": [one.to_json() for one in selected_contexts(request, of_sentences=True)],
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
