"""Reading the files of each folder as one corpus, and turning a table of treebanks into one and back."""

import os
from collections.abc import Iterable, Mapping
from itertools import accumulate
from pathlib import Path

import numpy as np

from treeviewer.alignment.joining import joined_alignment
from treeviewer.alignment.k_best import Candidates, split_candidates
from treeviewer.alignment.plausibility import refuse_gold_without_trees, warn_of_empty_scores
from treeviewer.base import progress
from treeviewer.base.errors import InputError, TreeviewerError, quoted
from treeviewer.base.records import replace
from treeviewer.formats.reading import read_treebank
from treeviewer.formats.source import Source
from treeviewer.project.file import TreebankEntry
from treeviewer.treebank.joining import joined
from treeviewer.treebank.problems import EmptyFileError, ProblemKind, ProblemLog, merged_by_folder
from treeviewer.treebank.treebank import Treebank, file_name
from treeviewer.workspace.inputs import Inputs, Run, read_files, read_training
from treeviewer.workspace.naming import stem
from treeviewer.workspace.pairing import folder_names, pair_folders, treebanks_in, unpaired_files


def with_pooling(inputs: Inputs, pool: bool) -> Inputs:
    """The same folders as one corpus, or as a table of treebanks. The systems keep their names."""
    if pool == inputs.is_pooled:
        return inputs
    options = replace(inputs.options, pool=pool or None)
    if not pool:
        entries = _entries(inputs)
        unpaired = unpaired_files([str(one.path) for one in inputs.systems], entries)
        return replace(inputs, treebanks=entries, unpaired=unpaired, options=options).at(entries[0])
    if not inputs.treebanks:
        raise TreeviewerError("Only folders can be pooled. Give a gold folder, and a folder for each system.")
    if own := [one.name for one in inputs.treebanks if one.scoring or one.name != stem(one.gold.name)]:
        raise TreeviewerError(
            f"The project gives {quoted(own[0])} its own name or scoring options, which pooling cannot "
            "keep. Open the folders themselves, and pool them."
        )
    names = inputs.all_names
    sides = [[entry.gold for entry in inputs.treebanks]] + [
        [entry.systems[name] for entry in inputs.treebanks if name in entry.systems] for name in names
    ]
    gold, *systems = (Source.of(_folder_of(files), inputs.folder) for files in sides)
    return replace(
        inputs,
        gold=gold,
        systems=tuple(systems),
        names=tuple(names),
        treebanks=(),
        chosen=(),
        unpaired=(),
        options=options,
    )


def _folder_of(files: Iterable[Path]) -> Path:
    first, *others = dict.fromkeys(file.parent for file in files)
    if others:
        raise TreeviewerError(
            f"Files in {first} and in {others[0]} cannot be pooled. "
            "Put the gold files into one folder, and each system's into another."
        )
    return first


def _entries(inputs: Inputs) -> tuple[TreebankEntry, ...]:
    gold, *folders = (str(one.path or one.name) for one in (inputs.gold, *inputs.systems))
    if not folders:
        return tuple(TreebankEntry(name, path, {}) for name, path in _files_in(inputs.gold).items())
    names = dict(zip(folder_names(folders), inputs.run_names, strict=True))
    return tuple(
        replace(entry, systems={names[folder]: file for folder, file in entry.systems.items()})
        for entry in pair_folders(gold, folders)
    )


def _files_in(folder: Source) -> dict[str, Path]:
    if files := treebanks_in(str(folder.path or folder.name)):
        return files
    raise InputError(folder.name, None, "The folder holds no treebank.", "Check the path.")


def read_pooled(inputs: Inputs) -> tuple[Treebank, tuple[Run, ...]]:
    """Each file is read and aligned as if it were opened alone. Then the results are joined."""
    folders = dict(zip(inputs.run_names, inputs.systems, strict=True))
    golds: dict[str, Treebank] = {}
    runs: dict[str, dict[str, Run]] = {name: {} for name in folders}
    log = ProblemLog(inputs.gold.name)
    for entry in progress.track(_entries(inputs), "Reading files"):
        one = replace(
            inputs,
            gold=inputs.gold.inside(entry.gold.name),
            systems=tuple(folders[name].inside(file.name) for name, file in entry.systems.items()),
            names=tuple(entry.systems),
            treebanks=(entry,),
        )
        try:
            gold, read, failures = read_files(one)
        except EmptyFileError as error:
            log.about(error.file).advise(ProblemKind.FILE_LEFT_OUT, None, "The file is empty.")
            continue
        # A corpus with a hole would have another score, so a bad file spoils all of it.
        if faults := [error for error in failures.values() if not isinstance(error, EmptyFileError)]:
            raise faults[0]
        golds[file_name(gold.file)] = gold
        for run in read if entry.systems or not folders else ():
            # Without systems, a run is the prediction that a gold file holds itself.
            runs.setdefault(run.name if folders else "", {})[file_name(gold.file)] = run
    if not golds:
        raise InputError(
            inputs.gold.name, None, "Every file is empty.", "Check that they were written in full."
        )
    gold = joined(inputs.gold.name, golds)
    gold = replace(gold, problems=gold.problems + merged_by_folder(log.groups))
    if folders:
        refuse_gold_without_trees(gold)
    elif gold.has_prediction:
        folders = {Path(inputs.gold.location).name: inputs.gold}
        runs = dict.fromkeys(folders, runs[""])
    return gold, tuple(
        _joined_run(name, folder, runs[name], gold, golds, inputs) for name, folder in folders.items()
    )


def _joined_run(
    name: str,
    folder: Source,
    runs: Mapping[str, Run],
    gold: Treebank,
    golds: Mapping[str, Treebank],
    inputs: Inputs,
) -> Run:
    if not runs:
        cause = f"No file here has both sentences and the name of a file in {gold.file}."
        raise InputError(folder.name, None, cause, "Give each system file the same name as its gold file.")
    log, options = ProblemLog(folder.name), inputs.options
    systems = {file: run.alignment.system for file, run in runs.items()}
    lists = {file: run.candidates for file, run in runs.items() if run.candidates}
    paired = {run.source.path for run in runs.values()}
    for source in (folder.inside(path.name) for path in _files_in(folder).values() if path not in paired):
        try:
            extra = read_treebank(source, is_gold=False, options=options)
        except InputError as error:
            if not isinstance(error, EmptyFileError):
                message = f"This file has no gold file and cannot be read, so it is left out. {error.cause}"
                log.about(source.name).advise(ProblemKind.FILE_LEFT_OUT, None, message)
            continue
        if options.k_best:
            lists[source.name] = split_candidates(extra.select(np.arange(1)), extra)
            extra = lists[source.name].at(0)
        systems[source.name] = extra
    alignment = joined_alignment(
        gold,
        joined(folder.name, systems),
        {file: run.alignment for file, run in runs.items()},
        strict=options.strict,
        verbatim=any(run.alignment.gold is not golds[file] for file, run in runs.items()),
    )
    warn_of_empty_scores(alignment, log)
    alignment = replace(alignment, problems=merged_by_folder(alignment.problems + log.groups))
    return Run(name, folder, alignment, _joined_lists(folder, lists) if lists else None)


def _joined_lists(folder: Source, lists: Mapping[str, Candidates]) -> Candidates:
    offsets = accumulate((one.treebank.sentence_count for one in lists.values()), initial=0)
    return Candidates(
        joined(folder.name, {file: one.treebank for file, one in lists.items()}),
        np.concatenate([one.firsts + offset for one, offset in zip(lists.values(), offsets, strict=False)]),
        np.concatenate([one.sizes for one in lists.values()]),
    )


def read_pooled_training(inputs: Inputs) -> Treebank | None:
    """The training data may be a folder too, or one file."""
    if inputs.train is None or not os.path.isdir(inputs.train.path or ""):
        return read_training(inputs)
    return read_pooled(Inputs(inputs.train, options=replace(inputs.options, strict=False, k_best=False)))[0]
