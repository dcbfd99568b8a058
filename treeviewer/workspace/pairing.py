"""The treebanks in a folder, and which file of a system's folder goes with which gold file."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from treeviewer.base.errors import InputError
from treeviewer.formats.compression import uncompressed_name
from treeviewer.formats.reading import holds_trees
from treeviewer.formats.registry import has_reader_suffix
from treeviewer.formats.source import Source
from treeviewer.project.file import TreebankEntry
from treeviewer.workspace.naming import stem, unique_names

_HOUSEKEEPING = re.compile(r"(?i)\.|readme|licen[sc]e")
_JSON_OR_XML = re.compile(r"(?i)\.(jsonl?|ndjson|xml)$")
_OTHER_SUFFIX = re.compile(r"(?i)\.(md|log|py|sh|treeviewer|pdf|png)$")


def _may_be_treebank(path: Path) -> bool:
    needs_look = _JSON_OR_XML.search(uncompressed_name(path.name))
    return _has_fitting_name(path.name) and (not needs_look or holds_trees(Source.of(path)))


def _has_fitting_name(name: str) -> bool:
    return not _HOUSEKEEPING.match(name) and (has_reader_suffix(name) or not _OTHER_SUFFIX.search(name))


def _files(folder: str) -> dict[str, list[Path]]:
    """A folder's treebanks, by their names without extensions."""
    try:
        paths = sorted(Path(os.path.abspath(folder)).iterdir())
    except OSError as error:
        cause = f"This is not a readable folder ({error.strerror})."
        raise InputError(folder, None, cause, "With a gold folder, give a folder for each system.") from error
    files: dict[str, list[Path]] = {}
    for path in paths:
        if path.is_file() and _may_be_treebank(path):
            files.setdefault(stem(path.name), []).append(path)
    return files


def _only(namesakes: list[Path]) -> Path:
    # Where raw text lies beside a treebank of the same name, the treebank is meant.
    treebanks = [path for path in namesakes if ".txt" not in path.suffixes[-2:]] or namesakes
    # The same holds where it lies beside the JSON from which it was made.
    in_columns = [path for path in treebanks if not _JSON_OR_XML.search(uncompressed_name(path.name))]
    first, *others = in_columns or treebanks
    if others:
        cause = f"{others[0].name} is in the same folder, and either file could be meant."
        raise InputError(str(first), None, cause, "Move or rename the file that you do not want.")
    return first


def _code(name: str) -> str:
    """A treebank's code, as in en_ewt-ud-test."""
    return re.split(r"[-.]", name)[0]


def folder_names(folders: Sequence[str]) -> list[str]:
    return unique_names([os.path.abspath(folder) + ".txt" for folder in folders])


def pair_folders(gold: str, systems: Sequence[str]) -> tuple[TreebankEntry, ...]:
    """Files pair up by their names without extensions, or else by the start of those, if that is unique."""
    golds = _files(gold)
    names = folder_names(systems)
    outputs = {name: _files(folder) for name, folder in zip(names, systems, strict=True)}

    def partner(name: str, files: dict[str, list[Path]]) -> Path | None:
        alike = [[other for other in side if _code(other) == _code(name)] for side in (golds, files)]
        found = files.get(name) or (files[alike[1][0]] if len(alike[0]) == len(alike[1]) == 1 else None)
        return _only(found) if found else None

    entries = tuple(
        TreebankEntry(
            name,
            _only(paths),
            {system: file for system, files in outputs.items() if (file := partner(name, files))},
        )
        for name, paths in sorted(golds.items())
    )
    if not any(entry.systems for entry in entries):
        cause = "No file here has the same name as a file in a system's folder."
        raise InputError(gold, None, cause, "Give each system file the same name as its gold file.")
    return entries


def unpaired_files(systems: Sequence[str], entries: Sequence[TreebankEntry]) -> tuple[Path, ...]:
    """The files in the systems' folders that belong to no gold file."""
    paired = {path for entry in entries for path in entry.systems.values()}
    namesakes = (paths for folder in systems for paths in _files(folder).values())
    return tuple(paths[0] for paths in namesakes if paired.isdisjoint(paths))


def treebanks_in(folder: str) -> dict[str, Path]:
    return {name: _only(paths) for name, paths in sorted(_files(folder).items())}


def candidates_in(folder: Path) -> list[Path]:
    """The files that may be treebanks by their names. None is opened, so this can be asked often."""
    with suppress(OSError):
        return sorted(path for path in folder.iterdir() if _has_fitting_name(path.name))
    return []
