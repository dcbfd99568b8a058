"""Imports all that the runs need, once, in the server that forks them. It reads no file."""

import gc
import importlib
import os
import pkgutil

# The processes share the cores, and idle threads would only spin.
os.environ.update(OPENBLAS_NUM_THREADS="1", POLARS_MAX_THREADS="1")

_PROGRAM = pkgutil.walk_packages(importlib.import_module("treeviewer").__path__, "treeviewer.")
_LIBRARIES = "conllu filelock networkx scipy.sparse.csgraph scipy.special udtools".split()

for name in [*(module.name for module in _PROGRAM), *_LIBRARIES, "tests.sweep.parts"]:
    if name != "treeviewer.__main__":
        importlib.import_module(name)

gc.freeze()  # Or each process would copy the server's memory.
