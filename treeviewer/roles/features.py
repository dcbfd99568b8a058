"""The features of Gildea and Jurafsky (2002), read off dependency trees."""

import numpy as np
import polars as pl

from treeviewer.base.columns import VALUE, Ints, Mask, dictionary, gather, holds, named, per_value, take
from treeviewer.base.lazy import lazy
from treeviewer.roles.annotation import NO_SENSE
from treeviewer.roles.paths import Paths
from treeviewer.treebank.shape import ROOT, Forest
from treeviewer.treebank.treebank import Treebank

FEATURES = {
    "predicate": "The roleset, or the predicate's lemma where there is none",
    "head": "The argument's lemma",
    "phrase": "The phrase type: NP, PP- with its preposition, or the argument's tag",
    "path": "The relations from the predicate to the argument",
    "position": "Whether the argument stands before or after the predicate, or is the predicate itself",
    "voice": "Whether the predicate is active or passive",
}
POSITIONS = ("before", "after", "self")
VOICES = ("active", "passive")
NOUN_PHRASE = "NP"

_TEXT = dictionary("role feature")
# CoNLL-2009 has Penn tags where the others have universal ones.
NOMINAL_TAGS = r"^(NOUN|PROPN|PRON|NUM|NNP?S?|PRP|CD)$"
_PASSIVE = r"^(aux|nsubj|csubj):?pass$"


class Syntax:
    """The syntactic features of one file's words. Role labels play no part in it."""

    def __init__(self, treebank: Treebank) -> None:
        self.treebank = treebank

    @lazy
    def forest(self) -> Forest:
        """The trees, cut at each cycle and unusable head so that the pieces still have paths."""
        forest = self.treebank.forest
        broken = forest.depth < 0
        if not broken.any():
            return forest
        parent = forest.parent.copy()
        parent[forest.topmost[broken]] = ROOT
        return Forest(parent)

    @lazy
    def lemma(self) -> pl.Series:
        """In lower case; the form where there is no lemma."""
        lemma, form = (
            per_value(self.treebank.words[name], VALUE.str.to_lowercase().cast(_TEXT))
            for name in ("lemma", "form")
        )
        return lemma.zip_with(pl.Series(holds(lemma, VALUE != "_")), form)

    @lazy
    def target(self) -> pl.Series:
        roleset = self.treebank.words["predicate"]
        given = holds(roleset, ~VALUE.is_in(["_", NO_SENSE]))
        return per_value(roleset, VALUE.cast(_TEXT)).zip_with(pl.Series(given), self.lemma)

    @lazy
    def phrase(self) -> pl.Series:
        treebank = self.treebank
        markers = np.flatnonzero(holds(treebank.relation, VALUE == "case") & (treebank.parent >= 0))
        heads, first = np.unique(treebank.parent[markers], return_index=True)
        marker = np.full(len(treebank), -1, np.int32)
        marker[heads] = markers[first]
        tag = pl.when(VALUE.str.contains(NOMINAL_TAGS)).then(pl.lit(NOUN_PHRASE)).otherwise(VALUE)
        prepositional = per_value(gather(self.lemma, marker), ("PP-" + VALUE).cast(_TEXT))
        plain = per_value(treebank.words["upos"], tag.cast(_TEXT))
        return prepositional.zip_with(pl.Series(marker >= 0), plain)

    @lazy
    def passive(self) -> Mask:
        words, parent = self.treebank.words, self.treebank.parent
        passive = holds(words["feats"], VALUE.str.contains(r"(^|\|)Voice=Pass($|\|)"))
        passive[parent[holds(words["deprel"], VALUE.str.contains(_PASSIVE)) & (parent >= 0)]] = True
        return passive

    def paths(self, predicates: Ints, words: Ints) -> Paths:
        return Paths(self.forest, predicates, words)

    def feature(self, name: str, predicates: Ints, words: Ints) -> pl.Series:
        """One of FEATURES for each pair; missing where a word that it needs is negative."""
        match name:
            case "predicate":
                return gather(self.target, predicates)
            case "head":
                return gather(self.lemma, words)
            case "phrase":
                return gather(self.phrase, words)
            case "path":
                return self.paths(predicates, words).texts(self.treebank.words["deprel"])
            case "position":
                position = np.where(words == predicates, 2, words > predicates)
                return named(np.where((predicates < 0) | (words < 0), -1, position), POSITIONS)
            case _:
                return named(take(self.passive.view(np.int8), predicates, -1), VOICES)

    def features(self, predicates: Ints, words: Ints, names: tuple[str, ...] = (*FEATURES,)) -> pl.DataFrame:
        return pl.DataFrame({name: self.feature(name, predicates, words) for name in names})
