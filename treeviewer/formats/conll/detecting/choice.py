"""Which columns a file has. The user, a header or a format may name them, if the content agrees."""

import re

from treeviewer.base.errors import InputError, counted, quoted
from treeviewer.base.records import replace
from treeviewer.formats.conll.column_formats import COLUMN_FORMATS, ColumnFormat, table_of
from treeviewer.formats.conll.column_names import UnclearColumns, column_list
from treeviewer.formats.conll.detecting.evidence import ColumnEvidence
from treeviewer.formats.conll.detecting.first_rows import FirstRows
from treeviewer.formats.conll.detecting.headers import header_names, header_of, named_format
from treeviewer.formats.conll.detecting.known_formats import known_format
from treeviewer.formats.conll.irregular_lines import BLANKS, NUMBER, bare
from treeviewer.formats.conll.running_ids import RUNNING
from treeviewer.formats.interface import ReadRequest
from treeviewer.treebank.problems import ProblemKind, ProblemLog

_GLOBAL_COLUMNS = re.compile(r'"?#\s*global\.columns\s*=(.*)')
_SHOWN_ROWS, _PREVIEW_ROWS = 3, 12


def detect_format(block: bytes, first_line: int, request: ReadRequest) -> ColumnFormat | None:
    """The format of a file from its start. None where that holds only blank lines and comments."""
    start = re.search(rb"(?m)^[^#\n]", block)
    end = len(block) if start is None else start.start() + (1 << 18)
    texts = block[:end].decode(errors="ignore").split("\n")
    sample = FirstRows(texts, first_line)
    if not sample.lines:
        return None
    detection = _Detection(sample, request, block)
    found = detection.given() or detection.declared(texts[:100], first_line) or detection.guessed()
    if sample.has_tabs and sample.rows and found.columns[0] != "id":
        cells = [row.text.split("\t")[: found.columns.index("form") + 1][-1] for row in sample.rows]
        if all(len(cell) > 2 and cell[0] == cell[-1] == '"' for cell in cells):
            request.log.repaired(ProblemKind.SPREADSHEET, sample.rows[0].number, "Read quoted cells.")
    header_line = detection.header.number if found.header and detection.header else 0
    columns = _with_running_ids(found.columns, sample, request.log)
    return replace(found, columns=columns, has_tabs=sample.has_tabs, header_line=header_line)


def _with_running_ids(columns: tuple[str, ...], sample: FirstRows, log: ProblemLog) -> tuple[str, ...]:
    """IDs that count through the file are not word numbers. The heads may refer to them or not."""
    head = columns.index("head") if "head" in columns else -1
    if not sample.rows or not sample.file_counters or head < 0:
        return columns
    if (ids := sample.running_ids.get(head)) is not None:
        return tuple(RUNNING if index == ids else name for index, name in enumerate(columns))
    is_running = "id" in columns and columns.index("id") in sample.file_counters
    if is_running and head in sample.trees and sample.are_trees_of_sentences(sample.trees[head]):
        message = "The IDs count through the whole file, but the heads do not. The IDs were not read."
        log.repaired(ProblemKind.COUNTING, sample.rows[0].number, message)
        return tuple("" if name == "id" else name for name in columns)
    if is_running and "sentence" in columns and sample.mostly(head, NUMBER.fullmatch):
        cause = "The IDs count through the file, and the heads make no trees however they are counted."
        raise log.refusal(sample.rows[0].number, cause, "Give each head as an ID, and each root the head -1.")
    return columns


class _Detection:
    def __init__(self, sample: FirstRows, request: ReadRequest, block: bytes) -> None:
        self.sample, self.request, self.block = sample, request, block
        self.evidence = ColumnEvidence(sample, request.gold)
        self.header = header_of(sample)
        self.option = "--gold-columns" if request.is_gold else "--columns"

    def given(self) -> ColumnFormat | None:
        columns, sample = self.request.columns, self.sample
        if not columns:
            return None
        if not sample.rows:
            raise self._refusal("")
        if "phead" in columns and "head" not in columns:
            only = {"phead": "head", "pdeprel": "deprel", "deprel": ""}
            columns = tuple(only.get(column, column) for column in columns)
        if misfit := self._misfit(columns):
            # Of several files, some may be in a format that needs no naming.
            if not (known := known_format(self.evidence)):
                raise self._refusal(f"{self.option} does not fit: {misfit}")
            message = f"Read as {known.title}, since {self.option} does not fit: {misfit}."
            self.request.log.advise(ProblemKind.COLUMNS, None, message)
            return known
        table = table_of(columns + ("",) * (sample.width - len(columns)))
        return replace(table, header=self.header.text if self.header else None, prefers_prediction=True)

    def _misfit(self, columns: tuple[str, ...]) -> str:
        sample = self.sample
        if len(columns) > sample.width:
            return f"it names {len(columns)} columns, and the rows have {sample.width}"
        for index, column in enumerate(columns):
            if column in ("id", "head") and not sample.mostly(index, NUMBER.fullmatch):
                return f"column {index + 1}, its {column}, does not hold numbers"
            if column == "head" and index in sample.ids[:1] and sample.trees:
                return f"column {index + 1}, its head, only counts the words"
        return ""

    def declared(self, texts: list[str], first_line: int) -> ColumnFormat | None:
        if self.request.format not in (None, "conllu-plus", "cupt"):
            return None
        for number, text in enumerate(texts, first_line):
            if declared := _GLOBAL_COLUMNS.match(text.lstrip(BLANKS)):
                found = named_format(bare(declared[1]).split())
                if "form" not in found.columns or not {"head", "mwe"} & set(found.columns):
                    cause = "The columns named here lack FORM or HEAD."
                    raise self.request.log.refusal(number, cause, "Export the words and trees too.")
                return found
        return None

    def guessed(self) -> ColumnFormat:
        sample, wanted = self.sample, self.request.format
        known = known_format(self.evidence) if sample.rows else None
        if wanted:
            return known if known and known.name == wanted else COLUMN_FORMATS[wanted]
        if not sample.rows:
            raise self._refusal("")
        header = self.header.text if self.header else None
        named = self._by_header()
        if known and (named is None or _agree(named, known)):
            if known.name == "conllu-plus":
                known = self._with_second_tree(known)
            return replace(known, header=header)
        if named is None:
            columns, doubt = self.evidence.reading()
            if doubt or not (sample.is_table or sample.ids):
                raise self._refusal(doubt)
            named, source = table_of(columns), "their content"
        else:
            named, source = self._with_second_tree(named), "the header"
        message = (
            f"By {source}, the columns were read as {column_list(named.columns)}. "
            f"If they are others, name them with {self.option}."
        )
        self.request.log.advise(ProblemKind.COLUMNS, sample.rows[0].number, message)
        return replace(named, header=header)

    def _by_header(self) -> ColumnFormat | None:
        if self.header is None:
            return None
        sample = self.sample
        named = named_format(header_names(self.header, sample), sample)
        columns = list(named.columns) + [""] * (sample.filled - len(named.columns))
        if not {"form", "head"} <= set(columns):
            return None
        # Where the header's name for IDs or labels is unknown, their column is found by its content.
        for column, found in (("id", sample.ids[:1]), ("deprel", self.evidence.labels)):
            free = [index for index in found if index < len(columns) and columns[index] in ("", "deps")]
            if column not in columns and free:
                if len(self.evidence.distinct(free)) > 1:
                    return None
                columns[free[0]] = column
        return replace(table_of(tuple(columns)), prefers_prediction=named.prefers_prediction)

    def _with_second_tree(self, found: ColumnFormat) -> ColumnFormat:
        """An unnamed tree may be the parse, and the named one a copy of the gold."""
        columns = list(found.columns) + [""] * (self.sample.width - len(found.columns))
        heads, labels = (
            [i for i in at if not columns[i]] for at in (self.sample.trees, self.evidence.labels)
        )
        if not heads or "phead" in columns or self.request.is_gold:
            return found
        if len(heads) > 1:
            raise self._refusal("several columns hold heads")
        columns[heads[0]] = "phead"
        if len(labels) == 1:
            columns[labels[0]] = "pdeprel"
        return replace(found, columns=tuple(columns))

    def _refusal(self, doubt: str) -> InputError:
        sample, log = self.sample, self.request.log
        if not sample.rows or not (sample.is_table or sample.ids) or not doubt:
            return log.refusal(sample.lines[0].number, *_not_a_treebank(self.block))
        rows = [
            line.cells for line in [*([self.header] if self.header else []), *sample.rows[:_PREVIEW_ROWS]]
        ]
        likeliest = self.evidence.reading()[0]
        example = column_list(likeliest) if {"form", "head"} <= set(likeliest) else "id,form,_,head,deprel"
        shown = "".join(
            "\n  " + "  ".join(quoted(c, 20)[1:-1] for c in row[:20]) for row in rows[:_SHOWN_ROWS]
        )
        start = (
            "The columns are unclear" if sample.trees else "This is not a dependency treebank as it stands"
        )
        error = UnclearColumns(
            log.file,
            sample.lines[0].number,
            f"{start}: {doubt}.",
            f"Name its {counted(sample.width, 'column')}, as in {self.option} {example}. It starts:{shown}",
        )
        error.rows, error.likeliest, error.is_gold = rows, likeliest, self.request.is_gold
        return error


def _agree(named: ColumnFormat, known: ColumnFormat) -> bool:
    pairs = zip(named.columns, known.columns, strict=False)
    return not named.prefers_prediction and all(name in (own, "") or not own for name, own in pairs)


def _not_a_treebank(start: bytes) -> tuple[str, str]:
    text = start.lstrip()
    looks = {
        (b"{", b"["): "JSON",
        (b"<",): "XML or HTML",
        (b"(",): "bracketed trees",
    }
    kind = next((f"; it looks like {name}" for marks, name in looks.items() if text.startswith(marks)), "")
    return (
        f"This is not a dependency treebank{kind}.",
        "Give a file with one word and the number of its head on each line, such as CoNLL-U, "
        "or name its format with --input-format.",
    )
