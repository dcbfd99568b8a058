"""A results section made only by kept exports."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.jobs.typesetting import compiled
from tests.support import ROOT, SAMPLES, corpus


@pytest.mark.slow
def test_the_manual_s_section_compiles(run, tmp_path, monkeypatch, qapp):
    shutil.copytree(SAMPLES, tmp_path / "samples")
    monkeypatch.chdir(tmp_path)
    blocks = dict(re.findall(r"(?s)```(\w+)\n(.*?)```", (ROOT / "docs" / "paper.md").read_text("utf-8")))
    for line in blocks["sh"].splitlines():
        outcome = run(*shlex.split(line)[1:])
        assert (outcome.status, "warning" in outcome.err) == (0, False), outcome.err
    assert all(Path(name).stem in blocks["latex"] for name in outcome.out.split())
    assert compiled(tmp_path, blocks["latex"]) == []


KEPT = """
keep {gold} {turku} {hit} --names TurkuNLP,HIT-SCIR --project p.treeviewer --table ranking -o results.tex
keep p.treeviewer --table relations --option baseline=TurkuNLP --top 10 -o relations.tex
keep p.treeviewer --table factors --option by=distance --option baseline=TurkuNLP --width column -o length.pdf
draw p.treeviewer --sentence 1 --word 14 --crop mistake --width column --no-scores --keep -o first.pdf
draw p.treeviewer --system HIT-SCIR --sentence 2 --crop mistake --width column --no-scores --keep -o next.pdf
"""
SECTION = r"""
\section{Results}
Tables~1 and~2 and Figures~1 to~3 compare two parsers of the 2018 shared task on English PUD.
\begin{table}[h]\centering\input{results}\caption{Results.}\end{table}
\begin{table}[h]\centering\input{relations}\caption{The most frequent relations.}\end{table}
\begin{figure}[h]\centering\includegraphics{length}\caption{LAS by arc length.}\end{figure}
\begin{figure}[h]\centering\includegraphics{first}\caption{A mistake of one.}\end{figure}
\begin{figure}[h]\centering\includegraphics{next}\caption{A mistake of the other.}\end{figure}
"""


@pytest.mark.slow
def test_a_section_on_two_real_parsers(run, tmp_path, monkeypatch, qapp):
    folder, names = corpus("conll2018/en_pud"), {"gold": "gold", "turku": "TurkuNLP-18", "hit": "HIT-SCIR-18"}
    files = {key: shlex.quote(str((folder / f"{name}.conllu").resolve())) for key, name in names.items()}
    official = {
        name: re.search(
            r"(?m)^LAS *\|.*?\|.*?\| *([\d.]+)", (folder / f"{name}-18.udeval.txt").read_text("utf-8")
        )[1]
        for name in ("TurkuNLP", "HIT-SCIR")
    }
    monkeypatch.chdir(tmp_path)
    for line in KEPT.format(**files).strip().splitlines():
        assert run(*shlex.split(line)).status == 0
        Path(line.split()[-1]).unlink()
    outcome = run("export", "p.treeviewer")
    assert (outcome.status, len(outcome.out.split()), outcome.err) == (0, 5, "")
    results = Path("results.tex").read_text("utf-8")
    assert rf"HIT-SCIR & \textbf{{{official['HIT-SCIR']}}}" in results
    assert f"TurkuNLP & {official['TurkuNLP']}" in results
    assert compiled(tmp_path, SECTION) == []
