"""What the sentences with a malformed tree have in common, which may point to a bug in what wrote them."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from treeviewer.analysis.contexts.sentence_conditions import (
    SentenceCondition,
    multiword_condition,
    sentence_conditions,
)
from treeviewer.base.columns import Ints, Mask, take
from treeviewer.base.records import replace
from treeviewer.scoring.comparison import Comparison
from treeviewer.treebank.problems import Problem, ProblemGroup, ProblemKind
from treeviewer.treebank.shape import NO_HEAD, ROOT
from treeviewer.treebank.treebank import Treebank

_WORDS_AT_FAULT: dict[ProblemKind, Callable[[Treebank], Mask]] = {
    ProblemKind.UNUSABLE_HEAD: lambda trees: trees.parent == NO_HEAD,
    ProblemKind.CYCLE: lambda trees: trees.forest.on_cycle,
    ProblemKind.SEVERAL_ROOTS: lambda trees: (
        (trees.parent == ROOT) & (trees.per_sentence(trees.parent == ROOT) > 1)[trees.sentence]
    ),
}
_FEWEST_SENTENCES = 3
_NEARLY_ALL = 0.9
_LEVEL = 0.001


def with_shared_conditions(
    groups: Iterable[ProblemGroup], treebank: Treebank, comparison: Comparison | None = None
) -> tuple[ProblemGroup, ...]:
    """A file's warnings, with what their sentences share said in the first of each kind.

    A system's file may lack the comments and token lines, so with a comparison the gold's are tried too.
    """
    return tuple(_remarked(group, treebank, comparison) for group in groups)


def _remarked(group: ProblemGroup, treebank: Treebank, comparison: Comparison | None) -> ProblemGroup:
    if group.kind not in _WORDS_AT_FAULT:
        return group
    words = np.flatnonzero(_WORDS_AT_FAULT[group.kind](treebank))
    remark = _remark(treebank, treebank.sentence[words], "the")
    if not remark and comparison is not None:
        in_gold = take(comparison.sentence, comparison.system_row[words], -1)
        if (in_gold >= 0).all():
            remark = _remark(comparison.alignment.gold, in_gold, "the gold's")
    if not remark:
        return group
    first, *others = group.examples
    return replace(group, examples=[Problem(first.file, first.line, f"{first.message} {remark}"), *others])


def _remark(treebank: Treebank, sentences: Ints, whose: str) -> str:
    faulty = np.bincount(sentences, minlength=treebank.sentence_count) > 0
    if (shared := _shared_condition(treebank, faulty)) is None:
        return ""
    how_many = "All" if shared.holds[faulty].all() else "Nearly all"
    return (
        f"{how_many} such cases lie in sentences {shared.phrase}, "
        f"which are {np.count_nonzero(shared.holds):,} of {whose} {treebank.sentence_count:,}."
    )


def _shared_condition(treebank: Treebank, faulty: Mask) -> SentenceCondition | None:
    # A token line that was counted as a word is a known bug, so here a perfect match needs no test.
    multiword = multiword_condition(treebank)
    if faulty.any() and not faulty.all() and (multiword.holds == faulty).all():
        return multiword
    if np.count_nonzero(faulty) < _FEWEST_SENTENCES:
        return None
    conditions = sentence_conditions(treebank)
    chances = {one: _log_chance(one.holds, faulty, treebank.lengths) for one in conditions}
    best = min(conditions, key=chances.__getitem__, default=None)
    return best if best and chances[best] < math.log(_LEVEL / len(conditions)) else None


def _log_chance(inside: Mask, faulty: Mask, lengths: Ints) -> float:
    """Chernoff's bound on so many faulty sentences lying inside, were every word as likely to break one."""
    found, share = float(inside[faulty].mean()), float(lengths[inside].sum() / lengths.sum())
    if found < max(_NEARLY_ALL, share):
        return 0.0
    parts = (found, share), (1 - found, 1 - share)
    return int(faulty.sum()) * sum(seen * math.log(likely / seen) for seen, likely in parts if seen)
