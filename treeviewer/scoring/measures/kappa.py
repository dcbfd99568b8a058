"""Cohen's kappa: how far two annotations of the same words agree beyond chance."""

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.base.columns import Mask, distinct
from treeviewer.base.records import replace
from treeviewer.scoring.comparison import Comparison
from treeviewer.scoring.lacking import lacking_columns

COLUMNS = {"Labels": "deprel", "UPOS": "upos", "XPOS": "xpos"}


class Kappa(Struct, frozen=True):
    words: int
    same: int
    by_chance: int
    """The sum, over the values, of the product of both sides' counts."""
    lacking: bool = False
    """Whether either file leaves the column empty."""

    @property
    def kappa(self) -> float | None:
        """None where chance alone gives full agreement, or a file lacks the column."""
        room = self.words**2 - self.by_chance
        return (self.words * self.same - self.by_chance) / room if room and not self.lacking else None

    def to_json(self) -> dict[str, float | None]:
        words = self.words
        return {
            "kappa": self.kappa,
            "observed": 100 * self.same / words if words and not self.lacking else None,
            "expected": 100 * self.by_chance / words**2 if words and not self.lacking else None,
            "words": words,
        }


def _kappa(first: pl.Series, second: pl.Series) -> Kappa:
    if not len(first):
        return Kappa(0, 0, 0)
    values, slots = distinct(pl.concat([first, second]))
    sides = np.split(slots, 2)
    counts = [np.bincount(side, minlength=len(values)).astype(np.int64) for side in sides]
    return Kappa(len(first), int(np.count_nonzero(sides[0] == sides[1])), int(counts[0] @ counts[1]))


def kappas(comparison: Comparison, rows: Mask | None = None) -> dict[str, Kappa]:
    """Of the labels as they are scored and of the tags, over the scored words that both sides have."""
    both = comparison.scored & comparison.aligned
    chosen = np.flatnonzero(both if rows is None else both & rows)
    gold, system = comparison.gold, comparison.system
    columns = {"Labels": (gold.label, system.label)} | {
        name: (gold.annotated.words[name.lower()], system.annotated.words[name.lower()])
        for name in ("UPOS", "XPOS")
    }
    found = {
        name: _kappa(first.gather(gold.word[chosen]), second.gather(system.word[chosen]))
        for name, (first, second) in columns.items()
    }
    lacking = lacking_columns(comparison)
    return {name: replace(one, lacking=COLUMNS[name] in lacking) for name, one in found.items()}
