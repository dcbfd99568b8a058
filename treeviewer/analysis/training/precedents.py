"""The arcs of a training file that are most like one gold arc."""

from collections.abc import Mapping

import polars as pl
from msgspec import Struct

from treeviewer.analysis.training.evidence import TrainingEvidence
from treeviewer.analysis.training.keys import K0, K3, KEYS, having
from treeviewer.treebank.treebank import Treebank

_EXAMPLES = 2
_ENOUGH, _ENOUGH_OF_A_PAIR = 3, 2
"""The sentences that two labels must have together before their counts are set side by side."""
_SHORTEST = 50
"""Of so many sentences, the examples are the first with different texts."""


class Precedent(Struct, frozen=True):
    """The training words in a situation that have one label."""

    label: str
    sentences: int
    examples: list[int]
    """Words of the training file, in its shortest such sentences."""


class Precedents(Struct, frozen=True):
    situation: Mapping[str, str | None]
    """The values of the key that was matched."""
    gold: Precedent
    system: Precedent | None

    @property
    def shown(self) -> list[Precedent]:
        return [self.gold, self.system] if self.system else [self.gold]

    @property
    def sentences(self) -> int:
        return sum(one.sentences for one in self.shown)


def find_precedents(
    evidence: TrainingEvidence, train: Treebank, word: int, other: str | None
) -> Precedents | None:
    """With `other`, that label is counted beside the gold's. Punctuation has no precedents."""
    own = evidence.gold.filter(pl.col("row") == word)
    if evidence.obstacle or own.is_empty():
        return None
    values, tried = own.row(0, named=True), []
    for key in KEYS:
        situation = {name: values[name] for name in key}
        alike = having(evidence.train, situation)
        found = Precedents(
            situation,
            _labelled(alike, values["label"], train),
            None if other is None else _labelled(alike, other, train),
        )
        if found.sentences >= (1 if other is None else _ENOUGH_OF_A_PAIR if key == K0 else _ENOUGH):
            return found
        tried.append(found)
    # Too few for a comparison, but "none" would be false. Where there is none, the widest key says most.
    return next((found for found in tried if found.sentences), tried[KEYS.index(K3)])


def _labelled(alike: pl.DataFrame, label: str, train: Treebank) -> Precedent:
    words = having(alike, {"label": label}).unique("sentence", keep="first", maintain_order=True)
    lengths = train.lengths[words["sentence"].to_numpy()]
    shortest = words.with_columns(length=lengths).sort("length", "row").head(_SHORTEST)
    by_text: dict[tuple[str, ...], int] = {}
    for row, sentence in shortest.select("row", "sentence").iter_rows():
        span = train.span(sentence)
        by_text.setdefault(tuple(train.words["form"][span.start : span.stop]), row)
        if len(by_text) == _EXAMPLES:
            break
    return Precedent(label, words.height, list(by_text.values()))
