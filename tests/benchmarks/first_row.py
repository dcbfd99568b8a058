"""How soon the window shows a row of thirty treebanks: python -m tests.benchmarks.first_row"""

import compileall
import os
import sys
import tempfile
import time

from tests.benchmarks.__main__ import measure
from tests.support import CORPUS, ROOT

FOLDERS = [CORPUS / "wide" / name for name in ("gold", "HIT-SCIR-18", "Stanford-18", "conll18-baseline")]

if __name__ == "__main__":
    compileall.compile_dir(ROOT / "treeviewer", quiet=1)
    with tempfile.TemporaryDirectory() as home:
        os.environ["TREEVIEWER_HOME"] = home
        run = measure([sys.executable, "-m", "tests.benchmarks.window", "folders", time.time(), *FOLDERS])
    print(f"window, thirty treebanks: {run.megabytes:.0f} MB\n{run.output}", end="")
