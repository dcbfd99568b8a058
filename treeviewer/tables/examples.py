"""Examples of each kind of mistake."""

import numpy as np
from msgspec import Struct

from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.analysis.mistakes.wording import cut_of, error_colour, gold_pieces, pieces
from treeviewer.base.columns import Ints
from treeviewer.query.word_table import sentence_names
from treeviewer.scoring.comparison import Comparison
from treeviewer.tables.sheets.sheet import ExampleSpan
from treeviewer.treebank.text import Stretch, stretch_of
from treeviewer.workspace.evaluation import Evaluation

_IDEAL_LENGTH = 8
_EXCERPT_WORDS = 10


class Example(Struct, frozen=True):
    sentence: int
    """Its number, from 1."""
    sent_id: str
    id: int
    text: str
    """Around the leading word, which is in square brackets. A ‖ is a break that only one file has."""
    span: ExampleSpan
    row: int
    """The word at which it opens."""


def best_examples(evaluation: Evaluation, among: Ints, kinds: Ints, each: int) -> dict[int, list[Example]]:
    """For each kind, mistakes from short sentences with little else wrong, and with both heads near.

    `kinds` has a number for every mistake.
    """
    comparison, gold, mistakes = evaluation.comparison, evaluation.gold, mistakes_of(evaluation.comparison)
    kind, word = kinds[among], mistakes.leader[among]
    sentence = gold.sentence[word]
    else_wrong = comparison.per_sentence(comparison.wrong)[sentence] - mistakes.size[among]
    heads = [
        np.where((head >= 0) & (head < len(gold)), head, word)
        for head in (comparison.gold_head[word], comparison.system_head[word])
    ]
    low, high = np.min([word, *heads], axis=0), np.max([word, *heads], axis=0)
    too_far = np.maximum(high - low + 1 - _EXCERPT_WORDS, 0)
    order = np.lexsort((np.abs(gold.lengths[sentence] - _IDEAL_LENGTH) + 4 * (else_wrong + too_far), kind))
    best = order[np.arange(len(order)) - np.searchsorted(kind[order], kind[order]) < each]
    kind, word, sentence, low, high = (values[best] for values in (kind, word, sentence, low, high))
    first, last = gold.starts[gold.sentence[low]], gold.starts[gold.sentence[high] + 1]
    start = np.clip((low + high + 2 - _EXCERPT_WORDS) // 2, word + 1 - _EXCERPT_WORDS, word)
    start = np.maximum(np.minimum(start, last - _EXCERPT_WORDS), first)
    stop = np.minimum(start + _EXCERPT_WORDS, last)
    names = sentence_names(gold).gather(sentence).to_list()
    result: dict[int, list[Example]] = {}
    for at, row in enumerate(word.tolist()):
        rows = range(start[at], stop[at])
        stretch = stretch_of(gold, rows.start, rows.stop)
        text, span = _marked(comparison, row, rows, stretch, "… " if start[at] > first[at] else "")
        text += " …" if stop[at] < last[at] else ""
        example = Example(int(sentence[at]) + 1, names[at], int(gold.position[row]), text, span, row)
        result.setdefault(int(kind[at]), []).append(example)
    return result


def _marked(
    comparison: Comparison, word: int, rows: range, stretch: Stretch, text: str
) -> tuple[str, ExampleSpan]:
    """The stretch after this text, with the word in brackets. One that was cut otherwise shows both cuts."""
    alignment, places = comparison.alignment, dict(zip(rows, stretch.spans, strict=True))
    shown = {row: stretch.text[left:right] for row, (left, right) in places.items()}
    if not comparison.aligned[word] and not comparison.missing[word]:
        cut = [row for row in gold_pieces(comparison, word) if row in rows]
        places |= dict.fromkeys(cut, (places[cut[0]][0], places[cut[-1]][1]))
        both = " → ".join(pieces(forms) for forms in cut_of(comparison, word) if forms)
        shown |= {row: both for row in rows if places[row][0] == places[word][0]}
    spans, done = {}, 0
    for row, (left, right) in places.items():
        if left >= done:  # The words of one token share its text.
            partner = alignment.partner[row]
            opens = alignment.gold.position[row] == 1
            breaks = done and (opens or (partner >= 0 and alignment.system.position[partner] == 1))
            text += " ‖ " if breaks else stretch.text[done:left]
            text += shown[row]
            span = len(text) - len(shown[row]), len(text)
        spans[row], done = span, max(done, right)
    head, system_head = int(comparison.gold_head[word]), int(comparison.system_head[word])
    colours = {head: "label"} if head == system_head else {head: "missed", system_head: "head"}
    heads = tuple(
        (*spans[row], name) for row, name in colours.items() if row in rows and comparison.aligned[word]
    )
    left, right = spans[word]
    marks = ExampleSpan(left, right + 2, error_colour(comparison, word), heads)
    return f"{text[:left]}[{text[left:right]}]{text[right:]}", marks
