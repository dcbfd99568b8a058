"""What the bar under the trees says of a word."""

from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from treeviewer.analysis.mistakes.costs import LEADS
from treeviewer.analysis.mistakes.sorting import SORTINGS
from treeviewer.analysis.review.ranking import Review
from treeviewer.analysis.training.precedents import Precedents
from treeviewer.base.errors import counted
from treeviewer.base.records import replace
from treeviewer.base.text import isolated
from treeviewer.diagram.sentence.explanation import explain_fault
from treeviewer.diagram.sentence.faults import false_mwe_rows
from treeviewer.diagram.sentence.mistake import MistakeView, mistake_at
from treeviewer.diagram.sentence.roles import role_remarks, sentence_propositions
from treeviewer.editing.making_corrections import corrections_on
from treeviewer.editing.proposals import changed_rules, proposed_edits
from treeviewer.gui.state.view_state import ViewState
from treeviewer.query.building import all_of, equals
from treeviewer.query.syntax import unparse
from treeviewer.query.word_table import SIDES
from treeviewer.scoring.tag_differences import CELLS
from treeviewer.tables.listings import context_of
from treeviewer.tables.precedents import precedents_at
from treeviewer.tables.review import arc_in_words
from treeviewer.workspace.corrections import described
from treeviewer.workspace.explanations import explain_tags, explain_word

_NAMED_SYSTEMS = 2
_NAMED_WORDS = 2


class Account(Struct, frozen=True):
    statement: str
    remarks: tuple[str, ...] = ()
    link: str = ""
    query: str = ""
    """What the link opens."""
    tags: str = ""
    """What can be said of the tags at a mistake."""
    tag_query: str = ""
    precedents: Precedents | None = None


def _quoted(state: ViewState, row: int) -> str:
    return f"“{isolated(context_of(state.evaluation, row, 0)[1])}”"


def _listed(names: list[str], one: str, several: str) -> str:
    who = " and ".join(names) if len(names) <= _NAMED_SYSTEMS else f"{len(names)} other systems"
    return f"{who} {one if len(names) == 1 else several}." if names else ""


def _runs_wrong(state: ViewState, row: int) -> str:
    """How many runs of each system have a gold word wrong."""
    peers, systems = state.evaluation.peers, state.workspace.systems
    if row >= len(state.evaluation.gold):
        return ""
    wrong = {name: sum(bool(peers[run].wrong[row]) for run in runs) for name, runs in systems.items()}
    counts = ", ".join(f"{name} {wrong[name]} of {len(runs)}" for name, runs in systems.items())
    return f"Runs that get it wrong: {counts}." if any(wrong.values()) else ""


def _other_systems(state: ViewState, mistake: MistakeView) -> list[str]:
    if state.workspace.groups:
        return [_runs_wrong(state, mistake.leader)]
    evaluation, same = state.evaluation, mistake.shared_with
    rest = {name: peer for name, peer in evaluation.peers.items() if name not in (evaluation.name, *same)}
    right = [name for name, peer in rest.items() if peer.right[mistake.leader]]
    at = f" at {_quoted(state, mistake.leader)}" if len(mistake.rows) > 1 else ""  # Only one arc is compared.
    return [
        _listed(same, f"does the same{at}", f"do the same{at}"),
        _listed(right, f"has the correct arc{at}", f"have the correct arc{at}"),
        _listed(
            [name for name in rest if name not in right],
            "makes a different mistake",
            "make different mistakes",
        ),
    ]


def _of_tags(state: ViewState, mistake: MistakeView) -> tuple[str, str]:
    """A remark, and the query of the mistakes with the same confusion if there are more."""
    number, by_tag = int(state.mistakes.number[mistake.leader]), SORTINGS["tag"]
    found = by_tag.of(state.evaluation.comparison)
    if (place := found.number[number]) >= 0 and (more := np.count_nonzero(found.number == place) - 1):
        query = all_of(equals(by_tag.field, found.headings[place].name), LEADS)
        return f"{more:,} more tagged {found.headings[place].labels}", unparse(query)
    return explain_tags(state.evaluation, number), ""


def _of_mistake(state: ViewState, row: int, mistake: MistakeView) -> Account:
    link, others = f"{mistake.alike:,} more like it" if mistake.alike else "", len(mistake.rows) - 1
    if row != mistake.leader:
        runs = [_runs_wrong(state, row)] if state.workspace.groups else []
        cause = f"{state.evaluation.sides.say('mistake')} at {_quoted(state, mistake.leader)}"
        return replace(_of_word(state, row), remarks=(*runs, f"Follows from the {cause}."))
    follow = f"{others} more {'arc follows' if others == 1 else 'arcs follow'} from this." if others else ""
    remarks = tuple(filter(None, [follow, *_other_systems(state, mistake)]))
    return Account(mistake.statement, remarks, link, mistake.query, *_of_tags(state, mistake))


def _of_word(state: ViewState, row: int) -> Account:
    text, evaluation = explain_word(state.evaluation, row), state.evaluation
    side = evaluation.comparison.gold if evaluation.comparison.in_gold[row] else evaluation.comparison.system
    cells = side.trees.words.row(int(side.word[row]), named=True)
    tags = "  ".join(cells[name] for name in CELLS if cells[name] not in ("_", ""))
    wrong = [
        name for name, peer in evaluation.peers.items() if row < len(evaluation.gold) and peer.wrong[row]
    ]
    others = "" if evaluation.name in wrong else _listed(wrong, "gets it wrong", "get it wrong")
    if evaluation.sides.are_neutral and not evaluation.is_alone:
        return Account(text, (tags,) if tags else ())
    others = _runs_wrong(state, row) if state.workspace.groups else others
    return Account(text, tuple(filter(None, [others, tags])))


def _alike(state: ViewState, row: int) -> tuple[str, str]:
    """The link to the MWEs that went wrong in the same way, and its query."""
    found = state.evaluation.column("mwe.found") if state.topic.name == "mwes" else None
    if found is None or found[row] in (None, "exact"):
        return "", ""
    query = unparse(equals("mwe.found", found[row]))
    others = state.evaluation.select(query).count - 1
    return f"{others:,} more like it" if others else "", query


def _corrections(state: ViewState, row: int) -> str:
    return "; ".join(described(note) for _, note in corrections_on(state.workspace, [row]))


def _new_fault(state: ViewState, rules: Mapping[int, str | None]) -> str:
    faults = (
        f"Now {_quoted(state, row)} breaks a rule of UD: {rule}." for row, rule in rules.items() if rule
    )
    return next(faults, "")


def account_of_case(state: ViewState, cases: Review, place: int) -> Account:
    workspace, case = state.workspace, cases.case(place)
    gold, word, proposal = workspace.gold, case.word, case.proposal
    arc = arc_in_words(gold, word, gold.words["head"][word], gold.words["deprel"][word])
    rules = changed_rules(workspace, int(gold.sentence[word]))
    if word in workspace.corrections.edits:
        remark = _new_fault(state, rules) or "Press N to continue, or Ctrl+Z to undo."
        return Account(f"{_quoted(state, word)} is corrected: {_corrections(state, word)}.", (remark,))
    edits = proposed_edits(workspace, case)
    if edits is None and word in rules and rules[word] is None:
        return Account(
            f"{_quoted(state, word)} no longer breaks a rule. Press N to continue.", (case.reason,)
        )
    if proposal is None or edits is None:
        return Account(
            f"{_quoted(state, word)} is {arc}. Press B to choose a head, or F2 to edit a label or tag.",
            (case.reason,),
        )
    others = [row for row in edits if row != word]
    more = f", with {counted(len(others), 'more arc')}" if others else ""
    if 0 < len(others) <= _NAMED_WORDS:
        more = f", and change {' and '.join(_quoted(state, row) for row in others)}"
    proposed = arc_in_words(gold, word, proposal.head, proposal.rel)
    return Account(f"Press Y to make {_quoted(state, word)} {proposed}{more}.", (case.reason,))


def fault_at(state: ViewState, row: int, predicate: int | None = None) -> str:
    """What is wrong with a word apart from its arc as it is scored, where that is looked at."""
    evaluation, comparison = state.evaluation, state.evaluation.comparison
    if state.is_of_relation and comparison.right[row] and state.errors[row] and state.topic.name == "arcs":
        gold, system = (evaluation.column(f"{side}.deprel")[row] for side in SIDES)
        word, sides = _quoted(state, row), evaluation.sides
        if sides.are_neutral:
            return sides.contrast(word, gold, system)
        return f"{word} was labelled {system}. In the gold it is {gold}; only this filter counts the subtype."
    query = "has(mwe.found)" if false_mwe_rows(comparison)[row] else state.selection.query
    return explain_fault(evaluation, row, query, predicate)


def account_of(state: ViewState, sentence: int, row: int, predicate: int | None) -> Account:
    evaluation = state.evaluation
    chosen = [one for one in sentence_propositions(evaluation, sentence) if one.predicate_row == predicate]
    roles = [f"{title}: {text}" for one in chosen for title, text in role_remarks(evaluation, one, row)]
    fault = fault_at(state, row, predicate)
    mistake = None if evaluation.is_alone else mistake_at(evaluation, row)
    if fault and (state.topic.name != "arcs" or not mistake):
        return Account(fault, (mistake.statement,) if mistake else tuple(roles[1:2]), *_alike(state, row))
    account = _of_mistake(state, row, mistake) if mistake else _of_word(state, row)
    if row in state.workspace.corrections.edits:
        remark = _new_fault(state, changed_rules(state.workspace, sentence))
        remark = remark or f"In the gold file: {account.statement}"
        return replace(account, statement=f"Corrected: {_corrections(state, row)}", remarks=(remark,))
    remarks = (*([fault] if fault else roles[:1]), *account.remarks)
    return replace(account, remarks=remarks, precedents=precedents_at(evaluation, row))
