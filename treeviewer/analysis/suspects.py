"""Finding likely errors without a gold file: arcs ranked by their support in a training treebank."""

import numpy as np
import polars as pl

from treeviewer.analysis.rules import Arcs, Rules, bigram, frequency, pos_pair, whole_rule
from treeviewer.base import progress
from treeviewer.base.columns import VALUE, Floats, gather, holds
from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.query.word_table import WordTable
from treeviewer.scoring.options import Scoring
from treeviewer.treebank.treebank import Treebank

METHODS = {
    "whole-rule": "Whole rule",
    "bigram": "Bigram",
    "frequency": "Rule frequency",
    "pos-pair": "POS pair",
}
_BY_RULE = {"whole-rule": whole_rule, "bigram": bigram, "frequency": frequency}


def suspect_scores(train: Treebank, parsed: Treebank, method: str, scoring: Scoring) -> Floats:
    """A score for each word of `parsed`. Low is suspicious, and a word without a usable head has 0."""
    if method not in METHODS:
        raise TreeviewerError(f"{quoted(method)} is not a method. Use {', '.join(METHODS)}.")
    progress.report("Collecting rules")

    # A column that only one file fills would leave every arc without support.
    def in_both(column: str) -> bool:
        return all(holds(treebank.words[column], VALUE != "_").any() for treebank in (train, parsed))

    tags, labelled = next(filter(in_both, ("upos", "xpos")), None), in_both("deprel")
    seen, wanted = (Arcs.of(treebank, tags, scoring, labelled=labelled) for treebank in (train, parsed))
    if method == "pos-pair":
        return pos_pair(seen, wanted)
    rules = Rules(wanted)
    dependent = rules.word >= 0
    scores = np.zeros(len(parsed))
    scores[rules.word[dependent]] = _BY_RULE[method](Rules(seen), rules)[dependent]
    return scores


def suspect_column(table: WordTable, scores: Floats) -> pl.Series:
    """The scores by row, as the field `suspect` has them: missing where the system has no word."""
    return gather(pl.Series(scores), table.comparison.system.word)
