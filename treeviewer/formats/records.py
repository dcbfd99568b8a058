"""A treebank from words as records, for readers of formats that have no columns."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import polars as pl

from treeviewer.base.columns import dictionary
from treeviewer.formats.conll.assembly import assemble
from treeviewer.formats.conll.ids import IdReader
from treeviewer.formats.conll.scanning import Scan
from treeviewer.formats.reader import ReadRequest
from treeviewer.treebank.treebank import TEXT_COLUMNS, Treebank

_FIELDS = (*TEXT_COLUMNS, "head")


class Record(NamedTuple):
    """A word, a multiword token or an empty node."""

    line: int
    fields: Mapping[str, object]
    """By CoNLL-U's names, in lower case. With no `id`, it is the next word."""


def treebank_of(sentences: Iterable[Iterable[Record]], format_name: str, request: ReadRequest) -> Treebank:
    """The records get the same checks and repairs as the rows of a CoNLL-U file."""
    cells: dict[str, list[str]] = {name: [] for name in _FIELDS}
    ids, lines, opens = [], [], []
    for sentence in sentences:
        words = 0
        for index, (line, fields) in enumerate(sentence):
            ids.append(str(fields.get("id", words + 1)))
            words += ids[-1].isdecimal()
            lines.append(line)
            opens.append(index == 0)
            for name, column in cells.items():
                column.append("_" if (value := fields.get(name)) is None else str(value))
    if not lines:
        raise request.log.empty_file()
    parted = np.array(opens)
    # A tab or a line break in a cell would tear its row when it is written as CoNLL-U.
    rows = pl.DataFrame(cells).select(
        pl.col(name).str.replace_all(r"[\t\r\n]", " ").cast(dictionary(name)) for name in _FIELDS
    )
    numbering = IdReader(request.log).read(pl.Series(ids), np.array(lines, np.int32), parted)
    rows = rows.with_columns(numbering, parted=parted, commented=parted)
    comments = pl.DataFrame(schema={"line": pl.Int32, "text": pl.String})
    return assemble(Scan(rows, comments), format_name, request)
