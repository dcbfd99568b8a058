"""Warnings about trees that are not trees. Their arcs are still scored, one by one."""

import numpy as np
import polars as pl

from treeviewer.base.columns import dictionary
from treeviewer.base.errors import quoted
from treeviewer.base.records import replace
from treeviewer.treebank.enhanced import EnhancedItems, deps_items
from treeviewer.treebank.problems import ProblemKind, ProblemLog
from treeviewer.treebank.shape import ROOT
from treeviewer.treebank.treebank import Treebank

_NAMED_WORDS = 8


def check_trees(treebank: Treebank, log: ProblemLog) -> None:
    cyclic = np.unique(treebank.sentence[treebank.forest.on_cycle])
    log.repaired_all(ProblemKind.CYCLE, len(cyclic), (_cycle(treebank, sentence) for sentence in cyclic))
    rooted = np.flatnonzero(treebank.per_sentence(treebank.parent == ROOT) > 1)
    log.repaired_all(
        ProblemKind.SEVERAL_ROOTS, len(rooted), (_roots(treebank, sentence) for sentence in rooted.tolist())
    )


def drop_unusable_deps(treebank: Treebank, log: ProblemLog) -> Treebank:
    """The treebank without those DEPS items that name no word of their sentence."""
    deps = treebank.words["deps"]
    lengths = treebank.lengths[treebank.sentence]
    faulty = np.flatnonzero(EnhancedItems(deps).highest_head() > lengths).tolist()
    if not faulty:
        return treebank
    cases = (
        (
            treebank.words["line"][word],
            f"DEPS {quoted(deps[word])} has an item with no usable head; it was dropped.",
        )
        for word in faulty
    )
    log.repaired_all(ProblemKind.UNUSABLE_DEPS, len(faulty), cases)
    cells = deps.to_list()
    for word in faulty:
        items = deps_items(cells[word])
        kept = [f"{head}:{label}" for head, label in items if _names_node(head, lengths[word])]
        cells[word] = "|".join(kept) or "_"
    return replace(
        treebank, words=treebank.words.with_columns(deps=pl.Series(cells, dtype=dictionary("deps")))
    )


def _names_node(head: str, length: int) -> bool:
    return "." in head or (head.isascii() and head.isdigit() and len(head) < 9 and int(head) <= length)


def _names(treebank: Treebank, words: list[int], joint: str) -> str:
    names = [
        f"{quoted(treebank.words['form'][w], 20)} ({treebank.position[w]})" for w in words[:_NAMED_WORDS]
    ]
    return joint.join([*names, "…"] if len(words) > _NAMED_WORDS else names)


def _cycle(treebank: Treebank, sentence: int) -> tuple[int, str]:
    span = treebank.span(sentence)
    cycle = [span.start + int(treebank.forest.on_cycle[span.start : span.stop].argmax())]
    while (head := int(treebank.parent[cycle[-1]])) != cycle[0]:
        cycle.append(head)
    path = _names(treebank, [*cycle, cycle[0]], " → ")
    return _placed(treebank, cycle[0], f"The heads form a cycle: {path}. Each arc is scored separately.")


def _roots(treebank: Treebank, sentence: int) -> tuple[int, str]:
    roots = [word for word in treebank.span(sentence) if treebank.parent[word] == ROOT]
    message = (
        f"The sentence has {len(roots)} roots: {_names(treebank, roots, ', ')}. Each arc is scored "
        "separately."
    )
    return _placed(treebank, roots[1], message)


def _placed(treebank: Treebank, word: int, message: str) -> tuple[int, str]:
    sentence = int(treebank.sentence[word])
    name = f"Sentence {sentence + 1}: " if treebank.shares_line(sentence) else ""
    return treebank.words["line"][word], name + message
