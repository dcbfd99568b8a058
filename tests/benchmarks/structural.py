"""Structural queries on a pair of files, each with nothing kept from the one before."""

import sys
import time
from pathlib import Path

from tests.query.test_structural import REFERENCE_COUNTS
from tests.support import workspace
from treeviewer.base.tuning import tune_process
from treeviewer.query.selection import select
from treeviewer.query.word_table import WordTable


def main(gold, system):
    tune_process()
    evaluation = workspace(Path(gold), Path(system)).evaluation()
    evaluation.scores.all(names=["LAS"])
    comparison = evaluation.comparison
    sides = comparison.gold.trees, comparison.system.trees
    kept = [dict(vars(trees.forest)) for trees in sides]
    for query in REFERENCE_COUNTS:
        for trees, shape in zip(sides, kept, strict=True):
            vars(trees.forest).clear()
            vars(trees.forest).update(shape)
        wall, processor = time.perf_counter(), time.process_time()
        count = select(WordTable(comparison), query).sum()
        wall, processor = time.perf_counter() - wall, time.process_time() - processor
        print(f"    {1000 * wall:.0f} ms, {1000 * processor:.0f} ms of processor, {count:,} words: {query}")


if __name__ == "__main__":
    main(*sys.argv[1:])
