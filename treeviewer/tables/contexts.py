"""The sheets of hard contexts, and of the contexts in which two systems differ."""

from collections.abc import Iterator

from treeviewer.analysis.breakdown import scored_gold_words
from treeviewer.analysis.contexts.finding import Context, context_differences, hard_contexts, hard_sentences
from treeviewer.base.records import replace
from treeviewer.query.building import conjoin
from treeviewer.query.link import NO_LINK, Link
from treeviewer.query.relation_filter import split_query
from treeviewer.query.syntax import unparse
from treeviewer.tables.analysis import Request
from treeviewer.tables.sheets.sheet import Cell, Column, Row, Sheet
from treeviewer.tables.statement import Statement

_REMARKABLE = 0.05
"""The share of all wrong words that a kind of sentence must have in excess, to open the findings."""
_P = Column(
    "p_holm",
    "p, Holm",
    "p",
    "The p-value, adjusted by Holm's method for the number of contexts tested",
    links=lambda _: NO_LINK,
)


def _of_gold(request: Request) -> tuple[str, Request]:
    """The relation filter on the gold's side alone, since a false relation is always wrong."""
    relation, rest = split_query(request.where)
    side = unparse(relation.term("gold"))
    return side, replace(request, where=conjoin(side, rest))


def _found(request: Request, *, of_sentences: bool) -> list[Context]:
    """None where the selection would bias the test."""
    side, request = _of_gold(request)
    if request.systems.is_biased:
        return []
    asked = request.evaluation, request.rows
    found = [one for one, _ in hard_sentences(*asked)] if of_sentences else hard_contexts(*asked)
    return [replace(one, query=conjoin(side, one.query)) for one in found]


def selected_contexts(request: Request, *, of_sentences: bool = False) -> list[Context]:
    """The hard contexts, or kinds of sentence, with queries that include the selection."""
    found = _found(request, of_sentences=of_sentences)
    return [replace(one, query=conjoin(request.where, one.query)) for one in found]


def sentence_statements(request: Request) -> Iterator[Statement]:
    evaluation = request.evaluation
    for context, kind in [] if request.systems.is_biased else hard_sentences(evaluation):
        inside, outside = kind.wrong / kind.words, kind.other_wrong / kind.other_words
        # The sentence shows the plain rates, so they too must bear it out.
        excess = min(kind.excess, (inside - outside) * kind.words)
        # What nearly all sentences have is worth a statement only where it makes a large difference.
        if kind.words > 3 * kind.other_words and inside < 1.5 * outside:
            continue
        if excess >= _REMARKABLE * (kind.wrong + kind.other_wrong):
            verb = "differ" if evaluation.sides.are_neutral else "are wrong"
            text = (
                f"In {kind.sentences:,} sentences {kind.condition.phrase}, {inside:.0%} of the words "
                f"{verb}, against {outside:.0%} elsewhere."
            )
            points = 100 * excess / scored_gold_words(evaluation.comparison)
            yield Statement(text, context.query, context.words, points)


def context_sheet(request: Request) -> Sheet:
    columns = [
        Column("title", "Context"),
        Column("sentences", "Sentences", "count", "The sentences that contain the words of this context"),
        Column(
            "words",
            "Words",
            "count",
            "The gold words in this context, without punctuation and unaligned words",
        ),
        Column("wrong", "Wrong", "count", "The words in this context with a wrong head or label"),
        Column(
            "expected",
            "Expected",
            "count",
            "The number of wrong words expected from their relations and arc lengths",
        ),
        _P,
    ]
    found = [*_found(request, of_sentences=True), *_found(request, of_sentences=False)]
    rows = [
        Row(
            one.to_json()
            | {
                "sentences": Cell(one.sentences, Link(one.query)),
                "words": Cell(one.words, Link(one.query)),
                "expected": Cell(round(one.expected), NO_LINK),
            },
            Link(conjoin(one.query, "error=any")),
        )
        for one in sorted(found, key=lambda one: -one.surprise)
    ]
    note = (
        "In each context more words are wrong than their relations and arc lengths would lead one to expect."
        if rows
        else "No hard context was confirmed. A small test set can hide one."
    )
    return Sheet.of("Hard contexts", columns, rows, note=request.systems.bias or note)


def difference_sheet(request: Request) -> Sheet:
    side, request = _of_gold(request)
    workspace, biased = request.workspace, request.systems.is_biased
    a, b = workspace.pair(request.evaluation.name)
    found = (
        [] if biased else context_differences(workspace.evaluation(a), workspace.evaluation(b), request.rows)
    )
    columns = [
        Column("title", "Context"),
        Column("better", "Better"),
        Column("fixed", "Fixed", "count", f"Gold words that only {b} parses correctly"),
        Column("broken", "Broken", "count", f"Gold words that only {a} parses correctly"),
        Column(
            "expected",
            "Expected fixed",
            "count",
            "The value expected from the relations and arc lengths of the fixed and broken words",
        ),
        _P,
    ]
    rows = []
    for one in found:
        # Each opens the system that has them wrong, which is also the one that may not have aligned them.
        lost = conjoin(side, one.query, "change=broken")
        fixed, broken = Link(lost, system=a, versus=b), Link(lost, system=b, versus=a)
        cells: dict[str, Cell | str | float] = {
            "title": one.title,
            "better": b if one.only_a > one.only_b else a,
            "fixed": Cell(one.only_a, fixed),
            "broken": Cell(one.only_b, broken),
            "expected": Cell(round(one.expected_a), NO_LINK),
            "p_holm": one.p_holm,
        }
        rows.append(Row(cells, fixed if one.only_a > one.only_b else broken))
    note = (
        "In each context one system leads by more than relation and arc length explain, "
        "as confirmed on held-out sentences."
        if rows
        else "No context in which the two differ was confirmed on held-out sentences. "
        "A small test set can hide one."
    )
    return Sheet.of(
        f"Contexts that differ, from {a} to {b}", columns, rows, note=request.systems.bias or note
    )
