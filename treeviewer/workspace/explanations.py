"""A mistake or a single arc, explained: first what the system did, and then what the gold has."""

import numpy as np

from treeviewer.analysis.mistakes.following import Type
from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.analysis.mistakes.kinds import kinds_of
from treeviewer.analysis.mistakes.sorting import of_parsing
from treeviewer.analysis.mistakes.tags import mistagged
from treeviewer.analysis.mistakes.wording import (
    cut_of,
    label_of,
    names_of,
    only_head_is_cut,
    phrase_of,
    quoted_phrase,
    quoted_pieces,
)
from treeviewer.base.errors import counted
from treeviewer.scoring.comparison import Comparison, Side
from treeviewer.treebank.shape import NO_HEAD, ROOT
from treeviewer.workspace.evaluation import Evaluation


def explain_mistake(evaluation: Evaluation, number: int) -> str:
    comparison, mistakes = evaluation.comparison, mistakes_of(evaluation.comparison)
    row, kind = int(mistakes.origin[number]), mistakes.type[number]
    if evaluation.sides.are_neutral:
        return _contrast(evaluation, row)
    if not comparison.aligned[row]:
        return _unaligned(comparison, row)
    head, system_head = int(comparison.gold_head[row]), int(comparison.system_head[row])
    if (
        kind == Type.SPLIT
        and system_head >= 0
        and comparison.sentence[system_head] != comparison.sentence[row]
    ):
        return f"A sentence break was missed. {_wrong_arc(comparison, row)}"
    if kind == Type.EXPRESSION:
        kinds = kinds_of(comparison)
        side = comparison.gold if kinds.kinds[kinds.number[number]].detail == "missed" else comparison.system
        return _expression(comparison, side, row) + _wrong_arc(comparison, row, as_phrase=False)
    if kind == Type.SPLIT or (kind == Type.SWAP and head >= 0 and comparison.system_head[head] == row):
        word, name = names_of(comparison, row, head)
        in_gold = f"In the gold {word} is {_role(comparison.gold, row, head, name)}."
        if kind == Type.SPLIT:
            return f"The sentence was cut between {word} and {name}. {in_gold}"
        label = label_of(comparison.system, head)
        return f"{word} was made the head of {name}{'' if label == '_' else f' ({label})'}. {in_gold}"
    return _wrong_arc(comparison, row)


def explain_tags(evaluation: Evaluation, number: int) -> str:
    """Name the first wrong UPOS at a mistake. If there is none, name the words whose UPOS is correct."""
    comparison, mistakes = evaluation.comparison, mistakes_of(evaluation.comparison)
    row, wrong = int(mistakes.leader[number]), mistagged(comparison)
    if not wrong.any() or not of_parsing(comparison)[number]:
        return ""
    arc = dict.fromkeys([row, int(comparison.gold_head[row]), int(comparison.system_head[row])])
    tagged = [at for at in arc if at >= 0 and comparison.aligned[at]]
    for at in (*tagged, *mistakes.words(number, evaluation.gold.span(int(comparison.sentence[row])))):
        if wrong[at]:
            gold, system = (evaluation.column(f"{side}.upos")[at] for side in ("gold", "system"))
            return f"{names_of(comparison, row, at)[1]} is tagged {gold} → {system}"
    names = ", ".join(names_of(comparison, *tagged))
    return f"{'same' if evaluation.sides.are_neutral else 'correct'} UPOS: {names}"


def explain_word(evaluation: Evaluation, row: int) -> str:
    comparison = evaluation.comparison
    head, system_head = int(comparison.gold_head[row]), int(comparison.system_head[row])
    word, name, system_name = names_of(comparison, row, head, system_head)
    if evaluation.is_alone:
        return f"{word} is {_role(comparison.gold, row, head, name)}."
    if evaluation.sides.are_neutral:
        text = _contrast(evaluation, row)
    elif not comparison.in_gold[row]:
        text = f"{word} {_predicted(comparison, row, system_name)}. The gold has no such word."
    elif not comparison.aligned[row]:
        text = (
            f"{_unaligned(comparison, row)} In the gold {word} is {_role(comparison.gold, row, head, name)}."
        )
    elif comparison.right[row]:
        role, parsed = _role(comparison.gold, row, head, name), _parsed(comparison, row, system_name)
        text = f"{word} is correctly parsed as {role}."
        if parsed != role:
            text = f"{word} is parsed as {parsed}, which counts as correct. In the gold it is {role}."
    else:
        text = _wrong_arc(comparison, row)
    return text if comparison.scored[row] else f"{text} Not scored."


def _role(side: Side, row: int, head: int, name: str) -> str:
    """What a word is in one tree, such as nmod of “box”."""
    if head == NO_HEAD:
        return "without a head"
    label = label_of(side, row)
    if head == ROOT:
        return "the root" if label in ("root", "_") else f"the root as {label}"
    return f"{'a dependent' if label == '_' else label} of {name}"


def _parsed(comparison: Comparison, row: int, name: str) -> str:
    return _role(comparison.system, row, int(comparison.system_head[row]), name)


def _predicted(comparison: Comparison, row: int, name: str) -> str:
    head, label = comparison.system_head[row], label_of(comparison.system, row)
    if head == NO_HEAD:
        return "was given no usable head"
    if head != ROOT:
        return f"was attached to {name}" + ("" if label == "_" else f" as {label}")
    words = comparison.alignment.system_words(int(comparison.sentence[row]))
    article = "the" if np.count_nonzero(comparison.system.trees.parent[words] == ROOT) == 1 else "a"
    return f"was made {article} root" + ("" if label in ("root", "_") else f" as {label}")


def _wrong_arc(comparison: Comparison, row: int, *, as_phrase: bool = True) -> str:
    head, system_head = int(comparison.gold_head[row]), int(comparison.system_head[row])
    subject, name, system_name = names_of(comparison, row, head, system_head)
    if as_phrase and len(phrase := phrase_of(comparison, row, in_both=True)) > 1:
        subject = quoted_phrase(comparison, phrase, row)
    role = _role(comparison.gold, row, head, name)
    if head == system_head != NO_HEAD:
        if comparison.gold.label[row] == comparison.system.label[int(comparison.system.word[row])]:
            parsed = _parsed(comparison, row, name)
            return f"{subject} is correctly parsed as {parsed}, but its MWE as a whole is attached wrongly."
        place = f"attached to {name}" if name else "the root"
        gold, system = label_of(comparison.gold, row), label_of(comparison.system, row)
        return f"{subject} is correctly {place}, but as {system}. In the gold it is {gold}."
    why = ", which the system tokenised differently" if only_head_is_cut(comparison, row) else ""
    return f"{subject} {_predicted(comparison, row, system_name)}. In the gold it is {role}{why}."


def _unaligned(comparison: Comparison, row: int) -> str:
    if comparison.missing[row]:
        return f"The text at {names_of(comparison, row)[0]} is missing from the system's file."
    gold, system = cut_of(comparison, row)
    if system:
        return (
            f"The system has {counted(len(system), 'word')}, {quoted_pieces(system)}, "
            f"where the gold has {len(gold):,}: {quoted_pieces(gold)}."
        )
    return f"The system has no word of its own for {quoted_pieces(gold)}."


def _expression(comparison: Comparison, side: Side, row: int) -> str:
    """Of the words that one side alone joins to the head of this row as it joins the row itself."""

    def relation(of: Side, at: int) -> str:
        return label_of(of, at).partition(":")[0]

    heads = comparison.gold_head if side is comparison.gold else comparison.system_head
    span, head = comparison.alignment.gold.span(int(comparison.sentence[row])), int(heads[row])
    if head not in span or relation(comparison.gold, row) == relation(comparison.system, row):
        return ""
    members = {at for at in span if heads[at] == head and relation(side, at) == relation(side, row)}
    words = quoted_phrase(comparison, sorted({head, *members}), row)
    return f"{words} was {'not seen as' if side is comparison.gold else 'taken for'} one expression. "


def _contrast(evaluation: Evaluation, row: int) -> str:
    """What each side makes of a word, with neither called correct."""
    comparison, sides = evaluation.comparison, evaluation.sides
    heads = int(comparison.gold_head[row]), int(comparison.system_head[row])
    word, *names = names_of(comparison, row, *heads)
    if not comparison.in_gold[row]:
        return f"Only {sides.system} has the word {word}."
    if not comparison.aligned[row]:
        found = [] if comparison.missing[row] else cut_of(comparison, row)[1]
        instead = f"; {sides.system} has {quoted_pieces(found)}" if found else ""
        return f"Only {sides.gold} has the word {word}{instead}."
    gold, system = (
        f"{label_of(side, row)} of {name}"
        if name
        else label_of(side, row)
        if head == ROOT
        else "no usable head"
        for side, head, name in zip((comparison.gold, comparison.system), heads, names, strict=True)
    )
    return f"{word}: both have {gold}." if gold == system else sides.contrast(word, gold, system)
