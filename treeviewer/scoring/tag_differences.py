"""Differences in lemmas, tags and features."""

import numpy as np

from treeviewer.base.columns import VALUE, Mask, dictionary, holds, per_value
from treeviewer.scoring.comparison import Comparison

CELLS = {"lemma": "Lemma", "upos": "UPOS", "xpos": "XPOS", "feats": "Features"}


def wrong_cells(comparison: Comparison, name: str) -> Mask:
    """The scored words whose cells differ. A gold lemma of `_` allows any, and features any order."""

    def compute() -> Mask:
        gold, system = comparison.alignment.gold.words[name], comparison.alignment.system.words[name]
        if name == "feats":
            in_order = VALUE.str.split("|").list.sort().list.join("|").cast(dictionary("feats"))
            gold, system = per_value(gold, in_order), per_value(system, in_order)
        wrong: Mask = comparison.scored & comparison.aligned & ~comparison.agree(gold, system)
        return wrong & comparison.gold.rows(holds(gold, VALUE != "_"), False) if name == "lemma" else wrong

    result: Mask = comparison.results.get((wrong_cells, name), compute)
    return result


def wrong_in_any(comparison: Comparison, names: tuple[str, ...]) -> Mask:
    result: Mask = np.logical_or.reduce([wrong_cells(comparison, name) for name in names])
    return result
