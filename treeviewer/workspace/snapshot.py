"""The files, the gold and the notes at one moment, with the settings that they are scored under."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Self

from msgspec import Struct, field

from treeviewer.alignment.build import align
from treeviewer.base.errors import InputError, TreeviewerError, counted, quoted, suggestion
from treeviewer.base.files import Stamps, stamps_of
from treeviewer.base.lazy import lazy
from treeviewer.base.options import signature_parts
from treeviewer.base.records import replace
from treeviewer.base.version import __version__
from treeviewer.project.file import Lineup, Project
from treeviewer.project.notes import Anchors, Note, digest
from treeviewer.scoring.labels import is_sud
from treeviewer.scoring.mwes import mwe_source
from treeviewer.scoring.options import Scoring
from treeviewer.scoring.punctuation import punctuation_rule
from treeviewer.treebank.problems import ProblemGroup, not_scored
from treeviewer.treebank.shape import NO_HEAD
from treeviewer.treebank.treebank import Treebank
from treeviewer.workspace.corrections import Corrections, corrections_of
from treeviewer.workspace.inputs import Inputs, Run, read_files, read_training
from treeviewer.workspace.pooling import read_pooled, read_pooled_training

if TYPE_CHECKING:
    from treeviewer.roles.labeller.model import Labeller

DIGEST_KEY = "trees"
_new_revision = count(1).__next__


class Revisions(Struct, frozen=True):
    """Numbers that are never used twice. While one stays the same, so does what it stands for."""

    opening: int = field(default_factory=_new_revision)
    """The piece of work, which lasts through reloads and added systems."""
    files: int = field(default_factory=_new_revision)
    """One reading of the files, and with it their words and sentences."""
    gold: int = field(default_factory=_new_revision)
    """The gold's annotation."""
    notes: int = field(default_factory=_new_revision)
    verdicts: int = field(default_factory=_new_revision)
    """The verdicts, which are the only notes that queries can ask for."""
    corrections: int = field(default_factory=_new_revision)


class Snapshot(Struct, frozen=True, eq=False, dict=True):
    """Settings are changed by `replace`; files, gold and notes by the methods that give them a revision."""

    inputs: Inputs
    gold: Treebank
    runs: tuple[Run, ...]
    """Empty where the gold is viewed alone."""
    anchors: Anchors
    scoring: Scoring = field(default_factory=Scoring)
    train: Treebank | None = None
    project: Project = field(default_factory=Project)
    project_path: Path | None = None
    versus: str | None = None
    """The system that `change` is measured from."""
    suspect_method: str = "whole-rule"
    labellers: Mapping[Path, "Labeller"] = field(default_factory=dict)
    """The role labellers that made system files, which can say why they chose a role."""
    table_scoring: Scoring | None = None
    """Where the open treebank has a scoring of its own, that of the other treebanks in its table."""
    revisions: Revisions = field(default_factory=Revisions)
    uncorrected: Treebank | None = None
    """Where `gold` has the project's corrections, the gold as its file has it."""
    unread: tuple[ProblemGroup, ...] = ()
    """In a table of treebanks, why systems of the open one are left out."""
    stamps: Stamps = field(default_factory=dict)
    """Of the files just before they were read. Empty where the trees are no longer those of the files."""

    @classmethod
    def load(cls, inputs: Inputs, scoring: Scoring) -> Self:
        stamps = stamps_of(inputs.paths)
        if inputs.is_pooled:
            gold, runs = read_pooled(inputs)
            train, failures = read_pooled_training(inputs), dict[str, InputError]()
        else:
            gold, runs, failures = read_files(inputs)
            train = read_training(inputs)
        unread = tuple(group for error in failures.values() for group in not_scored(error))
        return cls(inputs, gold, runs, Anchors(gold), scoring, train, unread=unread, stamps=stamps)

    def has_read(self, inputs: Inputs) -> bool:
        """Whether reading these files now would give its own gold and runs."""
        wanted = [(name, source.path) for name, source in zip(inputs.run_names, inputs.systems, strict=True)]
        return (
            (self.inputs.gold.path, self.inputs.options) == (inputs.gold.path, inputs.options)
            and [(run.name, run.source.path) for run in self.runs] == wanted
            and self.stamps == stamps_of(inputs.paths)
        )

    def with_files(self, loaded: "Snapshot") -> Self:
        """The same settings and notes, on files that were read anew."""
        return replace(
            self,
            inputs=loaded.inputs,
            gold=loaded.gold,
            runs=loaded.runs,
            anchors=loaded.anchors,
            uncorrected=None,
            train=loaded.train,
            unread=loaded.unread,
            stamps=loaded.stamps,
            versus=self.versus if self.versus in loaded.names else None,
            revisions=replace(self.revisions, files=loaded.revisions.files, gold=loaded.revisions.gold),
        )

    def with_gold(self, gold: Treebank) -> Self:
        """With another annotation of the same words. No file is read."""
        same_words = gold.words["form"].equals(self.gold.words["form"])
        if not same_words or gold.starts.tolist() != self.gold.starts.tolist():
            raise TreeviewerError(f"{gold.file} and {self.gold.file} have different words or sentences.")

        same_tokens = gold.multiword_tokens.equals(self.gold.multiword_tokens)

        def realigned(run: Run) -> Run:
            old = run.alignment
            # Untidy cells are compared as written or as tidied, and which it is depends on the annotation.
            if same_tokens and not (gold.as_written or self.gold.as_written or old.system.as_written):
                return replace(run, alignment=replace(old, gold=gold))
            again = align(gold, old.system, strict=self.inputs.options.strict)
            return replace(run, alignment=replace(again, problems=old.problems))

        return replace(
            self,
            gold=gold,
            runs=tuple(map(realigned, self.runs)),
            anchors=self.anchors if same_tokens and gold.comments is self.gold.comments else Anchors(gold),
            revisions=replace(self.revisions, gold=_new_revision()),
            stamps={},
        )

    def with_runs(self, runs: tuple[Run, ...]) -> Self:
        revisions = replace(self.revisions, files=_new_revision())
        return replace(self, runs=runs, versus=None, revisions=revisions)

    def with_lineup(self, names: Mapping[str, str], lineup: Lineup) -> Self:
        """Every run from its old name to its new one, in the order of `names`. No file is read."""
        runs = {run.name: run for run in self.runs}
        renamed = tuple(replace(runs[old], name=new) for old, new in names.items() if old in runs)
        renamed += tuple(run for run in self.runs if run.is_earlier and run.name not in names.values())
        versus = self.versus and names.get(self.versus, self.versus)
        return replace(self.with_runs(renamed), inputs=self.inputs.renamed(names, lineup), versus=versus)

    def with_sides(self, gold_name: str | None, run: str, name: str) -> Self:
        """With another name for the gold, or none, and for one of the runs."""
        names, old = {one: one for one in self.inputs.all_names} | {run: name}, self.inputs.lineup
        lineup = Lineup(
            {group: tuple(names[one] for one in runs) for group, runs in old.groups.items()},
            old.baseline and names.get(old.baseline, old.baseline),
            tuple(names.get(one, one) for one in old.hidden),
        )
        renamed = self.with_lineup(names, lineup)
        return replace(renamed, inputs=renamed.inputs.with_gold_name(gold_name))

    def with_notes(self, project: Project, path: Path | None = None) -> Self:
        revisions = replace(self.revisions, notes=_new_revision())
        if _verdicts(project) != self.verdicts:
            revisions = replace(revisions, verdicts=_new_revision())
        if project.corrections != self.project.corrections:
            revisions = replace(revisions, corrections=_new_revision())
        return replace(self, project=project, project_path=path, revisions=revisions)

    @property
    def names(self) -> list[str]:
        """The names of the runs."""
        return [run.name for run in self.runs]

    @property
    def systems(self) -> dict[str, list[str]]:
        """Each system with the names of its runs: a group, or a run on its own."""
        return self.inputs.lineup.systems(self.names)

    @property
    def groups(self) -> dict[str, list[str]]:
        return {name: runs for name, runs in self.systems.items() if name in self.inputs.lineup.groups}

    def runs_of(self, system: str) -> list[str]:
        """The runs of a group, or else that one run."""
        return self.groups.get(system, [system])

    def system_of(self, run: str) -> str:
        return next((name for name, runs in self.systems.items() if run in runs), run)

    @property
    def own_runs(self) -> list[Run]:
        """The runs that are in the files, and so no earlier run."""
        return [run for run in self.runs if not run.is_earlier]

    @property
    def verdicts(self) -> tuple[Note, ...]:
        return _verdicts(self.project)

    @property
    def file_gold(self) -> Treebank:
        return self.gold if self.uncorrected is None else self.uncorrected

    @lazy
    def corrections(self) -> Corrections:
        return corrections_of(self.file_gold, self.anchors, self.project.corrections)

    @property
    def protected(self) -> list[Path]:
        """The files that no export may replace."""
        return [*self.inputs.protected, *self.project.setup.paths, *filter(None, [self.project_path])]

    def system_named(self, name: str | None) -> str:
        """A run: the first of a group, or of all. The gold alone is compared with itself, as `gold`."""
        names = self.names or ["gold"]
        if name is not None and name not in names:
            if name in self.groups:
                return self.groups[name][0]
            known = [*self.groups, *self.names]
            hint = suggestion(name, known) or f" There are: {', '.join(known)}."
            raise TreeviewerError(f"No system is called {quoted(name)}.{hint}")
        return names[0] if name is None else name

    def pair(self, current: str) -> tuple[str, str]:
        """The two systems of `change`: from the chosen or first one to the current, or else the next."""
        self.require_systems(2)
        before = self.system_named(self.versus)
        rivals = (name for name in self.names if self.system_of(name) != self.system_of(before))
        return before, next(name for name in (current, *rivals, *self.names) if name != before)

    def paired_runs(self, current: str) -> dict[str, list[str]]:
        """The same two with all the runs of their groups, unless they are runs of one group."""
        pair = self.pair(current)
        before, after = map(self.system_of, pair)
        if before == after:
            return {run: [run] for run in pair}
        return {name: self.systems[name] for name in (before, after)}

    def require_systems(self, least: int = 1) -> None:
        if len(self.runs) < least:
            wanted = "a system file" if least == 1 else f"at least {least} system files"
            raise TreeviewerError(f"This needs {wanted} in addition to the gold file, {self.gold.file}.")

    def require_training(self) -> Treebank:
        if self.train is None:
            raise TreeviewerError(
                "This needs a training file: give --train, or use File > Add Training File."
            )
        return self.train

    def find_sentence(self, name: str) -> int:
        """A sentence by its sent_id, or else by its number from 1. In a pool, FILE:ID is that of one file."""
        file, _, own = name.partition(":")
        if file in self.gold.parts and len(found := (self.gold.part(file).sent_ids == own).arg_true()):
            return self.gold.file_spans[file][int(found[0])]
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
    def fingerprint(self) -> str:
        """Tells a gold file by its words, wherever it has been moved."""
        return digest("\t".join(self.gold.words["form"].head(2000).to_list()) + str(len(self.gold)))

    @lazy
    def applied_scoring(self) -> Scoring:
        """The scoring with `labels` decided. In SUD, a cut at the colon makes comp:obj equal comp:obl."""
        if self.scoring.labels != "auto":
            return self.scoring
        is_whole = is_sud(self.gold) and not self.inputs.options.strict
        return replace(self.scoring, labels="full" if is_whole else "universal")

    @lazy
    def _punct(self) -> str:
        """The punctuation rule. It is kept, since it may scan the gold's tags for each signature."""
        return punctuation_rule(self.gold, self.scoring.punct)

    def signature(self, *more: str, of: Run | None = None) -> str:
        """The settings behind the scores. Most options are named only where they are not the default.

        It is for all systems, unless it is `of` one.
        """
        scoring, gold = replace(self.applied_scoring, punct=self._punct), self.gold
        options = signature_parts(scoring)
        if not scoring.mwe_relations and mwe_source(gold, scoring):
            options["mwe_relations"] = "mwe-source:column"
        if scoring.sentences != "all" and len(self.runs) > 1:
            options["sentences"] += f"|sentences-of:{','.join(sorted(self.names))}"
        parts = [
            *options.values(),
            gold.has_trees and bool((gold.parent == NO_HEAD).any()) and "unannotated:skipped",
            self.inputs.options.k_best and "k-best:yes",
            len(gold.parts) > 1 and "pool:yes",
            self.is_repaired(of) and "repaired:yes",
            self.uncorrected is not None and "gold:corrected",
            *more,
            f"{DIGEST_KEY}:{gold.digest}",
            f"version:{__version__}",
        ]
        return "|".join(part for part in parts if isinstance(part, str) and part)

    def is_repaired(self, of: Run | None = None) -> bool:
        alignments = (run.alignment for run in ([of] if of else self.runs))
        read = (group for one in alignments for group in one.system.problems + one.problems)
        return any(group.repair for group in (*self.gold.problems, *read))


def _verdicts(project: Project) -> tuple[Note, ...]:
    return tuple(note for note in project.notes if note.kind == "verdict")
