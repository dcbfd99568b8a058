"""How soon the window shows a row of thirty treebanks: python -m tests.benchmarks.first_row"""

import compileall
import os
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.__main__ import measure
from tests.benchmarks.study import unpacked
from tests.support import ROOT

if __name__ == "__main__":
    compileall.compile_dir(ROOT / "treeviewer", quiet=1)
    with tempfile.TemporaryDirectory() as home:
        os.environ["TREEVIEWER_HOME"] = home
        folders = unpacked(Path(home) / "wide")
        for _ in range(3):
            run = measure([sys.executable, "-m", "tests.benchmarks.window", "folders", time.time(), *folders])
            print(f"window, thirty treebanks: {run.megabytes:.0f} MB\n{run.output}", end="", flush=True)
