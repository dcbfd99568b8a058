"""A k-best list as one treebank for each rank."""

from itertools import groupby, pairwise

import numpy as np

from treeviewer.base.columns import codes
from treeviewer.treebank.treebank import Treebank


def _runs(treebank: Treebank) -> list[tuple[bytes, list[int]]]:
    forms = codes(treebank.words["form"])
    keys = [forms[start:stop].tobytes() for start, stop in pairwise(treebank.starts.tolist())]
    return [(key, list(run)) for key, run in groupby(range(len(keys)), keys.__getitem__)]


def split_candidates(gold: Treebank, system: Treebank) -> list[Treebank]:
    """Consecutive sentences with the same words are candidates. A shorter list repeats its last one."""
    repeats: dict[bytes, list[int]] = {}
    for key, run in _runs(gold):
        repeats.setdefault(key, []).append(len(run))
    lists: list[list[int]] = []
    for key, run in _runs(system):
        # Where the gold has a sentence twice in a row, the run holds a list for each.
        times = repeats[key].pop(0) if repeats.get(key) else 1
        named = [list(part) for _, part in groupby(run, lambda s: system.sent_ids[s])] if times > 1 else [run]
        even = (part.tolist() for part in np.array_split(run, min(times, len(run))))
        lists += named if len(named) == times else even
    ranks = range(max(map(len, lists)))
    return [system.select(np.array([run[min(rank, len(run) - 1)] for run in lists])) for rank in ranks]
