"""What the training file has of one word's arc, in words and with links to its sentences."""

from typing import Any

from treeviewer.analysis.training.precedents import Precedent, Precedents, find_precedents
from treeviewer.analysis.training.wording import situation_text
from treeviewer.base.errors import counted
from treeviewer.base.records import replace
from treeviewer.query.link import Link
from treeviewer.tables.training import training_link
from treeviewer.treebank.treebank import Treebank
from treeviewer.workspace.evaluation import Evaluation


def precedents_at(evaluation: Evaluation, row: int) -> Precedents | None:
    """Of a gold word, where there is a training file to compare with.

    The system's label is counted only under the right head: for a wrong head, such counts mislead.
    """
    comparison, train = evaluation.comparison, evaluation.snapshot.train
    if train is None or row >= len(evaluation.gold):
        return None
    other = None
    if comparison.right_head[row] and not comparison.right[row]:
        other = evaluation.column("system.rel")[row]
    return find_precedents(evaluation.training, train, row, other)


def brief(found: Precedents) -> str:
    """For a link under the explanation."""
    if not found.sentences:
        return "the training file has no such arc"
    if found.system is None:
        return "examples from training"
    return f"training has {', '.join(f'{one.label} {one.sentences:,}' for one in found.shown)}"


def in_words(found: Precedents) -> str:
    situation = situation_text(found.situation)
    if not found.sentences:
        labels = " or ".join(one.label for one in found.shown)
        return f"For {situation}, the training file never has {labels}."
    counts = (f"{one.label} in {counted(one.sentences, 'sentence')}" for one in found.shown)
    return f"For {situation}, the training file has {' and '.join(counts)}."


def link_of(found: Precedents, one: Precedent, word: int | None = None) -> Link:
    return replace(training_link({**found.situation, "label": one.label}), word=word)


def precedents_json(found: Precedents, train: Treebank) -> dict[str, Any]:
    def example(word: int) -> dict[str, Any]:
        sentence = int(train.sentence[word])
        return {
            "sentence": sentence + 1,
            "sent_id": train.sent_ids[sentence],
            "id": int(train.position[word]),
            "text": train.texts[sentence],
        }

    def record(one: Precedent) -> dict[str, Any]:
        return {
            "label": one.label,
            "sentences": one.sentences,
            "query": link_of(found, one).query,
            "examples": list(map(example, one.examples)),
        }

    return {
        "text": in_words(found),
        "gold": record(found.gold),
        "system": None if found.system is None else record(found.system),
    }
