"""Every command and every layout gives a result."""

import json
import math
import shlex
from pathlib import Path
from xml.etree import ElementTree

import treeviewer
from tests.sweep.running import Run, command
from tests.sweep.treebanks import Contents, sentence_lengths
from treeviewer.cli.main import BAD_INPUT
from treeviewer.diagram.layouts.registry import LAYOUTS

LINES = [
    "score GOLD SYSTEMS --format FORMAT",
    "score GOLD SYSTEM --by feats.Aspect --format FORMAT",
    "score GOLD SYSTEM --where gold.misc.Absent=Yes --format FORMAT",
    "score GOLD SYSTEMS --relation obl,aux:pass --by sentence.length_bin --format FORMAT",
    "findings GOLD SYSTEMS",
    "findings GOLD SYSTEM --relation obl",
    "compare GOLD SYSTEMS --relation obl --format FORMAT",
    "errors GOLD SYSTEM --format FORMAT",
    "errors GOLD SYSTEM --trees --sample 20",
    "search GOLD --where gold.feats.Absent=Yes --format FORMAT",
    "search GOLD SYSTEM --where gold.child(rel=case) --by lemma --format FORMAT",
    "review GOLD --format FORMAT",
    "review GOLD SYSTEMS --format FORMAT",
    "compare GOLD SYSTEMS --format FORMAT",
    "draw GOLD SYSTEM --sentence LONGEST -o -",
    "keep GOLD SYSTEM --project p.treeviewer --table relations -o table.tex && export p.treeviewer",
    "report GOLD SYSTEM -o report.html",
    "correct GOLD SYSTEM --take error=label -o corrected.conllu && score corrected.conllu SYSTEM",
    "suspects GOLD SYSTEM --gold GOLD --format FORMAT",
    "setup completion bash",
    "GOLD --sentence LONGEST --screenshot window.png",
]
"""Words in capitals are filled in, some by chance. Commands joined by && share a process."""

REFUSED = {"roles score GOLD SYSTEM": "semantic roles", "roles label GOLD SYSTEM -o out.conllu": "roles"}
"""What these files cannot answer, and words of the message that says so."""

_FIGURE_FORMATS = ["svg", "pdf", "png", "tex"]
_STARTS = {".pdf": b"%PDF", ".png": b"\x89PNG"}


def command_runs(treebank):
    lines = [Run(line, _check_line, treebank, (line,)) for line in (*LINES, *REFUSED)]
    return [*lines, Run("--relation", _check_relation, treebank)]


def _check_relation(treebank, rng):
    """Each system's LAS of a relation is that relation's row in its own table."""
    files, systems = [treebank.gold, *treebank.systems.values()], list(treebank.systems.values())
    relation = rng.choice(sorted(set(Contents.of(treebank.gold).relations)))
    scored = json.loads(command("score", *map(str, files), "--relation", relation, "--format", "json")[1])
    for path, found in zip(systems, scored["systems"], strict=True):
        rows = treeviewer.compare(treebank.gold, path).analysis("relations").to_dicts()
        row, las = next(row for row in rows if row["key"] == relation), found["metrics"]["LAS"]
        for name in ("gold", "system", "precision", "recall", "f1"):
            if las["f1"] is not None and not math.isclose(las[name] or 0, row[name] or 0):
                yield f"--relation {relation} gives {path} the {name} {las[name]}, not {row[name]}"


def layout_runs(treebank):
    return [Run(layout, _check_layout, treebank, (layout,)) for layout in LAYOUTS]


def _check_layout(treebank, rng, layout):
    for sentence, kind in zip(("LONGEST", "ANY"), rng.sample(_FIGURE_FORMATS, 2), strict=True):
        line = f"draw GOLD SYSTEM --layout {layout} --sentence {sentence} -o figure.{kind}"
        yield from _check_line(treebank, rng, line)


def _check_line(treebank, rng, line):
    lengths = sentence_lengths(treebank.gold)
    values = {
        "GOLD": [treebank.gold],
        "SYSTEMS": treebank.systems.values(),
        "SYSTEM": [rng.choice(list(treebank.systems.values()))],
        "FORMAT": [rng.choice(["text", "json", "csv", "markdown", "latex"])],
        "LONGEST": [lengths.index(max(lengths)) + 1],
        "ANY": [rng.randint(1, len(lengths))],
    }
    for part in line.split(" && "):
        arguments = [str(value) for word in part.split() for value in values.get(word, [word])]
        if fault := _fault_of(arguments, REFUSED.get(line)):
            yield f"treeviewer {shlex.join(arguments)}: {fault}"


def _fault_of(arguments, refusal):
    status, out, err = command(*arguments)
    if refusal:
        return None if status == BAD_INPUT and refusal in err else f"not refused: exit {status}, {err}"
    if status or "Traceback" in err:
        return f"exit {status}, {err}"
    if "json" in arguments:
        json.loads(out, parse_constant=_refuse_constant)
    if arguments[-2] in ("-o", "--screenshot") and arguments[-1] != "-":
        path = Path(arguments[-1])
        if path.suffix == ".svg":
            ElementTree.parse(path)
        content = path.read_bytes()
        return None if content and content.startswith(_STARTS.get(path.suffix, b"")) else "a broken file"
    return None if out.strip() or arguments[0] in ("keep", "export") else "nothing is printed"


def _refuse_constant(name):
    raise ValueError(f"{name} is not JSON")
