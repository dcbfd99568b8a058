"""One word, explained: its fields on both sides, and in plain words what went wrong."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from msgspec import Struct

from treeviewer.analysis.causes import CAUSE_TITLES
from treeviewer.analysis.mistakes.wording import form_of
from treeviewer.diagram.sentence.building import cell_differs
from treeviewer.diagram.sentence.faults import MWES, ROLES, Expression, expressions_in, looked_at
from treeviewer.diagram.sentence.roles import sentence_propositions
from treeviewer.scoring.comparison import Comparison, Side
from treeviewer.scoring.tag_differences import CELLS, wrong_cells
from treeviewer.treebank.shape import ROOT
from treeviewer.treebank.treebank import Treebank
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.explanations import explain_word
from treeviewer.workspace.verdicts import ARC, current_verdicts

if TYPE_CHECKING:
    import networkx as nx

_FIELDS = {"form": "Form", "head": "Head", "deprel": "Relation", "lemma": "Lemma", "upos": "UPOS"}
_FIELDS |= {"xpos": "XPOS", "feats": "Features", "deps": "Enhanced", "misc": "MISC"}
_PATH_WORDS = 9


class Inspection(Struct, frozen=True):
    form: str
    explanation: str
    remarks: list[tuple[str, str]]
    """Cause, path and verdict, where they apply."""
    fields: list[tuple[str, str, str, bool]]
    """Title, gold value, predicted value, and whether they differ."""


def tree_graph(treebank: Treebank, sentence: int) -> "nx.DiGraph":
    """A sentence as a graph from heads to dependents. Nodes are IDs, with 0 for the root."""
    import networkx as nx

    span = treebank.span(sentence)
    graph = nx.DiGraph(sent_id=treebank.name_of(sentence), text=treebank.texts[sentence])
    graph.add_node(0, form="ROOT")
    words = treebank.words.slice(span.start, len(span)).to_dicts()
    graph.add_nodes_from(
        (n, {name: word[name] for name in _FIELDS if name != "head"}) for n, word in enumerate(words, 1)
    )
    graph.add_edges_from(
        (word["head"], n, {"deprel": word["deprel"]}) for n, word in enumerate(words, 1) if word["head"] >= 0
    )
    return graph


def explain_fault(evaluation: Evaluation, row: int, query: str = "", predicate: int | None = None) -> str:
    """What is wrong with a word's expression, role or tags, where those are looked at; else empty.

    Of its roles, that under the given predicate comes first.
    """
    comparison, aspects = evaluation.comparison, looked_at(evaluation, query)
    found = [*_expression_faults(comparison, row)][:1] if MWES in aspects else []
    found += [*_role_faults(evaluation, row, predicate)][:1] if ROLES in aspects else []
    found += [
        _cell_fault(evaluation, row, name)
        for name in CELLS
        if name in aspects and wrong_cells(comparison, name)[row]
    ]
    return " ".join(found)


def _expression_faults(comparison: Comparison, row: int) -> Iterator[str]:
    def words(expression: Expression) -> str:
        rows, size = expression.rows, len(comparison.alignment.gold)
        gaps = ["", *(" … " if a + 1 < b < size else " " for a, b in pairwise(rows))]
        return "“" + "".join(gap + form_of(comparison, at) for gap, at in zip(gaps, rows, strict=True)) + "”"

    gold, system = expressions_in(comparison, int(comparison.sentence[row]))
    for one in gold:
        instead = [other for other in system if set(other.rows) & set(one.rows)]
        if one.found == "missed" and row in one.rows:
            yield f"The expression {words(one)} ({one.category}) was missed."
        elif one.found == "category" and row in one.rows:
            taken = next(other.category for other in instead if set(other.rows) == set(one.rows))
            yield f"The expression {words(one)} was found, but as {taken}; it should be {one.category}."
        elif one.found == "partial" and any(row in other.rows for other in (one, *instead)):
            found = " and ".join(map(words, instead))
            yield f"The expression {words(one)} ({one.category}) was found as {found}."
    for one in system:
        if one.found == "spurious" and row in one.rows:
            yield f"{words(one)} was taken for an expression ({one.category}); the gold has none there."
        elif one.found == "partial" and row in one.rows:
            yield f"{words(one)} was taken for an expression ({one.category}); the gold's has other words."


def _role_faults(evaluation: Evaluation, row: int, predicate: int | None) -> Iterator[str]:
    comparison = evaluation.comparison
    propositions = sentence_propositions(evaluation, int(comparison.sentence[row]))
    for proposition in sorted(propositions, key=lambda one: one.predicate_row != predicate):
        word, verb = (f"“{form_of(comparison, at)}”" for at in (row, proposition.predicate_row))
        for argument in proposition.arguments:
            if argument.word_row != row or argument.error == "none":
                continue
            if argument.system_role is None:
                yield f"{word} was missed as {argument.gold_role} of {verb}."
            else:
                should = f"should be {argument.gold_role}" if argument.gold_role else "is no argument of it"
                yield f"{word} was made {argument.system_role} of {verb}; it {should}."


def _cell_fault(evaluation: Evaluation, row: int, name: str) -> str:
    comparison, sides = evaluation.comparison, evaluation.sides
    gold, system = (
        str(side.trees.words[name][int(side.word[row])]) for side in (comparison.gold, comparison.system)
    )
    word = f"“{form_of(comparison, row)}”"
    if sides.are_neutral and name != "feats":
        values = (f"the lemma “{one}”" if name == "lemma" else one for one in (gold, system))
        return sides.contrast(word, *values)
    if name == "lemma":
        return f"{word} was given the lemma “{system}”; it should be “{gold}”."
    if name != "feats":
        return f"{word} was tagged {system}; it should be {gold}."
    lacks, adds = (
        ", ".join(sorted(set(own.split("|")) - {"_", *other.split("|")}))
        for own, other in ((gold, system), (system, gold))
    )
    if sides.are_neutral:
        return sides.contrast(word, lacks or "no such feature", adds or "no such feature")
    if lacks and adds:
        return f"{word} was given {adds}; it should have {lacks}."
    return f"{word} lacks {lacks}." if lacks else f"{word} was given {adds or system}, which the gold lacks."


def head_path(evaluation: Evaluation, row: int) -> str:
    """The way through the gold tree from the predicted head to the right one."""
    import networkx as nx

    comparison = evaluation.comparison
    gold, sentence = comparison.gold.trees, int(comparison.sentence[row])
    span = gold.span(sentence)
    heads = int(comparison.system_head[row]), int(comparison.gold_head[row])
    if not all(head == ROOT or head in span for head in heads):
        return ""
    graph = tree_graph(gold, sentence)
    try:
        nodes = nx.shortest_path(
            graph.to_undirected(as_view=True), *(head - span.start + 1 if head >= 0 else 0 for head in heads)
        )
    except nx.NetworkXNoPath:
        return ""
    names = [f"“{graph.nodes[node]['form']}”" if node else "the root" for node in nodes]
    steps = [
        f"{'down' if graph.has_edge(*pair) else 'up'} to {name}"
        for pair, name in zip(pairwise(nodes), names[1:], strict=True)
    ]
    steps = steps if len(steps) < _PATH_WORDS else [*steps[:4], "…", *steps[-4:]]
    return f"from {names[0]} {', '.join(steps)}" if steps else ""


def _head_cell(comparison: Comparison, side: Side, row: int) -> str:
    """With the head's gold ID on both sides, since the system may count its words otherwise."""
    parent = int(side.trees.parent[side.word[row]])
    if parent < 0:
        return "root (0)" if parent == ROOT else "none"
    head = parent if side is comparison.gold else int(comparison.system_row[parent])
    if not comparison.in_gold[head]:
        place = "not in the gold"
    elif comparison.sentence[head] != comparison.sentence[row]:
        place = "another sentence"
    else:
        place = str(comparison.alignment.gold.position[head])
    return f"{side.trees.words['form'][parent]} ({place})"


def inspect(evaluation: Evaluation, row: int) -> Inspection:
    comparison = evaluation.comparison
    sides = []
    for side in (comparison.gold, comparison.system):
        word = int(side.word[row])
        cells = side.trees.words.row(word, named=True) if word >= 0 else {}
        if cells:
            cells["head"] = _head_cell(comparison, side, row)
        sides.append(cells)
    gold_cells, system_cells = sides
    fields = []
    for name, title in _FIELDS.items():
        values = gold_cells.get(name, ""), system_cells.get(name, "")
        if name == "feats" and comparison.aligned[row] and cell_differs(name, *values):
            gold, system = (set(value.split("|")) - {"_"} for value in values)
            title = "Features that differ"
            values = "|".join(sorted(gold - system)) or "_", "|".join(sorted(system - gold)) or "_"
        wrong = {"head": not comparison.right_head[row], "deprel": not comparison.right_label[row]}.get(
            name, cell_differs(name, *values)
        )
        if set(values) - {"_", "", "SpaceAfter=No"} or name == "form":
            fields.append(
                (title, *values, bool(wrong and comparison.aligned[row]) and name not in ("deps", "misc"))
            )
    remarks = []
    if comparison.wrong[row] and not evaluation.is_alone:
        follows = ", following from another error" if evaluation.column("knockon")[row] == "true" else ""
        remarks.append(("Cause", CAUSE_TITLES[evaluation.column("cause")[row]] + follows))
        if (
            comparison.aligned[row]
            and not comparison.right_head[row]
            and (path := head_path(evaluation, row))
        ):
            remarks.append(
                ("Path between the heads" if evaluation.sides.are_neutral else "Path to the gold head", path)
            )
    remarks += [
        ("Verdict", evaluation.sides.text_of(n))
        for cell in (*ARC, *CELLS)
        for word, n in current_verdicts(evaluation.snapshot, evaluation.run.alignment, [cell])
        if word == row
    ]
    return Inspection((gold_cells or system_cells)["form"], explain_word(evaluation, row), remarks, fields)
