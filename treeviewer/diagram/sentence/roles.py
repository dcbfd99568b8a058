"""One predicate's arguments on top of a sentence's trees."""

from collections.abc import Iterator
from itertools import pairwise

from treeviewer.base.columns import Mask
from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.base.records import replace
from treeviewer.diagram.sentence.view import Bracket, SentenceView, Status, Tree
from treeviewer.roles.annotation import has_roles
from treeviewer.roles.propositions import Argument, Proposition, propositions
from treeviewer.workspace.evaluation import Evaluation

# What an argument's error looks like in the gold's tree, and in the system's.
_STATUS = {
    "none": (Status.CORRECT, Status.CORRECT),
    "missed": (Status.MISSED, Status.MISSED),
    "spurious": (Status.HEAD, Status.HEAD),
    "label": (Status.MISSED, Status.LABEL),
}
_SUFFIX = {"missed": " missed", "spurious": " spurious"}


def sentence_propositions(evaluation: Evaluation, sentence: int) -> list[Proposition]:
    """Only the gold's, where the system has no roles that can be compared with them."""
    if not has_roles(evaluation.gold):
        return []
    roles = evaluation.compared_roles
    return _gold_only(evaluation, sentence) if roles is None else propositions(roles, sentence)


def with_predicate(
    view: SentenceView, evaluation: Evaluation, sentence: int, number: int, selected: int | None = None
) -> SentenceView:
    """With the roles of the gold word that has this ID."""
    row = int(evaluation.gold.starts[sentence]) + number - 1
    found = [one for one in sentence_propositions(evaluation, sentence) if one.predicate_row == row]
    if not found:
        raise TreeviewerError(f"Word {number} of sentence {quoted(view.name)} is not a predicate.")
    return with_roles(view, found[0], selected)


def _gold_only(evaluation: Evaluation, sentence: int) -> list[Proposition]:
    return [
        replace(
            found,
            system_roleset=None,
            arguments=tuple(replace(a, system_role=None, system_path=None) for a in found.arguments),
        )
        for found in propositions(evaluation.gold_roles, sentence)
    ]


def choose_proposition(
    found: list[Proposition], predicate: int | None, word: int | None, matches: Mask | None
) -> Proposition | None:
    """One that has the selected word, or else the chosen one, or else one with an error."""

    def rank(one: Proposition) -> tuple[bool, ...]:
        here = [argument for argument in one.arguments if argument.word_row == word]
        matched = matches is not None and any(matches[argument.row] for argument in here)
        wrong = any(argument.error != "none" for argument in one.arguments)
        chosen = one.predicate_row == predicate
        return matched, chosen and bool(here), one.predicate_row == word, bool(here), chosen, wrong

    return max(found, key=rank, default=None)


def with_roles(view: SentenceView, proposition: Proposition, selected: int | None = None) -> SentenceView:
    """The path is shown to the selected argument, or else to all."""
    chosen = [argument for argument in proposition.arguments if argument.word_row == selected]
    trees = list(view.trees)
    for side, tree in enumerate(trees[:2]):
        paths = (
            argument.system_path if side else argument.gold_path
            for argument in chosen or proposition.arguments
        )
        steps = {frozenset(step) for path in paths if path for step in pairwise(path.rows)}
        rows = [word.row for word in tree.words]
        arcs = tuple(
            replace(
                arc,
                on_path=arc.head is not None and frozenset((rows[arc.head], rows[arc.dependent])) in steps,
            )
            for arc in tree.arcs
        )
        trees[side] = replace(tree, arcs=arcs, brackets=(*tree.brackets, *_brackets(tree, proposition, side)))
    return replace(view, trees=tuple(trees))


def _brackets(tree: Tree, proposition: Proposition, side: int) -> Iterator[Bracket]:
    place = {word.row: index for index, word in enumerate(tree.words)}
    roleset = proposition.system_roleset if side else proposition.gold_roleset
    if roleset and proposition.predicate_row in place:
        status = Status.LABEL if side and roleset != proposition.gold_roleset else Status.CORRECT
        yield Bracket((place[proposition.predicate_row],), f"▸ {roleset}", "predicate", status)
    for argument in proposition.arguments:
        role = argument.system_role if side else argument.gold_role
        if role and argument.word_row in place:
            label = role + _SUFFIX.get(
                argument.error, " mislabelled" if argument.error == "label" and side == 1 else ""
            )
            yield Bracket((place[argument.word_row],), label, "role", _STATUS[argument.error][side])


def role_remarks(evaluation: Evaluation, proposition: Proposition, row: int) -> Iterator[tuple[str, str]]:
    """What the inspector says of an argument."""
    for argument in proposition.arguments:
        if argument.word_row == row:
            yield "Role", _roles(argument, evaluation.has_roles and not evaluation.is_alone)
            paths = dict.fromkeys(path.text for path in (argument.gold_path, argument.system_path) if path)
            yield "Path", "; in the system's tree ".join(paths)
    labeller = (
        evaluation.snapshot.labellers.get(evaluation.run.source.path) if evaluation.run.source.path else None
    )
    predicate, word = (int(evaluation.comparison.system.word[at]) for at in (proposition.predicate_row, row))
    if (
        labeller
        and min(predicate, word) >= 0
        and any(argument.word_row == row for argument in proposition.arguments)
    ):
        yield "Labeller", "\n".join(labeller.explain(evaluation.run.alignment.system, predicate, word))


def _roles(argument: Argument, compared: bool) -> str:
    if not compared or argument.error == "none":
        return str(argument.gold_role)
    return f"{argument.system_role or 'none'}; should be {argument.gold_role or 'no argument'}"
