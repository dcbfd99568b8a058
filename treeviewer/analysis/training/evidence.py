"""A training file beside a gold file. What is computed of the two serves every system."""

import numpy as np
import polars as pl

from treeviewer.analysis.training.conventions import Conventions, find_conventions
from treeviewer.analysis.training.keys import KEYS, keys_of
from treeviewer.analysis.training.preferences import Preference, preference
from treeviewer.base.columns import VALUE, Ints, distinct_values, holds
from treeviewer.base.lazy import lazy
from treeviewer.base.recent import Recent
from treeviewer.scoring import cache
from treeviewer.scoring.labels import compared_labels
from treeviewer.scoring.options import Scoring
from treeviewer.treebank.shape import NO_HEAD
from treeviewer.treebank.treebank import Treebank

SEEN = ("pair", "word", "tags", "never")
_SEEN_BY_KEY = (0, 1, 1, 2)
_LEAST_SHARED = 0.5
"""The share of a file's words whose tag or label the other file must have at all."""


class TrainingEvidence:
    def __init__(self, gold: Treebank, train: Treebank, scoring: Scoring) -> None:
        self._gold, self._train, self._scoring = gold, train, scoring
        self._preferences = Recent[Preference](100)
        self.obstacle = _obstacle(gold, train, scoring)
        """Why the two files cannot be compared, if they cannot. They then give no figures."""

    @lazy
    def gold(self) -> pl.DataFrame:
        return keys_of(self._gold, self._scoring)

    @lazy
    def train(self) -> pl.DataFrame:
        return keys_of(self._train, self._scoring)

    @lazy
    def seen(self) -> Ints:
        """Each gold word's place in SEEN, or -1."""
        seen = np.full(len(self._gold), -1, np.int8)
        if not self.obstacle:
            seen[self.gold["row"].to_numpy()] = SEEN.index("never")
            for key, level in reversed(list(zip(KEYS, _SEEN_BY_KEY, strict=True))):
                on = [*key, "label"]
                found = self.gold.join(self.train.select(on), on=on, how="semi", nulls_equal=True)
                seen[found["row"].to_numpy()] = level
        return seen

    @lazy
    def conventions(self) -> Conventions:
        return Conventions() if self.obstacle else find_conventions(self.gold, self.train)

    @lazy
    def convention(self) -> Ints:
        """The number of each gold word's convention, from 1; or else 0."""
        numbers = np.zeros(len(self._gold), np.int32)
        for number, one in enumerate(self.conventions.found, 1):
            numbers[one.words] = number
        return numbers

    def prefers(self, label: str, over: str) -> Preference | None:
        """Only if the training file clearly leans more to one of two labels than the gold does."""
        if self.obstacle:
            return None
        found = self._preferences.get((label, over), lambda: preference(self.gold, self.train, label, over))
        return found if found.is_clear else None


def _obstacle(gold: Treebank, train: Treebank, scoring: Scoring) -> str:
    columns: dict[str, list[pl.Series]] = {"labels": [], "UPOS tags": []}
    for name, trees in (("gold", gold), ("training", train)):
        words = trees.words.select("upos", "deprel").filter(
            pl.col("upos") != "PUNCT", trees.parent != NO_HEAD
        )
        if words.is_empty():
            return f"The {name} file has no trees."
        own = {"labels": compared_labels(words["deprel"], scoring), "UPOS tags": words["upos"]}
        for noun, column in own.items():
            if 2 * holds(column, VALUE.is_in(["_", ""])).sum() > words.height:
                return f"The {name} file has no {noun}."
            columns[noun].append(column)
    for noun, (ours, theirs) in columns.items():
        if max(_share_among(ours, theirs), _share_among(theirs, ours)) < _LEAST_SHARED:
            return f"The training file and the gold file use different schemes of {noun}."
    return ""


def _share_among(column: pl.Series, other: pl.Series) -> float:
    return float(holds(column, VALUE.is_in(distinct_values(other).to_list())).mean())


def evidence_of(gold: Treebank, train: Treebank, scoring: Scoring) -> TrainingEvidence:
    key = evidence_of, train.digest, cache.arcs(scoring)
    found: TrainingEvidence = gold.results.get(key, lambda: TrainingEvidence(gold, train, scoring))
    return found
