"""One mistake, said in a sentence."""

import numpy as np
from msgspec import Struct

from treeviewer.analysis.mistakes.fields import same_arc
from treeviewer.analysis.mistakes.following import Type
from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.analysis.mistakes.kinds import kinds_of
from treeviewer.analysis.mistakes.titles import kind_title
from treeviewer.query.building import all_of, equals
from treeviewer.query.syntax import unparse
from treeviewer.scoring.comparison import Comparison, Side
from treeviewer.treebank.shape import ROOT
from treeviewer.workspace.evaluation import Evaluation

_QUOTED_WORDS = 6


class MistakeView(Struct, frozen=True):
    leader: int
    rows: list[int]
    """All its wrong words, the leading one too."""
    statement: str
    kind: str
    """The title of its kind."""
    alike: int
    """How many other mistakes are of that kind."""
    query: str
    """Finds the leading words of them all."""
    shared_with: list[str]
    """The other systems that do the same."""


def mistake_at(evaluation: Evaluation, row: int) -> MistakeView | None:
    """The mistake that a row belongs to, if it is a wrong and scored gold word."""
    comparison, mistakes = evaluation.comparison, mistakes_of(evaluation.comparison)
    if (number := int(mistakes.number[row])) < 0:
        return None
    kinds, origin = kinds_of(comparison), mistakes.origin[number : number + 1]
    kind = kinds.kinds[kinds.number[number]]
    return MistakeView(
        int(mistakes.leader[number]),
        mistakes.words(number, evaluation.gold.span(int(comparison.sentence[row]))),
        statement_of(evaluation, number),
        evaluation.sides.say(kind_title(kind)),
        int(np.count_nonzero(kinds.number == kinds.number[number])) - 1,
        unparse(all_of(equals("mistake.kind", kind.name), equals("knockon", "false"))),
        [
            name
            for name, other in evaluation.peers.items()
            if name != evaluation.name and same_arc(comparison, other, origin)[0]
        ],
    )


def statement_of(evaluation: Evaluation, number: int) -> str:
    comparison = evaluation.comparison
    if evaluation.sides.are_neutral:
        return contrast(evaluation, int(mistakes_of(comparison).origin[number]))
    return statement(comparison, number)


def contrast(evaluation: Evaluation, row: int) -> str:
    """What each side makes of a word, with neither taken for right."""
    comparison, sides = evaluation.comparison, evaluation.sides
    heads = int(comparison.gold_head[row]), int(comparison.system_head[row])
    word, *names = _names(comparison, row, *heads)
    if not comparison.in_gold[row]:
        return f"Only {sides.system} has the word {word}."
    if not comparison.aligned[row]:
        found = [] if comparison.missing[row] else system_words_at(comparison, row)
        instead = f"; {sides.system} has {_quoted(found, ' | ')}" if found else ""
        return f"Only {sides.gold} has the word {word}{instead}."
    gold, system = (
        f"{_label(side, row)} of {name}" if name else _label(side, row) if head == ROOT else "no usable head"
        for side, head, name in zip((comparison.gold, comparison.system), heads, names, strict=True)
    )
    return f"{word}: both have {gold}." if comparison.right[row] else sides.contrast(word, gold, system)


def statement(comparison: Comparison, number: int) -> str:
    mistakes = mistakes_of(comparison)
    row, kind = int(mistakes.origin[number]), mistakes.type[number]
    if kind == Type.UNPARSED and comparison.missing[row]:
        return "The system's file lacks this text."
    if kind == Type.TOKENISATION:
        return _tokenisation(comparison, row)
    gold, system = comparison.gold, comparison.system
    gold_head, system_head = int(comparison.gold_head[row]), int(comparison.system_head[row])
    deposed, label, system_label = int(mistakes.deposed[number]), _label(gold, row), _label(system, row)
    word, right, wrong, over = _names(comparison, row, gold_head, system_head, deposed)
    belongs = "it should be the root" if gold_head == ROOT else f"it belongs under {right} as {label}"
    if kind == Type.UNPARSED:
        return f"{word} was given no usable head; {belongs}."
    if kind == Type.SWAP and label == "fixed":
        return f"{_expression(comparison, gold, row)}: {word} was made the head of {over}."
    if kind == Type.SWAP and _label(system, deposed) == "fixed":
        return f"{_expression(comparison, system, deposed)}; {word} {belongs.removeprefix('it ')}."
    if kind == Type.SWAP:
        should = f"it should hang under it as {label}" if deposed == gold_head else belongs
        return f"{word} was made the head of {over}; {should}."
    if (
        kind == Type.SPLIT
        and system_head >= 0
        and comparison.sentence[system_head] != comparison.sentence[row]
    ):
        return f"A sentence break was missed, and {word} attached to {wrong} beyond it; {belongs}."
    if kind == Type.SPLIT:
        return f"The sentence was cut between {word} and its head {right}."
    kinds = kinds_of(comparison)
    if kinds.kinds[kinds.number[number]].detail == "missed":
        found = f"{system_label} of {wrong}" if wrong else "a root"
        return f"{_expression(comparison, gold, row)}: {word} was made {found}."
    if kind == Type.EXPRESSION:
        return f"{_expression(comparison, system, row)}; {word} {belongs.removeprefix('it ')}."
    if comparison.right_head[row]:
        return f"{word} has the right head, but is labelled {system_label}; it should be {label}."
    if system_head == ROOT:
        return f"{word} was made a root; {belongs}."
    if comparison.right_label[row] and gold_head != ROOT:
        return f"{word} was attached to {wrong}; it belongs under {right}."
    return f"{word} was attached to {wrong} as {system_label}; {belongs}."


def form_of(comparison: Comparison, row: int) -> str:
    side = comparison.gold if comparison.in_gold[row] else comparison.system
    return str(side.trees.words["form"][int(side.word[row])])


def _label(side: Side, row: int) -> str:
    """As it is scored, so that a subtype that does not count is not offered as the fault."""
    return str(side.label[int(side.word[row])])


def _names(comparison: Comparison, *rows: int) -> list[str]:
    """The words in quotes. Two of them that look alike get their gold IDs."""
    forms, gold = {row: form_of(comparison, row) for row in rows if row >= 0}, comparison.alignment.gold

    def name(row: int) -> str:
        twin = list(forms.values()).count(forms[row]) > 1 and row < len(gold)
        word = _quoted([forms[row]])
        return f"{word} (word {gold.position[row]})" if twin else word

    return [name(row) if row >= 0 else "" for row in rows]


def _quoted(forms: list[str], joint: str = " ") -> str:
    """A quotation mark could not be made out between two others, so it gets brackets."""
    text = joint.join(forms if len(forms) <= _QUOTED_WORDS else [*forms[:_QUOTED_WORDS], "…"])
    return f"“{text}”" if text.strip("\"'`“”„‘’") else f"[{text}]"


def system_words_at(comparison: Comparison, row: int) -> list[str]:
    """The system's words between the nearest aligned ones around a gold word."""
    alignment = comparison.alignment
    words = alignment.system_words(int(alignment.gold.sentence[row]))
    partners = alignment.gold_partner[words]
    before, after = np.flatnonzero((partners >= 0) & (partners < row)), np.flatnonzero(partners > row)
    between = words[before[-1] + 1 if len(before) else 0 : after[0] if len(after) else len(words)]
    forms: list[str] = alignment.system.words["form"].gather(between).to_list()
    return forms


def _tokenisation(comparison: Comparison, row: int) -> str:
    span = comparison.alignment.gold.span(int(comparison.sentence[row]))
    stop = next((at for at in range(row, span.stop) if comparison.aligned[at]), span.stop)
    gold = _quoted([form_of(comparison, at) for at in range(row, stop)], " | ")
    if found := system_words_at(comparison, row):
        return f"The system has {_quoted(found, ' | ')} where the gold has {gold}."
    return f"The system has no word of its own for {gold}."


def _expression(comparison: Comparison, side: Side, row: int) -> str:
    """The words that one side joins to the head of this row as it joins the row itself."""
    heads = comparison.gold_head if side is comparison.gold else comparison.system_head
    span, label = comparison.alignment.gold.span(int(comparison.sentence[row])), _label(side, row)
    members = {at for at in span if heads[at] == heads[row] and _label(side, at) == label}
    words = _quoted([form_of(comparison, at) for at in sorted({int(heads[row]), *members})])
    return f"{words} was {'not seen as' if side is comparison.gold else 'taken for'} one expression ({label})"
