"""What systems are called after their files, and which files look like runs of one system."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path, PurePath

from treeviewer.formats.compression import uncompressed_name

_EXTENSION = re.compile(r"\.(conll\w*|cupt|tab|tsv|csv|txt|md|malt|dep|out|pred|parsed)$", re.IGNORECASE)
_SEED = re.compile(r"(?i)[-_. ]?(?<![a-z])(?:seed|run|rep|trial|s)[-_= ]?\d+(?![a-z\d])")
_NUMBER = re.compile(r"(?i)([a-z]*)[-_= ]?\d+(?:\.\d+)*(?![a-z\d])")
_SETTING = re.compile(r"(?i)(epoch|step|iter|checkpoint|ckpt|layer|size|beam|dim|drop|dropout|lr|fold)s?")
"""A number after such a word is no seed: those systems make a curve."""


def stem(file: str) -> str:
    """A file's name without its extensions. Other dots belong to the name, as in `udpipe.raw`."""
    name = uncompressed_name(PurePath(file).name)
    name = (
        name
        if _EXTENSION.search(name) or not re.search(r"\.[A-Za-z]\w*$", name)
        else name.rpartition(".")[0] + ".txt"
    )
    return _EXTENSION.sub("", name) or PurePath(file).name


def _folders(file: str) -> tuple[str, ...]:
    return Path(os.path.abspath(file)).parent.parts


def numbered(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """A name that is in use gets a number."""
    used, result = set(taken), []
    for name in names:
        unique, number = name, 1
        while unique in used:
            number += 1
            unique = f"{name} ({number})"
        used.add(unique)
        result.append(unique)
    return result


def _telling(paths: set[tuple[str, ...]]) -> dict[tuple[str, ...], tuple[str, ...]]:
    """For each of several folders, the parts of its path that tell it from the others."""
    if len({path[-1] for path in paths}) == len(paths) > 1:
        return {path: path[-1:] for path in paths}
    shared = set.intersection(*map(set, paths))
    own = {path: tuple(part for part in path if part not in shared) for path in paths}
    if len(set(own.values())) == len(paths):
        return own
    start = len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*paths, strict=False))))
    return {path: path[start:] for path in paths}


def unique_names(files: Sequence[str]) -> list[str]:
    """Files of one name get the folders in which their paths differ, and in one folder a number."""
    places = defaultdict(set)
    for file in files:
        places[stem(file)].add(_folders(file))
    telling = {name: _telling(paths) for name, paths in places.items()}
    return numbered("/".join([*telling[stem(file)][_folders(file)], stem(file)]) for file in files)


def names_beside(gold: str, files: Sequence[str]) -> list[str]:
    """As `unique_names`, but files with the gold's name are called after their folders alone."""

    def short(name: str, file: str) -> str:
        if stem(file) != stem(gold) or _folders(file) == _folders(gold):
            return name
        return name.rpartition("/")[0] or _folders(file)[-1]

    return numbered(map(short, unique_names(files), files))


def _tidied(parts: Iterable[str]) -> str:
    return "/".join(filter(None, (part.strip("-_. ") for part in parts)))


def _without_a_number(pattern: str) -> list[str]:
    """With each number left out in turn, the last one first."""
    numbers = [one for one in _NUMBER.finditer(pattern) if not _SETTING.fullmatch(one[1])]
    return [_tidied((pattern[: one.end(1)] + pattern[one.end() :]).split("/")) for one in reversed(numbers)]


def _seedless(paths: Sequence[Path]) -> list[str]:
    """Each path without what is called a seed; or else without the number in which alone another differs."""
    patterns = [_tidied(_SEED.sub("", part) for part in (*one.parent.parts, stem(one.name))) for one in paths]
    lone = {one: _without_a_number(one) for one in patterns if patterns.count(one) == 1}
    shared = Counter(shorter for each in lone.values() for shorter in set(each))
    return [next((shorter for shorter in lone.get(one, ()) if shared[shorter] > 1), one) for one in patterns]


def seed_groups(files: Sequence[str]) -> dict[str, list[int]]:
    """The places of the files whose paths differ only by a seed, under a name for each such group."""
    alike = defaultdict(list)
    paths = [Path(os.path.abspath(file)) for file in files]
    for at, pattern in enumerate(_seedless(paths)):
        alike[pattern].append(at)
    names = unique_names([f"{pattern}.txt" for pattern in alike])
    found = [
        (name, places)
        for name, places in zip(names, alike.values(), strict=True)
        if len({paths[at].with_name(stem(paths[at].name)) for at in places}) == len(places) > 1
    ]
    # Of bert/pred and lstm/pred, the folders say it all.
    endings = {name.rpartition("/")[2] for name in names}
    short = (name.rpartition("/")[0] or name if len(endings) == 1 else name for name, _ in found)
    return dict(zip(numbered(short), (places for _, places in found), strict=True))
