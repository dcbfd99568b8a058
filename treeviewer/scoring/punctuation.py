"""The conventions by which scorers tell punctuation."""

import numpy as np

from treeviewer.base.columns import VALUE, Mask, holds
from treeviewer.scoring.labels import universal
from treeviewer.scoring.options import Scoring
from treeviewer.treebank.treebank import Treebank

_PENN_TAGS = ["``", "''", ",", ".", ":", "PU"]


def punctuation_rule(gold: Treebank, punct: str) -> str:
    """The rule that a value of --punct stands for with this gold file."""
    if punct != "exclude":
        return punct
    return "upos" if holds(gold.words["upos"], VALUE == "PUNCT").any() else "unicode"


def is_punctuation(treebank: Treebank, rule: str, scoring: Scoring) -> Mask:
    words = treebank.words
    if rule == "upos":
        return holds(words["upos"], VALUE == "PUNCT")
    if rule == "unicode":
        return holds(words["form"], VALUE.str.contains(r"^\p{P}+$"))
    if rule == "ptb":
        # Converted treebanks may have their only tag in the coarse column.
        coarse = holds(words["xpos"], VALUE == "_") & holds(words["upos"], VALUE.is_in(_PENN_TAGS))
        return holds(words["xpos"], VALUE.is_in(_PENN_TAGS)) | coarse
    if rule == "relation":
        return holds(words["deprel"], universal(scoring) == "punct")
    return np.zeros(len(treebank), bool)
