"""Matching the sentences in which the system changed forms, by the forms that it kept."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
import polars as pl

from treeviewer.alignment.sentence_matching import Placing
from treeviewer.base import progress
from treeviewer.base.columns import Ints, codes
from treeviewer.base.lazy import lazy

HALF = 0.5
CLOSE = 0.75
_SENTENCES_AHEAD = 4
_SLACK = 6
_EDGE = 0.02
_COMMON = 40  # A run of three words that occurs more often than this says nothing about the place.


class ChangedSentences:
    """The passes of a `Placing` that match sentences by similar forms."""

    def __init__(self, placing: Placing) -> None:
        self._placing = placing
        self._gold, self._system = placing.gold, placing.system
        self._gold_forms, self._system_forms = codes(self._gold.spans.form), codes(self._system.spans.form)
        self.windows: dict[int, range] = {}
        """For each sentence matched here, the gold words that it stands for."""
        self._by_position: set[int] = set()

    def by_pairs(self, pairs: dict[int, int]) -> None:
        """Match system sentences with the given gold sentences of the same length, word by word."""
        for sentence, gold_sentence in pairs.items():
            window = self._gold.treebank.span(gold_sentence)
            if self._placing.is_free(*self._text_span(window)):
                self._claim(sentence, window)
                self._by_position.add(sentence)

    def by_id(self, *, same_length: bool) -> None:
        for sentence in self._placing.unplaced():
            if (gold_sentence := self._placing.gold_with_same_id.get(sentence)) is not None:
                window, forms = self._gold.treebank.span(gold_sentence), self._forms(sentence)
                if (len(window) == len(forms) or not same_length) and self._similarity(forms, window) >= HALF:
                    self._claim(sentence, window)

    def by_position(self, needed: float) -> None:
        """Next to a matched neighbour, or else where some of its rarer word sequences occur."""
        for backwards in (False, True):
            waiting = self._placing.unplaced()
            for sentence in progress.track(waiting[::-1] if backwards else waiting, "Matching changed forms"):
                forms = self._forms(sentence)
                adjoining = self._before(sentence, forms) if backwards else self._after(sentence, forms)
                best = self._best(forms, adjoining)
                if best[1] < CLOSE and not backwards:
                    best = max(
                        best, self._best(forms, self._elsewhere(sentence, forms)), key=lambda found: found[0]
                    )
                _, similarity, window = best
                if similarity >= needed:
                    self._claim(sentence, window)

    def by_place(self, *, same_id: bool) -> None:
        """The gold sentence of the same place and length, with the same id or else only other digits."""
        placing, gold = self._placing, self._gold.treebank
        for backwards in (False, True):
            waiting = placing.unplaced()
            for sentence in waiting[::-1] if backwards else waiting:
                offset = placing.start_after(sentence) if backwards else placing.end_before(sentence)
                if offset is None or not 0 <= (word := self._word_at(offset) - backwards) < len(gold):
                    continue
                number = int(gold.sentence[word])
                window = gold.span(number)
                start, end = self._text_span(window)
                if len(window) != len(self._forms(sentence)) or not placing.is_free(start, end):
                    continue
                if same_id:
                    fits = placing.gold_with_same_id.get(sentence) == number
                else:
                    fits = _masked(placing.text[start:end]) == _masked(placing.pieces[sentence])
                if fits:
                    self._claim(sentence, window)

    def pairs(self, sentence: int) -> Iterator[tuple[int, int]]:
        """Gold and system words: equal forms, and between those, as many on one side as on the other."""
        from rapidfuzz.distance import Hamming, Indel, LCSseq

        window, span = self.windows[sentence], self._system.treebank.span(sentence)
        if sentence in self._by_position:
            yield from zip(window, span, strict=True)
            return
        gold, system = self._gold_forms[window.start : window.stop].tolist(), self._forms(sentence)
        if len(gold) == len(system) and Hamming.similarity(gold, system) >= LCSseq.similarity(gold, system):
            blocks = [(at, at, 1) for at, form in enumerate(gold) if form == system[at]]
            blocks.append((len(gold), len(gold), 0))
        else:
            matching = Indel.opcodes(gold, system).as_matching_blocks()
            blocks = [(block.a, block.b, block.size) for block in matching]
        g = s = 0
        for gold_at, system_at, size in blocks:
            gap, other = window[g:gold_at], span[s:system_at]
            if len(gap) == len(other) and not self._only_cut_differently(gap, other):
                yield from zip(gap, other, strict=True)
            g, s = gold_at + size, system_at + size
            yield from zip(window[gold_at:g], span[system_at:s], strict=True)

    def _only_cut_differently(self, gold_words: range, system_words: range) -> bool:
        if len(gold_words) < 2:
            return False
        gold, system = self._gold.spans, self._system.spans
        text = self._gold.text[gold.start[gold_words[0]] : gold.end[gold_words[-1]]]
        return text == self._system.text[system.start[system_words[0]] : system.end[system_words[-1]]]

    def _forms(self, sentence: int) -> list[int]:
        span = self._system.treebank.span(sentence)
        forms: list[int] = self._system_forms[span.start : span.stop].tolist()
        return forms

    def _text_span(self, window: range) -> tuple[int, int]:
        return int(self._gold.spans.start[window.start]), int(self._gold.spans.end[window.stop - 1])

    def _claim(self, sentence: int, window: range) -> None:
        self.windows[sentence] = window
        self._placing.claim(sentence, *self._text_span(window))

    def _similarity(self, forms: list[int], window: range) -> float:
        from rapidfuzz.distance import LCSseq

        if not 0 <= window.start < window.stop <= len(self._gold_forms):
            return 0
        if not self._placing.is_free(*self._text_span(window)):
            return 0
        return LCSseq.normalized_similarity(self._gold_forms[window.start : window.stop].tolist(), forms)

    def _best(self, forms: list[int], windows: Iterator[range]) -> tuple[float, float, range]:
        """The rank, similarity and place of the best. A close one with fitting edges ends the search."""
        best = (0.0, 0.0, range(0))
        for window in windows:
            similarity = self._similarity(forms, window)
            if similarity >= HALF:
                edges = self._edges(forms, window)
                if (rank := similarity + _EDGE * edges) > best[0]:
                    best = (rank, similarity, window)
                if similarity >= CLOSE and edges >= 3 and len(window) == len(forms):
                    break
        return best

    def _edges(self, forms: list[int], window: range) -> int:
        """Signs that a window neither takes a neighbour's word nor leaves one of its own."""
        position, gold_forms = self._gold.treebank.position, self._gold_forms
        closes = window.stop == len(gold_forms) or position[window.stop] == 1
        opens = position[window.start] == 1
        same_first, same_last = gold_forms[window[0]] == forms[0], gold_forms[window[-1]] == forms[-1]
        return sum(map(bool, (opens, closes, same_first, same_last)))

    def _sentences(self, word: int, offsets: range) -> Iterator[range]:
        gold = self._gold.treebank
        if 0 <= word < len(gold):
            numbers = (int(gold.sentence[word]) + offset for offset in offsets)
            yield from (gold.span(number) for number in numbers if 0 <= number < gold.sentence_count)

    @staticmethod
    def _lengths(forms: list[int]) -> list[int]:
        slack = min(_SLACK, 1 + len(forms) // 3)
        return [len(forms) + step for step in sorted(range(-slack, slack + 1), key=abs)]

    def _word_at(self, offset: int) -> int:
        return int(self._gold.spans.start.searchsorted(np.int32(offset)))

    def _after(self, sentence: int, forms: list[int]) -> Iterator[range]:
        if (offset := self._placing.end_before(sentence)) is not None:
            first = self._word_at(offset)
            yield from self._sentences(first, range(1))
            yield from (range(first, first + length) for length in self._lengths(forms))
            yield from self._sentences(first, range(1, _SENTENCES_AHEAD))

    def _before(self, sentence: int, forms: list[int]) -> Iterator[range]:
        if (offset := self._placing.start_after(sentence)) is not None:
            stop = self._word_at(offset)
            yield from self._sentences(stop - 1, range(0, -_SENTENCES_AHEAD, -1))
            yield from (range(stop - length, stop) for length in self._lengths(forms))

    def _elsewhere(self, sentence: int, forms: list[int]) -> Iterator[range]:
        keys, words = self._index
        span = self._system.treebank.span(sentence)
        wanted = _trigrams(self._system_forms[span.start : span.stop])
        low, high = keys.searchsorted(wanted).tolist(), keys.searchsorted(wanted, "right").tolist()
        votes: Counter[int] = Counter()
        for offset, (start, stop) in enumerate(zip(low, high, strict=True)):
            if 0 < stop - start <= _COMMON:
                votes.update((words[start:stop] - offset).tolist())
        for first, _ in votes.most_common(3):
            yield from self._sentences(first + len(forms) // 2, range(1))
            yield from (range(first, first + length) for length in self._lengths(forms))

    @lazy
    def _index(self) -> tuple[Ints, Ints]:
        """The trigrams that start at gold words still free, sorted, and those words."""
        taken = np.frombuffer(self._placing.taken, np.uint8)
        words = np.flatnonzero(taken[self._gold.spans.start[:-2]] == 0)
        keys = _trigrams(self._gold_forms)[words]
        order = pl.Series(keys).arg_sort().to_numpy()
        return keys[order], words[order]


def _masked(text: bytes) -> str:
    return re.sub(r"\d+", "0", text.decode(errors="replace"))


def _trigrams(forms: Ints) -> Ints:
    wide = forms.astype(np.int64)
    return (wide[:-2] << 42) ^ (wide[1:-1] << 21) ^ wide[2:]
