"""The enhanced graphs of a sentence in place of its basic trees, compared item by item."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from treeviewer.base.columns import Ints
from treeviewer.base.records import replace
from treeviewer.diagram.sentence.view import NO_ROW, Arc, EmptyNode, Status, Tree, Word
from treeviewer.formats.writing import rows_between
from treeviewer.scoring.comparison import Side
from treeviewer.scoring.tag_differences import CELLS
from treeviewer.treebank.shape import ROOT
from treeviewer.workspace.evaluation import Evaluation


class _Item(Struct, frozen=True):
    """An arc, with its ends as rows; None for an empty node, which the official scorer leaves out."""

    arc: Arc
    row: int | None
    head_row: int | None
    label: str


def with_enhanced_graphs(trees: Sequence[Tree], sides: Sequence[tuple[Evaluation, Side, Ints]]) -> list[Tree]:
    graphs = [_graph(tree, *side) for tree, side in zip(trees, sides, strict=True)]
    result = []
    for index, (tree, items) in enumerate(graphs):
        other = graphs[0 if index else min(1, len(graphs) - 1)][1]
        exact, heads = {(i.row, i.head_row, i.label) for i in other}, {(i.row, i.head_row) for i in other}
        arcs, words = (
            [],
            [
                w if w.status == Status.UNALIGNED or w.row == NO_ROW else replace(w, status=Status.CORRECT)
                for w in tree.words
            ],
        )
        for item in items:
            word = words[item.arc.dependent]
            if item.row is None or item.head_row is None:
                status = Status.UNSCORED
            elif word.status == Status.UNALIGNED:
                status = Status.UNALIGNED
            elif (item.row, item.head_row, item.label) in exact:
                status = Status.CORRECT
            else:
                status = (
                    (Status.LABEL if (item.row, item.head_row) in heads else Status.HEAD)
                    if index
                    else Status.MISSED
                )
                words[item.arc.dependent] = replace(word, status=status)
            arcs.append(replace(item.arc, status=status))
        result.append(
            replace(
                tree,
                name=f"{tree.name}, enhanced",
                words=tuple(replace(word, mistake=None) for word in words),
                arcs=tuple(arcs),
                scores=_elas(index, sides),
            )
        )
    return result


def _elas(index: int, sides: Sequence[tuple[Evaluation, Side, Ints]]) -> str:
    evaluation = sides[index][0]
    rows = evaluation.comparison.sentence_rows(int(evaluation.gold.sentence[sides[0][2][0]]))
    score = evaluation.scores.counts("ELAS", rows).f1 if index else None
    return "" if score is None else f"ELAS {score:.1f}"


def _empty_node(node: Mapping[str, Any], side: Side, after: int, in_gold: bool) -> EmptyNode:
    forms = side.annotated.words["form"].gather(list(side.annotated.span(node["sentence"])))
    names = {"0": "", **{str(number): f" of “{form}”" for number, form in enumerate(forms, 1)}}
    arcs = (item.split(":", 1) for item in node["deps"].split("|") if ":" in item)
    heads = ", ".join(label + names.get(head, f" of {head}") for head, label in arcs)
    cells = tuple((title, node[name]) for name, title in CELLS.items() if node[name] != "_")
    return EmptyNode(after, in_gold, node["id"], node["form"], heads, cells)


def _graph(tree: Tree, evaluation: Evaluation, side: Side, words: Ints) -> tuple[Tree, list[_Item]]:
    """The tree with its empty nodes appended to its words, and its items."""
    treebank, comparison = side.annotated, evaluation.comparison
    sentences, numbers = treebank.sentence[words].tolist(), treebank.position[words].tolist()
    index = {
        (sentence, str(number)): at
        for at, (sentence, number) in enumerate(zip(sentences, numbers, strict=True))
    }
    nodes = list(zip(sentences, treebank.words["deps"].gather(words).to_list(), strict=True))
    shown = list(tree.words)
    for sentence in dict.fromkeys(sentences):
        for node in rows_between(treebank.empty_nodes, "sentence", sentence, sentence + 1):
            after, number = node["id"].split(".")
            if (beside := index.get((sentence, "1" if after == "0" else after))) is not None:
                edge = shown[beside].start - 0.004 if after == "0" else shown[beside].end
                start = edge + 0.004 * (1 - 1 / max(int(number), 1))
                index[sentence, node["id"]] = len(shown)
                shown.append(
                    Word(
                        NO_ROW,
                        f"[{node['form']}]",
                        start,
                        edge + 0.004 * (1 - 1 / (int(number) + 1.1)),
                        Status.UNSCORED,
                        matched=shown[beside].matched,
                        node=_empty_node(node, side, shown[beside].row, side is comparison.gold),
                    )
                )
                nodes.append((sentence, node["deps"]))

    def row_of(word: int) -> int:
        return word if side is comparison.gold else int(comparison.system_row[word])

    items = []
    for at, (sentence, deps) in enumerate(nodes):
        for head, _, label in (item.partition(":") for item in deps.split("|") if ":" in item):
            place = index.get((sentence, head))
            is_word = head.isdecimal() and 0 < int(head) <= treebank.lengths[sentence]
            word = int(treebank.starts[sentence]) + int(head) - 1 if is_word else None
            stub = (
                ""
                if head == "0" or place not in (None, at)
                else head
                if word is None
                else treebank.words["form"][word]
            )
            arc = Arc(at, None if place == at else place, label, Status.CORRECT, stub)
            head_row = ROOT if head == "0" else None if word is None else row_of(word)
            compared = label.lower() if comparison.scoring.ignore_case else label
            items.append(_Item(arc, row_of(int(words[at])) if at < len(words) else None, head_row, compared))
    return replace(tree, words=tuple(shown)), items
