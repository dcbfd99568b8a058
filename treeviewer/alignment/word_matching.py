"""Word alignment over equal text, with the result of the official CoNLL 2018 scorer."""

import re
from collections.abc import Iterator

import numpy as np

from treeviewer.alignment.spans import Spans
from treeviewer.base import progress
from treeviewer.base.columns import Ints, Mask, codes, ranges

MAX_REGION = 20_000
"""Words on either side of one run of overlapping multiword tokens. A longer run is aligned in pieces."""

_SPACES = re.compile("[ \xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")


def same_span(start: Ints, end: Ints, other_start: Ints, other_end: Ints) -> Ints:
    """For each span, the first of the other spans that equals it, or -1. The others are in text order."""
    if not len(other_start):
        return np.full(len(start), -1, np.int32)
    found = np.searchsorted(other_start, start)
    differs = (other_start.take(found, mode="clip") != start) | (other_end.take(found, mode="clip") != end)
    found[differs] = -1
    return found.astype(np.int32)


def align_words(gold: Spans, system: Spans) -> tuple[Ints, list[int]]:
    """Each gold word's system word or -1, and the gold words at which a region was cut.

    The official scorer walks both lists with two cursors. They are level after every token that has
    one span on both sides, so only stretches that differ and hold a multiword token need the walk.
    """
    partner = same_span(gold.start, gold.end, system.start, system.end)
    level_at = gold.end[partner >= 0]
    level_at = np.concatenate([[0], level_at[np.diff(level_at, prepend=0) > 0], [np.iinfo(np.int32).max]])
    marked = np.concatenate([gold.start[gold.multiword], system.start[system.multiword]])
    stretch = np.unique(np.searchsorted(level_at, marked, "right"))
    (gold_first, gold_size), (system_first, system_size) = (
        (
            first := np.searchsorted(side.start, level_at[stretch - 1]),
            np.searchsorted(side.start, level_at[stretch]) - first,
        )
        for side in (gold, system)
    )
    even = np.flatnonzero(gold_size == system_size)
    gold_words, system_words = (
        ranges(gold_first[even], gold_size[even]),
        ranges(system_first[even], gold_size[even]),
    )
    differing: Mask = gold_size != system_size
    differing[np.repeat(even, gold_size[even])[~_identical(gold[gold_words], system[system_words])]] = True
    partner[gold_words] = system_words
    gold_words = ranges(gold_first[differing], gold_size[differing])
    system_words = ranges(system_first[differing], system_size[differing])
    partner[gold_words] = -1
    walk = _Walk(gold[gold_words], system[system_words])
    pairs = np.array(list(walk.pairs()), np.int32).reshape(-1, 2)
    partner[gold_words[pairs[:, 0]]] = system_words[pairs[:, 1]]
    return partner, [int(gold_words[word]) for word in walk.cuts]


def _identical(gold: Spans, system: Spans) -> Mask:
    same: Mask = (
        (gold.start == system.start) & (gold.end == system.end) & (gold.multiword == system.multiword)
    )
    same &= codes(gold.form) == codes(system.form)
    return same


class _Cursor:
    def __init__(self, spans: Spans) -> None:
        self.start: list[int] = spans.start.tolist()
        self.end: list[int] = spans.end.tolist()
        self.multiword: list[bool] = spans.multiword.tolist()
        self.form: list[str] = spans.form.to_list()
        self.size = len(self.start)
        self.at = 0

    def inside(self, limit: int) -> bool:
        at = self.at
        return at < self.size and (self.start[at] < limit if self.multiword[at] else self.end[at] <= limit)

    def forms_since(self, first: int) -> list[str]:
        words = range(first, self.at)
        return [(self.form[w] if self.multiword[w] else _SPACES.sub("", self.form[w])).lower() for w in words]


class _Walk:
    def __init__(self, gold: Spans, system: Spans) -> None:
        self.gold, self.system = _Cursor(gold), _Cursor(system)
        self.cuts: list[int] = []

    def pairs(self) -> Iterator[tuple[int, int]]:
        gold, system = self.gold, self.system
        reported = 0
        while gold.at < gold.size and system.at < system.size:
            g, s = gold.at, system.at
            if g > reported + 5000:
                progress.report("Aligning words", (reported := g) / gold.size)
            if gold.multiword[g] or system.multiword[s]:
                yield from self._region()
            elif gold.start[g] == system.start[s] and gold.end[g] == system.end[s]:
                yield g, s
                gold.at, system.at = g + 1, s + 1
            else:
                (gold if gold.start[g] <= system.start[s] else system).at += 1

    def _region(self) -> Iterator[tuple[int, int]]:
        gold, system = self.gold, self.system
        opener, other = (gold, system) if gold.multiword[gold.at] else (system, gold)
        limit = opener.end[opener.at]
        if not other.multiword[other.at] and other.start[other.at] < opener.start[opener.at]:
            other.at += 1
        g, s = gold.at, system.at
        while gold.inside(limit) or system.inside(limit):
            if max(gold.at - g, system.at - s) >= MAX_REGION:
                self.cuts.append(min(gold.at, gold.size - 1))
                break
            gold_first = gold.at < gold.size and (
                system.at == system.size or gold.start[gold.at] <= system.start[system.at]
            )
            side = gold if gold_first else system
            if side.multiword[side.at]:
                limit = max(limit, side.end[side.at])
            side.at += 1
        for gold_offset, system_offset in _common_subsequence(gold.forms_since(g), system.forms_since(s)):
            yield g + gold_offset, s + system_offset


def _common_subsequence(gold: list[str], system: list[str]) -> Iterator[tuple[int, int]]:
    """A longest common subsequence, skipping a gold word wherever that costs nothing.

    The table of lengths for all pairs of suffixes is kept as one integer for each gold word
    (the bit-vector method of Crochemore et al. 2001), so that a long region stays cheap.
    """
    places: dict[str, int] = {}
    for bit, form in enumerate(reversed(system)):
        places[form] = places.get(form, 0) | 1 << bit
    if not any(form in places for form in gold):
        return
    rows = [full := (1 << len(system)) - 1]
    for form in reversed(gold):
        matched = rows[-1] & places.get(form, 0)
        rows.append((rows[-1] + matched | rows[-1] - matched) & full)
    rows.reverse()
    g = s = 0
    while g < len(gold) and s < len(system):
        rest = full >> s
        if gold[g] == system[s]:
            yield g, s
            g, s = g + 1, s + 1
        elif (rows[g] & rest).bit_count() == (rows[g + 1] & rest).bit_count():
            g += 1
        else:
            s += 1
