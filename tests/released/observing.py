"""Describes the public interface in the terms of interface.json."""

import inspect
import json
import shlex
from functools import cache
from pathlib import Path

import pytest

import treeviewer

HERE = Path(__file__).parent
RELEASES = sorted(path.parent.name for path in HERE.glob("*/interface.json"))
FILES = {
    "GOLD": treeviewer.sample("english.gold"),
    "SYSTEM": treeviewer.sample("english.udpipe"),
    "SWAP": treeviewer.sample("english.udpipe-swap"),
    "ROLES": treeviewer.sample("roles.gold"),
    "LABELLED": treeviewer.sample("roles.labelled"),
    "TRAIN": treeviewer.sample("roles.train"),
}


def stored(release):
    return HERE / release / "stored"


@cache
def interface(release):
    return json.loads((HERE / release / "interface.json").read_text("utf-8"))


def each(part):
    """Runs a test with the `name` and what is `pinned` of each entry of this part, in every release."""
    cases = [
        pytest.param(name, pinned, id=f"{release}-{name}")
        for release in RELEASES
        for name, pinned in interface(release)[part].items()
    ]
    return pytest.mark.parametrize(("name", "pinned"), cases)


def ever(part):
    """The names that any release lists in this part."""
    return list(dict.fromkeys(name for release in RELEASES for name in interface(release).get(part, [])))


def arguments(line, folder):
    """The words of a command line, with paths for the names in FILES, for STORED/ and for OUT/."""
    treebanks = stored(RELEASES[0])  # Every release has the same.
    return [
        str(FILES.get(word, word.replace("STORED/", f"{treebanks}/").replace("OUT/", f"{folder}/")))
        for word in shlex.split(line)
    ]


def key_paths(value, path=""):
    """Every key of a JSON document, as in .systems[].metrics.LAS.f1."""
    if isinstance(value, list):
        return {found for item in value for found in key_paths(item, f"{path}[]")}
    if isinstance(value, dict):
        paths = {f"{path}.{key}": item for key, item in value.items()}
        return {*paths, *(found for inner, item in paths.items() for found in key_paths(item, inner))}
    return set()


def parameters(function):
    """Each parameter's kind and default, by its name and in order."""
    return {
        name: [one.kind.name, None if one.default is one.empty else repr(one.default)]
        for name, one in inspect.signature(function).parameters.items()
    }


@cache
def result_for(table):
    if table.startswith("role"):
        return treeviewer.compare(FILES["ROLES"], FILES["LABELLED"], FILES["ROLES"])
    if table == "treebanks":
        return treeviewer.compare(stored(RELEASES[0]) / "treebanks.treeviewer")
    return treeviewer.compare(FILES["GOLD"], FILES["SYSTEM"], FILES["SWAP"], train=FILES["TRAIN"])
