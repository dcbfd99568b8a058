"""Gold, systems, scoring and notes together. Only the notes of a workspace ever change."""

import operator
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING

from treeviewer.alignment.build import align
from treeviewer.base.columns import Mask
from treeviewer.base.errors import TreeviewerError, counted, quoted, suggestion
from treeviewer.base.lazy import lazy
from treeviewer.base.version import __version__
from treeviewer.comparison.comparison import Comparison
from treeviewer.comparison.mwes import mwe_source
from treeviewer.comparison.punctuation import punctuation_rule
from treeviewer.comparison.scoring import Scoring
from treeviewer.project.notes import Anchors
from treeviewer.project.store import Store, digest
from treeviewer.treebank.problems import ProblemGroup
from treeviewer.treebank.treebank import Treebank
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.inputs import Inputs, Run, read_files, read_training

if TYPE_CHECKING:
    from treeviewer.roles.labeller.model import Labeller


@dataclass(frozen=True, eq=False)
class Workspace:
    inputs: Inputs
    gold: Treebank
    runs: tuple[Run, ...]
    """Empty where the gold is viewed alone."""
    anchors: Anchors
    scoring: Scoring = field(default_factory=Scoring)
    train: Treebank | None = None
    store: Store = field(default_factory=Store)
    versus: str | None = None
    """The system that `change` is measured from."""
    suspect_method: str = "whole-rule"
    labellers: Mapping[Path, "Labeller"] = field(default_factory=dict)
    """The role labellers that made system files, which can say why they chose a role."""
    table_scoring: Scoring | None = None
    """Where the open treebank has a scoring of its own, that of the other treebanks in its table."""
    shared_sentences: bool = False
    """Whether --sentences keeps only those that it keeps for every system."""

    @classmethod
    def load(cls, inputs: Inputs, scoring: Scoring | None = None, store: Store | None = None) -> "Workspace":
        gold, runs, _ = read_files(inputs)
        train = read_training(inputs)
        return cls(inputs, gold, runs, Anchors(gold), scoring or Scoring(), train, store or Store())

    @property
    def names(self) -> list[str]:
        return [run.name for run in self.runs]

    @property
    def protected(self) -> list[Path]:
        """The files that no export may replace."""
        return [*self.inputs.protected, *filter(None, [self.store.path])]

    @lazy
    def evaluations(self) -> list[Evaluation]:
        """One for each system. The gold alone is compared with itself, so that queries work there too."""
        return [Evaluation(self, run, self.comparison(run)) for run in self.runs] or [self.gold_alone]

    @lazy
    def gold_alone(self) -> Evaluation:
        run = Run("gold", self.inputs.gold, align(self.gold, self.gold))
        return Evaluation(self, run, Comparison(run.alignment, self.scoring))

    def comparison(self, run: Run) -> Comparison:
        return Comparison(run.alignment, self.scoring, only_sentences=self._shared)

    @lazy
    def _shared(self) -> Mask | None:
        if not self.shared_sentences or not self.runs:
            return None
        kept: Mask = reduce(
            operator.and_, (Comparison(run.alignment, self.scoring).kept_sentences for run in self.runs)
        )
        return kept

    @lazy
    def on_shared_sentences(self) -> "Workspace":
        """For comparing systems, which must be scored on the same sentences."""
        same = self.shared_sentences or self.scoring.sentences == "all"
        return self if same else replace(self, shared_sentences=True)

    def evaluation(self, name: str | None = None) -> Evaluation:
        if name is None:
            return self.evaluations[0]
        for evaluation in self.evaluations:
            if evaluation.name == name:
                return evaluation
        hint = suggestion(name, self.names) or f" There are: {', '.join(self.names)}."
        raise TreeviewerError(f"No system is called {quoted(name)}.{hint}")

    def release(self) -> None:
        """Let go of the evaluations, which refer back here and would wait for the garbage collector."""
        for name in ("evaluations", "gold_alone", "on_shared_sentences"):
            if isinstance(held := vars(self).pop(name, None), Workspace) and held is not self:
                held.release()

    def require_systems(self, least: int = 1) -> None:
        if len(self.runs) < least:
            wanted = "a system file" if least == 1 else f"at least {least} system files"
            raise TreeviewerError(f"This needs {wanted} beside the gold file, {self.gold.file}.")

    def find_sentence(self, name: str) -> int:
        """A sentence by its sent_id, or else by its number from 1."""
        named = (self.gold.sent_ids == name.encode("utf-8", "replace").decode()).arg_true()
        if len(named):
            return int(named[0])
        if name.isdecimal() and len(name) < 10 and 1 <= int(name) <= self.gold.sentence_count:
            return int(name) - 1
        raise TreeviewerError(
            f"{self.gold.file}: no sentence has the id or number {quoted(name)}. "
            f"The file has {counted(self.gold.sentence_count, 'sentence')}, numbered from 1."
        )

    @lazy
    def problems(self) -> list[ProblemGroup]:
        groups = [*self.gold.problems, *(group for one in self.evaluations for group in one.problems)]
        groups += self.train.problems if self.train else ()
        return list({(group.file, group.kind, group.examples[0]): group for group in groups}.values())

    @lazy
    def fingerprint(self) -> str:
        """Tells a gold file by its words, wherever it has been moved."""
        return digest("\t".join(self.gold.words["form"].head(2000).to_list()) + str(len(self.gold)))

    @lazy
    def _punct(self) -> str:
        """Kept, since it may scan the gold's tags and every sentence shown carries the signature."""
        return punctuation_rule(self.gold, self.scoring.punct)

    def signature(self, *more: str, of: Run | None = None) -> str:
        """The settings behind the scores. Beyond three, only those that are not the default.

        It is for all systems, unless it is `of` one.
        """
        scoring = self.scoring
        source = mwe_source(self.gold, scoring)
        parts = [
            f"punct:{self._punct}",
            f"mwe:{scoring.mwe}",
            source and ("mwe-source:column" if not scoring.mwe_relations else f"mwe-relations:{source}"),
            f"labels:{scoring.labels}",
            scoring.ignore_case and "case:ignore",
            scoring.sentences != "all" and f"sentences:{scoring.sentences}",
            scoring.exclude and f"exclude:{scoring.exclude}",
            self.inputs.k_best and "k-best:yes",
            self.is_repaired(of) and "repaired:yes",
            *more,
            f"version:{__version__}",
        ]
        return "|".join(part for part in parts if isinstance(part, str) and part)

    def is_repaired(self, of: Run | None = None) -> bool:
        alignments = (run.alignment for run in ([of] if of else self.runs))
        read = (group for one in alignments for group in one.system.problems + one.problems)
        return any(group.repair for group in (*self.gold.problems, *read))
