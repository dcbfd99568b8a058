"""The table of a comparison with its fields: words on both sides, the kind of error, and the sentence."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import polars as pl

from treeviewer.base.columns import VALUE, Ints, Mask, dictionary, gather, holds, named, take
from treeviewer.base.recent import Recent
from treeviewer.base.records import replace
from treeviewer.query.fields import Field, FieldTable, flag
from treeviewer.query.relation_filter import RelationFilter
from treeviewer.query.word_fields import NEIGHBOURS, WORD_FIELDS, binned, bins, by_row
from treeviewer.scoring.comparison import Comparison, Side
from treeviewer.scoring.relation_rows import RelationRows
from treeviewer.treebank.treebank import Treebank

SIDES = ("gold", "system")
ERRORS = ("none", "head", "label", "unaligned")
SENTENCE_LENGTHS = (1, 11, 21, 31, 41, 51)


class WordTable(FieldTable):
    searched = ("gold.form", "system.form")
    relation = RelationFilter()
    relation_rows: RelationRows | None = None
    """Where the table is about some relations, each side's total has only the words with one of them."""

    def __init__(
        self,
        comparison: Comparison,
        fields: Iterable[Field[Any]] | None = None,
        columns: Recent[pl.Series] | None = None,
    ) -> None:
        super().__init__(fields or BASE_FIELDS, columns)
        self.comparison = comparison

    @property
    def visible(self) -> Mask:
        return self.comparison.scored

    @property
    def gold(self) -> Treebank:
        return self.comparison.alignment.gold

    @property
    def hits(self) -> Mask:
        right = self.comparison.right
        return right & self.relation_rows.both if self.relation_rows else right

    def side(self, name: str) -> Side:
        return self.comparison.gold if name == "gold" else self.comparison.system

    def words_on(self, side: str) -> tuple[Side, Ints]:
        return self.side(side), self.side(side).word

    def fold(self, name: str, value: str) -> str:
        return (
            value.lower()
            if self.comparison.scoring.ignore_case and name.endswith((".rel", ".deprel", ".relation"))
            else value
        )


def error_kinds(comparison: Comparison) -> Ints:
    """Each row's place in ERRORS."""
    head, label = ~comparison.right_head, comparison.right_head & ~comparison.right_label
    kinds: Ints = head + np.int8(2) * (label | ~comparison.aligned)  # An unaligned word has no right head.
    return kinds


def _sided(entry: Field[Side], side: str, which: str) -> Field[WordTable]:
    def compute(table: WordTable, argument: str) -> pl.Series:
        return by_row(entry, table.side(side), which, argument)

    names = entry.arguments
    general: Field[Any] = entry
    return replace(
        general,
        name=f"{side}.{which}{entry.name}",
        help=NEIGHBOURS[which] + entry.help,
        compute=compute,
        uses_system=side == "system",
        arguments=names and (lambda table: names(table.side(side))),
    )


def _of_sentence(
    name: str, help: str, compute: Callable[[WordTable, str], pl.Series | Ints], **more: Any
) -> Field[WordTable]:
    def column(table: WordTable, argument: str) -> pl.Series:
        values = pl.Series(compute(table, argument))
        coded = values.cast(dictionary("sentence")) if values.dtype == pl.String else values
        return gather(coded, table.comparison.sentence)

    return Field(f"sentence.{name}", help, column, **more)


def sentence_names(gold: Treebank) -> pl.Series:
    """Each sentence's id, or else its number."""
    if not gold.sent_ids.null_count():
        return gold.sent_ids
    return gold.sent_ids.fill_null(pl.int_range(1, gold.sentence_count + 1, eager=True).cast(pl.String))


def documents(gold: Treebank) -> pl.Series:
    """Each sentence's document id. A `# newdoc` may have none, and still ends the document before it."""
    ids = gold.comment("newdoc id")
    unnamed = gold.comments.filter(pl.col("text").str.contains(r"^#\s*newdoc\s*$"))["sentence"]
    opens = ids.is_not_null().to_numpy() | np.isin(np.arange(len(ids)), unnamed.to_numpy())
    return gather(ids, np.maximum.accumulate(np.where(opens, np.arange(len(ids)), -1)))


def verb_counts(gold: Treebank) -> Ints:
    return gold.per_sentence(holds(gold.words["upos"], VALUE.is_in(["VERB", "AUX"])))


def _comment_keys(table: WordTable) -> Iterable[str]:
    return (
        table.gold.comments["text"]
        .head(20_000)
        .str.extract(r"^#\s*([^=\s]+)\s*=")
        .drop_nulls()
        .unique()
        .sort()
    )


BASE_FIELDS: list[Field[WordTable]] = [
    *(_sided(entry, side, which) for which in NEIGHBOURS for side in SIDES for entry in WORD_FIELDS),
    Field(
        "error",
        "The error: head, label (with a correct head), unaligned, any or none",
        lambda table, _: named(error_kinds(table.comparison), ERRORS),
        values=ERRORS,
        aliases={"any": ERRORS[1:]},
        uses_system=True,
    ),
    flag(
        "missing",
        "Whether the system file lacks the word's text",
        lambda t: t.comparison.missing,
        uses_system=True,
    ),
    _of_sentence(
        "id", "The gold sent_id, or else the sentence's number", lambda t, _: sentence_names(t.gold)
    ),
    _of_sentence(
        "number",
        "The sentence's number, from 1",
        lambda t, _: np.arange(1, t.gold.sentence_count + 1),
        numeric=True,
    ),
    _of_sentence("text", "The sentence's text", lambda t, _: t.gold.texts),
    _of_sentence("length", "The number of gold words", lambda t, _: t.gold.lengths, numeric=True),
    _of_sentence(
        "length_bin",
        "The sentence length, from 1-10 to 51+",
        lambda t, _: binned(t.gold.lengths, SENTENCE_LENGTHS),
        values=bins(*SENTENCE_LENGTHS),
    ),
    _of_sentence(
        "errors",
        "The number of wrong gold words",
        lambda t, _: t.comparison.per_sentence(t.comparison.wrong),
        numeric=True,
        uses_system=True,
    ),
    flag(
        "sentence.parsed",
        "Whether the system made a full tree",
        lambda t: take(t.comparison.parsed, t.comparison.sentence, False),
        uses_system=True,
    ),
    flag(
        "sentence.mwt",
        "Whether the gold sentence has a multiword token",
        lambda t: take(t.gold.has_multiword_token, t.comparison.sentence, False),
    ),
    _of_sentence(
        "verbs", "The number of gold VERB and AUX tags", lambda t, _: verb_counts(t.gold), numeric=True
    ),
    _of_sentence("file", "The gold file's name", lambda t, _: t.gold.files),
    _of_sentence("doc", "The document's id", lambda t, _: documents(t.gold)),
    _of_sentence(
        "meta.KEY",
        "The value of the comment KEY",
        lambda t, key: t.gold.comment(key),
        arguments=_comment_keys,
    ),
]
