"""Understanding a line that is not a plain row, comment or blank line."""

import re
from enum import IntEnum

from treeviewer.base.errors import counted, quoted
from treeviewer.formats.conll.column_formats import ColumnFormat
from treeviewer.formats.conll.irregular_lines import (
    BLANKS,
    EMPTY,
    NUMBER,
    ROW_ID,
    TORN_LINES,
    bare,
    extent,
    is_blank,
    note_torn_row,
    readings,
)
from treeviewer.formats.conll.running_ids import RUNNING
from treeviewer.treebank.problems import ProblemKind, ProblemLog

REST_SEPARATOR = "\t"
"""Between the cells of the `rest` column."""

_LEADING_ID = re.compile(r'[\s|"]*(\d{1,9})(?![\d.-])', re.ASCII)


class LineKind(IntEnum):
    BLANK = 0
    ROW = 1
    COMMENT = 2
    STRAY = 3
    CONTINUED = 4
    """The rest of a row that a line break tore."""


class LineRepairer:
    def __init__(self, column_format: ColumnFormat, is_gold: bool, log: ProblemLog) -> None:
        self._format = column_format
        self._width = len(column_format.columns)
        names = column_format.columns
        self._id = next((names.index(name) for name in ("id", RUNNING) if name in names), None)
        self._head = column_format.columns.index("head") if "head" in column_format.columns else None
        self._form = column_format.columns.index("form")
        self._has_tabs = column_format.has_tabs
        self._is_gold = is_gold
        self._log = log

    def may_be_torn(self, text: str) -> bool:
        """Whether the line ends inside a quoted cell, or with an empty form."""
        if not self._has_tabs or "\t" not in text or (self._id == 0 and text.startswith("#")):
            return False
        if text.count("\t") >= self._form and not text.split("\t", self._form)[-1].strip():
            return True
        return text.count('"') % 2 == 1 and (text[0] == '"' or '\t"' in text)

    def rejoined(self, text: str, below: str, number: int) -> tuple[str, int]:
        """The row that starts on this line, and how many more lines it takes."""
        if self._fits(readings(text, self._has_tabs)[0]):
            return text, 0
        joined, is_quoted = text, text.count('"') % 2
        for taken, line in enumerate(below.split("\n")[:-1][:TORN_LINES], 1):
            if (
                self._fits(cells := readings(line, self._has_tabs)[0])
                and cells[self._form].strip()
                and not (is_quoted and line.count('"') % 2)
            ):
                break
            joined += " " + line
            cells = self._with_tab_token(readings(joined, self._has_tabs)[0])
            if not (is_quoted and joined.count('"') % 2) and self._fits(cells):
                note_torn_row(self._log, number, taken + 1)
                return joined, taken
        return text, 0

    def repair(self, text: str, number: int, previous: str) -> tuple[LineKind, str]:
        """What the line is, and how it reads in the format. `previous` is the line above."""
        body = text.strip(BLANKS)
        if is_blank(body):
            self._log.irregular(number, "The line between sentences is not empty.")
            return LineKind.BLANK, ""
        if text == self._format.header:
            self._log.irregular(number, "The line names the columns.")
            return LineKind.STRAY, ""
        is_comment = body.startswith(("#", '"#'))
        if number < self._format.header_line and not is_comment:
            return self._stray(body, number)
        if not is_comment or self._id != 0:
            options = readings(text, self._has_tabs)
            if (
                self._id != 0
                and not is_comment
                and extent(options[0]) == 1
                and len(options[0]) == self._width
            ):
                return LineKind.BLANK, ""  # A data frame numbers its empty rows too.
            for cells in (self._with_tab_token(options[0]), *options):
                if self._fits(cells) and not (is_comment and extent(cells) <= (self._head or 0)):
                    return LineKind.ROW, self._whole_row(cells, text, number)
        if is_comment:
            self._log.irregular(number, "The comment does not start with '#'.")
            return LineKind.COMMENT, body[1:].removesuffix('"').replace('""', '"') if body[0] == '"' else body
        if self._is_row(options[0], text, previous):
            return LineKind.ROW, self._broken_row(options[0], text, number)
        return self._stray(body, number)

    def _with_tab_token(self, cells: list[str]) -> list[str]:
        """A tab as a form, and maybe as its lemma, shows as empty cells too many."""
        end = self._form + 1 + len(cells) - self._width
        if not self._has_tabs or extent(cells) <= self._width or self._format.open_ended:
            return cells
        is_tab = not "".join(cells[self._form : end]).strip(BLANKS)
        return [*cells[: self._form], " ", *cells[end:]] if is_tab else cells

    def _stray(self, body: str, number: int) -> tuple[LineKind, str]:
        message = f"Skipped a line that is not part of the treebank: {quoted(body)}."
        self._log.repaired(ProblemKind.STRAY_TEXT, number, message)
        return LineKind.STRAY, ""

    def _fits(self, cells: list[str]) -> bool:
        if len(cells) < self._width:
            return False
        head = "_" if self._head is None else bare(cells[self._head])
        if extent(cells) > self._width and not self._format.open_ended:
            # A spare _ is harmless at the end of a row, but not where it has pushed the cells along.
            spare = {cell.strip(BLANKS) for cell in cells[self._width :]}
            label = cells[(self._head or 0) + 1].strip(BLANKS)
            if not (spare <= {"_", ""} and NUMBER.fullmatch(head)) or NUMBER.fullmatch(label) or label == "_":
                return False
        return bool(NUMBER.fullmatch(head) or head in EMPTY) and self._has_id(cells)

    def _has_id(self, cells: list[str]) -> bool:
        return self._id is None or (self._id < len(cells) and bool(ROW_ID.fullmatch(bare(cells[self._id]))))

    def _is_row(self, cells: list[str], text: str, previous: str) -> bool:
        """Whether a line that does not fit is a damaged row, as against text that starts with a number."""
        if self._id is None:
            return "\t" in text.strip()
        if not self._has_id(cells):
            # Skipping a row whose ID is damaged would lose a word.
            head = self._head or 0
            tabular = "\t" in text and extent(cells) >= self._width - 2 and head < len(cells)
            return tabular and bool(NUMBER.fullmatch(bare(cells[head])))
        if "\t" in text or text.lstrip().startswith("|") or (len(cells) >= self._width and "_" in cells):
            return True
        this, above = _LEADING_ID.match(text), _LEADING_ID.match(previous)
        if this and above:
            return int(this[1]) == int(above[1]) + 1
        return bool(this and this[1] == "1" and previous.startswith("#") and len(cells) <= 2) or "_" in cells

    def _whole_row(self, cells: list[str], text: str, number: int) -> str:
        if text.lstrip().startswith("|") and not self._has_tabs:
            self._log.repaired(ProblemKind.MARKDOWN_TABLE, number, "Read a row of a Markdown table.")
        elif "\t" not in text and cells[0] != text.split(maxsplit=1)[0]:
            self._log.repaired(ProblemKind.SPREADSHEET, number, "Read a row with commas or semicolons.")
        elif cells[0].startswith('"') and self._id == 0:
            self._log.repaired(ProblemKind.SPREADSHEET, number, "Read a row whose cells are quoted.")
        elif text.count("\t") != self._width - 1 or not text.lstrip(" ")[0].isdigit():
            self._log.irregular(
                number, f"The row does not have {self._width} fields with one tab between them."
            )
        return self._joined(cells)

    def _broken_row(self, cells: list[str], text: str, number: int) -> str:
        size, title = extent(cells), self._format.title
        if not self._has_id(cells) and self._is_gold:
            cause = f"The row's ID, {quoted(cells[self._id or 0])}, is not a word number."
            raise self._log.refusal(number, cause, "Correct the row.")
        if size >= self._width and (size == self._width or self._format.open_ended) and "\t" in text:
            return self._whole_row(cells, text, number)  # Only its ID or HEAD is odd, which is judged later.
        cause = f"The row has {counted(size, 'field')} where {title} has {self._width}."
        if size >= self._width and not self._is_gold:
            self._log.repaired(ProblemKind.SPARE_FIELD, number, f"{cause} Its arc counts as wrong.")
            return self._joined(
                [cells[at] if at in (self._id, self._form) else "_" for at in range(self._width)]
            )
        if size >= self._width:
            remedy = "Put one tab between fields, or name the format with --input-format."
            raise self._log.refusal(number, cause, remedy)
        if self._is_gold:
            raise self._log.refusal(
                number, cause, "Restore the row, and check that the file was written completely."
            )
        # The last field may be cut in the middle, or fields may have slipped: HEAD counts only with a label.
        kept = cells[:size]
        head = self._head
        if head is not None and head < size and (head == size - 1 or NUMBER.fullmatch(kept[head + 1])):
            kept[head] = "_"
        self._log.repaired(ProblemKind.ROW_CUT_SHORT, number, f"{cause} The missing fields count as wrong.")
        return self._joined(kept + ["_"] * (self._width - size))

    def _joined(self, cells: list[str]) -> str:
        fixed = [cell.replace("\t", " ") for cell in cells[: self._width]]
        if self._format.open_ended:
            fixed.append(REST_SEPARATOR.join(cells[self._width :]))
        return "\t".join(fixed)
