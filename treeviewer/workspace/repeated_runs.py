"""A run that counts twice in a group, and so makes the group's deviation too small."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.base.files import same_file
from treeviewer.formats.source import Source
from treeviewer.treebank.problems import ProblemGroup, ProblemKind, ProblemLog
from treeviewer.treebank.treebank import Treebank

Groups = Mapping[str, Sequence[str]]


def _pairs(groups: Groups, known: Mapping[str, object]) -> Iterator[tuple[str, str, str]]:
    for group, runs in groups.items():
        for first, second in combinations([run for run in runs if run in known], 2):
            yield group, first, second


def refuse_repeated_files(groups: Groups, sources: Mapping[str, Source]) -> None:
    for group, first, second in _pairs(groups, sources):
        one, other = sources[first], sources[second]
        if one.path and other.path and same_file(one.path, other.path):
            raise TreeviewerError(
                f"The group {quoted(group)} has the file {other.name} more than once. Name each run once."
            )


def equal_runs(groups: Groups, outputs: Mapping[str, Treebank]) -> list[ProblemGroup]:
    """Different files with the same content. A small test set may have them by chance, so they are kept."""
    logs: dict[str, ProblemLog] = {}
    for group, first, second in _pairs(groups, outputs):
        one, other = (outputs[run].words.drop("line") for run in (first, second))
        if second not in logs and one.equals(other):
            log = logs[second] = ProblemLog(outputs[second].file)
            log.advise(
                ProblemKind.EQUAL_RUNS,
                None,
                f"This run of the group {quoted(group)} is equal to {first}. "
                "If it is a copy, leave it out: it makes the deviation too small.",
            )
    return [problem for log in logs.values() for problem in log.groups]
