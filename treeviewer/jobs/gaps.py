"""Telling that a file lacks sentences which it had when an export was kept, as while a parser writes it."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from treeviewer.base.errors import TreeviewerError
from treeviewer.formats.source import Source
from treeviewer.project.file import TreebankEntry
from treeviewer.treebank.problems import ProblemGroup, ProblemKind
from treeviewer.workspace.workspace import Workspace

_ALL = 10**9
_LACKING = (ProblemKind.MISSING_SENTENCE, ProblemKind.SENTENCE_CUT_SHORT, ProblemKind.ROW_CUT_SHORT)


class ReadFile(Struct, frozen=True):
    key: str
    name: str
    gaps: int
    ends_early: bool


def _count(groups: Sequence[ProblemGroup], *kinds: ProblemKind) -> int:
    return sum(group.count for group in groups if group.kind in kinds)


def _key(source: Source, gold: Source) -> str:
    """By its path from the gold, which stays when a system is renamed or the project is copied."""
    try:
        return Path(os.path.relpath(source.location, Path(gold.location).parent)).as_posix()
    except ValueError:  # On Windows, a file on another drive has no relative path.
        return source.name


def _files(workspace: Workspace) -> Iterator[ReadFile]:
    inputs, gold = workspace.inputs, workspace.gold
    alignments = {run.name: run.alignment for run in workspace.runs}

    def key(source: Source) -> str:
        return _key(source, inputs.gold)

    extras = ProblemKind.EXTRA_SENTENCE, ProblemKind.EXTRA_FILE
    extra = max((_count(one.problems, *extras) for one in alignments.values()), default=0)
    ends_early = any(one.home[-1] < 0 for one in alignments.values())
    yield ReadFile(key(inputs.gold), inputs.gold.name, extra + _count(gold.problems, *_LACKING), ends_early)
    for name, source in zip(inputs.run_names, inputs.systems, strict=True):
        if one := alignments.get(name):
            gaps = _count(one.problems + one.system.problems, *_LACKING)
            lacking = gold.parts.keys() - one.system.parts.keys()
            gaps += sum(len(gold.file_spans[file]) for file in lacking)
            yield ReadFile(key(source), source.name, gaps, bool(one.missing[-1]))
        else:  # In a table of treebanks, a file that cannot be read is left out.
            yield ReadFile(key(source), source.name, gold.sentence_count, ends_early=True)


def files_of(workspace: Workspace) -> list[ReadFile]:
    return list(_files(workspace))


def unread_files(entry: TreebankEntry) -> list[ReadFile]:
    """Those of a treebank of which nothing can be scored. Each counts as lacking all its sentences."""
    sources = [Source.of(path) for path in (*entry.systems.values(), entry.gold)]
    return [ReadFile(_key(one, sources[-1]), one.name, _ALL, ends_early=True) for one in sources]


def gaps_of(files: Sequence[ReadFile]) -> dict[str, int]:
    return {file.key: file.gaps for file in files}


def refuse_new_gaps(files: Sequence[ReadFile], before: Mapping[str, int] | None) -> None:
    """An export of format 2 has no record of its files. There, only a file that ends early is refused."""
    for file in files:
        if file.ends_early if before is None else file.gaps > before.get(file.key, 0):
            raise TreeviewerError(
                f"Sentences are missing from {file.name}, as if it were still being written. If this is "
                "intended, delete the exported file and keep the export again."
            )
