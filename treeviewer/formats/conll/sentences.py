"""From rows to sentences: their boundaries, multiword tokens and heads."""

import re

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.base.columns import VALUE, Ints, Mask, dictionary, holds, per_value
from treeviewer.base.errors import quoted
from treeviewer.formats.conll.counting import HEAD_NUMBER
from treeviewer.formats.conll.ids import EMPTY_NODE, RANGE, WORD
from treeviewer.formats.conll.mending import SPOILED
from treeviewer.treebank.problems import ProblemKind, ProblemLog
from treeviewer.treebank.treebank import UNUSABLE

_ID_SPAN = 1 << 15


class Sentences(Struct, frozen=True):
    """Which rows are words, multiword tokens and empty nodes, and what their numbers mean."""

    word_rows: Ints
    starts: Ints
    head: Ints
    token_rows: Ints
    token_first: Ints
    token_size: Ints
    node_rows: Ints
    node_sentence: Ints
    renumbered_deps: pl.Series | None


class SentenceFinder:
    def __init__(self, rows: pl.DataFrame, is_gold: bool, log: ProblemLog) -> None:
        self.rows, self.is_gold, self.log = rows, is_gold, log
        self.kind, self.line, self.last = (rows[name].to_numpy() for name in ("kind", "line", "last"))
        self.number = rows["number"].to_numpy().copy()
        self.words: Ints = np.flatnonzero(self.kind == WORD).astype(np.int32)
        if not len(self.words):
            raise log.refusal(
                int(self.line[0]), "The file has no words.", "Check that it was written in full."
            )
        self.ranges: Ints = np.flatnonzero(self.kind == RANGE)
        self.parted = self._since_last_word(rows["parted"].to_numpy())
        self._trust_ranges()
        self.opens = self._boundaries()
        self.sentence: Ints = np.cumsum(self.opens, dtype=np.int32) - 1

    def _since_last_word(self, marked: Mask) -> Mask:
        result = np.zeros(len(self.words) + 1, bool)
        result[np.searchsorted(self.words, np.flatnonzero(marked).astype(np.int32))] = True
        return result[:-1]

    def _range_spans(self) -> tuple[Ints, Ints]:
        size = self.last[self.ranges].astype(np.int32) - self.number[self.ranges] + 1
        return np.searchsorted(self.words, self.ranges.astype(np.int32)), size

    def _trust_ranges(self) -> None:
        """A range takes the rows that follow whatever their IDs say, as in the official scorer."""
        first, size = self._range_spans()
        ids = np.append(self.number[self.words], [0])
        end = np.clip(first + size - 1, 0, len(self.words))
        odd = (ids[first] != self.number[self.ranges]) | (ids[end] != self.last[self.ranges])
        for index in np.flatnonzero(odd & (size > 0) & (end < len(self.words))):
            start, stop = first[index], end[index] + 1
            opening = start == 0 or self.parted[start] or self.number[self.ranges[index]] == 1
            base = 0 if opening else self.number[self.words[start - 1]]
            follows = stop == len(self.words) or self.parted[stop] or ids[stop] == base + size[index] + 1
            if follows and not self.parted[start + 1 : stop].any():
                self.number[self.words[start:stop]] = base + np.arange(1, size[index] + 1)
                message = (
                    "The range does not match the IDs of its words, so the rows that follow it were taken "
                    "as its words."
                )
                self.log.advise(ProblemKind.ODD_RANGE, int(self.line[self.ranges[index]]), message)

    def _boundaries(self) -> Mask:
        """A sentence starts at word 1, so stray and lacking blank lines change nothing."""
        ids, line = self.number[self.words], self.line[self.words]
        step = np.diff(ids, prepend=0)
        commented = self._since_last_word(self.rows["commented"].to_numpy())
        opens: Mask = (ids == 1) | (self.parted & ((step != 1) | commented))
        opens[0] = True
        expected = np.where(opens, 1, ids - step + 1)
        for fault in (ids < expected, (ids > expected) & self.is_gold):
            if fault.any():
                at = int(fault.argmax())
                forms = self.rows["form"].gather(self.words[max(at - 1, 0) : at + 1])
                if at and step[at] == 0 and forms[0] == forms[1]:
                    cause = f"Word {ids[at]} has a second row, as for a second head in a graph."
                    remedy = "Keep one head for each word; further ones belong in DEPS."
                    raise self.log.refusal(int(line[at]), cause, remedy)
                cause = f"Word {ids[at]} appears where word {expected[at]} should be."
                raise self.log.refusal(
                    int(line[at]), cause, "Number the words of each sentence 1, 2, 3 and so on."
                )
        gaps = np.flatnonzero(ids > expected)
        cases = ((int(line[at]), f"Word {expected[at]} is missing before word {ids[at]}.") for at in gaps)
        self.log.repaired_all(ProblemKind.GAP_IN_IDS, len(gaps), cases)
        joined = np.flatnonzero(opens[1:] & ~self.parted[1:]) + 1
        cases = (
            (int(line[at]), "No blank line precedes this sentence; it starts at word 1.") for at in joined
        )
        self.log.repaired_all(ProblemKind.NO_BLANK_LINE, len(joined), cases)
        torn = np.flatnonzero(~opens & self.parted)
        if len(torn) and len(torn) == np.count_nonzero(~opens) > 1:
            self.log.irregular(int(line[torn[0]]), "A blank line follows every row.")
        else:
            cases = (
                (int(line[at]), "The word numbers show that the sentence continues after the break.")
                for at in torn
            )
            self.log.repaired_all(ProblemKind.BREAK_IN_SENTENCE, len(torn), cases)
        return opens

    def _valid_ranges(self) -> tuple[Ints, Ints, Ints]:
        first, size = self._range_spans()
        end = first + size
        sentence = np.append(self.sentence, [-1])
        valid = (size > 0) & (sentence[first] == sentence[np.clip(end - 1, 0, len(self.words))])
        valid &= end <= np.append(first[1:], [len(self.words)])
        lines = self.line[self.ranges[~valid]].tolist()
        cause = "Some words of the multiword token are missing."
        if lines and self.is_gold:
            raise self.log.refusal(lines[0], cause, "Correct the range, or restore the rows under it.")
        self.log.repaired_all(
            ProblemKind.INCOMPLETE_TOKEN, len(lines), ((n, f"{cause} It was dropped.") for n in lines)
        )
        return self.ranges[valid], first[valid], size[valid]

    def _visible(self, first: Ints, size: Ints) -> Mask:
        """Which words are not whitespace tokens."""
        blank = holds(
            self.rows["form"], VALUE.str.contains(r"^\s+$") & ~VALUE.str.contains("[\u2028\u2029\x85]")
        )
        if (is_space := holds(self.rows["xpos"], VALUE == "_SP")).any():
            blank |= is_space & holds(self.rows["form"], VALUE.str.contains(r"^(_|(\\[nrt])+)$"))
        if len(lines := self.line[blank & (self.kind == RANGE)]):
            raise self.log.refusal(int(lines[0]), "The multiword token has no form.", "Correct the row.")
        blank = blank[self.words]
        spaces = np.flatnonzero(blank)
        if len(first):
            token = np.searchsorted(first, spaces, "right") - 1
            blank[spaces[(token >= 0) & (spaces < first[token] + size[token])]] = False
        lines = self.line[self.words[blank]]
        cases = ((int(line), "Left out a token that is only whitespace.") for line in lines)
        self.log.repaired_all(ProblemKind.WHITESPACE_TOKEN, len(lines), cases)
        if blank.all():
            raise self.log.refusal(int(lines[0]), "The file has no words.", "Check the FORM column.")
        return ~blank

    def result(self) -> Sentences:
        token_rows, first, size = self._valid_ranges()
        visible = self._visible(first, size)
        words, sentence = self.words[visible], self.sentence[visible]
        starts = np.flatnonzero(np.diff(sentence, prepend=-1, append=sentence[-1] + 1)).astype(np.int32)
        lengths = np.diff(starts)
        position = np.arange(1, len(words) + 1, dtype=np.int32) - np.repeat(starts[:-1], lengths)
        written = per_value(self.rows["head"], HEAD_NUMBER)
        if (decimal := holds(self.rows["head"], VALUE.str.ends_with(".0"))).any():
            self.log.irregular(int(self.line[decimal.argmax()]), "HEAD is written with a decimal point.")
        head = written.fill_null(UNUSABLE).to_numpy()[words]
        deps = None
        if (position != self.number[words]).any():
            keys = sentence.astype(np.int64) * _ID_SPAN + self.number[words]
            wanted = keys - self.number[words] + head
            found = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
            head = np.where(head <= 0, head, np.where(keys[found] == wanted, position[found], UNUSABLE))
            deps = self._renumber_deps(words, starts, position)
        head = np.where((head < 0) | (head > np.repeat(lengths, lengths)), UNUSABLE, head).astype(np.int16)
        unusable = words[head == UNUSABLE]
        unusable = unusable[(self.rows["head"].gather(unusable).cast(pl.String) != SPOILED).to_numpy()]
        self.log.repaired_all(ProblemKind.UNUSABLE_HEAD, len(unusable), map(self._unusable_head, unusable))
        nodes = np.flatnonzero(self.kind == EMPTY_NODE)
        beside = np.clip(np.searchsorted(words, nodes) - (self.number[nodes] > 0), 0, len(words) - 1)
        node_sentence = np.searchsorted(starts, beside, "right") - 1
        first = np.searchsorted(words, self.words[first])
        return Sentences(words, starts, head, token_rows, first, size, nodes, node_sentence, deps)

    def _unusable_head(self, row: int) -> tuple[int, str]:
        head, form = (quoted(self.rows[name][int(row)]) for name in ("head", "form"))
        return int(
            self.line[row]
        ), f"HEAD {head} of {form} is not a word of its sentence. The arc counts as wrong."

    def _renumber_deps(self, words: Ints, starts: Ints, position: Ints) -> pl.Series | None:
        deps = self.rows["deps"].gather(words)
        moved = np.flatnonzero((position != self.number[words]) & holds(deps, VALUE != "_"))
        if not len(moved):
            return None
        cells = deps.to_list()
        for sentence in np.unique(np.searchsorted(starts, moved, "right") - 1):
            span = range(starts[sentence], starts[sentence + 1])
            numbers = {"0": "0"} | {str(self.number[words[word]]): str(position[word]) for word in span}
            for word in span:
                items = (re.match(r"(\d+)(.*)", item) for item in cells[word].split("|"))
                kept = [numbers[item[1]] + item[2] for item in items if item and item[1] in numbers]
                cells[word] = "|".join(kept) or "_"
        return pl.Series(cells, dtype=dictionary("deps"))
