"""Counts, and the percentages that follow from them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

from treeviewer.scoring.lacking import Lack

Measure = Literal["f1", "recall", "precision"]
MEASURES: dict[Measure, str] = {"f1": "F1", "recall": "Recall", "precision": "Precision"}


def measure_of_fields(names: Iterable[str]) -> Measure:
    """What can be said of the words that these fields select. Only whole sentences have both totals."""
    owners = {name.partition(".")[0] for name in names} - {"sentence"}
    if not owners:
        return "f1"
    return "precision" if owners == {"system"} else "recall"


def titled(metric: str, measure: Measure) -> str:
    """A metric's name, with the measure where that is not F1."""
    return metric if measure == "f1" else f"{metric} {measure}"


def percent(part: float, whole: float) -> float | None:
    """None over nothing."""
    return 100 * (part / whole) if whole else None


@dataclass(frozen=True)
class Counts:
    correct: int
    gold: int
    system: int
    aligned: int | None = None
    lacking: tuple[Lack, ...] = field(default=(), compare=False, repr=False, kw_only=True)
    """What the files lack that the metric needs. There are then no percentages."""
    measure: Measure = field(default="f1", compare=False, repr=False, kw_only=True)
    """A selection of gold words has only a recall, and one of the system's words only a precision."""
    over_nothing: float | None = field(default=None, compare=False, repr=False, kw_only=True)
    """The percentage where a total is 0. The official scorer prints 0."""

    def _percent(self, part: int, whole: int, *measures: Measure) -> float | None:
        if self.lacking or self.measure not in measures:
            return None
        return percent(part, whole) if whole else self.over_nothing

    @property
    def precision(self) -> float | None:
        return self._percent(self.correct, self.system, "f1", "precision")

    @property
    def recall(self) -> float | None:
        return self._percent(self.correct, self.gold, "f1", "recall")

    @property
    def f1(self) -> float | None:
        """With equal totals it is plain accuracy."""
        return self._percent(2 * self.correct, self.gold + self.system, "f1")

    @property
    def score(self) -> float | None:
        """The headline figure: F1, or else the one measure that the selection has."""
        return {"f1": self.f1, "recall": self.recall, "precision": self.precision}[self.measure]

    @property
    def aligned_accuracy(self) -> float | None:
        return None if self.aligned is None else self._percent(self.correct, self.aligned, self.measure)

    def to_json(self) -> dict[str, float | None]:
        names = ("correct", "gold", "system", "precision", "recall", "f1", "aligned", "aligned_accuracy")
        return {name: getattr(self, name) for name in names}


class SidedCounts(Struct, frozen=True):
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
