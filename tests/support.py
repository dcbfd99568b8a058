"""What many tests need: the corpus, and small treebanks written in a line."""

import io
import os
from functools import cache
from pathlib import Path

import pytest

from treeviewer.alignment.build import align
from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.base.options import options_of
from treeviewer.formats.reading import read_treebank
from treeviewer.formats.source import Source
from treeviewer.scoring.comparison import Comparison
from treeviewer.scoring.metrics import Scorer
from treeviewer.scoring.options import Scoring
from treeviewer.workspace.opening import Opening

CHOICES = {name: option.choices for name, option in options_of(Scoring).items() if option.choices}
ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ROOT / "samples"
FAULTS = ROOT / "tests" / "faults"
CASES = ROOT / "tests" / "cases"
CORPUS = Path(os.environ.get("TREEVIEWER_CORPUS", ROOT.parent / "shared" / "corpus"))


def corpus(name):
    """A file of the test corpus, which is other people's data and so not part of the project."""
    path = CORPUS / name
    if not path.exists():
        pytest.skip("the test corpus is absent; TREEVIEWER_CORPUS names its folder")
    return path


def random_heads(rng, size):
    """A random tree, as the head of each word ID. The root comes first."""
    order = rng.sample(range(1, size + 1), size)
    return {word: rng.choice(order[:at]) if at else 0 for at, word in enumerate(order)}


def listed_count(evaluation, query, key):
    """What a column with this key counts of a query's words: mistakes, or else the words."""
    selection = evaluation.select(query)
    if key == "mistakes":
        return len(set(mistakes_of(evaluation.comparison).number[selection.rows].tolist()) - {-1})
    return selection.count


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


def compare(gold, system, strict=False, **scoring):
    alignment = align(read(gold), read(system, is_gold=False), strict=strict)
    return Comparison(alignment, Scoring(**scoring), strict=strict)


def workspace(gold, *systems, train=None, **scoring):
    """From paths or from text."""

    def source(content, name):
        return Source.of(content) if isinstance(content, Path) else Source.from_text(content, name)

    sources = [source(system, f"system{number}") for number, system in enumerate(systems, 1)]
    return Opening(source(gold, "gold"), sources, train and source(train, "train"), scoring=scoring).load()


def sample(name):
    return SAMPLES / f"{name}.conllu"


def blocks(path):
    """A file's sentences as texts, each with its blank line."""
    return [block + "\n\n" for block in path.read_text("utf-8").strip("\n").split("\n\n")]


def with_cells(text, change):
    """The text with every row's list of cells passed through a function."""
    lines = ("\t".join(change(line.split("\t"))) if line[:1].isdigit() else line for line in text.split("\n"))
    return "\n".join(lines)


def official(gold, system):
    """The official scorer's correct, gold and system counts for two texts."""
    from udtools import udeval

    options = dict.fromkeys(
        "no_gapping no_shared_parents_in_coordination no_shared_dependents_in_coordination no_control "
        "no_external_arguments_of_relative_clauses no_case_info no_empty_nodes multiple_roots_okay".split(),
        False,
    )
    files = (udeval.load_conllu(io.StringIO(text), "text", options) for text in (gold, system))
    return {name: (s.correct, s.gold_total, s.system_total) for name, s in udeval.evaluate(*files).items()}


def counts(comparison, names=None):
    return {name: (c.correct, c.gold, c.system) for name, c in Scorer(comparison).all(names=names).items()}
