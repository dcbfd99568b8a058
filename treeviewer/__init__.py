"""Error analysis of dependency parses.

>>> import treeviewer
>>> gold, system = treeviewer.sample("english.gold"), treeviewer.sample("english.udpipe")
>>> treeviewer.compare(gold, system).scores["LAS"].gold
696
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from treeviewer.base.errors import InputError, TreeviewerError
from treeviewer.base.forks import watch_forks as _watch_forks
from treeviewer.base.packaged import SAMPLES as _SAMPLES
from treeviewer.base.version import __version__

if TYPE_CHECKING:
    from treeviewer.api import Counts, Figure, Problem, Result, Scores, Sentence, compare, trees
else:

    def __getattr__(name: str) -> object:
        # On first use, so that `treeviewer --version` does not wait for polars.
        if name in __all__:
            return getattr(import_module("treeviewer.api"), name)
        raise AttributeError(f"module 'treeviewer' has no attribute {name!r}")


__all__ = [
    "Counts",
    "Figure",
    "InputError",
    "Problem",
    "Result",
    "Scores",
    "Sentence",
    "TreeviewerError",
    "__version__",
    "compare",
    "sample",
    "trees",
]

_watch_forks()


def __dir__() -> list[str]:
    return sorted({*__all__, *(name for name in globals() if name.startswith("__"))})


def sample(name: str) -> Path:
    """A packaged sample, such as `english.gold` or `english.udpipe`."""
    names = sorted(path.stem for path in _SAMPLES.glob("*.conllu"))
    if name not in names:
        raise TreeviewerError(f"There is no sample {name!r}. There are: {', '.join(names)}.")
    return _SAMPLES / f"{name}.conllu"
