"""Pairing the predicates and arguments of gold and system through the word alignment."""

from itertools import groupby

import numpy as np
import polars as pl

from treeviewer.base.columns import VALUE, Ints, Mask, codes, per_value, take
from treeviewer.base.errors import InputError, counted, quoted
from treeviewer.base.lazy import lazy
from treeviewer.roles.annotation import Roles, follows_conll09, read_roles
from treeviewer.scoring.comparison import Comparison
from treeviewer.treebank.problems import ProblemGroup, ProblemKind, ProblemLog, merged_by_folder

ROLE_ERRORS = ("none", "missed", "spurious", "label")
_PLACE = ["predicate", "word"]


class Matching:
    """Predicates and items, both in the order of the gold sentences. Words are rows of the comparison."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        alignment = comparison.alignment
        gold = read_roles(alignment.gold)
        system = gold if alignment.system is alignment.gold else read_roles(alignment.system, alignment.gold)
        # Where the gold's arguments are unknown, the system's cannot be judged.
        judged = take(gold.annotated, comparison.sentence, True)
        gold_predicates, gold_arguments = _by_row(
            gold, np.arange(len(alignment.gold), dtype=np.int32), judged, "gold"
        )
        system_predicates, system_arguments = _by_row(system, comparison.system_row, judged, "system")
        predicates = gold_predicates.join(system_predicates, on="predicate", how="full", coalesce=True)
        self.predicates = self._sorted(predicates, "predicate")
        """sentence, predicate, and the rolesets gold and system"""
        self.items = self._sorted(_paired(gold_arguments, system_arguments), *_PLACE, "gold", "system")
        """sentence, predicate, word, and the roles gold and system"""
        own = gold.problems if system is gold else gold.problems + system.problems
        self.problems = own + self._unmatched()

    def _sorted(self, frame: pl.DataFrame, *keys: str) -> pl.DataFrame:
        sentence = self.comparison.sentence[frame["predicate"].to_numpy()]
        return frame.with_columns(sentence=sentence).sort("sentence", *keys).rechunk()

    @lazy
    def proposition(self) -> Ints:
        """Each item's place among the predicates."""
        place = np.zeros(len(self.comparison), np.int32)
        place[self.predicates["predicate"].to_numpy()] = np.arange(self.predicates.height)
        return take(place, self.items["predicate"].to_numpy(), -1)

    @lazy
    def error(self) -> Ints:
        """Each item's place in ROLE_ERRORS."""
        gold, system = self.items["gold"], self.items["system"]
        differ = codes(gold.fill_null("_")) != codes(system.fill_null("_"))
        return np.select([system.is_null().to_numpy(), gold.is_null().to_numpy(), differ], [1, 2, 3], 0)

    @lazy
    def sides(self) -> tuple[Mask, Mask]:
        """The predicates that the gold has, and those that the system has."""
        gold, system = (self.predicates[side].is_not_null().to_numpy() for side in ("gold", "system"))
        return gold, system

    @lazy
    def matched(self) -> Mask:
        return self.sides[0] & self.sides[1]

    @lazy
    def right_sense(self) -> Mask:
        """As in CoNLL-2009, only the part after the dot counts, and `1` is `01`."""
        sense = VALUE.str.replace(r"^.*\.", "").str.replace(r"^0+(\d+)$", "${1}")
        gold, system = (per_value(self.predicates[side], sense) for side in ("gold", "system"))
        return (gold == system).fill_null(False).to_numpy()

    @lazy
    def perfect(self) -> Mask:
        """The predicates of both files whose arguments are all right; in CoNLL-2009, their sense too."""
        perfect = (
            self.right_sense if follows_conll09(self.comparison.alignment.gold) else self.matched
        ).copy()
        perfect[self.proposition[self.error > 0]] = False
        return perfect

    def _unmatched(self) -> tuple[ProblemGroup, ...]:
        comparison, rows = self.comparison, self.predicates["predicate"].to_numpy()
        gold, system = comparison.alignment.gold, comparison.alignment.system
        # The alignment has already warned of sentences that only one file has.
        shared = ~comparison.missing[rows] & (comparison.sentence[rows] >= 0)
        in_gold, in_system = (side & shared for side in self.sides)
        log = ProblemLog(system.file)
        for treebank, side, only, other, verdict in (
            (gold, comparison.gold, in_gold & ~in_system, system, "missed"),
            (system, comparison.system, in_system & ~in_gold, gold, "spurious"),
        ):
            kind = ProblemKind.PREDICATE_SPURIOUS if verdict == "spurious" else ProblemKind.PREDICATE_MISSED
            lines, forms = treebank.words["line"], treebank.words["form"]
            for file, group in groupby(side.word[rows[only]].tolist(), treebank.file_of):
                words = list(group)
                message = f"is a predicate here, but not in {other.file}. Its arguments count as {verdict}."
                cases = ((int(lines[word]), f"{quoted(forms[word])} {message}") for word in words)
                log.about(file).repaired_all(kind, len(words), cases)
        both, totals = int((in_gold & in_system).sum()), (int(in_gold.sum()), int(in_system.sum()))
        if 2 * both < max(totals):
            first = log.groups[-1].examples[0]
            raise InputError(
                first.file,
                first.line,
                f"The predicates do not match: {gold.file} has {counted(totals[0], 'predicate')} and "
                f"{system.file} has {totals[1]:,}, with {both:,} on the same words.",
                "Label the gold file's predicates, or check that the two files belong together.",
            )
        return merged_by_folder(log.groups)


def _by_row(roles: Roles, row: Ints, judged: Mask, side: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """One file's predicates and arguments, with rows for words."""
    predicates = pl.DataFrame({"predicate": row[roles.predicates], side: roles.rolesets})
    places = {name: row[roles.arguments[name].to_numpy()] for name in _PLACE}
    arguments = pl.DataFrame({**places, side: roles.arguments["role"]})
    return predicates.filter(judged[row[roles.predicates]]), arguments.filter(judged[places["predicate"]])


def _paired(gold: pl.DataFrame, system: pl.DataFrame) -> pl.DataFrame:
    """Equal roles pair first. What is left on the same word pairs in order, as wrong labels."""
    gold_keys, system_keys = [*_PLACE, "gold"], [*_PLACE, "system"]
    right = gold.join(system, left_on=gold_keys, right_on=system_keys, how="semi").with_columns(system="gold")
    turn = pl.int_range(pl.len()).over(_PLACE)
    gold, system = (
        frame.join(right, on=keys, how="anti", maintain_order="left").with_columns(turn=turn)
        for frame, keys in ((gold, gold_keys), (system, system_keys))
    )
    wrong = gold.join(system, on=[*_PLACE, "turn"], how="full", coalesce=True)
    return pl.concat([right, wrong.select(right.columns)])
