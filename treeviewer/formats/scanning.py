"""From blocks of lines to a frame of rows and a frame of comments.

Plain lines are recognised and split in bulk. Only the odd ones pass through Python, one by one.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from treeviewer.base.columns import VALUE, Ints, Mask, dictionary, per_value, ranges, runs
from treeviewer.base.errors import quoted
from treeviewer.formats.cells import BLANKS
from treeviewer.formats.decoding import MAX_LINE, line_too_long
from treeviewer.formats.layouts import Layout
from treeviewer.formats.lines import REST_SEPARATOR, Line, LineRepairer
from treeviewer.treebank.problems import ProblemLog

MAX_WORDS = 10_000
WORD, RANGE, EMPTY_NODE = 0, 1, 2
_TAB, _NEWLINE = 9, 10
_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
# CoNLL-2009 has a predicted twin of these columns, which can take their place.
_TWINS = {f"p{name}": name for name in ("lemma", "upos", "feats", "head", "deprel")}


@dataclass(frozen=True)
class Scan:
    rows: pl.DataFrame
    """The layout's columns, with line, kind (WORD, RANGE or EMPTY_NODE), number and last (of the ID),
    and parted and commented: whether a blank or stray line, or a comment, stands since the row above."""
    comments: pl.DataFrame
    """line and text"""


class Scanner:
    def __init__(self, layout: Layout, is_gold: bool, log: ProblemLog) -> None:
        self._layout = layout
        self._log = log
        self._repairer = LineRepairer(layout, is_gold, log)
        names = [*layout.columns, "rest"] if layout.open_ended else layout.columns
        self._schema = {
            name or f"unread{index}": dictionary(_TWINS.get(name, name)) if name else pl.String()
            for index, name in enumerate(names)
        }
        self._rows: list[pl.DataFrame] = []
        self._comments = [pl.DataFrame(schema={"line": pl.Int32, "text": pl.String})]
        self._last_kind = Line.BLANK
        self._last_text = ""
        self._last_line = 0
        self._last_of = {Line.ROW: 0, Line.BLANK: 1, Line.COMMENT: 0}
        self._run = 0

    def feed(self, first_line: int, block: bytes) -> None:
        data = np.frombuffer(block, np.uint8)
        marks = np.flatnonzero(data <= _NEWLINE)
        marks = marks[data[marks] >= _TAB]
        line_marks = np.flatnonzero(data[marks] == _NEWLINE)
        tabs = np.diff(line_marks, prepend=-1) - 1
        bounds = np.concatenate([[0], marks[line_marks] + 1])
        if len(long := np.flatnonzero(np.diff(bounds) > MAX_LINE + 1)):
            raise line_too_long(self._log, first_line + int(long[0]))
        kinds = self._plain_kinds(block, data[bounds[:-1]], tabs, bounds)
        if self._layout.open_ended:
            spare = np.where(kinds == Line.ROW, tabs - len(self._layout.columns), 0)
            merged = data.copy()
            merged[marks[ranges(line_marks - spare, spare)]] = ord(REST_SEPARATOR)
            block = merged.tobytes()
        repaired = self._repair(block, bounds, kinds, first_line)
        self._check_order(kinds, first_line)
        lines = np.arange(first_line, first_line + len(kinds), dtype=np.int32)
        if (is_comment := kinds == Line.COMMENT).any():
            text = pl.read_lines(_lines_of(block, bounds, is_comment, repaired)).to_series()
            self._comments.append(pl.DataFrame({"line": lines[is_comment], "text": text}))
        if (is_row := kinds == Line.ROW).any():
            self._rows.append(self._split(_lines_of(block, bounds, is_row, repaired), lines, kinds))
        for kind, mask in self._landmarks(kinds).items():
            self._last_of[kind] = int(lines[mask].max(initial=self._last_of[kind]))
        self._last_text = block[bounds[-2] : -1].decode()
        self._last_line = int(lines[-1])

    def finish(self) -> Scan | None:
        if not self._rows:
            return None
        if self._last_kind == Line.ROW:
            self._log.irregular(self._last_line, "No blank line follows the last sentence.")
        rows, self._rows = pl.concat(self._rows, rechunk=False), []
        return Scan(rows, pl.concat(self._comments))

    def _plain_kinds(self, block: bytes, initial: Ints, tabs: Ints, bounds: Ints) -> Ints:
        """What each line is where that is plain; STRAY stands for the others until they are repaired."""
        layout = self._layout
        kinds = np.full(len(initial), Line.STRAY, np.int8)
        kinds[initial == _NEWLINE] = Line.BLANK
        kinds[initial == ord("#")] = Line.COMMENT
        full = tabs >= len(layout.columns) if layout.open_ended else tabs == len(layout.columns) - 1
        if layout.columns[0] == "id":
            kinds[full & (initial >= ord("0")) & (initial <= ord("9"))] = Line.ROW
            return kinds
        kinds[(initial == ord("#")) & (tabs > 0)] = Line.STRAY
        kinds[full & (initial > ord(" ")) & (initial != ord("#"))] = Line.ROW
        if layout.header:
            header = layout.header.encode()
            for index in np.flatnonzero(np.diff(bounds) == len(header) + 1):
                if block.startswith(header, bounds[index]):
                    kinds[index] = Line.STRAY
        return kinds

    def _repair(self, block: bytes, bounds: Ints, kinds: Ints, first_line: int) -> dict[int, bytes]:
        odd = np.flatnonzero(kinds == Line.STRAY)
        repaired: dict[int, bytes] = {}
        cuts = (bounds[np.maximum(odd - 1, 0)].tolist(), bounds[odd].tolist(), bounds[odd + 1].tolist())
        for index, above, start, end in zip(odd.tolist(), *cuts, strict=True):
            previous = block[above : start - 1].decode() if index else self._last_text
            text = block[start : end - 1].decode()
            kinds[index], text = self._repairer.repair(text, first_line + index, previous)
            repaired[index] = text.encode() + b"\n"
        return repaired

    def _check_order(self, kinds: Ints, first_line: int) -> None:
        above = np.concatenate([[self._last_kind], kinds[:-1]])
        faults = {
            "A blank line stands where a sentence should start.": (kinds == Line.BLANK) & (above != Line.ROW),
            "A comment stands inside a sentence.": (kinds == Line.COMMENT) & (above == Line.ROW),
        }
        for cause, mask in faults.items():
            if mask.any():
                self._log.irregular(first_line + int(mask.argmax()), cause)
        self._last_kind = Line(kinds[-1])

    @staticmethod
    def _landmarks(kinds: Ints) -> dict[Line, Mask]:
        return {
            Line.ROW: kinds == Line.ROW,
            Line.BLANK: (kinds == Line.BLANK) | (kinds == Line.STRAY),
            Line.COMMENT: kinds == Line.COMMENT,
        }

    def _split(self, text: bytes, lines: Ints, kinds: Ints) -> pl.DataFrame:
        # The reader would drop a first form that happens to look like a byte order mark or packed data.
        guard = b"\t".join([b"_"] * len(self._schema)) + b"\n"
        rows = pl.read_csv(
            guard + text,
            has_header=False,
            skip_lines=1,
            separator="\t",
            quote_char=None,
            schema=self._schema,
        ).drop("^unread.*$")
        rows = rows.with_columns(column.fill_null("") for column in rows if column.null_count())
        marks = self._landmarks(kinds)
        line = lines[marks[Line.ROW]]
        row_above = np.concatenate([[self._last_of[Line.ROW]], line[:-1]])
        parted, commented = (
            np.maximum.accumulate(np.where(marks[kind], lines, self._last_of[kind]))[marks[Line.ROW]]
            > row_above
            for kind in (Line.BLANK, Line.COMMENT)
        )
        ids = self._read_ids(rows["id"], line) if "id" in rows.columns else self._count_ids(parted)
        if (too_many := ids["last"] > MAX_WORDS).any():
            cause = f"The sentence is over the limit of {MAX_WORDS:,} words."
            remedy = "Split it, and number the words of each sentence from 1."
            raise self._log.refusal(int(line[too_many.arg_true()[0]]), cause, remedy)
        return rows.drop("id", strict=False).with_columns(
            ids.cast({"kind": pl.Int8, "number": pl.Int16, "last": pl.Int16}).get_columns(),
            line=line,
            parted=parted,
            commented=commented,
        )

    def _read_ids(self, ids: pl.Series, line: Ints) -> pl.DataFrame:
        text = VALUE.str.strip_chars(BLANKS + '"')
        dated = text.str.replace_many(_MONTHS, [str(month) for month in range(1, 13)])
        parts = dated.str.extract_groups(r"^([0-9]{1,9})(?:([-.])([0-9]{1,9}))?$").struct
        first, sign, second = parts[0].cast(pl.Int32), parts[1], parts[2].cast(pl.Int32)
        is_date = (dated != text) & (sign == "-")
        kind = pl.when(sign == "-").then(RANGE).when(sign == ".").then(EMPTY_NODE).otherwise(WORD)
        read = per_value(
            ids,
            pl.struct(
                kind=pl.when((dated == text) | is_date).then(kind),
                number=pl.when(is_date).then(pl.min_horizontal(first, second)).otherwise(first),
                last=pl.when(is_date)
                .then(pl.max_horizontal(first, second))
                .otherwise(second.fill_null(first)),
                is_date=is_date.fill_null(False),
            ),
        ).struct.unnest()
        if len(bad := (read["number"].is_null() | read["kind"].is_null()).arg_true()):
            cause = f"The row's ID, {quoted(ids[bad[0]])}, is not a word number, a range or an empty node."
            raise self._log.refusal(int(line[bad[0]]), cause, "Correct the row.")
        dates = read["is_date"].arg_true()
        cases = ((int(line[row]), f"Read the date {quoted(ids[row])} as a range of words.") for row in dates)
        self._log.repaired_all("Saved by a spreadsheet", len(dates), cases)
        return read.drop("is_date")

    def _count_ids(self, parted: Mask) -> pl.DataFrame:
        index = np.arange(len(parted))
        number = index - np.maximum.accumulate(np.where(parted, index, -self._run)) + 1
        self._run = int(number[-1])
        return pl.DataFrame({"kind": np.full(len(index), WORD), "number": number, "last": number})


def _lines_of(block: bytes, bounds: Ints, wanted: Mask, repaired: dict[int, bytes]) -> bytes:
    """The wanted lines, each as written or as repaired."""
    plain = wanted.copy()
    plain[list(repaired)] = False
    starts, ends = runs(plain)
    cuts = zip(starts.tolist(), bounds[starts].tolist(), bounds[ends].tolist(), strict=True)
    pieces = {index: block[start:end] for index, start, end in cuts}
    pieces |= {index: text for index, text in repaired.items() if wanted[index]}
    return b"".join(pieces[index] for index in sorted(pieces))
