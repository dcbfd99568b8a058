"""Measures that compare whole trees: edit distances, leaf-ancestor and brackets."""

import numpy as np
from msgspec import Struct

from treeviewer.base import progress
from treeviewer.base.columns import Ints, Mask, codes, ranges, take
from treeviewer.base.records import replace
from treeviewer.scoring.comparison import Comparison, Side
from treeviewer.scoring.counts import percent
from treeviewer.scoring.labels import compared_labels
from treeviewer.scoring.lacking import lacking
from treeviewer.scoring.measures.edit_distance import build_tree, tree_distance
from treeviewer.treebank.shape import ROOT, Forest

LONGEST_EDITED = 200
"""The edit distance takes cubic time, so longer sentences are skipped."""

TREE_MEASURES = {
    "UTEDS": "One minus the tree edit distance per word, whatever the relations",
    "LTEDS": "One minus the tree edit distance per word; a wrong relation is an edit too",
    "LeafAncestor": "How alike the chains of relations from each word up to the root are, on average",
    "UTEDEval": "The share of yields that both function trees have, whatever their labels",
    "LTEDEval": "One minus the edits between the labelled function trees, over their sizes",
    "BracketF1": "F1 of brackets: the yield and relation of each word that has dependents",
}
_UNLABELLED = ("UTEDS", "UTEDEval")


class TreeScore(Struct, frozen=True):
    score: float | None
    """A percentage; None over nothing, and for a measure of labels where either file has none."""
    sentences: int
    skipped: int

    def to_json(self) -> dict[str, float | None]:
        return {"score": self.score, "sentences": self.sentences, "skipped": self.skipped}


class _MeasuredTrees:
    """One side's trees over the words that are measured, which both sides number alike."""

    def __init__(self, side: Side, rows: Ints) -> None:
        words, treebank = side.word[rows], side.annotated
        self.head: Ints = treebank.words["head"].to_numpy()[words]
        self.label = codes(compared_labels(treebank.words["deprel"], side.scoring))[words]
        offset = np.arange(len(words)) - treebank.position[words]
        self.forest = Forest(np.where(self.head > 0, offset + self.head, ROOT))


def tree_scores(comparison: Comparison, rows: Mask | None = None) -> dict[str, TreeScore]:
    """The measures over all sentences that count, or over those of them that have one of the rows."""
    progress.report("Comparing trees")
    treebank = comparison.alignment.gold
    wanted = comparison.kept_sentences
    if rows is not None:
        wanted = wanted & (comparison.per_sentence(rows) > 0)
    sentences = np.flatnonzero(wanted & _comparable(comparison))
    lengths = treebank.lengths[sentences]
    words = ranges(treebank.starts[sentences], lengths)
    gold, system = _MeasuredTrees(comparison.gold, words), _MeasuredTrees(comparison.system, words)

    # Equal trees have no distance of any kind, so the slow measures visit only the others.
    ends = np.cumsum(lengths)
    differs = (gold.head != system.head) | (gold.label != system.label)
    unequal = np.unique(np.searchsorted(ends, np.flatnonzero(differs), "right"))
    spans = [slice(int(ends[at] - lengths[at]), int(ends[at])) for at in unequal]

    def scored(score: float | None, count: int = len(sentences)) -> TreeScore:
        return TreeScore(score, count, int(wanted.sum()) - count)

    short = lengths[lengths <= LONGEST_EDITED]
    size = int(short.sum())
    scores = {
        name: scored(percent(size - edits, size), len(short))
        for name, edits in zip(("UTEDS", "LTEDS"), _edits(gold, system, spans), strict=True)
    }
    scores["LeafAncestor"] = scored(percent(len(words) - _lineage_loss(gold, system, spans), len(words)))
    scores |= {name: scored(score) for name, score in _yield_scores(gold, system).items()}
    if lacking(comparison, ["deprel"]):
        scores |= {name: replace(one, score=None) for name, one in scores.items() if name not in _UNLABELLED}
    return scores


def _comparable(comparison: Comparison) -> Mask:
    """The gold sentences that are one system sentence, word for word, and sound on both sides."""
    gold, system = comparison.alignment.gold, comparison.alignment.system
    partner = comparison.alignment.partner
    twin = take(system.sentence, partner[gold.starts[:-1]], -1)
    in_place = partner == take(system.starts, twin, -len(gold))[gold.sentence] + gold.position - 1
    result: Mask = (gold.per_sentence(~in_place) == 0) & (take(system.lengths, twin, 0) == gold.lengths)
    return result & gold.sound & take(system.sound, twin, False)


def _edits(gold: _MeasuredTrees, system: _MeasuredTrees, spans: list[slice]) -> tuple[int, int]:
    """The unlabelled and the labelled distances, each capped at its sentence's length, summed."""
    unlabelled = labelled = 0
    for done, span in enumerate(spans):
        size = span.stop - span.start
        if size > LONGEST_EDITED:
            continue
        progress.report("Finding tree edit distances", done / len(spans))
        numbers = list(range(1, size + 1))
        gold_tree, heads = build_tree(gold.head[span].tolist(), numbers), system.head[span].tolist()
        distance = tree_distance(gold_tree, build_tree(heads, numbers))
        unlabelled += min(distance, size)
        # A word under a wrong relation gets a name that the gold tree lacks.
        names = (numbers + size * (gold.label[span] != system.label[span])).tolist()
        if names != numbers and distance < size:
            distance = tree_distance(gold_tree, build_tree(heads, names))
        labelled += min(distance, size)
    return unlabelled, labelled


def _lineage_loss(gold: _MeasuredTrees, system: _MeasuredTrees, spans: list[slice]) -> float:
    """What the words' leaf-ancestor scores lack to 1, summed."""
    from rapidfuzz.distance import Levenshtein

    step, loss = "Comparing lineages", 0.0
    for done, span in enumerate(progress.track(spans, step)):
        letters: dict[int, str] = {}
        for gold_lineage, system_lineage in zip(
            _lineages(gold, span, letters), _lineages(system, span, letters), strict=True
        ):
            if len(gold_lineage) > 1000:  # So deep a tree takes seconds on its own.
                progress.report(step, done / len(spans))
            loss += Levenshtein.distance(gold_lineage, system_lineage) / (
                len(gold_lineage) + len(system_lineage)
            )
    return loss


def _lineages(trees: _MeasuredTrees, span: slice, letters: dict[int, str]) -> list[str]:
    """Each word's labels up to the root, with one letter for a label."""
    heads, labels = trees.head[span].tolist(), trees.label[span].tolist()
    lineages = [""] * (len(heads) + 1)
    for word in np.argsort(trees.forest.depth[span]).tolist():
        lineages[word + 1] = letters.setdefault(labels[word], chr(len(letters))) + lineages[heads[word]]
    return lineages[1:]


def _yield_scores(gold: _MeasuredTrees, system: _MeasuredTrees) -> dict[str, float | None]:
    """A function tree has a node for each word alone, and one for each bracket."""
    gold_leaf, system_leaf = gold.forest.size == 1, system.forest.size == 1
    brackets = int((~gold_leaf).sum() + (~system_leaf).sum())
    gold_words, system_words = _shared_brackets(gold.forest, system.forest)
    hits = int((gold.label[gold_words] == system.label[system_words]).sum())
    # Alone, a leaf bears its relation and any other word the head mark.
    relabelled = int(((gold_leaf != system_leaf) | (gold_leaf & (gold.label != system.label))).sum())
    nodes = 2 * len(gold_leaf) + brackets
    shared = 2 * (len(gold_leaf) + len(gold_words))
    return {
        "UTEDEval": percent(shared, nodes),
        "LTEDEval": percent(shared - relabelled - (len(gold_words) - hits), nodes),
        "BracketF1": percent(2 * hits, brackets),
    }


def _shared_brackets(gold: Forest, system: Forest) -> tuple[Ints, Ints]:
    """The gold and system words, pair by pair, that have the same yield of several words.

    Every gold yield is one stretch of the gold's preorder, even where the tree is not projective. So a
    system yield is told by its size and the lowest and highest of those ranks.
    """
    low, high = gold.preorder.copy(), gold.preorder.copy()
    for level in reversed(system.levels[1:]):
        np.minimum.at(low, system.parent[level], low[level])
        np.maximum.at(high, system.parent[level], high[level])
    candidate = np.argsort(gold.preorder)[low]
    same = (system.size > 1) & (high - low + 1 == system.size) & (gold.size[candidate] == system.size)
    return candidate[same], np.flatnonzero(same)
