"""A page with an ACL paper's measures."""

import re
import shutil
import subprocess

import pytest

PREAMBLE = r"""\documentclass[11pt,a4paper,twocolumn]{article}
\usepackage[T1]{fontenc}\usepackage{lmodern}\usepackage{booktabs,graphicx}
\setlength{\textwidth}{16cm}\setlength{\columnsep}{0.6cm}\setlength{\oddsidemargin}{0cm}
\setlength{\textheight}{24.7cm}\setlength{\topmargin}{-1.3cm}
\begin{document}
"""


def compiled(folder, body):
    """Gives pdfLaTeX's complaints of what is too wide or too tall."""
    if not shutil.which("pdflatex"):
        pytest.skip("pdfLaTeX is not installed")
    (folder / "paper.tex").write_text(PREAMBLE + body + "\n\\end{document}\n", "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]
    return re.findall(r"(?:Overfull \\[hv]box|Float too large).*\n.*", done.stdout)
