"""From blocks of lines to a frame of rows and a frame of comments.

Plain lines are recognised and split in bulk. Only the odd ones pass through Python, one by one.
"""

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.base import progress
from treeviewer.base.columns import Ints, Mask
from treeviewer.formats.conll.column_formats import ColumnFormat
from treeviewer.formats.conll.ids import IdReader
from treeviewer.formats.conll.irregular_lines import CONTINUATION
from treeviewer.formats.conll.lines import LineKind, LineRepairer
from treeviewer.formats.conll.running_ids import RUNNING, numbered_by_sentence
from treeviewer.formats.conll.splitting import Block, Splitter
from treeviewer.treebank.problems import ProblemLog

_TORN_BYTES = 4096


class Scan(Struct, frozen=True):
    rows: pl.DataFrame
    """The format's columns, with line, kind (WORD, RANGE or EMPTY_NODE), number and last (of the ID),
    and parted and commented: whether a blank or stray line, or a comment, stands since the row above."""
    comments: pl.DataFrame
    """line and text"""


class Scanner:
    def __init__(self, column_format: ColumnFormat, is_gold: bool, log: ProblemLog) -> None:
        self._format = column_format
        self._log = log
        self._repairer, self._splitter, self._ids = (
            LineRepairer(column_format, is_gold, log),
            Splitter(column_format),
            IdReader(log, is_gold=is_gold),
        )
        self._rows: list[pl.DataFrame] = []
        self._comments: list[pl.DataFrame] = []
        self._last_kind = LineKind.BLANK
        self._last_text = ""
        self._last_line = 0
        self._since_row = {"parted": True, "commented": False}
        self._sentence = ""
        self._continued = 0

    def feed(self, first_line: int, data: bytes, following: bytes = b"") -> None:
        """`following` is the next block, in which a torn row may end."""
        block = Block(data)
        kinds = self._plain_kinds(block)
        titles = kinds[: max(self._format.header_line - first_line, 0)]
        titles[titles == LineKind.ROW] = LineKind.STRAY
        repaired = self._repair(block, kinds, first_line, following)
        self._check_order(kinds, first_line)
        lines = np.arange(first_line, first_line + len(kinds), dtype=np.int32)
        self._last_text, self._last_line = data[block.bounds[-2] : -1].decode(), int(lines[-1])
        is_row, is_comment = kinds == LineKind.ROW, kinds == LineKind.COMMENT
        parted = self._since_last_row("parted", np.isin(kinds, (LineKind.BLANK, LineKind.STRAY)), is_row)
        commented = self._since_last_row("commented", is_comment, is_row)
        if not (is_row | is_comment).any():
            return
        rows, comments = self._splitter.split(block.with_lines(repaired), is_row, is_comment)
        self._comments.append(pl.DataFrame({"line": lines[is_comment], "text": comments}))
        if rows.height:
            if "sentence" in rows.columns:
                opens = self._new_sentences(rows.drop_in_place("sentence"))
                # IDs that count through the file cannot show that an empty row is a stray one.
                parted = opens if RUNNING in rows.columns and "id" not in rows.columns else parted | opens
                commented = commented | opens
            ids = self._ids.read(rows.get_column("id", default=None), lines[is_row], parted)
            self._rows.append(
                rows.drop("id", strict=False).with_columns(ids, parted=parted, commented=commented)
            )

    def _new_sentences(self, names: pl.Series) -> Mask:
        """A sheet may name a sentence on its first row only."""
        filled = pl.concat([pl.Series([self._sentence]), names.replace("", None)]).forward_fill()
        self._sentence = filled[-1]
        return (filled[1:] != filled[:-1]).to_numpy()

    def finish(self) -> Scan | None:
        if not self._rows:
            return None
        if self._last_kind == LineKind.ROW:
            self._log.irregular(self._last_line, "No blank line follows the last sentence.")
        rows, self._rows = pl.concat(self._rows, rechunk=True), []
        rows = self._splitter.unpack(rows)
        if RUNNING in rows.columns:
            rows = numbered_by_sentence(rows, self._log)
        return Scan(rows, pl.concat(self._comments))

    def _plain_kinds(self, block: Block) -> Ints:
        """What each line is where that is plain; STRAY stands for the others until they are repaired."""
        column_format, initial, tabs, bounds = self._format, block.initials, block.tabs, block.bounds
        kinds = np.full(len(initial), LineKind.STRAY, np.int8)
        kinds[initial == ord("\n")] = LineKind.BLANK
        kinds[initial == ord("#")] = LineKind.COMMENT
        kinds[initial == ord(CONTINUATION)] = LineKind.CONTINUED
        full = (
            tabs >= len(column_format.columns)
            if column_format.open_ended
            else tabs == len(column_format.columns) - 1
        )
        names = column_format.columns
        if names[0] == "id":
            kinds[full & (initial >= ord("0")) & (initial <= ord("9"))] = LineKind.ROW
            return kinds
        kinds[(initial == ord("#")) & (tabs > 0)] = LineKind.STRAY
        kinds[full & (initial > ord(" ")) & (initial != ord("#"))] = LineKind.ROW
        # A title, a total or a data frame's empty row has a row's tabs, but no ID or form.
        if at := next(names.index(name) for name in ("id", RUNNING, "form") if name in names):
            rows = kinds == LineKind.ROW
            (before,) = block.tabs_at(rows, [at - 1])
            is_empty = np.frombuffer(block.data, np.uint8)[before + 1] <= ord("\n")
            kinds[np.flatnonzero(rows)[is_empty]] = LineKind.STRAY
        if column_format.header:
            header = column_format.header.encode()
            for index in np.flatnonzero(np.diff(bounds) == len(header) + 1):
                if block.data.startswith(header, bounds[index]):
                    kinds[index] = LineKind.STRAY
        return kinds

    def _repair(self, block: Block, kinds: Ints, first_line: int, following: bytes) -> dict[int, bytes]:
        data, bounds = block.data, block.bounds
        done, self._continued = self._continued, max(self._continued - len(kinds), 0)
        kinds[:done] = LineKind.CONTINUED
        odd = np.flatnonzero(kinds == LineKind.STRAY)
        repaired: dict[int, bytes] = {}
        cuts = (bounds[np.maximum(odd - 1, 0)].tolist(), bounds[odd].tolist(), bounds[odd + 1].tolist())
        for index, above, start, end in zip(odd.tolist(), *cuts, strict=True):
            if len(repaired) % 20_000 == 19_999:
                progress.report("Repairing lines")
            if index < done:
                continue
            previous = data[above : start - 1].decode() if index else self._last_text
            text = data[start : end - 1].decode()
            if self._repairer.may_be_torn(text):
                below = data[end : end + _TORN_BYTES] + following[: max(end + _TORN_BYTES - len(data), 0)]
                text, taken = self._repairer.rejoined(text, below.decode(errors="ignore"), first_line + index)
                done = index + 1 + taken
                kinds[index + 1 : done], self._continued = LineKind.CONTINUED, max(done - len(kinds), 0)
            kinds[index], text = self._repairer.repair(text, first_line + index, previous)
            repaired[index] = text.encode() + b"\n"
        return repaired

    def _check_order(self, kinds: Ints, first_line: int) -> None:
        above = np.concatenate([[self._last_kind], kinds[:-1]])
        faults = {
            "There is a blank line where a sentence should start.": (kinds == LineKind.BLANK)
            & (above != LineKind.ROW),
            "There is a comment inside a sentence.": (kinds == LineKind.COMMENT) & (above == LineKind.ROW),
        }
        for cause, mask in faults.items():
            if mask.any():
                self._log.irregular(first_line + int(mask.argmax()), cause)
        self._last_kind = LineKind(kinds[-1])

    def _since_last_row(self, name: str, marked: Mask, is_row: Mask) -> Mask:
        """For each row, whether a marked line stands between it and the row above, even in the last block."""
        seen = np.cumsum(marked, dtype=np.int32)
        gaps: Mask = np.diff(seen[is_row], prepend=-int(self._since_row[name]), append=seen[-1]) > 0
        self._since_row[name] = bool(gaps[-1])
        return gaps[:-1]
