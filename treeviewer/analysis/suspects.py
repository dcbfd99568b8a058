"""Finding likely errors without a gold file: arcs ranked by their support in a training treebank."""

from typing import Any

import numpy as np
import polars as pl

from treeviewer.analysis.rules import Arcs, Rules, bigram, frequency, pos_pair, whole_rule
from treeviewer.base import progress
from treeviewer.base.columns import VALUE, Floats, Mask, gather, holds, named, optional
from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.comparison.labels import compared_labels
from treeviewer.comparison.scoring import Scoring
from treeviewer.measures.counts import percent
from treeviewer.query.grouping import term
from treeviewer.query.word_table import ERRORS, WordTable, error_kinds, sentence_names
from treeviewer.sheets.sheet import Chart, Column, Link, Series, Sheet
from treeviewer.treebank.treebank import Treebank

METHODS = {
    "whole-rule": "Whole rule",
    "bigram": "Bigram",
    "frequency": "Rule frequency",
    "pos-pair": "POS pair",
}
_BY_RULE = {"whole-rule": whole_rule, "bigram": bigram, "frequency": frequency}
# The shares of the words at which thresholds are put: closer at the low end, where the errors are.
_SHARES = np.linspace(0, 1, 20)[1:] ** 1.5


def suspect_scores(train: Treebank, parsed: Treebank, method: str, scoring: Scoring) -> Floats:
    """A score for each word of `parsed`. Low is suspicious, and a word without a usable head has 0."""
    if method not in METHODS:
        raise TreeviewerError(f"{quoted(method)} is no method. Use {', '.join(METHODS)}.")
    progress.report("Collecting rules")
    has_upos = all(holds(treebank.words["upos"], VALUE != "_").any() for treebank in (train, parsed))
    seen, wanted = (
        Arcs.of(treebank, "upos" if has_upos else "xpos", scoring) for treebank in (train, parsed)
    )
    if method == "pos-pair":
        return pos_pair(seen, wanted)
    rules = Rules(wanted)
    dependent = rules.word >= 0
    scores = np.zeros(len(parsed))
    scores[rules.word[dependent]] = _BY_RULE[method](Rules(seen), rules)[dependent]
    return scores


def suspect_column(table: WordTable, scores: Floats) -> pl.Series:
    """The scores by row, as the field `suspect` has them: missing where the system has no word."""
    return gather(pl.Series(scores), table.comparison.system.word)


def _score_column(key: str, title: str, help: str, scores: Floats) -> Column:
    """Three methods give counts, which are shown in full."""
    return Column(key, title, "count" if (scores == np.floor(scores)).all() else "number", help)


def suspect_sheet(table: WordTable, scores: Floats, *, with_gold: bool, rows: Mask | None = None) -> Sheet:
    """The system's scored arcs, lowest score first. Without gold, the table has the parse on both sides."""
    comparison = table.comparison
    system = comparison.system.annotated
    labels = compared_labels(system.words["deprel"], comparison.scoring)
    words = np.argsort(scores, kind="stable")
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
    query = pl.format("sentence.number={}", "sentence").fill_null("not has(sentence.number)")
    query += pl.format(" system.position={}", "id")
    if repeated.any():
        from_end = pl.Series(system.starts[system.sentence[words] + 1] - words)
        more = pl.format(" system.position_from_end={} {}", from_end, term("system.form", pl.col("form")))
        query += pl.when(pl.Series(repeated)).then(more).otherwise(pl.lit(""))
    columns = [
        Column("sentence", "Sentence", "count", "The number of the sentence; opens the word"),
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
    columns.append(Column("sent_id", "Sentence id", help="Its sent_id, or else its number"))
    return Sheet("Suspect arcs", columns, frame.with_columns(query.alias("@")))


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


def _detection(flagged: Mask, right_head: Mask, right: Mask) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for name, part in (("below", flagged), ("above", ~flagged)):
        size = record[name] = int(part.sum())
        record[f"uas_{name}"] = percent(int((part & right_head).sum()), size)
        record[f"las_{name}"] = percent(int((part & right).sum()), size)
    caught, errors = int((flagged & ~right).sum()), int((~right).sum())
    return record | {
        "precision": percent(caught, record["below"]),
        "recall": percent(caught, errors),
        "f1": percent(2 * caught, record["below"] + errors),
        "f05": percent(1.25 * caught, record["below"] + 0.25 * errors),
    }


def threshold_sheet(table: WordTable, scores: Floats) -> Sheet:
    """How well flagging the arcs up to each score finds the errors, over the system's scored words."""
    comparison = table.comparison
    rows = np.flatnonzero(comparison.scored & (comparison.system.word >= 0))
    values = scores[comparison.system.word[rows]]
    right_head, right = comparison.right_head[rows], comparison.right[rows]
    first = _score_column("threshold", "Threshold", "Arcs with this score or a lower one are flagged", scores)
    records: list[dict[str, Any]] = []
    for value in progress.track(_thresholds(values), "Trying thresholds"):
        threshold = int(value) if value.is_integer() else value
        below, above = f"suspect<={threshold}", f"suspect>{threshold}"
        records.append(
            _detection(values <= threshold, right_head, right)
            | {"threshold": threshold, "@": below}
            | dict.fromkeys(["@above", "@uas_above", "@las_above"], above)
            | dict.fromkeys(["@precision", "@recall"], f"{below} error=any")
        )
    rates = [
        Column("precision", "Precision", "score", "The share of flagged words with a wrong head or label"),
        Column("recall", "Recall", "score", "The share of the system's wrong words that are flagged"),
        Column("f1", "F1", "score", "The harmonic mean of precision and recall"),
        Column("f05", "F0.5", "score", "Their mean with more weight on precision: 1.25PR / (0.25P + R)"),
    ]
    columns = [
        first,
        Column("below", "Flagged", "count", "The system's scored words at or below the threshold"),
        Column("uas_below", "UAS below", "score", "Right head, of the flagged words"),
        Column("las_below", "LAS below", "score", "Right head and label, of the flagged words"),
        Column("above", "Others", "count", "The system's scored words above the threshold"),
        Column("uas_above", "UAS above", "score", "Right head, of the other words"),
        Column("las_above", "LAS above", "score", "Right head and label, of the other words"),
        *rates,
    ]
    links = [Link(record["@"]) for record in records]
    chart = Chart(
        "lines",
        [first.show(record["threshold"]) for record in records],
        [Series(rate.title, [record[rate.key] for record in records], links) for rate in rates],
        "Threshold",
        "Error detection (%)",
        [record["below"] for record in records],
    )
    return Sheet.of("Errors found at each threshold", columns, records, chart=chart if records else None)
