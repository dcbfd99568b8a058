"""Pairs of files whose scores would say nothing about the parser."""

import numpy as np

from treeviewer.alignment.alignment import Alignment
from treeviewer.alignment.predicted_columns import same_heads
from treeviewer.base.columns import codes
from treeviewer.base.errors import InputError
from treeviewer.treebank.problems import ProblemKind, ProblemLog
from treeviewer.treebank.treebank import Treebank

# A parser may well get a sentence or two right.
_TOO_MANY_TO_GET_RIGHT = 20
_FIRST_WORDS = 1000


def refuse_gold_without_trees(gold: Treebank) -> None:
    """MWEs and roles can be scored without trees."""
    if not {"mwe", "predicate"} & set(gold.words.columns) and not gold.has_trees:
        remedy = "Is it the parser's input? Give the annotated file as the gold, before the systems."
        raise InputError(gold.file, None, "The gold has no trees: no word has a HEAD.", remedy)


def warn_of_empty_scores(alignment: Alignment, log: ProblemLog) -> None:
    gold, system = alignment.gold, alignment.system
    if gold.has_labels and not system.has_labels and system.has_trees:
        log.advise(ProblemKind.NO_LABELS, None, "The system has no labels. UAS scores its heads.")
    # Files with MWEs or roles often keep the gold's trees on purpose.
    elif not {"mwe", "predicate"} & set(system.words.columns) and _repeats_gold(alignment):
        message = (
            "Every head and label is the gold's. If the parse is in other columns, name them with --columns."
        )
        log.advise(ProblemKind.SAME_ARCS, None, message)


def _repeats_gold(alignment: Alignment) -> bool:
    words = np.flatnonzero(alignment.partner >= 0)
    gold, system = (codes(side.words["deprel"]) for side in (alignment.gold, alignment.system))
    return len(words) == len(system) >= _TOO_MANY_TO_GET_RIGHT and all(
        (gold[part] == system[alignment.partner[part]]).all() and same_heads(alignment, part).all()
        for part in (words[:_FIRST_WORDS], words)
    )
