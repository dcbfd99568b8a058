"""One system against the gold under the workspace's scoring: its table, scores and selections."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from treeviewer.analysis.suspects import suspect_scores
from treeviewer.base.columns import Floats, Ints, Mask
from treeviewer.base.errors import TreeviewerError, counted
from treeviewer.base.lazy import lazy
from treeviewer.comparison.advice import advise
from treeviewer.comparison.comparison import Comparison
from treeviewer.measures.official import Scorer
from treeviewer.measures.significance import Sample
from treeviewer.query.selection import select, uses_system
from treeviewer.query.syntax import field_names, named_in
from treeviewer.query.word_table import WordTable, sentence_names
from treeviewer.roles.annotation import has_roles
from treeviewer.treebank.problems import ProblemGroup
from treeviewer.workspace.fields import FIELDS, training_data
from treeviewer.workspace.inputs import Run

if TYPE_CHECKING:
    from treeviewer.roles.role_table import RoleTable
    from treeviewer.workspace.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Selection:
    """What is looked at. It never changes what the scores mean."""

    query: str
    rows: Mask
    count: int
    """The words that match."""
    per_sentence: Ints
    role_rows: Mask | None = None
    """Where the query names a role field: its rows in the table of roles, which `count` then counts."""

    @property
    def filter(self) -> Mask | None:
        """The rows, or None where nothing is asked for."""
        return self.rows if self.query else None

    def summary(self) -> str:
        noun = "word" if self.role_rows is None else "argument"
        return (
            f"{counted(self.count, noun)} in {counted(int(np.count_nonzero(self.per_sentence)), 'sentence')}"
        )


class _OwnValues(WordTable):
    """Reads `gold.` as `system.`, for judging a system word that has no gold partner."""

    def column(self, name: str) -> pl.Series:
        return super().column("system." + name.removeprefix("gold.") if name.startswith("gold.") else name)


class Evaluation(WordTable):
    def __init__(
        self, workspace: "Workspace", run: Run, comparison: Comparison, *, exclude: bool = True
    ) -> None:
        self.workspace, self.run, self.name = workspace, run, run.name
        if exclude and (query := comparison.scoring.exclude):
            if any(name == "change" or name.startswith("systems.") for name in named_in(query)):
                raise TreeviewerError(
                    "Words cannot be left out by `change` or `systems.`, which rest on the scoring."
                )
            whole = Evaluation(workspace, run, comparison, exclude=False)
            own = select(_OwnValues(comparison), query) if self._on_words_only(comparison, query) else False
            rows = select(whole, query)
            comparison = replace(comparison, left_out=rows | (own & ~comparison.in_gold))
        super().__init__(comparison, FIELDS)
        self.scores = Scorer(comparison)

    @staticmethod
    def _on_words_only(comparison: Comparison, query: str) -> bool:
        return all(map(WordTable(comparison).find, field_names(query)))

    @property
    def signature(self) -> str:
        return self.workspace.signature(of=self.run)

    @property
    def coverage(self) -> str:
        """A sentence on the share that is scored, where that is not all."""
        kept = self.comparison.kept_sentences
        share = f"{kept.sum():,} of {len(kept):,} sentences ({kept.mean():.1%})"
        return "" if kept.all() else f"{self.name} is scored on {share}."

    @property
    def is_alone(self) -> bool:
        """Whether this is the gold compared with itself."""
        return not self.workspace.runs

    @lazy
    def compared_roles(self) -> "RoleTable | None":
        """None where there are none to compare. Whatever asks for `roles` itself is told why."""
        try:
            return self.roles if self.has_roles else None
        except TreeviewerError:
            return None

    @lazy
    def problems(self) -> tuple[ProblemGroup, ...]:
        alignment = self.run.alignment
        found = (
            () if self.is_alone else alignment.system.problems + alignment.problems + advise(self.comparison)
        )
        return found + tuple(self.compared_roles.problems if self.compared_roles is not None else ())

    def select(self, query: str = "") -> Selection:
        if self.is_about_roles(query):
            arguments = select(self.roles, query)
            rows = np.zeros(len(self.comparison), bool)
            rows[self.roles.word_row[arguments]] = True
            return Selection(
                query.strip(), rows, int(arguments.sum()), self.comparison.per_sentence(rows), arguments
            )
        rows = select(self, query)
        return Selection(query.strip(), rows, int(np.count_nonzero(rows)), self.comparison.per_sentence(rows))

    def depends_on_system(self, query: str) -> bool:
        return uses_system(self.roles if self.is_about_roles(query) else self, query)

    def is_about_roles(self, query: str) -> bool:
        names = field_names(query)
        return has_roles(self.gold) and any(
            name.startswith("role.") or name.endswith(".role") for name in names
        )

    @lazy
    def roles(self) -> "RoleTable":
        from treeviewer.roles.role_table import RoleTable

        return RoleTable(self)

    @property
    def has_roles(self) -> bool:
        return has_roles(self.gold) and has_roles(self.run.alignment.system)

    @lazy
    def suspect_scores(self) -> Floats:
        workspace = self.workspace
        return suspect_scores(
            training_data(self), self.run.alignment.system, workspace.suspect_method, workspace.scoring
        )

    @lazy
    def other_punctuation(self) -> "Evaluation":
        """The same system with punctuation left out if it is scored here, and scored if it is left out."""
        scoring = self.comparison.scoring
        other = replace(scoring, punct="exclude" if scoring.punct == "include" else "include")
        return Evaluation(self.workspace, self.run, replace(self.comparison, scoring=other, left_out=None))

    def rows_as_in(self, current: "Evaluation", query: str) -> Mask | None:
        """This system's rows for a query whose `system.`, `error` and `cause` mean the current system."""
        if not query.strip():
            return None
        if current is self or not current.depends_on_system(query):
            return self.select(query).rows
        rows = np.zeros(len(self.comparison), bool)
        rows[: len(self.gold)] = current.select(query).rows[: len(self.gold)]
        return rows & self.visible

    def sample(self, metric: str = "LAS", rows: Mask | None = None) -> Sample:
        """The counts that significance tests draw from."""
        comparison, tally = self.comparison, self.scores.tally(metric)
        counted = comparison.scored if rows is None else comparison.scored & rows
        right, gold, system = (column & counted for column in (tally.correct, tally.gold, tally.system))
        total = comparison.per_sentence(gold) + comparison.per_sentence(system)
        beyond = int(np.count_nonzero(system & (comparison.sentence < 0)))
        return Sample(comparison.per_sentence(right), total, beyond, right[: len(self.gold)])

    @lazy
    def sentences(self) -> pl.DataFrame:
        """For each gold sentence: number, id, words, the three kinds of errors, LAS and text."""
        comparison, sample = self.comparison, self.sample()
        aligned = comparison.wrong & comparison.aligned
        return pl.DataFrame(
            {
                "number": np.arange(1, self.gold.sentence_count + 1),
                "id": sentence_names(self.gold),
                "words": self.gold.lengths,
                "head": comparison.per_sentence(aligned & ~comparison.right_head),
                "label": comparison.per_sentence(aligned & comparison.right_head),
                "unaligned": comparison.per_sentence(comparison.wrong & ~comparison.aligned),
                "las": (200 * pl.Series(sample.correct) / pl.Series(sample.total)).fill_nan(None),
                "text": self.gold.texts,
            }
        )

    def sentence_rows(self, sentence: int) -> Ints:
        """The rows of a gold sentence: its words, then the system's unaligned ones."""
        theirs = self.comparison.system_row[self.comparison.alignment.system_words(sentence)]
        return np.concatenate([self.gold.span(sentence), theirs[theirs >= len(self.gold)]])
