"""The results section of a multilingual paper, made only by kept exports."""

import shlex
from pathlib import Path

import pytest

from tests.jobs.typesetting import compiled
from tests.support import corpus

SYSTEMS = {"HIT-SCIR": "HIT-SCIR-18", "Stanford": "Stanford-18", "UDPipe": "conll18-baseline"}
LOW = "br_keb,fo_oft,hsb_ufal,kmr_mg,pcm_nsc"
KEPT = [
    f"--names {','.join(SYSTEMS)} --treebank-group low-resource={LOW} --project p.treeviewer "
    "--table treebanks -o scores.tex",
    "--table recurring --top 10 -o mistakes.tex",
    "--table relations-by-treebank --top 12 --width column -o relations.pdf",
]
SECTION = r"""
\section{Results}
Table~1 has three parsers of the 2018 shared task on thirty treebanks, Table~2 the mistakes of the best,
and Figure~1 the commonest relations.
\begin{table}[h]\centering\input{scores}\caption{LAS from raw text.}\end{table}
\begin{table*}[t]\centering\input{mistakes}\caption{The mistakes of HIT-SCIR that recur.}\end{table*}
\begin{figure}[t]\centering\includegraphics{relations}
\caption{LAS by relation. A dot is a treebank, hollow with under 20 words, and a stroke is the mean.}
\end{figure}
"""


@pytest.mark.slow
def test_a_section_on_thirty_treebanks(run, tmp_path, monkeypatch):
    folders = [corpus(f"wide/{name}").resolve() for name in ("gold", *SYSTEMS.values())]
    monkeypatch.chdir(tmp_path)
    for line in KEPT:
        outcome = run("keep", *(folders if line == KEPT[0] else ["p.treeviewer"]), *shlex.split(line))
        assert (outcome.status, "too wide" in outcome.err) == (0, False), outcome.err
    scores, mistakes = (Path(f"{name}.tex").read_text("utf-8") for name in ("scores", "mistakes"))
    names = [path.name.partition(".")[0].replace("_", r"\_") for path in folders[0].iterdir()]
    assert len([name for name in names if name in scores]) == 30
    assert "\\midrule\nlow-resource (5)" in scores
    assert "the mean over 30 treebanks" in mistakes
    assert compiled(tmp_path, SECTION) == []
