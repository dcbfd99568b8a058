"""The kinds of sentence in which more words are wrong than relation and arc length explain."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from treeviewer.analysis.contexts.search import Outcomes
from treeviewer.analysis.contexts.sentence_conditions import SentenceCondition
from treeviewer.base.columns import Floats, Ints, Mask
from treeviewer.query.word_table import SENTENCE_LENGTHS
from treeviewer.scoring.statistics.significance import holm

_FEWEST_SENTENCES = 30
"""With the condition, and without it."""
_LEVEL = 0.01
_LEAST_EXCESS = 0.1
"""As a share of all wrong words' rate, or right ones' where that is lower."""


class HardKind(Struct, frozen=True):
    condition: SentenceCondition
    sentences: int
    words: int
    wrong: int
    expected: float
    p_holm: float
    other_words: int
    other_wrong: int
    excess: float
    """The wrong words that it would not have, were it as easy as the other sentences."""


def hard_kinds(
    sample: Outcomes, conditions: Sequence[SentenceCondition], lengths: Ints
) -> Iterator[HardKind]:
    """The confirmed kinds, the most certain first. `lengths` has each sentence's number of words."""
    size = len(lengths)
    words = np.bincount(sample.sentence, minlength=size)
    counted = words > 0
    tested = [
        one
        for one in conditions
        if min(np.count_nonzero(counted & one.holds), np.count_nonzero(counted & ~one.holds))
        >= _FEWEST_SENTENCES
    ]
    if not tested:
        return
    wrong = np.bincount(sample.sentence, sample.outcome, size)
    expected = np.bincount(sample.sentence, sample.cell_mean(sample.outcome), size)
    excess, rate = wrong.astype(float) - expected, float(sample.outcome.mean())
    contrasts = [_contrast(excess, words, one.holds) for one in tested]
    corrected = holm([_two_sided(z) for _, z in contrasts])
    length_bin, covered = np.searchsorted(SENTENCE_LENGTHS, lengths, "right"), np.zeros(size, bool)
    for at in sorted(range(len(tested)), key=lambda at: -round(contrasts[at][1], 6)):
        inside, gap, p_holm = tested[at].holds, contrasts[at][0], corrected[at]
        if p_holm is None or p_holm >= _LEVEL or gap <= _LEAST_EXCESS * min(rate, 1 - rate):
            continue
        # It must not merely retell an earlier kind, or that its sentences are long.
        _, z = _contrast(_beyond(2 * length_bin + covered, excess, words), words, inside)
        if z <= 0 or _two_sided(z) >= _LEVEL or _mostly(covered & inside, covered | inside, words):
            continue
        covered |= inside
        yield HardKind(
            tested[at],
            int(np.count_nonzero(counted & inside)),
            int(words[inside].sum()),
            int(wrong[inside].sum()),
            round(float(expected[inside].sum()), 6),
            p_holm,
            int(words[~inside].sum()),
            int(wrong[~inside].sum()),
            gap * int(words[inside].sum()),
        )


def _contrast(excess: Floats, words: Ints, inside: Mask) -> tuple[float, float]:
    """The excess per word inside less that outside, and its z. Errors cluster, so sentences are the units."""
    gap = variance = 0.0
    for sign, part in ((1, inside), (-1, ~inside)):
        total = int(words[part].sum())
        rate = float(excess[part].sum()) / total
        gap += sign * rate
        variance += float(np.square(excess[part] - rate * words[part]).sum()) / total**2
    return gap, gap / math.sqrt(max(variance, 1e-12))


def _two_sided(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))


def _beyond(group: Ints, excess: Floats, words: Ints) -> Floats:
    """Each sentence's excess, less what its group has in as many words."""
    rates = np.bincount(group, excess) / np.maximum(np.bincount(group, words), 1)
    rest: Floats = excess - rates[group] * words
    return rest


def _mostly(part: Mask, whole: Mask, words: Ints) -> bool:
    return bool(words[part].sum() > 0.8 * words[whole].sum())
