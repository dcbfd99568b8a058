"""The files of one piece of work, and reading them."""

import os
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from treeviewer.alignment.alignment import Alignment
from treeviewer.alignment.build import align
from treeviewer.alignment.k_best import Candidates, split_candidates
from treeviewer.alignment.predicted_columns import parse_is_in_phead
from treeviewer.base import progress
from treeviewer.base.errors import InputError
from treeviewer.base.files import same_file
from treeviewer.comparison.scoring import Scoring
from treeviewer.formats.reading import ReadOptions, read_treebank
from treeviewer.formats.source import Source
from treeviewer.project.file import Setup, TreebankEntry
from treeviewer.treebank.problems import ProblemKind, ProblemLog
from treeviewer.treebank.treebank import Treebank

_PACKED = re.compile(r"\.(gz|bz2|xz)$", re.IGNORECASE)
_EXTENSION = re.compile(r"\.(conll\w*|cupt|tab|tsv|csv|txt|md|malt|dep|out|pred|parsed)$", re.IGNORECASE)


@dataclass(frozen=True)
class Inputs:
    gold: Source
    systems: tuple[Source, ...] = ()
    train: Source | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    k_best: bool = False
    treebanks: tuple[TreebankEntry, ...] = ()
    """Where this pair is one of a table of treebanks by systems, that table."""
    names: tuple[str, ...] = ()
    """What to call the systems, where not after their files."""
    project_files: tuple[Path, ...] = ()
    """The project that was opened and all that it names, also where other files were asked for."""

    @classmethod
    def of_setup(cls, setup: Setup, project: str) -> "Inputs":
        options = ReadOptions(setup.input_format, setup.encoding)
        train = Source.of(setup.train) if setup.train else None
        if setup.gold is not None:
            systems = tuple(map(Source.of, setup.systems))
            inputs = cls(Source.of(setup.gold), systems, train, options, setup.k_best, setup.treebanks)
            entry = next((entry for entry in setup.treebanks if entry.gold == setup.gold), None)
            return inputs.at(entry) if entry else inputs
        if not setup.treebanks:
            raise InputError(project, None, "The project names no gold file.", 'Add one under "gold".')
        first = setup.treebanks[0]
        return cls(Source.of(first.gold), (), train, options, setup.k_best, setup.treebanks).at(first)

    def at(self, entry: TreebankEntry) -> "Inputs":
        """The files of one treebank in the table."""
        systems = tuple(map(Source.of, entry.systems.values()))
        return replace(self, gold=Source.of(entry.gold), systems=systems, names=tuple(entry.systems))

    def setup(self, scoring: Scoring) -> Setup:
        return Setup(
            self.gold.path,
            tuple(source.path for source in self.systems if source.path),
            self.train.path if self.train else None,
            self.options.input_format,
            self.options.encoding,
            self.k_best,
            scoring,
            self.treebanks,
        )

    @property
    def paths(self) -> list[Path]:
        """The files that are open."""
        return [source.path for source in (self.gold, *self.systems, self.train) if source and source.path]

    @property
    def protected(self) -> list[Path]:
        """The files that no export may replace."""
        return [*self.paths, *self.project_files] + [
            path for entry in self.treebanks for path in (entry.gold, *entry.systems.values())
        ]


@dataclass(frozen=True)
class Run:
    """One system's output, aligned with the gold."""

    name: str
    source: Source
    alignment: Alignment
    candidates: Candidates | None = None
    """Its k-best lists; `alignment` is of the first in each."""


def stem(file: str) -> str:
    """A file's name without its extensions. Other dots belong to the name, as in `udpipe.raw`."""
    name = _PACKED.sub("", PurePath(file).name)
    name = (
        name
        if _EXTENSION.search(name) or not re.search(r"\.[A-Za-z]\w*$", name)
        else name.rpartition(".")[0] + ".txt"
    )
    return _EXTENSION.sub("", name) or PurePath(file).name


def unique_names(files: Sequence[str]) -> list[str]:
    """Names that are alike get their folder, and if that does not tell them apart, a number."""
    names = [stem(file) for file in files]
    placed = [
        f"{Path(os.path.abspath(file)).parent.name}/{name}" for file, name in zip(files, names, strict=True)
    ]
    counts, placed_counts = Counter(names), Counter(placed)
    result: list[str] = []
    for name, with_folder in zip(names, placed, strict=True):
        unique = with_folder if counts[name] > 1 and placed_counts[with_folder] == 1 else name
        number = 1
        while unique in result:
            number += 1
            unique = f"{name} ({number})"
        result.append(unique)
    return result


def _is_the_gold(source: Source, inputs: Inputs) -> bool:
    gold = inputs.gold
    return source is gold or bool(source.path and gold.path and same_file(source.path, gold.path))


def _aligned(name: str, source: Source, gold: Treebank, system: Treebank, inputs: Inputs) -> Run:
    def aligned(treebank: Treebank) -> tuple[Alignment, Candidates | None]:
        lists = split_candidates(gold, treebank) if inputs.k_best else None
        return align(gold, lists.at(0) if lists else treebank, strict=inputs.options.strict), lists

    first, candidates = aligned(system)
    twice = _is_the_gold(source, inputs)
    if not twice and parse_is_in_phead(first):
        first, candidates = aligned(
            read_treebank(source, is_gold=False, options=inputs.options, predicted=True)
        )
    if twice and not gold.has_prediction:
        log = ProblemLog(source.name)
        log.advise(
            ProblemKind.SAME_FILE, None, "Gold and system are the same file, so every score is perfect."
        )
        first = replace(first, problems=first.problems + log.groups)
    return Run(name, source, first, candidates)


def read_training(inputs: Inputs) -> Treebank | None:
    options = replace(inputs.options, strict=False)
    return read_treebank(inputs.train, is_gold=True, options=options) if inputs.train else None


def read_files(inputs: Inputs) -> tuple[Treebank, tuple[Run, ...], dict[str, InputError]]:
    """The gold, the systems, and by their names those that cannot be used."""

    def reader(source: Source, is_gold: bool) -> Callable[[], Treebank]:
        predicted = _is_the_gold(source, inputs)
        return lambda: read_treebank(source, is_gold=is_gold, options=inputs.options, predicted=predicted)

    runs, failures = [], {}
    with progress.in_background(
        [reader(inputs.gold, True), *(reader(one, False) for one in inputs.systems)]
    ) as read:
        gold = read[0].result()
        sources = inputs.systems or (inputs.gold,) * gold.has_prediction
        readers: list[Callable[[], Treebank]] = [future.result for future in read[1:]]
        readers = readers or [reader(inputs.gold, False)]
        for name, source, system in zip(
            inputs.names or unique_names([one.name for one in sources]), sources, readers, strict=False
        ):
            try:
                runs.append(_aligned(name, source, gold, system(), inputs))
            except InputError as error:
                if not inputs.treebanks:  # In a table of treebanks, a bad file spoils only its own cell.
                    raise
                failures[name] = error
    return gold, tuple(runs), failures
