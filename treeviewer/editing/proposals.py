"""What taking a proposal of the review changes, and which of its cases have been dealt with."""

from typing import TYPE_CHECKING

from treeviewer.analysis.review.ud_rules import PUNCTUATION_RULES, UD_RULES
from treeviewer.analysis.review.validating import Validator
from treeviewer.base.records import replace
from treeviewer.editing.making_corrections import CorrectionError
from treeviewer.editing.taking import RuleError, Taker, breaches_with, checked
from treeviewer.workspace.corrections import ARC_COLUMNS, Edits, cell_of
from treeviewer.workspace.workspace import Workspace

if TYPE_CHECKING:
    from treeviewer.analysis.review.ranking import Case, Proposal


class Proposer:
    """Makes a whole proposal of one word's arc."""

    def __init__(self, workspace: Workspace, systems: list[str]) -> None:
        self.validator = Validator(workspace.gold)
        self._takers = {name: Taker(workspace.evaluation(name), self.validator) for name in systems}

    def complete(self, word: int, arc: "Proposal") -> "Proposal | None":
        """Of the systems' analyses of the mistake, the valid one that most share, and then the smallest."""
        own = {word: {"head": str(arc.head), "deprel": arc.rel}}
        choices: list[Edits] = [] if arc.systems else [own]
        for name in arc.systems:
            try:
                whole = {**self._takers[name].mistake(word, {}), **own}
            except CorrectionError:
                continue
            choices += [] if whole in choices else [whole]
        valid = list(filter(None, map(self._valid, choices)))
        if not valid:
            return None
        arcs = max(valid, key=lambda arcs: (self._backers(word, arcs), -len(arcs)))
        sentence = int(self.validator.gold.sentence[word])
        before, after = (
            {
                one.word
                for one in breaches_with(self.validator, sentence, edits)
                if self._counts(word, one.word)
            }
            for edits in ({}, arcs)
        )
        return replace(
            arc,
            arcs=arcs,
            backers=self._backers(word, arcs),
            mends=frozenset(before - after),
            leaves_breach=bool(after & arcs.keys()),
        )

    def _counts(self, case: int, row: int) -> bool:
        """Punctuation goes along with a proposal, and says nothing for or against it."""
        return row == case or self.validator.gold.relation[row] != "punct"

    def _backers(self, word: int, arcs: Edits) -> int:
        def has(taker: Taker, row: int) -> bool:
            try:
                return taker.arc(row) == arcs[row]
            except CorrectionError:
                return False

        rows = [row for row in arcs if self._counts(word, row)]
        return sum(all(has(taker, row) for row in rows) for taker in self._takers.values())

    def _valid(self, arcs: Edits) -> Edits | None:
        """Punctuation that the arcs would cross is attached anew."""
        try:
            checked(self.validator, {}, arcs)
        except RuleError as error:
            if any(UD_RULES[breach.rule] not in PUNCTUATION_RULES for breach in error.breaches):
                return None
            for mark in sorted({breach.word for breach in error.breaches}):
                arcs = self._with_mark_attached(mark, arcs)
            return arcs if _is_valid(self.validator, {}, arcs) else None
        except CorrectionError:
            return None
        return arcs

    def _with_mark_attached(self, mark: int, arcs: Edits) -> Edits:
        """To the highest word above one of its neighbours at which it breaks no rule."""
        gold = self.validator.gold
        sentence, at = int(gold.sentence[mark]), int(gold.position[mark])
        tree = self.validator.tree(sentence, arcs)
        neighbours = [word for word in tree.words if abs(word.id - at) == 1]
        heads = {head for word in neighbours for head in (word.id, *tree.above(word))} - {0, at}
        for head in sorted(heads, key=lambda head: (len(tree.above(tree.words[head - 1])), -head)):
            moved = {**arcs, mark: {"head": str(head), "deprel": tree.words[at - 1].deprel}}
            if all(breach.word != mark for breach in breaches_with(self.validator, sentence, moved)):
                return moved
        return arcs


def _is_valid(validator: Validator, earlier: Edits, arcs: Edits) -> bool:
    try:
        checked(validator, earlier, arcs)
    except CorrectionError:
        return False
    return True


def proposed_edits(workspace: Workspace, case: "Case") -> Edits | None:
    """The case's proposal, unless it is taken already or does not go with the user's corrections."""
    made = workspace.corrections.edits
    if case.proposal is None or made.get(case.word, {}).keys() & ARC_COLUMNS:
        return None
    arcs = {row: arc for row, arc in case.proposal.arcs.items() if not made.get(row, {}).keys() & ARC_COLUMNS}
    is_untouched = not any(
        row in made for row in workspace.gold.span(int(workspace.gold.sentence[case.word]))
    )
    return arcs if is_untouched or _is_valid(Validator(workspace.gold), made, arcs) else None


def changed_rules(workspace: Workspace, sentence: int) -> dict[int, str | None]:
    """The words that corrections make break a rule of UD, with the rule; None where they now break none."""
    edits = workspace.corrections.edits
    if not edits.keys() & workspace.gold.span(sentence):
        return {}
    validator = Validator(workspace.gold)
    before, after = breaches_with(validator, sentence), breaches_with(validator, sentence, edits)
    mended = dict.fromkeys({one.word for one in before} - {one.word for one in after})
    return mended | {one.word: one.statement for one in after if one not in before}


def dealt_with(workspace: Workspace) -> dict[int, str | None]:
    """The gold words that have a correction, or else the tag of their verdict, whichever system it was on."""
    gold, found = workspace.gold, dict[int, str | None]()
    for note in workspace.verdicts:
        place = workspace.anchors.place(note)
        if place and (word := place.word) is not None:
            arc = f"{cell_of(gold, word, 'head')}:{cell_of(gold, word, 'deprel')}"
            found |= {word: note.text} if note.gold_arc == arc else {}
    return found | dict.fromkeys(workspace.corrections.edits)
