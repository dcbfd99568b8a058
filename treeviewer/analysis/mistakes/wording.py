"""Words, phrases and arcs as an explanation names them. All of it is read off the two trees."""

from itertools import groupby, pairwise

import numpy as np

from treeviewer.base.columns import Ints
from treeviewer.scoring.comparison import Comparison, Side
from treeviewer.treebank.text import stretch_of

_QUOTED_WORDS = 7
_LONGEST_FORM = 40


def form_of(comparison: Comparison, row: int) -> str:
    side = comparison.gold if comparison.in_gold[row] else comparison.system
    return str(side.trees.words["form"][int(side.word[row])])


def label_of(side: Side, row: int) -> str:
    """As its arc shows it."""
    return str(side.trees.words["deprel"][int(side.word[row])])


def _short(form: str) -> str:
    return form if len(form) <= _LONGEST_FORM else f"{form[:20]}…{form[-10:]}"


def _in_quotes(text: str) -> str:
    """A quotation mark could not be made out beside another, so it gets brackets. An apostrophe can."""
    is_plain = text.strip("'`‘’") and text == text.strip('"“”„')
    return f"“{text}”" if is_plain else f"[{text}]"


def pieces(forms: list[str]) -> str:
    """Words with the cuts between them."""
    return " | ".join(map(_short, forms if len(forms) <= _QUOTED_WORDS else [*forms[:3], "…", *forms[-3:]]))


def quoted_pieces(forms: list[str]) -> str:
    return _in_quotes(pieces(forms))


def names_of(comparison: Comparison, word: int, *others: int) -> list[str]:
    """Each row in quotes, or nothing for a root. Two that look alike get their gold IDs."""
    forms = {row: form_of(comparison, row) for row in (word, *others) if row >= 0}

    def name(row: int) -> str:
        text = _in_quotes(_short(forms[row]))
        if comparison.sentence[row] != comparison.sentence[word]:
            return f"{text} in another sentence"
        is_twin = list(forms.values()).count(forms[row]) > 1 and comparison.in_gold[row]
        return f"{text} (word {comparison.alignment.gold.position[row]})" if is_twin else text

    return [name(row) if row >= 0 else "" for row in (word, *others)]


def quoted_phrase(comparison: Comparison, rows: list[int], word: int) -> str:
    """Words of one gold sentence, as its text has them. A long phrase keeps its ends, and its own word.

    Of a multiword token that is only partly among them, the words are given.
    """
    gold = comparison.alignment.gold
    sentence = gold.span(int(gold.sentence[word]))
    stretch = stretch_of(gold, sentence.start, sentence.stop)
    spans = dict(zip(sentence, stretch.spans, strict=True))
    parts: list[tuple[list[int], str]] = []
    for (left, right), group in groupby(rows, spans.__getitem__):
        words = list(group)
        if len(words) == stretch.spans.count((left, right)):
            parts.append((words, stretch.text[left:right]))
        else:
            parts += [([row], form_of(comparison, row)) for row in words]
    if len(parts) > _QUOTED_WORDS:
        parts = [*parts[:2], *(part for part in parts[2:-2] if word in part[0]), *parts[-2:]]
    text = _short(parts[0][1])
    for (before, _), (words, form) in pairwise(parts):
        is_joined = spans[before[-1]][1] == spans[words[0]][0]
        text += " … " if words[0] > before[-1] + 1 else "" if is_joined else " "
        text += _short(form)
    return _in_quotes(text)


def _subtree(heads: Ints, row: int, sentence: range) -> set[int]:
    below: dict[int, list[int]] = {}
    for word, head in zip(sentence, heads[sentence.start : sentence.stop].tolist(), strict=True):
        if word != row:  # So a cycle ends here.
            below.setdefault(head, []).append(word)
    found = [row]
    for word in found:
        found += below.get(word, [])
    return set(found)


def phrase_of(comparison: Comparison, row: int, *, in_both: bool = False) -> list[int]:
    """A word's gold subtree without the punctuation at its ends; of the root, the word alone.

    With `in_both`, only the words that the system has under it too.
    """
    if comparison.gold_head[row] < 0:
        return [row]
    sentence = comparison.alignment.gold.span(int(comparison.sentence[row]))
    rows = _subtree(comparison.gold_head, row, sentence)
    rows &= _subtree(comparison.system_head, row, sentence) if in_both else rows
    words = [at for at in rows if at == row or label_of(comparison.gold, at).lower() not in ("punct", "p")]
    first, last = min(words), max(words)
    return sorted(at for at in rows if first <= at <= last)


def gold_pieces(comparison: Comparison, row: int) -> range:
    """The unaligned gold words around an unaligned one, within its sentence."""
    sentence = comparison.alignment.gold.span(int(comparison.sentence[row]))
    is_cut = ~(comparison.aligned[sentence] | comparison.missing[sentence])
    bounds = [sentence.start - 1, *(np.flatnonzero(~is_cut) + sentence.start).tolist(), sentence.stop]
    return range(max(at for at in bounds if at < row) + 1, min(at for at in bounds if at > row))


def system_pieces(comparison: Comparison, row: int) -> list[int]:
    """The rows of the system's words between the nearest aligned ones around a gold word."""
    alignment = comparison.alignment
    words = alignment.system_words(int(alignment.gold.sentence[row]))
    partners = alignment.gold_partner[words]
    before, after = np.flatnonzero((partners >= 0) & (partners < row)), np.flatnonzero(partners > row)
    between = words[before[-1] + 1 if len(before) else 0 : after[0] if len(after) else len(words)]
    rows: list[int] = comparison.system_row[between].tolist()
    return rows


def cut_of(comparison: Comparison, row: int) -> tuple[list[str], list[str]]:
    """The gold's words and the system's for the text around an unaligned gold word."""
    return (
        [form_of(comparison, at) for at in gold_pieces(comparison, row)],
        [form_of(comparison, at) for at in system_pieces(comparison, row)],
    )


def only_head_is_cut(comparison: Comparison, row: int) -> bool:
    """Whether an arc is wrong only because the system cut the text of its head otherwise."""
    head = int(comparison.gold_head[row])
    return bool(
        head >= 0
        and not comparison.aligned[head]
        and comparison.right_label[row]
        and comparison.system_head[row] in system_pieces(comparison, head)
    )


def error_colour(comparison: Comparison, row: int) -> str:
    """The name of the colour in which a word with a wrong arc is marked in a text."""
    if not comparison.aligned[row] or only_head_is_cut(comparison, row):
        return "unaligned"
    return "label" if comparison.right_head[row] else "head"
