"""The arcs with the least support in a training treebank, and how well they find the errors."""

import numpy as np
import polars as pl

from treeviewer.base import progress
from treeviewer.base.columns import Floats, Mask, gather, named, optional
from treeviewer.base.records import replace
from treeviewer.query.building import (
    compares,
    equals,
    equals_or_missing,
    link_to,
)
from treeviewer.query.link import Link
from treeviewer.query.word_table import ERRORS, WordTable, error_kinds, sentence_names
from treeviewer.scoring.counts import percent
from treeviewer.scoring.labels import compared_labels
from treeviewer.tables.sheets.chart import Chart, Series
from treeviewer.tables.sheets.sheet import Cell, Column, Row, Sheet

# The shares of the words at which thresholds are put: closer at the low end, where the errors are.
_SHARES = np.linspace(0, 1, 20)[1:] ** 1.5


def _score_column(key: str, title: str, help: str, scores: Floats) -> Column:
    """Three methods give counts, which are shown in full."""
    return Column(key, title, "count" if (scores == np.floor(scores)).all() else "number", help)


def suspect_sheet(
    table: WordTable, scores: Floats, *, with_gold: bool, rows: Mask | None = None, ties: Floats | None = None
) -> Sheet:
    """The system's scored arcs, lowest score first, and among equals those lowest in `ties`.

    Without gold, the table has the parse on both sides.
    """
    comparison = table.comparison
    system = comparison.system.annotated
    labels = compared_labels(system.words["deprel"], comparison.scoring)
    words = np.lexsort([scores] if ties is None else [ties, scores])
    row = comparison.system_row[words]
    sentence = comparison.sentence[row]
    # Where a system splits a gold sentence, its IDs repeat within it, and the query must say more.
    place = (sentence.astype(np.int64) << 16) + system.position[words]
    repeated = pl.Series(place).is_duplicated().to_numpy()
    shown = (comparison.scored if rows is None else comparison.scored & rows)[row]
    words, row, sentence, repeated = words[shown], row[shown], sentence[shown], repeated[shown]

    score = _score_column(
        "score", "Score", "The arc's support in the training file; low is suspicious", scores
    )
    head = system.words["head"].to_numpy()[words]
    frame = pl.DataFrame(
        {
            "sentence": optional(sentence + 1, sentence >= 0),
            "sent_id": gather(sentence_names(table.gold), sentence),
            "id": system.position[words],
            "form": system.words["form"].gather(words).cast(pl.String),
            "relation": labels.gather(words).cast(pl.String),
            "head": optional(head, head >= 0),
            "head_form": gather(system.words["form"], system.parent[words]).cast(pl.String),
            "score": pl.Series(scores[words]).cast(pl.Int64 if score.kind == "count" else pl.Float64),
        }
    )
    from_end = system.starts[system.sentence[words] + 1] - words

    def link(at: int) -> Link:
        terms = [
            equals_or_missing("sentence.number", frame["sentence"][at]),
            equals("system.position", frame["id"][at]),
        ]
        if repeated[at]:
            terms += [
                equals("system.position_from_end", from_end[at]),
                equals("system.form", frame["form"][at]),
            ]
        return link_to(*terms)

    columns = [
        Column("sentence", "Sentence", "count", "The number of the sentence; click to see the word"),
        Column("id", "ID", "count", "The word's ID in the parse"),
        Column("form", "Word", help="The dependent of the arc"),
        Column("relation", "Relation", help="Its relation in the parse"),
        Column("head", "Head", "count", "The ID of its head in the parse; 0 for a root"),
        Column("head_form", "Head word", help="The form of that head"),
        score,
    ]
    if with_gold:
        frame = frame.with_columns(error=named(error_kinds(comparison)[row], ERRORS).cast(pl.String))
        columns.append(
            Column("error", "Error", help="What the gold says is wrong: head, label, unaligned or none")
        )
    columns.append(Column("sent_id", "Sentence id", help="The sentence's sent_id, or else its number"))
    return Sheet("Suspect arcs", columns, frame, row_links=link)


def _thresholds(scores: Floats) -> list[float]:
    """Raw counts grow with the training file, so the thresholds come from the scores themselves."""
    if not len(scores):
        return []
    lowest, highest = float(scores.min()), float(scores.max())
    rest = scores[scores > lowest]
    found = np.quantile(rest, _SHARES[:-1], method="inverted_cdf").tolist() if len(rest) else []
    # A fraction is cut to the digits that the sheet shows. The last is rounded up, to flag every word.
    rounded = {value if value.is_integer() else float(f"{value:.3g}") for value in (lowest, *found)}
    return sorted(rounded | {float(np.ceil(highest * 1000) / 1000)})


def _threshold_row(threshold: float, flagged: Mask, right_head: Mask, right: Mask) -> Row:
    below, above = compares("suspect", "<=", threshold), compares("suspect", ">", threshold)
    cells = {"threshold": Cell(threshold)}
    for name, part, link in (("below", flagged, link_to(below)), ("above", ~flagged, link_to(above))):
        size = int(part.sum())
        cells[name] = Cell(size, link)
        cells[f"uas_{name}"] = Cell(percent(int((part & right_head).sum()), size), link)
        cells[f"las_{name}"] = Cell(percent(int((part & right).sum()), size), link)
    taken, caught, errors = int(flagged.sum()), int((flagged & ~right).sum()), int((~right).sum())
    caught_link = link_to(below, equals("error", "any"))
    cells |= {
        "precision": Cell(percent(caught, taken), caught_link),
        "recall": Cell(percent(caught, errors), caught_link),
        "f1": Cell(percent(2 * caught, taken + errors)),
        "f05": Cell(percent(1.25 * caught, taken + 0.25 * errors)),
    }
    return Row(cells, link_to(below))


def threshold_sheet(table: WordTable, scores: Floats) -> Sheet:
    """How well flagging the arcs up to each score finds the errors, over the system's scored words."""
    comparison = table.comparison
    rows = np.flatnonzero(comparison.scored & (comparison.system.word >= 0))
    values = scores[comparison.system.word[rows]]
    right_head, right = comparison.right_head[rows], comparison.right[rows]
    first = _score_column("threshold", "Threshold", "Arcs with this score or a lower one are flagged", scores)
    thresholds = [int(value) if value.is_integer() else value for value in _thresholds(values)]
    tried = [
        _threshold_row(threshold, values <= threshold, right_head, right)
        for threshold in progress.track(thresholds, "Trying thresholds")
    ]
    rates = [
        Column("precision", "Precision", "score", "The share of flagged words with a wrong head or label"),
        Column("recall", "Recall", "score", "The share of the system's wrong words that are flagged"),
        Column("f1", "F1", "score", "The harmonic mean of precision and recall"),
        Column("f05", "F0.5", "score", "Their mean with more weight on precision: 1.25PR / (0.25P + R)"),
    ]
    columns = [
        first,
        Column("below", "Flagged", "count", "The system's scored words at or below the threshold"),
        Column("uas_below", "UAS below", "score", "The share of flagged words with the correct head"),
        Column(
            "las_below", "LAS below", "score", "The share of flagged words with the correct head and label"
        ),
        Column("above", "Others", "count", "The system's scored words above the threshold"),
        Column("uas_above", "UAS above", "score", "The share of the other words with the correct head"),
        Column(
            "las_above", "LAS above", "score", "The share of the other words with the correct head and label"
        ),
        *rates,
    ]
    sheet = Sheet.of("Errors found at each threshold", columns, tried)
    links = [row.link for row in tried]
    chart = Chart(
        "lines",
        [first.show(threshold) for threshold in thresholds],
        [Series(rate.title, sheet.frame[rate.key].to_list(), links) for rate in rates],
        "Threshold",
        "Error detection (%)",
        sheet.frame["below"].to_list(),
    )
    return replace(sheet, chart=chart) if tried else sheet
