"""`compare`, which reads the files or objects that a script names and gives a `Result`."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from treeviewer.api.result import Result
from treeviewer.base.errors import TreeviewerError
from treeviewer.base.forks import require_threads
from treeviewer.base.options import values_in
from treeviewer.formats.objects import as_source
from treeviewer.formats.reading import ReadOptions
from treeviewer.project.file import is_project
from treeviewer.query.relation_filter import relation_query
from treeviewer.scoring.options import Scoring
from treeviewer.workspace.opening import Opening


def _column_list(columns: object) -> str | None:
    if isinstance(columns, list | tuple):
        return ",".join(str(name or "_") for name in columns)
    return None if columns is None else str(columns)


def compare(
    gold: object,
    *systems: object,
    names: Sequence[str] = (),
    sides: Sequence[str] = (),
    groups: Mapping[str, Sequence[object]] | None = None,
    punct: str | None = None,
    mwe: str | None = None,
    mwe_relations: Sequence[str] | None = None,
    labels: str | None = None,
    ignore_case: bool | None = None,
    sentences: str | None = None,
    exclude: str | None = None,
    convert: str | None = None,
    strict: bool = False,
    input_format: str | None = None,
    columns: str | Sequence[str] | None = None,
    gold_columns: str | Sequence[str] | None = None,
    encoding: str | None = None,
    gold_encoding: str | None = None,
    train: object = None,
    k_best: bool = False,
    pool: bool | None = None,
    treebank: str | Sequence[str] | None = None,
    treebank_groups: Mapping[str, Sequence[str]] | None = None,
    relation: str | Sequence[str] | None = None,
) -> Result:
    """Compare systems with gold. The options are the command line's, and default to the official scorer's.

    Each of `gold`, `systems` and `train` is a path, a string of several lines, a `conllu` token list,
    a spaCy or Stanza document, or a list of such trees. `gold` may also be the path of a project.
    `groups` has further systems by their names, each a list of runs, such as seeds.
    `sides` has neutral names for the gold and the system, such as two annotators.
    With folders, or a project that lists treebanks, the result is of all, or of those that `treebank` names.
    `treebank_groups` has lists of treebanks by their names, and each gets an average of its own.
    With `pool`, the files of each folder are one corpus.
    `relation` narrows the result to the words with one of these relations in either tree.
    """
    columns, gold_columns = _column_list(columns), _column_list(gold_columns)
    scoring, reading = values_in(locals(), Scoring), values_in(locals(), ReadOptions)
    require_threads()
    if isinstance(names, str):
        raise TreeviewerError("Give `names` as a list with a different name for each system.")
    if not isinstance(sides, list | tuple):
        raise TreeviewerError("Give `sides` as a list of two names, the gold's first.")
    groups = groups or {}
    if not isinstance(groups, Mapping) or not all(isinstance(runs, list | tuple) for runs in groups.values()):
        raise TreeviewerError("Give `groups` as a dictionary with a list of runs for each name.")
    treebank_groups = treebank_groups or {}
    if not isinstance(treebank_groups, Mapping) or not all(
        isinstance(members, list | tuple) for members in treebank_groups.values()
    ):
        raise TreeviewerError(
            "Give `treebank_groups` as a dictionary with a list of treebanks for each name."
        )
    opening = Opening(
        os.fspath(gold)
        if isinstance(gold, str | Path) and (is_project(gold) or os.path.isdir(gold))
        else as_source(gold, "gold"),
        [as_source(system, "system") for system in systems],
        None if train is None else as_source(train, "train"),
        ReadOptions(**reading),
        scoring,
        treebank,
        names=tuple(names),
        sides=tuple(sides),
        treebank_groups=treebank_groups,
        groups={
            name: [as_source(run, f"{name} run {number}") for number, run in enumerate(runs, 1)]
            for name, runs in groups.items()
        },
    )
    return Result(opening.load(), query=relation_query(relation))
