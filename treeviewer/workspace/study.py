"""Visiting every treebank of a table of treebanks. A bad or missing file spoils only its own cells."""

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Generic, TypeVar

from msgspec import Struct, field

from treeviewer.base import progress
from treeviewer.base.errors import InputError, TreeviewerError
from treeviewer.base.records import replace
from treeviewer.project.file import Project, TreebankEntry
from treeviewer.project.notes import Anchors
from treeviewer.scoring.options import Scoring
from treeviewer.treebank.problems import ProblemGroup, not_scored
from treeviewer.workspace.inputs import Inputs, read_files, read_training
from treeviewer.workspace.opening import entry_named
from treeviewer.workspace.workspace import Workspace

T = TypeVar("T")
STEP = "Reading treebanks"
_noted: ContextVar[list[ProblemGroup] | None] = ContextVar("noted", default=None)


def noting_problems(problems: list[ProblemGroup], compute: Callable[[], T]) -> T:
    """Compute something, and add to `problems` the new ones of all `Study.results` that it asks for."""
    token = _noted.set(problems)
    try:
        return compute()
    finally:
        _noted.reset(token)


class Visit(Struct, Generic[T]):
    """What came of one treebank."""

    entry: TreebankEntry
    result: T | None = None
    """None where no system could be read, or the function refused the treebank."""
    failures: dict[str, str] = field(default_factory=dict)
    """The systems that its workspace lacks, each with the message that names the file and the cause."""
    refusal: TreeviewerError | None = None
    """What the function raised, such as that the treebank has no MWEs."""
    problems: list[ProblemGroup] = field(default_factory=list)
    """The warnings about its files, with one for each failure."""


class Study(Struct, frozen=True):
    """The treebanks of `inputs.studied`, with the settings that each is opened under."""

    inputs: Inputs
    scoring: Scoring
    project: Project = field(default_factory=Project)
    versus: str | None = None
    suspect_method: str = "whole-rule"
    project_path: Path | None = None
    opened: Workspace | None = None
    """The treebank that is open. Its files are read again only if they have changed."""

    @classmethod
    def of(cls, workspace: Workspace) -> "Study":
        """The study that the open treebank is a part of."""
        scoring = workspace.table_scoring or workspace.scoring
        return cls(
            workspace.inputs,
            scoring,
            workspace.project,
            workspace.versus,
            workspace.suspect_method,
            workspace.project_path,
            workspace,
        )

    @property
    def runs(self) -> list[str]:
        """Also the run of a group in whose folder no file pairs up, which is then missed everywhere."""
        return list(dict.fromkeys([*self.inputs.all_names, *chain(*self.inputs.lineup.groups.values())]))

    def visits(self, function: Callable[[Workspace], T]) -> Iterator[Visit[T]]:
        """Apply a function to each treebank's workspace, and yield each as soon as it is done, in any order.

        The function runs beside others, outside the caller's thread. It must be a module-level function, or
        a `partial` of one with plain arguments, and change nothing but its own workspace's caches. It returns
        small plain data: numbers, text, arrays, and records of those. Nothing in that may refer to the
        workspace, also not through a closure, since only two treebanks are meant to be in memory at a time.

        The workspace lacks the systems in `Visit.failures`. Progress is reported after each treebank, and
        Cancel, or closing the iterator, stops the rest.
        """
        jobs = [partial(self._visit, entry, function) for entry in self.inputs.studied]
        return progress.as_done(jobs, STEP)

    def results(self, function: Callable[[Workspace], T]) -> list[Visit[T]]:
        """All the visits, in the table's order. If there is no result, the first refusal is raised."""
        place = {entry.name: at for at, entry in enumerate(self.inputs.studied)}
        visits = sorted(self.visits(function), key=lambda visit: place[visit.entry.name])
        refusals = [visit.refusal for visit in visits if visit.refusal]
        has_results = any(visit.result is not None for visit in visits)
        for visit in visits:
            if visit.refusal and has_results:
                cause = f"{visit.entry.name} is left out."
                visit.problems += not_scored(
                    InputError(str(visit.entry.gold), None, cause, str(visit.refusal))
                )
        if (noted := _noted.get()) is not None:
            noted += (group for visit in visits for group in visit.problems if group not in noted)
        if refusals and not has_results:
            raise refusals[0]
        return visits

    def workspace(self, name: str) -> Workspace:
        """One of the treebanks, to keep."""
        visit: Visit[None] = Visit(entry_named(name, self.inputs.treebanks))
        if (workspace := self._opened(visit)) is None:
            raise TreeviewerError(" ".join(dict.fromkeys(visit.failures.values())))
        return replace(workspace, unread=tuple(visit.problems))

    def _visit(self, entry: TreebankEntry, function: Callable[[Workspace], T]) -> Visit[T]:
        visit: Visit[T] = Visit(entry)
        if entry == self.inputs.studied[-1] and not self.inputs.chosen:
            for path in self.inputs.unpaired:
                visit.problems += not_scored(
                    InputError(str(path), None, "No gold file has the same name.", "It is left out.")
                )
        if (workspace := self._opened(visit)) is None:
            return visit
        try:
            visit.problems += workspace.problems
            visit.result = function(workspace)
        except TreeviewerError as error:
            visit.refusal = error.with_traceback(None)  # Its frames hold the workspace.
        return visit

    def _opened(self, visit: Visit[T]) -> Workspace | None:
        entry = visit.entry
        inputs = replace(self.inputs.at(entry), chosen=(entry.name,))
        system_of = {run: name for name, runs in inputs.lineup.systems(self.runs).items() for run in runs}

        def fail(runs: list[str], error: InputError) -> None:
            visit.failures |= {system_of[run]: str(error) for run in runs}
            visit.problems += not_scored(error)

        for name in self.runs:
            if name not in entry.systems:
                cause = f"{name} has no file for this treebank."
                fail([name], InputError(str(entry.gold), None, cause, "It is left out."))
        try:
            if self.opened and self.opened.has_read(inputs):
                gold, runs, failures = self.opened.gold, self.opened.runs, dict[str, InputError]()
            else:
                gold, runs, failures = read_files(inputs)
        except InputError as error:
            fail(list(entry.systems), error)
            if not entry.systems:
                visit.failures["the gold"] = str(error)
            return None
        for name, failure in failures.items():
            fail([name], failure)
        # Without one of its runs, a group's mean would be of another system than in the other rows.
        runs = tuple(run for run in runs if system_of.get(run.name) not in visit.failures)
        if self.runs and not runs:
            return None
        return Workspace(
            inputs,
            gold,
            runs,
            Anchors(gold),
            entry.scoring or self.scoring,
            read_training(inputs),
            self.project,
            self.project_path,
            table_scoring=entry.scoring and self.scoring,
            versus=self.versus,
            suspect_method=self.suspect_method,
        )
