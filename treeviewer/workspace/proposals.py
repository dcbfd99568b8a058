"""What taking a proposal of the review changes, and which of its cases have been dealt with."""

from typing import TYPE_CHECKING

from treeviewer.alignment.alignment import Alignment
from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.workspace.correcting import CorrectionError, system_cells
from treeviewer.workspace.corrections import Edits, cell_of, tree_fault
from treeviewer.workspace.workspace import Workspace

if TYPE_CHECKING:
    from treeviewer.analysis.review.ranking import Review


def _proposed(review: "Review", word: int) -> dict[str, str] | None:
    place = review.place_of(word)
    proposal = None if place is None else review.case(place).proposal
    return None if proposal is None else {"head": str(proposal.head), "deprel": proposal.rel}


def _arcs(alignment: Alignment, words: list[int]) -> dict[int, dict[str, str]]:
    try:
        return {word: system_cells(alignment, word) for word in words}
    except CorrectionError:
        return {}


def proposed_edits(workspace: Workspace, review: "Review", place: int) -> Edits | None:
    """The proposed arc, with the other arcs of that mistake on which the systems agree.

    Where those make no tree, it is one system's analysis of the whole mistake.
    """
    case, gold = review.case(place), workspace.gold
    if case.proposal is None or (own := _proposed(review, case.word)) is None:
        return None
    sentence, alone = int(gold.sentence[case.word]), {case.word: own}
    span, whole = gold.span(sentence), []
    for name in case.proposal.systems:
        comparison = workspace.evaluation(name).comparison
        mistakes = mistakes_of(comparison)
        if (number := int(mistakes.number[case.word])) >= 0:
            whole.append(_arcs(comparison.alignment, mistakes.words(number, span)))
    whole = sorted(filter(None, whole), key=len)
    agreed = [
        {
            word: proposed
            for word, cells in arcs.items()
            if (proposed := _proposed(review, word)) and proposed["head"] == cells["head"]
        }
        for arcs in whole[:1]
    ]
    made = {word: cells for word in span if (cells := workspace.corrections.edits.get(word))}
    # The user's own corrections are not overwritten on the side.
    choices = (
        {word: cells for word, cells in arcs.items() if word not in made} | alone
        for arcs in (*agreed, *whole)
    )
    return next((edits for edits in choices if not tree_fault(gold, sentence, {**made, **edits})), alone)


def changed_rules(workspace: Workspace, sentence: int) -> dict[int, str | None]:
    """The words that corrections make break a rule of UD, with the rule; None where they now break none."""
    from treeviewer.analysis.review.ud_rules import UD_RULES, broken_rules

    span = workspace.gold.span(sentence)
    if not workspace.corrections.edits.keys() & span:
        return {}
    before, after = (broken_rules(one.gold, sentence) for one in (workspace, workspace.corrected))
    return {
        word: UD_RULES[new].statement if new >= 0 else None
        for word, old, new in zip(span, before, after, strict=True)
        if new != old
    }


def dealt_with(workspace: Workspace) -> dict[int, str | None]:
    """The gold words that have a correction, or else the tag of their verdict, whichever system it was on."""
    gold, found = workspace.gold, dict[int, str | None]()
    for note in workspace.verdicts:
        place = workspace.anchors.place(note)
        if place and (word := place.word) is not None:
            arc = f"{cell_of(gold, word, 'head')}:{cell_of(gold, word, 'deprel')}"
            found |= {word: note.text} if note.gold_arc == arc else {}
    return found | dict.fromkeys(workspace.corrections.edits)
