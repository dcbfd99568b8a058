"""Sentences as records, for all that is not written in columns: to a treebank, or to CoNLL-U text."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.base import progress
from treeviewer.base.columns import VALUE, Ints, dictionary, respelled
from treeviewer.base.errors import InputError
from treeviewer.base.records import replace
from treeviewer.formats.conll.assembly import assemble
from treeviewer.formats.conll.ids import IdReader
from treeviewer.formats.conll.scanning import Scan
from treeviewer.formats.interface import ReadRequest
from treeviewer.treebank.problems import Offer, ProblemKind, ProblemLog
from treeviewer.treebank.treebank import CONLLU_FIELDS, Treebank

_ROWS_AS_OBJECTS, _ROWS_AS_TEXTS = 2000, 200_000
# A tab or a line break in a cell would tear its row when it is written as CoNLL-U.
_BREAK = r"[\t\r\n]"
_BREAKS = str.maketrans("\t\r\n", "   ")


class Record(Struct, frozen=True):
    """A sentence. Its rows are words, multiword tokens and empty nodes."""

    columns: Mapping[str, Sequence[str | None]]
    """Of one length, by the names in CONLLU_FIELDS. With no `id`, every row is a word."""
    comments: Sequence[str] = ()
    line: int | Sequence[int] = 1
    """Where the sentence stands in its file, or each of its rows."""

    def column(self, name: str) -> Sequence[str | None]:
        if (cells := self.columns.get(name)) is not None:
            return cells
        size = len(self.columns["form"])
        return list(map(str, range(1, size + 1))) if name == "id" else [None] * size


def conllu_of(record: Record) -> str:
    rows = zip(*map(record.column, CONLLU_FIELDS), strict=True)
    lines = ["\t".join(cell.translate(_BREAKS) if cell else "_" for cell in row) for row in rows]
    return "\n".join([*(comment.translate(_BREAKS) for comment in record.comments), *lines]) + "\n\n"


def treebank_of(records: Iterable[Record], format_name: str, request: ReadRequest) -> Treebank:
    """The records get the same checks and repairs as the rows of a CoNLL-U file."""
    lines, starts, comments, commented_rows = list[int](), [], list[str](), []
    gathered = _Rows()
    for record in records:
        if size := len(record.columns["form"]):
            starts.append(len(lines))
            comments += record.comments
            commented_rows += [len(lines) + 1] * len(record.comments)
            lines += [record.line] * size if isinstance(record.line, int) else record.line
            gathered.add(record)
    if not lines:
        raise request.log.empty_file()
    rows = gathered.finish()
    # Many rows may share a line, so while they are assembled they go by their own numbers.
    real_lines, numbers = np.array(lines, np.int32), np.arange(1, len(lines) + 1, dtype=np.int32)
    parted = np.zeros(len(lines), np.bool_)
    parted[starts] = True
    log = _RowLog(request.log, real_lines, np.array(starts))
    numbering = IdReader(log, is_gold=request.is_gold).read(rows["id"], numbers, parted)
    texts = _texts("text", comments).str.replace_all(_BREAK, " ")
    scan = Scan(
        rows.drop("id").with_columns(numbering, parted=parted, commented=parted),
        pl.DataFrame([pl.Series("line", commented_rows, pl.Int32), texts]),
    )
    treebank = assemble(scan, format_name, replace(request, log=log))
    words = treebank.words.with_columns(line=real_lines[treebank.words["line"].to_numpy() - 1])
    return replace(treebank, words=words)


class _Rows:
    """Gathers cells in batches: as Python strings, then as polars strings, then as dictionary codes."""

    def __init__(self) -> None:
        self._cells: dict[str, list[str | None]] = {name: [] for name in CONLLU_FIELDS}
        self._texts: list[pl.DataFrame] = []
        self._coded: list[pl.DataFrame] = []

    def add(self, record: Record) -> None:
        for name, column in self._cells.items():
            column += record.column(name)
        if len(self._cells["form"]) >= _ROWS_AS_OBJECTS:
            progress.report("Reading sentences")
            self._to_texts()
        if len(self._texts) * _ROWS_AS_OBJECTS >= _ROWS_AS_TEXTS:
            self._to_codes()

    def finish(self) -> pl.DataFrame:
        self._to_texts()
        self._to_codes()
        rows, self._coded = pl.concat(self._coded, rechunk=True), []
        tidy = VALUE.str.replace_all(_BREAK, " ").replace("", "_")
        return rows.with_columns(respelled(rows[name], tidy, f"{_BREAK}|^$") for name in CONLLU_FIELDS[1:])

    def _to_texts(self) -> None:
        self._texts.append(pl.DataFrame([_texts(name, column) for name, column in self._cells.items()]))
        self._cells = {name: [] for name in CONLLU_FIELDS}

    def _to_codes(self) -> None:
        texts, self._texts = pl.concat(self._texts, rechunk=True).fill_null("_"), []
        self._coded.append(texts.cast({name: dictionary(name) for name in CONLLU_FIELDS[1:]}))


def _texts(name: str, cells: Sequence[str | None]) -> pl.Series:
    try:
        return pl.Series(name, cells, pl.String)
    except UnicodeError:  # JSON can spell half of a surrogate pair.
        return pl.Series(name, [c and c.encode(errors="replace").decode() for c in cells], pl.String)


class _RowLog(ProblemLog):
    """Takes the numbers of rows, and hands on their lines and sentences."""

    def __init__(self, log: ProblemLog, lines: Ints, starts: Ints) -> None:
        super().__init__(log.file)
        self._log, self._lines, self._starts = log, lines, starts

    def _placed(self, row: int | None, message: str) -> tuple[int | None, str]:
        if row is None:
            return None, message
        return int(self._lines[row - 1]), f"Sentence {np.searchsorted(self._starts, row)}: {message}"

    def irregular(self, line: int | None, cause: str) -> None:
        self._log.irregular(*self._placed(line, cause))

    def repaired_all(
        self,
        kind: ProblemKind,
        count: int,
        cases: Iterable[tuple[int | None, str]],
        offer: Offer | None = None,
    ) -> None:
        self._log.repaired_all(kind, count, (self._placed(*case) for case in cases), offer)

    def advise(self, kind: ProblemKind, line: int | None, message: str, *more: Any, **options: Any) -> None:
        self._log.advise(kind, *self._placed(line, message), *more, **options)

    def refusal(self, line: int | None, cause: str, remedy: str) -> InputError:
        return self._log.refusal(*self._placed(line, cause), remedy)
