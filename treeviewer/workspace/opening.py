"""From what a user names (files, folders or a project) to a workspace."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from treeviewer.base.errors import InputError, TreeviewerError, counted, quoted
from treeviewer.base.options import changed
from treeviewer.base.records import replace
from treeviewer.formats.reading import ReadOptions
from treeviewer.formats.source import Source
from treeviewer.project.file import Lineup, Project, Setup, TreebankEntry, check_names, is_project
from treeviewer.project.store import Store
from treeviewer.scoring.options import Scoring
from treeviewer.workspace.inputs import Inputs
from treeviewer.workspace.naming import numbered
from treeviewer.workspace.pairing import folder_names, pair_folders, unpaired_files
from treeviewer.workspace.pooling import with_pooling
from treeviewer.workspace.treebank_groups import resolved_groups
from treeviewer.workspace.workspace import Workspace


class Opening(Struct, frozen=True):
    """What was asked for. Whatever is given here overrides a project's own settings."""

    gold: str | Source
    systems: Sequence[str | Source] = ()
    train: str | Source | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    scoring: Mapping[str, Any] = field(default_factory=dict)
    treebank: str | Sequence[str] | None = None
    """Which of a table of treebanks to work on, where not all. A text may list several, with commas."""
    names: Sequence[str] = ()
    """Of `systems`, or else of a project's."""
    groups: Mapping[str, Sequence[str | Source]] = field(default_factory=dict)
    """Further systems, each of several runs."""
    baseline: str | None = None
    sides: Sequence[str] = ()
    """Neutral names: the gold's, and then perhaps those of the systems."""
    treebank_groups: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By name, treebanks or patterns of them. They join a project's own groups."""

    @property
    def runs(self) -> list[str | Source]:
        return [*self.systems, *(run for runs in self.groups.values() for run in runs)]

    @property
    def is_project(self) -> bool:
        return isinstance(self.gold, str) and is_project(self.gold)

    @property
    def _folders(self) -> list[str]:
        return [run if isinstance(run, str) else run.location for run in self.runs]

    def resolve(self, *, gold_folder: bool = False) -> tuple[Inputs, Scoring, Store]:
        """The files and settings, with nothing read yet but a project.

        With `gold_folder`, a folder with no systems is a table of treebanks too.
        """
        store, scoring = Store(), Scoring()
        named = [name for name in (self.gold, *self.runs, self.train) if name == "-"]
        if len(named) > 1:
            raise TreeviewerError("Standard input (-) can stand for only one file. Name the other.")
        if self.options.pool and self.treebank is not None:
            raise TreeviewerError("Give either --pool, for all files as one corpus, or --treebank.")
        if isinstance(self.gold, str) and self.is_project:
            store = Store.open(Path(self.gold))
            inputs, scoring = Inputs.of_setup(store.project.setup, self.gold), store.project.setup.scoring
            inputs = replace(inputs, project_files=(Path(self.gold).absolute(), *store.project.setup.paths))
            if self.runs:
                sources = tuple(map(Source.of, self.runs))
                called = tuple(folder_names(self._folders)) if inputs.is_pooled else ()
                inputs = replace(inputs, systems=sources, names=called, treebanks=(), lineup=Lineup())
            inputs = with_pooling(inputs, self._pools(inputs))
        elif self.options.pool:
            gold, *systems = map(Source.of, (self.gold, *self.runs))
            if strays := [one.name for one in (gold, *systems) if not os.path.isdir(one.path or "")]:
                remedy = "To pool files, give a gold folder, and a folder for each system."
                raise InputError(strays[0], None, "There is no such folder.", remedy)
            called = tuple(folder_names([source.location for source in systems]))
            inputs = Inputs(gold, tuple(systems), names=called, options=ReadOptions(pool=True))
        elif isinstance(self.gold, str) and os.path.isdir(self.gold) and self.runs:
            entries = pair_folders(self.gold, self._folders)
            inputs = Inputs.of_setup(Setup(treebanks=entries), self.gold)
            inputs = replace(inputs, unpaired=unpaired_files(self._folders, entries))
        elif isinstance(self.gold, str) and gold_folder and os.path.isdir(self.gold):
            inputs = with_pooling(Inputs(Source.of(self.gold), options=ReadOptions(pool=True)), pool=False)
        else:
            inputs = Inputs(Source.of(self.gold), tuple(map(Source.of, self.runs))).with_default_names()
        if self.names and self.sides[1:]:
            raise TreeviewerError(
                "The names of the sides also name the systems. Leave out the systems' names."
            )
        if (names := self.names or self.sides[1:]) or self.groups:
            inputs = replace(self, names=names)._named(inputs)
        if self.sides:
            inputs = inputs.with_gold_name(self.sides[0])
        if self.baseline is not None:
            inputs = replace(inputs, lineup=replace(inputs.lineup, baseline=self.baseline))
            check_names(inputs.all_names, inputs.lineup)
        groups = {**(inputs.treebank_groups if inputs.treebanks else {}), **self.treebank_groups}
        if groups or not inputs.is_pooled:  # A pool keeps a project's groups, for when it is taken apart.
            inputs = replace(inputs, treebank_groups=resolved_groups(groups, inputs.treebanks))
        if self.treebank is not None:
            inputs = narrowed(inputs, self.treebank)
        given = replace(self.options, pool=None)
        if not inputs.all_names:  # A file alone is read as a gold.
            given = replace(given, encoding=None, gold_encoding=given.gold_encoding or given.encoding)
        options = replace(
            inputs.options, **{name: value for name, value in changed(given).items() if value != ""}
        )
        train = Source.of(self.train) if self.train else inputs.train
        inputs = replace(inputs, options=options, train=train)
        return inputs, replace(scoring, **self.scoring), store

    def _pools(self, stored: Inputs) -> bool:
        """As the project says, unless it was asked for otherwise. Naming a treebank asks for that."""
        return stored.is_pooled and self.treebank is None if self.options.pool is None else self.options.pool

    def _named(self, inputs: Inputs) -> Inputs:
        if empty := [name for name, runs in self.groups.items() if not runs]:
            raise TreeviewerError(
                f"The group {quoted(empty[0])} has no files. Give its name, and then its runs."
            )
        runs, lineup = inputs.all_names, inputs.lineup
        if inputs.treebanks and self.runs:
            runs = folder_names(self._folders)
        rest = iter(runs[len(self.systems) :])
        groups = {name: [next(rest) for _ in files] for name, files in self.groups.items()}
        old = runs[: len(self.systems)] if self.runs else list(lineup.systems(runs))
        if self.names and len(self.names) != len(old):
            raise TreeviewerError(
                f"{counted(len(self.names), 'name')} cannot name {counted(len(old), 'system')}. "
                "Give one name for each system, in order" + (", but none for a group." if groups else ".")
            )
        new = dict(zip(old, self.names or numbered(old, groups), strict=True))
        members = [(new[name], list(group)) for name, group in lineup.groups.items()] + list(groups.items())
        if len(dict(members)) < len(members):
            raise TreeviewerError("Two groups have the same name. Give each a different name.")
        grouped = [run for _, group in members for run in group]
        of_runs = new | dict(zip(grouped, numbered(grouped, [*new.values(), *groups]), strict=True))
        lineup = Lineup(
            {name: tuple(of_runs[run] for run in group) for name, group in members},
            lineup.baseline and new[lineup.baseline],
            tuple(new[name] for name in lineup.hidden),
        )
        return inputs.renamed({run: of_runs[run] for run in runs}, lineup)

    def load(self) -> Workspace:
        inputs, scoring, store = self.resolve(gold_folder=True)
        return (load_fullest if inputs.is_study else load_workspace)(inputs, scoring, store)


def with_stored_corrections(workspace: Workspace) -> Workspace:
    """Where no project was named, with the corrections that the window has for this gold file."""
    gold = workspace.inputs.gold.path
    if workspace.project_path or gold is None:
        return workspace
    store = Store.for_gold(gold, workspace.fingerprint)
    corrections = store.project.corrections
    # Verdicts stay out, since they would change what a query selects.
    return (
        workspace.with_notes(Project(store.project.setup, notes=corrections), store.path)
        if corrections
        else workspace
    )


def treebank_name(workspace: Workspace) -> str | None:
    """Which one is open, where a table has several."""
    entries, gold = workspace.inputs.treebanks, workspace.inputs.gold
    # Two rows may share their gold, and then the choice tells them apart.
    names = (entry.name for entry in (*workspace.inputs.studied, *entries) if entry.gold == gold.path)
    return next(names, workspace.gold.file) if len(entries) > 1 else None


def treebank_taken(workspace: Workspace) -> str | None:
    name = treebank_name(workspace)
    return name and f"{name}, one of {len(workspace.inputs.treebanks)} treebanks"


def entry_named(name: str, entries: Sequence[TreebankEntry]) -> TreebankEntry:
    if not entries:
        raise TreeviewerError("--treebank needs folders of treebanks, or a project that lists some.")
    for entry in entries:
        if entry.name == name:
            return entry
    names = ", ".join(entry.name for entry in entries)
    raise TreeviewerError(f"No treebank is called {quoted(name)}. There are: {names}.")


def narrowed(inputs: Inputs, treebanks: str | Sequence[str]) -> Inputs:
    """With only these treebanks chosen, and the first of them open."""
    known = {entry.name for entry in inputs.treebanks}
    texts = [treebanks] if isinstance(treebanks, str) else list(map(str, treebanks))
    names = [name for text in texts for name in ([text] if text in known else re.split(r"\s*,\s*", text))]
    names = [member for name in names for member in inputs.treebank_groups.get(name, [name])]
    entries = [entry_named(name, inputs.treebanks) for name in names or [""]]
    return replace(inputs.at(entries[0]), chosen=tuple(dict.fromkeys(names)))


def load_fullest(inputs: Inputs, scoring: Scoring, store: Store) -> Workspace:
    """The first treebank with the most usable systems, so that a study's options can name any of them."""
    best: Workspace | None = None
    failures = []
    for entry in sorted(inputs.studied, key=lambda one: (-len(one.systems), one.gold != inputs.gold.path)):
        if best and len(best.runs) >= len(entry.systems):
            break
        try:
            found = load_workspace(inputs.at(entry), scoring, store, or_another=False)
        except InputError as error:
            failures.append(error)
            continue
        if best is None or len(found.runs) > len(best.runs):
            best = found
    if best is None:
        raise failures[0]
    return best


def load_workspace(inputs: Inputs, scoring: Scoring, store: Store, *, or_another: bool = True) -> Workspace:
    """Read the files. A table's treebank may have its own scoring; `or_another` skips a bad one."""
    entries = sorted(inputs.treebanks, key=lambda entry: entry.gold != inputs.gold.path)
    if not entries or entries[0].gold != inputs.gold.path:
        return Workspace.load(inputs, scoring).with_notes(store.project, store.path)
    failures = []
    others = [entry for entry in entries[1:] if or_another and entry in inputs.studied]
    for entry in [entries[0], *others]:
        try:
            workspace = Workspace.load(inputs.at(entry), entry.scoring or scoring).with_notes(
                store.project, store.path
            )
            return replace(workspace, table_scoring=entry.scoring and scoring)
        except InputError as error:
            failures.append(error)
    raise failures[0]
