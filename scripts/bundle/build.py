"""Builds dist/treeviewer, a folder that runs without Python, for the system that this runs on, and tries it.

It needs the extra `bundle`. With --try-only, it tries the folder that is there.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
PROGRAM = ROOT / "dist" / "treeviewer" / ("treeviewer.exe" if os.name == "nt" else "treeviewer")
GOLD, SYSTEM, OTHER = (
    ROOT / "samples" / f"english.{one}.conllu" for one in ("gold", "udpipe", "udpipe-swap")
)
PRINTING = [
    ["score", GOLD, SYSTEM, "--format", "json"],
    ["findings", GOLD, SYSTEM, "--format", "json"],
    ["compare", GOLD, SYSTEM, OTHER, "--format", "json"],
]
WRITING = [
    ["draw", GOLD, SYSTEM, "--sentence", "1", "-o", "figure.pdf"],
    ["score", GOLD, SYSTEM, "--by", "gold.rel", "--chart", "chart.svg"],
    ["report", GOLD, SYSTEM, "-o", "report.html"],
    ["--sample", "--screenshot", "window.png"],
]


def build() -> None:
    command = [sys.executable, "-m", "PyInstaller", "--noconfirm", HERE / "treeviewer.spec"]
    subprocess.run(command, cwd=ROOT, check=True)


def try_out(folder: Path) -> None:
    """With no Python to be found, the bundle must print what the source prints, and write its files."""
    bare = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    bare |= {"PATH": str(folder), "TREEVIEWER_HOME": str(folder)}

    def bundled(arguments: list[str | Path]) -> bytes:
        print("Trying:", *(one for one in arguments if isinstance(one, str)), flush=True)
        return subprocess.check_output([PROGRAM, *arguments], cwd=folder, env=bare)

    for arguments in PRINTING:
        expected = subprocess.check_output([sys.executable, "-m", "treeviewer", *arguments], cwd=ROOT)
        if json.loads(bundled(arguments)) != json.loads(expected):
            sys.exit(f"The bundle's `{arguments[0]}` differs from the source's.")
    for arguments in WRITING:
        bundled(arguments)
        if (folder / arguments[-1]).stat().st_size < 2000:
            sys.exit(f"The bundle's {arguments[-1]} is all but empty.")


if __name__ == "__main__":
    if "--try-only" not in sys.argv:
        build()
    with tempfile.TemporaryDirectory() as scratch:
        try_out(Path(scratch))
    print(f"{PROGRAM} works.")
