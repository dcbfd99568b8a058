"""Warnings about scores that are correct, yet probably not what the user is after."""

import polars as pl

from treeviewer.base.columns import VALUE, Mask, distinct_values, holds
from treeviewer.base.errors import quoted
from treeviewer.base.records import replace
from treeviewer.scoring import cache
from treeviewer.scoring.comparison import Comparison
from treeviewer.scoring.labels import UD_RELATIONS, is_sud
from treeviewer.scoring.spacy_ud import uses_spacy_labels
from treeviewer.treebank.problems import Offer, ProblemGroup, ProblemKind, ProblemLog
from treeviewer.treebank.treebank import Treebank

_FOREIGN_SHARE = 0.2
_FOREIGN_WORDS = 5


def advise(comparison: Comparison) -> tuple[ProblemGroup, ...]:
    gold, system = comparison.alignment.gold, comparison.alignment.system
    log = ProblemLog(system.file)
    if comparison.punct != "include" and not (comparison.punctuation & comparison.in_gold).any():
        message = (
            f"The rule --punct {comparison.punct} leaves out no word of this file. Is it the correct rule?"
        )
        log.about(gold.file).advise(ProblemKind.NO_PUNCTUATION, None, message)
    _label_case(comparison, log)
    if comparison.scoring.labels == "universal" and cache.memoized(
        comparison, is_sud, cache.nothing, lambda: is_sud(gold)
    ):
        _sud_labels(comparison, log)
    return log.groups + cache.memoized(
        comparison, _label_sets, cache.nothing, lambda: _label_sets(gold, system)
    )


def _labels(treebank: Treebank) -> pl.Series:
    return distinct_values(treebank.words["deprel"])


def _mixes_case(gold: Treebank, system: Treebank) -> bool:
    labels = pl.concat([_labels(gold), _labels(system)])
    spellings = pl.concat([labels, labels.str.replace(":.*", "")]).unique()
    return spellings.str.to_lowercase().n_unique() < len(spellings)


def _ignoring_case(comparison: Comparison) -> tuple[Comparison, Mask] | None:
    """The comparison with case ignored and the rows that it gains, if there are any."""
    gold, system = comparison.alignment.gold, comparison.alignment.system
    if comparison.scoring.ignore_case:
        return None
    if not cache.memoized(comparison, _mixes_case, cache.nothing, lambda: _mixes_case(gold, system)):
        return None
    lenient = replace(comparison, scoring=replace(comparison.scoring, ignore_case=True))
    gained = lenient.right & ~comparison.right & comparison.scored
    return (lenient, gained) if gained.any() else None


def case_note(comparison: Comparison) -> str:
    """What labels such as ROOT for root cost, for under a table of scores."""
    if not (found := _ignoring_case(comparison)):
        return ""
    lenient, gained = found
    row = int(gained.argmax())
    predicted = comparison.alignment.system.words["deprel"][int(comparison.system.word[row])]
    gold = comparison.alignment.gold.words["deprel"][row]
    return (
        f"The label {quoted(predicted)} does not match the gold's {quoted(gold)}, because the official "
        f"scorer is case-sensitive. With --ignore-case, {_las(lenient)}."
    )


def _label_case(comparison: Comparison, log: ProblemLog) -> None:
    if found := _ignoring_case(comparison):
        system, word = comparison.alignment.system, int(comparison.system.word[found[1].argmax()])
        log, line = log.about(system.file_of(word)), system.words["line"][word]
        offer = Offer("Ignore case", "ignore_case", True)
        log.advise(ProblemKind.LABEL_CASE, line, case_note(comparison), offer)


def _sud_labels(comparison: Comparison, log: ProblemLog) -> None:
    strict = replace(comparison, scoring=replace(comparison.scoring, labels="full"))
    message = (
        "These are SUD labels, and the official scorer counts comp:obj, comp:obl and similar labels as "
        f"one. With --labels full, {_las(strict)}."
    )
    offer = Offer("Compare whole labels", "labels", "full")
    log.advise(ProblemKind.SUD_LABELS, None, message, offer)


def _las(comparison: Comparison) -> str:
    scored = comparison.scored
    correct = int((comparison.right & scored).sum())
    total = int((comparison.in_gold & scored).sum() + (comparison.in_system & scored).sum())
    return f"LAS is {200 * correct / max(total, 1):.2f} ({correct:,} correct)"


def _label_sets(gold: Treebank, system: Treebank) -> tuple[ProblemGroup, ...]:
    log = ProblemLog(system.file)
    plain = VALUE.str.to_lowercase().str.replace(":.*", "")
    known = set(_labels(gold).to_frame("value").select(plain).to_series())
    if known <= set(UD_RELATIONS):  # A small gold file need not use every relation of its scheme.
        known = set(UD_RELATIONS)
    foreign = holds(system.words["deprel"], ~plain.is_in([*known, "_"]))
    if foreign.sum() >= max(_FOREIGN_WORDS, _FOREIGN_SHARE * len(system)):
        commonest = (
            system.relation.filter(foreign).cast(pl.String).value_counts().sort("count", descending=True)
        )
        message = (
            f"{foreign.mean():.0%} of the labels do not occur in the gold "
            f"({', '.join(map(quoted, commonest.to_series().head(3)))}). "
            "The files seem to follow different schemes, so LAS means little here."
        )
        offer = None
        if known == set(UD_RELATIONS) and uses_spacy_labels(system):
            message += " If this is spaCy's English scheme, --convert spacy-ud rewrites it into UD."
            offer = Offer("Convert spaCy's trees to UD", "convert", "spacy-ud")
        log.advise(ProblemKind.DIFFERENT_LABEL_SETS, None, message, offer)
    return log.groups
