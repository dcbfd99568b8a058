"""Examples of each kind of mistake."""

import numpy as np
from msgspec import Struct

from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.analysis.mistakes.kinds import kinds_of
from treeviewer.base.columns import Ints
from treeviewer.query.word_table import sentence_names
from treeviewer.treebank.text import stretches
from treeviewer.workspace.evaluation import Evaluation

_IDEAL_LENGTH = 8
_EXCERPT_WORDS = 10


class Example(Struct, frozen=True):
    sentence: int
    """Its number, from 1."""
    sent_id: str
    id: int
    text: str
    """Around the leading word, which is in square brackets."""
    span: tuple[int, int]
    """Where those brackets begin and end."""
    row: int


def best_examples(evaluation: Evaluation, among: Ints, each: int) -> dict[int, list[Example]]:
    """For each kind, mistakes from short sentences with little else wrong."""
    comparison, gold, mistakes = evaluation.comparison, evaluation.gold, mistakes_of(evaluation.comparison)
    kind, word = kinds_of(comparison).number[among], mistakes.leader[among]
    sentence = gold.sentence[word]
    else_wrong = comparison.per_sentence(comparison.wrong)[sentence] - mistakes.size[among]
    order = np.lexsort((np.abs(gold.lengths[sentence] - _IDEAL_LENGTH) + 4 * else_wrong, kind))
    best = order[np.arange(len(order)) - np.searchsorted(kind[order], kind[order]) < each]
    kind, word, sentence = kind[best], word[best], sentence[best]
    first, last = gold.starts[sentence], gold.starts[sentence + 1]
    # Towards the gold head, which is what the example has to show.
    head = np.where(gold.parent[word] >= 0, gold.parent[word], word)
    start = np.clip((word + head + 1 - _EXCERPT_WORDS) // 2, word + 2 - _EXCERPT_WORDS, word - 1)
    start = np.maximum(np.minimum(start, last - _EXCERPT_WORDS), first)
    stop = np.minimum(start + _EXCERPT_WORDS, last)
    names = sentence_names(gold).gather(sentence).to_list()
    result: dict[int, list[Example]] = {}
    for at, stretch in enumerate(stretches(gold, start, stop)):
        left, right = stretch.spans[word[at] - start[at]]
        before = ("… " if start[at] > first[at] else "") + stretch.text[:left]
        text = (
            f"{before}[{stretch.text[left:right]}]{stretch.text[right:]}{' …' if stop[at] < last[at] else ''}"
        )
        span = len(before), len(before) + right - left + 2
        row = int(word[at])
        example = Example(int(sentence[at]) + 1, names[at], int(gold.position[row]), text, span, row)
        result.setdefault(int(kind[at]), []).append(example)
    return result
