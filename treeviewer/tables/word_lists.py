"""A list of words as a sheet. Errors, matches and differing tags are all listed this way."""

from collections.abc import Sequence

import polars as pl

from treeviewer.base.columns import Ints, gather
from treeviewer.query.word_table import sentence_names
from treeviewer.tables.sheets.sheet import Column, Sheet
from treeviewer.workspace.evaluation import Evaluation

PLACE = Column("sentence.id", "Sentence"), Column("gold.position", "ID", "count")
FILE = Column("sentence.file", "File")
WORD = Column("form", "Word")
GOLD_ARC = Column("gold.head.form", "Gold head"), Column("gold.deprel", "Gold relation")
SYSTEM_ARC = Column("system.head.form", "Predicted head"), Column("system.deprel", "Predicted relation")
ERROR = Column("error", "Error")


def word_list(
    evaluation: Evaluation, rows: Ints, subject: str, columns: Sequence[Column], **given: pl.Series
) -> Sheet:
    """A row for each word. A column shows the field that its key names, unless its values are given."""
    if evaluation.gold.parts and FILE.key not in (one.key for one in columns):  # Ids may recur in a pool.
        columns = [FILE, *columns]
    frame = pl.DataFrame(
        {
            one.key: given[one.key] if one.key in given else _shown(evaluation, rows, one.key)
            for one in columns
        }
    )
    frame = frame.with_columns(pl.col(pl.Categorical, pl.Enum).cast(pl.String))
    return Sheet(subject, columns, frame).worded(evaluation.sides.say)


def _shown(evaluation: Evaluation, rows: Ints, key: str) -> pl.Series:
    def field(name: str) -> pl.Series:
        return evaluation.column(name).gather(rows)

    match key.split("."):
        case ["sentence", "id"]:
            return gather(sentence_names(evaluation.gold), evaluation.comparison.sentence[rows])
        case ["form"]:
            return pl.select(pl.coalesce(field("gold.form"), field("system.form"))).to_series()
        case [side, "head", "form"]:
            return field(key).cast(pl.String).set(field(f"{side}.head") == 0, "(root)")
    return field(key)
