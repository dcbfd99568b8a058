"""What many tests need: the corpus, and small treebanks written in a line."""

import os
from functools import cache
from pathlib import Path

import pytest

from treeviewer.comparison.aligning import align
from treeviewer.comparison.scoring import Scoring
from treeviewer.comparison.table import Comparison
from treeviewer.formats.reading import read_treebank
from treeviewer.formats.source import Source

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ROOT / "samples"
CASES = ROOT / "tests" / "cases"
CORPUS = Path(os.environ.get("TREEVIEWER_CORPUS", ROOT.parent / "shared" / "corpus"))


def corpus(name):
    """A file of the test corpus, which is other people's data and so not part of the project."""
    path = CORPUS / name
    if not path.exists():
        pytest.skip("the test corpus is absent; TREEVIEWER_CORPUS names its folder")
    return path


def conllu(*sentences):
    """Each sentence is its words as form/head/label, or form/head/label/upos/feats."""
    lines = []
    for sentence in sentences:
        for number, word in enumerate(sentence.split(), 1):
            form, head, label, upos, feats = [*word.split("/"), "_", "_"][:5]
            lines.append("\t".join([str(number), form, "_", upos, "_", feats, head, label, "_", "_"]))
        lines.append("")
    return "\n".join(lines) + "\n"


@cache
def _read_file(path, is_gold):
    return read_treebank(Source.of(path), is_gold=is_gold)


def read(content, is_gold=True):
    """A treebank from a path or from text."""
    if isinstance(content, Path):
        return _read_file(content, is_gold)
    return read_treebank(Source.from_text(content, "gold" if is_gold else "system"), is_gold=is_gold)


def compare(gold, system, **scoring):
    return Comparison(align(read(gold), read(system, is_gold=False)), Scoring(**scoring))
