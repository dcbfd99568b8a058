"""Taking a system's analysis into the gold: by whole mistakes, and so that no rule of UD gets broken."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.analysis.review.validating import Breach, Validator
from treeviewer.base import progress
from treeviewer.base.columns import Mask, codes, take
from treeviewer.base.errors import quoted
from treeviewer.editing.making_corrections import CorrectionError, by_sentence, merged, system_cells
from treeviewer.scoring.labels import compared_labels
from treeviewer.treebank.treebank import Treebank
from treeviewer.workspace.corrections import ARC_COLUMNS, Edits, cell_of, with_deps
from treeviewer.workspace.evaluation import Evaluation


class RuleError(CorrectionError):
    """A correction that would break a rule of UD. In the window the user may insist on it."""

    def __init__(self, gold: Treebank, breaches: list[Breach], edits: Edits) -> None:
        first = min(breaches, key=lambda breach: breach.word not in edits)
        word = f"{quoted(gold.words['form'][first.word], 20)} ({gold.position[first.word]})"
        super().__init__(f"{word} would break a rule of UD: {first.statement}.")
        self.breaches = breaches


def breaches_with(validator: Validator, sentence: int, *layers: Edits) -> list[Breach]:
    """Those of a sentence with these edits, where a later layer replaces a word's earlier cells."""
    span = validator.gold.span(sentence)
    edits = {row: layer[row] for layer in layers for row in span if row in layer}
    return validator.breaches(sentence, with_deps(validator.gold, edits))


def checked(validator: Validator, earlier: Edits, asked: Edits) -> Edits:
    """As `merged`, but a new breach of a rule raises `RuleError`. Those that were there are let be."""
    edits = merged(validator.gold, earlier, asked)
    for sentence in by_sentence(validator.gold, edits):
        if after := breaches_with(validator, sentence, earlier, edits):
            before = set(breaches_with(validator, sentence, earlier))
            if new := [breach for breach in after if breach not in before]:
                raise RuleError(validator.gold, new, edits)
    return edits


class Taker:
    """One system's mistakes, as corrections of the gold."""

    def __init__(self, evaluation: Evaluation, validator: Validator) -> None:
        self._validator, self._gold = validator, validator.gold
        self._alignment = alignment = evaluation.run.alignment
        self._mistakes = mistakes_of(evaluation.comparison)
        gold_label, label = (
            codes(compared_labels(one.words["deprel"], evaluation.comparison.scoring))
            for one in (self._gold, alignment.system)
        )
        self._has_label = take(label, alignment.partner, 0) == gold_label

    def arc(self, row: int) -> dict[str, str]:
        """Where the label counts as right, the gold's stays, and so does its subtype."""
        cells = system_cells(self._alignment, row)
        return cells | {"deprel": cell_of(self._gold, row, "deprel")} if self._has_label[row] else cells

    def rows(self, row: int) -> list[int]:
        """The words of this word's mistake."""
        number = int(self._mistakes.number[row])
        span = self._gold.span(int(self._gold.sentence[row]))
        return self._mistakes.words(number, span) if number >= 0 else [row]

    def _news(self, rows: Iterable[int], earlier: Edits) -> dict[int, dict[str, str]]:
        """The system's arcs that the gold, with its earlier corrections, lacks."""
        arcs = {row: self.arc(row) for row in rows}
        return {
            row: arc
            for row, arc in arcs.items()
            if any(
                arc[name] != earlier.get(row, {}).get(name, cell_of(self._gold, row, name)) for name in arc
            )
        }

    def _offer(self, row: int, earlier: Edits) -> Edits:
        """A further mistake, unless it cannot be taken or would replace an earlier correction."""
        try:
            arcs = self._news(self.rows(row), earlier)
        except CorrectionError:
            return {}
        return {} if any(earlier.get(one, {}).keys() & ARC_COLUMNS for one in arcs) else arcs

    def _at_fault(self, sentence: int, earlier: Edits, arcs: Edits) -> list[list[int]]:
        """The words that are in the way of these arcs; and for a second try, their heads."""
        try:
            checked(self._validator, earlier, arcs)
            return []
        except CorrectionError as error:
            span = self._gold.span(sentence)
            tree = self._validator.tree(
                sentence, {row: earlier[row] for row in span if row in earlier} | {**arcs}
            )
            if isinstance(error, RuleError):
                words = [tree.words[breach.word - span.start] for breach in error.breaches]
            else:
                roots = [word for word in tree.words if word.head == 0]
                words = [word for word in tree.words if word.id in tree.above(word)] or roots
        return [
            [span[word.id - 1] for word in words],
            [span[word.head - 1] for word in words if word.head > 0],
        ]

    def mistake(self, row: int, earlier: Edits, allowed: Mask | None = None) -> Edits:
        """The arcs of a word's mistake, with the further mistakes without which the tree would be invalid.

        Those are sought at the `allowed` words. If they do not help, it is the mistake alone.
        """
        alone = self._news(self.rows(row), earlier)
        arcs: Edits = alone
        while suspects := self._at_fault(int(self._gold.sentence[row]), earlier, arcs):
            for rows in suspects:
                open_rows = (one for one in rows if one not in arcs and (allowed is None or allowed[one]))
                more = {word: arc for one in open_rows for word, arc in self._offer(one, earlier).items()}
                if more.keys() - arcs.keys():
                    arcs = {**arcs, **more}
                    break
            else:
                return alone
        return arcs

    def take_all(self, matches: Mask, own: Edits) -> tuple[Edits, dict[int, str]]:
        """The user's `own` corrections with the mistakes at the matching words; and the words skipped."""
        edits, skipped, waiting = dict(own), dict[int, str](), defaultdict(list)
        for row in np.flatnonzero(matches).tolist():
            waiting[int(self._gold.sentence[row])].append(row)
        for rows in progress.track(list(waiting.values()), "Taking arcs"):
            while True:  # One mistake may become possible once another is taken.
                refused: dict[int, str] = {}
                for row in rows:
                    if row in refused:
                        continue
                    try:
                        if not self._news([row], edits):
                            continue
                        arcs = self.mistake(row, edits, matches)
                        if any(own.get(one, {}).keys() & ARC_COLUMNS for one in arcs):
                            raise CorrectionError(
                                "The project already has a different correction for this mistake."
                            )
                        edits |= checked(self._validator, edits, arcs)
                    except CorrectionError as error:
                        refused |= {one: str(error) for one in self.rows(row) if matches[one]}
                if len(refused) in (0, len(rows)):
                    break
                rows = list(refused)
            skipped |= refused
        return {row: cells for row, cells in edits.items() if cells}, skipped
