"""Classes of nouns, learnt from the verbs whose objects they are, to stand in for unseen head words."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from treeviewer.base import progress
from treeviewer.base.columns import VALUE, Floats, Ints, holds, take
from treeviewer.base.errors import InputError
from treeviewer.roles.features import NOMINAL_TAGS, NOUN_PHRASE, Syntax
from treeviewer.roles.labeller.distributions import Contexts, RoleEstimate, Variables, normalised

ROUNDS = 50


def verb_object_pairs(syntax: Syntax) -> pl.DataFrame:
    """verb and head, both lemmas"""
    treebank = syntax.treebank
    is_verb = holds(treebank.words["upos"], VALUE.str.starts_with("V"))
    is_object = holds(treebank.relation, VALUE.str.to_lowercase().is_in(["obj", "dobj"]))
    is_noun = holds(treebank.words["upos"], VALUE.str.contains(NOMINAL_TAGS))
    objects = np.flatnonzero(is_object & is_noun & take(is_verb, treebank.parent, False))
    lemma = syntax.lemma
    return pl.DataFrame({"verb": lemma.gather(treebank.parent[objects]), "head": lemma.gather(objects)})


class NounClasses:
    """P(verb, noun) = Σ P(class) P(verb | class) P(noun | class), fitted by EM."""

    def __init__(self, texts: Sequence[Syntax], size: int, seed: int) -> None:
        from scipy.sparse import csr_array

        pairs = pl.concat(map(verb_object_pairs, texts)).group_by("verb", "head", maintain_order=True).len()
        if pairs.is_empty():
            cause = "No verb has an object (obj or dobj), so there is nothing to cluster."
            raise InputError(texts[0].treebank.file, None, cause, "Add parsed text with --text.")
        self.size = size
        self._nouns = Contexts(pairs, ("head",))
        verb, noun = Contexts(pairs, ("verb",)).find(pairs), self._nouns.find(pairs)
        counts, each = pairs["len"].to_numpy().astype(float), np.arange(pairs.height)
        by_verb, by_noun = csr_array((counts, (verb, each))), csr_array((counts, (noun, each)))
        posterior = normalised(np.random.default_rng(seed).random((pairs.height, size)))
        for _ in progress.track(range(ROUNDS), "Clustering nouns"):
            # A noun's expected count in a class is proportional to P(class) P(noun | class).
            posterior = normalised(
                normalised(by_verb @ posterior, axis=0)[verb] * (by_noun @ posterior)[noun]
            )
        self._membership = np.vstack([normalised(by_noun @ posterior), np.zeros(size)])

    def of(self, features: pl.DataFrame) -> Floats:
        """P(class | head) for each argument; zeros for an unknown noun or another phrase type."""
        is_nominal = holds(features["phrase"], VALUE == NOUN_PHRASE)
        result: Floats = self._membership[self._nouns.find(features)] * is_nominal[:, None]
        return result


class ClusteredDistribution:
    """P(role | head, ...) ≈ Σ P(role | class, ...) P(class | head)."""

    def __init__(
        self, classes: NounClasses, variables: Variables, features: pl.DataFrame, roles: Ints, size: int
    ) -> None:
        from scipy.sparse import csr_array

        self._classes, self._variables, self._size = classes, variables, size
        self._contexts = Contexts(features, tuple(name for name in variables if name != "head"))
        argument, cell, weight = self._cells(features)
        self._width = (len(self._contexts) + 1) * classes.size
        shares = weight / np.bincount(cell, weight)[cell]
        self._roles = csr_array((shares, (cell, roles[argument])), shape=(self._width, size))
        known = self._contexts.find(features)[np.unique(argument)]
        self._support = np.bincount(known, minlength=len(self._contexts) + 1)

    def _cells(self, features: pl.DataFrame) -> tuple[Ints, Ints, Floats]:
        """Each argument's weight in each pair of context and class."""
        membership = self._classes.of(features)
        argument, noun_class = np.nonzero(membership)
        cell = self._contexts.find(features)[argument] * self._classes.size + noun_class
        return argument, cell, membership[argument, noun_class]

    def estimate(self, features: pl.DataFrame) -> RoleEstimate:
        from scipy.sparse import csr_array

        argument, cell, weight = self._cells(features)
        weights = csr_array((weight, (argument, cell)), shape=(features.height, self._width))
        probabilities = normalised((weights @ self._roles).toarray())
        support = self._support[self._contexts.find(features)] * probabilities.any(axis=1)
        return RoleEstimate(self._variables, probabilities, support, clustered=True)
