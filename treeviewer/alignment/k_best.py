"""K-best lists, which give a treebank for each rank."""

from itertools import groupby, pairwise

import numpy as np
from msgspec import Struct

from treeviewer.base.columns import Ints, codes
from treeviewer.treebank.treebank import Treebank


class Candidates(Struct, frozen=True, eq=False):
    """Each list is a run of sentences in one treebank."""

    treebank: Treebank
    firsts: Ints
    sizes: Ints

    @property
    def longest(self) -> int:
        return int(self.sizes.max())

    def at(self, rank: int, lists: Ints | slice = slice(None)) -> Treebank:
        """The candidates of one rank, from 0. A shorter list repeats its last one."""
        return self.treebank.select(self.firsts[lists] + np.minimum(rank, self.sizes[lists] - 1))


def _runs(treebank: Treebank) -> list[tuple[bytes, list[int]]]:
    forms = codes(treebank.words["form"])
    keys = [forms[start:stop].tobytes() for start, stop in pairwise(treebank.starts.tolist())]
    return [(key, list(run)) for key, run in groupby(range(len(keys)), keys.__getitem__)]


def split_candidates(gold: Treebank, system: Treebank) -> Candidates:
    """Consecutive sentences with the same words are candidates."""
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
    return Candidates(system, np.array([run[0] for run in lists]), np.array([len(run) for run in lists]))
