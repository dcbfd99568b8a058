"""Finding each system sentence's text in the gold text, where the two files differ as wholes.

The places are offsets, not gold sentences, so the system may have split the text its own way.
"""

from bisect import bisect_left
from collections import defaultdict
from itertools import pairwise

import numpy as np

from treeviewer.alignment.spans import RunningText
from treeviewer.base import progress
from treeviewer.base.columns import Mask, runs
from treeviewer.base.lazy import lazy

_CONVINCING = 32  # Bytes of equal text that are no accident.
_OPENING = 12
_NEARBY = 20_000
_CANDIDATES = 8
_SEARCH_BUDGET = 2_000_000_000


class Placing:
    """The places of the system's sentences in the gold text, found in several passes."""

    def __init__(self, gold: RunningText, system: RunningText) -> None:
        self.gold, self.system = gold, system
        self.text = gold.text
        self.bounds: list[int] = gold.bounds.tolist()
        self.pieces = [system.text[start:end] for start, end in pairwise(system.bounds.tolist())]
        self.places: list[tuple[int, int] | None] = [None] * len(self.pieces)
        """For each system sentence, the stretch of gold text that it stands for."""
        self.taken = bytearray(len(self.text))
        self._boundaries = set(self.bounds)
        self._sentences: dict[bytes, list[int]] = defaultdict(list)
        for start, end in pairwise(self.bounds):
            self._sentences[self.text[start:end]].append(start)

    def unplaced(self) -> list[int]:
        return [sentence for sentence, place in enumerate(self.places) if place is None]

    def missing(self) -> Mask:
        """The gold words that no system sentence stands for."""
        taken, spans = np.frombuffer(self.taken, bool), self.gold.spans
        missing: Mask = ~(taken[spans.start] | taken[spans.end - 1])
        return missing

    def is_free(self, start: int, end: int) -> bool:
        return self.taken.find(1, start, end) < 0

    def claim(self, sentence: int, start: int, end: int) -> None:
        self.places[sentence] = (start, end)
        self.taken[start:end] = b"\1" * (end - start)

    def end_before(self, sentence: int) -> int | None:
        """Where the system's previous sentence ends in the gold text, if that is known."""
        place = self.places[sentence - 1] if sentence else (0, 0)
        return place and place[1]

    def start_after(self, sentence: int) -> int | None:
        place = self.places[sentence + 1] if sentence + 1 < len(self.places) else (len(self.text), 0)
        return place and place[0]

    @lazy
    def gold_with_same_id(self) -> dict[int, int]:
        """The gold sentence with the id of each system sentence."""
        system_ids = self.system.treebank.sent_ids
        if system_ids.null_count() == len(system_ids):
            return {}
        gold_ids = self.gold.treebank.sent_ids
        unique = gold_ids.is_unique() & gold_ids.is_not_null()
        gold_by_id = dict(zip(gold_ids.filter(unique).to_list(), unique.arg_true().to_list(), strict=True))
        return {
            sentence: gold_by_id[name]
            for sentence, name in enumerate(system_ids.to_list())
            if name in gold_by_id
        }

    @lazy
    def ids_are_the_golds(self) -> bool:
        """False where the system numbered its sentences anew, so that equal ids are a coincidence."""
        known = [(s, g) for s, g in self.gold_with_same_id.items() if self.pieces[s] in self._sentences]
        agreeing = sum(self.pieces[s] == self.text[self.bounds[g] : self.bounds[g + 1]] for s, g in known)
        return agreeing >= 0.9 * len(known)

    def has_text_of_another(self, sentence: int, gold_sentence: int) -> bool:
        """Whether a sentence has the text of a different gold sentence, and is too long for an accident."""
        piece = self.pieces[sentence]
        starts = self._sentences.get(piece, []) if len(piece) >= _OPENING else []
        return (
            bool(starts) and piece != self.text[self.bounds[gold_sentence] : self.bounds[gold_sentence + 1]]
        )

    def by_running_text(self) -> None:
        # Only ids can tell which of two equal sentences is the one that is present.
        for sentence, gold_sentence in self.gold_with_same_id.items() if self.ids_are_the_golds else ():
            start, end = self.bounds[gold_sentence : gold_sentence + 2]
            if end - start == len(self.pieces[sentence]):
                self._try(sentence, start)
        cursor = 0
        for sentence in progress.track(range(len(self.pieces)), "Matching sentences"):
            if self.places[sentence] is None and self._resume(sentence, cursor):
                earlier = sentence - 1
                while earlier >= 0 and self.places[earlier] is None and self._precede(earlier):
                    earlier -= 1
            if place := self.places[sentence]:
                cursor = place[1]

    def by_sentence_text(self) -> None:
        """Short sentences too, which alone are no evidence of where the text runs."""
        for sentence in self.unplaced():
            starts = self._sentences.get(self.pieces[sentence], [])
            first = bisect_left(starts, self.end_before(sentence) or 0)
            while starts and not self._try(sentence, starts.pop(first if first < len(starts) else 0)):
                pass

    def by_neighbours(self) -> None:
        """Sentences whose text adjoins that of the one before or after, such as those cut short."""
        for sentence in self.unplaced():
            if (start := self.end_before(sentence)) is not None:
                self._try(sentence, start)
        for sentence in reversed(self.unplaced()):
            self._precede(sentence, whole=False)
        for sentence in self.unplaced():
            if (gold_sentence := self.gold_with_same_id.get(sentence)) is not None and self.ids_are_the_golds:
                self._try(sentence, self.bounds[gold_sentence])

    def in_gaps(self) -> None:
        """Sentences out of order that do not start where a gold sentence does."""
        starts, ends = (side.tolist() for side in runs(np.frombuffer(self.taken, np.uint8) == 0))
        gaps = b"\n".join(self.text[start:end] for start, end in zip(starts, ends, strict=True))
        offsets = np.cumsum([0] + [end - start + 1 for start, end in zip(starts, ends, strict=True)]).tolist()
        waiting = sorted(self.unplaced(), key=lambda sentence: -len(self.pieces[sentence]))
        for sentence in progress.track(waiting[: _SEARCH_BUDGET // max(len(gaps), 1)], "Matching sentences"):
            piece, found = self.pieces[sentence], -1
            for _ in range(_CANDIDATES):
                if (found := gaps.find(piece, found + 1)) < 0:
                    break
                gap = bisect_left(offsets, found + 1) - 1
                start = starts[gap] + found - offsets[gap]
                end = start + len(piece)
                wedged = self.taken[max(start - 1, 0)] and self.taken[min(end, len(self.text) - 1)]
                at_edge = start == starts[gap] or start in self._boundaries
                if (wedged or len(piece) >= (_OPENING if at_edge else _CONVINCING)) and self._try(
                    sentence, start
                ):
                    break

    def _fits(self, sentence: int, start: int) -> bool:
        piece = self.pieces[sentence]
        return start >= 0 and self.text.startswith(piece, start) and self.is_free(start, start + len(piece))

    def _try(self, sentence: int, start: int) -> bool:
        fits = self._fits(sentence, start)
        if fits:
            self.claim(sentence, start, start + len(self.pieces[sentence]))
        return fits

    def _precede(self, sentence: int, *, whole: bool = True) -> bool:
        end = self.start_after(sentence)
        if end is None:
            return False
        start = end - len(self.pieces[sentence])
        doubtful = whole and start not in self._boundaries and self.pieces[sentence] in self._sentences
        return not doubtful and self._try(sentence, start)

    def _evidence(self, sentence: int, start: int) -> int:
        """How much text agrees from here on, as far as it needs to."""
        end = start
        for piece in self.pieces[sentence : sentence + _CONVINCING]:
            if end - start >= _CONVINCING or not self.text.startswith(piece, end):
                break
            end += len(piece)
        return end - start

    def _resume(self, sentence: int, cursor: int) -> bool:
        piece = self.pieces[sentence]
        end = cursor + len(piece)
        if self.end_before(sentence) is not None and self._fits(sentence, cursor):
            whole = end in self._boundaries and (cursor in self._boundaries or piece not in self._sentences)
            following = self.pieces[sentence + 1 : sentence + 2]
            if whole or (following and self.text.startswith(following[0], end)):
                return self._try(sentence, cursor)
        # A whole gold sentence comes first, since its text may also be part of a longer one.
        starts = self._around(self._sentences.get(piece, []), cursor)
        starts += [self.text.find(piece, cursor, end + _NEARBY)]
        starts += self._around(self._openings.get(piece[:_OPENING], []), cursor)
        return any(
            self._fits(sentence, start)
            and self._evidence(sentence, start) >= _CONVINCING
            and self._try(sentence, start)
            for start in starts
        )

    @staticmethod
    def _around(starts: list[int], cursor: int) -> list[int]:
        first = bisect_left(starts, cursor)
        return starts[first : first + _CANDIDATES] + starts[: min(first, _CANDIDATES)]

    @lazy
    def _openings(self) -> dict[bytes, list[int]]:
        openings = defaultdict(list)
        for start in self.bounds[:-1]:
            openings[self.text[start : start + _OPENING]].append(start)
        return openings
