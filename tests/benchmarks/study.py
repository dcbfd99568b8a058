"""Thirty treebanks by three systems, beside the official scorer on each pair."""

import json
import lzma
import re
import shutil
import sys
from pathlib import Path

from tests.support import CORPUS

WIDE = CORPUS / "wide"
TREEVIEWER = [sys.executable, "-m", "treeviewer"]
_WORD = re.compile(r"(?m)^(\d[^\t\n]*\t[^\t\n]+\t[^\t\n]+)")


def unpacked(folder):
    """The gold's folder, and then the systems'."""
    for path in WIDE.glob("*/*.conllu.xz"):
        target = folder / path.parent.name / path.stem
        target.parent.mkdir(parents=True, exist_ok=True)
        with lzma.open(path) as source, target.open("wb") as plain:
            shutil.copyfileobj(source, plain)
    return sorted(folder.iterdir(), key=lambda one: (one.name != "gold", one.name))


def speed(folder, measure):
    gold, *systems = folders = unpacked(folder / "wide")
    table = measure([*TREEVIEWER, "score", *folders], 3)
    print(f"the table of three systems: {table.seconds:.1f} s, {table.megabytes:.0f} MB", flush=True)
    for count in (1, 3):
        files = folders[: count + 1]
        scored = table if count == 3 else measure([*TREEVIEWER, "score", *files])
        found = measure([*TREEVIEWER, "findings", *files])
        print(
            f"    findings, with {count} of them: {found.seconds:.1f} s, {found.megabytes:.0f} MB; "
            f"{found.seconds / scored.seconds:.1f} times the time of scoring",
            flush=True,
        )
    rows = json.loads(measure([*TREEVIEWER, "score", *folders, "--format", "json"]).output)["treebanks"]
    seconds = 0
    for row in rows:
        for system, cell in zip(systems, row["systems"], strict=True):
            pair = (side / f"{row['name']}.conllu" for side in (gold, system))
            official = measure([Path(sys.executable).parent / "udeval", "-c", *pair])
            seconds += official.seconds
            las = re.search(r"(?m)^LAS *\| *(\d+)", official.output)
            assert int(las[1]) == cell["metrics"]["LAS"]["correct"], row["name"]
    print(f"    udeval on each pair: {seconds:.1f} s; {seconds / table.seconds:.1f} times our time")


def memory(folder, measure):
    """Each copy has letters of its own, so that the dictionaries of text grow as with real treebanks."""
    copies = []
    for side in unpacked(folder / "wide"):
        copies.append(folder / "wider" / side.name)
        copies[-1].mkdir(parents=True, exist_ok=True)
        for path in side.iterdir():
            parts = _WORD.split(path.read_text("utf-8"))
            words = "\n".join(parts[1::2])
            for copy in range(10):
                parts[1::2] = words.translate(_shifted(copy)).split("\n")
                (copies[-1] / f"{path.stem}_{copy}.conllu").write_text("".join(parts), "utf-8")
    for command in ("score", "findings"):
        run = measure([*TREEVIEWER, command, *copies])
        print(f"{command} on 300 treebanks: {run.seconds:.1f} s, {run.megabytes:.0f} MB", flush=True)


def _shifted(steps):
    table = {}
    for letters in ("abcdefghijklmnopqrstuvwxyz", "абвгдежзийклмнопрстуфхцчшщъыьэюя"):
        for case in (letters, letters.upper()):
            table |= str.maketrans(case, case[steps:] + case[:steps])
    return table
