"""Points lost are shares of the gold's words, so they add up to 100 minus the recall of LAS, not its F1."""

from treeviewer.comparison.comparison import Comparison
from treeviewer.measures.official import Scorer

HELP = "Wrong gold words, over all scored gold words. They add up to 100 minus the recall of LAS"
_NOTICEABLE = 0.05


def _recall_beside_f1(comparison: Comparison) -> str:
    """Both scores where a reader could tell them apart, as on a parser's own tokens; else nothing."""
    las = Scorer(comparison).counts("LAS")
    if las.recall is None or las.f1 is None or abs(las.recall - las.f1) < _NOTICEABLE:
        return ""
    return f"LAS recall ({las.recall:.2f}), not F1 ({las.f1:.2f})"


def recall_note(comparison: Comparison) -> str:
    return (scores := _recall_beside_f1(comparison)) and f"Points lost are of {scores}."


def lost_title(*comparisons: Comparison) -> str:
    """For an axis, which may be printed with no note."""
    return "Points of LAS recall lost" if any(map(_recall_beside_f1, comparisons)) else "LAS points lost"
