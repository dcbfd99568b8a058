"""Points lost are shares of the gold's words, so they add up to 100 minus the recall of LAS, not its F1."""

from collections.abc import Iterable

from treeviewer.scoring.comparison import Comparison
from treeviewer.scoring.metrics import Scorer
from treeviewer.tables.sheets.sheet import Column

HELP = "Wrong gold words as a percentage of all scored gold words. The rows add up to 100 minus the recall"
_NOTICEABLE = 0.05


def _recall_beside_f1(comparison: Comparison) -> str:
    """Both scores where a reader could tell them apart, as on a parser's own tokens; else nothing."""
    las = Scorer(comparison).counts(comparison.arc_metric)
    if las.recall is None or las.f1 is None or abs(las.recall - las.f1) < _NOTICEABLE:
        return ""
    return f"{comparison.arc_metric} recall ({las.recall:.2f}), not F1 ({las.f1:.2f})"


def lost_column(key: str, comparison: Comparison) -> Column:
    return Column(key, f"{comparison.arc_metric} lost", "score", HELP, bar=True)


def recall_note(comparison: Comparison) -> str:
    return (scores := _recall_beside_f1(comparison)) and f"Points lost are of {scores}."


def lost_title(*comparisons: Comparison) -> str:
    """For an axis, which may be printed with no note."""
    metric = comparisons[0].arc_metric
    return (
        f"Points of {metric} recall lost"
        if any(map(_recall_beside_f1, comparisons))
        else f"{metric} points lost"
    )


def widest_title(titles: Iterable[str]) -> str:
    """Among titles from `lost_title`, the one that is true of all: it names the recall if any does."""
    return max(titles, key=len)
