"""What the difference layout draws under the words: only the arcs that the systems have otherwise."""

from collections import Counter
from collections.abc import Sequence

from treeviewer.base.records import replace
from treeviewer.diagram.sentence.view import NO_ROW, Arc, Bracket, SentenceView, Status, Tree, Word

_Key = tuple[float, float, str]


def differences(view: SentenceView) -> SentenceView:
    """The gold, and the systems as one tree. One whose own tokens clash with another's stays apart."""
    gold, groups = view.trees[0], list[list[Tree]]()
    for tree in view.trees[1:]:
        group = next((one for one in groups if not any(_clash(gold, tree, other) for other in one)), None)
        groups.append([tree]) if group is None else group.append(tree)
    above = _missed_by_any(gold, view.trees[2:])
    merged_into = {id(tree): number for number, group in enumerate(groups, 1) for tree in group}
    places = {number: merged_into[id(tree)] for number, tree in enumerate(view.trees[1:], 1)}
    marks = tuple(replace(mark, system_tree=places.get(mark.system_tree, 1)) for mark in view.marks)
    return replace(view, trees=(above, *(_merged(gold, group) for group in groups)), marks=marks)


def _missed_by_any(gold: Tree, others: Sequence[Tree]) -> Tree:
    """The gold's arcs come marked for the current system alone."""
    wrong: dict[int, bool] = {}
    for tree in others:
        for arc in tree.arcs:
            if arc.status.is_error and (row := tree.words[arc.dependent].row) != NO_ROW:
                wrong[row] = wrong.get(row, True) and arc.pale
    heads = Counter(arc.dependent for arc in gold.arcs)  # In a graph, it is not known which one was missed.
    arcs = (
        replace(arc, status=Status.MISSED, pale=wrong[row])
        if (row := gold.words[arc.dependent].row) in wrong
        and arc.status == Status.CORRECT
        and heads[arc.dependent] == 1
        else arc
        for arc in gold.arcs
    )
    return replace(gold, arcs=tuple(arcs))


def _keys(gold: Tree, tree: Tree) -> list[_Key]:
    """What a word is known by in all trees. An aligned word may be spelt otherwise than the gold's."""
    forms = {word.row: word.form for word in gold.words if word.row != NO_ROW}
    return [(word.start, word.end, forms.get(word.row, word.form)) for word in tree.words]


def _clash(gold: Tree, first: Tree, second: Tree) -> bool:
    if not (first.words and second.words):  # A missing sentence must not look like one with no errors.
        return True
    known = set(_keys(gold, gold))
    own, other = (
        # What is drawn under the gold's words: own tokens, and differing cells.
        {
            key
            for key, word in zip(_keys(gold, tree), tree.words, strict=True)
            if key not in known or word.differs
        }
        for tree in (first, second)
    )
    return any(a != b and a[0] < b[1] and b[0] < a[1] for a in own for b in other)


def _merged(gold: Tree, systems: Sequence[Tree]) -> Tree:
    words: dict[_Key, Word] = {}
    for tree in systems:
        for key, word in zip(_keys(gold, tree), tree.words, strict=True):
            words[key] = _with_cells_of(words.get(key, word), word)
    place = {key: index for index, key in enumerate(words)}
    in_gold = [place.get(key, -1) for key in _keys(gold, gold)]
    right = {_identity(_moved(arc, in_gold)) for arc in gold.arcs}
    arcs: dict[tuple[object, ...], Arc] = {}
    brackets: dict[Bracket, None] = {}
    breaks: set[int] = set()
    for tree in systems:
        places = [place[key] for key in _keys(gold, tree)]
        for arc in (_moved(arc, places) for arc in tree.arcs):
            key_of_arc = _identity(arc)
            if arc.status.is_error or (arc.status == Status.UNSCORED and key_of_arc not in right):
                known = arcs.get(key_of_arc, arc)
                names = (*known.chosen_by, tree.name) if len(systems) > 1 else ()
                arcs[key_of_arc] = replace(known, chosen_by=names, pale=known.pale and arc.pale)
        brackets |= {replace(b, members=tuple(places[m] for m in b.members)): None for b in tree.brackets}
        breaks |= {places[index] for index in tree.breaks}
    return replace(
        systems[0],
        name=", ".join(tree.name for tree in systems),
        words=tuple(words.values()),
        arcs=tuple(_all_named(arc, len(systems)) for arc in arcs.values()),
        brackets=tuple(brackets),
        breaks=tuple(sorted(breaks)),
        scores=systems[0].scores if len(systems) == 1 else "",
    )


def _all_named(arc: Arc, systems: int) -> Arc:
    return replace(arc, chosen_by=(f"all {systems}",)) if len(arc.chosen_by) == systems > 2 else arc


def _moved(arc: Arc, places: Sequence[int]) -> Arc:
    return replace(arc, dependent=places[arc.dependent], head=None if arc.head is None else places[arc.head])


def _identity(arc: Arc) -> tuple[object, ...]:
    return arc.dependent, arc.head, arc.label, arc.stub


def _with_cells_of(word: Word, other: Word) -> Word:
    """With each value that some system has in place of the gold's."""
    cells = dict(word.cells)
    for name in other.differs:
        if name not in word.differs:
            cells[name] = other.cells[name]
        elif other.cells[name] not in cells[name].split(" / "):
            cells[name] += f" / {other.cells[name]}"
    return replace(word, cells=cells, differs=word.differs | other.differs)
