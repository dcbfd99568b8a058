"""Counts, and the percentages that follow from them."""

from dataclasses import dataclass, field
from typing import NamedTuple


def percent(part: float, whole: float) -> float | None:
    """None over nothing."""
    return 100 * (part / whole) if whole else None


@dataclass(frozen=True)
class Counts:
    correct: int
    gold: int
    system: int
    aligned: int | None = None
    lacking: tuple[str, ...] = field(default=(), compare=False, repr=False, kw_only=True)
    """The columns that the metric is about, if the system has none of them."""

    @property
    def precision(self) -> float | None:
        return percent(self.correct, self.system)

    @property
    def recall(self) -> float | None:
        return percent(self.correct, self.gold)

    @property
    def f1(self) -> float | None:
        """The headline figure. With equal totals it is plain accuracy."""
        return percent(2 * self.correct, self.gold + self.system)

    @property
    def aligned_accuracy(self) -> float | None:
        return percent(self.correct, self.aligned or 0)

    def to_json(self) -> dict[str, float | None]:
        names = ("correct", "gold", "system", "precision", "recall", "f1", "aligned", "aligned_accuracy")
        return {name: getattr(self, name) for name in names}


class SidedCounts(NamedTuple):
    """Recall by a value in the gold and precision by the same value in the system, whose hits can differ."""

    gold_correct: int
    gold: int
    system_correct: int
    system: int

    @property
    def precision(self) -> float | None:
        return percent(self.system_correct, self.system)

    @property
    def recall(self) -> float | None:
        return percent(self.gold_correct, self.gold)

    @property
    def f1(self) -> float | None:
        precision, recall = self.precision or 0, self.recall or 0
        if precision + recall:
            return 2 * precision * recall / (precision + recall)
        return 0.0 if self.gold + self.system else None

    def to_json(self) -> dict[str, object]:
        return {
            "gold": {"correct": self.gold_correct, "total": self.gold},
            "system": {"correct": self.system_correct, "total": self.system},
            "precision": self.precision,
            "recall": self.recall,
            "f1": self.f1,
        }
