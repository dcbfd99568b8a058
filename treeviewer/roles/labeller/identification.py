"""Finding the arguments of a predicate among the other words of its sentence."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from treeviewer.base import progress
from treeviewer.base.columns import Floats, Ints, Mask, ranges
from treeviewer.roles.annotation import Roles, follows_conll09
from treeviewer.roles.features import Syntax
from treeviewer.roles.labeller.distributions import Variables
from treeviewer.treebank.treebank import Treebank

WEIGHTS: dict[Variables, float] = {("path",): 0.5, ("path", "predicate"): 0.25, ("head", "predicate"): 0.25}

_NEEDED = ("path", "head", "predicate")
_PAIRS_AT_ONCE = 200_000


def candidates(treebank: Treebank, predicates: Ints, step: str) -> Iterator[tuple[Ints, Ints]]:
    """Each predicate with every word that can be its argument, in batches that bound the memory."""
    batch = np.cumsum(treebank.lengths[treebank.sentence[predicates]]) // _PAIRS_AT_ONCE
    for chunk in progress.track(np.split(predicates, np.flatnonzero(np.diff(batch)) + 1), step):
        sentence = treebank.sentence[chunk]
        predicate = np.repeat(chunk, treebank.lengths[sentence])
        word = ranges(treebank.starts[sentence], treebank.lengths[sentence]).astype(np.int32)
        possible = (predicate != word) | follows_conll09(treebank)
        yield predicate[possible], word[possible]


def judged_candidates(treebank: Treebank, roles: Roles, step: str) -> Iterator[tuple[Ints, Ints, Mask]]:
    """The candidates of the annotated sentences, and which of them are arguments."""

    def keys(predicates: Ints, words: Ints) -> Ints:
        return predicates.astype(np.int64) * len(treebank) + words

    true = keys(roles.arguments["predicate"].to_numpy(), roles.arguments["word"].to_numpy())
    known = roles.predicates[roles.annotated[treebank.sentence[roles.predicates]]]
    for predicates, words in candidates(treebank, known, step):
        asked = keys(predicates, words)
        yield predicates, words, true.take(np.searchsorted(true, asked), mode="clip") == asked


class Identifier:
    """Interpolates the shares of candidates that were arguments in training."""

    def __init__(self, syntax: Syntax, roles: Roles) -> None:
        parts: dict[Variables, list[pl.DataFrame]] = {variables: [] for variables in WEIGHTS}
        for predicates, words, hits in judged_candidates(
            syntax.treebank, roles, "Learning to find arguments"
        ):
            features = syntax.features(predicates, words, _NEEDED).with_columns(hits=hits)
            for variables, frames in parts.items():
                frames.append(features.group_by(variables).agg(pl.sum("hits"), total=pl.len()))
        self._shares = {
            variables: pl.concat(frames).group_by(variables).agg(share=pl.sum("hits") / pl.sum("total"))
            for variables, frames in parts.items()
        }

    def shares(self, syntax: Syntax, predicates: Ints, words: Ints) -> dict[Variables, Floats]:
        """P(argument | variables) for each pair; NaN where the values were never seen."""
        features = syntax.features(predicates, words, _NEEDED)
        return {
            variables: features.join(known, on=variables, how="left", maintain_order="left")[
                "share"
            ].to_numpy()
            for variables, known in self._shares.items()
        }

    def probabilities(self, syntax: Syntax, predicates: Ints, words: Ints) -> Floats:
        total, weights = np.zeros(len(words)), np.zeros(len(words))
        for variables, share in self.shares(syntax, predicates, words).items():
            total += WEIGHTS[variables] * np.nan_to_num(share)
            # An unseen path speaks against a word, whereas an unseen predicate says nothing.
            weights += WEIGHTS[variables] * (~np.isnan(share) | (variables == ("path",)))
        # Rounded, so that a probability on the threshold is not lost to floating point.
        return np.round(total / weights, 9)
