"""The gold words that are worth a look, likeliest first, each with its reasons and a proposed arc."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import polars as pl
from msgspec import Struct, field

from treeviewer.alignment.alignment import Alignment
from treeviewer.analysis.review.ud_rules import UD_RULES
from treeviewer.analysis.review.validating import Validator
from treeviewer.analysis.review.variation import variations
from treeviewer.analysis.review.votes import favourite_arcs
from treeviewer.base.columns import Ints, Mask
from treeviewer.base.lazy import lazy
from treeviewer.base.records import replace
from treeviewer.scoring.options import Scoring
from treeviewer.scoring.punctuation import is_punctuation, punctuation_rule
from treeviewer.treebank.treebank import Treebank

RULE, VOTES, VARIATION = 0.6, 0.45, 0.3
"""The weight of each kind of evidence at its strongest. They combine as independent chances."""
_LONGEST_ID = 30
_WEIGHED = 300
"""For so many of the first cases, the whole proposal is worked out at once and decides their order."""


def _sentence_of(trees: Treebank, word: int) -> str:
    """Its id, or its number where the id would crowd out the reason."""
    sentence = int(trees.sentence[word])
    return name if len(name := trees.name_of(sentence)) <= _LONGEST_ID else str(sentence + 1)


class Proposal(Struct, frozen=True):
    head: int
    """A gold ID, or 0."""
    rel: str
    systems: tuple[str, ...] = ()
    """Those that have this arc."""
    arcs: Mapping[int, Mapping[str, str]] = field(default_factory=dict)
    """The whole mistake: the new head and deprel of this word and of the others, by their rows."""
    backers: int = 0
    """How many systems have all of those arcs, punctuation aside."""
    mends: frozenset[int] = frozenset()
    """The words that then no longer break a rule."""
    leaves_breach: bool = False
    """Whether a word that it changes still breaks one."""


Completion = Callable[[int, Proposal], Proposal | None]
"""From one word's arc to the whole proposal; None where that would spoil the tree or break a rule."""


class Case(Struct, frozen=True):
    word: int
    reasons: tuple[str, ...]
    """The strongest first, each a sentence."""
    proposal: Proposal | None

    @property
    def reason(self) -> str:
        return " ".join(self.reasons)


class Review(Struct, frozen=True, eq=False, dict=True):
    gold: Treebank
    train: Treebank | None
    systems: tuple[str, ...]
    evidence: pl.DataFrame
    """A row for each case, in their order. Only those that are asked for are put into words."""
    complete: Completion
    _cases: dict[int, Case] = field(default_factory=dict)

    def __len__(self) -> int:
        return self.evidence.height

    @lazy
    def words(self) -> Ints:
        return self.evidence["word"].to_numpy()

    def within(self, rows: Mask) -> "Review":
        return replace(self, evidence=self.evidence.filter(rows[self.words]))

    def place_of(self, word: int | None) -> int | None:
        found = np.flatnonzero(self.words == (-1 if word is None else word))
        return int(found[0]) if len(found) else None

    def case(self, place: int) -> Case:
        if (word := int(self.words[place])) not in self._cases:
            self._cases[word] = self._case(self.evidence.row(place, named=True))
        return self._cases[word]

    def _case(self, row: Mapping[str, Any]) -> Case:
        reasons, arcs = [], []
        if row["rule"] is not None:
            reasons.append(f"In UD, {UD_RULES[row['rule']].statement}.")
        if row["votes"] is not None:
            voters = tuple(self.systems[number] for number in row["voters"])
            reasons.append(self._of_votes(row, voters))
            arcs.append(Proposal(self.id_of(row["parent"]), row["rel"], voters))
        if row["times"] is not None:
            reasons.append(self._of_variation(row))
            arcs.append(Proposal(self.id_of(row["parent_elsewhere"]), row["rel_elsewhere"]))
        proposal = next(filter(None, (self.complete(row["word"], arc) for arc in arcs)), None)
        return Case(row["word"], tuple(reasons), proposal)

    def id_of(self, parent: int) -> int:
        return int(self.gold.position[parent]) if parent >= 0 else 0

    def _of_votes(self, row: Mapping[str, Any], voters: tuple[str, ...]) -> str:
        word = row["word"]
        differs = {
            "head": row["parent"] != self.gold.parent[word],
            "label": row["rel"] != self.gold.words["deprel"][word],
        }
        what = " and ".join(name for name, holds in differs.items() if holds)
        if len(voters) == 1:
            return f"{voters[0]} has another {what}."
        if len(voters) == len(self.systems):
            return f"{'Both' if len(voters) == 2 else f'All {len(voters)}'} systems agree on another {what}."
        loyal = f"{row['gold_votes'] or 'none'} {'have' if row['gold_votes'] > 1 else 'has'} the gold's"
        return f"{len(voters)} of {len(self.systems)} systems agree on another {what}; {loyal}."

    def _of_variation(self, row: Mapping[str, Any]) -> str:
        word, example, gold = row["word"], row["example"], self.gold
        form = gold.words["form"]
        if self.train is not None and example >= len(gold):
            where = f"training sentence {_sentence_of(self.train, example - len(gold))}"
        elif gold.sentence[example] == gold.sentence[word]:
            where = f"word {gold.position[example]} of this sentence"
        else:
            where = f"sentence {_sentence_of(gold, example)}"
        head, others = form[row["parent_elsewhere"]], row["total"] - 1
        phrase = f" in “{' '.join(form[word - 1 : word + 2])}”" if row["unit"] == "phrase" else ""
        times = f"{row['times']:,} of {others:,} times, as in" if others > 1 else "in"
        return f"Elsewhere “{form[word]}”{phrase} is {row['rel_elsewhere']} of “{head}”, {times} {where}."


def _weight(review: Review, row: Mapping[str, Any], proposal: Proposal | None) -> float:
    """Only the evidence that speaks for the whole proposal counts."""
    if proposal is None:
        return RULE * (row["rule"] is not None)
    lead = max(proposal.backers - (row["gold_votes"] or 0), 0) / max(len(review.systems), 2)
    is_usual = row["times"] is not None and (
        (review.id_of(row["parent_elsewhere"]), row["rel_elsewhere"]) == (proposal.head, proposal.rel)
    )
    share = row["share"] if is_usual else 0
    # A broken rule shows that the gold is wrong, and not that this proposal is right.
    backing = max(lead, share) if proposal.mends and not proposal.leaves_breach else 0
    return float(1 - (1 - RULE * backing) * (1 - VOTES * lead) * (1 - VARIATION * share))


def _by_proposals(review: Review) -> Review:
    """Reorder the first cases. One that another's proposal settles goes behind the others."""
    first = review.evidence.head(_WEIGHED).filter(~pl.col("is_last"))
    cases = [review.case(place) for place in range(first.height)]
    weights = [_weight(review, row, case.proposal) for row, case in zip(first.to_dicts(), cases, strict=True)]
    ahead, behind, covered = list[int](), list[int](), set[int]()
    mended = {word for case in cases if case.proposal for word in case.proposal.mends}
    for place in sorted(range(len(cases)), key=lambda place: -weights[place]):
        case = cases[place]
        if case.word in covered or (case.word in mended and not case.proposal):
            behind.append(place)
        else:
            ahead.append(place)
            covered.update(case.proposal.arcs if case.proposal else ())
    return replace(review, evidence=review.evidence[[*ahead, *behind, *range(len(cases), len(review))]])


def review_of(
    validator: Validator,
    systems: Mapping[str, Alignment],
    train: Treebank | None,
    scoring: Scoring,
    complete: Completion,
) -> Review:
    """Rank the gold's words. One system alone only backs other evidence, or it would list its errors."""
    gold = validator.gold
    breaches = [(breach.word, breach.rule) for breach in validator.all_breaches()]
    broken = pl.DataFrame(breaches, {"word": pl.Int64, "rule": pl.Int64}, orient="row")
    elsewhere = variations(gold, train, scoring).rename(
        {"parent": "parent_elsewhere", "rel": "rel_elsewhere"}
    )
    evidence = broken.unique("word", keep="first").join(elsewhere, on="word", how="full", coalesce=True)
    if systems:
        votes = favourite_arcs(list(systems.values()), scoring)
        evidence = evidence.join(votes, on="word", how="full", coalesce=True)
    else:
        none = pl.lit(None, pl.Int32)
        evidence = evidence.with_columns(votes=none, gold_votes=none, is_cut=False)
    breaks = pl.col("rule").is_not_null()
    margin = (pl.col("votes") - pl.col("gold_votes")).fill_null(0) / max(len(systems), 2)
    doubt = (1 - RULE * breaks) * (1 - VOTES * margin) * (1 - VARIATION * pl.col("share").fill_null(0))
    marks = is_punctuation(gold, punctuation_rule(gold, "exclude"), scoring)[evidence["word"].to_numpy()]
    has_other_evidence = breaks | pl.col("share").is_not_null()
    is_last = pl.lit(pl.Series(marks)) | (pl.col("is_cut").fill_null(False) & ~has_other_evidence)
    ranked = (
        evidence.with_columns(is_last=is_last, doubt=doubt)
        .filter(has_other_evidence | (pl.col("votes") > 1))
        .sort("is_last", "doubt", "word")
    )
    return _by_proposals(Review(gold, train, tuple(systems), ranked, complete))
