"""Words and notes as sheets."""

from collections import Counter
from typing import Any

import numpy as np
import polars as pl

from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.base.columns import Ints, Mask, gather
from treeviewer.base.errors import TreeviewerError, counted
from treeviewer.formats.compression import uncompressed_name
from treeviewer.project.notes import CORRECTION, GOLD_IS_WRONG, KINDS, Note
from treeviewer.query.building import equals, negate
from treeviewer.query.syntax import unparse
from treeviewer.query.word_table import sentence_names
from treeviewer.scoring.counts import Counts
from treeviewer.scoring.lacking import columns_note, lacking_columns
from treeviewer.scoring.tag_differences import CELLS, wrong_cells, wrong_in_any
from treeviewer.tables.sheets.sheet import Column, Row, Sheet
from treeviewer.tables.word_lists import ERROR, GOLD_ARC, PLACE, SYSTEM_ARC, WORD, word_list
from treeviewer.workspace.corrections import described
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.explanations import explain_mistake
from treeviewer.workspace.verdicts import arcs_of, current_verdicts, fate_of, state_of

_EXPORTED = ("form", "lemma", "upos", "xpos", "feats", "position", "head", "head.form", "rel", "deprel")
_OF_ERRORS = (*PLACE, WORD, *GOLD_ARC, *SYSTEM_ARC, ERROR, Column("cause", "Cause"))


def sentence_frame(evaluation: Evaluation) -> pl.DataFrame:
    """For each gold sentence: number, id, words, the three kinds of errors, LAS and text."""
    comparison, gold, sample = evaluation.comparison, evaluation.gold, evaluation.scores.sample("LAS")
    aligned = comparison.wrong & comparison.aligned
    return pl.DataFrame(
        {
            "number": np.arange(1, gold.sentence_count + 1),
            "id": sentence_names(gold),
            "words": gold.lengths,
            "head": comparison.per_sentence(aligned & ~comparison.right_head),
            "label": comparison.per_sentence(aligned & comparison.right_head),
            "unaligned": comparison.per_sentence(comparison.wrong & ~comparison.aligned),
            "las": (200 * pl.Series(sample.correct) / pl.Series(sample.total)).fill_nan(None),
            "text": gold.texts,
        }
    )


def in_text_order(evaluation: Evaluation, rows: Mask) -> Ints:
    """The numbers of some rows, by sentence; those of sentences that the gold lacks come last."""
    chosen = np.flatnonzero(rows)
    sentence = evaluation.comparison.sentence[chosen].astype(np.uint32)
    return (
        chosen[np.argsort(sentence, kind="stable")]
        if len(chosen) and chosen[-1] >= len(evaluation.gold)
        else chosen
    )


def word_frame(evaluation: Evaluation, rows: Ints) -> pl.DataFrame:
    """The main fields of some rows, under the names that queries know them by."""
    names = [f"{side}.{name}" for side in ("gold", "system") for name in _EXPORTED] + [
        "error",
        "cause",
        "knockon",
    ]
    sentence = evaluation.comparison.sentence[rows]
    return pl.DataFrame(
        evaluation.column(name).gather(rows) for name in ["sentence.number", *names]
    ).with_columns(
        pl.col(pl.Categorical, pl.Enum).cast(pl.String),
        gather(evaluation.gold.sent_ids, sentence).alias("sentence.id"),
    )


def error_rows(evaluation: Evaluation, where: str, cells: tuple[str, ...] = ()) -> Ints:
    """The selected words that are wrong in one of these cells, or else in their arcs."""
    present = tuple(name for name in cells if name not in lacking_columns(evaluation.comparison))
    if cells and not present:
        reason = columns_note(evaluation.comparison, evaluation.name, cells).removeprefix("n/a: ")
        raise TreeviewerError(f"There is nothing to compare: {reason}")
    wrong = wrong_in_any(evaluation.comparison, present) if cells else evaluation.comparison.wrong
    return np.flatnonzero(evaluation.select(where).rows & wrong)


def errors_json(evaluation: Evaluation, rows: Ints) -> list[dict[str, Any]]:
    def side(name: str) -> pl.Expr:
        keys = {key: {"position": "id"}.get(key, key.replace(".", "_")) for key in _EXPORTED}
        cells = pl.struct(pl.col(f"{name}.{key}").alias(title) for key, title in keys.items())
        return pl.when(pl.col(f"{name}.form").is_not_null()).then(cells)

    mistakes = mistakes_of(evaluation.comparison)
    leaders = mistakes.by_row(mistakes.leader)[rows]
    numbers = mistakes.number[rows].tolist()
    files = gather(evaluation.gold.files, evaluation.comparison.sentence[rows])
    explanations = {number: explain_mistake(evaluation, number) for number in set(numbers) - {-1}}
    mistake = pl.struct(
        sentence="sentence.number",
        id=pl.Series(evaluation.gold.position[leaders]),
        size=evaluation.column("mistake.size").gather(rows),
        kind=evaluation.column("mistake.kind").gather(rows).cast(pl.String),
        explanation=pl.Series([explanations.get(number) for number in numbers], dtype=pl.String),
    )
    return (
        word_frame(evaluation, rows)
        .select(
            sentence="sentence.number",
            **({"file": files} if evaluation.gold.parts else {}),
            sent_id="sentence.id",
            id="gold.position",
            form="gold.form",
            error="error",
            cause="cause",
            knockon=pl.col("knockon") == "true",
            mistake=pl.when(pl.Series(mistakes.number[rows] >= 0)).then(mistake),
            gold=side("gold"),
            system=side("system"),
        )
        .to_dicts()
    )


def word_sheet(evaluation: Evaluation, rows: Ints, title: str) -> Sheet:
    return word_list(evaluation, rows, title, _OF_ERRORS)


def sample_sheet(evaluation: Evaluation, rows: Ints, title: str) -> Sheet:
    """The wrong words, mistake by mistake, each with its leading word first."""
    mistakes = mistakes_of(evaluation.comparison)
    leaders = mistakes.by_row(mistakes.leader)[rows]
    order = np.lexsort((rows != leaders, leaders))
    distinct, number = np.unique(leaders[order], return_inverse=True)
    columns = [Column("mistake", "Mistake", "count"), *_OF_ERRORS, Column("knockon", "Knock-on")]
    title = f"{title}, a sample of {counted(len(distinct), 'mistake')}"
    return word_list(evaluation, rows[order], title, columns, mistake=pl.Series(number + 1))


def context_of(evaluation: Evaluation, row: int, width: int = 6) -> tuple[str, str, str]:
    """A word between its neighbours in the sentence."""
    comparison = evaluation.comparison
    side = comparison.gold if comparison.in_gold[row] else comparison.system
    treebank, word = side.annotated, int(side.word[row])
    span = treebank.span(int(treebank.sentence[word]))
    first = max(span.start, word - width)
    forms = treebank.words["form"].slice(first, min(span.stop, word + width + 1) - first).to_list()
    return " ".join(forms[: word - first]), forms[word - first], " ".join(forms[word - first + 1 :])


def note_sheet(evaluation: Evaluation) -> Sheet:
    """Every note, in the order of the gold file, with what a treebank's maintainers need to find it."""
    snapshot, gold, alignment = evaluation.snapshot, evaluation.gold, evaluation.run.alignment
    records: list[dict[str, Any]] = []
    in_table = {uncompressed_name(entry.gold.name) for entry in snapshot.inputs.treebanks}
    elsewhere = in_table - snapshot.anchors.files.keys()  # Their notes are not lost, and are listed there.
    for note in (note for note in snapshot.project.notes if note.file not in elsewhere):
        place = snapshot.anchors.place(note)
        word = place.word if place else None
        state, fate = "" if place else "unplaced", ""
        if word is not None:
            is_right = bool(evaluation.comparison.right[word]) and not evaluation.is_alone
            state = state_of(alignment, note, word, is_right=is_right)
            fate = "" if evaluation.is_alone else fate_of(alignment, note, word, is_right=is_right)
        arcs = (None, None) if word is None else arcs_of(alignment, word)
        form = note.form if word is None else " ".join(gold.words["form"].slice(word, note.length).to_list())
        text = evaluation.sides.text_of(note)
        if note.kind == CORRECTION:
            text, state = described(note), snapshot.corrections.states[note.uid]
        records.append(
            {
                "kind": KINDS[note.kind],
                "note": text,
                "form": form,
                "state": state,
                "now": fate,
                "sent_id": gold.name_of(place.sentence) if place else note.sent_id,
                "id": note.word or None if word is None else int(gold.position[word]),
                "gold_arc": note.gold_arc or arcs[0],
                "system_arc": note.system_arc or (None if evaluation.is_alone else arcs[1]),
                "line": place
                and (gold.line_of(place.sentence) if word is None else gold.words["line"][word]),
                "file": gold.files[place.sentence] if place and gold.parts else note.file,
                "text": note.sentence,
                "author": note.author,
                "date": note.date,
                "uid": note.uid,
            }
        )
    columns = [
        Column("kind", "Kind"),
        Column("note", "Note"),
        Column("form", "Word"),
        Column(
            "state",
            "State",
            help="Unplaced: the note's sentence is gone. Fixed: its error is fixed. Outdated: an "
            "arc that it judged has changed. Applied: the gold file has the correction. Held "
            "back: with the other corrections, the sentence would not be a tree",
        ),
        Column("now", "Its error", help="Of a note on an error: fixed, still wrong, or wrong otherwise"),
        Column("sent_id", "Sentence"),
        Column("id", "ID", "count"),
        Column("gold_arc", "Gold arc", help="Head and label"),
        Column(
            "system_arc",
            "Predicted arc",
            help="Head and label; for a note on an error, as they were when it was made",
        ),
        *([Column("file", "File")] if any(record["file"] for record in records) else []),
        Column("line", "Line", "count", "In the gold file"),
        Column("text", "Text"),
    ]
    if any(note.author or note.date for note in snapshot.project.notes):
        columns += [Column("author", "Author"), Column("date", "Date")]
    records.sort(key=lambda record: (not record["line"], record["file"], record["line"] or 0))
    rows = (Row(record, id=record["uid"]) for record in records)
    return Sheet.of("Notes", columns, rows, signature=snapshot.signature()).worded(evaluation.sides.say)


def notes_within(evaluation: Evaluation, where: str) -> Sheet:
    """The notes on the words that match, and those on whole sentences that have a match."""
    sheet = note_sheet(evaluation)
    if not where.strip():
        return sheet
    selection, snapshot = evaluation.select(where), evaluation.snapshot

    def matches(note: Note) -> bool:
        place = snapshot.anchors.place(note)
        if place is None or place.word is None:
            return place is not None and bool(selection.per_sentence[place.sentence])
        return bool(selection.rows[place.word : place.word + note.length].any())

    wanted = {note.uid for note in snapshot.project.notes if matches(note)}
    return sheet.take(np.flatnonzero([sheet.row_id(row) in wanted for row in range(sheet.height)]))


def verdict_counts(evaluation: Evaluation) -> list[tuple[str, int, str]]:
    """Each verdict's title, how many mistakes have it, and the query that finds their words."""
    tags = dict(current_verdicts(evaluation.snapshot, evaluation.run.alignment))
    number = mistakes_of(evaluation.comparison).number
    judged = {
        (int(number[row]) if number[row] >= 0 else -1 - row, note.text): None
        for row, note in tags.items()
        if evaluation.visible[row]
    }
    counts = Counter(tag for _, tag in judged)
    sides = evaluation.sides
    found = [
        (sides.verdict(tag), count, unparse(equals("verdict", tag))) for tag, count in counts.most_common()
    ]
    for cell, title in CELLS.items():
        held = current_verdicts(evaluation.snapshot, evaluation.run.alignment, [cell])
        found += [
            (f"{title}: {sides.verdict(tag)}", count, unparse(equals(f"verdict.{cell}", tag)))
            for tag, count in Counter(
                note.text for row, note in held if evaluation.visible[row]
            ).most_common()
        ]
    return found


def without_gold_errors(evaluation: Evaluation) -> dict[str, Counts]:
    """UAS and LAS without the words where the user found the gold wrong. These are not official."""
    rows = evaluation.select(unparse(negate(equals("verdict", GOLD_IS_WRONG)))).rows
    return evaluation.scores.all(rows, ["UAS", "LAS"])


def cell_sheet(evaluation: Evaluation, rows: Ints, cells: tuple[str, ...], title: str) -> Sheet:
    """A row for each of these words' cells that differs."""

    def part(cell: str) -> pl.DataFrame:
        chosen = rows[wrong_cells(evaluation.comparison, cell)[rows]]
        values = {
            name: evaluation.column(f"{name}.{cell}").gather(chosen).cast(pl.String)
            for name in ("gold", "system", "verdict")
        }
        return pl.DataFrame(values | {"row": pl.Series(chosen)}).with_columns(field=pl.lit(CELLS[cell]))

    frame = pl.concat(map(part, cells)).sort("row", maintain_order=True)
    verdicts = {tag: evaluation.sides.verdict(tag) for tag in frame["verdict"].drop_nulls()}
    columns = [*PLACE, WORD, Column("field", "Field"), Column("gold", "Gold"), Column("system", "Predicted")]
    if verdicts:
        columns.append(Column("verdict", "Verdict"))
        frame = frame.with_columns(pl.col("verdict").replace(verdicts))
    return word_list(evaluation, frame["row"].to_numpy(), title, columns, **frame.to_dict())


def cells_json(evaluation: Evaluation, rows: Ints, cells: tuple[str, ...]) -> list[dict[str, Any]]:
    wrong = np.column_stack([wrong_cells(evaluation.comparison, cell)[rows] for cell in cells])
    return [
        word | {"differs": [cell for cell, is_wrong in zip(cells, flags, strict=True) if is_wrong]}
        for word, flags in zip(errors_json(evaluation, rows), wrong, strict=True)
    ]
