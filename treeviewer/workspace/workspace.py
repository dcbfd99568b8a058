"""A snapshot with its systems scored: what the window, the commands and the API work on."""

from collections.abc import Hashable, Iterable

from msgspec import field

from treeviewer.analysis.contexts.malformed_trees import with_shared_conditions
from treeviewer.base.lazy import lazy
from treeviewer.base.recent import Recent
from treeviewer.base.records import replace
from treeviewer.scoring.spacy_ud import uses_spacy_labels
from treeviewer.treebank.problems import ProblemGroup, ProblemKind, ProblemLog
from treeviewer.workspace.corrections import edited
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.inputs import Run
from treeviewer.workspace.repeated_runs import equal_runs
from treeviewer.workspace.scope import Scope, scope_key
from treeviewer.workspace.snapshot import Snapshot


class Workspace(Snapshot, frozen=True, eq=False):
    _scopes: Recent[Scope] = field(default_factory=lambda: Recent(1))
    """Shared with the workspaces made from this one, so that a new note scores nothing again."""
    _corrected: Recent["Workspace"] = field(default_factory=lambda: Recent(1))

    def key(self, queries: Iterable[str] = (), fields: Iterable[str] = ()) -> Hashable:
        """A cache key for what is computed from the scores, and from these queries and fields."""
        return scope_key(self, queries, fields)

    @lazy
    def evaluations(self) -> list[Evaluation]:
        """One for each system, or else one of the gold against itself."""
        # They get a plain snapshot: were they to refer back here, only the garbage collector could free them.
        snapshot = Snapshot(**{name: getattr(self, name) for name in Snapshot.__struct_fields__})
        scope = self._scopes.get(self.key(), lambda: Scope(snapshot))
        return [Evaluation(snapshot, scope, name) for name in scope.comparisons]

    def evaluation(self, name: str | None = None) -> Evaluation:
        name = self.system_named(name)
        return next(evaluation for evaluation in self.evaluations if evaluation.name == name)

    @property
    def corrected(self) -> "Workspace":
        """Against the gold with the project's corrections. Where the file lacks none, this one itself."""
        return self._with_corrections or self

    @lazy
    def _with_corrections(self) -> "Workspace | None":
        if self.uncorrected is not None or not (edits := self.corrections.edits):
            return None
        revisions = self.revisions
        made = self._corrected.get(
            (revisions.files, revisions.gold, revisions.corrections),
            lambda: replace(
                self.with_gold(edited(self.gold, edits)), _scopes=Recent(1), _corrected=Recent(1)
            ),
        )
        return replace(
            self,
            gold=made.gold,
            runs=made.runs,
            uncorrected=self.gold,
            stamps={},
            revisions=replace(revisions, gold=made.revisions.gold),
            _scopes=made._scopes,
            _corrected=made._corrected,
        )

    def of_runs(self, runs: tuple[Run, ...]) -> "Workspace":
        """With other systems in place of its own. What is cached for those is left alone."""
        return replace(self.with_runs(runs), stamps={}, _scopes=Recent(1), _corrected=Recent(1))

    @lazy
    def problems(self) -> list[ProblemGroup]:
        groups = [*self.unread, *with_shared_conditions(self.gold.problems, self.file_gold)]
        groups += (group for one in self.evaluations for group in one.problems)
        if self.scoring.convert != "none" and not any(
            uses_spacy_labels(run.alignment.system) for run in self.runs
        ):
            log = ProblemLog(self.gold.file)
            log.advise(
                ProblemKind.NOTHING_CONVERTED, None, "No system has spaCy's labels, so nothing was converted."
            )
            groups += log.groups
        groups += equal_runs(self.groups, {run.name: run.alignment.system for run in self.runs})
        groups += self.train.problems if self.train else ()
        return list({(group.file, group.kind, group.examples[0]): group for group in groups}.values())
