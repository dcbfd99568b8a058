"""Dickinson's (2010) scores: how well a training treebank supports each arc of a parse."""

from collections.abc import Callable

import numpy as np
import polars as pl
from msgspec import Struct
from numpy.typing import NDArray

from treeviewer.base import progress
from treeviewer.base.columns import Floats, Ints, codes, take
from treeviewer.scoring.labels import compared_labels
from treeviewer.scoring.options import Scoring
from treeviewer.treebank.shape import NO_HEAD, ROOT
from treeviewer.treebank.treebank import Treebank

Keys = NDArray[np.uint64]

# Tags and relations are their dictionary codes, which leaves the negative numbers free.
_TOP, _BARE, _EDGE = -1, -2, -3


class Arcs(Struct, frozen=True):
    """A treebank's words as the scores see them."""

    treebank: Treebank
    tag: Ints
    label: Ints

    @classmethod
    def of(cls, treebank: Treebank, tags: str | None, scoring: Scoring, *, labelled: bool = True) -> "Arcs":
        """Without `tags`, all words have the same tag; unless `labelled`, the same label."""
        alike = np.zeros(len(treebank), np.int64)
        tag = codes(treebank.words[tags]) if tags else alike
        label = codes(compared_labels(treebank.words["deprel"], scoring)) if labelled else alike
        return cls(treebank, tag.astype(np.int64), label.astype(np.int64))


class Rules:
    """The right sides of all rules end to end: one rule for each word, then one for each node 0."""

    def __init__(self, arcs: Arcs) -> None:
        treebank, size = arcs.treebank, len(arcs.treebank)
        attached = np.flatnonzero(treebank.parent != NO_HEAD)
        head = np.where(treebank.parent == ROOT, size + treebank.sentence, treebank.parent)[attached]
        tops = np.full(treebank.sentence_count, _TOP)
        own = np.arange(size + len(tops))
        rule, place = np.concatenate([own, head]), np.concatenate([own[:size], tops, attached])
        order = np.argsort(rule * (size + 1) + place, kind="stable")

        self.rule = rule[order]
        """Each element's rule."""
        self.word = np.concatenate([np.full(len(own), -1), attached])[order]
        """The dependent that each element stands for; -1 for a rule's head."""
        self.starts = np.searchsorted(self.rule, own)
        self.index = np.arange(len(order)) - self.starts[self.rule]
        self.symbol = _key(take(arcs.label, self.word, _BARE), take(arcs.tag, place[order], _TOP))
        self.left_side = np.concatenate([arcs.label, tops])[self.rule]
        self.head_tag = np.concatenate([arcs.tag, tops])[self.rule]

    def total(self, values: NDArray[np.integer]) -> NDArray[np.integer]:
        """For each element, the sum over its rule."""
        result: NDArray[np.integer] = np.add.reduceat(values, self.starts)[self.rule]
        return result

    def before(self, values: Keys) -> Keys:
        """For each element, the sum over the earlier elements of its rule."""
        running = np.cumsum(values) - values
        result: Keys = running - running[self.starts][self.rule]
        return result


def _key(*columns: NDArray[np.integer]) -> Keys:
    """A 64-bit fingerprint of each row, by SplitMix64, so that sums of keys are fingerprints too.

    Spelling out the subrules of a rule would take the square of its length.
    """
    key = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        key += column.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            key ^= key >> np.uint64(shift)
            key *= np.uint64(factor)
    return key


def _occurrences(wanted: Keys, seen: Keys) -> Ints:
    progress.report("Looking up rules")
    counts = pl.Series("key", seen).value_counts()
    found = pl.DataFrame({"key": wanted}).join(counts, on="key", how="left", maintain_order="left")
    return found["count"].fill_null(0).to_numpy().astype(np.int64)


def _better(score: Callable[[Ints, Ints], Ints], train: Rules, parsed: Rules) -> Ints:
    """The larger of the scores among rules with the same head tag and among those with the same left side."""
    return np.maximum(score(train.head_tag, parsed.head_tag), score(train.left_side, parsed.left_side))


def _subrules(rules: Rules) -> Keys:
    """For each element, its rule without it: earlier elements stay in place, and later ones move up."""
    staying, moved = _key(rules.symbol, rules.index), _key(rules.symbol, rules.index - 1)
    return rules.before(staying) + rules.total(moved).astype(np.uint64) - rules.before(moved) - moved


def whole_rule(train: Rules, parsed: Rules) -> Ints:
    seen, wanted = _subrules(train), _subrules(parsed)

    def score(seen_group: Ints, group: Ints) -> Ints:
        support = _occurrences(_key(wanted, group), _key(seen, seen_group))
        return parsed.total(support) - support

    return _better(score, train, parsed)


def _bigrams(rules: Rules) -> tuple[Keys, Keys]:
    """For each element, the bigram that it ends and the one that it starts."""
    first, edge = rules.index == 0, np.array(_EDGE).astype(np.uint64)
    previous = np.where(first, edge, np.roll(rules.symbol, 1))
    following = np.where(np.roll(first, -1), edge, np.roll(rules.symbol, -1))
    return _key(previous, rules.symbol), _key(rules.symbol, following)


def bigram(train: Rules, parsed: Rules) -> Ints:
    (ending, starting), wanted = _bigrams(train), _bigrams(parsed)
    first = train.index == 0

    def score(seen_group: Ints, group: Ints) -> Ints:
        seen = np.concatenate([_key(ending[first], seen_group[first]), _key(starting, seen_group)])
        return _occurrences(_key(wanted[0], group), seen) + _occurrences(_key(wanted[1], group), seen)

    return _better(score, train, parsed)


def frequency(train: Rules, parsed: Rules) -> Ints:
    seen, wanted = (_key(r.total(_key(r.symbol, r.index)), r.left_side) for r in (train, parsed))
    return _occurrences(wanted, seen[train.starts])


def _pairs(arcs: Arcs) -> tuple[Ints, Ints, Keys, NDArray[np.bool_]]:
    """Each arc's earlier and later tag, its key, and whether it joins two nodes at all."""
    parent, words = arcs.treebank.parent, np.arange(len(arcs.treebank))
    head, head_first = take(arcs.tag, parent, _TOP), parent < words
    earlier, later = np.where(head_first, head, arcs.tag), np.where(head_first, arcs.tag, head)
    key = _key(earlier, later, arcs.label, head_first.astype(np.int8))
    return earlier, later, key, (parent != NO_HEAD) & (parent != words)


def pos_pair(train: Arcs, parsed: Arcs) -> Floats:
    """Of all training pairs of words with an arc's two tags, the share that are joined in its way."""
    *_, seen, usable = _pairs(train)
    earlier, later, wanted, joined = _pairs(parsed)
    hits = _occurrences(wanted, seen[usable]) * joined
    scores = np.zeros(len(hits))
    opening = train.treebank.starts[train.treebank.sentence]
    # Counting the earlier words of one tag at a time avoids listing the pairs of a long sentence.
    for tag in progress.track(np.unique(earlier[hits > 0]).tolist(), "Counting pairs of tags"):
        has_tag = train.tag == tag
        running = np.cumsum(has_tag) - has_tag
        pairs = np.bincount(train.tag, None if tag == _TOP else running - running[opening])
        words = np.flatnonzero((earlier == tag) & (hits > 0))
        scores[words] = hits[words] / pairs[later[words]]
    return scores
