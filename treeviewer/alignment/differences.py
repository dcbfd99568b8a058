"""Warnings and errors about text and cells that differ between the gold and the system file."""

from pathlib import PurePath

import numpy as np

from treeviewer.alignment.alignment import Alignment
from treeviewer.alignment.spans import RunningText, without_spaces
from treeviewer.base.columns import (
    VALUE,
    Ints,
    Mask,
    codes,
    holds,
)
from treeviewer.base.errors import counted, quoted
from treeviewer.treebank.problems import Offer, Problem, ProblemKind, ProblemLog
from treeviewer.treebank.treebank import Treebank

COMMON_ONLY = Offer("Score only the sentences in both files", "sentences", "common")


def spelling_matters(
    alignment: Alignment, gold: Treebank, system: Treebank, log: ProblemLog, *, strict: bool
) -> bool:
    """Warn where cells differ only by padding, normal form or being empty."""
    gold_words = np.flatnonzero(alignment.partner >= 0)
    system_words = alignment.partner[gold_words]
    matters = False
    for name in sorted({*gold.as_written, *system.as_written} - {"token", "form"}):
        tidy = gold.words[name].gather(gold_words), system.words[name].gather(system_words)
        written = (
            alignment.gold.words[name].gather(gold_words),
            alignment.system.words[name].gather(system_words),
        )
        differ = (codes(tidy[0]) == codes(tidy[1])) & (codes(written[0]) != codes(written[1]))
        if name in ("feats", "deps"):  # There, an empty cell is `_` to the official scorer too.
            differ &= holds(written[0], VALUE != "") & holds(written[1], VALUE != "")
        elif name == "lemma":
            unset = holds(tidy[0], VALUE == "_") & (codes(written[0]) != codes(written[1]))
            differ = (differ | unset) & holds(written[0], VALUE != "_")
        if differ.any():
            at = int(differ.argmax())
            outcome = (
                "wrong, as in the official scorer"
                if strict
                else "equal, although the official scorer counts them as wrong"
            )
            message = (
                f"{name.upper()} is {quoted(written[1][at])} here and {quoted(written[0][at])} in the gold. "
                f"{counted(int(differ.sum()), 'word')} differ only in such a way (an empty cell, invisible "
                f"characters, or Unicode normal form), and count as {outcome}."
            )
            log.advise(
                ProblemKind.CELLS_SPELLED_DIFFERENTLY,
                system.words["line"][int(system_words[at])],
                message,
                repair=not strict,
            )
            matters = True
    return matters


def first_difference(gold: RunningText, system: RunningText) -> Problem:
    size = min(len(gold.text), len(system.text))
    differ = np.frombuffer(gold.text, np.uint8, size) != np.frombuffer(system.text, np.uint8, size)
    offset = int(differ.argmax()) if differ.any() else size
    words = [
        min(int(side.spans.end.searchsorted(offset, "right")), len(side.treebank) - 1)
        for side in (gold, system)
    ]
    gold_word, system_word = (
        side.treebank.words.row(word, named=True) for side, word in zip((gold, system), words, strict=True)
    )
    message = f"From {quoted(system_word['form'])} on, the text differs from the gold's "
    message += f"({quoted(gold_word['form'])}, line {gold_word['line']})."
    return Problem(system.treebank.file, system_word["line"], message)


def refuse_other_text(gold: Treebank, missing: Mask, placed: Mask, log: ProblemLog) -> None:
    # Either file may be a part of the other, and the part may be split into more sentences than the whole.
    sides = gold.per_sentence(~missing) > 0, placed
    if all(2 * matched.sum() < len(matched) for matched in sides):
        shorter = min(reversed(sides), key=len)
        raise log.refusal(
            None,
            f"This is not a parse of the text in {gold.file}: only {shorter.sum():,} of "
            f"{counted(len(shorter), 'sentence')} match.",
            "Check that both files are the same treebank and split.",
        )


def report_repairs(alignment: Alignment, places: Ints, log: ProblemLog) -> None:
    gold, system = alignment.gold, alignment.system
    lacking = gold.per_sentence(alignment.missing)
    absent, partial = (
        np.flatnonzero(lacking == gold.lengths),
        np.flatnonzero((lacking > 0) & (lacking < gold.lengths)),
    )
    about_gold, name = log.about(gold.file), PurePath(system.file).name
    advice = "Its words count as wrong, unless --sentences common leaves it out."
    cases = (
        (gold.line_of(s), f"Sentence {quoted(gold.name_of(s))} is missing from {name}. {advice}")
        for s in absent.tolist()
    )
    about_gold.repaired_all(ProblemKind.MISSING_SENTENCE, len(absent), cases, COMMON_ONLY)
    cases = (
        (
            gold.line_of(s),
            f"In {name}, this sentence is missing {counted(lacking[s], 'word')}, which count as wrong.",
        )
        for s in partial.tolist()
    )
    about_gold.repaired_all(ProblemKind.SENTENCE_CUT_SHORT, len(partial), cases)
    extra = np.flatnonzero(places < 0)

    def why_extra(s: int) -> str:
        forms = system.words["form"]
        if s and forms[system.span(s)].to_list() == forms[system.span(s - 1)].to_list():
            return f"The sentence repeats the one before. {advice} For k-best lists, give --k-best."
        return f"This sentence is not in the gold. {advice}"

    cases = ((system.line_of(s), why_extra(s)) for s in extra.tolist())
    log.repaired_all(ProblemKind.EXTRA_SENTENCE, len(extra), cases, COMMON_ONLY)
    placed = np.flatnonzero(places >= 0)
    moved = placed[1:][np.diff(places[placed]) < 0]
    message = "The sentence comes earlier in the gold, and was matched there."
    log.repaired_all(
        ProblemKind.SENTENCES_REORDERED, len(moved), ((system.line_of(s), message) for s in moved.tolist())
    )
    _report_forms(alignment, log)
    if not log.groups:
        log.repaired(
            ProblemKind.CHANGED_TEXT,
            None,
            "The text differs slightly from the gold's; words were matched by their forms.",
        )


def _report_forms(alignment: Alignment, log: ProblemLog) -> None:
    gold, system = alignment.gold, alignment.system
    gold_words = np.flatnonzero(alignment.partner >= 0)
    system_words = alignment.partner[gold_words]
    inside = gold.multiword_token[gold_words] >= 0, system.multiword_token[system_words] >= 0
    forms = (
        without_spaces(gold.words["form"].gather(gold_words)),
        without_spaces(system.words["form"].gather(system_words)),
    )
    changed = np.flatnonzero((codes(forms[0]) != codes(forms[1])) & ~inside[0] & ~inside[1]).tolist()
    lines = system.words["line"].gather(system_words)
    cases = (
        (lines[at], f"{quoted(forms[1][at])} was aligned with the gold's {quoted(forms[0][at])}.")
        for at in changed
    )
    log.repaired_all(ProblemKind.CHANGED_FORM, len(changed), cases)
    if not system.multiword_tokens.height:
        dropped = np.flatnonzero(inside[0] & gold.opens_token[gold_words]).tolist()
        message = (
            "The gold has a multiword token here. Its line is missing, so words were matched by their forms."
        )
        log.repaired_all(
            ProblemKind.TOKEN_LINE_DROPPED, len(dropped), ((lines[at], message) for at in dropped)
        )
