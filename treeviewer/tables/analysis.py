"""An analysis declares when it applies, its options and what it reads, and checks them for every caller."""

import math
from collections.abc import Callable, Hashable, Mapping
from typing import Any, Literal

from msgspec import Struct, field

from treeviewer.base.columns import Mask
from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.base.files import stamps_of
from treeviewer.base.records import replace
from treeviewer.project.file import is_project
from treeviewer.query.selection import select
from treeviewer.scoring.statistics.resampling import SEED
from treeviewer.tables.breakdowns.keyed_counts import Counter
from treeviewer.tables.breakdowns.side_by_side import SideBySide
from treeviewer.tables.needs import LABELLED_ALIKE, OF_EACH_TREEBANK, SYSTEM, Need
from treeviewer.tables.paper import for_paper
from treeviewer.tables.sheets.sheet import Sheet
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.opening import treebank_name, treebank_taken
from treeviewer.workspace.system_comparison import SystemComparison
from treeviewer.workspace.workspace import Workspace


class Request(Struct, frozen=True):
    workspace: Workspace
    system: str | None = None
    where: str = ""
    options: Mapping[str, str] = field(default_factory=dict)
    seed: int = SEED

    @property
    def evaluation(self) -> Evaluation:
        return self.workspace.evaluation(self.system).about(self.where)

    @property
    def rows(self) -> Mask | None:
        return self.evaluation.select(self.where).filter

    @property
    def role_rows(self) -> Mask | None:
        return select(self.evaluation.roles, self.where) if self.where else None

    @property
    def systems(self) -> SystemComparison:
        metric = self.options.get("metric", "LAS")
        return SystemComparison(self.workspace, self.evaluation, self.where, metric, self.seed)


class TableOption(Struct, frozen=True):
    key: str
    label: str
    choices: Callable[[Workspace], Mapping[str, str]] = lambda _: {"": ""}
    """Values with their titles, the default first."""
    takes: Literal["choice", "field", "number", "text"] = "choice"
    """All but a choice can be typed, so its choices are only suggestions."""
    setting: bool = False
    """Whether it is the workspace's setting of that name, which fields follow too."""
    of_systems: bool = False
    """Whether it is about systems side by side, so that the window offers it only where there are several."""

    def default(self, workspace: Workspace) -> str:
        return str(getattr(workspace, self.key)) if self.setting else next(iter(self.choices(workspace)), "")

    def checked(self, value: object, workspace: Workspace) -> str:
        if self.takes == "number":
            return self._number(value)
        if not isinstance(value, str):
            raise TreeviewerError(f"The option {self.key} takes one name, not {quoted(repr(value))}.")
        if self.takes != "choice":
            return value.strip()
        choices = self.choices(workspace)
        for choice in sorted(choices, key=value.__ne__):
            if choice.lower() == value.lower():
                return choice
        raise TreeviewerError(
            f"{quoted(value)} is not a value of {self.key}. Use {', '.join(filter(None, choices))}."
        )

    def _number(self, value: object) -> str:
        text = str(value).strip()
        try:
            if not text or math.isfinite(float(text)):
                return text
        except ValueError:
            pass
        raise TreeviewerError(f"The {self.label.lower()} {quoted(text)} is not a number.")


def _baselines(workspace: Workspace) -> dict[str, str]:
    """Systems stand side by side unasked where some are groups, or the project has a baseline."""
    chosen, alone = (
        workspace.inputs.lineup.baseline,
        {"": "This run alone" if workspace.groups else "This system alone"},
    )
    systems = {
        name: f"All, against {name}" for name in sorted(workspace.systems, key=lambda name: name != chosen)
    }
    is_unasked = (chosen or workspace.groups) and LABELLED_ALIKE.met(workspace)
    return systems | alone if is_unasked else alone | systems


BASELINE = TableOption("baseline", "Baseline", _baselines, of_systems=True)


class Analysis(Struct, frozen=True):
    name: str
    tab: str
    title: str
    compute: Callable[[Request], Sheet]
    needs: tuple[Need, ...] = (SYSTEM,)
    options: tuple[TableOption, ...] = ()
    command: str | None = "score"
    """The command whose --table offers it."""
    covers: Literal["system", "systems", "treebanks"] = "system"
    """The current system, all the systems, or the whole table of treebanks."""
    selective: bool = True
    """Whether it can be taken within a selection."""
    slow: bool = False
    """Whether the window waits to be asked for it."""
    counter: Callable[[Request], Counter] | None = None
    """What it counts in each run, where the option `baseline` sets the systems side by side."""
    offered: Callable[[Workspace], bool] = lambda _: True
    """Whether the window and the report have it, where another table says the same better."""
    seeded: bool = False
    """Whether its intervals or tests follow the request's seed, as those of systems side by side do."""

    reads_project: bool = False
    """Whether it reads the project's saved queries, which can name any field."""
    reads: tuple[str, ...] = ("system",)
    """Which of `system` and `versus` choose what it shows, unless it covers all systems."""
    across: Callable[[Request], Sheet] | None = None
    """Its own table over many treebanks, made by visiting `Study.of(request.workspace)`. The request's
    options are checked. Without one, each treebank's rows stand under a Treebank column."""

    def applies(self, workspace: Workspace) -> bool:
        return all(need.met(workspace) for need in self.needs) and self.offered(workspace)

    def for_treebanks(self) -> "Analysis":
        """As it is over many treebanks, where it does not matter what the open one lacks."""
        return replace(self, needs=tuple(need for need in self.needs if need not in OF_EACH_TREEBANK))

    def key(self, request: Request) -> Hashable:
        """All that the sheet is computed from. While that stays equal, a result can be kept."""
        workspace, options = request.workspace, request.options
        asked = self.name, request.where, tuple(sorted(options.items())), request.seed
        if self.covers == "treebanks":  # It reads the files itself, whichever of them is open.
            stamps = stamps_of([path for path in workspace.inputs.protected if not is_project(path)])
            scoring = workspace.table_scoring or workspace.scoring
            return (
                asked,
                repr((workspace.inputs.studied, workspace.inputs.lineup, workspace.inputs.treebank_groups)),
                request.system if "system" in self.reads or request.where else None,
                tuple(stamps.values()),
                scoring,
                workspace.verdicts,
            )
        scores = workspace.key([request.where], options.values())
        if self.reads_project:
            scores = scores, workspace.revisions.notes
        if (
            (self.covers == "systems" or options.get("baseline"))
            and not (request.where or self.reads_project)
            and not any(option.takes == "field" for option in self.options)
        ):
            return asked, scores
        return asked, scores, request.evaluation.name, workspace.versus, workspace.suspect_method

    def checked(self, request: Request, options: Mapping[str, object]) -> Request:
        """The request with these options and the defaults of the others, if the analysis can answer it."""
        workspace = request.workspace
        for need in self.needs:
            if not need.met(workspace):
                raise TreeviewerError(f"{workspace.gold.file}: this needs {need.what}.")
        if request.where and not self.selective:
            raise TreeviewerError(f"The table {self.name} always covers the whole corpus. Leave out --where.")
        declared = {option.key: option for option in self.options}
        if unknown := set(options) - set(declared):
            known = f" It has {', '.join(declared)}." if declared else ""
            raise TreeviewerError(f"The analysis {self.name} has no option {min(unknown)}.{known}")
        values = {
            key: option.checked(options[key], workspace) if key in options else option.default(workspace)
            for key, option in declared.items()
        }
        settings: dict[str, Any] = {key: values[key] for key, option in declared.items() if option.setting}
        workspace = replace(workspace, **settings) if settings else workspace
        return replace(request, workspace=workspace, options=values)

    def sheet(self, request: Request) -> Sheet:
        request = self.checked(request, request.options)
        sheet = self._sheet(request)
        return sheet if self.covers == "treebanks" else of_treebank(sheet, request.workspace)

    def sheet_across(self, request: Request) -> Sheet:
        """Its own table over the treebanks of the request's study."""
        assert self.across
        return signed(self.across(self.checked(request, request.options)), "", request.where)

    def _sheet(self, request: Request) -> Sheet:
        if self.counter and (baseline := request.options["baseline"]):
            compared = replace(request.systems, metric="LAS")
            sheet = SideBySide(compared, baseline, self.counter(request)).sheet()
            return signed(sheet, "", request.where)
        of_all = self.covers != "system" or self.command == "compare"
        seed = seed_parts(request.seed) if self.seeded else []
        signature = request.workspace.signature(*seed, of=None if of_all else request.evaluation.run)
        sheet = for_paper(self.name, self.compute(request))
        if not of_all:
            evaluation = request.evaluation
            system = "" if evaluation.is_alone or self.name == "role-pairs" else evaluation.name
            sheet = sheet.worded(evaluation.sides.say).changed(lambda one: replace(one, system=system))
        return signed(sheet, signature, request.where)


def seed_parts(seed: int) -> list[str]:
    """For the signature of a table with intervals but no tests, which names only a seed of the user's."""
    return [] if seed == SEED else [f"seed:{seed}"]


def treebank_note(workspace: Workspace) -> str:
    """Keeps a table of one treebank from being taken for a table of all."""
    return f"This is {taken}." if (taken := treebank_taken(workspace)) else ""


def of_treebank(sheet: Sheet, workspace: Workspace) -> Sheet:
    """A sheet that names its treebank, where that is one of several."""
    note, name = treebank_note(workspace), treebank_name(workspace) or ""
    return sheet.changed(lambda one: replace(one, treebank_note=note, treebank=name))


def signed(sheet: Sheet, signature: str, where: str = "") -> Sheet:
    """A sheet that says how it was scored, and of which words it is."""
    return sheet.changed(lambda one: replace(one, signature=one.signature or signature, where=where))
