"""The files of one piece of work, and reading them."""

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from pathlib import Path

from msgspec import Struct

from treeviewer.alignment.alignment import Alignment
from treeviewer.alignment.build import align
from treeviewer.alignment.k_best import Candidates, split_candidates
from treeviewer.alignment.plausibility import refuse_gold_without_trees, warn_of_empty_scores
from treeviewer.alignment.predicted_columns import parse_is_in_phead
from treeviewer.alignment.spelling import with_golds_root, with_tag_in_its_column
from treeviewer.base import progress
from treeviewer.base.errors import InputError, TreeviewerError
from treeviewer.base.files import same_file
from treeviewer.base.records import replace
from treeviewer.formats.reading import read_treebank
from treeviewer.formats.source import Source
from treeviewer.project.file import FileSettings, Lineup, Setup, TreebankEntry, check_names, is_project
from treeviewer.scoring.options import Scoring
from treeviewer.treebank.problems import ProblemKind, ProblemLog
from treeviewer.treebank.treebank import Treebank
from treeviewer.workspace.naming import names_beside, numbered, unique_names
from treeviewer.workspace.pairing import candidates_in
from treeviewer.workspace.repeated_runs import refuse_repeated_files

MAX_SYSTEMS = 200


class Inputs(FileSettings, frozen=True):
    """The files as sources, which may also be pipes or pasted text. A project keeps them as a `Setup`."""

    gold: Source
    systems: tuple[Source, ...] = ()
    train: Source | None = None
    project_files: tuple[Path, ...] = ()
    """The project that was opened and all that it names, also where other files were asked for."""
    folder: Path | None = None
    """The project's folder, from which its files are named."""
    chosen: tuple[str, ...] = ()
    """The names of the treebanks that were asked for, where not all. A project still keeps them all."""
    unpaired: tuple[Path, ...] = ()
    """The files in the systems' folders that have no gold file."""

    @classmethod
    def of_setup(cls, setup: Setup, project: str) -> "Inputs":
        folder = Path(os.path.abspath(project)).parent if is_project(project) else None
        gold = setup.gold or next((entry.gold for entry in setup.treebanks), None)
        if gold is None:
            raise InputError(project, None, "The project names no gold file.", 'Add one under "gold".')
        inputs = cls(
            Source.of(gold, folder),
            tuple(Source.of(system, folder) for system in setup.systems),
            Source.of(setup.train, folder) if setup.train else None,
            folder=folder,
            **setup.settings(),
        )
        entry = next((entry for entry in setup.treebanks if entry.gold == gold), None)
        return inputs.at(entry) if entry else inputs

    def at(self, entry: TreebankEntry) -> "Inputs":
        """The files of one treebank in the table."""
        gold, *systems = (Source.of(path, self.folder) for path in (entry.gold, *entry.systems.values()))
        return replace(self, gold=gold, systems=tuple(systems), names=tuple(entry.systems))

    @property
    def studied(self) -> list[TreebankEntry]:
        """The treebanks that a table of several is of."""
        return [entry for entry in self.treebanks if not self.chosen or entry.name in self.chosen]

    @property
    def studied_groups(self) -> dict[str, list[str]]:
        """The named groups of treebanks, each with those that are studied."""
        names, groups = [entry.name for entry in self.studied], self.treebank_groups.items()
        return {
            group: found for group, members in groups if (found := [one for one in names if one in members])
        }

    @property
    def is_study(self) -> bool:
        """Whether the work is on a table of treebanks, and not on one that was picked from it."""
        return bool(self.treebanks) and len(self.chosen) != 1

    @property
    def is_pooled(self) -> bool:
        """Whether the gold and the systems are folders, each of which is one corpus."""
        return bool(self.options.pool) and not self.treebanks

    @property
    def run_names(self) -> list[str]:
        """One for each of `systems`."""
        return list(self.names) or unique_names([source.location for source in self.systems])

    @property
    def all_names(self) -> list[str]:
        """Also those that only other treebanks of the table have a file for."""
        in_table = (name for entry in self.treebanks for name in entry.systems)
        return list(dict.fromkeys(in_table)) or self.run_names

    def with_default_names(self) -> "Inputs":
        """Names that depend on the gold count as given, so that a project stores them."""
        files = [source.location for source in self.systems]
        on_disk = self.gold.path and all(source.path for source in self.systems)
        names = names_beside(self.gold.location, files) if on_disk else unique_names(files)
        return replace(self, names=() if names == unique_names(files) else tuple(names))

    def with_systems(self, sources: Sequence[Source]) -> "Inputs":
        """Other files, outside any table of treebanks. Those that stay keep their given names and groups."""
        plain = replace(self, systems=tuple(sources), treebanks=(), lineup=Lineup()).with_default_names()
        if self.lineup == Lineup() and (self.treebanks or not self.names):
            return plain
        old = list(zip(self.systems, self.run_names, strict=True))
        known: dict[Source | Path, str] = {source.path or source: name for source, name in old}
        known.update(old)
        kept = [known.get(source) or known.get(source.path or source) for source in sources]
        added = (name for name, given in zip(plain.run_names, kept, strict=True) if not given)
        fresh = iter(numbered(added, [*known.values(), *self.lineup.groups]))
        names = tuple(numbered(name or next(fresh) for name in kept))
        return replace(plain, names=names, lineup=self.lineup.among(names))

    def renamed(self, names: Mapping[str, str], lineup: Lineup) -> "Inputs":
        """Every run from its old name to its new one, in the order of `names`."""
        check_names(list(names.values()), lineup)
        sources = dict(zip(self.run_names, self.systems, strict=True))
        treebanks = tuple(
            replace(
                entry, systems={new: entry.systems[old] for old, new in names.items() if old in entry.systems}
            )
            for entry in self.treebanks
        )
        refuse_repeated_files(
            lineup.groups, {names[old]: one for old, one in sources.items() if old in names}
        )
        return replace(
            self,
            systems=tuple(sources[old] for old in names if old in sources),
            names=tuple(new for old, new in names.items() if old in sources),
            treebanks=treebanks,
            lineup=lineup,
        )

    def with_gold_name(self, name: str | None) -> "Inputs":
        if name is not None and (not isinstance(name, str) or not name.strip() or name in self.all_names):
            raise TreeviewerError("Give each side a different name.")
        return replace(self, gold_name=name)

    def setup(self, scoring: Scoring) -> Setup:
        files = {name: one.path for name, one in zip(self.run_names, self.systems, strict=True) if one.path}
        lineup = self.lineup.among(self.all_names if self.treebanks else list(files))
        # A table of treebanks has the names in its rows.
        named = (
            not self.treebanks and self.names and list(files) != unique_names(list(map(str, files.values())))
        )
        train = self.train.path if self.train else None
        return replace(
            Setup(self.gold.path, tuple(files.values()), train, scoring, **self.settings()),
            names=tuple(files) if named or (lineup != Lineup() and not self.treebanks) else (),
            lineup=lineup,
            treebank_groups=self.treebank_groups if self.treebanks or self.is_pooled else {},
            options=replace(self.options, strict=False),
        )

    @property
    def paths(self) -> list[Path]:
        """The files that are open. Of a pooled folder, those that it has now."""
        named = [source.path for source in (self.gold, *self.systems, self.train) if source and source.path]
        if not self.is_pooled:
            return named
        return [file for path in named for file in candidates_in(path) or [path]]

    @property
    def protected(self) -> list[Path]:
        """The files that no export may replace."""
        folders = [one.path for one in (self.gold, *self.systems) if one.path and self.is_pooled]
        return [*self.paths, *folders, *self.project_files] + [
            path for entry in self.treebanks for path in (entry.gold, *entry.systems.values())
        ]


class Run(Struct, frozen=True):
    """One system's output, aligned with the gold."""

    name: str
    source: Source
    alignment: Alignment
    candidates: Candidates | None = None
    """Its k-best lists; `alignment` is of the first in each."""
    is_earlier: bool = False
    """Whether it is what the file held before it changed."""


def _is_the_gold(source: Source, inputs: Inputs) -> bool:
    gold = inputs.gold
    return source is gold or bool(source.path and gold.path and same_file(source.path, gold.path))


def _aligned(name: str, source: Source, gold: Treebank, system: Treebank, inputs: Inputs) -> Run:
    def aligned(treebank: Treebank) -> tuple[Alignment, Candidates | None]:
        treebank = with_golds_root(
            gold, treebank, from_objects=source.from_objects or inputs.gold.from_objects
        )
        if not inputs.options.strict:
            treebank = with_tag_in_its_column(gold, treebank, from_objects=source.from_objects)
        lists = split_candidates(gold, treebank) if inputs.options.k_best else None
        return align(gold, lists.at(0) if lists else treebank, strict=inputs.options.strict), lists

    first, candidates = aligned(system)
    twice = _is_the_gold(source, inputs)
    if not twice and parse_is_in_phead(first):
        first, candidates = aligned(
            read_treebank(source, is_gold=False, options=inputs.options, predicted=True, gold=lambda: gold)
        )
    log = ProblemLog(source.name)
    if twice and not gold.has_prediction:
        log.advise(
            ProblemKind.SAME_FILE, None, "Gold and system are the same file, so every score is perfect."
        )
    elif not inputs.options.pool:  # Only the whole corpus is judged.
        warn_of_empty_scores(first, log)
    return Run(name, source, replace(first, problems=first.problems + log.groups), candidates)


def read_training(inputs: Inputs) -> Treebank | None:
    options = replace(inputs.options, strict=False)
    return read_treebank(inputs.train, is_gold=True, options=options) if inputs.train else None


def read_files(inputs: Inputs) -> tuple[Treebank, tuple[Run, ...], dict[str, InputError]]:
    """The gold, the systems, and by their names those that cannot be used."""
    if len(inputs.systems) > MAX_SYSTEMS:
        raise TreeviewerError(
            f"{len(inputs.systems):,} systems are over the limit of {MAX_SYSTEMS}. Give fewer files. "
            "If they are parts of one corpus, give their folder with --pool."
        )
    read_gold: Future[Treebank] = Future()

    def gold_reader() -> Treebank:
        try:
            read_gold.set_result(
                read_treebank(inputs.gold, is_gold=True, options=inputs.options, is_alone=not inputs.systems)
            )
        except BaseException as error:  # Also when cancelled, since a system's reader may be waiting.
            read_gold.set_exception(error)
        return read_gold.result()

    def reader(source: Source) -> Callable[[], Treebank]:
        options, twice = inputs.options, _is_the_gold(source, inputs)
        if twice:
            options = replace(
                options,
                columns=options.columns or options.gold_columns,
                encoding=options.encoding or options.gold_encoding,
            )
        return lambda: read_treebank(
            source, is_gold=False, options=options, predicted=twice, gold=read_gold.result
        )

    runs, failures = [], {}
    with progress.in_background([gold_reader, *map(reader, inputs.systems)]) as read:
        gold = read[0].result()
        if inputs.treebanks:  # So that its notes are told from those of the other files.
            gold = replace(gold, sentence_files=gold.files)
        if inputs.systems and not inputs.options.pool:
            refuse_gold_without_trees(gold)
        sources = inputs.systems or ((inputs.gold,) if gold.has_prediction else ())
        readers: list[Callable[[], Treebank]] = [future.result for future in read[1:]]
        readers = readers or [reader(inputs.gold)]
        for name, source, system in zip(
            inputs.names or unique_names([one.location for one in sources]), sources, readers, strict=False
        ):
            try:
                runs.append(_aligned(name, source, gold, system(), inputs))
            except InputError as error:
                if not inputs.treebanks:  # In a table of treebanks, a bad file spoils only its own cell.
                    raise
                failures[name] = error
    return gold, tuple(runs), failures
