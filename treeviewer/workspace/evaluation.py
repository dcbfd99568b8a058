"""One system against the gold as it is scored, and the selections of its words."""

from copy import copy

import numpy as np
from msgspec import Struct

from treeviewer.analysis.contexts.malformed_trees import with_shared_conditions
from treeviewer.base.columns import Ints, Mask, take
from treeviewer.base.errors import TreeviewerError, counted
from treeviewer.base.lazy import lazy
from treeviewer.base.records import replace
from treeviewer.query.relation_filter import split_query
from treeviewer.query.selection import in_either_tree, select, uses_system
from treeviewer.query.syntax import Search, field_names, named_in, parse, terms, unparse
from treeviewer.query.word_table import SIDES, WordTable
from treeviewer.roles.annotation import has_roles
from treeviewer.roles.role_table import RoleTable
from treeviewer.scoring.advice import advise
from treeviewer.scoring.comparison import Comparison
from treeviewer.scoring.counts import Measure, measure_of_fields
from treeviewer.scoring.metrics import Scorer
from treeviewer.scoring.relation_rows import RelationRows
from treeviewer.treebank.problems import ProblemGroup
from treeviewer.workspace.fields import SystemWords
from treeviewer.workspace.inputs import Run
from treeviewer.workspace.scope import Scope, with_exclusion
from treeviewer.workspace.sides import Sides
from treeviewer.workspace.snapshot import Snapshot


class Selection(Struct, frozen=True, eq=False, dict=True):
    """What is looked at. It never changes what the scores mean."""

    query: str
    rows: Mask
    count: int
    """The words that match."""
    comparison: Comparison
    role_rows: Mask | None = None
    """Where the query names a role field: its rows in the table of roles, which `count` then counts."""

    @lazy
    def per_sentence(self) -> Ints:
        return self.comparison.per_sentence(self.rows)

    @property
    def filter(self) -> Mask | None:
        """The rows, or None where nothing is asked for."""
        return self.rows if self.query else None

    def summary(self) -> str:
        noun = "word" if self.role_rows is None else "argument"
        return (
            f"{counted(self.count, noun)} in {counted(int(np.count_nonzero(self.per_sentence)), 'sentence')}"
        )


class Evaluation(SystemWords):
    def __init__(self, snapshot: Snapshot, scope: Scope, name: str) -> None:
        super().__init__(snapshot, name, scope.comparisons, scope.columns[name])
        self._scope = scope
        alone = Run(name, snapshot.inputs.gold, self.comparison.alignment)
        run = next((run for run in snapshot.runs if run.name == name), alone)
        self.run = replace(run, alignment=self.comparison.alignment)  # Its trees may have been converted.

    @property
    def signature(self) -> str:
        return self.snapshot.signature(of=self.run)

    @property
    def sides(self) -> Sides:
        return Sides(self.snapshot.inputs.gold_name, self.name)

    @property
    def coverage(self) -> str:
        """What is left out of the scores without being asked for by name, where anything is."""
        kept, unannotated = self.comparison.kept_sentences, int(self.comparison.unannotated.sum())
        share = f"{kept.sum():,} of {len(kept):,} sentences ({kept.mean():.1%})"
        sentences = [] if kept.all() else [f"{self.name} is scored on {share}."]
        words = [f"Not scored: {counted(unannotated, 'gold word')} with no head."] if unannotated else []
        return " ".join([*sentences, *words])

    @property
    def is_alone(self) -> bool:
        """Whether this is the gold compared with itself."""
        return not self.snapshot.runs

    @lazy
    def problems(self) -> tuple[ProblemGroup, ...]:
        alignment = self.run.alignment
        found: tuple[ProblemGroup, ...] = ()
        if not self.is_alone:
            read = with_shared_conditions(alignment.system.problems, alignment.system, self.comparison)
            found = read + alignment.problems + advise(self.comparison)
        return found + tuple(self.compared_roles.problems if self.compared_roles is not None else ())

    @lazy
    def other_punctuation(self) -> Scorer:
        """The scores with punctuation left out if it is scored here, and scored if it is left out."""
        scoring = self.comparison.scoring
        other = replace(scoring, punct="exclude" if scoring.punct == "include" else "include")
        comparison = replace(self.comparison, scoring=other, left_out=None)
        return Scorer(with_exclusion(self.snapshot, self.name, comparison))

    def select(self, query: str = "") -> Selection:
        if self.is_about_roles(query):
            arguments = select(self.roles, query)
            rows = np.zeros(len(self.comparison), bool)
            rows[self.roles.word_row[arguments]] = True
            return Selection(query.strip(), rows, int(arguments.sum()), self.comparison, arguments)
        rows = select(self, query)
        return Selection(query.strip(), rows, int(np.count_nonzero(rows)), self.comparison)

    def about(self, query: str) -> "Evaluation":
        """With each side's total narrowed to its words with the relations, if the query filters by any."""
        if not (relation := split_query(query)[0]):
            return self
        narrowed = copy(self)
        sides = (select(self, unparse(relation.term(side))) for side in SIDES)
        narrowed.relation, narrowed.relation_rows = relation, RelationRows.of(self.comparison, *sides)
        narrowed.scores = Scorer(self.comparison, narrowed.relation_rows)
        return narrowed

    def measure_of(self, query: str) -> Measure:
        """Whole sentences and relations have an F1, the system's words a precision, and the rest a recall."""
        query = split_query(query)[1]
        if self.is_about_roles(query) or any(isinstance(term, Search) for term in terms(parse(query))):
            return "recall"
        if in_either_tree(parse(query)):  # Not as the filter, so the totals are not told apart.
            return "recall"
        # A name with no side inside brackets is no field here: the term around it has the side.
        names = (name for name in named_in(query) if self.find(name) or name.partition(".")[0] in SIDES)
        return measure_of_fields(names)

    def rows_as_in(self, current: "Evaluation", query: str) -> Mask | None:
        """This system's rows for a query in which `error`, `cause` and the like mean the current system.

        A query on `system.` fields alone selects each system's own words, so that it has its own precision.
        So does the relation filter.
        """
        if not query.strip():
            return None
        relation, rest = split_query(query)
        if relation and (others := self.rows_as_in(current, rest)) is not None:
            return others & self.select(unparse(relation.term())).rows
        measure, rows = self.measure_of(query), self.select(query).rows
        if current.name == self.name or measure == "precision" or not current.depends_on_system(rest):
            return rows
        chosen, size, sentence = current.select(query), len(self.gold), self.comparison.sentence
        if measure == "f1":  # The words that only this system has go with their sentences.
            rows = np.where(sentence >= 0, take(chosen.per_sentence > 0, sentence, False), rows)
        return np.concatenate([chosen.rows[:size], rows[size:]]) & self.visible

    def depends_on_system(self, query: str) -> bool:
        return uses_system(self.roles if self.is_about_roles(query) else self, query)

    def is_about_roles(self, query: str) -> bool:
        names = field_names(query)
        return has_roles(self.gold) and any(
            name.startswith("role.") or name.endswith(".role") for name in names
        )

    @property
    def has_roles(self) -> bool:
        return has_roles(self.gold) and has_roles(self.run.alignment.system)

    @lazy
    def roles(self) -> RoleTable:
        # Not on this object itself, which would then refer to itself.
        return RoleTable(SystemWords(self.snapshot, self.name, self.peers, self._scope.columns[self.name]))

    @lazy
    def compared_roles(self) -> RoleTable | None:
        """None where there are none to compare. Whatever asks for `roles` itself is told why."""
        try:
            return self.roles if self.has_roles else None
        except TreeviewerError:
            return None

    @lazy
    def gold_roles(self) -> RoleTable:
        """The gold's roles against themselves."""
        return RoleTable(WordTable(self._scope.gold_alone))
